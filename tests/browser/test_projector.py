from playwright.sync_api import expect

from judging.audience.watched import make_projector_link
from judging.rounds.pacing import start_round
from tests.factories import make_contest

IS_ALL_IN_VIEW = """() => [...document.querySelectorAll(".table:not([hidden]) .pane")].every(
    (pane) => { const { bottom, right, height } = pane.getBoundingClientRect();
                return bottom <= innerHeight && right <= innerWidth && height > 150; })"""


def test_every_table_is_whole_on_the_screen_or_on_a_later_page(server, new_page):
    contest = make_contest(judges=7, humans=7, programs=7)
    make_projector_link(contest, None)
    start_round(contest, 1, None)
    page = new_page(viewport={"width": 1280, "height": 720})
    page.clock.install()
    page.goto(f"{server.url}/watch/{contest.watch_token}/")
    shown = page.locator(".table:visible h2")
    expect(shown).to_have_text([f"Table {n}" for n in range(1, 7)])
    assert page.evaluate(IS_ALL_IN_VIEW)
    page.clock.fast_forward(12_000)
    expect(shown).to_have_text(["Table 7"])

    for width, height, pages in [(1024, 768, 2), (800, 600, 4), (1920, 1200, 1)]:
        page.set_viewport_size({"width": width, "height": height})
        expect(page.locator(".pager output")).to_contain_text(f"of {pages}")
        seen = []
        for _ in range(pages):
            assert page.evaluate(IS_ALL_IN_VIEW)
            seen += shown.all_text_contents()
            page.locator("[data-turn='1']").dispatch_event("click")
        assert sorted(seen) == [f"Table {n}" for n in range(1, 8)]
