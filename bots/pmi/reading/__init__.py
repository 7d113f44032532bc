"""Reads a question as a judge types it. Turney did this step by hand."""

from bots.pmi.questions import MAX_CHARACTERS, Question, RatingQuestion, Scale
from bots.pmi.reading.paraphrases import in_plain_words
from bots.pmi.reading.ratings import read_rating_question
from bots.pmi.reading.synonyms import read_synonym_question


def read_question(text: str, usual_scale: Scale | None = None) -> Question | None:
    """None if it is other talk. `usual_scale` serves where the text gives no scale."""
    if len(text) > MAX_CHARACTERS:
        return None
    text = "\n".join(" ".join(line.split()) for line in text.splitlines() if line.strip())
    text = in_plain_words(text)
    return read_synonym_question(text) or read_rating_question(text, usual_scale or Scale())


def is_complete(question: Question) -> bool:
    """False if the judge has announced a list and not yet given it."""
    if isinstance(question, RatingQuestion):
        return len(question.items) >= (1 if question.goal == "rate" else 2)
    return len(question.choices) >= 2
