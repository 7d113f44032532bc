"""The contest scores that stand beside DNC."""

from collections.abc import Iterable

from django.db.models import QuerySet

from analysis.models import Transcript
from analysis.rankings.results import result_of
from contest.models import Contest


def contest_scores(contest_ids: Iterable[int | None]) -> dict[tuple[int | None, str], float]:
    """By contest and program name, under each locked contest's own rule."""
    return {
        (contest.pk, row.program.name): float(row.score)
        for contest in Contest.objects.filter(pk__in=set(filter(None, contest_ids)))
        if contest.is_locked
        for row in result_of(contest).rows
        if row.score is not None
    }


def is_low_best(transcripts: QuerySet[Transcript]) -> bool:
    contests = Contest.objects.filter(pk__in=transcripts.values("contest"))
    return not any(contest.format.rule == "win-rate" for contest in contests)
