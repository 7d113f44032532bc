"""How easy the 1991 grand prize is to win against judges who cannot tell."""

from functools import lru_cache
from typing import NamedTuple

RANKS_DRAWN = 1_000_000
MOST_CONTESTS = 10_000
FEWEST_CONTESTS = 100


class Chances(NamedTuple):
    grand_prize: float
    tie_for_first: float


@lru_cache(maxsize=64)
def under_random_ballots(programs: int, humans: int, judges: int) -> Chances | None:
    """By seeded simulation. None for a contest too large to simulate in a moment."""
    import numpy as np

    players = programs + humans
    contests = min(MOST_CONTESTS, RANKS_DRAWN // (players * judges))
    if contests < FEWEST_CONTESTS:
        return None
    ranks = np.broadcast_to(np.arange(players), (contests, judges, players))
    medians = np.median(np.random.default_rng(1991).permuted(ranks, axis=2), axis=1)
    best = medians[:, :programs].min(axis=1)
    prizes = best < medians[:, programs:].max(axis=1)
    ties = (medians[:, :programs] == best[:, None]).sum(axis=1) > 1
    return Chances(float(prizes.mean()), float(ties.mean()))
