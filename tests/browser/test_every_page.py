"""Every route that gives a page: wide and light, then on a phone and dark, empty and full."""

from urllib.parse import urlencode

import pytest
from axe_playwright_python.sync_playwright import Axe
from django.urls import reverse

from tests.browsers import log_in
from tests.factories import PASSWORD, make_contest, make_organiser
from tests.security import rules
from tests.security.world import build_world, url_in

WIDE, PHONE = {"width": 1280, "height": 800}, {"width": 360, "height": 740}
# All that can change with the colours or the width.
LOOKS = {"runOnly": ["color-contrast", "scrollable-region-focusable", "target-size"]}
SCROLLS_SIDEWAYS = "document.documentElement.scrollWidth > innerWidth"
ASKS_ON_LEAVING = "!dispatchEvent(new Event('beforeunload', {cancelable: true}))"
BROKEN_IMAGES = "[...document.images].filter(i => i.complete && !i.naturalWidth).map(i => i.src)"


def addresses(world, *wanted_rules):
    for name, argument_names, _ in rules.page_routes():
        rule, thing = rules.DECLARED[name]
        if rule == rules.LINK and rule in wanted_rules:
            for token in world.links[thing].values():
                yield url_in(world, name, argument_names, token=token)
        elif rule in wanted_rules:
            yield url_in(world, name, argument_names)


def is_a_page(page, url):
    """Not a download, a fragment, a redirect or an action; nor Swagger UI, which is not ours."""
    if url.endswith(reverse("openapi-page")):
        return False
    answer = page.request.get(url, max_redirects=0)
    return answer.ok and answer.body().lstrip().startswith(b"<!doctype html>")


def faults_of(page, url):
    page.set_viewport_size(WIDE)
    page.emulate_media(color_scheme="light")
    page.goto(url)
    violations = Axe().run(page).response["violations"]
    page.set_viewport_size(PHONE)
    page.emulate_media(color_scheme="dark")
    violations += page.evaluate("looks => axe.run(looks)", LOOKS)["violations"]
    yield from (f"{one['id']} at {one['nodes'][0]['target']}" for one in violations)
    yield from (f"{source} does not load" for source in page.evaluate(BROKEN_IMAGES))
    if page.evaluate(SCROLLS_SIDEWAYS):
        yield "it scrolls sideways on a phone"
    if page.evaluate(ASKS_ON_LEAVING):
        yield "it claims unsaved work before anything is typed"


def assert_sound(page, server, paths, at_least):
    urls = [url for path in paths if is_a_page(page, url := server.url + path)]
    faults = [f"{url}: {fault}" for url in urls for fault in faults_of(page, url)]
    assert not faults, "\n".join(faults)
    assert len(urls) >= at_least


@pytest.fixture
def world(server):
    return build_world()


def test_an_organisers_pages_are_accessible_when_full(server, new_page, world):
    log_in(page := new_page(), server.url, world.organisers["owner"])
    query = urlencode({"id": world.arguments["transcript_id"]})
    paths = [f"{path}?{query}" for path in addresses(world, rules.ORGANISERS, rules.OWNER)]
    assert_sound(page, server, paths, at_least=35)


def test_pages_reached_by_a_link_or_by_anyone_are_accessible(server, new_page, world):
    assert_sound(new_page(), server, addresses(world, rules.LINK, rules.ANYONE), at_least=10)


def test_a_new_administrators_pages_are_accessible_when_empty(server, new_page):
    organiser = make_organiser()
    page = new_page()
    page.goto(server.url + reverse("login"))
    # By keyboard alone, from where the focus starts.
    page.keyboard.type(organiser.username)
    page.keyboard.press("Tab")
    page.keyboard.type(f"{PASSWORD}\n")
    page.wait_for_url("**/contests/")
    routes = [(name, arguments) for name, arguments, _ in rules.page_routes()]
    assert_sound(page, server, [reverse(name) for name, needs in routes if not needs], at_least=8)

    contest = make_contest(organiser, judges=0, humans=0, programs=0, draw=False)
    paths = [reverse(name, args=[contest.pk]) for name, needs in routes if needs == ("contest_id",)]
    assert_sound(page, server, paths, at_least=5)
