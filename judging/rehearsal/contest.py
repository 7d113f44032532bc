"""Setting a rehearsal up, playing it, and counting what came through."""

import asyncio
from collections import defaultdict
from dataclasses import dataclass
from functools import partial
from itertools import cycle

from django.conf import settings
from django.contrib.auth.models import User

from bots.chat import Chat
from bots.client import SeatClient
from bots.engine import BUILT_INS, Progress
from bots.errors import UserError
from bots.protocol import Line
from contest.contests import create_contest
from contest.entries.host import host_entries
from contest.models import Contest, Participant, Role
from contest.people import add_participants
from judging import log
from judging.models import Author, Conversation, Edit, Pairing
from judging.rehearsal.guest import Guest, interview
from judging.rehearsal.people import ANSWERS, QUESTIONS, judge_at_random, keep_typing
from judging.rehearsal.server import ThrowawayServer
from judging.release import lines_seen
from judging.rounds import draw_schedule

SETTLING_SECONDS = 10
GUEST = "Guest"


@dataclass
class Tally:
    pairings: int
    verdicts: int
    edits_sent: int
    edits_stored: int
    edits_delivered: int
    garbled_conversations: int
    kills: int
    guest_lines: list[str] | None = None

    @property
    def is_flawless(self) -> bool:
        all_there = self.edits_sent == self.edits_stored == self.edits_delivered
        return all_there and self.verdicts == self.pairings and not self.garbled_conversations


def rehearse(size: int, seconds: int, kills: int, progress: Progress, command: str = "") -> Tally:
    """With a command, the first program's seat is given to it."""
    BUILT_INS["megahal"].engine.prepare(settings.BOT_HOME, lambda _, note: progress(0, note))
    contest = _set_up(size, seconds, with_guest=bool(command))
    guest = Guest(command, contest.participants.get(name=GUEST)) if command else None
    people = list(contest.participants.filter(simulated=True))
    server = ThrowawayServer()
    try:
        chats = asyncio.run(_play(people, server, size, seconds, kills, progress, guest))
    except* UserError as errors:
        raise errors.exceptions[0] from None
    finally:
        server.stop()
    # Only the guest knows what it sent and read, so its conversations are left out of the counts.
    uncounted = guest.conversations if guest else []
    counted = {chat for chat in chats if chat.id not in uncounted}
    return Tally(
        pairings=Pairing.objects.exclude(round__closed_at=None).count(),
        verdicts=Pairing.objects.exclude(verdicts=None).count(),
        edits_sent=sum(chat.seq for chat in counted),
        edits_stored=Edit.objects.exclude(conversation__key__in=uncounted).count(),
        edits_delivered=sum(chat.cursor for chat in counted),
        garbled_conversations=_count_garbled(counted),
        kills=server.kills,
        guest_lines=guest.lines_received(chats) if guest else None,
    )


def _set_up(size: int, seconds: int, with_guest: bool) -> Contest:
    organiser = User.objects.create_user("rehearsal")
    contest = create_contest(organiser, name="Rehearsal", round_seconds=seconds, self_paced=True)
    for role in (Role.JUDGE, Role.CONFEDERATE):
        names = [f"{role.label} {n + 1}" for n in range(size)]
        add_participants(contest, organiser, role, names, simulated=True)
    # Only those that are ready, since preparing one can take longer than the rehearsal.
    engines = [
        key
        for key, bot in BUILT_INS.items()
        if not (bot.plays_a_person or bot.remote) and bot.engine.is_prepared(settings.BOT_HOME)
    ]
    if with_guest:
        add_participants(contest, organiser, Role.PROGRAM, [GUEST])
    for n, engine in zip(range(with_guest, size), cycle(engines), strict=False):
        add_participants(contest, organiser, Role.PROGRAM, [f"Program {n + 1}"], engine=engine)
    draw_schedule(contest, organiser)
    return contest


async def _play(
    people: list[Participant],
    server: ThrowawayServer,
    size: int,
    seconds: int,
    kills: int,
    progress: Progress,
    guest: Guest | None,
) -> set[Chat]:
    chats: set[Chat] = set()
    under_way = asyncio.Event()

    async def play(lines: list[str], own_chats: list[Chat], chat: Chat) -> None:
        chats.add(chat)
        own_chats.append(chat)
        under_way.set()
        rounds_begun = len({one.id for one in chats}) / (2 * size)
        progress((rounds_begun - 1 / (2 * size)) / size, "Playing")
        faces_guest = guest and chat.id in guest.conversations
        await (interview(chat) if faces_guest else keep_typing(chat, lines))

    async with asyncio.TaskGroup() as tasks:
        seats = [tasks.create_task(host_entries(server.url, on_chat=chats.add))]
        if guest:
            seats.append(tasks.create_task(guest.attend(server.url)))
        judges = []
        for person in people:
            link = server.url + person.get_absolute_url()
            own_chats: list[Chat] = []
            lines = QUESTIONS if person.role == Role.JUDGE else ANSWERS
            client = SeatClient(link, partial(play, lines, own_chats))
            seats.append(tasks.create_task(client.run()))
            if person.role == Role.JUDGE:
                judges.append(tasks.create_task(judge_at_random(link, client, own_chats)))

        await under_way.wait()
        await server.kill_repeatedly(kills, size * seconds / (kills + 1))
        await asyncio.wait(judges)
        for _ in range(SETTLING_SECONDS * 10):
            if all(chat.closed and not chat.outbox for chat in chats):
                break
            await asyncio.sleep(0.1)
        for seat in seats:
            seat.cancel()
    return chats


def _count_garbled(chats: set[Chat]) -> int:
    """Conversations in which what was typed, what was stored and what was read are not the same."""

    def texts(lines: list[Line], mine: bool) -> tuple[str, ...]:
        return tuple(line.text for line in lines if line.mine == mine)

    versions: defaultdict[tuple[str, Author], set[tuple[str, ...]]] = defaultdict(set)
    for chat in chats:
        me, them = (Author.JUDGE, Author.PARTNER) if chat.side else (Author.PARTNER, Author.JUDGE)
        versions[chat.id, me].add(texts(chat.paper.lines, mine=True))
        versions[chat.id, them].add(texts(chat.paper.lines, mine=False))
    keys = dict(
        Conversation.objects.filter(key__in={chat.id for chat in chats}).values_list("pk", "key")
    )
    for (pk, author), edits in log.read(keys).items():
        versions[keys[pk], Author(author)].add(texts(lines_seen(edits, []), mine=True))
    return len({key for (key, _), texts_seen in versions.items() if len(texts_seen) > 1})
