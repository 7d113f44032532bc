"""An organiser reaches only their own contests. Another's look like none at all."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import cast

from django.contrib import messages
from django.contrib.auth.models import User
from django.http import HttpRequest
from django.shortcuts import get_object_or_404

from bots.errors import UserError
from contest.models import Contest, Participant


def organiser(request: HttpRequest) -> User:
    """The middleware has already turned away anyone who is not logged in."""
    return cast(User, request.user)


def own_contest(request: HttpRequest, contest_id: int) -> Contest:
    return get_object_or_404(Contest, pk=contest_id, organisers=organiser(request))


def own_participant(request: HttpRequest, participant_id: int, **conditions: str) -> Participant:
    return get_object_or_404(
        Participant.objects.select_related("contest"),
        pk=participant_id,
        contest__organisers=organiser(request),
        **conditions,
    )


@contextmanager
def refusals_as_messages(request: HttpRequest) -> Iterator[None]:
    try:
        yield
    except UserError as error:
        messages.error(request, str(error))
