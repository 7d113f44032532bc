"""Who was who, who was right, and who won. Every reveal is made here, and shown by reveal.html."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from fractions import Fraction
from typing import NamedTuple

from django.conf import settings
from django.db.models import QuerySet
from django.utils.module_loading import import_string

from bots.protocol import Row
from contest.formats import FORMATS
from contest.formats.format import Format
from contest.models import Contest, Participant, Role
from contest.wording import listed
from judging.models import Conversation, Pairing
from judging.verdicts.judged import JudgedPane, revealed_panes
from judging.verdicts.review import SeenPane, transcripts_for


class AnswerCount(NamedTuple):
    right: int
    total: int

    @classmethod
    def of(cls, answers: Iterable[bool]) -> "AnswerCount":
        given = list(answers)
        return cls(sum(given), len(given))

    @property
    def wrong(self) -> int:
        return self.total - self.right


class ProgramScore(NamedTuple):
    program: str
    taken_for_human: int
    judged: int


@dataclass
class ShownPane:
    judged: JudgedPane
    name: str
    """Blank if the reader is not to learn it."""
    is_simulated: bool
    lines: list[Row] | None = None


@dataclass
class RevealedGame:
    pairing: int
    round: int
    judge: int
    title: str
    format: Format
    reader_hid: bool
    panes: list[ShownPane]
    """Empty unless the game counts. A hidden human is shown only their own."""
    passed_for_human: list[str]
    """The programs that did, each by a name that may be blank."""
    note: str
    """Why there is nothing to show."""

    @property
    def has_sides(self) -> bool:
        return self.format.panes == 2

    @property
    def is_one_choice(self) -> bool:
        """The judge picked the human from two, which is one answer and not two."""
        return self.format.question == "which"

    @property
    def transcripts(self) -> list[SeenPane]:
        """With nothing that tells who typed them, or what the judge thought."""
        return [
            SeenPane(pane.judged.side if self.has_sides else "", pane.lines or [])
            for pane in self.panes
        ]

    @property
    def answers(self) -> list[bool]:
        judged = [one.judged for one in self.panes if one.judged.taken_for_human is not None]
        return [pane.is_right for pane in (judged[:1] if self.is_one_choice else judged)]


@dataclass
class Reveal:
    games: list[RevealedGame]
    reader_played: bool
    victory: str
    """What is announced if more answers were right than wrong."""
    first_place: list[str] = field(default_factory=list)
    """In a contest between programs: those that its rule puts first."""

    @property
    def as_judge(self) -> AnswerCount:
        return AnswerCount.of(
            one for game in self.games if not game.reader_hid for one in game.answers
        )

    @property
    def as_hidden_human(self) -> AnswerCount:
        return AnswerCount.of(one for game in self.games if game.reader_hid for one in game.answers)

    @property
    def winner(self) -> str:
        """Blank while nothing has been judged."""
        if len(self.first_place) > 1:
            return f"{listed(self.first_place)} share first place"
        if self.first_place:
            return f"{self.first_place[0]} wins the contest"
        score = AnswerCount.of(one for game in self.games for one in game.answers)
        if not score.total:
            return ""
        if score.right >= score.wrong:
            return self.victory if score.right > score.wrong else "It is a draw"
        match [name for game in self.games for name in game.passed_for_human]:
            case []:
                return "Nobody wins"
            case [name, *others] if name and {*others} <= {name}:
                return f"{name} wins"
            case [_]:
                return "The program wins"
        return "The programs win"

    @property
    def programs(self) -> list[ProgramScore]:
        """The one that passed most often comes first."""
        passed, judged = Counter[str](), Counter[str]()
        for pane in (pane for game in self.games for pane in game.panes):
            if not pane.judged.is_human and pane.judged.taken_for_human is not None:
                judged[pane.name] += 1
                passed[pane.name] += pane.judged.taken_for_human
        names = sorted(judged, key=lambda name: (-Fraction(passed[name], judged[name]), name))
        return [ProgramScore(name, passed[name], judged[name]) for name in names]


def reveal_of(
    pairings: QuerySet[Pairing],
    reader: Participant | None = None,
    named: Collection[str] = (Role.PROGRAM,),
) -> Reveal:
    """For one of the players, or else for an audience. `named` are the roles whose names show."""
    panes = defaultdict(list)
    # A study's game may yet turn out not to count, until it is settled.
    for pane, partner in revealed_panes(pairings.exclude(round__game__is_settled=False)):
        name = partner.name if partner.role in named and not partner.simulated else ""
        panes[pane.pairing].append(ShownPane(pane, name, partner.simulated))
    games = []
    for pk, number, judge, format_key in pairings.order_by("round__number", "judge").values_list(
        "pk", "round__number", "judge", "round__rules__format_key"
    ):
        format_, shown = FORMATS[format_key], panes[pk]
        reader_hid = reader is not None and reader.pk != judge
        own = [
            one for one in shown if not (reader and reader_hid) or one.judged.player == reader.pk
        ]
        passed = [
            one.name
            for one in (shown if format_.question == "which" else own)
            if one.judged.taken_for_human and not one.judged.is_human
        ]
        games.append(
            RevealedGame(
                pairing=pk,
                round=number,
                judge=judge,
                title=f"Round {number}",
                format=format_,
                reader_hid=reader_hid,
                panes=own,
                passed_for_human=passed,
                note="" if own else "It did not count.",
            )
        )
    return Reveal(games, reader is not None, "You win" if reader else "The judges win")


def first_place_in(contest: Contest) -> list[str]:
    """As its results have it, so that the two can never disagree."""
    names: list[str] = import_string(settings.FIRST_PLACE)(contest)
    return names


def add_transcripts(game: RevealedGame) -> None:
    """As its judge saw them."""
    if game.panes:
        conversations = Conversation.objects.filter(pairing=game.pairing).select_related(
            "pairing__judge", "pairing__round__rules"
        )
        seen = transcripts_for(conversations[0].pairing.judge, list(conversations))
        lines = {one.side: one.lines for one in seen}
        for pane in game.panes:
            pane.lines = lines[pane.judged.side]
