"""Reading "which is closest to X: A, B or C?" and its like."""

import re

from bots.pmi.lexicon import plain_degree, polarity
from bots.pmi.questions import MAX_ITEMS, SynonymQuestion
from bots.pmi.reading.lists import split_list, tidy, unlabelled, without_bullet

MAX_CHOICE_WORDS = 4

_WORD = r"[^\W_][\w'’-]*"
_PROBLEM = (
    r"(?:(?:the (?:word|term|phrase|verb|noun|adjective)|that of) )?"
    rf"(?:[\"“'‘*\[](?P<quoted>[^\"”\n*\]]{{1,60}}?)[\"”'’*\]](?!\w)"
    rf"|(?P<phrase>{_WORD}(?: (?!(?:from|among|out|between|is|in|means?|of|or)\b){_WORD}){{1,2}})"
    r"(?= ?[:?\n(]| [-–—] | in meaning|$)"
    rf"|(?P<word>{_WORD}))"
)
_LIKE = r"(?:closest|closer|nearest|nearer|(?:most|more) (?:similar|alike)|similar)(?: in meaning)?"
_MEANS = (
    r"(?<!you )(?:most nearly |best )?means?"
    r"(?: (?:about |nearly |almost |roughly )?the same(?: thing)?)?"
)
_CUES = [
    re.compile(pattern, re.I)
    for pattern in (
        rf"\b(?:does|would) {_PROBLEM} {_MEANS}(?: as)?(?!\w)",
        rf"\bis (?!(?:an?|most|more|it) |the (?!word)){_PROBLEM} "
        rf"(?:{_LIKE} to|more like|an? synonym (?:of|for))(?!\w)",
        rf"(?:^|(?<=[.!?] ))(?!wh(?:ich|at)\b){_PROBLEM} (?:is {_LIKE} to|{_MEANS}(?: as)?)(?!\w)"
        # In "wich is closest to big: ...", the word before the list is the problem.
        rf"(?! (?!wh(?:ich|at)\b|these|either)\W?{_WORD}\W?[:?]\s\S)",
        rf"\b(?:{_LIKE}(?: (?:word|meaning|synonym))? (?:to|for|of)|synonyms? (?:of|for|to)"
        rf"|synonymous with|(?:another|other) word for|(?:same|similar) meaning (?:as|to)"
        rf"|(?:most|more) like|meaning of|the same as) {_PROBLEM}(?: in meaning)?",
        rf"\b(?:which|what)\b[^?\n]{{0,200}}? (?P<cue>{_MEANS}(?: as)? {_PROBLEM})",
    )
]
# "I mean" and "does that mean" are talk.
_NO_PROBLEM = re.compile(r"(?:i|you|u|we|he|she|they|it|that|this|my)\b|(?:an?|to)$", re.I)
_ASKS = re.compile(r"\b(?:which|what|pick|choose|select|synonyms?|meaning|closest|nearest)\b", re.I)
_SENTENCE = re.compile(
    r"(?:,? as)?,? ?\bin(?: the sentence| this sentence)?:? [\"“]([^\"”]+)[\"”]", re.I
)
_BRACKETED = re.compile(r"([^\[\]]*\[([^\[\]\n]{1,60})\][^\[\]()]*)[(\n]([^()]+)\)?[.?]?")
_BARE = re.compile(r"(?!rate|rank)(\w+): ((?:\w+, ){1,8}\w+,? or \w+)\?", re.I)
_LEAD_IN = re.compile(
    r"^(?:is it|would it be|among|out of|from|between|either|options|choices)\b", re.I
)


def read_synonym_question(text: str) -> SynonymQuestion | None:
    if (found := _BRACKETED.fullmatch(text)) and len(choices := _choices(found[3])) > 1:
        return SynonymQuestion(found[2], choices, found[1].strip())
    if (found := _BARE.fullmatch(text)) and not polarity(plain_degree(found[1].lower())):
        return SynonymQuestion(found[1], _choices(found[2]))
    sentence = ""
    if found := _SENTENCE.search(text):
        sentence, text = found[1], (text[: found.start()] + text[found.end() :]).lstrip(" ,")
    for cue in _CUES:
        if not (found := cue.search(text)):
            continue
        problem = found["quoted"] or found["phrase"] or found["word"]
        if not found["quoted"] and _NO_PROBLEM.match(problem):
            continue
        before = text[: found.start("cue" if "cue" in cue.groupindex else 0)]
        after = text[found.end() :]
        choices = _choices(after)
        choices = choices or _choices(_options_in(before))
        is_asked = _ASKS.search(text) or "?" in text or re.search(r"^:|\n| or ", after, re.I)
        if choices and is_asked:
            return SynonymQuestion(problem, choices, sentence)
        announces = text.endswith(":") or re.search(r"\bwhich\b", before, re.I)
        if announces and is_asked and len(after.split()) <= 2:
            return SynonymQuestion(problem, (), sentence)
    return None


def _options_in(lead: str) -> str:
    """The list in "which of A, B and C is" or "A, B or C: which is"."""
    found = re.search(r"\bwhich (?:one )?of (?!these|the following|them)(.+)", lead, re.I)
    if found:
        return re.sub(r",? (?:(?:is|comes)(?: the| an?)? ?)?$", "", found[1], flags=re.I)
    return re.sub(r"^(?:out )?of |\b(?:which|what)\b.*", "", lead, flags=re.I | re.S)


def _choices(text: str) -> tuple[str, ...]:
    """Nothing, unless the text is a list of two or more short options."""
    parts = (tidy(without_bullet(p.strip())) for p in re.split(r"[\n;:?|]", unlabelled(text)))
    lines = [line for part in parts if (line := _LEAD_IN.sub("", part).strip())]
    lists = [[tidy(option) for _, option in split_list(line)] for line in lines]
    # Words around a list that stands on one line are not part of it.
    options = max(lists, key=len, default=[])
    if len(options) <= 2 and (len(lists) > 2 or len(options) == 1):
        options = [option for options in lists for option in options]
    options = [re.sub(r"^or ", "", option, flags=re.I) for option in options]
    if text.startswith(" ") and re.fullmatch(r"(?: \w+){2,}(?<! or) or \w+\??", text, re.I):
        # With no punctuation at all, each word is an option.
        options = [word for word in tidy(text).split() if word.lower() != "or"]
    options = [option for option in dict.fromkeys(options) if option and option.lower() != "please"]
    is_short = all(len(option.split()) <= MAX_CHOICE_WORDS for option in options)
    return tuple(options) if 2 <= len(options) <= MAX_ITEMS + 1 and is_short else ()
