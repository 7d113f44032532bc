from unittest.mock import Mock

import pytest

from bots import llm
from bots.engine import Talk
from bots.errors import UserError
from contest.entries.records import Ledger, RecordedTalk, tokens_spent
from tests.factories import make_contest, seats_of
from tests.fake_model import failure


def test_the_cap_counts_every_conversation_and_stops_the_next_request(db, fake_model):
    entry = seats_of(make_contest(engine="llm"))[2]
    bot, ledger = llm.load(None, None, {"model": "tiny"}), Ledger(2)
    ledger.token_cap = 70
    first, second = (RecordedTalk(bot.talk(0), ledger, entry=entry, conversation=k) for k in "ab")
    first.reply("hi")
    ledger.retire(first)
    second.reply("hi")
    with pytest.raises(UserError, match="used its 70 tokens"):
        second.reply("hi")
    ledger.save()
    assert (len(fake_model.requests), tokens_spent(entry)) == (2, 70)
    assert [one.settings["model"] for one in entry.appearances.all()] == ["tiny", "tiny"]


def test_a_fault_stands_until_the_next_good_reply_and_stays_on_record(fake_model):
    ledger = Ledger(2)
    talk = RecordedTalk(llm.load(None, None, {"model": "tiny"}).talk(0), ledger)
    fake_model.script.append(failure(401))
    with pytest.raises(UserError):
        talk.reply("hi")
    assert "401" in ledger.fault
    talk.reply("hi")
    assert (ledger.fault, talk.appearance.failures, talk.appearance.replies) == ("", 1, 1)
    assert "401" in talk.appearance.fault


@pytest.mark.parametrize("in_trial", [False, True])
def test_a_bot_keeps_what_it_learned_only_from_a_real_round(in_trial):
    talk = Mock(Talk, account=None)
    RecordedTalk(talk, Ledger(2), in_trial=in_trial).finish()
    assert talk.finish.called != in_trial
