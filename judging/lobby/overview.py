"""What the control room of an open study shows."""

from collections import Counter
from typing import Any

from django.db.models import Count

from contest.models import Role
from judging.lobby.joining import why_closed
from judging.models import AbuseReport, Ending, OpenStudy, Pairing
from judging.overview import tables_of

PLACES = {
    "Reading": ["consent", "ready"],
    "Waiting": ["wait"],
    "Playing": ["chat", "verdict"],
}


def overview_of_study(study: OpenStudy) -> dict[str, Any]:
    contest = study.contest
    steps = Counter(study.members.filter(ending="").values_list("step", flat=True))
    endings = Counter(study.members.values_list("ending", flat=True))
    settled = Pairing.objects.filter(round__game__study=study, round__game__is_settled=True)
    by_reason = dict(settled.values_list("void_reason").annotate(Count("pk")).order_by())
    programs = list(contest.participants.filter(role=Role.PROGRAM))
    reports = AbuseReport.objects.filter(game__study=study, is_handled=False)
    return {
        "study": study,
        "why_closed": why_closed(study),
        "active": steps.total(),
        "joined": endings.total(),
        "counts": [
            *((place, sum(steps[step] for step in names)) for place, names in PLACES.items()),
            *((ending.label, endings[ending]) for ending in Ending),
        ],
        "games_counted": by_reason.pop("", 0),
        "exclusions": sorted(by_reason.items(), key=lambda pair: -pair[1]),
        "rounds": tables_of(contest, contest.rounds.filter(closed_at=None)),
        "programs": programs,
        "has_a_program": any(one.is_connected and not one.has_left for one in programs),
        "reports": reports.select_related("reporter__participant", "game__round"),
    }
