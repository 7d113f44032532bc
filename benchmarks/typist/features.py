"""What a suspicious judge might measure in a hundred keys."""

import warnings
from collections.abc import Iterator
from itertools import groupby
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bots.typist import BACKSPACE, RETURN, Stroke

WINDOW = 100
PAUSE = 2.0
"""Gaps this long are counted as pauses, and left out of the other timing features."""

Array = NDArray[Any]
Features = dict[str, float]
Measures = Iterator[tuple[str, Any]]


def measure(lines: list[list[Stroke]]) -> list[Features]:
    """The features of each whole window. One that a window does not define is NaN."""
    strokes = [stroke for line in lines for stroke in line if stroke.key != RETURN]
    windows = []
    for start in range(0, len(strokes) - WINDOW + 1, WINDOW):
        delays, keys = map(np.array, zip(*strokes[start : start + WINDOW], strict=True))
        delays[0] = 0
        gaps = np.where((delays > 0) & (delays < PAUSE), delays, np.nan)
        with warnings.catch_warnings(action="ignore", category=RuntimeWarning):
            windows.append(
                {
                    "pauses": float(np.sum(delays >= PAUSE)),
                    **dict(_shape(gaps[~np.isnan(gaps)])),
                    **dict(_rhythm(gaps)),
                    **dict(_contexts(gaps, keys)),
                    **dict(_corrections(gaps, keys)),
                }
            )
    return windows


def _shape(gaps: Array) -> Measures:
    shares = [0, 5, 10, 25, 50, 75, 90, 95, 100]
    at = dict(zip(shares, np.percentile(gaps, shares), strict=True))
    yield from ((f"gap p{share}", gap) for share, gap in at.items())
    yield "gap mean", gaps.mean()
    yield "gap deviation", gaps.std()
    yield "gap variation", gaps.std() / gaps.mean()
    yield "gap p95 / median", at[95] / at[50]
    yield "gap p5 / median", at[5] / at[50]
    yield "gap quartile range / median", (at[75] - at[25]) / at[50]
    yield "gap quartile skew", (at[75] + at[25] - 2 * at[50]) / (at[75] - at[25])
    for name, values in ("gap", gaps), ("log gap", np.log(gaps)):
        standard = (values - values.mean()) / values.std()
        yield f"{name} skew", np.mean(standard**3)
        yield f"{name} kurtosis", np.mean(standard**4)
    yield "log gap deviation", np.log(gaps).std()
    for limit in 30, 60, 100:
        yield f"share under {limit} ms", np.mean(gaps < limit / 1000)
    for limit in 300, 500, 1000:
        yield f"share over {limit} ms", np.mean(gaps > limit / 1000)
    yield "share near the median", np.mean(abs(gaps / at[50] - 1) < 0.2)
    ms = np.round(gaps * 1000)
    bins = np.unique(ms // 20, return_counts=True)[1] / len(ms)
    yield "entropy in 20 ms bins", -np.sum(bins * np.log(bins))
    yield "distinct whole ms", len(np.unique(ms)) / len(ms)
    for tick in 8, 10, 15.625:
        yield f"fit to a {tick} ms timer", np.mean(np.cos(2 * np.pi * ms / tick))


def _rhythm(gaps: Array) -> Measures:
    logs = np.log(gaps)
    centred = logs - np.nanmean(logs)
    for lag in 1, 2, 3, 5:
        together = np.nanmean(centred[lag:] * centred[:-lag])
        yield f"autocorrelation at {lag}", together / np.nanvar(logs)
    steps = np.diff(logs)
    yield "median step", np.nanmedian(abs(steps))
    yield "share of steps under 10 ms", np.mean(abs(np.diff(gaps)) < 0.01)
    turns = steps[1:] * steps[:-1]
    yield "share of turning points", np.mean(turns[~np.isnan(turns)] < 0)
    yield "spread of ten-key means", np.nanstd(np.nanmean(logs.reshape(-1, 10), axis=1))
    yield "second half against first", np.nanmean(logs[50:]) - np.nanmean(logs[:50])
    yield "longest quick run", max(_runs(gaps < np.nanmedian(gaps)), default=0)
    yield "mean burst", np.mean(_runs(gaps < 0.4))


def _contexts(gaps: Array, keys: Array) -> Measures:
    before = np.roll(keys, 1)
    is_letter = np.char.isalpha(keys) & (keys != BACKSPACE)
    in_word = is_letter & np.roll(is_letter, 1)
    is_left = np.isin(keys, list("qwertasdfgzxcvb"))
    is_mark = np.isin(keys, list(".,?!"))
    pairs = np.char.add(before, keys)
    places = {
        "word start": is_letter & (before == " "),
        "space": keys == " ",
        "capital": np.char.isupper(keys),
        "punctuation": is_mark,
        "after punctuation": np.roll(is_mark, 1),
        "doubled letter": in_word & (keys == before),
        "same hand": in_word & (is_left == np.roll(is_left, 1)),
        "common pair": np.isin(pairs, ["th", "he", "in", "er", "an", "re", "ou", "on"]),
    }
    usual = np.nanmedian(gaps[in_word])
    yield "gap in a word", usual
    yield "log deviation in a word", np.nanstd(np.log(gaps[in_word]))
    yield "log deviation at word start", np.nanstd(np.log(gaps[places["word start"]]))
    for name, where in places.items():
        yield f"{name} / in a word", np.nanmedian(gaps[where]) / usual
    yield "share of long gaps inside words", np.mean(in_word[gaps > 0.4])
    first, second = np.nonzero(np.triu(pairs[:, None] == pairs, 1))
    yield (
        "difference between repeats of a pair",
        np.nanmean(abs(np.log(gaps[first] / gaps[second]))),
    )


def _corrections(gaps: Array, keys: Array) -> Measures:
    erases = keys == BACKSPACE
    follows = np.roll(erases, 1)
    runs = _runs(erases)
    yield "BackSpace share", erases.mean()
    yield "corrections", len(runs)
    yield "mean erasure", np.mean(runs)
    yield "longest erasure", max(runs, default=0)
    yield "share of single erasures", np.mean(np.equal(runs, 1))
    yield "keys between corrections", np.mean(np.diff(np.flatnonzero(erases & ~follows)))
    places = {
        "before the last wrong key": ~erases & np.roll(erases, -1),
        "before a first BackSpace": erases & ~follows,
        "between BackSpaces": erases & follows,
        "after the last BackSpace": ~erases & follows,
    }
    for name, where in places.items():
        yield f"gap {name}", np.nanmedian(gaps[where])
        yield f"gap {name} / median", np.nanmedian(gaps[where]) / np.nanmedian(gaps)


def _runs(flags: Array) -> list[int]:
    return [len(list(run)) for flag, run in groupby(flags) if flag]
