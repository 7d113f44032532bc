"""No button drops what was typed or chosen on its page."""

import pytest
from django.urls import reverse
from playwright.sync_api import expect

from contest.models import Job
from tests.browsers import log_in
from tests.factories import make_contest, seats_of

pytestmark = pytest.mark.once


@pytest.fixture
def page(server, new_page, organiser):
    """Answers no to every question, and lists them in `asked`."""
    page = new_page().context.new_page()
    page.asked = []
    page.on("dialog", lambda one: (page.asked.append(one.message or one.type), one.dismiss()))
    log_in(page, server.venue_url, organiser)
    return page


def press(page, button):
    with page.expect_navigation():
        page.get_by_role("button", name=button).click()


def test_text_and_a_file_outlast_the_other_forms_button(server, page, organiser):
    entry = seats_of(make_contest(organiser, engine="megahal", draw=False))[2]
    page.goto(server.venue_url + reverse("entry-megahal", args=[entry.pk]))
    file = {"name": "bees.txt", "mimeType": "text/plain", "buffer": b"Bees hum."}
    page.get_by_label("Add files").set_input_files(file)
    press(page, "Save")
    expect(page.get_by_label("Add files")).to_have_value("C:\\fakepath\\bees.txt")

    page.get_by_label("Persona").fill("I keep bees.")
    press(page, "Train")
    expect(page.get_by_label("Persona")).to_have_value("I keep bees.")
    expect(page.get_by_text("not saved yet")).to_have_count(1)
    [added] = Job.objects.get(subject=f"entry:{entry.pk}").arguments["added"]
    assert (entry.folder / added["stored"]).read_bytes() == b"Bees hum."

    press(page, "Save")
    entry.refresh_from_db()
    assert (entry.settings["persona"], page.asked) == ("I keep bees.", [])
    expect(page.get_by_text("not saved yet")).to_have_count(0)


def test_leaving_or_going_on_asks_first_and_text_with_no_place_is_shown(server, page, organiser):
    contest = make_contest(organiser, draw=False)
    page.goto(server.venue_url + reverse("people", args=[contest.pk]))
    page.locator("#judges textarea").press_sequentially("<b>Jo")
    page.get_by_role("link", name="Parlour", exact=True).click(no_wait_after=True)
    page.get_by_role("button", name="Draw the schedule").click()
    assert [one[:12] for one in page.asked] == ["beforeunload", "You have not"]
    assert not contest.rounds.exists()

    page.evaluate("window.confirm = () => true; null")
    press(page, "Draw the schedule")
    expect(page.get_by_label("Not saved")).to_have_value("<b>Jo")


def test_a_paste_that_would_be_cut_short_is_refused(server, page):
    page.goto(server.venue_url + reverse("new-contest"))
    name = page.get_by_label("Name", exact=True)
    name.evaluate("box => { box.value = 'x'.repeat(121); box.select() }")
    for keys in ("Control+x", "Control+v"):
        name.press(keys)
    expect(name).to_have_value("")
    expect(page.get_by_role("alert")).to_contain_text("room for 120 characters")
