"""A closed study's public page. While annotators are at work, they must see no statistics."""

from django.http import HttpRequest
from django.urls import reverse

from analysis.annotation.studies import locking
from analysis.models import Study
from analysis.publishing import Publishing
from bots.errors import UserError
from contest.links import shareable_url
from contest.models import new_token


def publish_study(study: Study) -> None:
    with locking(study):
        if not study.is_closed:
            raise UserError(
                "Close the study first: annotators must not see its results while they work."
            )
        study.public_token = study.public_token or new_token()
        study.save(update_fields=["public_token"])


def withdraw_study(study: Study) -> None:
    """The address stops working for good. Publishing again makes a new one."""
    Study.objects.filter(pk=study.pk).update(public_token="")


def publishing_of(request: HttpRequest, study: Study) -> Publishing:
    token = study.public_token
    return Publishing(
        publish_url=reverse("study-publish", args=[study.pk]),
        preview_url=reverse("study-preview", args=[study.pk]),
        withdraw_url=reverse("study-withdraw", args=[study.pk]),
        public_url=token and shareable_url(request, reverse("public-study", args=[token])),
        first_step=None if study.is_closed else ("close the study", study.get_absolute_url()),
    )
