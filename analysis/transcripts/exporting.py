"""Stored transcripts as a file, piece by piece."""

from collections.abc import Iterator

from django.db.models import QuerySet

from analysis.models import Transcript
from analysis.transcripts.pseudonyms import hide_in_text, pseudonymised
from analysis.transcripts.records import Record
from analysis.transcripts.store import load_records, load_with_rows
from analysis.transcripts.writers import ExportFormat
from contest.models import Contest
from contest.people import pseudonyms
from judging.known_names import names_in_contest


def export(
    transcripts: QuerySet[Transcript], writer: ExportFormat, with_names: bool
) -> Iterator[str]:
    return writer.write(exported_records(transcripts, writer.needs_keys, with_names))


def exported_records(
    transcripts: QuerySet[Transcript], with_keys: bool, with_names: bool
) -> Iterator[Record]:
    if with_names:
        return load_records(transcripts, with_keys)
    return pseudonymised(_without_contests_names(transcripts, with_keys), _wishes(transcripts))


def _without_contests_names(transcripts: QuerySet[Transcript], with_keys: bool) -> Iterator[Record]:
    """People also name those who sit at other tables."""
    contests = Contest.objects.filter(pk__in=transcripts.values("contest"))
    names = {contest.pk: names_in_contest(contest) for contest in contests}
    for transcript, record in load_with_rows(transcripts, with_keys):
        if transcript.contest_id in names:
            hide_in_text(record, names[transcript.contest_id])
        yield record


def _wishes(transcripts: QuerySet[Transcript]) -> Iterator[tuple[str, str]]:
    """A log's Judge 3 stays Judge 3, and a contest's people are numbered as in its other files."""
    for judge in transcripts.order_by().values_list("judge", flat=True).distinct():
        yield judge, judge
    for contest in Contest.objects.filter(pk__in=transcripts.values("contest")).order_by("pk"):
        numbered = pseudonyms(contest)
        for person in contest.participants.all():
            yield person.name, numbered[person.pk].removesuffix(" (simulated)")
