"""A whole contest in Chromium, from the organiser's first visit to the downloads."""

import csv
import json
from pathlib import Path

from playwright.sync_api import expect

from tests.browsers import assert_accessible
from tests.factories import PASSWORD

PHONE = {"viewport": {"width": 375, "height": 667}, "color_scheme": "dark", "has_touch": True}


def press(page, name):
    page.get_by_role("button", name=name).click()


def set_up_contest(page, server):
    page.goto(server.invitation.replace(server.url, server.venue_url))
    assert_accessible(page)
    page.get_by_label("Username").fill("organiser")
    page.get_by_label("Password", exact=True).fill(PASSWORD)
    page.get_by_label("Password confirmation").fill(PASSWORD)
    press(page, "Create the account")
    page.get_by_role("link", name="New contest").click()
    page.get_by_label("Name", exact=True).fill("Spring finals")
    assert_accessible(page)
    press(page, "Create the contest")
    for role in ("judge", "confederate"):
        page.locator(f"#{role}s textarea").fill(f"Test {role}")
        press(page, f"Add {role}s")
    page.get_by_label("Name (optional)").fill("=MegaHAL")
    press(page, "Add the program")
    assert_accessible(page)
    links = [
        page.get_by_role("textbox", name=f"Link for Test {role}").input_value()
        for role in ("judge", "confederate")
    ]
    press(page, "Draw the schedule")
    return links


def download(page, control):
    with page.expect_download() as started:
        control.click()
    return Path(started.value.path()).read_text(encoding="utf-8-sig").splitlines()


def test_a_contest_from_the_first_visit_to_the_ranking(start_server, new_page, bot_home):
    server = start_server("serve", "--no-worker", PARLOUR_BOT_HOME=str(bot_home))
    organiser, judge, human = new_page(), new_page(), new_page(**PHONE)
    judges_link, humans_link = set_up_contest(organiser, server)

    expect(organiser.get_by_text("Test judge is not connected.")).to_be_visible()
    judge.goto(judges_link)
    human.goto(humans_link)
    expect(judge.get_by_text("your round will start by itself")).to_be_visible()
    assert_accessible(judge)
    press(organiser, "Start round 1")

    expect(judge.get_by_label("Your line")).to_be_focused()
    judge.keyboard.type("What is your favourite food?\n")
    expect(human.locator(".theirs")).to_have_text(["What is your favourite food?"])
    human.get_by_label("Your line").press_sequentially("Pizaz")
    humans_pane = judge.locator("#chat .pane", has_text="Pizaz")
    side = humans_pane.get_attribute("data-side")
    humans_lines = judge.locator(f"[data-side={side}] .theirs")
    for _ in range(2):
        human.keyboard.press("Backspace")
    expect(humans_lines).to_have_text(["Piz"])

    human.reload()
    expect(human.get_by_label("Your line")).to_have_value("Piz")
    human.keyboard.type("za 🍕\n")
    expect(humans_lines).to_have_text(["Pizza 🍕"])
    megahals_line = judge.locator(f".pane:not([data-side={side}]) .theirs:not(.unfinished)").first
    expect(megahals_line).not_to_be_empty(timeout=60_000)
    megahal_said = megahals_line.text_content()
    for page in (judge, human, organiser):
        assert_accessible(page)
    press(organiser, "End the round now")

    judge.get_by_role("group", name="Which was the human?").get_by_label(side).check()
    judge.get_by_label("90%").check()
    judge.get_by_label("What made you think so?").fill("The typing slip.")
    judge.reload()
    expect(judge.get_by_label("What made you think so?")).to_have_value("The typing slip.")
    expect(organiser.get_by_text("1 awaited")).to_be_visible()
    assert_accessible(judge)
    press(judge, "Give your verdict")
    for rank, its_side in enumerate([side, *{"left", "right"} - {side}], start=1):
        judge.get_by_label(f"Round 1, {its_side}").select_option(str(rank))
    assert_accessible(judge)
    press(judge, "Cast your ballot")

    press(organiser, "Lock the contest")
    expect(judge.locator("body")).not_to_contain_text("MegaHAL")
    press(organiser, "Reveal")
    expect(judge.get_by_role("row", name="A program: =MegaHAL")).to_be_visible()
    expect(human.get_by_role("cell", name="Human")).to_be_visible()
    for page in (judge, organiser):
        assert_accessible(page)

    ranking = download(organiser, organiser.get_by_role("link", name="Download the ranking (CSV)"))
    [row] = csv.DictReader(ranking)
    assert (row["place"], row["program"], float(row["mean_rank"])) == ("1", "'=MegaHAL", 1)

    log = download(organiser, organiser.get_by_role("button", name="Download the log (JSON Lines)"))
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
    assert [edit["text"] or edit["deleted"] for edit in edits["human"]] == [
        *"Pizaz",
        1,
        1,
        *"za 🍕",
        0,
    ]
    times = [edit["typed_ms"] for edit in edits["human"]]
    assert panes["human"]["started_ms"] < times[0] and times == sorted(times)
    assert len(edits["program"]) > len(megahal_said)
