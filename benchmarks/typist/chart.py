"""Draws real and simulated gaps between keys."""

from pathlib import Path

import numpy as np
from matplotlib import rc_context
from matplotlib.figure import Figure

from benchmarks.typist.features import PAUSE, Array
from benchmarks.typist.samples import Sample
from bots.typist import RETURN
from bots.typist.figures import TICK

REAL, SIMULATED = "#b9c0c9", "#b3401f"


def draw(path: Path, real: list[Sample], simulated: list[Sample]) -> None:
    # Bins hold whole ticks: others would show a comb that is only the keyboard's timer.
    edges = (np.unique(np.geomspace(2, PAUSE / TICK, 44).round()) - 0.5) * TICK * 1000
    figure = Figure(figsize=(7.5, 3.4), layout="constrained")
    axes = figure.subplots()
    axes.stairs(_density(real, edges), edges, fill=True, color=REAL, label="Real confederates")
    label = "Simulated, not fitted to\nthe same rounds"
    axes.stairs(_density(simulated, edges), edges, color=SIMULATED, linewidth=2, label=label)
    ticks = [15, 30, 60, 125, 250, 500, 1000, 2000]
    axes.set_xscale("log")
    axes.set_xticks(ticks, map(str, ticks))
    axes.set(xlabel="Gap between keys (ms)", ylabel="Share of gaps per doubling")
    axes.minorticks_off()
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(frameon=False)
    with rc_context({"svg.hashsalt": "typist", "svg.fonttype": "none"}):
        figure.savefig(path, metadata={"Date": None, "Creator": None})


def _density(samples: list[Sample], edges: Array) -> Array:
    gaps = [
        stroke.delay * 1000
        for sample in samples
        for line in sample.lines
        for stroke in line
        if stroke.delay and stroke.key != RETURN
    ]
    return np.histogram(np.log2(gaps), np.log2(edges), density=True)[0]
