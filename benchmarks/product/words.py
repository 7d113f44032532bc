"""Made-up text, with words about as unevenly common as a language's."""

from itertools import accumulate, product
from random import Random

SYLLABLES = ["ba", "ko", "mi", "ren", "su", "tal", "ve", "zo", "di", "lun", "pe", "gar"]
WORDS = ["".join(parts) for length in (1, 2, 3, 4) for parts in product(SYLLABLES, repeat=length)]
_ZIPF = list(accumulate(1 / rank for rank in range(1, len(WORDS) + 1)))

LINES_A_DIALOGUE = 30


def sentence(random: Random) -> str:
    words = random.choices(WORDS, cum_weights=_ZIPF, k=random.randint(4, 10))
    return " ".join(words).capitalize() + random.choice(".?")


def dialogues(count: int, random: Random) -> str:
    """As CSV, in the columns that the importer knows."""
    rows = (
        f"{n},{1 + n % 4},Judge {n % 8},Program {n % 7},{speaker},{sentence(random)}\n"
        for n in range(1, count + 1)
        for speaker in ["judge", "program"] * (LINES_A_DIALOGUE // 2)
    )
    return "dialogue,edition,judge,program,speaker,text\n" + "".join(rows)
