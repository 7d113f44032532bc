"""Tells a sensation from a purpose.

"X as a taste" asks how pleasant X is, where "X as a tool" asks how close it is to tools. The
grammar is the same, so the corpus has to tell them apart.
"""

import re
from dataclasses import replace

from bots.pmi.index import Index
from bots.pmi.lexicon import SENSATIONS
from bots.pmi.questions import RatingQuestion
from bots.pmi.reading.lists import ARTICLE
from bots.pmi.words import content_words

LIKE_SHARE = 0.1
LEAST_HITS = 3
LEAST_COSINE = 0.55
_SENSE_OF = re.compile(rf"(?:{ARTICLE} )?(\w+) of (.*[^\W_].*)", re.I)


def is_sensation(index: Index, text: str) -> bool:
    """Whether people say "it ...s like", or the word means much the same as a known sensation."""
    words = content_words(text)
    if len(words) != 1:
        return False
    word = words[0].removesuffix("s")
    enough = max(LEAST_HITS, LIKE_SHARE * index.hits(f"{word}s"))
    if word in SENSATIONS or index.hits(f"{word}s like") >= enough:
        return True
    vectors = index.vectors
    vector, known = vectors.of(word), vectors.at(vectors.known_rows(SENSATIONS))
    return vector is not None and bool((known @ vector).max(initial=0) >= LEAST_COSINE)


def with_sensation_as_context(index: Index, question: RatingQuestion) -> RatingQuestion:
    """Reads "X as a taste" and "the taste of X" as X, in the context of taste."""
    items, context = [], question.context
    for item in question.items:
        sensed = _SENSE_OF.fullmatch(item.thing)
        if not item.is_name and is_sensation(index, item.purpose):
            context = content_words(item.purpose)[0].removesuffix("s")
            item = replace(item, purpose="")
        if sensed and not item.purpose and is_sensation(index, sensed[1]):
            context, item = sensed[1].lower().removesuffix("s"), replace(item, thing=sensed[2])
        items.append(item)
    return replace(question, items=tuple(items), context=context)
