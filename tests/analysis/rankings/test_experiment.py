"""A study's results by condition, its exclusions, contrasts and trend, and its archive."""

import csv
import hashlib
import json
import re
import shutil
import subprocess
from random import Random
from zipfile import ZipFile

import numpy as np
import pytest
from django.urls import reverse
from pytest import approx
from scipy.special import logit

from analysis.annotation.reading.verdicts import KnownPane, live_readings
from analysis.rankings.across import compare
from analysis.rankings.archive.packing import pack, packed_archives
from analysis.rankings.archive.study_files import design_files
from analysis.rankings.maths.rates import Outcomes
from analysis.rankings.maths.trend import clustered_trend
from analysis.rankings.publishing import publish_results
from analysis.rankings.results import result_of
from judging.design.changes import configure_study
from judging.design.file import read_study_file
from judging.models import Pairing, counts
from judging.rounds.stages import reveal_contest
from tests.analysis.rankings.experiments import CHECK, MIXED, Experiment, example_study
from tests.analysis.rankings.test_games_table import cells, rates_of
from tests.services import not_installed

pytestmark = pytest.mark.django_db

ALPHA_AND_BETA = {"name": "A or B", "first_programs": ["Alpha"], "second_programs": ["Beta"]}


@pytest.fixture(autouse=True)
def home(settings, tmp_path):
    settings.DATA_HOME = tmp_path / "home"


@pytest.fixture
def excluding(organiser):
    """Alpha wins one of two games, and three of four without the exclusions."""
    design = {"questions": [CHECK], "contrasts": [ALPHA_AND_BETA], "identification": "typed"}
    it = Experiment(organiser, conditions=[{"name": "x"}, {"name": "y"}], **design)
    it.game(1, ["Alpha", 2], ["Alpha"], "x")
    it.game(2, ["Alpha", 3], ["Alpha"], "x")
    it.game(3, ["Alpha", 1], ["Alpha"], "x")
    it.game(4, ["Alpha", 5], [5], "y")
    after = it.game(5, ["Beta", 4], [4], "y")
    it.game(4, ["Beta", 6], ["Beta"], "y", void="human-left")
    it.member(7, "y")
    it.answer(1, "check", "", fails_check=True)
    it.answer(5, "fun", "Agree", after, number=4)
    return it


def unpacked(it, folder):
    pack(lambda *_: None, it.contest.pk, it.organiser.pk, with_names=False)
    ZipFile(packed_archives(it.contest)[False]).extractall(folder)
    return lambda name: list(csv.DictReader((folder / name).read_text().splitlines()))


def test_every_page_and_export_is_after_the_exclusions_and_says_so(
    excluding, organiser_client, client, tmp_path
):
    it, basis = (
        excluding,
        "3 games. The study’s rules for excluding games left out another 2.",
    )
    reveal_contest(it.lock(), None)
    publish_results(it.contest, it.organiser)
    public = client.get(it.contest.publication.get_absolute_url()).text
    document = json.loads(it.get(organiser_client, "results.json"))
    for text in (public, organiser_client.get(reverse("results", args=[it.contest.pk])).text):
        assert "Alpha comes first, taken for the human in 1 of 2 games" in text
        assert "A or B: taken for human in 50% of games, against 0%." in text
        assert basis in text
    assert "Person" not in public
    latex = it.get(organiser_client, "results.tex")
    assert latex.count("left out another 2") == latex.count(r"\caption")
    assert basis in " ".join(document["caveats"])
    ranking = it.rows(organiser_client, "ranking.csv")
    assert cells(ranking, "program", "rate", "excluded_games") == ["Alpha 0.5 2", "Beta 0.0 2"]
    table = it.rows(organiser_client, "results.csv", table="conditions")
    shown = ("x: win rate", "y: win rate", "All", "Games excluded from the study")
    assert cells(table, *shown) == ["1.0 0.0 0.5 2", "- 0.0 0.0 2"]
    assert rates_of(it.get(organiser_client, "games.csv"), tmp_path)["programs"][0]["rate"] == 0.5
    panes = unpacked(it, tmp_path)("conversations.csv")
    assert cells([one for one in panes if one["player"] == "Alpha"], "taken_for_human") == [*"-1-0"]
    assert "The exclusions of “Test study” took out 2 games." in compare([it.contest]).notes

    without = document["study"]["without_exclusions"]
    assert (without["programs"][0]["rate"], without["contrasts"][0]["gap"]["difference"]) == (
        0.75,
        0.75,
    )
    both = it.rows(organiser_client, "results.csv", table="without_exclusions")
    assert cells(both[:1], "Of", "With: value", "Without: value") == ["Alpha 0.5 0.75"]


def test_a_reading_tests_live_rates_leave_out_the_same_games(excluding):
    excluding.lock()
    pairings = Pairing.objects.filter(counts())
    panes = [KnownPane(one.pk, one.pk, "left", "Either") for one in pairings]
    assert (len(panes), len(live_readings(panes, pairings))) == (5, 3)


def test_the_flow_accounts_for_every_person_and_game(excluding, organiser_client):
    excluding.lock()
    assert cells(
        excluding.rows(organiser_client, "results.csv", table="flow"), "Step", "x", "y"
    ) == [
        "People who agreed to take part 3 4",
        "Left out: failed an attention check 1 0",
        "Left out: began no game 0 1",
        "Left out: every game was voided or excluded 0 1",
        "People in the analysis 2 2",
        "Games begun 3 3",
        "Left out: voided 0 1",
        "Left out: the judge failed an attention check 1 0",
        "Left out: a hidden human failed an attention check 1 0",
        "Games analysed 1 2",
    ]


def test_an_archive_for_sharing_withholds_sonas_token(excluding):
    address = "https://sona.test/credit?experiment_id=7&credit_token={}&survey_code={{id}}"
    configure_study(excluding.study, excluding.organiser, closing_address=address.format("9f3a"))
    excluding.study.refresh_from_db()
    for with_names, token in {False: "withheld", True: "9f3a"}.items():
        text = design_files(excluding.study, with_names)["study.toml"]
        assert read_study_file(text, "").closing_address == address.format(token)


def test_what_was_changed_after_opening_is_marked_and_the_archive_has_both_designs(
    excluding, organiser_client, tmp_path
):
    it, opened = excluding, excluding.study.opened_file
    late = {"name": "Afterthought", "first_conditions": ["x"]}
    configure_study(it.study, it.organiser, contrasts=[late], questions=[])
    it.lock()
    contrasts = it.rows(organiser_client, "results.csv", table="contrasts")
    assert cells(contrasts, "Contrast", "Declared", "Difference") == [
        "A or B In advance 0.5",
        "Afterthought After opening 0.5",
    ]
    assert "were changed after the study opened" in it.get(organiser_client, "results.json")

    rows = unpacked(it, tmp_path)
    manifest = json.loads((tmp_path / "contest.json").read_text())["study"]
    assert manifest["sha256"] == {
        path.name: hashlib.sha256(path.read_bytes()).hexdigest() for path in tmp_path.glob("*.toml")
    }
    assert (tmp_path / "study-at-opening.toml").read_text() == opened
    assert read_study_file((tmp_path / "study.toml").read_text(), "").design == it.study.design
    assert manifest["assignment"]["in_shuffled_blocks"]
    assert cells(rows("members.csv")[2:4], "condition", "assigned_by", "consent_version") == [
        "x link 1",
        "y link 1",
    ]
    assert cells(rows("answers.csv"), "name", "question", "answer", "game", "fails_check") == [
        "check check? - - TRUE",
        "fun fun? Agree 5 FALSE",
    ]
    described = [one["column"] for one in rows("dictionary.csv") if one["file"] == "games.csv"]
    assert described == list(rows("games.csv")[0])
    assert not any(b"planted" in path.read_bytes() for path in tmp_path.glob("*.*"))


def test_formats_are_never_pooled(organiser, organiser_client):
    formats = {"name": "Format", "first_conditions": ["alone"], "second_conditions": ["pairs"]}
    it = Experiment(organiser, conditions=MIXED[:2], contrasts=[ALPHA_AND_BETA, formats])
    it.game(1, ["Alpha", 2], [2], "pairs")
    it.game(2, ["Beta", 1], ["Beta"], "pairs")
    for player in ("Alpha", "Alpha", 4):
        it.game(3, [player], [player], "alone")
    it.game(4, ["Beta"], [], "alone")
    result = result_of(it.lock())
    assert [(str(row.program), row.rate.total) for row in result.rows] == [
        ("Beta", 1),
        ("Alpha", 1),
    ]
    assert result.judging.everyone.right.total == 2
    table = it.rows(organiser_client, "results.csv", table="conditions")
    assert not any(title.startswith("All") for title in table[0])
    assert cells(table, "Program", "pairs: win rate", "alone: pass rate", "alone: games") == [
        "Beta 1.0 0.0 1",
        "Alpha 0.0 1.0 2",
        "Humans - 1.0 1",
    ]
    assert {one.of.name: one.gap.difference for one in result.study.analysed.comparisons} == {
        "A or B (Three-party)": -1,
        "A or B (Viva voce)": 1,
        "Format (Viva voce against Three-party)": approx(2 / 3 - 1 / 2),
    }
    page = organiser_client.get(reverse("results", args=[it.contest.pk])).text
    assert "are of the Three-party games alone" in page


def test_a_study_that_nobody_played_has_results_and_an_archive(
    organiser, organiser_client, tmp_path
):
    it = Experiment(organiser, conditions=MIXED, contrasts=[ALPHA_AND_BETA])
    page = organiser_client.get(reverse("results", args=[it.lock().pk])).text
    assert "one of its groups has no game" in page
    assert unpacked(it, tmp_path)("games.csv") == []


def test_the_trend_is_least_squares_with_a_term_for_each_judge():
    random = Random(1)
    games = [(j, n, random.random() < j / 80 + n / 20) for j in range(40) for n in range(1 + j % 6)]
    judges, numbers, values = zip(*games, strict=True)
    trend = clustered_trend(Outcomes(values, judges, [None] * len(games)), numbers)
    terms = np.column_stack([numbers, np.eye(40)[list(judges)]])
    assert trend.difference == approx(np.linalg.lstsq(terms, np.array(values, float))[0][0])
    assert clustered_trend(Outcomes([True] * len(games), judges, judges), numbers) is None


@pytest.mark.once
def test_the_example_gives_win_rates_by_population_and_a_model_that_r_fits(
    organiser, organiser_client, tmp_path
):
    it = example_study(organiser, people=60)
    page = organiser_client.get(reverse("results", args=[it.lock().pk])).text
    assert re.search("<caption[^>]*>(.*?)<", page)[1] == "Rates by program and condition"
    assert re.search('class="outcome">(.*?):', page)[1] == "Persona against none"
    rows, table = (
        unpacked(it, tmp_path),
        it.rows(organiser_client, "results.csv", table="conditions"),
    )
    assert len(table) == 6
    analysed = [game for game in rows("games.csv") if game["analysed"] == "1"]

    def rate(**wanted):
        own = [int(it["taken_for_human"]) for it in analysed if wanted.items() <= it.items()]
        return sum(own) / len(own)

    for row in table:
        for name in ("students", "online"):
            assert float(row[f"{name}: win rate"]) == rate(condition=name, program=row["Program"])

    if not shutil.which("Rscript"):
        not_installed("R")
    run = subprocess.run(["Rscript", "model.R"], cwd=tmp_path, capture_output=True, text=True)
    if "no package called" in run.stderr:
        not_installed("lme4")
    assert run.returncode == 0, run.stderr
    assert f"Number of obs: {len(analysed)}, groups:  judge" in run.stdout
    persona, eliza = (logit(rate(program=name)) for name in ("Model A, persona", "ELIZA"))
    fitted = float(re.search(r"programModel A, persona +(\S+)", run.stdout)[1])
    assert fitted == approx(persona - eliza, rel=0.3)
