import pytest
from django.urls import reverse
from playwright.sync_api import expect

from bots.pmi import starter
from bots.pmi.starter import default_index
from contest.entries.pmi.views import EXAMPLES
from tests.bots.pmi.corpora import index_of, source, world
from tests.browsers import assert_accessible, choose_from_menu, log_in

URL = reverse("pmi-workbench")


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    folder = tmp_path_factory.mktemp("home")
    index_of(default_index(folder), world())
    return folder


@pytest.fixture
def get(organiser_client, settings, home):
    settings.BOT_HOME = home
    return lambda **asked: organiser_client.get(URL, asked).content.decode()


def test_it_is_for_organisers(client, db):
    assert client.get(URL).url.startswith(reverse("login"))


@pytest.mark.django_db(transaction=True)
def test_a_first_visit_starts_the_starter_index_and_shows_its_progress(
    organiser_client, settings, tmp_path, monkeypatch, run_jobs
):
    settings.BOT_HOME = tmp_path
    monkeypatch.setattr(starter, "starter_sources", lambda: [source(["red fox"])])
    assert b"<progress" in organiser_client.get(URL).content
    run_jobs()
    assert b"2 words in 1 document" in organiser_client.get(URL).content


@pytest.mark.django_db(transaction=True)
def test_the_model_is_fetched_on_the_first_visit_and_without_it_the_corpus_says_so(
    get, run_jobs, hub
):
    question = "Which is closest to quick: drowsy or rapid?"
    assert "<progress" in get(question=question)
    assert "How it read the question" in get(question=question, evidence="corpus")
    run_jobs()
    page = get(question=question)
    assert "could not be fetched" in page
    assert "The corpus answers instead" in page
    assert "How it read the question" in page


@pytest.mark.once
def test_the_models_frames_stand_beside_the_papers_queries(get, real_model):
    page = get(question="Rate a <b>spade for digging")
    assert "For digging, use <mark>a &lt;b&gt;spade</mark>" in page
    assert "digging NEAR b spade" in page
    assert "The corpus answers instead" not in page


def test_the_papers_counts_are_laid_out_as_in_its_table(get):
    page = get(question="Which is closest to race: quick or cello?", evidence="counts")
    assert "(race NEAR quick) AND NOT ((race OR quick) NEAR &quot;not&quot;)" in page
    assert "p(race | cello)" in page
    assert "0 / 18" in page


@pytest.mark.parametrize("example", EXAMPLES)
def test_each_example_is_answered(get, example):
    assert "How it read the question" in get(question=example)


def test_bad_input_gets_a_message_and_is_kept(get):
    page = get(question="Hello there", query="cat AND (dog")
    assert "does not read as a synonym or rating question" in page
    assert "at character 9" in page
    assert "Hello there" in page
    assert "announces a list" in get(question="Rate these:")


def test_the_question_stays_text(get):
    page = get(question="Rate honey and <b>slime")
    assert "&lt;b&gt;slime" in page
    assert "<b>" not in page


def test_an_organiser_asks_and_counts_on_a_phone(start_server, new_page, organiser, home):
    server = start_server("serve", "--no-worker", "--no-bots", PARLOUR_BOT_HOME=str(home))
    page = new_page(viewport={"width": 360, "height": 740})
    log_in(page, server.venue_url, organiser)
    choose_from_menu(page, "Tools", "Word workbench")
    page.get_by_label("A judge's question").fill("Rate these tastes 1-5:\nhoney\nslime")
    page.get_by_label("Corpus", exact=True).check()
    page.get_by_role("button", name="Ask").click()
    expect(page.locator(".chart tbody th")).to_have_text(["honey", "slime"])
    expect(page.locator("#answer")).to_be_focused()
    honey, slime = (bar.bounding_box()["width"] for bar in page.locator(".bar rect").all())
    assert honey > 2 * slime
    assert page.locator("main").evaluate("main => main.scrollWidth") <= 360
    assert_accessible(page)
    page.get_by_label("A query").fill("honey OR slime")
    page.keyboard.press("Enter")
    expect(page.locator("#count [role=status]")).to_contain_text("36 of")
