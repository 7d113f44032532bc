"""What a class's projector shows. Its audience are the players, so it must spoil nothing."""

from collections import Counter
from typing import Any, NamedTuple

from django.db.models import Count
from django.utils.crypto import salted_hmac

from judging.lobby.joining import why_closed
from judging.lobby.voting import vote_of
from judging.models import OpenStudy, Pairing, Phase, counts
from judging.verdicts.judged import standing_reasons
from judging.verdicts.reveal import Reveal, reveal_of

MOST_DOTS = 300
ROUNDED_TO = 10


class Progress(NamedTuple):
    """Only what a judge can learn nothing from.

    A count of those who are waiting or gone would say which pane has lost its human, and a running
    score would say how the last verdict went.
    """

    joined: int
    finished: int
    playing: int | None
    """None where a pane may hold either kind: two games among three people would give one away.

    `finished` is then rounded down, for the same reason.
    """
    awaits_verdicts: bool

    @property
    def dots(self) -> list[bool]:
        return ([True] * self.finished + [False] * (self.playing or 0))[-MOST_DOTS:]


class GivenReason(NamedTuple):
    number: int
    """Of the game."""
    text: str
    is_right: bool
    is_picked: bool


def progress_of(study: OpenStudy) -> Progress:
    games = Counter(dict(study.games.values_list("is_settled").annotate(Count("pk"))))
    joined, finished, playing = study.members.count(), games[True], games[False]
    awaits_verdicts = study.phase == Phase.LAST_VERDICTS and playing > 0
    if all(
        study.rules_for(name).format.question == "which" for name in study.design.condition_names
    ):
        return Progress(joined, finished, playing, awaits_verdicts)
    return Progress(joined, finished - finished % ROUNDED_TO, None, awaits_verdicts)


def fingerprint_of_screen(study: OpenStudy) -> str:
    """During play it changes only with what is shown, as the contest's revision tells more."""
    shown: list[object] = [study.phase, study.contest.name]
    pairings = Pairing.objects.filter(counts(), round__game=study.vote_game_id or 0)
    if study.phase in (Phase.GAMES, Phase.LAST_VERDICTS):
        shown += [progress_of(study), study.token, why_closed(study)]
    elif study.phase == Phase.VOTE and pairings.exists():
        # Not the revision, or each latecomer would turn the transcripts back to their first page.
        shown += [study.token, study.contest.stage, study.vote_game_id]
    else:
        shown.append(study.contest.revision)
    return salted_hmac("class screen", repr(shown)).hexdigest()[:16]


def screen_of(study: OpenStudy) -> dict[str, Any]:
    context: dict[str, Any] = {"fingerprint": fingerprint_of_screen(study), "phase": study.phase}
    if study.phase in (Phase.GAMES, Phase.LAST_VERDICTS):
        return context | {"progress": progress_of(study), "why_closed": why_closed(study)}
    if vote := vote_of(study):
        return context | {"vote": vote}
    reveal = reveal_for_class(study)
    picked = [reason for reason in reasons_in(study, reveal) if reason.is_picked]
    return context | {"phase": Phase.SCORE, "reveal": reveal, "reasons": picked}


def reveal_for_class(study: OpenStudy) -> Reveal:
    games = Pairing.objects.filter(counts(), round__game__study=study, round__game__is_settled=True)
    reveal = reveal_of(games)
    reveal.victory = "The class wins"
    return reveal


def reasons_in(study: OpenStudy, reveal: Reveal) -> list[GivenReason]:
    """In the order of the games."""
    texts = standing_reasons(Pairing.objects.filter(round__game__study=study))
    picked = set(study.games.filter(is_reason_picked=True).values_list("round__number", flat=True))
    return [
        GivenReason(game.round, text, all(game.answers), game.round in picked)
        for game in reveal.games
        if (text := texts.get(game.pairing, "").strip())
    ]
