"""Taking turns at SQLite's one write lock.

SQLite keeps no queue: a writer sleeps for longer and longer between tries. So in a busy hall the
keys, which wait to be saved before they are shown, could lose to one page after another.
"""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from threading import Lock

from django.db import connection, transaction

# After this, the database's own waiting takes over.
PATIENCE_SECONDS = 0.5

_turn = Lock()


@contextmanager
def turn_to_write() -> Iterator[None]:
    is_needed = connection.vendor == "sqlite" and not connection.in_atomic_block
    with ExitStack() as held:
        if is_needed and _turn.acquire(timeout=PATIENCE_SECONDS):
            held.callback(_turn.release)
        yield


@contextmanager
def transaction_in_turn() -> Iterator[None]:
    with ExitStack() as turn:
        turn.enter_context(turn_to_write())
        with transaction.atomic():
            # Before any other work that follows the commit, which may want a turn of its own.
            transaction.on_commit(turn.close)
            yield
