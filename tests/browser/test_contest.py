"""A whole contest in Chromium, from the organiser's first visit to the downloads."""

import csv
import json
import shutil
from pathlib import Path

from playwright.sync_api import expect

from contest.backup import kept
from contest.backup.archive import is_backup
from contest.models import Participant
from contest.organisers import invitation_path
from tests.browser.programs import quick_program
from tests.browsers import assert_accessible, choose_from_menu, log_in
from tests.factories import PASSWORD, make_contest

PHONE = {"viewport": {"width": 375, "height": 667}, "color_scheme": "dark", "has_touch": True}


def press(page, name):
    page.get_by_role("button", name=name).click()


def create_account(page, name):
    page.get_by_label("Username").fill(name)
    for field in page.get_by_label("Password").all():
        field.fill(PASSWORD)
    press(page, "Create the account")


def set_up_contest(page):
    page.get_by_role("link", name="New contest").click()
    page.get_by_label("Name", exact=True).fill("Spring finals")
    press(page, "Create the contest")
    for role in ("judge", "confederate"):
        page.locator(f"#{role}s textarea").fill(f"Test {role}")
        press(page, f"Add {role}s")
    page.get_by_label("Kind").select_option("own")
    page.get_by_label("Name (optional)").fill("=Beeper")
    press(page, "Add the program")
    roles = ("judge", "confederate")
    links = [page.get_by_label(f"Link for Test {role}").input_value() for role in roles]
    press(page, "Draw the schedule")
    return links


def chat(organiser, judge, human):
    """Returns the human's side."""
    press(organiser, "Start round 1")
    expect(judge.get_by_label("Your line")).to_be_focused()
    judge.keyboard.type("Best food?\n")
    expect(human.locator(".theirs")).to_have_text(["Best food?"])
    human.get_by_label("Your line").press_sequentially("Pizaz")
    side = judge.locator("#chat .pane", has_text="Pizaz").get_attribute("data-side")
    humans_lines = judge.locator(f"[data-side={side}] .theirs")
    for _ in range(2):
        human.keyboard.press("Backspace")
    expect(humans_lines).to_have_text(["Piz"])

    human.reload()
    expect(human.get_by_label("Your line")).to_have_value("Piz")
    human.keyboard.type("za 🍕\n")
    expect(humans_lines).to_have_text(["Pizza 🍕"])
    expect(judge.locator(f".pane:not([data-side={side}]) .theirs")).to_have_text(["Beep"])
    for page in (judge, human):
        assert_accessible(page)
    expect(organiser.locator("#next")).to_be_focused()
    expect(organiser.get_by_role("timer")).to_contain_text(":")
    press(organiser, "End the round now")
    return side


def give_verdict(organiser, judge, side):
    judge.get_by_role("group", name="Which was the human?").get_by_label(side).check()
    judge.get_by_label("90%").check()
    judge.get_by_label("What made you think so?").fill("The typing slip.")
    judge.reload()
    expect(judge.get_by_label("What made you think so?")).to_have_value("The typing slip.")
    expect(organiser.get_by_text("1 awaited")).to_be_visible()
    assert_accessible(judge)
    press(judge, "Give your verdict")


def cast_ballot_by_keyboard(judge, side):
    [other] = {"left", "right"} - {side}
    first, second = (judge.get_by_label(f"Round 1, {one}") for one in (side, other))
    first.press("ArrowDown")
    second.press("ArrowDown")
    expect(judge.get_by_text("Another has this rank too.")).to_have_count(2)
    assert_accessible(judge)
    second.press("ArrowDown")
    expect(first).to_have_value("1")
    judge.get_by_role("button", name="Cast your ballot").press("Enter")


def download(page, control):
    with page.expect_download() as started:
        control.click()
    return Path(started.value.path()).read_text(encoding="utf-8-sig").splitlines()


def test_a_contest_from_the_first_visit_to_the_ranking(server, new_page):
    organiser, judge, human = new_page(), new_page(), new_page(**PHONE)
    organiser.goto(server.venue_url + invitation_path())
    create_account(organiser, "organiser")
    judges_link, humans_link = set_up_contest(organiser)
    expect(organiser.get_by_text("Not connected: Test judge, Test confederate")).to_be_visible()
    judge.goto(judges_link)
    human.goto(humans_link)
    expect(judge.get_by_text("your round will start by itself")).to_be_visible()

    with quick_program(server, Participant.objects.get(role="program")):
        side = chat(organiser, judge, human)
    give_verdict(organiser, judge, side)
    cast_ballot_by_keyboard(judge, side)

    press(organiser, "Lock the contest")
    expect(judge.locator("body")).not_to_contain_text("Beeper")
    press(organiser, "Reveal")
    expect(judge.get_by_text("A program: =Beeper")).to_be_visible()
    expect(judge.locator(".mark")).to_have_text("Correct")
    expect(human.locator(".mark")).to_have_text("Believed")
    assert_accessible(judge)

    organiser.get_by_text("Download", exact=True).click()
    ranking = download(organiser, organiser.get_by_role("button", name="Ranking (CSV)"))
    [row] = csv.DictReader(ranking)
    assert (row["place"], row["program"], float(row["mean_rank"])) == ("1", "'=Beeper", 1)

    log = download(organiser, organiser.get_by_role("button", name="Log (JSON Lines)"))
    records = [json.loads(line) for line in log]
    panes = {r["kind"]: r for r in records if r["type"] == "conversation"}
    assert (panes["human"]["side"], panes["human"]["partner"]) == (side, "Confederate 1")
    edits = {
        kind: [
            r
            for r in records
            if r.get("author") == "partner" and r["conversation"] == pane["conversation"]
        ]
        for kind, pane in panes.items()
    }
    keys = [edit["text"] or edit["deleted"] for edit in edits["human"]]
    assert keys == [*"Pizaz", 1, 1, *"za 🍕", 0]
    times = [edit["typed_ms"] for edit in edits["human"]]
    assert panes["human"]["started_ms"] < times[0] and times == sorted(times)
    assert "".join(edit["text"] for edit in edits["program"]) == "Beep"


def test_a_colleague_joins_by_link_and_only_the_administrator_gets_backups(
    server, organiser, new_page, run_jobs
):
    contest = make_contest(organiser, name="Spring contest", draw=False)
    page, colleague = new_page(), new_page()
    log_in(page, server.venue_url, organiser)
    page.goto(f"{server.venue_url}/contests/{contest.pk}/organisers/")
    press(page, "Invite a co-organiser")
    colleague.goto(page.get_by_label("Invitation 1", exact=True).input_value())
    with colleague.expect_request(lambda request: request.method == "POST") as sent:
        create_account(colleague, "colleague")
    assert sent.value.headers["referer"] == f"{server.venue_url}/"
    expect(colleague.get_by_role("heading", level=1)).to_have_text("Spring contest")
    expect(colleague.get_by_role("link", name="Backups", include_hidden=True)).to_have_count(0)

    shutil.rmtree(kept.folder(), ignore_errors=True)
    choose_from_menu(page, "Tools", "Backups")
    press(page, "Back up now")
    expect(page.get_by_role("progressbar")).to_be_visible()
    run_jobs()
    with page.expect_download() as started:
        page.get_by_role("link", name="Download").click()
    assert is_backup(started.value.path())
