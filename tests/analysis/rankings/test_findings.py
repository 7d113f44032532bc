from types import SimpleNamespace

import pytest

from analysis.rankings.findings import about_a_program
from analysis.rankings.maths.rates import Rate
from analysis.rankings.results import Row
from contest.formats import FORMATS


def said_of(rate, format_key="three-party", humans=None, by_judge=None):
    result = SimpleNamespace(format=FORMATS[format_key], humans=humans)
    return about_a_program(Row("Alpha", 1, None, 0, rate, by_judge), result)


@pytest.mark.parametrize(
    ("count", "total", "phrases"),
    [
        (2, 4, ["15% to 85%", "which is not a pass"]),
        (4, 4, ["cannot tell that from 50%", "is above Turing’s 30%"]),
        (0, 12, ["below 50% by more than chance.", "not shown to be above"]),
        (73, 100, ["above 50% by more than chance."]),
        (150, 300, ["places its rate between 40% and 60%."]),
        (135, 300, ["39% to 51%", "between 40% and 60%, but only by one-sided"]),
        (134, 300, ["which is not a pass"]),
        (4700, 10_000, ["4,700 of 10,000", "below 50% by more than chance, though within"]),
        (0, 0, ["Alpha has no judged game."]),
    ],
)
def test_a_sentence_claims_only_what_the_sample_shows(count, total, phrases):
    for phrase in phrases:
        assert phrase in said_of(Rate(count, total))


def test_a_pass_rate_is_set_beside_the_humans():
    assert "less often than the humans" in said_of(Rate(5, 50), "viva-voce", Rate(40, 50))
    assert "points below the humans’" in said_of(Rate(2, 4), "viva-voce", Rate(3, 4))


def test_a_wider_interval_by_judge_is_owned_up_to():
    assert "widens to 24% to 76%" in said_of(Rate(40, 80), by_judge=Rate(5, 10).interval)
    assert "widens" not in said_of(Rate(40, 80), by_judge=Rate(40, 80).interval)
