"""How well timing alone separates a contest's programs from its humans. See docs/typist.md."""

from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from django.db.models import F

from analysis.rankings.charts import Dot, DotChart
from analysis.timing.features import Features, features_of
from contest.models import Contest, Role
from judging.keys import log
from judging.keys.events import events_shown
from judging.models import Conversation, counts

FEWEST = 4
MOST = 100
"""Conversations of each kind. More would make the page slow, and the figure little surer."""
FEATURES_SHOWN = 6
CHART_KEYS = {False: "timing-keys", True: "timing-messages"}


class _Played(NamedTuple):
    pk: int
    key: str
    """Row ids can be used again, so this is what makes a cached check safe."""
    role: str
    is_simulated: bool
    whole_messages: bool
    delay_ms: int


@dataclass(frozen=True)
class TimingCheck:
    programs: int
    humans: int
    """How many conversations of each kind it rests on."""
    is_sample: bool
    is_simulated: bool
    auc: float
    auc_by_luck: float
    alone: tuple[tuple[str, float], ...]
    """The most telling features, each with its own AUC."""

    @property
    def beats_luck(self) -> bool:
        return self.auc > self.auc_by_luck

    @property
    def sentence(self) -> str:
        against_luck = "more than" if self.beats_luck else "within"
        return (
            f"Given one program and one human, timing alone picks out the program {self.auc:.0%}"
            f" of the time, which is {against_luck} what luck could do here"
            f" (up to {self.auc_by_luck:.0%})."
        )

    @property
    def chart_in_words(self) -> str:
        return "Each alone: " + "; ".join(f"{name.lower()}, {auc:.0%}" for name, auc in self.alone)

    @property
    def chart(self) -> DotChart:
        together = Dot("All timing together", self.auc, None)
        # Squares, in the second colour.
        alone = (Dot(name, auc, None, is_human=True) for name, auc in self.alone)
        axis = "Pairs told apart (dashes: a guess)"
        return DotChart(axis, (together, *alone), self.is_simulated, (0, 1), (0.5,))


def timing_checks(contest: Contest) -> dict[str, TimingCheck]:
    """By their charts' keys: one for each way of playing that has enough conversations."""
    conversations = Conversation.objects.filter(
        counts("pairing"), pairing__round__contest=contest, pairing__round__closed_at__isnull=False
    ).annotate(
        role=F("partner__role"),
        is_simulated=F("partner__simulated"),
        whole_messages=F("pairing__round__rules__whole_messages"),
        delay_ms=F("pairing__round__rules__release_delay_ms"),
    )
    played = [_Played(*row) for row in conversations.order_by("pk").values_list(*_Played._fields)]
    checks = {
        key: _check(tuple(one for one in played if one.whole_messages == whole_messages))
        for whole_messages, key in CHART_KEYS.items()
    }
    return {key: check for key, check in checks.items() if check}


@lru_cache(maxsize=32)
def _check(played: tuple[_Played, ...]) -> TimingCheck | None:
    kinds = [[one for one in played if (one.role == Role.PROGRAM) == x] for x in (True, False)]
    programs, humans = (_features(_evenly(kind)) for kind in kinds)
    if min(len(programs), len(humans)) < FEWEST:
        return None
    # Imported here because SciPy would double the time that the server takes to start.
    from analysis.timing.classifier import Classifier, each_alone

    classifier, alone = Classifier(programs, humans), each_alone(programs, humans, FEWEST)
    return TimingCheck(
        programs=len(programs),
        humans=len(humans),
        is_sample=max(map(len, kinds)) > MOST,
        is_simulated=any(one.is_simulated for one in played),
        auc=classifier.auc(),
        auc_by_luck=classifier.auc_by_luck(),
        alone=tuple(sorted(alone.items(), key=lambda pair: -pair[1])[:FEATURES_SHOWN]),
    )


def _evenly(played: list[_Played]) -> list[_Played]:
    return [played[n * len(played) // MOST] for n in range(MOST)] if played[MOST:] else played


def _features(played: list[_Played]) -> list[Features]:
    streams = log.read([one.pk for one in played])
    rows = (
        features_of(events_shown(streams, pk, whole_messages, delay_ms), whole_messages)
        for pk, *_, whole_messages, delay_ms in played
    )
    return [row for row in rows if row]
