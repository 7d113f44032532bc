from playwright.sync_api import expect

from judging.models import Conversation
from tests.browsers import assert_accessible
from tests.servers import BARE


def test_one_person_plays_the_demo_with_the_stand_in(hurry, start_server, new_page, bot_home):
    hurry("typing", "closing")
    server = start_server("demo", "--no-worker", PARLOUR_BOT_HOME=str(bot_home))
    page = new_page()
    page.goto(server.url)
    expect(page.get_by_role("link", name="Take the hidden human’s seat")).to_be_visible()
    page.get_by_role("button", name="Play now").click()
    expect(page.get_by_text("With a simulated person")).to_be_visible()
    expect(page.get_by_label("Your line")).to_be_focused()
    page.get_by_label("Your line").press_sequentially("Hello\n")
    megahal = Conversation.objects.filter(partner__engine="megahal").get()
    expect(page.locator(f"[data-side={megahal.side}] .theirs").first).not_to_be_empty()
    page.get_by_role("button", name="I have decided").click()
    expect(page.get_by_role("heading", name="Your verdict on round 1")).to_be_visible()
    for label in ("Right" if megahal.side == "left" else "Left", "Certain"):
        page.locator("#scene").get_by_role("radio", name=label).check()
    page.get_by_role("button", name="Give your verdict").click()
    expect(page.get_by_text("You win")).to_be_visible()
    assert_accessible(page)
    page.get_by_role("button", name="Play again").click()
    expect(page.get_by_label("Your line")).to_be_focused()

    page.goto(server.url)
    page.get_by_role("button", name="Open the control room").click()
    expect(page.get_by_role("rowheader", name="Stand-in (simulated)")).to_be_visible()

    server.stop()
    ordinary = start_server(*BARE)
    assert page.goto(f"{ordinary.url}/demo/").status == 404
    page.goto(f"{ordinary.url}/contests/")
    expect(page.get_by_role("heading", name="Log in")).to_be_visible()
