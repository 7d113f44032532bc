import json
from io import StringIO

import pytest
from django.core.management import call_command

from bots.errors import UserError
from tests.servers import parlour

BALLOTS = """\
judge,player,kind,rank
Ann,Hal,human,1
Ann,Alpha,program,2
Ann,Ivy,human,3
Ann,Beta,program,4
Bob,Beta,program,1
Bob,Alpha,program,2
Bob,Hal,human,3
Bob,Ivy,human,4
"""


@pytest.fixture
def rank(tmp_path):
    def run(text, *options):
        (path := tmp_path / "ballots.csv").write_text(text)
        call_command("rank", str(path), *options, stdout=(output := StringIO()))
        return json.loads(output.getvalue()) if "--json" in options else output.getvalue()

    return run


def scores(document):
    return [(one["player"], one["place"], one["score"]) for one in document["ranking"]]


def test_both_rules_score_the_same_file(rank):
    by_mean = rank(BALLOTS, "--json")
    assert scores(by_mean) == [("Alpha", 1, 1.5), ("Beta", 1, 1.5)]
    assert by_mean["grand_prize"] == []
    by_median = rank(BALLOTS, "--rule", "median-1991", "--json")
    assert scores(by_median) == [("Alpha", 1, 2), ("Beta", 2, 2.5)]
    assert by_median["grand_prize"] == ["Alpha", "Beta"]
    assert "Alpha and Beta share first place." in rank(BALLOTS)


def test_a_file_as_people_type_it_scores_the_same(rank):
    messy = BALLOTS.replace("Bob,Alpha,program,2", " BOB ,alpha,Computer,2.0").replace(",", ";")
    messy = messy.replace("judge;player;kind;rank", "Judge;Contestant;Type;Ranking")
    assert rank(f"Finals\n\n{messy.replace(';4', ';4th')}", "--json") == rank(BALLOTS, "--json")


@pytest.mark.parametrize("two", ["2E+00", "2.00e+00", '"2,0E0"'])
def test_a_rank_may_be_in_scientific_notation(rank, two):
    assert rank(BALLOTS.replace("program,2", f"program,{two}")) == rank(BALLOTS)


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("Bob,Alpha,program,1", "line 7: judge “Bob” repeats rank 1, which “Beta” has on line 6"),
        ("Bob,Alpha,program,", "line 7: the rank that judge “Bob” gives “Alpha” is missing"),
        ("Bob,Alpha,program,5", "line 8: judge “Bob” gives rank 3, but rank 2 is missing"),
        ("Bob,Alpha,program,2.5", "line 7: judge “Bob” gives “Alpha” the rank “2.5”"),
        ("Bob,Alpha,program,2.5E+00", "line 7: judge “Bob” gives “Alpha” the rank “2.5E"),
        ("Bob,Alpha,program,0", "line 7: judge “Bob” gives “Alpha” the rank “0”"),
        ("Bob,Alpha,robotic,2", "line 7: judge “Bob” gives “Alpha” the kind “robotic”"),
        ("Bob,Alpha,human,2", "line 7: judge “Bob” has “Alpha” as a human"),
        ("Bob,Alfa,program,2", "line 5: judge “Ann” gives no rank to “Alfa”"),
        (",Alpha,program,2", "line 7: the judge is missing"),
    ],
)
def test_a_faulty_ballot_names_its_judge_and_row(rank, row, message):
    with pytest.raises(UserError, match=f"ballots.csv, {message}"):
        rank(BALLOTS.replace("Bob,Alpha,program,2", row))


def test_an_incomplete_ballot_is_left_out_only_on_request(rank):
    short = BALLOTS + "Cy,Beta,program,1\n"
    with pytest.raises(UserError, match="line 10: judge “Cy” gives no rank to “Alpha”"):
        rank(short)
    document = rank(short, "--allow-incomplete", "--json")
    assert (document["ballots"], document["incomplete_ballots"]) == (2, ["Cy"])
    assert scores(document) == scores(rank(BALLOTS, "--json"))


def test_a_misspelt_human_matters_only_to_the_1991_rule(rank):
    misspelt = BALLOTS.replace("Bob,Ivy", "Bob,Ivey")
    assert rank(misspelt) == rank(BALLOTS)
    with pytest.raises(UserError, match="judge “Ann” gives no rank to “Ivey”"):
        rank(misspelt, "--rule", "median-1991")


def test_the_command_needs_no_set_up_and_fails_in_one_line(tmp_path):
    (tmp_path / "empty.csv").write_text("judge,player,kind,rank\n")
    done = parlour("rank", "empty.csv", home=tmp_path / "home", cwd=tmp_path)
    assert done.returncode == 1
    assert done.stderr == "parlour: empty.csv: there are no ballots under the header.\n"
