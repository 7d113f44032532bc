import json
from io import StringIO
from random import Random

import pytest
from django.core.management import call_command
from pytest import approx

from analysis.rankings.play import plays_of
from analysis.rankings.results import result_of
from benchmarks.product.contests import open_study
from bots.errors import UserError

GAMES = """\
judge,program,taken_for_human,human,condition
1,Alpha,1,2,short
1,Beta,0,3,short
2,Alpha,1,1,short
2,Alpha,0,3,short
4,Alpha,1,5,long
5,Beta,0,4,long
"""


@pytest.fixture
def rates(tmp_path):
    def run(text, *options):
        (path := tmp_path / "games.csv").write_text(text)
        call_command("rates", str(path), "--json", *options, stdout=(output := StringIO()))
        return json.loads(output.getvalue())

    return run


def test_a_file_gives_the_numbers_of_the_page(rates, organiser):
    contest = open_study(organiser, 120, 0, Random(0)).contest
    [(play, games)], lines = plays_of([contest]), ["judge,program,taken_for_human,human"]
    for game in (one for one in games if not one.exclusion):
        program, human = sorted(game.seats, key=lambda pane: pane.is_human)
        name = play.names[program.player]
        lines.append(f"{game.judge},{name},{program.taken_for_human:d},{human.player}")
    found = {one["program"]: one for one in rates("\n".join(lines))["programs"]}
    for row in result_of(contest).rows:
        own = found[str(row.program)]
        assert [own["games"], *own["interval"], own["p"], own["p_adjusted"]] == approx(
            [row.rate.total, *row.rate.interval, row.rate.p_against_half, row.tested.p_against_half]
        )
    assert any(one["effective_games"] < one["games"] for one in found.values())


def test_independent_games_get_wilsons_interval_the_binomial_test_and_holms_correction(rates):
    rows = [f"{name}{n},{name},{int(n < k)}" for name, k in (("A", 9), ("B", 5)) for n in range(10)]
    first, second = rates("\n".join(["judge,program,taken_for_human", *rows]))["programs"]
    assert first["interval"] == approx([0.5958, 0.9821], abs=1e-4)
    assert (first["p"], first["p_adjusted"], second["p"]) == approx((22 / 1024, 44 / 1024, 1))


def test_each_condition_has_its_own_rates_beside_the_whole(rates):
    def counts(programs):
        return [(one["program"], one["taken_for_human"], one["games"]) for one in programs]

    document = rates(GAMES)
    assert counts(document["programs"]) == [("Alpha", 3, 4), ("Beta", 0, 2)]
    assert {one["condition"]: counts(one["programs"]) for one in document["conditions"]} == {
        "long": [("Alpha", 1, 1), ("Beta", 0, 1)],
        "short": [("Alpha", 2, 3), ("Beta", 0, 1)],
    }


def test_a_file_as_people_save_it_gives_the_same(rates):
    messy = GAMES.replace("2,Alpha,0,3", "2.0, ALPHA ,FALSE,3.0").replace(
        "4,Alpha,1", "4,alpha.,yes"
    )
    messy = messy.replace("Beta,0,4", "Beta,0.00E+00,4")
    messy = messy.replace("taken_for_human", "Taken for human").replace(",", ";")
    document = rates(f"Spring study\n\n{messy}9;Beta;NA;1;long\n")
    assert document["programs"] == rates(GAMES)["programs"]
    assert "Left out 1 row with no verdict." in document["notes"]
    renamed = rates(GAMES.replace("taken_for_human", "won"), "--columns", "taken_for_human=won")
    assert renamed["programs"] == document["programs"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (GAMES.replace("Beta,0,3", "Beta,0.5,3"), "line 3: “0.5” is no verdict"),
        (GAMES.replace("Beta,0,3", "Beta,10,3"), "line 3: “10” is no verdict"),
        (GAMES.replace("5,Beta", ",Beta"), "line 7: the judge is missing"),
        (GAMES.replace("4,long", "4,"), "line 7: the condition is missing"),
        (GAMES.replace("program", "who"), "no column is called “program”"),
        (GAMES.splitlines()[0], "no game with a verdict"),
    ],
)
def test_a_fault_is_named_with_its_line(rates, text, cause):
    with pytest.raises(UserError, match=cause):
        rates(text)
