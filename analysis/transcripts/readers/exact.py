"""Parlour's own JSON Lines export: a header, then a transcript a line."""

from analysis.transcripts.readers.json_lines import decoded_lines, first_object, require_version
from analysis.transcripts.readers.source import Source
from analysis.transcripts.records import EXPORT_FORMAT, EXPORT_VERSION, Record

FORMAT = "Parlour transcripts"


def recognises(source: Source) -> bool:
    return first_object(source).get("format") == EXPORT_FORMAT


def read(source: Source) -> list[Record]:
    require_version(source, EXPORT_VERSION)
    return [record for _, record in decoded_lines(source, Record, skip=1)]
