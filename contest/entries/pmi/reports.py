"""Answers as the command line gives them: a JSON document, and the same in plain text."""

from dataclasses import asdict
from typing import Any

from bots.pmi.answers import Answer
from bots.pmi.manifest import Manifest
from bots.pmi.paper import Estimate
from bots.pmi.questions import SynonymQuestion
from bots.pmi.synonyms import Verdict


def corpus_document(manifest: Manifest) -> dict[str, Any]:
    return {
        "documents": manifest.documents,
        "words": manifest.words,
        "dictionaries": manifest.has_dictionaries,
        "sources": [part.name for part in manifest.parts],
    }


def answer_document(answer: Answer) -> dict[str, Any]:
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
    return {
        "reply": answer.reply,
        "kind": kind,
        "reading": asdict(answer.question),
        "ratings": ratings,
        **(verdict_document(answer.verdict) if answer.verdict else {}),
    }


def verdict_document(verdict: Verdict) -> dict[str, Any]:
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


def answer_text(answer: Answer) -> str:
    rows = [(r.item.text, f"{r.value:>6g}  {r.evidence}: {r.detail}") for r in answer.ratings]
    if answer.verdict:
        rows = [(choice.text, f"{choice.score:10.7f}") for choice in answer.verdict.choices]
    width = max((len(name) for name, _ in rows), default=0)
    return "\n".join([answer.reply, *(f"  {name:{width}}  {working}" for name, working in rows)])
