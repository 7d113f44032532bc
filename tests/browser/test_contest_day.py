"""A day that goes wrong, in Chromium, over plain HTTP through a name that is not localhost."""

from playwright.sync_api import expect

from contest.contests import change_settings
from contest.models import Role
from contest.person_details import change_role, rename_participant
from judging.rounds.pacing import start_round
from judging.rounds.stages import lock_contest, reveal_contest
from tests.browser.programs import quick_program
from tests.browsers import assert_accessible, log_in
from tests.factories import make_contest, run_out_of_time, seats_of

PHONE = {"viewport": {"width": 375, "height": 667}, "color_scheme": "dark"}


def press(page, name):
    page.get_by_role("button", name=name).click()


def follow(page, name):
    page.get_by_role("link", name=name).first.click()


def test_a_pasted_list_a_no_show_a_substitute_and_a_pause(server, new_page, organiser):
    contest = make_contest(organiser, judges=0, humans=0, draw=False)
    desk, judge, stand_in = new_page(), new_page(), new_page(**PHONE)
    log_in(desk, server.venue_url, organiser)
    desk.goto(f"{server.venue_url}/contests/{contest.pk}/people/list/")
    desk.get_by_label("Paste a list").fill("Jo Judge\nNed Noshow\tconfederate")
    press(desk, "Preview")
    assert_accessible(desk)
    press(desk, "Add these 2")
    press(desk, "Draw the schedule")
    judge.goto(server.venue_url + seats_of(contest)[0].get_absolute_url())

    with quick_program(server, seats_of(contest)[2]):
        expect(desk.get_by_text("Not connected: Ned Noshow")).to_be_visible()
        waiting_page = judge.locator("body").inner_text()
        follow(desk, "Ned Noshow")
        desk.get_by_label("The substitute’s name").fill("Sue Substitute")
        press(desk, "Seat the substitute")
        stand_in.goto(desk.get_by_label("Link for Sue Substitute").input_value())
        assert judge.locator("body").inner_text() == waiting_page
        follow(desk, "Control room")
        press(desk, "Start round 1")

        expect(judge.get_by_label("Your line")).to_be_focused()
        judge.keyboard.type("Half a")
        press(stand_in, "Call the organiser")
        expect(stand_in.get_by_label("Your line")).to_be_focused()
        expect(stand_in.get_by_text("The organiser has been called.")).to_be_visible()
        expect(desk.get_by_text("Sue Substitute is asking for help.")).to_be_visible()
        press(desk, "Pause")
        expect(judge.get_by_role("timer")).to_have_text("Paused")
        expect(judge.get_by_label("Your line")).to_be_disabled()
        assert_accessible(desk)
        judge.reload()
        expect(judge.get_by_text("The organiser has paused the round.")).to_be_visible()
        press(desk, "Add a minute")
        press(desk, "Resume")

        expect(judge.get_by_label("Your line")).to_be_focused()
        expect(judge.get_by_role("timer")).to_contain_text("5:")
        judge.keyboard.type(" line\n")
        expect(stand_in.locator(".theirs")).to_have_text(["Half a line"])
        expect(judge.locator(".theirs")).to_have_text(["Beep"])


def test_a_late_judge_is_briefed_and_keeps_their_aim_and_their_line(server, new_page):
    contest = make_contest(self_paced=True)
    start_round(contest, 1, None)
    judge = new_page()
    judge.goto(server.venue_url + seats_of(contest)[0].get_absolute_url())
    briefing = judge.locator("#chat").get_by_text("Everything typed is recorded")
    expect(briefing).to_be_visible()
    judge.get_by_role("radio", name="Right").check()
    judge.reload()
    box = judge.get_by_label("Your line")
    box.fill("All of this")
    expect(briefing).to_be_hidden()
    box.press("Control+a")
    box.press("Enter")
    box.fill("x" * 2_000)
    box.press("Enter")
    ended = judge.locator("[data-side=right] .mine:not(.unfinished)")
    expect(ended).to_have_text(["All of this", "x" * 2_000])
    expect(judge.locator("[data-side=left] .mine")).to_have_count(0)


def test_a_voided_pairing_is_replayed_before_an_audience(server, new_page, organiser):
    contest = make_contest(
        organiser, humans=["Planted human"], programs=["Planted bot"], format_key="three-party"
    )
    desk, judge, projector = new_page(), new_page(), new_page()
    log_in(desk, server.venue_url, organiser)
    judge.goto(server.venue_url + seats_of(contest)[0].get_absolute_url())
    desk.goto(f"{server.venue_url}/contests/{contest.pk}/control/projector/")
    press(desk, "Make a projector link")
    projector.goto(desk.get_by_label("The projector’s link").input_value())

    with quick_program(server, seats_of(contest)[2]):
        start_round(contest, 1, organiser)
        judge.get_by_label("Your line").fill("Who wears the red hat?\n")
        expect(projector.locator(".theirs")).to_have_text(["Beep"])
        assert_accessible(projector)
        follow(desk, "Control room")
        follow(desk, "Watch")
        expect(desk.locator(".mine")).to_have_text(["Who wears the red hat?"] * 2)
        desk.get_by_label("Reason for voiding").fill("Planted human said who they were")
        press(desk, "Void it")

        expect(judge.get_by_text("The organiser has set round 1 aside")).to_be_visible()
        expect(judge.get_by_role("heading", name="Next: round 2 of 2")).to_be_visible()
        expect(projector.locator(".theirs")).to_have_count(0)
        follow(desk, "Its replay is in round 2")
        run_out_of_time(contest)
        start_round(contest, 2, organiser)
        judge.get_by_label("Your line").fill("Once more\n")
        expect(judge.locator(".theirs:visible")).to_have_text(["Beep"])
        expect(projector.locator(".mine")).to_have_text(["Once more"] * 2)
        assert "Planted" not in judge.content() + projector.content()
        run_out_of_time(contest)
        expect(projector.get_by_text("Round 2 is over.")).to_be_visible()

    for label in ("Left", "A guess"):
        desk.get_by_role("radio", name=label).check()
    desk.get_by_label("Why are you entering it?").fill("From paper")
    press(desk, "Enter the verdict")
    expect(judge.get_by_role("heading", name="Thank you")).to_be_visible()
    lock_contest(contest, organiser)
    reveal_contest(contest, organiser)
    expect(projector.get_by_text("A program: Planted bot")).to_have_count(1)
    assert_accessible(projector)
    assert "said who they were" in contest.audit_events.get(action="voided_pairing").note


def test_a_waiting_judges_page_follows_new_rules_a_new_name_and_a_new_role(
    server, new_page, organiser
):
    contest = make_contest(organiser, judges=["Jo", "Al"], draw=False)
    jo, page = seats_of(contest)[0], new_page()
    page.goto(server.venue_url + jo.get_absolute_url())
    change_settings(contest, organiser, format_key="viva-voce", judge_instructions="Ask of cheese.")
    expect(page.get_by_role("listitem").first).to_have_text("Ask of cheese.")
    expect(page.locator(".pane")).to_have_count(1)
    change_role(contest, organiser, [jo], Role.CONFEDERATE)
    rename_participant(jo, organiser, "Joanna")
    expect(page.get_by_text("Joanna, confederate")).to_be_visible()

    log_in(page, server.venue_url, organiser)
    page.goto(f"{server.venue_url}/contests/{contest.pk}/people/sheets/")
    page.emulate_media(media="print")
    assert page.locator("body").inner_text().startswith("Test contest · Judge\n\nAl")
