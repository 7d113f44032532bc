"""Which figures a report has, and the numbers in each."""

from collections.abc import Mapping

from analysis.annotation.drawing import Figure
from analysis.annotation.report.results import StudyReport
from analysis.annotation.report.tables import marks, names_of

MAX_POINTS = 40
MAX_BARS = 12
LEGEND_CHARS = 22


def main_figure(results: StudyReport) -> Figure | None:
    """Each partner's DNC, beside its judges'."""
    pools = results.pools[:MAX_BARS]
    series: dict[str, list[int | float]] = {
        speaker: [pool.degrees.by_speaker[speaker].dnc or 0.0 for pool in pools]
        for speaker in ("Partner", "Judge")
        if speaker.lower() not in results.unrated_speakers
    }
    if not any(map(any, series.values())):
        return None
    is_one_contest = len({pool.edition for pool in pools}) == 1
    labels = [pool.player if is_one_contest else pool.title for pool in pools]
    part = f", first {MAX_BARS} rows" * (len(results.pools) > MAX_BARS)
    return Figure("degrees", f"Degree of non-cooperation{part}{marks(results)}", labels, series)


def structure_figures(results: StudyReport) -> list[Figure]:
    """The paper's Figures 2 to 5: for each program, both speakers' features."""
    figures = []
    for pool in results.pools:
        counts = {speaker: it.features for speaker, it in pool.degrees.by_speaker.items()}
        figures += _bars(pool.title + marks(results), results.data.codes, counts)
    return figures


def judge_figures(results: StudyReport) -> list[Figure]:
    """Figure 1: the same judges with a program, and with the human beside it."""
    humans = {(pool.edition, pool.program): pool for pool in results.pools if pool.is_human}
    figures = []
    for pool in results.pools:
        if not pool.is_human and (human := humans.get((pool.edition, pool.program))):
            counts = {
                "With the program": pool.degrees.judge.features,
                "With the human": human.degrees.judge.features,
            }
            figures += _bars(f"Judges of {pool.title}{marks(results)}", results.data.codes, counts)
    return figures


def comparison_figures(results: StudyReport, other: StudyReport) -> list[Figure]:
    """Figure 6."""
    codes = dict.fromkeys(results.data.codes + other.data.codes)
    labels = [code + speaker for speaker in "PJ" for code in codes]
    one, two = names_of(results, other, LEGEND_CHARS)
    figures = []
    for ours, theirs in results.shared_with(other):
        counts = {one: ours.degrees.structure(), two: theirs.degrees.structure()}
        used = [label for label in labels if any(label in own for own in counts.values())]
        figures += _bars(f"{ours.title}, in two studies{marks(results, other)}", used, counts)
    return figures


def score_figures(results: StudyReport) -> list[Figure]:
    points = [
        (pool.title, pool.score, pool.degrees.partner.dnc)
        for pool in results.pools
        if pool.score is not None and pool.degrees.partner.dnc is not None
    ]
    if not 2 <= len(points) <= MAX_POINTS:
        return []
    labels, scores, degrees = map(list, zip(*points, strict=True))
    score = f"Score ({results.better} is better)"
    title = "DNC beside contest score" + marks(results)
    return [Figure("points", title, labels, {score: scores, "DNC": degrees})]


def _bars(title: str, labels: list[str], counts: Mapping[str, Mapping[str, int]]) -> list[Figure]:
    """Nothing, if there is nothing to draw."""
    series: dict[str, list[int | float]] = {
        name: [own.get(label, 0) for label in labels] for name, own in counts.items()
    }
    return [Figure("bars", title, labels, series)] if any(counts.values()) else []
