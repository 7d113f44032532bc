"""Which dialogues an annotator has, in what order, and how far they have got."""

from hashlib import sha256
from typing import NamedTuple

from analysis.models import Annotator


class Task(NamedTuple):
    key: int
    lines: int
    answered: int = 0
    finished: bool = False


def order_for(annotator: Annotator) -> dict[int, int]:
    """From this annotator's key for a dialogue to its item's id, in their own shuffled order.

    A key says nothing of the dialogue, and unlike a position it survives another's erasure.
    """
    salt = f"{annotator.study.seed} {annotator.pk}"
    ids = annotator.study.items.values_list("pk", flat=True)
    keys = ((int.from_bytes(sha256(f"{salt} {pk}".encode()).digest()[:6]) + 1, pk) for pk in ids)
    return dict(sorted(keys))


def queue_of(annotator: Annotator) -> list[Task]:
    lines = dict(annotator.study.items.values_list("pk", "lines"))
    sheets = annotator.sheets.values_list("item", "answered", "finished")
    work = {item: (answered, finished) for item, answered, finished in sheets}
    return [
        Task(key, lines.get(pk, 0), *work.get(pk, ())) for key, pk in order_for(annotator).items()
    ]


def next_key(annotator: Annotator) -> int | None:
    """Of the dialogue that was saved last if it is unfinished, or else of the first unfinished."""
    finished = set(annotator.sheets.filter(finished=True).values_list("item", flat=True))
    waiting = {pk: key for key, pk in order_for(annotator).items() if pk not in finished}
    latest = annotator.sheets.order_by("saved_at").values_list("item", flat=True).last()
    return waiting[latest] if latest in waiting else next(iter(waiting.values()), None)
