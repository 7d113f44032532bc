"""Drawing a program and a human for each judge in each round."""

from collections import Counter
from collections.abc import Iterator
from itertools import count, islice
from math import lcm
from random import Random
from typing import NamedTuple

from contest.schedule.squares import orthogonal_array

SEARCH_BUDGET_PAIRINGS = 4_000


class Meeting(NamedTuple):
    round: int
    judge: int
    program: int
    human: int


def draw_pairs(
    judges: int, programs: int, humans: int, seed: int, *, multi_seat: bool
) -> list[Meeting]:
    """Every judge meets every program once, with humans spread as evenly as they can be.

    `multi_seat` says that every program can hold several conversations at once.
    """
    random = Random(seed)
    if judges == programs == humans and (rows := orthogonal_array(judges)):
        meetings = [Meeting(*row) for row in rows]
    else:
        at_once = min(judges, humans, judges if multi_seat else programs)
        meetings = _draw_by_search(judges, programs, humans, at_once, random)
    judge, program, human = (random.sample(range(n), n) for n in (judges, programs, humans))
    return sorted(
        Meeting(m.round, judge[m.judge], program[m.program], human[m.human]) for m in meetings
    )


def _draw_by_search(
    judges: int, programs: int, humans: int, at_once: int, random: Random
) -> list[Meeting]:
    # The cycle is already as even as can be for judges and humans, but may always set a program
    # against the same human. A rival that mends that wins only if it is as even in the rest.
    pairs = zip(_cycle(judges, programs), _cycle(judges, humans), strict=False)
    cycled = [
        Meeting(index // at_once, index % judges, program, human)
        for index, (program, human) in enumerate(islice(pairs, judges * programs))
    ]
    attempts = min(40, 1 + SEARCH_BUDGET_PAIRINGS // len(cycled))
    rivals = [_rematch_humans(cycled, humans, at_once, random) for _ in range(attempts)]
    return min([cycled, *rivals], key=_unevenness)


def _cycle(judges: int, others: int) -> Iterator[int]:
    """Partners for judges taken in turn, skipping one whenever the pairs would begin to repeat."""
    return ((turn + turn // lcm(judges, others)) % others for turn in count())


def _rematch_humans(
    meetings: list[Meeting], humans: int, at_once: int, random: Random
) -> list[Meeting]:
    # Imported here because they are slow to load, and every page imports this module.
    import numpy as np
    from scipy.optimize import linear_sum_assignment

    noise = np.random.default_rng(random.getrandbits(32))
    met_judge = np.zeros((max(m.judge for m in meetings) + 1, humans))
    met_program = np.zeros((max(m.program for m in meetings) + 1, humans))
    rematched = []
    for start in range(0, len(meetings), at_once):
        batch = meetings[start : start + at_once]
        cost = (
            met_judge[[m.judge for m in batch]] * 1e8
            + met_judge.sum(axis=0) * 1e4
            + met_program[[m.program for m in batch]]
            + noise.random((len(batch), humans))
        )
        for meeting, human in zip(batch, linear_sum_assignment(cost)[1].tolist(), strict=True):
            met_judge[meeting.judge, human] += 1
            met_program[meeting.program, human] += 1
            rematched.append(meeting._replace(human=human))
    return rematched


def _unevenness(meetings: list[Meeting]) -> list[int]:
    tallies = (
        Counter((m.judge, m.human) for m in meetings),
        Counter(m.human for m in meetings),
        Counter((m.program, m.human) for m in meetings),
    )
    return [sum(times**2 for times in tally.values()) for tally in tallies]
