"""A whole list of people at once: adding it, and printing their links."""

import csv
from io import StringIO
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache

from bots.errors import UserError
from contest.access import own_contest
from contest.files.isolated import read_isolated
from contest.files.options import options_from_editor
from contest.forms import RosterForm
from contest.models import Role, Status
from contest.roster import CheckedPerson, add_roster, check_roster
from contest.roster_file import find_people
from contest.wording import counted


def add_list(request: HttpRequest, contest_id: int) -> HttpResponse:
    contest = own_contest(request, contest_id)
    form = RosterForm(request.POST or None, request.FILES or None)
    context: dict[str, Any] = {"contest": contest, "form": form, "roles": list(Role)}
    if form.is_valid():
        content, name, role = (form.cleaned_data[key] for key in ("content", "name", "role"))
        try:
            options = options_from_editor(request.POST)
            people, context["preview"] = read_isolated(find_people, content, name, options)
            # The roles that were chosen in the preview, by place in the list.
            people = [
                one._replace(role=request.POST.get(f"role-{place}", one.role))
                for place, one in enumerate(people)
            ]
            listed = check_roster(contest, people, role)
            context |= {
                "listed": listed,
                "new": sum(not row.is_known for row in listed),
                "problems": sum(bool(row.problem) for row in listed),
                "as_previewed": _as_csv(listed),
            }
            if listed and request.POST.get("action") == "add":
                added = add_roster(contest, request.user, listed)
                messages.success(request, f"Added {counted(added, 'name')} to the contest.")
                return redirect("people", contest.pk)
        except UserError as error:
            form.add_error(None, str(error))
    return render(request, "contest/roster.html", context)


def _as_csv(listed: list[CheckedPerson]) -> str:
    text = StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_ALL)
    writer.writerows([("name", "role"), *((row.name, row.role) for row in listed)])
    return text.getvalue()


@never_cache
def sheets(request: HttpRequest, contest_id: int) -> HttpResponse:
    contest = own_contest(request, contest_id)
    present = contest.participants.filter(engine="", status=Status.IN).order_by("-role", "pk")
    context = {"contest": contest, "people": [one for one in present if one.is_named_person]}
    return render(request, "contest/sheets.html", context)
