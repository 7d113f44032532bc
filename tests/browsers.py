"""Chromium, for the tests that use pages as people do."""

import os
import shutil

import pytest
from axe_playwright_python.sync_playwright import Axe
from django.test import Client
from playwright.sync_api import expect, sync_playwright

from tests.factories import PASSWORD_BACKEND
from tests.services import not_installed

# Not localhost, which browsers trust with things that they withhold on a venue's network.
VENUE_HOST = "venue.test"
FLAGS = [f"--host-resolver-rules=MAP {VENUE_HOST} 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
PATIENCE_MS = 30_000
# The shell draws no window around a page, and so opens one in a third of the time.
PROGRAMS = [
    os.environ.get("CHROMIUM", "chromium-headless-shell"),
    "chromium",
    "chromium-browser",
    "google-chrome",
]


@pytest.fixture(scope="module")
def browser():
    program = next(filter(None, map(shutil.which, PROGRAMS)), None)
    if program is None:
        not_installed("Chromium")
    expect.set_options(timeout=PATIENCE_MS)
    with pytest.MonkeyPatch.context() as patch, sync_playwright() as playwright:
        # Playwright runs an event loop in this thread, which Django takes for async code.
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")
        yield playwright.chromium.launch(executable_path=program, args=FLAGS)


@pytest.fixture
def new_page(browser):
    """Opens a page in a browser profile of its own. A script error or a breach of the CSP fails."""
    contexts, faults = [], []

    def note_breach(message):
        if "Content Security Policy" in message.text:
            faults.append(message.text)

    def open_page(**options):
        contexts.append(context := browser.new_context(**options))
        context.set_default_timeout(PATIENCE_MS)
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("console", note_breach)
        page.on("dialog", lambda dialog: dialog.accept())
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []


def log_in(page, url, organiser):
    """By cookie, since hashing a password would cost each test a second."""
    (client := Client()).force_login(organiser, backend=PASSWORD_BACKEND)
    page.context.add_cookies(
        [{"name": "sessionid", "value": client.session.session_key, "url": url}]
    )
    page.goto(f"{url}/contests/")


def assert_accessible(page):
    results = Axe().run(page)
    assert results.violations_count == 0, results.generate_report()


def choose_from_menu(page, menu, link):
    page.locator("summary", has_text=menu).click()
    page.locator(".menu[open]").get_by_role("link", name=link).click()
