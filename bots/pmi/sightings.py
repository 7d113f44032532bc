"""A word's meaning from the passages where that very form is seen.

A stem's vector pools its forms, so that "saws" is lost in "saw", and looks only ten words each way,
which says little of a rare word. The words around its sightings mend both.
"""

import re
from collections import defaultdict

import numpy as np

from bots.pmi.index import Index
from bots.pmi.vectors import Vector, unit
from bots.pmi.words import content_words, words_of

MOST_WORDS = 6
MOST_DOCUMENTS = 40
ENOUGH_DOCUMENTS = 5
"""A form with fewer than this is pooled with the others of its stem after all."""
REACH_CHARACTERS = 160
_WEIGHTS = [distance**-0.5 for distance in range(1, REACH_CHARACTERS)]


def meaning_in_use(index: Index, text: str) -> Vector | None:
    """Each word's vector and its surroundings, half and half. None if no word is known."""
    vectors = index.vectors
    parts = [
        vectors.weights([row])[0] * unit(vectors.at([row])[0] + _surroundings(index, word))
        for word in content_words(text)[-MOST_WORDS:]
        if (row := vectors.row(word)) is not None
    ]
    return unit(np.sum(parts, axis=0)) if np.any(parts) else None


def _surroundings(index: Index, word: str) -> Vector | float:
    vectors = index.vectors
    forms = [word] if index.hits(word) >= ENOUGH_DOCUMENTS else vectors.forms(word)
    # Looking behind after the word, not before it, lets the search skip ahead.
    sighting = re.compile("|".join(rf"{form}\b(?<!\w{form})" for form in map(re.escape, forms)))
    nearness: dict[str, float] = defaultdict(float)
    for document in map(str.lower, index.examples(" OR ".join(forms), MOST_DOCUMENTS)):
        if found := sighting.search(document):
            before = words_of(document[max(0, found.start() - REACH_CHARACTERS) : found.start()])
            after = words_of(document[found.end() : found.end() + REACH_CHARACTERS])
            for side in (reversed(before), after):
                for other, weight in zip(side, _WEIGHTS, strict=False):
                    nearness[other] += weight
    known = {other: vectors.rows[other] for other in nearness if other in vectors.rows}
    for form in forms:
        known.pop(form, None)
    if not known:
        return 0
    rows = list(known.values())
    weights = np.array([nearness[other] for other in known], np.float32) * vectors.weights(rows)
    return unit(weights @ vectors.at(rows) / weights.sum() - vectors.background)
