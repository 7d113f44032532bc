"""An organiser tries the entrants, holds a selection and sends the best into the final."""

import re

from django.urls import reverse
from playwright.sync_api import expect

from contest.models import Role
from contest.people import add_participants
from tests.browser.programs import quick_program
from tests.browsers import assert_accessible, choose_from_menu, log_in
from tests.factories import make_contest
from tests.fake_model import completion
from tests.servers import BARE


def test_from_the_first_chat_to_the_final(
    hurry, start_server, start_process, new_page, organiser, fake_model
):
    hurry("closing")
    server = start_server(*BARE)
    contest = make_contest(organiser, programs=["Outside"], draw=False)
    outside = contest.participants.get(name="Outside")
    add_participants(contest, organiser, Role.PROGRAM, ["Liz"], engine="eliza")
    [model] = add_participants(contest, organiser, Role.PROGRAM, ["Model"], engine="llm")
    fake_model.respond = lambda sent: completion(f"**turn {len(sent['messages']) // 2}**")
    start_process("bots", "--server", server.url)
    page = new_page()
    log_in(page, server.venue_url, organiser)

    with quick_program(server, outside):
        page.goto(server.venue_url + reverse("entry", args=[outside.pk]))
        page.get_by_label("Your message").fill("?")
        page.keyboard.press("Enter")
        expect(page.get_by_role("log")).to_have_text("?Beep")
    assert_accessible(page)

    page.goto(server.venue_url + reverse("entry-llm", args=[model.pk]))
    page.get_by_label("Model", exact=True).fill("tiny")
    page.get_by_role("button", name="Save").click()
    page.get_by_label("Your message").fill("Hello")
    page.keyboard.press("Enter")
    expect(page.get_by_role("log")).to_contain_text("turn 1")
    expect(page.get_by_text("35 used")).to_be_visible()

    choose_from_menu(page, "More", "Check the programs")
    page.get_by_role("button", name="Check Liz").click()
    expect(page.get_by_text("it said")).to_be_visible()

    outside.delete()
    choose_from_menu(page, "More", "Selection round")
    page.get_by_label("Paste a list").fill("Why?\nWhere?\n# Afresh\nWho?")
    page.get_by_role("button", name="Ask the entrants").click()
    page.get_by_label("Names, one on each line").fill("Sal")
    expect(page.get_by_text("The answers are in")).to_be_visible()
    page.get_by_role("button", name="Add scorers").click()
    assert [answer.text for answer in model.answers.order_by("question")] == [
        "turn 1",
        "turn 2",
        "turn 1",
    ]

    sheet = new_page()
    sheet.goto(page.get_by_label("Link for Sal", exact=True).input_value())
    for question in ("Why?", "Where?", "Who?"):
        expect(sheet.get_by_role("heading")).to_have_text(question)
        expect(sheet.locator(":focus")).to_have_attribute("type", "radio")
        for answer in sheet.locator("legend").all_text_contents():
            sheet.keyboard.press("2" if answer.startswith("turn") else "1")
    expect(sheet.get_by_role("heading")).to_have_text("You have scored every answer")

    expect(page.locator("tbody tr")).to_have_text(
        [re.compile(r"1\s+Model\s+6"), re.compile(r"2\s+Liz\s+3")]
    )
    assert_accessible(page)
    page.get_by_label("How many go through").select_option("1")
    page.get_by_role("button", name="Send to the final").click()
    expect(page.get_by_text("The finalists are in the contest")).to_be_visible()
    assert list(contest.participants.filter(role=Role.PROGRAM)) == [model]
