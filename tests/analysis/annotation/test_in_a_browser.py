"""Tagging as annotators do it, with each fault that users of other tools report."""

import re
from random import Random

import krippendorff
import numpy as np
import pytest
from playwright.sync_api import expect
from statsmodels.stats import inter_rater

from analysis.annotation.panel import replace_link
from analysis.models import Annotator, Sheet
from tests.browsers import assert_accessible, log_in
from tests.studies import make_games, make_study, make_transcripts

TAG_OF = {" ": "NONE", "1": "IR", "2": "TC", "3": "RD", "6": "IN"}
# Requests and answers are each held up, and some are lost, so saves overlap keys in every way.
BAD_NETWORK = """
    const real = fetch;
    let seed = 7;
    const random = () => (seed = (seed * 16807) % 2147483647) / 2147483647;
    const mishap = async () => {
        await new Promise((done) => setTimeout(done, random() * 300));
        if (random() < 0.15) throw new TypeError("lost");
    };
    window.fetch = async (...request) => {
        await mishap();
        const response = await real(...request);
        await mishap();
        return response;
    };
"""


@pytest.fixture
def annotator(organiser):
    return make_study(organiser, 50).annotators.first()


def open_rating_page(page, server, annotator):
    page.goto(f"{server.venue_url}{annotator.get_absolute_url()}next/")
    expect(page.locator(".current")).to_be_visible()
    return page


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def saved_tags(page):
    expect(page.locator("#saving")).to_have_text("Saved")
    return Sheet.objects.get().tags


def tags_for(keys, lines=50):
    return [TAG_OF[key] for key in keys] + [""] * (lines - len(keys))


def test_fifty_lines_at_ten_keys_a_second_over_a_bad_network_all_land_right(
    server, new_page, annotator
):
    page = new_page()
    page.add_init_script(BAD_NETWORK)
    open_rating_page(page, server, annotator)
    keys = "".join(Random(1).choices("    1236", k=50))
    for at, key in enumerate(keys):
        # The quick tag-then-arrow that other tools put on the wrong line, and a change of mind.
        press(page, *(["2", "ArrowUp"] if at % 10 == 3 else []), key)
        page.wait_for_timeout(70)
    press(page, "1")
    assert saved_tags(page) == tags_for(keys)


def test_keys_mouse_undo_and_notes(server, new_page, annotator):
    page = open_rating_page(new_page(viewport={"width": 1280, "height": 720}), server, annotator)
    expect(page.locator("#line-15")).to_be_in_viewport(ratio=1)
    ready_at_once = """() => {
        lines.dispatchEvent(new KeyboardEvent("keydown", {key: "1", code: "", bubbles: true}));
        return document.querySelector(".current").id;
    }"""
    assert page.evaluate(ready_at_once) == "line-2"
    press(page, "4")
    expect(page.get_by_role("status")).to_contain_text("PO is for the judge’s lines only")
    page.get_by_role("button", name="RD").click()
    press(page, " ", "6", "6", "Backspace", "Control+z")
    page.keyboard.down("2")
    page.keyboard.down("2")
    page.keyboard.up("2")
    press(page, "/")
    page.keyboard.type("1 <b>Łódź</b> 🦜")
    assert_accessible(page)
    press(page, "Enter", "0")
    page.locator("#line-1").click()
    press(page, "Delete")
    assert saved_tags(page)[:7] == ["", "RD", "NONE", "TC", "NONE", "", ""]
    assert Sheet.objects.get().notes == {"5": "1 <b>Łódź</b> 🦜"}
    page.reload()
    expect(page.locator("#line-5")).to_contain_text("Note: 1 <b>Łódź</b> 🦜")
    page.set_viewport_size({"width": 720, "height": 1280})
    expect(page.locator("#codebook")).to_be_hidden()


def test_on_a_phone_one_tap_tags_a_line(server, new_page, annotator):
    phone = {"viewport": {"width": 375, "height": 720}, "has_touch": True, "color_scheme": "dark"}
    page = open_rating_page(new_page(**phone), server, annotator)
    # The codebook covers the lines here, so the tap after it must tag nothing unseen.
    for name in ("No tag", "Codebook", "RD", "IR", "TC", "Undo"):
        page.get_by_role("button", name=re.compile(f"^{name}")).tap()
    assert saved_tags(page) == tags_for(" 1")
    assert page.evaluate("document.documentElement.scrollWidth") == 375
    expect(page.locator("#palette").get_by_text("Request drop")).to_be_in_viewport(ratio=1)
    page.locator("#line-40").tap()
    page.set_viewport_size({"width": 720, "height": 375})
    expect(page.locator("#line-40")).to_be_in_viewport(ratio=1)


def test_unread_lines_and_a_part_of_the_practice_are_not_finished_by_enter(
    server, new_page, annotator
):
    page = new_page()
    page.goto(f"{server.venue_url}{annotator.get_absolute_url()}practice/")
    expect(page.locator(".current")).to_be_visible()
    press(page, *"    ", "End", "Enter", "y")
    expect(page.locator(".current")).to_contain_text("Line 1")
    assert not Annotator.objects.filter(practised=True).exists()
    press(page, "1", "End", "Enter")
    expect(page.locator("#ending")).to_contain_text("49 lines have no answer. Have you read")
    press(page, "Enter", "Enter")
    expect(page.locator(".current")).to_have_id("line-2")
    assert saved_tags(page) == tags_for("1")
    assert not Sheet.objects.get().finished


def test_several_tags_on_whole_units_follow_one_another_and_outlast_going_offline(
    server, new_page, organiser
):
    study = make_study(organiser, *[2] * 9, annotators=1, unit="dialogue", question="tags")
    page = open_rating_page(new_page(), server, study.annotators.get())
    page.context.set_offline(True)
    press(page, *"31 ", " ", *"221 ", "ArrowLeft", "6", "Enter", *"    ")
    expect(page.locator("#ending")).to_contain_text("when the server answers")
    press(page, "1")
    page.context.set_offline(False)
    expect(page.get_by_role("heading", level=1)).to_have_text("Dialogue 8 of 9")
    assert_accessible(page)
    page.get_by_role("button", name="Next").dblclick()
    press(page, "2", " ")
    page.get_by_role("button", name="Continue").click()
    expect(page.get_by_text("You have finished every dialogue")).to_be_visible()
    answers = [sheet.tags[0] for sheet in Sheet.objects.filter(finished=True)]
    assert answers == ["IR+RD", "NONE", "IR+IN", *["NONE"] * 5, "TC"]


def test_a_verdict_on_a_game_needs_a_confidence_and_keeps_its_reason(server, new_page, organiser):
    design = {"unit": "game", "question": "verdict", "cuts": [2], "annotators": 1, "seed": 3}
    study = make_study(organiser, transcripts=make_games(organiser, 3), **design)
    page = open_rating_page(new_page(), server, study.annotators.get())
    assert not re.search("Testbot|Hilda|Cold 3", page.content())
    for number in range(3):
        human = "ab"["Cold" in page.locator(".current .unit-panes > div").first.inner_text()]
        press(page, human, "Enter")
        expect(page.get_by_role("status")).to_have_text("Say how sure you are first.")
        press(page, "890"[number])
        page.keyboard.type(f"a 5/{number}\n")
    press(page, "ArrowLeft")
    expect(page.locator("#saving")).to_have_text("Saved")
    page.reload()
    expect(page.get_by_label("Why?")).to_have_value("a 5/2")
    assert_accessible(page)
    assert list(Sheet.objects.values_list("tags", "confidence", "notes")) == [
        (["B"], 80 + 10 * n, {"1": f"a 5/{n}"}) for n in range(3)
    ]


def test_two_tabs_and_a_second_device_end_up_alike_with_nothing_doubled(
    server, new_page, annotator
):
    one = open_rating_page(new_page(), server, annotator)
    two = open_rating_page(one.context.new_page(), server, annotator)
    elsewhere = new_page()
    elsewhere.clock.set_fixed_time("2001-01-01")
    press(one, *"111")
    expect(two.locator("#line-3 .tag")).to_have_text("IR")
    press(two, "2")
    expect(one.locator("#line-1 .tag")).to_have_text("TC")
    assert saved_tags(one) == saved_tags(two) == tags_for("211")
    open_rating_page(elsewhere, server, annotator)
    press(elsewhere, "ArrowUp", "3")
    assert saved_tags(elsewhere) == tags_for("213")
    press(one, " ")
    expect(one.locator("#line-3 .tag")).to_have_text("RD")
    assert saved_tags(one) == tags_for("213 ")


def test_five_annotators_take_a_study_from_start_to_report(server, new_page, organiser):
    meant, dice = " 1 3 12 2  1 3", Random(4)
    keys = [[k if dice.random() < 0.7 else dice.choice(" 123") for k in meant] for _ in range(5)]
    make_transcripts(organiser, len(meant))
    organisers = new_page()
    log_in(organisers, server.venue_url, organiser)
    organisers.goto(f"{server.venue_url}/studies/new/")
    organisers.get_by_role("button", name="Create the study").click()
    organisers.get_by_role("button", name="Start tagging").click()
    expect(organisers.get_by_text("Send each annotator")).to_be_visible()
    links = organisers.locator(".address").evaluate_all("all => all.map(one => one.value)")

    page = new_page()
    for link, own in zip(links, keys, strict=True):
        if link == links[0]:
            page.goto(link)
            page.get_by_role("link", name="Start the practice").click()
            expect(page.locator(".current")).to_be_visible()
            page.keyboard.type("1" * 13)
            expect(page.locator("#line-4")).to_contain_text("The answer is RD. A plain question")
            press(page, "Enter")
        else:
            page.goto(link + "next/")
        expect(page.locator(".current")).to_contain_text("Line 1")
        page.keyboard.type("".join(own) + "\n")
        expect(page.get_by_text("You have finished every dialogue")).to_be_visible()
    assert Annotator.objects.filter(practised=True).count() == 1

    organisers.reload()
    organisers.get_by_role("button", name="Close the study").click()

    def row(title):
        table = organisers.locator(f'[aria-label^="{title}"] table').first
        expect(table).to_be_attached()
        cells = table.locator("tbody tr").first.locator("td").all_text_contents()
        return dict(zip(table.locator("th").all_text_contents(), cells, strict=True))

    codes = np.array([[" 123".index(key) for key in own] for own in keys])
    votes = inter_rater.aggregate_raters(codes.T)[0]
    overall = row("Fleiss")
    assert (overall["N"], overall["Kappa"]) == ("14", f"{inter_rater.fleiss_kappa(votes):.2f}")
    alpha = krippendorff.alpha(codes, level_of_measurement="nominal")
    assert row("Krippendorff")["Alpha"] == f"{alpha:.2f}"
    cohen = inter_rater.cohens_kappa(inter_rater.to_table(codes[:2].T)[0]).kappa
    assert row("Cohen")["Kappa"] == f"{cohen:.2f}"
    others = inter_rater.aggregate_raters(codes[1:].T)[0]
    assert row("Kappa without")["Kappa"] == f"{inter_rater.fleiss_kappa(others):.2f}"
    agreed = votes[:, 1:].max(axis=1) >= 3
    for table, lines in (("judges", agreed[::2]), ("programs", agreed[1::2])):
        found = [row(f"DNC of {table}")[column] for column in ("n", "N", "DNC")]
        assert found == [str(lines.sum()), str(len(lines)), f"{lines.mean():.2f}"]

    organisers.get_by_role("link", name="Disputes").click()
    expect(organisers.get_by_role("article")).to_have_count(int((votes.max(axis=1) < 3).sum()))
    organisers.wait_for_load_state()  # Until htmx has loaded, a ruling is an ordinary form.
    organisers.get_by_role("button", name="RD").first.click()
    expect(organisers.get_by_role("button", name="RD", pressed=True)).to_be_focused()


def test_work_outlives_the_page_its_cookies_its_link_and_the_server(server, new_page, annotator):
    page = open_rating_page(new_page(), server, annotator)
    context = page.context
    context.set_offline(True)
    press(page, *"1 23")
    expect(page.locator("#saving")).to_contain_text("4 changes not saved yet (kept on this device)")
    page.close()
    context.clear_cookies()
    replace_link(annotator)
    context.set_offline(False)
    assert not Sheet.objects.exclude(saved_at=None).exists()

    page = context.new_page()
    page.goto(server.venue_url + annotator.get_absolute_url())
    page.get_by_role("link", name="Carry on").click()
    expect(page.locator(".current")).to_have_id("line-5")
    assert saved_tags(page) == tags_for("1 23")

    press(page, "3")
    server.kill()
    press(page, *" 6", "End", "Enter", "y")
    expect(page.locator("#saving")).to_contain_text("not saved yet")
    server.start()
    expect(page.get_by_text("You have finished every dialogue")).to_be_visible()
    sheet = Sheet.objects.get()
    assert (sheet.tags, sheet.finished) == (tags_for("1 233 6"), True)
