from playwright.sync_api import expect

from tests.browser.test_contest_day import PHONE, press
from tests.browsers import assert_accessible, log_in
from tests.judging.lobby.studies import arrive, make_class, play_a_game


def test_a_teacher_closes_a_class_and_a_phone_follows_by_itself(server, new_page, organiser):
    study = make_class(organiser)
    for _ in range(2):
        play_a_game(study)
    teacher, phone = new_page(), new_page(**PHONE)
    phone.goto(server.venue_url + arrive(study, ready=False).get_absolute_url())
    log_in(teacher, server.venue_url, organiser)
    teacher.goto(f"{server.venue_url}/contests/{study.contest_id}/control/projector/")
    screen = teacher.context.new_page()
    screen.goto(f"{server.venue_url}/watch/{study.contest.watch_token}/")
    expect(screen.get_by_alt_text("as a QR code")).to_be_visible()

    for button in ("End the games", "Show the score"):
        press(teacher, button)
    teacher.get_by_role("button", name="the reason of game 1").click()
    expect(screen.locator("blockquote")).to_contain_text("Warm.")
    expect(screen.get_by_text("The class wins")).to_be_visible()
    assert_accessible(teacher)

    press(teacher, "Vote on game 2")
    phone.get_by_role("button", name="Left").click()
    expect(screen.get_by_text("1 vote so far")).to_be_visible()
    for button in ("Close the vote", "Show the answer"):
        press(screen, button)
    expect(phone.get_by_text("A program: Hal")).to_be_visible()
    for page in (screen, phone):
        assert_accessible(page)
