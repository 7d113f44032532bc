"""What `parlour pmi` prints."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

from bots.pmi.answers import NOT_UNDERSTOOD, Answer
from bots.pmi.manifest import Manifest
from bots.pmi.paper import Estimate
from bots.pmi.questions import SynonymQuestion
from bots.pmi.synonyms import Verdict
from contest.entries.pmi.exercises import Result

Report = tuple[dict[str, Any], str]
"""A JSON document, and the same in plain text."""

NO_ANSWER: Report = (
    {"reply": NOT_UNDERSTOOD, "kind": None, "reading": None, "ratings": []},
    NOT_UNDERSTOOD,
)


def build_report(folder: Path, manifest: Manifest, skipped: list[str]) -> Report:
    lines = [f"Skipped {name}, which the index already holds." for name in skipped]
    document = {"index": str(folder), "skipped": skipped, **_corpus(manifest)}
    return document, "\n".join([*lines, f"{folder}: {manifest.summary}."])


def synonyms_report(results: list[Result], method: str, manifest: Manifest) -> Report:
    accuracy = sum(result.credit for result in results) / len(results)
    guessed = sum(not result.verdict.has_evidence for result in results)
    answers = [
        {"problem": result.exercise.problem, "answer": result.exercise.answer}
        | {"credit": result.credit, **_verdict(result.verdict)}
        for result in results
    ]
    document = {
        "questions": len(results),
        "accuracy": accuracy,
        "method": method,
        "without_evidence": guessed,
        "corpus": _corpus(manifest),
        "answers": answers,
    }
    return document, (
        f"{accuracy:.2%} of {len(results):,} questions right, by the method `{method}`.\n"
        f"With no evidence, and so scored as a guess: {guessed:,}.\nCorpus: {manifest.summary}."
    )


def _corpus(manifest: Manifest) -> dict[str, Any]:
    return {
        "documents": manifest.documents,
        "words": manifest.words,
        "dictionaries": manifest.has_dictionaries,
        "sources": [part.name for part in manifest.parts],
    }


def answer_report(answer: Answer) -> Report:
    ratings = [
        {
            "item": rating.item.text,
            "rating": rating.value,
            "evidence": rating.evidence,
            "detail": rating.detail,
            "estimates": [_estimate(each) for each in rating.estimates],
        }
        for rating in answer.ratings
    ]
    kind = "synonym" if isinstance(answer.question, SynonymQuestion) else "rating"
    document = {
        "reply": answer.reply,
        "kind": kind,
        "reading": asdict(answer.question),
        "ratings": ratings,
        **(_verdict(answer.verdict) if answer.verdict else {}),
    }
    return document, _answer_text(answer)


def _verdict(verdict: Verdict) -> dict[str, Any]:
    choices = [
        {
            "choice": choice.text,
            "score": choice.score,
            "similarity": choice.similarity,
            "estimate": choice.estimate and _estimate(choice.estimate),
        }
        for choice in verdict.choices
    ]
    return {
        "chosen": verdict.winners if verdict.has_evidence else [],
        "context": verdict.context,
        "choices": choices,
    }


def _estimate(estimate: Estimate) -> dict[str, Any]:
    return asdict(estimate) | {"value": estimate.value if estimate.denominator.hits else None}


def _answer_text(answer: Answer) -> str:
    rows = [(r.item.text, f"{r.value:>6g}  {r.evidence}: {r.detail}") for r in answer.ratings]
    if answer.verdict:
        rows = [(choice.text, f"{choice.score:10.7f}") for choice in answer.verdict.choices]
    width = max((len(name) for name, _ in rows), default=0)
    return "\n".join([answer.reply, *(f"  {name:{width}}  {working}" for name, working in rows)])
