"""A bootstrap interval for Fleiss' kappa, by Parlour and by statsmodels, on the same ratings."""

import json
from argparse import ArgumentParser
from collections.abc import Callable
from statistics import median
from time import perf_counter

import numpy as np

from analysis.agreement.fleiss import fleiss_kappa
from analysis.agreement.ratings import Integers, Ratings

CATEGORIES = ("IN", "IR", "LP", "NONE", "PO", "RD", "TC")
SHARES = (0.01, 0.08, 0.01, 0.78, 0.01, 0.06, 0.05)
ACCURACY = 0.8
RESAMPLES = 1000

Interval = tuple[float, float] | None


def simulated_ratings(items: int, raters: int, seed: int = 0) -> Integers:
    """Raters who mostly see an item's true category, and otherwise pick any."""
    random = np.random.default_rng(seed)
    truth = random.choice(len(CATEGORIES), size=(items, 1), p=SHARES)
    slips = random.integers(len(CATEGORIES), size=(items, raters))
    return np.where(random.random((items, raters)) < ACCURACY, truth, slips)


def by_parlour(codes: Integers) -> Interval:
    return fleiss_kappa(Ratings(codes, CATEGORIES), resamples=RESAMPLES).interval


def by_statsmodels(codes: Integers) -> Interval:
    """As a careful user would: votes are counted once, and only their rows are resampled."""
    from statsmodels.stats import inter_rater

    votes, _ = inter_rater.aggregate_raters(codes, n_cat=len(CATEGORIES))
    random, items = np.random.default_rng(0), len(votes)
    kappas = [
        inter_rater.fleiss_kappa(votes.take(random.integers(items, size=items), axis=0))
        for _ in range(RESAMPLES)
    ]
    low, high = np.quantile(kappas, [0.025, 0.975])
    return float(low), float(high)


def timed(method: Callable[[Integers], Interval], codes: Integers) -> tuple[float, Interval]:
    start = perf_counter()
    interval = method(codes)
    return perf_counter() - start, interval


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--items", type=int, default=100_000)
    parser.add_argument("--raters", type=int, default=5)
    parser.add_argument("--turns", type=int, default=3, help="the median of this many is given")
    parser.add_argument("--json", action="store_true", help="print one JSON document")
    options = parser.parse_args()

    codes = simulated_ratings(options.items, options.raters)
    methods = {"parlour": by_parlour, "statsmodels": by_statsmodels}
    try:
        for method in methods.values():
            method(codes[:100])
    except ModuleNotFoundError:
        parser.exit(1, "This needs statsmodels: pip install -e '.[bench]'\n")
    turns = [
        {name: timed(method, codes) for name, method in methods.items()}
        for _ in range(options.turns)
    ]
    seconds = {name: median(turn[name][0] for turn in turns) for name in methods}
    intervals = {name: turns[0][name][1] for name in methods}
    ratio = round(seconds["statsmodels"] / seconds["parlour"], 1)
    if options.json:
        size = {"items": options.items, "raters": options.raters, "resamples": RESAMPLES}
        results = {"seconds": seconds, "intervals": intervals}
        print(json.dumps(size | results | {"ratios": {"statsmodels_bootstrap": ratio}}))
    else:
        for name in methods:
            print(f"{name:<12}{seconds[name]:8.3f} s   {np.round(intervals[name] or [], 4)}")
        print(f"Parlour is {ratio} times as fast.")


if __name__ == "__main__":
    main()
