"""What the organiser sees of a selection round, and its download."""

from collections.abc import Iterable
from typing import Any, NamedTuple
from zlib import crc32

from django.db.models import Count

from contest.models import Contest, Participant, Role, Stage
from judging.models import Answer, Question, Score, Selection
from judging.selection.asking import answers_of, trials_of
from judging.selection.ranking import ranking_of, scores_given
from judging.selection.scoring import scorable

FORMAT = "parlour-selection"
VERSION = 1
USUAL_FINALISTS = 4


class EntrantProgress(NamedTuple):
    entry: Participant
    asked: int = 0
    unanswered: int = 0
    is_being_asked: bool = False
    problem: str = ""


def overview_of(contest: Contest, selection: Selection | None) -> dict[str, Any]:
    """Before there is a selection, the entrants are listed all the same."""
    is_open = contest.stage == Stage.SETUP and not (selection and selection.is_decided)
    if selection:
        overview = _progress_of(selection)
    else:
        programs = contest.participants.filter(role=Role.PROGRAM)
        overview = {"questions": [], "entrants": [EntrantProgress(one) for one in programs]}
    entrants, given = overview["entrants"], overview.get("scores_given", {})
    may_edit = is_open and not any(one.asked or one.is_being_asked for one in entrants)
    layout = [is_open, may_edit, bool(selection), len(entrants), [one.pk for one in given]]
    ranking = overview.get("ranking")
    progress = [
        [(one, one.entry.is_connected) for one in entrants],
        list(given.values()),
        ranking and [one.points for one in ranking.standings],
        contest.revision,
    ]
    return overview | {
        "is_open": is_open,
        "may_edit": may_edit,
        "usual_finalists": min(USUAL_FINALISTS, len(entrants) - 1),
        # A change in the first part needs the whole page anew.
        "fingerprint": "-".join(str(crc32(repr(part).encode())) for part in (layout, progress)),
    }


def _progress_of(selection: Selection) -> dict[str, Any]:
    questions = list(selection.questions.all())
    asked = dict(answers_of(selection).values_list("entry").annotate(Count("pk")))
    answered = dict(scorable(selection).values_list("entry").annotate(Count("pk")))
    latest = {trial.entry_id: trial for trial in trials_of(selection).order_by("pk")}
    entrants = []
    for entry in selection.entrants():
        trial, count = latest.get(entry.pk), asked.get(entry.pk, 0)
        entrants.append(
            EntrantProgress(
                entry,
                asked=count,
                unanswered=count - answered.get(entry.pk, 0),
                is_being_asked=trial is not None and trial.passed is None,
                problem=trial.outcome if trial and count < len(questions) else "",
            )
        )
    under_way = any(one.is_being_asked for one in entrants)
    to_score, given = sum(answered.values()), scores_given(selection)
    return {
        "questions": questions,
        "entrants": entrants,
        "is_asking": under_way,
        "has_answers": bool(asked),
        "unasked": [one.entry for one in entrants if one.asked < len(questions)],
        "to_score": to_score,
        "scores_given": given,
        "unfinished_scorers": [scorer for scorer in given if given[scorer] < to_score],
        "ranking": None if under_way else ranking_of(selection),
    }


def scored_answers(selection: Selection, questions: Iterable[Question]) -> list[dict[str, Any]]:
    """By question, each with a score or None from every scorer."""
    answers = Answer.objects.filter(question__in=questions).order_by("question__number", "entry")
    scorers = list(selection.scorers.values_list("pk", flat=True))
    scores = Score.objects.filter(answer__in=answers).values_list("answer", "scorer", "points")
    points = {(answer, scorer): given for answer, scorer, given in scores}
    rows = answers.values_list("pk", "question__number", "question__text", "entry__name", "text")
    return [
        {
            "number": number,
            "question": question,
            "entrant": entrant,
            "answer": text,
            "scores": [points.get((pk, scorer)) for scorer in scorers],
        }
        for pk, number, question, entrant, text in rows
    ]


def record_of(selection: Selection) -> dict[str, Any]:
    """Every answer and score. Scorers are numbered, not named."""
    ranking = ranking_of(selection)
    counted = ranking.counted if ranking else []
    return {
        "format": FORMAT,
        "version": VERSION,
        "contest": selection.contest.name,
        "scorers_counted": [one in counted for one in selection.scorers.all()],
        "ranking": [
            {"entrant": one.entry.name, "place": one.place, "points": one.points}
            for one in (ranking.standings if ranking else [])
        ],
        "answers": scored_answers(selection, selection.questions.all()),
    }
