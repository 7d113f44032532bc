"""The little tests that judges set: sums, and choices between two things."""

import operator
import re
from fractions import Fraction
from random import Random

_UNITS = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen
    fifteen sixteen seventeen eighteen nineteen"""
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_NUMBERS = {word: value for value, word in enumerate(_UNITS.split())} | {
    word: 10 * value for value, word in enumerate(_TENS.split(), 2)
}
_NUMBER_WORD = re.compile(rf"\b({'|'.join(_NUMBERS)})(?:(?<=ty)[ -]({'|'.join(_NUMBERS)}))?\b")
_OPERATIONS = {
    **dict.fromkeys(["+", "plus"], operator.add),
    **dict.fromkeys(["-", "minus", "take away"], operator.sub),
    **dict.fromkeys(["*", "x", "×", "times", "multiplied by"], operator.mul),
    **dict.fromkeys(["/", "÷", "divided by"], operator.truediv),
}
_SIGN = "|".join(map(re.escape, _OPERATIONS))
_SUM = re.compile(rf"(\d[\d.,]*) ?({_SIGN}) ?(\d(?:[\d.,]*\d)?)( ?(?:{_SIGN}) ?\d)?")
_ASKS_FOR_A_SUM = re.compile(r"\b(what|how much|calculate|work out|plus|minus|times|divided)\b|^\d")

_SMALL_TO_LARGE = """atom ant fly pea bee grape coin egg mouse apple orange grapefruit shoe book
    cat watermelon dog chair person man table cow horse car elephant bus tree whale house plane
    ship mountain city country moon earth sun galaxy"""
_SIZES = {thing: size for size, thing in enumerate(_SMALL_TO_LARGE.split())}
_CHOICE = re.compile(r"\b(\w+) ?,? or (?:an? |the )?(\w+(?: \w+){0,4})\W*$")
_NO_CHOICE = re.compile(r"\b(not|what|something|so|anything|i|me|my|you|your)\b")


def work_out(question: str) -> str | None:
    """The answer to a sum, "" if it is too hard to do in one's head, or None if there is none."""
    question = _NUMBER_WORD.sub(
        lambda words: str(_NUMBERS[words[1]] + _NUMBERS.get(words[2], 0)), question
    )
    match = _SUM.search(question)
    if not match or not _ASKS_FOR_A_SUM.search(question):
        return None
    left, sign, right, goes_on = match.groups()
    if goes_on or not all(number.isdecimal() and len(number) <= 3 for number in (left, right)):
        return ""
    operation = _OPERATIONS[sign]
    if operation is operator.truediv and not int(right):
        return ""
    answer = operation(Fraction(left), Fraction(right))
    return str(answer) if answer.denominator == 1 and answer <= 1000 else ""


def choose(question: str, random: Random) -> str | None:
    """One of two things offered, "" if it is a matter of fact beyond us, or None if no choice."""
    match = _CHOICE.search(question)
    if not match or _NO_CHOICE.search(match[2]):
        return None
    options = match.groups()
    comparison = re.search(r"\b(?:(bigger|larger|heavier|taller)|smaller|lighter)\b", question)
    if comparison and all(option in _SIZES for option in options):
        return "the " + (max if comparison[1] else min)(options, key=_SIZES.__getitem__)
    if re.search(r"\bis (?!better)(\w+er|more)\b", question):
        return ""
    # Only the second option has both its ends marked, so a choice between phrases falls on it.
    return options[1] if " " in options[1] else random.choice(options)
