"""Strengths from wins and losses, where they are finite. `wins[a, b]` is how often a beat b."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from analysis.rankings.maths.distributions import ALPHA
from analysis.rankings.maths.rates import Interval

Floats = NDArray[np.float64]

RESAMPLES = 1000
RESAMPLES_AT_ONCE = 100
FEWEST_JUDGES = 10
MOST_PLAYERS_RESAMPLED = 40
MOST_STEPS = 200


def wins_in(orders: Iterable[Sequence[int]], size: int) -> Floats:
    """Each order lists players by number, and each of them beats all that follow."""
    by_length = defaultdict(list)
    for order in orders:
        by_length[len(order)].append(order)
    wins = np.zeros(size * size)
    for length, alike in by_length.items():
        stack = np.array(alike)
        for place in range(length - 1):
            pairs = stack[:, place, None] * size + stack[:, place + 1 :]
            wins += np.bincount(pairs.ravel(), minlength=len(wins))
    wins[:: size + 1] = 0
    return wins.reshape(size, size)


def chains(wins: Floats) -> NDArray[np.bool_]:
    """Whether a chain of wins leads from each player to each other. It works on a stack too."""
    size = wins.shape[-1]
    reach = (wins > 0) | np.eye(size, dtype=bool)
    for _ in range(size.bit_length()):
        steps = reach.astype(np.float32)
        reach = steps @ steps > 0
    return reach


def comparable(wins: Floats) -> list[int]:
    """The largest group with chains of wins both ways between all its members, or nobody.

    Only within such a group is the likelihood greatest at finite strengths (Ford's condition).
    """
    reach = chains(wins)
    group = max((np.flatnonzero(row).tolist() for row in reach & reach.T), key=len, default=[])
    return group if len(group) > 1 else []


def strengths(wins: Floats) -> Floats | None:
    """The maximum-likelihood log strengths, with a mean of 0. None if they are not finite."""
    return _fit(wins[None], np.zeros(len(wins)))[0] if chains(wins).all() else None


def intervals(by_judge: Iterable[Floats], estimate: Floats) -> dict[int, Interval]:
    """By player: percentile intervals from resampling whole judges, whose answers hang together.

    A player who too often has no finite strength gets none, and no part in fixing the others' zero.
    """
    if (size := len(estimate)) > MOST_PLAYERS_RESAMPLED:
        return {}
    flat = np.array([wins.ravel() for wins in by_judge])
    if (judges := len(flat)) < FEWEST_JUDGES:
        return {}
    random, whole = np.random.default_rng(0), flat.sum(axis=0).reshape(size, size)
    anchor = int(np.minimum(whole.sum(axis=0), whole.sum(axis=1)).argmax())
    batches = []
    for _ in range(RESAMPLES // RESAMPLES_AT_ONCE):
        draws = random.integers(judges, size=(RESAMPLES_AT_ONCE, judges))
        weights = np.array([np.bincount(draw, minlength=judges) for draw in draws], dtype=float)
        batches.append(_fit_around(anchor, (weights @ flat).reshape(-1, size, size), estimate))
    fits = np.concatenate(batches)
    steadiest = np.argsort(np.isnan(fits).sum(axis=0), kind="stable").tolist()
    for players in (steadiest[:count] for count in range(size, 1, -1)):
        finite = fits[~np.isnan(fits[:, players]).any(axis=1)][:, players]
        # A resample with no answer might lie beyond either end, so it counts against both.
        if (depth := round(RESAMPLES * ALPHA / 2) - (RESAMPLES - len(finite))) > 0:
            finite += estimate[players].mean() - finite.mean(axis=1, keepdims=True)
            lows, highs = np.sort(finite, axis=0)[[depth - 1, -depth]].tolist()
            return dict(zip(players, zip(lows, highs, strict=True), strict=True))
    return {}


def _fit_around(anchor: int, wins: Floats, start: Floats) -> Floats:
    """NaN for a player with no chains of wins both ways to the anchor."""
    reach = chains(wins)
    linked = reach[:, anchor] & reach[:, :, anchor]
    wins = wins * (linked[:, :, None] & linked[:, None, :])
    # One win and one loss against the anchor alone keep such a player finite, and move nobody.
    wins[:, anchor] += ~linked
    wins[:, :, anchor] += ~linked
    return np.where(linked, _fit(wins, start), np.nan)


def _fit(wins: Floats, start: Floats) -> Floats:
    """Newton's method on a stack of tables, halving any step that lowers the likelihood."""
    games, won = wins + wins.swapaxes(1, 2), wins.sum(axis=2)
    found = np.tile(start, (len(wins), 1))
    for _ in range(MOST_STEPS):
        chance = _chances(found)
        weight = games * chance * chance.swapaxes(1, 2)
        # Adding 1 throughout makes the matrix invertible, and holds the mean at 0.
        curvature = weight.sum(axis=2)[..., None] * np.eye(len(start)) - weight + 1
        slope = won - (games * chance).sum(axis=2)
        step = np.linalg.solve(curvature, slope[..., None])[..., 0]
        longest = np.abs(step).max(axis=1, keepdims=True)
        if (longest < 1e-7).all():
            return found + step
        step /= np.maximum(longest / 2, 1)
        floor = _likelihood(wins, chance) * (1 + 1e-12)
        while (worse := _likelihood(wins, _chances(found + step)) < floor).any():
            step[worse] /= 2
        found += step
    raise ArithmeticError("the Bradley-Terry fit did not settle")


def _chances(found: Floats) -> Floats:
    power = np.exp(found)
    return power[:, :, None] / (power[:, :, None] + power[:, None, :])


def _likelihood(wins: Floats, chance: Floats) -> Floats:
    return (wins * np.log(chance)).sum(axis=(1, 2))
