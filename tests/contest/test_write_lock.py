from threading import Thread

import pytest
from django.db import connection, transaction

from contest import write_lock
from contest.write_lock import transaction_in_turn, turn_to_write

pytestmark = [pytest.mark.once, pytest.mark.django_db(transaction=True)]


def test_the_turn_is_held_until_the_commit_and_not_for_the_work_that_follows():
    held = []
    with transaction_in_turn(), transaction_in_turn():
        held.append(write_lock._turn.locked())
        transaction.on_commit(lambda: held.append(write_lock._turn.locked()))
    assert held == [True, False]


def test_a_failed_transaction_gives_up_its_turn():
    with pytest.raises(ZeroDivisionError), transaction_in_turn():
        raise ZeroDivisionError
    assert not write_lock._turn.locked()


def test_a_writer_goes_on_without_a_turn_that_never_comes(monkeypatch):
    monkeypatch.setattr(write_lock, "PATIENCE_SECONDS", 0.01)
    written = []

    def write():
        with turn_to_write():
            written.append(connection.vendor)

    with turn_to_write():
        (other := Thread(target=write)).start()
        other.join()
        assert written and write_lock._turn.locked()
