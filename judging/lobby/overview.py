"""What the control room of an open study shows."""

from collections import Counter
from typing import Any

from django.db.models import Count, QuerySet

from contest.models import Contest, Participant, Role, Stage
from contest.wording import counted
from judging.lobby.conditions import playable_conditions, weights_in
from judging.lobby.joining import why_closed
from judging.lobby.recruitment import link_query
from judging.lobby.reports import shown
from judging.lobby.seating import why_unfit
from judging.models import AbuseReport, Ending, OpenStudy, Pairing, Phase, counts, void_reason
from judging.rounds.listing import fingerprint_from, tables_of

REPORTS_SHOWN = 10
DOING = {
    "Reading": ["consent", "ready", "questions"],
    "Waiting": ["wait"],
    "Playing": ["chat", "verdict"],
}


def overview_of_study(contest: Contest) -> dict[str, Any]:
    study = contest.open_study
    steps = Counter(study.members.filter(ending="").values_list("step", flat=True))
    endings = Counter(study.members.values_list("ending", flat=True))
    settled = Pairing.objects.filter(round__game__study=study, round__game__is_settled=True)
    by_reason = void_reasons(settled)
    programs = list(contest.participants.filter(role=Role.PROGRAM))
    reports = AbuseReport.objects.filter(game__study=study, is_handled=False)
    return {
        "fingerprint": fingerprint_from(contest, programs),
        "study": study,
        "link_query": link_query(study.design),
        "has_one_link": study.design.assign_at_random or not study.design.conditions,
        "is_playable": bool(playable_conditions(study)),
        "arms": _arms(study),
        "answering": study.members.exclude(ending="").filter(step="questions").count(),
        "why_closed": why_closed(study),
        "active": steps.total(),
        "joined": endings.total(),
        "counts": [
            *((doing, sum(steps[step] for step in names)) for doing, names in DOING.items()),
            *((ending.label, endings[ending]) for ending in Ending if endings[ending]),
        ],
        "games_counted": by_reason.pop("", 0),
        "exclusions": by_reason.most_common(),
        "rounds": tables_of(contest, contest.rounds.filter(closed_at=None)),
        "programs": programs,
        "troubles": _troubles(study, programs) if contest.stage == Stage.PLAYING else [],
        "reports": shown(reports, REPORTS_SHOWN),
        "reports_not_shown": max(0, reports.count() - REPORTS_SHOWN),
    }


def needs_attention(study: OpenStudy) -> list[str]:
    """In short, for a teacher who is not looking at the control room."""
    programs = list(study.contest.participants.filter(role=Role.PROGRAM))
    is_playing = study.contest.stage == Stage.PLAYING and study.phase == Phase.GAMES
    # In the first seconds, the programs are only taking their seats.
    matters = study.members.exists() or any(program.fault for program in programs)
    troubles = _troubles(study, programs) if is_playing and matters else []
    if reports := AbuseReport.objects.filter(game__study=study, is_handled=False).count():
        troubles.append(f"You have {counted(reports, 'report')} of abuse to deal with.")
    return troubles


def void_reasons(pairings: QuerySet[Pairing]) -> Counter[str]:
    """How many have each reason. Those that count are under the blank one."""
    reasons = Counter[str]()
    for code, note, n in (
        pairings.order_by().values_list("void_code", "void_note").annotate(Count("pk"))
    ):
        reasons[void_reason(code, note)] += n
    return reasons


def fingerprint_of_study(contest: Contest) -> str:
    return fingerprint_from(contest, contest.participants.filter(role=Role.PROGRAM))


def _arms(study: OpenStudy) -> list[dict[str, Any]]:
    if not study.design.conditions:
        return []
    people = Counter(study.members.values_list("condition", "ending"))
    waiting = Counter(study.members.filter(step="wait").values_list("condition", flat=True))
    counting = study.games.filter(counts("round__pairings"), is_settled=True)
    games = Counter(counting.values_list("condition", flat=True))
    return [
        {
            "name": name,
            "joined": sum(number for (arm, _), number in people.items() if arm == name),
            "waiting": waiting[name],
            "finished": people[name, Ending.FINISHED],
            "games": games[name],
            "query": link_query(
                study.design,
                {study.design.condition_parameter: name} if name else {},
                study.design.condition(name).recruited_on,
            ),
        }
        for name in study.design.condition_names
    ]


def _troubles(study: OpenStudy, programs: list[Participant]) -> list[str]:
    """What is holding games up or spoiling them, while people wait and are paid."""
    unfit = {one: why_unfit(one) for one in programs if not one.has_left}
    troubles = [why or f"{one}: {one.fault_text}" for one, why in unfit.items() if why or one.fault]
    ready = [one for one, why in unfit.items() if not why and one.is_connected]
    if not unfit:
        return ["There is no program left, so nobody can join. Add one under Design."]
    for name in study.design.condition_names:
        if not weights_in(study.design.condition(name), ready):
            where = f" in “{name}”" if name else ""
            troubles.append(
                f"No program is ready{where}, so no game can start{' there' if name else ''}."
            )
    return troubles
