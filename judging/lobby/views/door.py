"""The study's one link. No cookie is needed, and none stands for consent."""

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt

from bots.errors import UserError
from contest.access import client_address
from contest.models import new_token
from judging.lobby import joining, prolific
from judging.lobby.forms import ConsentForm, JoinForm
from judging.lobby.joining import Identity
from judging.models import Member, OpenStudy

# Lets someone who closed the tab find their seat again. It lasts until the browser is closed.
COOKIE = "seat"


@login_not_required
@csrf_exempt
@never_cache
def join(request: HttpRequest, token: str) -> HttpResponse:
    study = OpenStudy.objects.select_related("contest").filter(token=token).first()
    if study is None:
        return render(request, "judging/seat/unknown.html", status=404)
    identity = prolific.identity_in(request.GET) if prolific.is_used_by(study) else Identity()
    seat_token = request.COOKIES.get(COOKIE, "").replace("\0", "")
    earlier = study.members.filter(participant__token=seat_token).first()
    ticket = request.POST.get("ticket", "")
    if same := joining.member_with_id(study, identity):
        is_theirs = same in (earlier, joining.member_with_ticket(study, identity, ticket))
        if is_theirs or joining.may_resume(same, identity):
            return _to_seat(same)
        return _turn_away(request, study, joining.TAKEN_PART)
    if request.POST.get("action") == "decline":
        return _turn_away(
            request, study, "You have not joined, and nothing was recorded.", has_declined=True
        )

    is_agreeing = request.POST.get("action") == "agree"
    form = JoinForm(study, identity, request.POST if is_agreeing else None)
    consent, status = ConsentForm(request.POST), 200
    if form.is_valid() and consent.is_valid():
        version, address = consent.cleaned_data["wording"], client_address(request)
        try:
            return _to_seat(joining.join(study, form.identity(), version, address, ticket))
        except UserError as error:
            if same := joining.member_with_ticket(study, form.identity(), ticket):
                return _to_seat(same)
            form.add_error(None, str(error))
            status = 429 if isinstance(error, joining.TooManyArrivals) else 200
    # With another id in the link, this is another person at the same computer.
    earlier = None if identity.recruitment_id else earlier
    if refusal := joining.why_closed(study):
        return _turn_away(request, study, refusal, earlier=earlier)
    context = {"study": study, "contest": study.contest, "form": form, "earlier": earlier}
    context["ticket"] = new_token()
    response = render(request, "judging/lobby/join.html", context, status=status)
    if status == 429:
        response["Retry-After"] = "60"
    return response


def _to_seat(member: Member) -> HttpResponse:
    response = redirect(member.participant)
    path = member.study.get_absolute_url()
    response.set_cookie(
        COOKIE,
        member.participant.token,
        path=path,
        secure=settings.BEHIND_TLS,
        httponly=True,
        samesite="Lax",
    )
    return response


def _turn_away(
    request: HttpRequest,
    study: OpenStudy,
    why: str,
    *,
    has_declined: bool = False,
    earlier: Member | None = None,
) -> HttpResponse:
    code = study.no_consent_code if has_declined else ""
    context = {
        "contest": study.contest,
        "why": why,
        "earlier": earlier,
        **prolific.way_back(study, code),
    }
    return render(request, "judging/lobby/turned_away.html", context)
