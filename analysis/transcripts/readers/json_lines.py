"""What the readers of formats with one JSON value a line share."""

import re
from collections.abc import Iterator
from typing import Any

import msgspec

from analysis.transcripts.readers.source import Source

HALF_A_NUMBER = re.compile(r"\d\.")


def decoded_lines(source: Source, shape: Any, skip: int = 0) -> Iterator[tuple[int, Any]]:
    """Each line that is not blank, after the first `skip`, with its number."""
    decoder = msgspec.json.Decoder(shape)
    filled = [(number, line) for number, line in enumerate(source.lines, 1) if line.strip()]
    for number, line in filled[skip:]:
        try:
            yield number, decoder.decode(line)
        except msgspec.ValidationError as error:
            raise source.error(number, f"{str(error)[:200]}. Mend or delete the line.") from None
        except (msgspec.DecodeError, RecursionError) as error:
            # A number that stops after its point is reported as malformed.
            is_unfinished = "truncated" in str(error) or HALF_A_NUMBER.search(line[-2:])
            if number != filled[-1][0] or not is_unfinished:
                raise source.error(number, f"{error}. Mend or delete the line.") from None
            source.note_cut_off(number)


def first_object(source: Source) -> dict[str, Any]:
    """The first line, if it is a JSON object, by which a format is known."""
    try:
        return msgspec.json.decode(source.head.lstrip().partition("\n")[0], type=dict[str, Any])
    except (msgspec.DecodeError, RecursionError):
        return {}


def require_version(source: Source, version: int) -> None:
    found = first_object(source).get("version")
    if found != version:
        raise source.error(
            1, f"this is version {found!r:.20} of the format, not {version}. Upgrade Parlour."
        )
