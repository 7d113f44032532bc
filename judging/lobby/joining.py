"""Coming in by the link: consent, one participation for each id, and the limit on arrivals."""

from datetime import timedelta

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils.crypto import constant_time_compare, salted_hmac

from bots.errors import UserError
from contest import clock
from contest.audit.actions import Action
from contest.backup.erasures import WITH_ID, note_erasure
from contest.changes import changing
from contest.models import Participant, Role, Stage, new_token
from contest.people import delete_participant
from contest.prepared import PreparedQuery, reread
from judging.erasure.finishing import empty_write_ahead_log
from judging.lobby.conditions import Assignment, next_in_blocks, playable_conditions
from judging.lobby.identity import Identity
from judging.lobby.progress import ask, bring_to_an_end, changing_member
from judging.models import Arrival, Ending, Member, OpenStudy, Phase, Wording

# Room for the largest lecture hall behind one address. Past it, joining slows down and never locks.
ARRIVALS_AN_ADDRESS = 2_000
ARRIVALS_WINDOW = timedelta(minutes=5)

DECLINED = "You have not joined, and nothing is recorded."
GAMES_OVER = "The games are over. If the class votes on one, scan the code on the big screen."
TOO_MANY = "Many people are joining from your network. Try again in a minute."
NEW_WORDING = "The wording changed while you were reading. Please read it again."
TAKEN_PART = (
    "That id has already taken part in this study."
    " If it is yours and you have lost your page, ask the organiser for your link."
)


class TooManyArrivals(UserError):
    pass


def why_closed(study: OpenStudy, condition: str | None = None) -> str:
    """Blank if someone could join now."""
    if study.contest.stage == Stage.SETUP:
        return "This study has not opened yet."
    if study.contest.stage == Stage.PLAYING and study.phase != Phase.GAMES:
        return "" if study.phase == Phase.VOTE else GAMES_OVER
    if study.contest.stage != Stage.PLAYING or not study.is_admitting:
        return "This study is not taking anyone new."
    playable = playable_conditions(study)
    if not playable or condition not in (None, *playable):
        return "This study cannot take anyone just now. Please try again later."
    return "This study is full." if _with_a_place.count(study.pk) >= study.design.places else ""


@PreparedQuery
def _with_a_place(study: int) -> QuerySet[Member]:
    """Someone who went without playing gives their place back."""
    holding = Q(ending="") | Q(games_begun__gt=0) | Q(ending=Ending.STRANDED)
    return Member.objects.filter(holding, study=study)


@PreparedQuery
def _members(study: int) -> QuerySet[Member]:
    return Member.objects.filter(study=study)


@PreparedQuery
def _member_at_seat(study: int, token: str) -> QuerySet[Member]:
    return Member.objects.filter(study=study, participant__token=token)


@PreparedQuery
def _named(contest: int, name: str) -> QuerySet[Participant]:
    return Participant.objects.filter(contest=contest, name=name)


@PreparedQuery
def _arrivals(study: int, address_digest: str) -> QuerySet[Arrival]:
    return Arrival.objects.filter(study=study, address_digest=address_digest)


def member_with_id(study: OpenStudy, identity: Identity) -> Member | None:
    digest = identity.digest(study.contest.seed)
    return study.members.filter(recruitment_digest=digest).first() if digest else None


def may_resume(member: Member, identity: Identity, ticket: str) -> bool:
    """An id is no secret, but only its holder knows a page's ticket or a Prolific session."""
    session = member.prolific_session_id
    if session and constant_time_compare(session, identity.prolific_session_id):
        return True
    return member == member_with_ticket(member.study, identity, ticket)


def member_with_ticket(study: OpenStudy, identity: Identity, ticket: str) -> Member | None:
    """Whoever has joined from this very page, and may never have got the answer."""
    return _member_at_seat.first(study.pk, _seat_token(study, identity, ticket))


def join(
    study: OpenStudy,
    identity: Identity,
    version: int,
    address: str,
    ticket: str = "",
    assignment: Assignment | None = None,
    parameters: dict[str, str] | None = None,
) -> Member:
    """The consent wording's `version` and the random `ticket` come from the page they saw."""
    contest, now = study.contest, clock.now()
    address_digest = salted_hmac("arrival", address, algorithm="sha256").hexdigest()
    # Before the contest's row is taken, so that a flood is turned away without holding anyone up.
    if _arrivals.count(study.pk, address_digest) >= ARRIVALS_AN_ADDRESS:
        recent = study.arrivals.filter(address_digest=address_digest, at__gt=now - ARRIVALS_WINDOW)
        if recent.count() >= ARRIVALS_AN_ADDRESS:
            raise TooManyArrivals(TOO_MANY)
    with changing(contest, None, Action.ADMITTED_PERSON) as event:
        reread(study)
        study.contest = contest
        if refusal := why_closed(study, assignment.condition if assignment else None):
            raise UserError(refusal)
        if member_with_id(study, identity):
            raise UserError(TAKEN_PART)
        token = _seat_token(study, identity, ticket)
        if _member_at_seat.count(study.pk, token):
            raise UserError("You have joined already.")
        assignment = assignment or next_in_blocks(study)
        wording = wording_shown(study, assignment.condition, version)
        study.arrivals.filter(at__lte=now - ARRIVALS_WINDOW).delete()
        study.arrivals.create(address_digest=address_digest)
        person = contest.participants.create(role=Role.JUDGE, name=_next_name(study), token=token)
        member = study.members.create(
            participant=person,
            recruitment_digest=identity.digest(study.contest.seed),
            parameters=parameters or {},
            **identity._asdict(),
            **assignment._asdict(),
        )
        member.consents.create(wording=wording)
        if study.phase == Phase.VOTE:
            bring_to_an_end(member, Ending.FINISHED)
        else:
            ask(member, "before")
        event.about, event.details["wording"] = [person.pk], version
    return member


def take_back(member: Member) -> None:
    """For someone who agrees and then does not, before any game: nothing of them is kept."""
    with changing_member(member, None, Action.TOOK_BACK_CONSENT) as event:
        if member.games_begun or member.ending:
            raise UserError(
                "You have already taken part from this browser. To have your data erased,"
                " choose Withdraw on your own page."
            )
        event.about = [member.participant.name]
        for note in ("", WITH_ID):
            note_erasure(member.participant.key + note)
        delete_participant(member.participant)
        transaction.on_commit(empty_write_ahead_log, robust=True)


def wording_shown(study: OpenStudy, condition: str, version: int) -> Wording:
    if (wording := study.wording_for(condition)).version != version:
        raise UserError(NEW_WORDING)
    return wording


def _next_name(study: OpenStudy) -> str:
    number = _members.count(study.pk) + 1
    while _named.count(study.contest_id, f"Person {number}"):
        number += 1
    return f"Person {number}"


def _seat_token(study: OpenStudy, identity: Identity, ticket: str) -> str:
    if not ticket:
        return new_token()
    source = f"{study.pk} {identity.digest(study.contest.seed)} {ticket}"
    return salted_hmac("seat", source, algorithm="sha256").hexdigest()[:32]
