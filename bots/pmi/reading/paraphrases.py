"""Other ways of asking, turned into the few that the readers know. Things stay as typed."""

import re

from bots.pmi.reading.lists import ARTICLE
from bots.pmi.reading.openings import COMPARED, LEAD

_YOU = r"(?:you|u)"
_MODAL = r"(?:does|do|would|will|can|could)"
_THESE = r"(?:these|those|them|the following)\b"
_MARKS = r"(?:stars|marks|points)"
_WORDS = r"[^\n?!.:;]+?"
_WHICH = r"\b(?:which|what)(?: one| words?| of these(?: words)?)?"
_DEGREE = r"(better|best|worse|worst)\b"
_AS = rf"as (?={ARTICLE} )"
_OBJECT_START = rf"(?:{ARTICLE}|my|your|his|her|their|its|in|into|on(?! a scale)|off|up|with) "
_CONTENT = rf"(?!{_OBJECT_START}|(?:as|for|at|to|of|and|or|is|are|be|out|{_MODAL}|{_YOU})\b)\w+"
_NO_ACTION = r"(?!(?:work|serve|make|rate|smell|taste|sound|feel|look)s?\b)"
_HOW_WELL = rf"\bhow (?:well|effectively|easily) {_MODAL} (?!{_YOU}\b)"
_STOP = r"(?= ?(?:[\n?!.,:;(]|$|out of |from \d|on a scale|\d))"

_PARAPHRASES = [
    # An order.
    (rf"({LEAD})(?:put|place|list) (?=(?:{_THESE}|{_WORDS},)[^\n?!.:]* in order)", r"\1rank "),
    (rf"({LEAD})(?:order|sort|arrange) (?={_THESE}|.* (?:from \w+st to|\w+st first))", r"\1rank "),
    (rf"({LEAD})list (?=.* (?:from \w+st to|\w+st first))", r"\1rank "),
    (rf"(\brank {_WORDS}) in order of ", r"\1 by "),
    # A mark.
    (rf"({LEAD})(?:score|grade|mark|evaluate) (?={_THESE})", r"\1rate "),
    (rf"\bhow many {_MARKS}( out of \w+)? (?:for|{_MODAL} {_YOU} give)\b", r"rate\1"),
    (rf"\b(?:how many {_MARKS}|what (?:score|rating)) {_MODAL} ({_WORDS}) get\b", r"rate \1"),
    (rf"\bwhere {_MODAL} {_YOU} (?:put|place) (?=.*\bscale\b)", "rate "),
    # A thing for a purpose.
    (rf"\bwhat {_MODAL} {_YOU} (?:think|make) of (?={_WORDS} {_AS})", "rate "),
    (rf"\bhow good is it to use (?={_WORDS} as )", "rate "),
    (rf"\bhow {_MODAL} ({_WORDS}) (?:work|do|serve) {_AS}", r"rate \1 as "),
    (rf"^(?:can|could) {_YOU} use ({_WORDS}) {_AS}", r"is \1 good as "),
    (rf"^{_MODAL} (an? {_WORDS}) (?:work|do|serve|be used) {_AS}", r"is \1 good as "),
    (rf"\b(?:does|do) ({_WORDS}) (?:sound|look|seem) like (?=an? )", r"is \1 "),
    # An action. Its verb is the word before an article or a particle, or else the last but one.
    (rf"{_HOW_WELL}({_WORDS}) {_NO_ACTION}({_CONTENT} {_OBJECT_START})", r"how good is \1 for \2"),
    (
        rf"{_HOW_WELL}(?!{ARTICLE} \w+ \w+{_STOP})({_WORDS}) {_NO_ACTION}"
        rf"({_CONTENT} {_NO_ACTION}{_CONTENT}){_STOP}",
        r"how good is \1 for \2",
    ),
    # A choice.
    (
        rf"\bwhich name (?:would )?(?:suit|fit)s? ({_WORDS}) {_DEGREE}",
        r"which is the \2 name for \1",
    ),
    (
        rf"{_WHICH} (?:(?:would|will|can) (?={_CONTENT} )|(?=\w\w+s )){_NO_ACTION}"
        rf"({_CONTENT} (?:{_OBJECT_START})?{_NO_ACTION}{_CONTENT}) {_DEGREE}",
        r"which is \2 for \1",
    ),
    (rf"({LEAD})(?:pick|choose|select|tell me) (?=the {COMPARED}\b)", r"\1which is "),
    (rf"{_WHICH}(?:'?s| is) (?:your|ur) favou?rite(?=[,:?] .+ or )", "which is best"),
    (
        rf"{_WHICH} do {_YOU} (?:like (?:less|least)|(?:hate|dislike) (?:more|most))",
        "which is worst",
    ),
    (r"\b((?:more|most|less|least) (?:useful|helpful|handy)) (?:in|against) ", r"\1 for "),
    (r"(?<= or )([^\n,?]+), (?=(?:which|what)\b[^,:]*$)", r"\1: "),
    # A meaning.
    (r"\b(?:not a synonym (?:of|for)|least (?:like|similar to)) ", "least related to "),
    (
        rf"{_WHICH} (?:(?:can|could|would) (?:replace|stand (?:in )?for)|best (?:matche|describe)s"
        r"|goes (?:best )?with|is most (?:associated with|related to)) ",
        "which is closest to ",
    ),
]
_COMPILED = [(re.compile(pattern, re.I | re.M), plain) for pattern, plain in _PARAPHRASES]


def in_plain_words(text: str) -> str:
    for pattern, plain in _COMPILED:
        text = pattern.sub(plain, text)
    return text
