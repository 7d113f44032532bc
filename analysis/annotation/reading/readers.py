"""A reader's way through a test: joining by its link, ending, and being erased."""

from typing import Any

from django.core.cache import cache
from django.db import transaction
from django.db.models import Count, Exists, OuterRef, Q, QuerySet
from django.utils.crypto import salted_hmac

from analysis.annotation.assignment import hand_on, has_items_for
from analysis.annotation.panel import add_annotators
from analysis.annotation.reading.own_games import bar_own_games
from analysis.annotation.studies import locking
from analysis.models import Annotator, Reader, ReadingTest, Sheet
from bots.errors import UserError
from contest import clock
from contest.backup.erasures import WITH_ID, note_erasure, noted_erasures
from judging.erasure.finishing import empty_write_ahead_log
from judging.lobby import joining, recruitment
from judging.lobby.recruitment import Identity
from judging.models import Ending
from judging.models.members import OWED_IN_FULL


def why_closed(test: ReadingTest) -> str:
    """Blank if someone could join now."""
    study = test.study
    if study.is_draft:
        return "This test has not opened yet."
    if study.is_closed or not test.is_admitting:
        return "This test is not taking anyone new."
    # Someone who went without reading gives their place back.
    has_read = Exists(Sheet.objects.filter(annotator=OuterRef("annotator"), finished=True))
    is_here = Q(ending="", annotator__seen_at__gte=study.idle_since)
    is_full = test.readers.filter(has_read | is_here).count() >= test.design.places
    return "This test is full." if is_full or not _has_places_on_items(test) else ""


def _has_places_on_items(test: ReadingTest) -> bool:
    study = test.study
    if not study.raters_a_unit or study.items.filter(taken__lt=study.raters_a_unit).exists():
        return True
    unfinished = Sheet.objects.counted(study).filter(finished=False)
    return unfinished.filter(annotator__seen_at__lt=study.idle_since).exists()


def with_id(test: ReadingTest, identity: Identity) -> Reader | None:
    digest = identity.digest(test.study.seed)
    return test.readers.filter(recruitment_digest=digest).first() if digest else None


def with_ticket(test: ReadingTest, identity: Identity, ticket: str) -> Reader | None:
    digest = _ticket_digest(test, identity, ticket)
    return test.readers.filter(ticket_digest=digest).first() if digest else None


def _ticket_digest(test: ReadingTest, identity: Identity, ticket: str) -> str:
    source = f"{identity.digest(test.study.seed)} {ticket}"
    return ticket and salted_hmac("reader", source, algorithm="sha256").hexdigest()


def join(
    test: ReadingTest,
    identity: Identity,
    version: int,
    *,
    address: str = "",
    ticket: str = "",
    played_as: str = "",
    parameters: dict[str, str] | None = None,
) -> Reader:
    """The consent's `version` and the random `ticket` come from the page that they saw."""
    arrivals = salted_hmac("arrival", f"{test.token} {address}").hexdigest()
    if cache.get(arrivals, 0) >= joining.ARRIVALS_AN_ADDRESS:
        raise joining.TooManyArrivals(joining.TOO_MANY)
    with locking(study := test.study):
        test.refresh_from_db(fields=["document", "is_admitting"])
        if twin := with_ticket(test, identity, ticket):
            return twin
        if refusal := why_closed(test) or (with_id(test, identity) and joining.TAKEN_PART):
            raise UserError(refusal)
        if version != test.wording.version:
            raise UserError(joining.NEW_WORDING)
        name = f"Reader {study.annotators.count() + 1}"
        [annotator] = add_annotators(study, [name], kind=Annotator.Kind.READER)
        bar_own_games(annotator, played_as, identity.recruitment_id)
        reader = test.readers.create(
            annotator=annotator,
            ticket_digest=_ticket_digest(test, identity, ticket),
            recruitment_digest=identity.digest(study.seed),
            parameters=parameters or {},
            **identity._asdict(),
        )
    if not cache.add(arrivals, 1, joining.ARRIVALS_WINDOW.total_seconds()):
        cache.incr(arrivals)
    return reader


def _ending_due(annotator: Annotator) -> Ending:
    study, own = annotator.study, annotator.sheets.filter(handed_on=False)
    if annotator.dropped:
        return Ending.REMOVED
    if study.is_tagging:
        return Ending.LEFT if has_items_for(annotator) else Ending.FINISHED
    if own.exists() and not own.filter(finished=False).exists():
        return Ending.FINISHED
    # The test closed while they were reading, which is not their fault.
    return Ending.STRANDED if annotator.seen_at >= study.idle_since else Ending.LEFT


def end(reader: Reader) -> None:
    """Their finished verdicts stay, and the rest of their share goes to others."""
    with locking(reader.annotator.study):
        if Reader.objects.filter(pk=reader.pk).exclude(ending="").exists():
            return
        ending = _ending_due(reader.annotator)
        given = reader.annotator.sheets.filter(finished=True).count()
        Reader.objects.filter(pk=reader.pk).update(
            ending=ending, ended_at=clock.now(), verdicts_given=given
        )
        hand_on(reader.annotator.sheets.filter(finished=False))


def erase(reader: Reader, *, with_id: bool = False) -> None:
    """Allowed at every stage. Unless it is asked for, their id stays, so that they can be paid."""
    with locking(reader.annotator.study):
        note_erasure(reader.key)
        end(reader)
        hand_on(reader.annotator.sheets.all())
        reader.annotator.sheets.all().delete()
        reader.annotator.barred.clear()
        Annotator.objects.filter(pk=reader.annotator_id).update(dropped=True)
        gone: dict[str, Any] = {"is_erased": True, "parameters": {}}
        if with_id:
            note_erasure(reader.key + WITH_ID)
            gone |= {"recruitment_id": "", "prolific_session_id": ""}
        Reader.objects.filter(pk=reader.pk).update(**gone)
        transaction.on_commit(empty_write_ahead_log, robust=True)


def take_back(reader: Reader) -> None:
    """For someone who agrees and then does not, before any verdict."""
    if reader.ending or reader.annotator.sheets.exclude(saved_at=None).exists():
        raise UserError(
            "You have already taken part from this browser. To have your answers erased,"
            " choose Withdraw on your own page."
        )
    with transaction.atomic():
        erase(reader, with_id=True)
        # Their annotator stays, empty, so that later readers keep their numbers.
        reader.delete()


def erase_again() -> None:
    """A backup may be from before a withdrawal."""
    noted = noted_erasures()
    for reader in Reader.objects.filter(key__in=noted):
        with_id = reader.key + WITH_ID in noted
        if not reader.is_erased or (with_id and reader.recruitment_id):
            erase(reader, with_id=with_id)


def with_verdicts(test: ReadingTest) -> QuerySet[Any]:
    given = Count("annotator__sheets", filter=Q(annotator__sheets__finished=True))
    return test.readers.select_related("annotator").annotate(verdicts=given).order_by("pk")


def way_back(reader: Reader) -> dict[str, Any]:
    design = reader.test.design
    if reader.ending in OWED_IN_FULL:
        code, address = design.finished_code, design.closing_address
    else:
        code, address = design.unfinished_code if reader.ending else "", ""
    return recruitment.way_back(design, code, address, reader.recruitment_id)
