"""From the people who joined a study to the games that are analysed."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from analysis.rankings.experiment.exclusions import Exclusion, excluding_responses
from analysis.rankings.play import CountedPairing, Play
from judging.models import OpenStudy

PEOPLE = {
    "people-joined": "People who agreed to take part",
    "people-failed-check": "Left out: failed an attention check",
    "people-answer": "Left out: gave a disqualifying answer",
    "people-no-game": "Left out: began no game",
    "people-no-analysed-game": "Left out: every game was voided or excluded",
    "people-analysed": "People in the analysis",
}


class FlowStep(NamedTuple):
    key: str
    label: str
    by_condition: Counter[str]

    @property
    def is_loss(self) -> bool:
        return self.key not in ("people-joined", "people-analysed", "games-begun", "games-analysed")


def flow_of(study: OpenStudy, play: Play, games: Sequence[CountedPairing]) -> list[FlowStep]:
    """Among the people, and among the games, the last step is the first less those between."""
    analysed = [game for game in games if game.is_judged and not game.exclusion]
    stayed = {one for game in analysed for one in (game.judge, *(p.player for p in game.seats))}
    failed, answered = excluding_responses([study])
    people: dict[str, Counter[str]] = {key: Counter() for key in PEOPLE}
    members = study.members.values_list("participant", "condition", "games_begun")
    for person, condition, games_begun in members:
        fates = {
            "people-analysed": person in stayed,
            "people-failed-check": (person, None) in failed,
            "people-answer": (person, None) in answered,
            "people-no-game": not games_begun,
            "people-no-analysed-game": True,
        }
        people["people-joined"][condition] += 1
        people[next(key for key, is_so in fates.items() if is_so)][condition] += 1

    def step(key: str, label: str, chosen: Sequence[CountedPairing]) -> FlowStep:
        return FlowStep(f"games-{key}", label, Counter(game.condition for game in chosen))

    void = Counter(one.condition for one in play.voids)
    unjudged = [game for game in games if not game.is_judged]
    return [
        *(FlowStep(key, label, people[key]) for key, label in PEOPLE.items()),
        FlowStep("games-begun", "Games begun", void + Counter(game.condition for game in games)),
        FlowStep("games-void", "Left out: voided", void),
        step("unjudged", "Left out: no verdict", unjudged),
        *(
            step(
                why.value,
                f"Left out: {why.label.lower().rstrip('.')}",
                [game for game in games if game.is_judged and game.exclusion == why],
            )
            for why in Exclusion
        ),
        step("analysed", "Games analysed", analysed),
    ]
