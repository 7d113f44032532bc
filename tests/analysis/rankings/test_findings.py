import pytest

from analysis.rankings.findings import CLAIMS, claimed
from analysis.rankings.maths.programs import rates_tested
from analysis.rankings.maths.rates import Outcomes


def games(count, total):
    return Outcomes([at < count for at in range(total)], [None] * total, [None] * total)


def said_of(humans=None, **programs):
    tested = rates_tested(
        {name: games(*it) for name, it in programs.items()}, humans and games(*humans)
    )
    return " ".join(claimed(CLAIMS, tested))


@pytest.mark.parametrize(
    ("count", "total", "phrases"),
    [
        (2, 4, ["50% could be chance, which is no proof of a pass"]),
        (4, 4, ["by a test that is stricter than the interval", "A beat Turing’s 30%"]),
        (0, 12, ["less than half the time, beyond chance.", "do not show A to be above"]),
        (73, 100, ["more than half the time, beyond chance."]),
        (150, 300, ["A is shown to lie between 40% and 60%."]),
        (135, 300, ["between 40% and 60%, but only by one-sided"]),
        (134, 300, ["which is no proof of a pass"]),
        (4700, 10_000, ["less than half the time, beyond chance, though within"]),
    ],
)
def test_a_sentence_claims_only_what_the_sample_shows(count, total, phrases):
    for phrase in phrases:
        assert phrase in said_of(A=(count, total))


def test_a_pass_rate_is_set_beside_the_humans():
    assert "A passed less often than the humans" in said_of((40, 50), A=(5, 50))
    assert "For A, the difference from the humans could be" in said_of((3, 4), A=(2, 4))


def test_what_holds_for_one_program_alone_may_not_for_one_of_five():
    others = dict.fromkeys("BCDE", (25, 50))
    alone, among = (said_of((100, 200), A=(16, 50), **more) for more in ({}, others))
    assert "A passed less than half" in alone and "A passed less often than the humans" in alone
    assert "A passed" not in among
    assert "For A, B, C, D and E, the difference from the humans could" in among


def test_a_programs_name_is_not_a_template():
    assert "For {0}, the difference from 50%" in said_of(**{"{0}": (2, 4), "Idle": (0, 0)})
