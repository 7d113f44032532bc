"""One daily allowance of tokens, for all of the demo's guests together.

It is counted in a file, so that neither a new guest nor a deleted contest begins it again.
"""

import json
from collections.abc import Iterable
from contextlib import suppress

from django.conf import settings
from django.utils import timezone
from filelock import FileLock

from bots.faults import Fault, FaultCode
from bots.replacing import replace_file
from contest.models import Participant
from contest.organisers import accounts


def contests_of_guests(entries: Iterable[Participant]) -> set[int]:
    """Those of the entries' contests in which no organiser has a real account."""
    contests = {entry.contest_id for entry in entries}
    return contests - set(
        accounts().filter(contests__in=contests).values_list("contests", flat=True)
    )


def charge_guests(tokens: int) -> None:
    """Refuses a request that could pass the allowance. A negative number gives some back."""
    path, today = settings.DATA_HOME / "guest-tokens.json", str(timezone.now().date())
    with FileLock(path.with_suffix(".lock")):
        spent = 0
        with suppress(FileNotFoundError):
            spent = json.loads(path.read_text()).get(today, 0)
        if tokens > 0 and spent + tokens > settings.GUEST_TOKENS:
            raise Fault(FaultCode.GUEST_CAP)
        draft = path.with_suffix(".draft")
        draft.write_text(json.dumps({today: max(0, spent + tokens)}))
        replace_file(draft, path)
