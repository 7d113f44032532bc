"""What a study found, in plain words."""

from analysis.agreement.consensus import votes_needed
from analysis.agreement.dnc import pooled
from analysis.agreement.fleiss import Kappa
from analysis.annotation.report.data import StudyData
from analysis.annotation.report.results import StudyReport
from contest.wording import counted, listed, percent, rounded


def headline(results: StudyReport) -> list[str]:
    """The finding, then what it rests on."""
    return [
        _degrees(results),
        agreement_sentence(results.data),
        basis_sentence(results.data, results.adjudicated),
    ]


def _degrees(results: StudyReport) -> str:
    programs = [pool for pool in results.pools if not pool.is_human]
    degrees = pooled(pool.degrees for pool in programs or results.pools)
    partners = "The programs" if len(programs) > 1 else "The program"
    tallies = {partners if programs else "The hidden humans": degrees.partner}
    tallies["the judges" if degrees.partner.utterances else "The judges"] = degrees.judge
    clauses: list[str] = []
    for who, tally in tallies.items():
        if tally.dnc is not None:
            share = (
                f"{tally.tagged:,} of {counted(tally.utterances, 'line')} ({percent(tally.dnc)})"
            )
            clauses.append(
                f"{who} in {share}" if clauses else f"{who} did not cooperate in {share}"
            )
    return f"{listed(clauses)}." if clauses else "No line is rated."


def agreement_sentence(data: StudyData) -> str:
    agreement = data.agreement
    if agreement.is_scale:
        if (alpha := agreement.alpha).value is None:
            return f"The annotators’ agreement cannot be measured: {alpha.reason}."
        return _agreement_by_alpha(alpha.value, agreement.level)
    if agreement.level == "tags":
        return _agreement_by_tag(agreement.by_category)
    kappa = agreement.kappa
    # Where people rate different numbers of units, kappa can use only a few of them.
    is_uneven = data.study.is_shared and not data.study.raters_a_unit
    if is_uneven and kappa.dropped and agreement.alpha.value is not None:
        return _agreement_by_alpha(agreement.alpha.value, agreement.level)
    if kappa.value is None:
        return f"The annotators’ agreement cannot be measured: {kappa.reason}."
    ends = " to ".join(str(rounded(end, 2)) for end in kappa.interval or ())
    interval = f"95% interval {ends}" if ends else str(kappa.reason)
    figures = f"Fleiss’ kappa {rounded(kappa.value, 2)}, where 1 is perfect; {interval}"
    return f"The annotators’ agreement is {kappa.band} ({figures})."


def _agreement_by_alpha(value: float, level: str) -> str:
    return (
        f"The annotators’ agreement is {rounded(value, 2)}, where 1 is perfect and 0 is chance"
        f" (Krippendorff’s {level} alpha)."
    )


def _agreement_by_tag(kappas: dict[str, Kappa]) -> str:
    values = sorted((it.value, tag) for tag, it in kappas.items() if it.value is not None)
    if not values:
        return (
            f"The annotators’ agreement cannot be measured: {next(iter(kappas.values())).reason}."
        )
    ends = dict.fromkeys(f"{rounded(value, 2)} for {tag}" for value, tag in (values[0], values[-1]))
    figures = ("runs from " if len(ends) > 1 else "is ") + " to ".join(ends)
    return f"Tag by tag, Fleiss’ kappa {figures}, where 1 is perfect."


def majority_words(data: StudyData) -> str:
    assigned, panel = data.ratings.assigned, data.ratings.panel
    if assigned is None:
        return f"at least {votes_needed(panel)} of {counted(panel, 'annotator')}"
    if (assigned == panel).all():
        return f"at least {votes_needed(panel)} of its {counted(panel, 'annotator')}"
    return "more than half of its annotators"


def basis_sentence(data: StudyData, adjudicated: bool) -> str:
    study, rulings = data.study, len(data.rulings)
    answer = "tag" if study.has_codebook else "verdict"
    majority = f"gets a {answer} when {majority_words(data)} chose it"
    if rulings and adjudicated:
        ruled = counted(rulings, study.unit)
        return f"The organiser’s rulings come first, on {ruled}. Any other {majority}."
    unused = " The organiser’s rulings are not used." if rulings else ""
    return f"A {study.unit} {majority}.{unused}"
