"""The study's one link. No cookie is needed, and none stands for consent."""

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.crypto import salted_hmac
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt

from bots.errors import UserError
from contest.access import client_address, number_in
from contest.models import new_token
from contest.prepared import load_related, row_with
from judging.lobby import joining, recruitment
from judging.lobby.conditions import Assignment, chosen_by_link, next_in_blocks, playable_conditions
from judging.lobby.identity import Identity
from judging.lobby.recruitment import JoinForm
from judging.models import Member, OpenStudy

# Lets someone who closed the tab find their seat again. It lasts until the browser is closed.
SEAT = "seat"
# Keeps a reload from drawing another condition, where the consent text depends on that.
DRAWN = "drawn"


@login_not_required
@csrf_exempt
@never_cache
def join(request: HttpRequest, token: str) -> HttpResponse:
    study = row_with(OpenStudy, token=token)
    study = study or OpenStudy.objects.filter(former_links__token=token).first()
    if study is None:
        return render(request, "judging/seat/unknown.html", status=404)
    load_related(study, "contest", "rules")
    identity = recruitment.identity_in(study.design, request.GET)
    own, earlier = _recognise(request, study, identity)
    try:
        if request.POST.get("action") == "decline":
            return _decline(request, study, identity, own, earlier)
        is_back = study.token != token or (study.design.classroom and not study.is_admitting)
        if member := own or (earlier if is_back else None):
            return _to_seat(member, request)
        if study.token != token:
            return render(request, "judging/seat/unknown.html", status=404)
        if joining.member_with_id(study, identity):
            raise UserError(joining.TAKEN_PART)
        return _ask_consent(request, study, identity, earlier)
    except UserError as error:
        return _turn_away(request, study, str(error), earlier=earlier)


def _recognise(
    request: HttpRequest, study: OpenStudy, identity: Identity
) -> tuple[Member | None, Member | None]:
    """The member whom this request surely comes from, and one whom it may come from."""
    ticket, seat_token = (
        request.POST.get("ticket", ""),
        request.COOKIES.get(SEAT, "").replace("\0", ""),
    )
    in_this_browser = (
        study.members.filter(participant__token=seat_token).first() if seat_token else None
    )
    if member := joining.member_with_id(study, identity):
        is_theirs = member == in_this_browser or joining.may_resume(member, identity, ticket)
        return (member if is_theirs else None), None
    # With another id, or after the last person has finished, this is someone else at the computer.
    # In a class it is their own phone, which they still need for the vote.
    if (
        identity.recruitment_id
        or "someone_else" in request.POST
        or (in_this_browser and in_this_browser.step == "done" and not study.design.classroom)
    ):
        in_this_browser = None
    typed = identity._replace(recruitment_id=request.POST.get("id", "").strip())
    return (joining.member_with_ticket(study, typed, ticket) if ticket else None), in_this_browser


def _decline(
    request: HttpRequest,
    study: OpenStudy,
    identity: Identity,
    own: Member | None,
    earlier: Member | None,
) -> HttpResponse:
    given = identity.recruitment_id or request.POST.get("id", "").strip()
    named = joining.member_with_id(study, Identity(given))
    if member := own or (earlier if not given or named == earlier else None):
        joining.take_back(member)
    elif named:
        raise UserError(joining.TAKEN_PART)
    return _turn_away(
        request, study, joining.DECLINED, code=study.design.no_consent_code, has_declined=True
    )


def _ask_consent(
    request: HttpRequest, study: OpenStudy, identity: Identity, earlier: Member | None
) -> HttpResponse:
    form = JoinForm(
        study.design, identity, request.POST if request.POST.get("action") == "agree" else None
    )
    assignment = chosen_by_link(study, request.GET) or _drawn_beforehand(request, study)
    is_throttled = False
    if form.is_valid():
        # They have gone back, and agreed again. A second seat could be paired with their first.
        if (
            earlier
            and not earlier.ending
            and earlier.recruitment_id == form.identity().recruitment_id
        ):
            return _to_seat(earlier, request)
        version, ticket = number_in(request.POST.get("wording")), request.POST.get("ticket", "")
        parameters = recruitment.parameters_in(study.design, request.GET)
        try:
            member = joining.join(
                study,
                form.identity(),
                version,
                client_address(request),
                ticket,
                assignment,
                parameters,
            )
            return _to_seat(member, request)
        except UserError as error:
            if twin := joining.member_with_ticket(study, form.identity(), ticket):
                return _to_seat(twin, request)
            form.add_error(None, str(error))
            is_throttled = isinstance(error, joining.TooManyArrivals)
    refusal = joining.why_closed(study)
    # Its organisers may always read the page, though they cannot join a closed study either.
    if refusal and not study.contest.organisers.filter(pk=request.user.pk or 0).exists():
        raise UserError(refusal)
    condition = assignment.condition if assignment else ""
    drawn = _mark(study, condition) if assignment and not assignment.chose_by_link else ""
    names = [condition] if assignment else study.design.condition_names
    context = {
        "study": study,
        "wording": study.wording_for(condition),
        "longest_game": max(study.rules_for(name).round_seconds for name in names),
        "form": form,
        "earlier": earlier,
        "why_closed": refusal,
        "ticket": new_token(),
        "drawn": drawn,
    }
    response = render(request, "judging/lobby/join.html", context)
    if drawn:
        recruitment.set_link_cookie(response, DRAWN, drawn, request)
    if is_throttled:
        response.status_code, response["Retry-After"] = 429, "60"
    return response


def _drawn_beforehand(request: HttpRequest, study: OpenStudy) -> Assignment | None:
    """A condition is drawn on agreeing, unless it decides which consent text to show."""
    if not any(one.consent for one in study.design.conditions) or joining.why_closed(study):
        return None
    drawn = request.POST.get(DRAWN) or request.COOKIES.get(DRAWN)
    for name in playable_conditions(study):
        if drawn == _mark(study, name):
            return Assignment(name)
    return next_in_blocks(study)


def _mark(study: OpenStudy, condition: str) -> str:
    """Stands for a condition without naming it."""
    return salted_hmac("condition", f"{study.pk} {condition}").hexdigest()


def _to_seat(member: Member, request: HttpRequest) -> HttpResponse:
    response = redirect(member.participant)
    recruitment.set_link_cookie(response, SEAT, member.participant.token, request)
    response.delete_cookie(DRAWN, request.path)
    return response


def _turn_away(
    request: HttpRequest, study: OpenStudy, why: str, code: str = "", **context: object
) -> HttpResponse:
    context |= {"study": study, "why": why} | recruitment.way_back(study.design, code)
    return render(request, "judging/lobby/turned_away.html", context)
