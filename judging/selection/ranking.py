"""Who leads the selection, and sending the best into the final."""

from dataclasses import dataclass

from django.db.models import Count, Sum

from bots.errors import UserError
from contest.audit.actions import Action
from contest.changes import Actor, changing
from contest.models import Participant, Stage, Status
from contest.people import delete_participant, names_in
from judging.models import Score, Scorer, Selection
from judging.selection.asking import answers_of, changing_selection, is_asking
from judging.selection.scoring import POINTS, scorable
from judging.trials.queue import call_off, unfinished_trials


@dataclass
class EntrantStanding:
    place: int
    entry: Participant
    points: float
    """The mean of the scorers' totals."""
    unanswered: int


@dataclass
class SelectionRanking:
    standings: list[EntrantStanding]
    counted: list[Scorer]
    """Only those who have scored every answer, or an entrant would gain from being scored first."""
    most_points: int

    @property
    def cuts(self) -> list[int]:
        """The numbers of finalists that part no tie."""
        return sorted({*(one.place - 1 for one in self.standings), len(self.standings)} - {0})

    @property
    def order(self) -> str:
        """Changes whenever the same cut would choose other finalists."""
        return " ".join(f"{one.place}:{one.entry.pk}" for one in self.standings)


def scores_given(selection: Selection) -> dict[Scorer, int]:
    scorers = selection.scorers.annotate(given=Count("scores")).order_by("pk")
    return {scorer: scorer.given for scorer in scorers}


def ranking_of(selection: Selection) -> SelectionRanking | None:
    """None until somebody has scored every answer."""
    wanted = scorable(selection).count()
    counted = [scorer for scorer, given in scores_given(selection).items() if given == wanted]
    if not wanted or not counted:
        return None
    scores = Score.objects.filter(scorer__in=counted)
    totals = dict(scores.values_list("answer__entry").annotate(Sum("points")))
    answered = dict(scorable(selection).values_list("entry").annotate(Count("pk")))
    questions = selection.questions.count()
    entrants = list(selection.entrants())
    if selection.is_decided:
        # A program that was added to the final afterwards took no part.
        asked = set(answers_of(selection).values_list("entry", flat=True))
        entrants = [one for one in entrants if one.pk in asked or one.status == Status.ELIMINATED]
    points = {entry: totals.get(entry.pk, 0) for entry in entrants}
    standings = [
        EntrantStanding(
            place=1 + sum(other > own for other in points.values()),
            entry=entry,
            points=own / len(counted),
            unanswered=questions - answered.get(entry.pk, 0),
        )
        for entry, own in points.items()
    ]
    return SelectionRanking(
        sorted(standings, key=lambda one: one.place), counted, max(POINTS) * questions
    )


def choose_finalists(
    selection: Selection, actor: Actor, number: int, seen: str | None = None
) -> None:
    """The rest leave the contest. The finalists keep their links, settings and files."""
    with changing_selection(selection, actor, Action.CHOSE_FINALISTS) as event:
        # Waits for any score that is being saved, and shuts out the next.
        Selection.objects.select_for_update().get(pk=selection.pk)
        ranking = ranking_of(selection)
        if is_asking(selection) or ranking is None:
            raise UserError("Not every answer has been given and scored yet.")
        if seen not in (None, ranking.order):
            raise UserError(
                "The ranking has changed since you saw it. Look at it and choose again."
            )
        if number not in ranking.cuts:
            raise UserError(
                f"The best {number} cannot be told from the rest: they share a place. Take the"
                f" best {' or '.join(map(str, ranking.cuts))}, or add a scorer."
            )
        entrants = [standing.entry for standing in ranking.standings]
        event.about = [entry.pk for entry in entrants[:number]]
        event.details["scorers"] = [scorer.name for scorer in ranking.counted]
        # Having an answer, if only a blank one, is what keeps a finalist in the ranking.
        for entry in selection.entrants().filter(pk__in=event.about, answers=None):
            entry.answers.create(question=selection.questions.earliest("number"))
        call_off(unfinished_trials().filter(entry__in=entrants[number:]))
        rest = selection.entrants().filter(pk__in=[entry.pk for entry in entrants[number:]])
        rest.update(status=Status.ELIMINATED)
        Selection.objects.filter(pk=selection.pk).update(is_decided=True)


def undo_choice(selection: Selection, actor: Actor) -> None:
    final = selection.contest
    with changing(final, actor, Action.UNDID_CHOICE_OF_FINALISTS, during=Stage.SETUP):
        taken = names_in(final)
        eliminated = selection.entrants().filter(status=Status.ELIMINATED)
        for entry in eliminated:
            if entry.name.casefold() in taken:
                raise UserError(f"The contest now has another “{entry.name}”. Remove that first.")
        eliminated.update(status=Status.IN)
        Selection.objects.filter(pk=selection.pk).update(is_decided=False)
        for entry in selection.entrants().filter(status=Status.REMOVED):
            delete_participant(entry)
