"""The conversations that a judge may look back on while deciding."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from django.core.cache import cache
from django.db.models import Count

from bots.protocol import Row
from contest.models import Participant
from judging.keys import log
from judging.keys.release import Release, seen_from_seat
from judging.models import Author, Conversation, Edit

REMEMBERED_SECONDS = 12 * 3600


@dataclass
class SeenPane:
    """Holds no more than the judge has already seen, so no template can let anything slip."""

    side: str
    lines: list[Row]


def transcripts_for(judge: Participant, conversations: Sequence[Conversation]) -> list[SeenPane]:
    """What each verdict's page replays is remembered for the ballot, which all open at once.

    The log only grows or is erased, so a count of edits says whether a replay is still true.
    """
    edits = Edit.objects.filter(conversation__in=conversations)
    counts = dict(edits.values_list("conversation").annotate(Count("seq")))
    versions = {one.pk: (one.key, counts.get(one.pk)) for one in conversations}
    replayed = cache.get(f"transcripts-{judge.pk}", {})
    missing = [one for one in conversations if versions[one.pk] not in replayed]
    for one, rows in zip(missing, rows_seen_by_judges(missing), strict=True):
        replayed[versions[one.pk]] = rows
    cache.set(f"transcripts-{judge.pk}", replayed, REMEMBERED_SECONDS)
    return [SeenPane(one.side, replayed[versions[one.pk]]) for one in conversations]


def rows_seen_by_judges(conversations: Sequence[Conversation]) -> Iterator[list[Row]]:
    streams = log.read([one.pk for one in conversations])
    for one in conversations:
        rules = one.pairing.round.rules
        release = Release(rules.release_delay_ms, rules.whole_messages)
        theirs = release.keys_of_all(streams[one.pk, Author.PARTNER])
        seen = seen_from_seat(streams[one.pk, Author.JUDGE], theirs, rules.whole_messages)
        yield seen.screen.rows
