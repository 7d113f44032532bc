import json
from random import Random

from django.contrib.auth.models import User

from analysis.log import log_lines
from benchmarks.product.contests import played_contest
from judging.keys import log
from judging.models import Conversation, Edit

TEXTS = ["a", "", '"', "\\", "[1]", "null", "é", "😀", "\u2028", "\t", "7"]


def test_every_edit_is_read_back_whole_and_written_in_order_of_time(db):
    random = Random(1)
    contest = played_contest(User.objects.create_user("Ada"), 1, 0, random)
    pane = Conversation.objects.earliest("pk")
    edits = []
    for author in (0, 1):
        times = sorted(random.choices(range(2**41, 2**41 + 20), k=40))
        for seq, typed_ms in enumerate(times, 1):
            ends_line, late, composing = (random.random() < 0.3 for _ in range(3))
            change = (random.randrange(9), random.randrange(3), random.choice(TEXTS), ends_line)
            clocks = (typed_ms - 7, typed_ms, typed_ms + 3)
            edits.append(log.LoggedEdit(pane.pk, author, seq, *change, *clocks, late, composing))
    log.append(random.sample(edits, len(edits)))

    assert repr(dict(log.read([pane.pk]))) == repr(
        {(pane.pk, 0): edits[:40], (pane.pk, 1): edits[40:]}
    )
    lines = b"".join(log_lines(contest)).splitlines()
    assert [line.decode() for line in lines if b'"seq"' in line] == [
        json.dumps(record_of(edit), separators=(",", ":"), ensure_ascii=False)
        for edit in Edit.objects.order_by("typed_ms", "author", "seq")
    ]


def record_of(edit):
    fields = ("seq", "at", "deleted", "text", "typed_ms", "sent_ms", "received_ms", "late")
    return {
        "type": "end_line" if edit.ends_line else "edit",
        "conversation": edit.conversation.key,
        "author": ["judge", "partner"][edit.author],
        **{name: getattr(edit, name) for name in fields},
        **({"composing": True} if edit.composing else {}),
    }
