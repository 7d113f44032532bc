"""Stored transcripts as a file, piece by piece."""

from collections.abc import Iterator

from django.db.models import QuerySet

from analysis.models import Transcript
from analysis.transcripts.pseudonyms import pseudonymised
from analysis.transcripts.store import load_records
from analysis.transcripts.writers import Writer
from contest.models import Contest
from contest.people import pseudonyms


def export(transcripts: QuerySet[Transcript], writer: Writer, with_names: bool) -> Iterator[str]:
    records = load_records(transcripts, writer.needs_keys)
    return writer.write(records if with_names else pseudonymised(records, _wishes(transcripts)))


def _wishes(transcripts: QuerySet[Transcript]) -> Iterator[tuple[str, str]]:
    """A log's Judge 3 stays Judge 3, and a contest's people are numbered as in its other files."""
    for judge in transcripts.order_by().values_list("judge", flat=True).distinct():
        yield judge, judge
    for contest in Contest.objects.filter(pk__in=transcripts.values("contest")).order_by("pk"):
        numbered = pseudonyms(contest)
        for person in contest.participants.all():
            yield person.name, numbered[person.pk].removesuffix(" (simulated)")
