from playwright.sync_api import expect

from contest.models import ApiToken
from tests.browsers import assert_accessible, choose_from_menu, log_in
from tests.factories import make_organiser
from tests.judging.lobby.studies import make_study


def test_a_new_token_works_on_the_openapi_page_within_our_policy(server, new_page):
    make_study(organiser := make_organiser(), engine="")
    log_in(page := new_page(), server.url, organiser)
    choose_from_menu(page, "Tools", "API")
    page.get_by_label("What is it for?").fill("Trying it")
    page.get_by_role("button", name="Make a token").dblclick()
    secret = page.get_by_role("textbox", name="Your new token").input_value()
    assert ApiToken.objects.count() == 1
    assert_accessible(page)

    page.get_by_role("link", name="See and try each request").click()
    page.get_by_role("button", name="Authorize", exact=True).click()
    page.locator(".auth-container input").fill(secret)
    page.get_by_role("button", name="Apply credentials").click()
    page.locator(".btn-done").click()
    page.get_by_text("List your studies").click()
    page.get_by_role("button", name="Try it out").click()
    page.get_by_role("button", name="Execute").click()
    expect(page.locator(".live-responses-table")).to_contain_text("Test study")
