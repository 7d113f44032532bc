"""An open study in Chromium, from consent to the debrief."""

from datetime import timedelta

from django.utils import timezone
from playwright.sync_api import expect

from contest.models import Participant
from judging.lobby.studies import end_for_everyone
from judging.models import AbuseReport, Member, OpenStudy
from tests.browser.programs import quick_program
from tests.browser.test_contest_day import PHONE, press
from tests.browsers import assert_accessible, log_in
from tests.judging.lobby.studies import arrive, fresh, make_study, play_a_game
from tests.services import wait_until


def play(one, other):
    for page in (one, other):
        expect(page.locator(".chat:visible")).to_have_count(1)
    is_judge = one.get_by_text("You are the judge.").is_visible()
    judge, witness = (one, other) if is_judge else (other, one)
    expect(witness.get_by_text("You are a hidden human.")).to_be_visible()
    expect(witness.get_by_text("or report abuse")).to_be_visible()
    judge.get_by_role("textbox", name="Your line").fill("Who is there?\n")
    expect(witness.locator(".theirs:visible")).to_have_text(["Who is there?"])
    witness.get_by_role("textbox", name="Your line").fill("Only me\n")
    expect(judge.locator(".theirs:visible")).to_have_count(2)
    side = judge.locator("#chat .pane", has_text="Only me").get_attribute("data-side")
    press(judge, "I have decided")
    for label in (side.title(), "Certain"):
        judge.locator("#scene").get_by_role("radio", name=label).check()
    press(judge, "Give your verdict")


def test_three_people_come_by_one_link_and_one_page_serves_both_roles(server, new_page, organiser):
    study = make_study(
        organiser,
        engine="",
        identification="prolific",
        finished_code="C0DE",
        questions=[{"text": "Had you met a chatbot?", "kind": "choice", "options": ["Yes", "No"]}],
    )
    ann, bo, cy = pages = [new_page(), new_page(**PHONE), new_page()]
    for number, page in enumerate(pages):
        page.goto(f"{server.venue_url}{study.get_absolute_url()}?PROLIFIC_PID=p{number}")
        press(page, "I agree")

    with quick_program(server, Participant.objects.get(role="program")):
        for pair in ((ann, bo), (bo, cy)):
            for page in pair:
                press(page, "I am ready")
            play(*pair)

    bo.get_by_role("radio", name="Yes").check()
    press(bo, "Finish")
    expect(bo.get_by_text("you were right in 1 of 1")).to_be_visible()
    expect(bo.get_by_text("you were believed in 1 of 1")).to_be_visible()
    back = bo.get_by_role("link", name="Return to Prolific")
    expect(back).to_have_attribute("href", "https://app.prolific.com/submissions/complete?cc=C0DE")
    assert_accessible(bo)

    end_for_everyone(study.contest, organiser)
    expect(ann.get_by_text("There are no more games for you.")).to_be_visible()


def test_an_idle_person_is_warned_can_stay_and_can_withdraw(server, new_page):
    study = make_study()
    page = new_page(**PHONE)
    page.goto(server.venue_url + study.get_absolute_url())
    press(page, "I agree")
    expect(page.get_by_text("I am ready")).to_be_visible()
    warning = page.get_by_role("button", name="I am still here")
    a_while_ago = timezone.now() - timedelta(seconds=220)
    OpenStudy.objects.update(watched_at=timezone.now(), watched_since=a_while_ago)
    Member.objects.update(since=a_while_ago)
    warning.click()
    expect(warning).to_be_hidden()

    page.locator(".options summary").click()
    expect(page.get_by_role("button", name="Report abuse")).to_be_hidden()
    assert_accessible(page)
    press(page, "Withdraw and erase my data")
    expect(page.get_by_text("have been erased")).to_be_visible()
    assert Member.objects.get().participant.erased


def test_a_report_begun_in_the_lobby_stays_in_its_box_and_with_its_game(server, new_page):
    study = make_study()
    reporter, _ = play_a_game(study)
    first = reporter.game
    page = new_page(**PHONE)
    page.goto(server.venue_url + reporter.participant.get_absolute_url())
    press(page, "I am ready")
    expect(page.get_by_role("timer").first).to_contain_text("0:")
    page.locator(".options summary").click()
    page.get_by_label("What happened?").press_sequentially("They were ")
    arrive(study)
    expect(page.locator(".chat:visible textarea")).to_be_enabled()
    page.keyboard.type("vile")
    page.reload()
    page.get_by_text("or report abuse").click()
    press(page, "Report abuse")
    report = wait_until(AbuseReport.objects.first)
    assert (report.game, report.text, fresh(reporter).step) == (first, "They were vile", "chat")


def test_a_question_is_previewed_as_it_is_typed(server, new_page, organiser):
    study, page = make_study(organiser), new_page()
    log_in(page, server.venue_url, organiser)
    page.goto(f"{server.venue_url}/contests/{study.contest_id}/study/questions/")
    page.get_by_role("link", name="Add a question").first.click()
    page.get_by_label("Question", exact=True).fill("I enjoy chatting.")
    expect(page.get_by_label("Smallest number")).to_be_hidden()
    page.get_by_label("Likert scale").check()
    expect(page.locator("#preview")).to_contain_text("Strongly agree")
    press(page, "Save")
    expect(page.get_by_role("listitem")).to_contain_text("I enjoy chatting.")
    assert OpenStudy.objects.get().design.questions[0].when == "before"
