"""Finding the scale in a question, and telling which way it runs."""

import re
from typing import NamedTuple

from bots.pmi.lexicon import BLAME, PRAISE, plain_degree, polarity, word_list
from bots.pmi.questions import Quality, Scale

GAP = "\x00"
"""Left in the text where the scale was."""

USUAL_TOPS = (5, 7, 10, 100)

_NUMBER_WORDS = {
    word: value
    for value, word in enumerate(word_list("zero one two three four five six seven eight nine ten"))
} | {"twenty": 20, "hundred": 100, "a hundred": 100, "one hundred": 100}
_IN_WORDS = "|".join(sorted(_NUMBER_WORDS, key=len, reverse=True))
_NUMBER = rf"(?:[-−+]?\d{{1,4}}(?:\.\d\d?)?|{_IN_WORDS})(?!\w)"
_DEGREE = (
    r"(?:(?:very|really|the|extremely|totally|absolutely|completely|utterly|highly|truly|quite"
    r"|super|not|at all|most|least|it'?s) )*"
)
_LABEL = rf"{_DEGREE}[^\W\d]+(?: at all)?"
_MEANS = r"(?: ?= ?| (?:is|being|means|meaning|for|equals) )"
# With no word to link them, only praise or blame that ends a phrase is a number's label.
_VERDICT = rf"{_DEGREE}(?:{'|'.join(sorted(PRAISE | BLAME))})(?= to | and | ?[,;:.?)\n]|$)"
_LINKED = rf"(?:{_MEANS}(?!an? )|(?: - |: | )(?={_VERDICT}))"
_END = rf"({_NUMBER})(?: ?\(([^()\n\d]{{1,40}})\)|(?: ?= ?| being | (?={_VERDICT}))({_LABEL}))?"
_ON_A_SCALE = r"(?:(?:on|using|use|with) )?(?:(?:an?|the) )?(?:rating )?scale:? (?:of |from )?"
_RANGE = re.compile(
    rf"(?<![\w.-])(?P<lead>{_ON_A_SCALE}|from |between |(?:on|using|use) an? )?\(?{_END}"
    rf"(?:,? (?:up |down )?to |-to-| through | thru | ?[-–—] ?| ?\.\.+ ?|(?P<and> and )){_END}"
    r"(?P<unit>[ -](?:scale|stars|points))?",
    re.I,
)
_WORDED_RANGE = re.compile(rf"\b(?:{_ON_A_SCALE}|from )({_LABEL}) to ({_LABEL})", re.I)
_TOP = re.compile(
    r"(?:(?<![\w.])(?P<low>[01x?_]) ?(?:/ ?|out of )|\b(?:in )?(?:marks |stars |points )?out of "
    rf"|(?<!\w)/ ?)({_NUMBER})(?: stars)?"
    rf"|\b(?:on|using) an? ({_NUMBER})[ -](?:point|star) scale|\b{_ON_A_SCALE}({_NUMBER})",
    re.I,
)
# A label may be any few words if a bracket or the next number shows where it ends.
_LONG_LABEL = r"(?:(?!and |to )[^\W\d]+[ '’]){1,5}[^\W\d]+(?=\)|[,;] ?\d+ ?=)"
_LEGEND = re.compile(
    rf"(?:\b(?:where|with|and|if) )?(?<![\w-])({_NUMBER}){_LINKED}({_LONG_LABEL}|{_LABEL})", re.I
)
_NEGATIONS = {"not", "least", "less", "no"}
_ONLY_DEGREES = {"", "low", "lowest", "least", "high", "highest", "most", "very", "not"}


class _Label(NamedTuple):
    word: str
    sign: int
    affirmed: str
    """The word, or "" if it is denied, as in "not nice"."""


def find_scale(text: str) -> tuple[Scale | None, str]:
    """The scale, if one is given, and the text with GAP in its place."""
    ends, text = _find_ends(text)
    legends = [(_value(found[1]), found) for found in _LEGEND.finditer(text)]
    if not ends and len({value for value, _ in legends}) > 1:
        ends = {value: "" for value, _ in legends}
    # "10 is best" gives the top, and leaves the bottom understood.
    if not ends and legends and legends[0][0] in USUAL_TOPS and _read_label(legends[0][1][2]).sign:
        ends = {1: "", legends[0][0]: ""}
    if not ends:
        return None, text
    for value, found in reversed(legends):
        if min(ends) <= value <= max(ends):
            ends[value] = found[2]
            text = _cut(text, found)
    low, high = min(ends), max(ends)
    text = re.sub(rf"[ ,(\[]*{GAP}[ ,;.)\]{GAP}(]*", GAP, text)
    return Scale(low, high, ends[low], ends[high]), text


def _find_ends(text: str) -> tuple[dict[float, str], str]:
    """The numbers at the ends of the scale, with their labels."""
    for found in sorted(_RANGE.finditer(text), key=lambda found: not found["lead"]):
        first, last = _value(found[2]), _value(found[6])
        ends = {first: found[3] or found[4] or "", last: found[7] or found[8] or ""}
        lead = (found["lead"] or "").lower()
        is_called_one = "scale" in lead or found["unit"] or all(ends.values())
        least_span = 1 if lead and 0 in ends else 2
        looks_like_one = min(ends) <= 1 and max(ends) - min(ends) >= least_span
        if len(ends) == 2 and (is_called_one or looks_like_one) and (lead or not found["and"]):
            return ends, _cut(text, found)
    # "From best to worst" gives the order of a ranking, not a scale.
    if worded := _WORDED_RANGE.search(text):
        plain = [end for end in worded.groups() if not end.lower().endswith("st")]
        if any(_read_label(end).sign for end in plain):
            return {1: worded[1], 10: worded[2]}, _cut(text, worded)
    if (top := _TOP.search(text)) and (high := _value(top[2] or top[3] or top[4])) > 1:
        return {0 if top["low"] == "0" else 1: "", high: ""}, _cut(text, top)
    return {}, text


def _cut(text: str, found: re.Match[str]) -> str:
    return text[: found.start()] + GAP + text[found.end() :]


def _value(number: str) -> float:
    if number[-1].isdigit():
        value = float(number.replace("−", "-"))
        return int(value) if value.is_integer() else value
    return _NUMBER_WORDS.get(number.casefold(), 0)


def _read_label(label: str) -> _Label:
    words = re.findall(r"[^\W\d_]+", label.lower().replace("at all", "")) or [""]
    word = next(filter(polarity, map(plain_degree, words)), words[-1])
    is_denied = not _NEGATIONS.isdisjoint(words)
    return _Label(word, polarity(word) * (-1 if is_denied else 1), "" if is_denied else word)


def quality_of(scale: Scale, adjective: str) -> Quality:
    """The labels decide it. Failing those, the adjective of "how heavy is" does."""
    adjective = adjective.strip("_") or "good"
    low, high = _read_label(scale.low_label), _read_label(scale.high_label)
    if {low.word, high.word} <= _ONLY_DEGREES:
        low, high = _read_label(""), _Label(adjective, polarity(adjective), adjective)
    sign = high.sign or -low.sign
    if not sign:
        return Quality(high.word or adjective, low.affirmed or None, sign=0)
    usual_high, usual_low = ("good", "bad")[::sign]
    return Quality(high.affirmed or usual_high, low.affirmed or usual_low, sign)
