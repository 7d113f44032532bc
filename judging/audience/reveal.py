"""Who was who, for the audience. Programs are named, and people are not."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from contest.models import Contest, Role, Stage
from judging.audience.programme import table_numbers
from judging.recall import Outcome, outcomes_in


@dataclass
class Reveal:
    rounds: list[tuple[int, list[tuple[int, list[Outcome]]]]]
    """Each round's number and tables; each table's number and panes."""
    tallies: list[tuple[str, int, int]]
    """Each program, how often it was taken for a human, and how often it was judged."""


def reveal_of(contest: Contest) -> Reveal:
    assert contest.stage == Stage.REVEALED
    numbers = table_numbers(contest)
    rounds: defaultdict[int, defaultdict[int, list[Outcome]]] = defaultdict(
        lambda: defaultdict(list)
    )
    passed: Counter[str] = Counter()
    judged: Counter[str] = Counter()
    for outcome in outcomes_in(contest):
        pairing, partner = outcome.conversation.pairing, outcome.conversation.partner
        rounds[pairing.round.number][numbers[pairing.judge_id]].append(outcome)
        if partner.role == Role.PROGRAM and outcome.taken_for_human is not None:
            judged[partner.name] += 1
            passed[partner.name] += outcome.taken_for_human
    return Reveal(
        [(number, sorted(tables.items())) for number, tables in rounds.items()],
        [(name, passed[name], judged[name]) for name in sorted(judged)],
    )
