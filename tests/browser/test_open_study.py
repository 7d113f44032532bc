"""An open study in Chromium, from its creation to the debrief."""

from datetime import timedelta

from django.utils import timezone
from playwright.sync_api import expect

from contest.models import Participant
from judging.models import Member, OpenStudy
from tests.browser.programs import quick_program
from tests.browser.test_contest_day import PHONE, follow, press
from tests.browsers import assert_accessible, log_in
from tests.judging.lobby.studies import make_study


def set_up_study(desk):
    follow(desk, "New open study")
    desk.get_by_label("Name", exact=True).fill("Class of 27")
    press(desk, "Create the study")
    desk.get_by_label("Games for each person").fill("2")
    desk.get_by_label("What people give when they join").select_option("prolific")
    desk.get_by_label("Closing questions").fill("Had you met a chatbot? | Yes | No")
    desk.get_by_label("Code for finishing").fill("C0DE")
    press(desk, "Save the study")
    desk.get_by_label("Kind").select_option("own")
    press(desk, "Add the program")
    press(desk, "Open the study")
    return desk.get_by_label("The study’s link").input_value()


def play(one, other):
    for page in (one, other):
        expect(page.locator(".chat:visible")).to_have_count(1)
    is_judge = one.get_by_text("You are the judge.").is_visible()
    judge, witness = (one, other) if is_judge else (other, one)
    expect(witness.get_by_text("You are a hidden human.")).to_be_visible()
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
    desk = new_page()
    log_in(desk, server.venue_url, organiser)
    link = set_up_study(desk)
    ann, bo, cy = pages = [new_page(), new_page(**PHONE), new_page()]
    for number, page in enumerate(pages):
        page.goto(link.replace("{{%", "").replace("%}}", str(number)).replace("D=PROLIFIC_", "D="))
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

    expect(desk.get_by_role("row", name="Counted")).to_contain_text("2")
    for button in ("Stop admitting", "End it for everyone", "Lock the study"):
        press(desk, button)
    expect(ann.get_by_text("There are no more games for you.")).to_be_visible()
    follow(desk, "Who is owed payment")
    expect(desk.get_by_role("row", name="In full")).to_have_count(3)


def test_an_idle_person_is_warned_can_stay_and_can_withdraw(server, new_page):
    study = make_study()
    page = new_page(**PHONE)
    page.goto(server.venue_url + study.get_absolute_url())
    press(page, "I agree")
    warning = page.get_by_role("button", name="I am still here")
    a_while_ago = timezone.now() - timedelta(seconds=220)
    OpenStudy.objects.update(tended_since=a_while_ago)
    Member.objects.update(since=a_while_ago)
    warning.click()
    expect(warning).to_be_hidden()

    page.get_by_text("Report or leave").click()
    assert_accessible(page)
    press(page, "Withdraw and erase my data")
    expect(page.get_by_text("have been erased")).to_be_visible()
    assert Member.objects.get().participant.erased
