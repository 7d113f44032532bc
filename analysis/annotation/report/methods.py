"""A paragraph for a paper's methods section, with every setting that bears on the numbers."""

from collections import Counter
from importlib.metadata import version

from django.template.defaultfilters import pluralize

from analysis.agreement.bootstrap import SEED
from analysis.agreement.fleiss import ENOUGH_DIALOGUES
from analysis.annotation.report.results import Results
from analysis.models import Study
from analysis.rounding import rounded
from analysis.transcripts.records import Rule


def methods_paragraph(results: Results) -> str:
    parts = (_warnings, _sample, _cutting, _tagging, _consensus, _agreement)
    sentences = [sentence for part in parts for sentence in part(results) if sentence]
    return " ".join([*sentences, f"The software was Parlour {version('turing-parlour')}."])


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{pluralize(number)}"


def _warnings(results: Results) -> list[str]:
    data = results.data
    return [
        "This study is simulated, in whole or in part, and is no evidence about people."
        * results.study.is_simulated,
        f"The results are provisional: {data.unfinished:,} of "
        f"{len(data.entries) * len(data.panel):,} readings of a dialogue are unfinished."
        if data.unfinished
        else "",
    ]


def _sample(results: Results) -> list[str]:
    entries, lines = results.data.entries, results.data.lines
    humans = sum(entry.is_human for entry in entries)
    return [
        f"The sample was {_count(len(entries), 'dialogue')}, {humans or 'none'} of them with a "
        f"hidden human, and {_count(len(lines), 'utterance')}, including "
        f"{_count(sum(line.pause for line in lines), 'pause')}."
    ]


def _cutting(results: Results) -> list[str]:
    entries = results.data.entries
    rules = Counter(entry.rule for entry in entries)
    sentences = [f"In {_count(n, 'dialogue')}, {_rule(rule)}." for rule, n in rules.items()]
    if edited := sum(entry.hand_edited for entry in entries):
        sentences.append(f"Lines were then edited by hand in {_count(edited, 'dialogue')}.")
    return sentences


def _rule(rule: Rule | None) -> str:
    if rule is None:
        return "the lines were taken as they stood in the source"
    ends = ["at Return", "at the end of a sentence" * rule.sentences]
    ends.append(f"after {rule.silence:g} s of silence" if rule.silence else "")
    pauses = (
        f"a silence of {rule.pause:g} s became a pause" if rule.pause else "no pauses were marked"
    )
    blanks = "counted" if rule.blank_lines else "left out"
    return (
        f"keys were cut into utterances {' or '.join(filter(None, ends))}; {pauses}, and blank "
        f"lines were {blanks}"
    )


def _tagging(results: Results) -> list[str]:
    study, data = results.study, results.data
    left = f"The tags of {_count(data.dropped, 'other')}, who left the panel, were not used."
    if study.is_imported:
        slots = "; raters differed between dialogues, so they are treated as interchangeable"
        return [
            f"The labels ({', '.join(data.codes)}) came with the data, up to {len(data.panel)} for "
            f"an utterance{slots * (study.origin == Study.Origin.SLOTS)}.",
            study.provenance,
            left * bool(data.dropped),
        ]
    features = "; ".join(
        f"{one.code}, {one.name.lower()}" + f" ({one.scope.lower()})" * (one.applies_to != "any")
        for one in study.features
    )
    practised = study.annotators.filter(dropped=False, practised=True).count()
    return [
        f"A panel of {_count(len(data.panel), 'annotator')} gave each utterance at most one "
        f"feature: {features}.",
        "Each had the dialogues in a random order of their own, and the software showed them "
        "neither one another’s tags, nor any statistics, nor the partner’s identity or score.",
        f"Known names in the text were {'masked' if study.mask_names else 'not masked'}.",
        "They were given written guidelines." * bool(study.guidelines.strip()),
        f"A practice dialogue, which was not analysed, was completed by {practised} of them."
        if study.practice.strip()
        else "There was no practice dialogue.",
        left * bool(data.dropped),
        "A line left blank counted as no tag once its annotator had finished the dialogue, and "
        "until then as missing.",
    ]


def _consensus(results: Results) -> list[str]:
    panel, rulings = len(results.data.panel), len(results.data.rulings)
    ruled = f"An adjudicator ruled on {_count(rulings, 'utterance')}"
    use = (
        "DNC uses these rulings, and agreement does not"
        if results.adjudicated
        else "no figure uses these rulings"
    )
    return [
        f"An utterance had a feature if at least {panel // 2 + 1} of {panel} chose it.",
        "The degree of non-cooperation (DNC) is the number of such utterances divided by all of "
        "that speaker’s, pauses included, with counts pooled over rounds.",
        f"{ruled}; {use}." * bool(rulings),
        f"A {results.better} contest score is better."
        * any(pool.score is not None for pool in results.pools),
    ]


def _agreement(results: Results) -> list[str]:
    agreement = results.agreement
    kappa, alpha = agreement.kappa, agreement.alpha
    dropped = kappa.items - kappa.complete_items
    unit = "dialogues" if kappa.resampled == "dialogue" else "utterances"
    scope = (
        "Fleiss’ kappa, with “no tag” as a category, on the "
        f"{_count(kappa.complete_items, 'utterance')} that everyone rated ({dropped:,} dropped)"
    )
    if kappa.value is None:
        sentences = [f"{scope}, was undefined: {kappa.reason}."]
    else:
        low, high = (rounded(end, 2) for end in kappa.interval or (0, 0))
        interval = f", 95% interval {low} to {high}" * bool(kappa.interval)
        sentences = [
            f"{scope}, was {rounded(kappa.value, 2)}{interval}: {kappa.band} agreement in the "
            "terms of Viera and Garrett (2005), read after rounding to two places."
        ]
    if kappa.interval:
        sentences.append(
            f"Intervals are percentiles of {agreement.resamples:,} bootstrap resamples "
            f"(seed {SEED}) of whole dialogues where there are at least {ENOUGH_DIALOGUES}, and "
            f"otherwise of utterances; this one resampled {unit}. "
            "The z test is two-sided, against chance, and takes utterances to be independent."
        )
    value = f"undefined: {alpha.reason}" if alpha.value is None else rounded(alpha.value, 2)
    return [
        *sentences,
        f"Krippendorff’s nominal alpha, on the {_count(alpha.items, 'utterance')} with two ratings "
        f"or more, was {value}.",
    ]
