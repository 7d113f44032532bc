from django.conf import settings
from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import UserCreationForm
from django.contrib.auth.models import User
from django.db import connection, transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from contest.organisers import is_open_invitation


@login_not_required
def home(request: HttpRequest) -> HttpResponse:
    return redirect("demo" if settings.DEMO else "contests")


@login_not_required
def health(request: HttpRequest) -> HttpResponse:
    connection.ensure_connection()
    return HttpResponse("ok\n", content_type="text/plain")


@login_not_required
def welcome(request: HttpRequest, token: str) -> HttpResponse:
    form: UserCreationForm[User] = UserCreationForm(request.POST or None)
    form.fields["username"].help_text = "Letters, digits and @ . + - _"
    form.fields["password1"].help_text = "Eight characters or more, and not a common one."
    form.fields["password2"].help_text = ""
    # Hashing is slow, so it is done before the transaction, which holds up live typing.
    user = form.save(commit=False) if is_open_invitation(token) and form.is_valid() else None
    with transaction.atomic():
        if not is_open_invitation(token):
            return render(request, "contest/invitation_used.html", status=404)
        if user is None:
            return render(request, "contest/welcome.html", {"form": form})
        user.save()
    login(request, user, backend="django.contrib.auth.backends.ModelBackend")
    return redirect("contests")
