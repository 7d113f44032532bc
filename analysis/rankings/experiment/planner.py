"""How many people a study's design needs. The page and `parlour plan` both ask here."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from django import forms

from analysis.rankings.experiment.comparisons import (
    Comparison,
    Group,
    comparisons_of,
    comparisons_since,
    formats_by_condition,
)
from analysis.rankings.maths.distributions import ALPHA
from bots.errors import UserError
from contest.formats import FORMATS
from contest.formats.format import Format
from contest.models import Participant
from contest.wording import counted, percent
from judging.design.file import StudyFile
from judging.lobby.conditions import weights_in
from judging.models.design import Contrast

if TYPE_CHECKING:
    from analysis.rankings.maths.power import PeopleNeeded


class AssumptionsForm(forms.Form):
    """Its fields are also the command's options."""

    first = forms.FloatField(
        label="The first group’s true rate, in percent",
        help_text="How often you expect it to be taken for human. Choose the smallest difference"
        " that would matter.",
        min_value=1,
        max_value=99,
        initial=65,
    )
    second = forms.FloatField(
        label="The second group’s true rate, in percent",
        help_text="A comparison with 50% does not use it.",
        min_value=1,
        max_value=99,
        initial=50,
    )
    power = forms.FloatField(
        label="Chance of finding the difference, in percent", min_value=50, max_value=99, initial=80
    )
    lost = forms.FloatField(
        label="Games that are void, excluded or never played, in percent",
        min_value=0,
        max_value=90,
        initial=15,
    )
    spread = forms.FloatField(
        label="How much people differ, in log odds",
        help_text="A standard deviation. At 1, two judges in three lie between 27% and 73% where"
        " the average is 50%.",
        min_value=0,
        max_value=3,
        initial=1,
    )


@dataclass(frozen=True)
class SizePlan:
    comparison: Comparison
    rates: tuple[float, float]
    needed: "PeopleNeeded"
    file: StudyFile
    tests: int

    @property
    def sentences(self) -> list[str]:
        needed, arms = self.needed, len(self.file.condition_names)
        each = f", {needed.people // arms:,} in each condition" * (arms > 1)
        corrected = f", corrected for {self.tests} tests" * (self.tests > 1)
        check = "That is by formula alone, as so large a study is not simulated."
        if needed.power is not None:
            check = (
                f"In {needed.studies:,} simulated studies of that size, the test found the"
                f" difference in {percent(needed.power)}."
            )
        too_few = f"The study has only {counted(self.file.places, 'place')}."
        return [
            f"{self.comparison.name}: about {needed.people:,} people{each}.",
            f"That is enough to tell {percent(self.rates[0])} from {percent(self.rates[1])}, if"
            f" each plays {counted(self.file.games, 'game')} and the test is at the 5%"
            f" level{corrected}.",
            check,
            *[too_few] * (needed.people > self.file.places),
        ]


def comparisons_to_plan(file: StudyFile) -> list[Comparison]:
    """Its contrasts or, without any, each program against 50%."""
    if not file.programs:
        raise UserError("The study needs a program before it can be planned.")
    formats = _formats(file)
    return comparisons_since(file, file, formats) or [
        one
        for name in (program.name for program in file.programs)
        for one in comparisons_of(
            Contrast(name=f"{name} against 50%", first_programs=[name]), formats
        )
        if any(_share(file, condition, one.first) for condition in formats)
    ]


def plan_for(file: StudyFile, comparison: Comparison, assumed: dict[str, Any]) -> SizePlan:
    """`assumed` is an `AssumptionsForm`'s clean data."""
    from analysis.rankings.maths.power import Arm, PlannedComparison

    first, second = comparison.first, comparison.second
    rates = assumed["first"] / 100, assumed["second"] / 100 if second else 0.5
    if abs(assumed["first"] - 100 * rates[1]) < 0.999:
        raise UserError(f"For “{comparison.name}”, the rates must differ by at least one point.")
    arms = [
        Arm(
            it.panes,
            it.question == "which",
            (_share(file, name, first), _share(file, name, second)),
        )
        for name, it in _formats(file).items()
    ]
    if not all(any(arm.shares[side] for arm in arms) for side in range(2 if second else 1)):
        raise UserError(f"One group of “{comparison.name}” has no program in its conditions.")
    tests = len(comparisons_to_plan(file))
    # Holm's correction is at its strictest when this is the only real difference.
    planned = PlannedComparison(
        arms, file.games, rates, assumed["spread"], assumed["lost"] / 100, ALPHA / tests
    )
    return SizePlan(comparison, rates, planned.people_needed(assumed["power"] / 100), file, tests)


def _formats(file: StudyFile) -> dict[str, Format]:
    return formats_by_condition(file, FORMATS[file.rules.as_the_studys()["format_key"]])


def _share(file: StudyFile, condition: str, group: Group | None) -> float:
    """Of the condition's games with a program."""
    programs = [
        Participant(pk=n, name=one.name, weight=one.weight) for n, one in enumerate(file.programs)
    ]
    weights = weights_in(file.condition(condition), programs)
    held = sum(w for one, w in weights.items() if group and group.holds(condition, one.name))
    return held and held / sum(weights.values())
