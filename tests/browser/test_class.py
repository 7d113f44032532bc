import pytest
from playwright.sync_api import expect

from judging.lobby import lesson
from tests.browser.test_contest_day import PHONE, press
from tests.browsers import assert_accessible, log_in
from tests.judging.lobby.studies import (
    arrive,
    chat_in,
    make_class,
    pick_the_human,
    play_a_game,
    start_a_game,
    time_runs_out,
)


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


@pytest.mark.once
def test_a_long_game_is_paged_on_the_screen_and_a_voter_keeps_their_place(server, new_page):
    study = make_class()
    judge, _ = start_a_game(study)
    chat_in(judge.game, [(number % 2, f"Line {number}.") for number in range(24)])
    time_runs_out(study)
    pick_the_human(judge)
    lesson.show_score(study, None)
    lesson.open_vote(study, None, 1)
    screen, phone = new_page(), new_page(**PHONE)
    screen.goto(f"{server.venue_url}/watch/{study.contest.watch_token}/")
    expect(screen.get_by_text("Page 1 of 2")).to_be_visible()
    screen.get_by_role("button", name="Next").click()

    phone.goto(server.venue_url + arrive(study, ready=False).get_absolute_url())
    paper = phone.locator("#scene .paper").first
    paper.evaluate("paper => paper.scrollTop = 100")
    phone.get_by_role("button", name="Left").press("Enter")
    expect(phone.get_by_role("button", name="Left", pressed=True)).to_be_focused()
    assert paper.evaluate("paper => paper.scrollTop") == 100

    expect(screen.get_by_text("1 vote so far")).to_be_visible()
    expect(screen.locator(".line:visible", has_text="Line 23.")).to_have_count(2)
    for paper in screen.locator(".paper").all():
        assert paper.evaluate("paper => paper.scrollHeight <= paper.clientHeight + 1")
