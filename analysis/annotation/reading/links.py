"""What an organiser changes of a reading test's link."""

from typing import Any

import msgspec

from analysis.annotation.studies import locking
from analysis.models import ReadingTest, Study
from analysis.models.reading import ReaderRecruitment
from bots.errors import UserError
from judging.design.changes import cause_of, check_codes

FIXED_ONCE_JOINED = ("consent", "identification", "id_parameter")


def configure_link(test: ReadingTest, **choices: Any) -> None:
    with locking(test.study):
        test.refresh_from_db(fields=["document"])
        before = msgspec.to_builtins(test.design)
        try:
            design = msgspec.convert(before | choices, ReaderRecruitment)
        except msgspec.ValidationError as error:
            raise UserError(cause_of(error)) from None
        check_codes(design)
        test.document = msgspec.to_builtins(design)
        if test.readers.exists() and any(test.document[x] != before[x] for x in FIXED_ONCE_JOINED):
            raise UserError("Someone has joined, so the consent and the kind of id are fixed.")
        test.save(update_fields=["document"])


def open_link(study: Study) -> ReadingTest:
    """The consent text is stored as it stands, since a later release may have another."""
    document = msgspec.to_builtins(ReaderRecruitment())
    return ReadingTest.objects.get_or_create(study=study, defaults={"document": document})[0]
