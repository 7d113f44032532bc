"""Parlour as it ships: private links, validation, and every key saved before it is shown."""

from django.contrib.auth.models import User
from django.utils import timezone
from msgspec.json import Decoder, encode

from benchmarks.relay.load import LINE_KEYS, End, NumberedKey, WrongKey
from benchmarks.relay.wire import Wire
from bots import protocol
from contest.clock import now_ms
from contest.contests import create_contest, move_to_stage
from contest.models import Participant, Role, Stage
from judging.models import Conversation, Edit, Pairing, Round, RoundTyping
from judging.rounds.pacing import start_round

_decode = Decoder(protocol.ServerFrame).decode


class SeatEnd(End):
    def __init__(self, port: int, seat: Participant, conversation: str) -> None:
        super().__init__(Wire(port, seat.get_absolute_url()))
        self._conversation = conversation
        self.wire.send(encode(protocol.Hello(protocol.VERSION, now_ms())))

    def frame_of(self, number: int, key: str) -> bytes:
        if key == protocol.RETURN:
            return encode(protocol.EndLine(self._conversation, number, now_ms()))
        at = number % LINE_KEYS - 1
        return encode(protocol.Edit(self._conversation, number, now_ms(), at, text=key))

    def key_in(self, message: bytes) -> NumberedKey | None:
        frame = _decode(message)
        if isinstance(frame, protocol.Key):
            if frame.conversation != self._conversation:
                raise WrongKey(f"{frame} came to conversation {self._conversation}")
            return frame.n, frame.key
        if isinstance(frame, protocol.Ping):
            self.wire.send(encode(protocol.Pong(frame.id, now_ms())))
        elif isinstance(frame, protocol.Error):
            raise ConnectionError(frame.message)
        self.is_ready |= isinstance(frame, protocol.Open)
        return None


def connect(port: int, conversations: int, partners_port: int = 0) -> list[tuple[End, End]]:
    """Each judge gets one pane, not two, so that there are as many sockets as the peers have."""
    Edit.objects.all().delete()
    # Or the server would spend this trial on the typing of the last one.
    RoundTyping.objects.update(awaits_pooling=False)
    Round.objects.update(closed_at=timezone.now(), watched_at=None)
    organiser, _ = User.objects.get_or_create(username="benchmark")
    contest = create_contest(organiser, name="Benchmark", round_seconds=3_600, release_delay_ms=0)
    judges, partners = (
        Participant.objects.bulk_create(
            Participant(contest=contest, role=role, name=f"{role} {n}", simulated=True)
            for n in range(conversations)
        )
        for role in (Role.JUDGE, Role.CONFEDERATE)
    )
    round_ = contest.rounds.create(number=1, rules=contest.rules)
    pairings = Pairing.objects.bulk_create(Pairing(round=round_, judge=judge) for judge in judges)
    panes = Conversation.objects.bulk_create(
        Conversation(pairing=pairing, partner=partner, side="left")
        for pairing, partner in zip(pairings, partners, strict=True)
    )
    move_to_stage(contest, Stage.PLAYING)
    start_round(contest, 1, organiser)
    return [
        (
            SeatEnd(port, pane.pairing.judge, pane.key),
            SeatEnd(partners_port or port, pane.partner, pane.key),
        )
        for pane in panes
    ]


def count_saved() -> int:
    return Edit.objects.count()
