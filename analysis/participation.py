"""Who took part and what was done, as files. Only the payment list holds recruitment ids."""

from collections import Counter, defaultdict

from django.http import HttpRequest, HttpResponseBase
from msgspec import json

from analysis.downloads import csv_lines, download
from contest.access import own_contest
from contest.audit.sentences import sentences
from contest.models import Status
from judging.known_names import names_in_contest
from judging.lobby.payment import games_counted
from judging.lobby.recruitment import code_for
from judging.lobby.views.organiser import own_study
from judging.models import Consent, Response


def payments_file(request: HttpRequest, contest_id: int) -> HttpResponseBase:
    """In order of id and with no "Person 7", so that it is no key to the other files."""
    study = own_study(request, contest_id)
    header = ["id", "prolific_session_id", "owed", "ending", "games", "minutes", "code"]
    header += ["games_counted", "games_given_up"]
    counted = games_counted(study)
    rows = [
        (
            member.recruitment_id,
            member.prolific_session_id,
            member.payment_owed,
            member.ending,
            member.games_begun,
            member.minutes_spent,
            code_for(member),
            counted[member.participant_id],
            member.games_given_up,
        )
        for member in study.members.exclude(recruitment_id="").order_by("recruitment_id")
    ]
    return download(csv_lines(header, rows), f"{study} payments", "csv")


def answers_file(request: HttpRequest, contest_id: int) -> HttpResponseBase:
    """A column for each wording of each question, but for those that are asked after each game."""
    study = own_study(request, contest_id)
    design, given = study.design, defaultdict[int, dict[tuple[str, str], str]](dict)
    shown = str if "names" in request.GET else names_in_contest(study.contest).hide
    for one in Response.objects.filter(member__study=study, game=None):
        given[one.member_id][one.name, one.wording] = shown(str(one))
    asked = [(one.name, one.text) for one in design.questions if one.when != "after-game"]
    questions = dict.fromkeys([*asked, *(question for own in given.values() for question in own)])
    times = Counter(wording for _, wording in questions)
    members = study.members.exclude(participant__status=Status.ERASED).select_related("participant")
    rows = [
        (
            str(member),
            member.ending,
            member.games_begun,
            member.games_as_judge,
            *(given[member.pk].get(question, "") for question in questions),
            member.condition,
            *(shown(member.parameters.get(name, "")) for name in design.recorded_parameters),
        )
        for member in members
    ]
    header = ["person", "ending", "games", "games_as_judge"]
    header += [text if times[text] == 1 else f"{text} ({name})" for name, text in questions]
    header += ["condition", *(f"link_{name}" for name in design.recorded_parameters)]
    return download(csv_lines(header, rows), f"{study} answers", "csv")


def consents_file(request: HttpRequest, contest_id: int) -> HttpResponseBase:
    study = own_study(request, contest_id)
    consents = Consent.objects.filter(member__study=study)
    rows = [
        (str(one.member), one.at.isoformat(), one.wording.version, one.wording.text)
        for one in consents.select_related("member__participant", "wording")
    ]
    header = ["person", "agreed_at", "wording", "text"]
    return download(csv_lines(header, rows), f"{study} consents", "csv")


def audit_file(request: HttpRequest, contest_id: int) -> HttpResponseBase:
    contest = own_contest(request, contest_id)
    rows = [
        (
            one.event.at.isoformat(),
            one.who,
            one.what,
            json.encode(one.event.details).decode(),
            one.event.action,
        )
        for one in sentences(contest, contest.audit_events.select_related("user").iterator())
    ]
    header = ["at", "who", "what", "details", "code"]
    return download(csv_lines(header, rows), f"{contest} audit", "csv")
