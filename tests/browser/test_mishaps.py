"""Double clicks, Back and a locked database, in Chromium."""

import pytest
from playwright.sync_api import expect

from contest import health
from contest.models import Participant, Status
from judging.rounds.pacing import start_round
from tests.browsers import log_in
from tests.contest.test_health import locked_database
from tests.factories import make_contest, play_round, seats_of
from tests.judging.lobby import studies
from tests.studies import make_study, tag_all


@pytest.fixture
def desk(server, new_page, organiser):
    log_in(page := new_page(), server.venue_url, organiser)
    return page


def click_again_before_the_answer_shows(page, name):
    """The first request reaches the server, and the page that sent it stays."""

    def swallow(route):
        route.fetch(url=route.request.url.replace("venue.test", "127.0.0.1"), max_redirects=0)
        route.fulfill(status=204)

    page.route(f"{page.url}*", swallow, times=1)
    with page.expect_response(f"{page.url}*"):
        page.get_by_role("button", name=name).click(no_wait_after=True)
    expect(page.locator("form[aria-busy=true]")).to_have_count(0)
    page.get_by_role("button", name=name).click()
    expect(page.get_by_role("button", name=name)).to_have_count(0)


def test_a_verdict_sent_twice_is_one_version(server, new_page, organiser):
    pairing = play_round(contest := make_contest(organiser)).pairings.get()
    # With no socket to move the page on, the form is there for a second click.
    (page := new_page()).route_web_socket("**", lambda socket: None)
    page.goto(server.venue_url + seats_of(contest)[0].get_absolute_url())
    page.get_by_role("radio", name="Left").check()
    page.get_by_role("radio").last.check()
    click_again_before_the_answer_shows(page, "Give your verdict")
    assert pairing.verdicts.count() == 1


def test_a_verdict_that_does_not_get_through_stays_to_be_sent_again(server, new_page, organiser):
    pairing = play_round(contest := make_contest(organiser)).pairings.get()
    sockets = []
    (page := new_page()).on("websocket", lambda socket: sockets.append(socket))
    page.goto(server.venue_url + seats_of(contest)[0].get_absolute_url())
    page.get_by_role("radio", name="Left").check()
    page.get_by_role("radio").last.check()
    page.locator("#scene textarea").fill("It had a cold.")
    page.route(f"{page.url}*", lambda route: route.fulfill(status=204), times=1)
    page.get_by_role("button", name="Give your verdict").click()
    expect(page.get_by_text("That did not get through")).to_be_visible()
    page.get_by_role("button", name="Give your verdict").click()
    expect(page.locator("#scene:not([data-step=verdict]) h1")).to_be_focused()
    assert pairing.verdicts.get().reason == "It had a cold."
    assert len(sockets) == 1


@pytest.mark.once
def test_a_refused_answer_is_brought_into_view_and_the_next_step_starts_at_its_top(
    server, new_page
):
    questions = [{"text": f"Number {n}?", "kind": "number", "when": "before"} for n in range(12)]
    member = studies.arrive(studies.make_study(questions=questions), ready=False)
    (page := new_page()).goto(server.venue_url + member.participant.get_absolute_url())
    page.set_viewport_size({"width": 390, "height": 400})
    page.locator("#scene form").evaluate("form => form.noValidate = true")
    page.locator("#scene [type=number]").last.evaluate("field => field.type = 'text'")
    for field in page.locator("#scene [type=number]").all():
        field.fill("1")
    page.get_by_label("Number 11?").fill("many")
    page.get_by_role("button", name="Go on").click()
    expect(page.locator(".errorlist")).to_be_in_viewport()
    expect(page.get_by_label("Number 11?")).to_be_focused()
    page.get_by_label("Number 11?").fill("2")
    page.get_by_role("button", name="Go on").click()
    expect(page.get_by_role("heading", name="Next: game 1")).to_be_focused()
    assert page.evaluate("scrollY") == 0


@pytest.mark.once
def test_a_void_is_not_called_unsaved_when_only_its_replay_is_refused(server, desk, organiser):
    pairing = play_round(contest := make_contest(organiser)).pairings.get()
    desk.goto(f"{server.venue_url}/pairings/{pairing.pk}/")
    desk.get_by_label("Reason for voiding").fill("He went home.")
    desk.route("**/?seen=*", lambda route: route.fulfill(status=204))
    Participant.objects.filter(pk=seats_of(contest)[1].pk).update(status=Status.LEFT)
    with desk.expect_navigation():
        desk.get_by_role("button", name="Void it").click()
    expect(desk.get_by_role("alert")).to_contain_text("cannot be played again")
    expect(desk.get_by_text("Not saved")).to_have_count(0)


def test_a_double_click_adds_a_minute_and_a_later_click_another(server, desk, organiser):
    start_round(contest := make_contest(organiser), 1, organiser)
    desk.goto(f"{server.venue_url}/contests/{contest.pk}/control/")
    with desk.expect_navigation():
        desk.get_by_role("button", name="Pause").click()
    before = contest.rounds.get().time_left
    for _ in range(2):
        with desk.expect_navigation():
            desk.get_by_role("button", name="Add a minute").click()
        # The second half of a double click, when the next page has come before it.
        desk.get_by_role("button", name="Add a minute").hover()
        desk.mouse.down(click_count=2)
        desk.mouse.up(click_count=2)
    desk.reload()
    assert (contest.rounds.get().time_left - before).total_seconds() == 120


def test_a_form_sent_again_after_back_acts_again(server, desk, organiser):
    desk.goto(f"{server.venue_url}/contests/new/")
    for name in ("First", "Second", "First"):
        desk.get_by_label("Name").fill(name)
        with desk.expect_navigation():
            desk.get_by_label("Name").press("Enter")
        desk.go_back()
    assert sorted(organiser.contests.values_list("name", flat=True)) == ["First", "First", "Second"]


def test_a_double_click_does_not_take_a_ruling_back(server, desk, organiser):
    tag_all(study := make_study(organiser, 2), ". IR", ". RD", ". .")
    desk.goto(f"{server.venue_url}/studies/{study.pk}/disputes/")
    with desk.expect_request("**/rule/") as sent:
        desk.get_by_role("button", name="IR", exact=True).click()
    assert "page_showing" in sent.value.post_data_json
    expect(desk.get_by_role("button", name="IR", pressed=True)).to_be_visible()
    desk.mouse.down(click_count=2)
    desk.mouse.up(click_count=2)
    desk.reload()
    expect(desk.get_by_role("button", name="IR", pressed=True)).to_be_visible()


def test_an_open_control_room_tells_of_a_locked_database_while_it_lasts(server, desk, organiser):
    desk.goto(f"{server.venue_url}/contests/{make_contest(organiser).pk}/control/")
    with locked_database():
        expect(desk.get_by_role("alert")).to_have_text(health.LOCKED)
    expect(desk.get_by_role("alert")).to_have_count(0)
