from django.contrib import messages
from django.forms import Form
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from bots.engine import BUILT_INS
from bots.errors import UserError
from contest.access import number_in, own_contest, own_participant, refusals_as_messages
from contest.forms import NamesForm, ProgramForm
from contest.models import Contest, Role
from contest.people import add_participants, remove_participant, replace_link, unused_name
from contest.person_details import change_role, split_evenly


@never_cache
def people(request: HttpRequest, contest_id: int) -> HttpResponse:
    contest = own_contest(request, contest_id)
    if request.POST.get("action") in ("split", "change-role"):
        with refusals_as_messages(request):
            _change_roles(request, contest)
        return redirect("people", contest.pk)
    everyone = list(contest.participants.all())
    groups: list[dict[str, object]] = []
    for role in map(Role, contest.kind.listed_roles):
        form_class = ProgramForm if role == Role.PROGRAM else NamesForm
        form = form_class(request.POST if request.POST.get("role") == role else None, prefix=role)
        if form.is_valid() and _add(request, contest, role, form):
            return redirect(reverse("people", args=[contest.pk], fragment=f"{role}s"))
        members = [member for member in everyone if member.role == role]
        groups.append({"role": role, "form": form, "members": members})
    lacking = [group["role"] for group in groups if not group["members"]]
    humans = [one.role for one in everyone if one.is_named_person]
    context = {
        "contest": contest,
        "groups": groups,
        "lacking": lacking,
        "can_split": len(humans) > 1 and len(set(humans)) == 1,
    }
    return render(request, contest.kind.templates + "people.html", context)


def _change_roles(request: HttpRequest, contest: Contest) -> None:
    if request.POST["action"] == "split":
        split_evenly(contest, request.user)
        messages.success(request, "The list is split. To change someone’s role, choose Edit.")
        return
    person = get_object_or_404(contest.participants, pk=number_in(request.POST.get("person")))
    role = Role.JUDGE if request.POST.get("to") == Role.JUDGE else Role.CONFEDERATE
    change_role(contest, request.user, [person], role)
    messages.success(request, f"{person} is now a {role}, with the same link.")


def _add(request: HttpRequest, contest: Contest, role: Role, form: Form) -> bool:
    typed = form.cleaned_data
    engine = typed.get("engine", "")
    usual_name = BUILT_INS[engine].label if engine else "Entrant"
    names = typed.get("names") or [typed["name"] or unused_name(contest, usual_name)]
    try:
        add_participants(contest, request.user, role, names, engine=engine)
    except UserError as error:
        form.add_error(None, str(error))
    return not form.errors


@never_cache
def link(request: HttpRequest, participant_id: int) -> HttpResponse:
    member = own_participant(request, participant_id, or_eliminated=True, engine="")
    if request.method == "POST":
        replace_link(member, request.user)
        messages.success(request, f"The old link no longer works. Give {member} this one.")
        return redirect("link", member.pk)
    return render(request, "contest/link.html", {"contest": member.contest, "member": member})


@require_POST
def remove(request: HttpRequest, participant_id: int) -> HttpResponse:
    member = own_participant(request, participant_id)
    with refusals_as_messages(request):
        remove_participant(member, request.user)
    return redirect("people", member.contest_id)
