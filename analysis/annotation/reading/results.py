"""A reading test's rates: of each program, beside the live judges' and by turns read."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property

from analysis.annotation.reading.verdicts import PaneVerdict, StudyReadings
from analysis.models import Annotator, Study
from analysis.models.questions import Unit
from analysis.rankings.caveats import SIMULATED_PEOPLE
from analysis.rankings.charts import MOST_DOTS, Dot, DotChart
from analysis.rankings.findings import in_figures
from analysis.rankings.maths.programs import rates_tested
from analysis.rankings.maths.rates import TURINGS_RATE, Outcomes, Rate
from analysis.rankings.rate_tables import rate_cells, rate_columns
from analysis.rankings.samples import Outcome, rate_of
from analysis.tables import Column, Table, interval_columns
from contest.wording import counted

HUMANS, READERS, LIVE = "The hidden humans", "Readers", "Live judges"
FEW_READERS = 10
CLUSTERED = (
    "Intervals allow for each reader judging several games, and each game having several readers."
)


def _passes(readings: Iterable[PaneVerdict]) -> defaultdict[str, list[Outcome]]:
    """By program, with the humans under a blank name."""
    passes = defaultdict(list)
    for one in readings:
        passes[one.pane.program].append(one.outcome(one.taken_for_human))
    return passes


def _columns(count: str, value: str = "Rate") -> list[Column | str]:
    return rate_columns(count, "Verdicts", value)


def _accuracy_in(readings: Iterable[PaneVerdict]) -> Rate:
    return rate_of(one.outcome(one.is_right) for one in readings)


class ReadingResults:
    def __init__(self, study: Study) -> None:
        self.study = study
        readings = StudyReadings(study)
        self.readers, self.live = readings.by_readers, readings.by_live_judges
        models = study.annotators.filter(kind=Annotator.Kind.MODEL, dropped=False)
        self.models = [
            (f"{one.name} (model-labelled)", readings.by_model(one.pk)) for one in models
        ]
        self._passes = _passes(self.readers)

    @cached_property
    def rates(self) -> dict[str, Rate]:
        """By readers: the programs from the highest down, then the humans."""
        rates = {name: rate_of(own) for name, own in self._passes.items()}
        return dict(sorted(rates.items(), key=lambda x: (not x[0], -(x[1].value or 0), x[0])))

    def headline(self) -> list[str]:
        if not self.readers:
            return ["Only models have given verdicts so far."]
        said = [f"Readers were right in {in_figures(_accuracy_in(self.readers), 'verdict')}."]
        if self.live:
            live = in_figures(_accuracy_in(self.live), "verdict")
            said.append(f"The live judges of the test’s games were right in {live}.")
        return [*said, "The chart shows how often readers took each program for a human."]

    def caveats(self) -> list[str]:
        readers = len({one.rater for one in self.readers})
        games = counted(len({one.pane.game for one in self.readers}), "game")
        so_far = " so far" * self.study.is_tagging
        return [
            *[SIMULATED_PEOPLE] * self.study.is_simulated,
            *[f"This rests on {counted(readers, 'reader')} and {games}{so_far}."] * (readers > 0),
            *["With so few readers, the rates say little."] * (0 < readers < FEW_READERS),
        ]

    def tables(self) -> list[Table]:
        tables = [self._programs(), self._by_turns(), self._accuracy(), self._by_models()]
        has_verdicts = self.readers or any(own for _, own in self.models)
        return [table for table in tables if table.rows and has_verdicts]

    def _programs(self) -> Table:
        live = _passes(self.live)
        tested = rates_tested(
            {name: Outcomes.of(self._passes[name]) for name in self.rates if name}
        )
        rows = [
            [
                name or HUMANS,
                *rate_cells(rate),
                tested[name].p_against_half if name else None,
                *(rate_cells(rate_of(live[name]))[1:] if live[name] else [None] * 4),
            ]
            for name, rate in self.rates.items()
        ]
        low, high = (replace(one, group="Live") for one in interval_columns(0, "percent"))
        columns = [
            "Player",
            *_columns("Taken for human"),
            Column("Corrected p, not 50%", style="p"),
        ]
        columns += ["Live verdicts", Column("Live rate", 0, "percent")]
        columns.append(replace(low, title="Live 95% from"))
        columns.append(replace(high, title="Live 95% to", closes="Live 95% interval"))
        note = (
            f"{CLUSTERED} The p tests each rate against 50%, and allows for the number of programs."
        )
        note += " Readers choose one of two, so guessing gives 50%." * (
            self.study.unit == Unit.GAME
        )
        if cuts := [_turns(cut).lower() for cut in self._cuts if any(self._cuts)]:
            note += f" Readers saw {' or '.join(cuts)}."
        note += (
            " “Live” is the judges who played the test’s games, after their study’s exclusions."
        ) * bool(self.live)
        return Table("Taken for a human by readers", columns, rows, note)

    @property
    def _cuts(self) -> list[int]:
        return sorted(set(self.study.cuts), key=lambda cut: (not cut, cut))

    def _by_turns(self) -> Table:
        cuts = self._cuts if len(self._cuts) > 1 else []
        passes = {cut: _passes(one for one in self.readers if one.turns == cut) for cut in cuts}
        rows = [
            [name or HUMANS, _turns(cut), *rate_cells(rate_of(passes[cut][name]))]
            for name in self.rates
            for cut in cuts
        ]
        note = "A turn is what the judge says, and the reply. A shorter dialogue is read whole."
        return Table("By turns read", ["Player", "Read", *_columns("Taken for human")], rows, note)

    def _accuracy(self) -> Table:
        groups: Sequence[tuple[str, list[PaneVerdict]]] = [
            (READERS, self.readers),
            (LIVE, self.live),
        ]
        rows = [
            [name, *rate_cells(_accuracy_in(readings))]
            for name, readings in (*groups, *self.models)
            if readings
        ]
        return Table(
            "How often the verdict was right", ["Judged by", *_columns("Right", "Accuracy")], rows
        )

    def _by_models(self) -> Table:
        rows = [
            [model, name or HUMANS, *rate_cells(rate_of(own))]
            for model, readings in self.models
            for name, own in sorted(_passes(readings).items(), key=lambda x: (not x[0], x[0]))
        ]
        note = "A reply that could not be read is no verdict."
        columns = ["Judged by", "Player", *_columns("Taken for human")]
        return Table("Taken for a human by models (model-labelled)", columns, rows, note)

    def chart(self) -> DotChart | None:
        dots = tuple(
            Dot(name or HUMANS, rate.count / rate.total, rate.interval, is_human=not name)
            for name, rate in list(self.rates.items())[:MOST_DOTS]
        )
        axis, landmarks = "Taken for a human by readers (dashes: 30%, 50%)", (TURINGS_RATE, 0.5)
        return DotChart(axis, dots, self.study.is_simulated, (0, 1), landmarks) if dots else None


def _turns(cut: int) -> str:
    return f"The first {counted(cut, 'turn')}".replace(" 1 ", " ") if cut else "The whole dialogue"
