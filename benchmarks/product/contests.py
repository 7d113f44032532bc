"""Contests of simulated people, written straight into the database as if they had been played."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import timedelta
from itertools import count
from pathlib import Path
from random import Random

from django.contrib.auth.models import User
from django.utils import timezone

from benchmarks.product.words import sentence
from contest.audit.actions import Action
from contest.clock import unix_ms
from contest.contests import create_contest
from contest.models import AuditEvent, Contest, Participant, Role, Stage
from contest.people import add_participants
from judging.design import opening
from judging.design.file import create_from_file, read_study_file
from judging.keys import log
from judging.models import (
    AbuseReport,
    Answer,
    Ballot,
    Consent,
    Conversation,
    Ending,
    Game,
    Member,
    OpenStudy,
    Pairing,
    Response,
    Round,
    Score,
    Verdict,
    VoidCode,
)
from judging.rounds.seating import seat_at_tables
from judging.schedule.drawing import draw_schedule
from judging.selection import asking, scoring
from judging.selection.lists import ListedQuestion

EXPERIMENT = Path(__file__).with_name("experiment.toml")
ROUND = timedelta(minutes=5)
KEY_MS, THINKING_MS = 150, 2_000
QUESTIONS, SCORERS = 20, 4


def drafted_contest(owner: User, judges: int, name: str, format_key: str = "loebner") -> Contest:
    contest = create_contest(owner, name=name, format_key=format_key)
    for role in Role:
        names = [f"{role.label} {n + 1}" for n in range(judges)]
        add_participants(contest, owner, role, names, simulated=role != Role.PROGRAM)
    return contest


def played_contest(
    owner: User, judges: int, lines: int, random: Random, format_key: str = "loebner"
) -> Contest:
    """Revealed, with every verdict and ballot."""
    contest = drafted_contest(owner, judges, f"Class of {judges}", format_key)
    draw_schedule(contest, owner)
    _play(contest, lines, random)
    return contest


def open_study(owner: User, games: int, lines: int, random: Random) -> OpenStudy:
    """Revealed. Five programs, four games for each person, and one game in thirty void."""
    file = read_study_file(EXPERIMENT.read_text(), EXPERIMENT.name)
    file.least_messages = min(file.least_messages, lines // 2)
    study = create_from_file(owner, file)
    contest, conditions = study.contest, study.design.condition_names
    programs = list(contest.participants.all())
    opening.open_study(contest, owner)
    study.refresh_from_db()
    people = Participant.objects.bulk_create(
        Participant(contest=contest, role=Role.JUDGE, name=f"Person {n + 1}", simulated=True)
        for n in range(games // 2)
    )
    finished = {"step": "done", "ending": Ending.FINISHED, "ended_at": timezone.now()}
    members = Member.objects.bulk_create(
        Member(
            study=study,
            participant=one,
            recruitment_id=str(one.pk),
            condition=conditions[len(conditions) * n // len(people)],
            games_begun=4,
            **finished,
        )
        for n, one in enumerate(people)
    )
    wordings = {name: study.wording_for(name) for name in conditions}
    Consent.objects.bulk_create(
        Consent(member=member, wording=wordings[member.condition]) for member in members
    )
    Response.objects.bulk_create(_responses(study, members, random))
    rounds = Round.objects.bulk_create(
        Round(contest=contest, rules=contest.rules, number=n + 1) for n in range(2 * len(people))
    )
    seat_at_tables(
        [
            (round_, people[n // 2], [random.choice(programs), people[n // 2 - 1 - n % 2]])
            for n, round_ in enumerate(rounds)
        ]
    )
    played = Game.objects.bulk_create(
        Game(study=study, round=round_, condition=members[n // 2].condition, is_settled=True)
        for n, round_ in enumerate(rounds)
    )
    AbuseReport.objects.bulk_create(
        AbuseReport(game=game, reporter=member, text=sentence(random))
        for game, member in zip(played[::4], members[::2], strict=False)
    )
    Pairing.objects.filter(round__in=rounds[3::30]).update(void_code=VoidCode.JUDGE_LEFT)
    _play(contest, lines, random)
    return study


def _responses(study: OpenStudy, members: Sequence[Member], random: Random) -> Iterator[Response]:
    """One person in twenty fails the attention check."""
    age, check = ({"name": one.name, "wording": one.text} for one in study.design.questions)
    for n, member in enumerate(members):
        years, fails = random.randint(18, 70), n % 20 == 3
        yield Response(member=member, value=years, number=years, **age)
        yield Response(member=member, value="1" if fails else "2", fails_check=fails, **check)


def add_selection(contest: Contest, owner: User, random: Random) -> None:
    """Every program has answered, and all scorers but the first have finished."""
    listed = [ListedQuestion(1, "", sentence(random)) for _ in range(QUESTIONS)]
    asking.set_questions(contest, owner, listed, 60)
    selection = contest.selection
    scoring.add_scorers(selection, owner, [f"Scorer {n + 1}" for n in range(SCORERS)])
    entrants = list(selection.entrants())
    answers = Answer.objects.bulk_create(
        Answer(question=question, entry=entry, text=sentence(random))
        for question in selection.questions.all()
        for entry in entrants
    )
    Score.objects.bulk_create(
        Score(scorer=scorer, answer=answer, points=random.randrange(3))
        for scorer in selection.scorers.all()[1:]
        for answer in answers
    )


def type_into(conversation_id: int, lines: int, began_ms: int, random: Random) -> None:
    """The judge and the partner take turns, key by key."""
    seqs, at_ms = [count(1), count(1)], began_ms
    for first in range(0, lines, 20):
        edits = []
        for line in range(first, min(first + 20, lines)):
            at_ms += THINKING_MS
            for at, key in enumerate([*sentence(random), ""]):
                at_ms += KEY_MS
                place = (conversation_id, line % 2, next(seqs[line % 2]), at, 0)
                edits.append(log.LoggedEdit(*place, key, not key, at_ms, at_ms, at_ms, False))
        log.append(edits)


def _play(contest: Contest, lines: int, random: Random) -> None:
    ended = timezone.now() - ROUND
    contest.rounds.update(started_at=ended - ROUND, ends_at=ended, closed_at=ended)
    panes = Conversation.objects.filter(pairing__round__contest=contest)
    conversations = list(panes.select_related("pairing", "partner"))
    for conversation in conversations:
        type_into(conversation.pk, lines, unix_ms(ended - ROUND), random)

    def humanness(pane: Conversation) -> float:
        is_program = pane.partner.role == Role.PROGRAM
        return random.gauss(-0.3 * (pane.partner_id % 5) if is_program else 0.3)

    ranked = sorted(conversations, key=humanness, reverse=True)
    verdicts = Verdict.objects.bulk_create(_verdicts(ranked, random))
    if contest.format.ballot:
        Ballot.objects.bulk_create(_ballots(ranked))
    AuditEvent.objects.bulk_create(
        AuditEvent(contest=contest, action=Action.GAVE_VERDICT.code, details={"round": 1})
        for _ in verdicts
    )
    contest.stage = Stage.REVEALED
    contest.save(update_fields=["stage"])


def _verdicts(most_human_first: Sequence[Conversation], random: Random) -> Iterator[Verdict]:
    chosen = {pane.pairing_id: pane.side for pane in reversed(most_human_first)}
    for pairing_id, side in sorted(chosen.items()):
        yield Verdict(
            pairing_id=pairing_id,
            version=1,
            human_sides=[side],
            confidence=random.randrange(50, 101, 10),
            reason=sentence(random),
        )


def _ballots(most_human_first: Sequence[Conversation]) -> Iterable[Ballot]:
    ballots: dict[int, Ballot] = {}
    for pane in most_human_first:
        judge_id = pane.pairing.judge_id
        if judge_id not in ballots:
            ballots[judge_id] = Ballot(judge_id=judge_id, version=1, order=[])
        ballots[judge_id].order.append(pane.key)
    return ballots.values()
