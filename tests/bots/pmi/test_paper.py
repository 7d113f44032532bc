"""The paper's own hit counts, filed under its own queries, give its own printed results."""

import pytest

from bots.pmi import paper
from bots.pmi.rating import counted
from bots.pmi.reading import read_question

TABLE_1 = {
    "imposed": (2299, 1_147_535, 0.0020034),
    "believed": (80, 2_246_982, 0.0000356),
    "requested": (216, 7_457_552, 0.0000290),
    "correlated": (3, 296_631, 0.0000101),
}
TABLE_2 = {
    "newly cut grass": (1, 0, 102),
    "freshly baked bread": (8, 0, 848),
    "wet bath towel": (0, 0, 3),
    "ocean": (270, 107, 45_360),
    "hospital corridor": (0, 0, 134),
}


@pytest.mark.parametrize("choice", TABLE_1)
def test_score3_gives_table_1(choice):
    together, alone, printed = TABLE_1[choice]
    hits = {
        f'(levied NEAR {choice}) AND NOT ((levied OR {choice}) NEAR "not")': together,
        f'{choice} AND NOT ({choice} NEAR "not")': alone,
    }
    assert round(paper.score3(hits.__getitem__, "levied", choice).value, 7) == printed


def test_scores_1_2_and_4_ask_the_papers_queries():
    def queries(estimate):
        return estimate.numerator.query, estimate.denominator.query

    assert queries(paper.score1(len, "p", "c")) == ("p AND c", "c")
    assert queries(paper.score2(len, "p", "c")) == ("p NEAR c", "c")
    assert queries(paper.score4(len, "p", "c", "x")) == (
        '(p NEAR c) AND x AND NOT ((p OR c) NEAR "not")',
        'c AND x AND NOT (c NEAR "not")',
    )


def rated_linearly(text, hits):
    question = read_question(text)
    estimates = [counted.estimate(hits.__getitem__, item, question) for item in question.items]
    return [paper.whole(rating.value) for rating in counted.by_linear_map(question, estimates, [])]


def test_the_instruments_get_1_10_and_4():
    hits = {
        "musical instruments NEAR banana peels": 1,
        "banana peels": 2998,
        "musical instruments NEAR coconut shells": 5,
        "coconut shells": 1880,
        "musical instruments NEAR radios": 1253,
        "radios": 1_006_207,
    }
    text = """On a scale of 1 (terrible) to 10 (excellent), please rate:
        - banana peels as musical instruments
        - coconut shells as musical instruments
        - radios as musical instruments"""
    assert rated_linearly(text, hits) == [1, 10, 4]


def test_the_names_are_asked_as_in_equations_7_to_9():
    hits = {
        "(actress NEAR Flu*) AND glamorous": 1,
        "actress AND glamorous": 12_216,
        "(accountant NEAR Flu*) AND movie": 4,
        "accountant AND movie": 21_682,
        # Made up: equation 12 was not in the copy of the paper that was to hand.
        "(bear NEAR Flu*) AND teddy": 1,
        "bear AND teddy": 1000,
    }
    text = """On a scale of 1 (awful) to 10 (excellent), please rate:
        How good is the name Flugly for a glamorous Hollywood actress?
        How good is the name Flugly for an accountant in a W.C. Fields movie?
        How good is the name Flugly for a child's teddy bear?"""
    assert rated_linearly(text, hits) == [1, 2, 10]


def test_the_smells_get_10_10_5_7_and_5():
    hits = {}
    for item, (nice, bad, alone) in TABLE_2.items():
        hits[f'{item} AND smell AND NOT ({item} NEAR "not")'] = alone
        for pole, count in (("nice", nice), ("bad", bad)):
            hits[f'({item} NEAR {pole}) AND smell AND NOT (({item} OR {pole}) NEAR "not")'] = count
    question = read_question(
        "Please rate the following smells (1 = very bad, 10 = very nice):\nNewly cut grass\n"
        "Freshly baked bread\nA wet bath towel\nThe ocean\nA hospital corridor"
    )
    ratings = counted.by_poles(hits.__getitem__, question).ratings
    assert [paper.whole(rating.value) for rating in ratings] == [10, 10, 5, 7, 5]
    assert [rating.evidence for rating in ratings] == ["counts", "counts", "none", "counts", "none"]


def test_equal_estimates_all_get_5():
    assert paper.linear_map([0.2, 0.2]) == [5, 5]


def test_the_context_is_the_best_word_that_is_no_stop_word_problem_or_choice():
    near = {"syrup": 9, "maple": 5, "the": 50, "drain": 50, "tap": 50}

    def hits(query):
        return near.get(query.split()[2].rstrip(")"), 0) if query.startswith("(tap") else 100

    sentence = "In the spring farmers [tap] maple syrup, and drain their trees"
    assert paper.choose_context(hits, "tap", ["drain", "boil"], sentence) == "syrup"
    assert paper.choose_context(hits, "tap", ["drain", "boil"], "Farmers tap trees") is None
