import re
from io import BytesIO
from random import Random
from zipfile import ZipFile

import pytest
from django.test import Client
from django.urls import reverse

from analysis.models import Publication
from benchmarks.product.contests import open_study
from contest.formats import FORMATS
from judging.rounds.stages import reveal_contest
from judging.rounds.voiding import void_pairing
from tests.analysis.pages import repeated_sentences
from tests.analysis.rankings.contests import (
    HUMANS,
    JUDGES,
    locked,
    meeting,
    member,
    played,
    revealed,
)
from tests.factories import body_of, make_contest, make_organiser

PRIVATE_WORDS = [*" ".join(JUDGES + HUMANS).split(), "wittier", "sneezed"]


def address(name, contest, *more):
    return reverse(name, args=[contest.pk, *more])


def pictures(page):
    return re.findall(r'<img src="([^"]+)"', page.text)


def private_words_in(text):
    return [word for word in PRIVATE_WORDS if re.search(rf"\b{word}\b", text)]


@pytest.fixture
def troubled(organiser):
    """Something of everything that the results must own up to."""
    contest = played(organiser, script=[(0, "Hi"), (1, "Hello")])
    void_pairing(meeting(contest, "Cho Min", "Beta"), None, "Cho sneezed on the <b>router</b>.")
    contest.participants.filter(name="Fay Lund").update(simulated=True)
    return contest


def test_nothing_of_the_result_shows_before_the_lock(organiser, organiser_client):
    contest = played(organiser)
    for name, *more in [
        ["results"],
        ["reasons"],
        ["results-preview"],
        ["ranking-file"],
        ["results-file", "json"],
    ]:
        page = organiser_client.get(address(name, contest, *more), follow=True)
        assert "The results appear once the contest is locked." in page.text
    assert organiser_client.get(address("results-chart", contest, "rates")).status_code == 404


@pytest.mark.parametrize("format_key", FORMATS)
def test_a_contest_in_which_nobody_judged_says_so(organiser, organiser_client, format_key):
    contest = locked(played(organiser, format_key, orders={}, judges=1, humans=1, programs=1))
    page = organiser_client.get(address("results", contest))
    assert "No program can be placed." in page.text
    assert pictures(page) == []
    for extension in ("json", "xlsx"):
        assert organiser_client.get(address("results-file", contest, extension)).content


def test_the_public_page_exists_only_between_publishing_and_withdrawal(troubled, organiser_client):
    def act(name):
        return organiser_client.post(address(name, troubled), follow=True).text

    locked(troubled)
    assert "reveal it first" in act("results-publish")
    reveal_contest(troubled, None)
    assert not Publication.objects.exists()

    assert "is open to anyone who has its address" in act("results-publish")
    first = Publication.objects.get().get_absolute_url()
    page = Client().get(first)
    assert "Alpha comes first." in page.text
    assert "no-store" in page["Cache-Control"]

    assert "will not work again" in act("results-withdraw")
    act("results-publish")
    assert {Client().get(url).status_code for url in (first, *pictures(page))} == {404}
    assert Client().get(Publication.objects.get().get_absolute_url()).status_code == 200
    assert troubled.audit_events.filter(action__endswith="_results").count() == 3


def test_the_public_learns_what_was_left_out_but_no_name_or_typed_word(troubled, organiser_client):
    organiser_client.post(address("results-publish", revealed(troubled)))
    private = organiser_client.get(address("results", troubled)).text
    assert private_words_in(private) == PRIVATE_WORDS
    assert "&lt;b&gt;router" in private

    page = Client().get(Publication.objects.get().get_absolute_url())
    charts = [Client().get(url).text for url in pictures(page)]
    assert len(charts) == 3
    assert all("With simulated people" in chart for chart in charts)
    assert private_words_in(page.text + "".join(charts)) == []
    for caveat in ("Simulated people took part.", "1 incomplete ballot.", "1 voided pairing."):
        assert caveat in page.text


def test_another_organisers_games_are_not_reached_through_ones_own(organiser, organiser_client):
    theirs = revealed(played(make_organiser(), judges=["Ada Quill"]))
    pairing, mine = meeting(theirs, "Ada Quill", "Alpha"), make_contest(organiser)
    assert organiser_client.get(address("reason", mine, pairing.pk)).status_code == 404
    assert "Alpha" not in organiser_client.get(reverse("across"), {"contest": theirs.pk}).text


def test_reasons_can_be_searched_and_lead_to_their_transcripts(troubled, organiser_client):
    def reasons(**query):
        return organiser_client.get(address("reasons", locked_contest), query).context["reasons"]

    locked_contest = locked(troubled)
    assert len(reasons()) == 8
    assert len(reasons(program=member(troubled, "Beta").pk)) == 2
    assert len(reasons(program="no such", words="\0", page="last")) == 8
    [fooled] = reasons(words="alpha WAS")
    assert not fooled.is_right

    pairing = fooled.verdict.pairing
    page = organiser_client.get(address("reason", troubled, pairing.pk), follow=True)
    assert page.context["transcript"].pairing == pairing


def test_an_open_studys_results_speak_of_games(organiser, organiser_client):
    contest = open_study(organiser, 8, 0, Random(0)).contest
    page = organiser_client.get(address("results", contest)).text
    assert "Every figure leaves out 1 voided game." in page
    assert "pairing" not in page


def test_one_control_gives_each_table_on_the_page_under_its_own_name(troubled, organiser_client):
    page = organiser_client.get(address("results", locked(troubled))).text
    offered = dict(re.findall(r'<option value="(\w+)">(.*?)<', page))
    assert len(offered) == page.count("<table") >= 9

    def fetch(extension, **query):
        return organiser_client.get(address("results-file", troubled, extension), query)

    for key, title in offered.items():
        assert re.findall(r"caption{(.*?)}", body_of(fetch("tex", table=key))) == [title]
    assert "Judge 1,2,3," in body_of(fetch("csv", table="judges"))
    assert "Ada Quill,2,3," in body_of(fetch("csv", table="judges", names="on"))
    assert len(ZipFile(BytesIO(fetch("csv", table="").content)).namelist()) == len(offered)
    files = [organiser_client.get(address("ranking-file", troubled))]
    files += [fetch("csv", table=key) for key in offered]
    assert len({file["Content-Disposition"] for file in files}) == len(files)
    [chart] = re.findall(r'href="([^"]+)" aria-label="PDF of Ranking"', page)
    assert organiser_client.get(chart).content.startswith(b"%PDF")


@pytest.mark.parametrize("format_key", ["loebner", "viva-voce"])
def test_the_page_says_each_thing_once(organiser, organiser_client, format_key):
    page = organiser_client.get(address("results", locked(played(organiser, format_key))))
    assert repeated_sentences(page.text.partition('id="reasons"')[0]) == []


def test_a_lone_programs_finding_is_its_rate(organiser, organiser_client):
    contest = locked(played(organiser, "three-party", programs=["Alpha"]))
    assert organiser_client.get(address("results", contest)).context["headline"] == [
        "Alpha was taken for the human in 1 of 3 games (33%; 95% interval 6% to 79%).",
        "For Alpha, the difference from 50% could be chance, which is no proof of a pass.",
        "With only 3 judges, this says little about how others would judge.",
    ]


def test_the_archive_is_offered_once_it_is_packed(troubled, organiser_client, run_jobs):
    page = organiser_client.post(address("archive-pack", locked(troubled)), follow=True).text
    assert "?then=reload" in page and "Download the archive" not in page
    run_jobs()
    page = organiser_client.get(address("results", troubled)).text
    assert "Download the archive, with pseudonyms" in page
