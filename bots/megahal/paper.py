"""The paper's plain rule: of many candidates, the one whose keywords carry most information."""

import numpy as np

from bots.megahal.lists import WordLists
from bots.megahal.model import LONGEST, Candidates, Model
from bots.megahal.small_talk import stalls
from bots.megahal.words import in_sentence_case, words_of

ATTEMPTS = 5_000


class PaperRule:
    def __init__(self, lists: WordLists, random: np.random.Generator) -> None:
        self._lists, self._random = lists, random
        self._greeted = False
        self.scored = 0

    def _candidates(self, model: Model, said: str) -> Candidates:
        main, auxiliary = map(model.known, self._lists.keywords(said))
        if not main and not self._greeted:
            main = model.known(self._lists.greetings)
        self._greeted = True
        return model.grow(main, main and main + auxiliary, ATTEMPTS, LONGEST, self._random)

    def reply(self, model: Model, lines: list[str]) -> str:
        said = " ".join(lines)
        candidates, heard = self._candidates(model, said), words_of(said)
        self.scored += len(candidates)
        for index in np.argsort(-candidates.facts["information"], kind="stable"):
            if words_of(text := candidates.text(index)) != heard:
                return in_sentence_case(text)
        return stalls(self._random)[0]
