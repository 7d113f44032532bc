"""The ways that a rating question begins."""

import re
from dataclasses import dataclass

from bots.pmi.lexicon import plain_degree, polarity, word_list
from bots.pmi.questions import Goal
from bots.pmi.reading.lists import ARTICLE


@dataclass(frozen=True)
class Opening:
    rest: str
    """The words that name the things, and perhaps their purpose."""
    goal: Goal = "rate"
    adjective: str = ""
    verb: str = ""
    """In "which tastes better", "tastes"."""
    purpose: str = ""
    wants_yes_or_no: bool = False


_THINK = r"(?:(?:do|would) (?:you|u) (?:think|say|reckon) )"
COMPARED = (
    r"(?:(?P<degree>more|most|less|least) (?P<plain>\w+)"
    r"|(?P<graded>best|worse|worst|\w{2,}(?:er|est)))"
)
_FOR = r"(?= (?:as|for|at|to) |$)"
_EMPTY_VERBS = word_list(
    "is are be was make makes work works do does serve serves rate has have use own"
)


def _pattern(text: str) -> re.Pattern[str]:
    return re.compile(text, re.I)


LEAD = r"(?:^|[,-] |\b(?:please|pls|you|u|to|now|and|then|ok|okay|so|just|kindly|next) )"
_RATE = _pattern(
    rf"{LEAD}(?:(?P<sure>rate|rank)|score|grade|judge|mark|evaluate|give|compare)\b(?P<rest>.*)"
)
_A_MARK = _pattern(r" ?\b(?:me )?an? (?:score|rating|mark|grade)(?: (?:to|for|of)\b)?")
_OPINION = _pattern(
    r"\bwhat (?P<mark>(?:score|rating|mark|grade) )?(?:do|would) (?:you|u) "
    r"(?:give|think (?:of|about))\b(?P<rest>.*)"
)
# In "rate A and B on how good they are", the things come before it.
_HOW = _pattern(r"\bhow (?:very )?(?P<adjective>\w+)\b(?! (?:they|it) )")
_HOW_FORMS = [
    _pattern(form)
    for form in (
        r" (?:do|would) (?:you|u) (?:find|consider|rate) (?P<rest>.+)",
        rf" {_THINK}(?P<rest>.+?)(?: would)?(?: (?P<verb>\w+)){_FOR}(?P<tail>.*)",
        r" (?:is|are|was|were)\b(?P<rest>.*)",
        rf" (?!would )(?P<rest>.+?) (?:is|are|would be){_FOR}(?P<tail>.*)",
        r" (?P<rest>these|the following) (?P<verb>\w+)",
        r" (?:of )?an? (?P<purpose>.+?) (?:is|are|would|does|do) (?P<rest>.+?)"
        rf"(?: (?:be|make){_FOR}(?P<tail>.*))?",
        rf" (?:does|do|would|will|can|could) (?P<rest>.+?) (?P<verb>\w+){_FOR}(?P<tail>.*)",
    )
]
_HOW_MUCH = _pattern(
    r"\bhow much (?:do|would) (?:you|u) (?P<adjective>like|love|enjoy|hate|dislike) (?P<rest>.+)"
)
_HOW_DOES = _pattern(rf"\bhow (?:does|do|would) (?P<rest>.+?) (?P<verb>\w+){_FOR}(?P<tail>.*)")
_WHICH = _pattern(
    r"\b(?:which|what|who)(?:'?s| (?:one |of (?:these|those|them|the following|the two) )?"
    rf"(?:of (?P<among>.{{1,150}}? (?:and|or) .{{1,50}}?),? |(?P<noun>\w+ ))??"
    rf"{_THINK}?(?:would |will )?"
    r"(?P<verb>(?!(?:of|an?|the)\b)\w+))"
    rf" (?P<article>{ARTICLE} )?{COMPARED}\b(?P<rest>.*)"
)
_PREFER = _pattern(
    r"\b(?:(?:which|what)(?: \w+)? )?(?:do|would) (?:you|u) (?:prefer|rather (?P<verb>\w+)"
    r"|like (?:better|more|best)|(?:use|choose|pick)(?= (?:as|for|to) ))(?P<rest>.*)"
)
_YES_OR_NO = _pattern(r"(?:(?P<is>is|are)|would|does|do (?:you|u) think|do) (?P<rest>.+)")
_COMPARISON = _pattern(rf" {COMPARED}\b")
_END = r"(?:(?:most|least)(?: (?!to\b)\w+)?|\w+st)"
_ORDER = _pattern(
    rf",? \(?(?:(?:from )?(?P<start>{_END}) to (?:(?:most|least) (?!as |for )(?P<shared>\w+)|\w+st)"
    rf"|(?P<first>{_END}) first)\b\)?"
)


def read_opening(clause: str, has_scale: bool) -> Opening | None:
    """Some openings are ordinary talk unless a scale comes with them, as "how big is" is."""
    return (
        _which(clause) or _how(clause, has_scale) or _rate(clause, has_scale) or _yes_or_no(clause)
    )


def _verb(found: re.Match[str]) -> str:
    return meaningful(found.groupdict().get("verb") or "")


def meaningful(verb: str) -> str:
    return "" if verb.lower() in _EMPTY_VERBS else verb.lower()


def _rate(clause: str, has_scale: bool) -> Opening | None:
    if (found := _OPINION.search(clause)) and (has_scale or found["mark"]):
        return Opening(found["rest"])
    found = _RATE.search(clause)
    if not found or not (found["sure"] or has_scale or _A_MARK.search(found["rest"])):
        return None
    is_ranking = (found["sure"] or "").lower() == "rank" and not has_scale
    return Opening(_A_MARK.sub("", found["rest"]), "rank" if is_ranking else "rate")


def _how(clause: str, has_scale: bool) -> Opening | None:
    if has_scale and (found := _HOW_MUCH.search(clause)):
        return Opening(found["rest"], adjective="bad" if found["adjective"][0] in "hd" else "good")
    if not (how := _HOW.search(clause)):
        return None
    adjective = plain_degree(how["adjective"].lower())
    if adjective in ("does", "do", "would"):
        found = _HOW_DOES.search(clause)
        if not found or re.match(r"(?:you|u)\b", found["rest"], re.I):
            return None
        if not has_scale and found["verb"].lower() != "rate":
            return None
        return Opening(found["rest"] + found["tail"], verb=_verb(found))
    if not (polarity(adjective) or has_scale):
        return None
    for form in _HOW_FORMS:
        if found := form.fullmatch(clause, how.end()):
            parts = found.groupdict("")
            rest = parts["rest"] + parts.get("tail", "")
            return Opening(rest, "rate", adjective, _verb(found), parts.get("purpose", ""))
    return None


def find_order(text: str) -> tuple[Opening | None, str]:
    """Which end a ranking is to start from, if it says, and the text without those words."""
    if not (re.search(r"\brank\b", text, re.I) and (found := _ORDER.search(text))):
        return None, text
    # In "from least to most useful", the adjective comes only once.
    start = _COMPARISON.match(f" {found['start'] or found['first']} {found['shared'] or 'good'}")
    if not start:
        return None, text
    end, adjective = _comparison(start)
    order = Opening("", "rank" if end == "highest" else "rank up", adjective)
    return order, text[: found.start()] + text[found.end() :]


def _comparison(found: re.Match[str]) -> tuple[Goal, str]:
    """Blame is turned into praise, so that the worse thing gets the lower rating."""
    adjective = plain_degree((found["plain"] or found["graded"]).lower())
    wants_less = (found["degree"] or "").lower() in ("less", "least")
    if polarity(adjective) < 0:
        adjective, wants_less = "good", not wants_less
    return "lowest" if wants_less else "highest", adjective


def _which(clause: str) -> Opening | None:
    if found := _PREFER.search(clause):
        return Opening(found["rest"], "highest", verb=_verb(found))
    if not (found := _WHICH.search(clause)):
        return None
    goal, adjective = _comparison(found)
    verb, rest = _verb(found) or (found["noun"] or "").strip(), found["rest"]
    if found["among"]:
        rest = f"{rest}, {found['among']}"
    # "the better boat for a lake, A or B": what follows the adjective is the purpose.
    if found["article"] and re.match(r" (?!(?:as|for|to|at|one|of|between|out)\b)\w", rest, re.I):
        rest = f"as{rest}"
    return Opening(rest, goal, adjective, verb)


def _yes_or_no(clause: str) -> Opening | None:
    """ "Is X a good Y?", "Does X taste good?", "Is X better than Y?" and "Is X or Y better?"."""
    if not (found := _YES_OR_NO.match(clause)):
        return None
    rest = found["rest"]
    compared = sorted(_COMPARISON.finditer(rest), key=lambda c: not polarity(_comparison(c)[1]))
    praised = [word for word in re.finditer(r" (\w+)", rest) if _is_verdict(word[1].lower())]
    goal: Goal = "rate"
    adjective = ""
    if compared and (" than " in rest.lower() or " or " in rest[: compared[0].start()].lower()):
        at = compared[0]
        goal, adjective = _comparison(at)
    elif praised:
        at = praised[0]
        adjective = plain_degree(at[1].lower())
    else:
        return None
    things = re.sub(rf"(?: (?:{ARTICLE}|any|very))+$", "", rest[: at.start()], flags=re.I)
    verb = ""
    if not found["is"]:
        things, _, verb = things.rpartition(" ")
        things, verb = things.removesuffix(" would"), meaningful(verb)
    purpose, *other = re.split(" than ", rest[at.end() :], maxsplit=1, flags=re.I)
    purpose, links = re.subn(r"^ (?:as|for|at|to) ", "", purpose, flags=re.I)
    # "Is the weather nice today?" names no purpose, where "a nice hat" and "nice to eat" do.
    has_purpose = purpose and (links or re.search(r" an?(?: very)?$", rest[: at.start()], re.I))
    if not things or (goal == "rate" and not (has_purpose or verb)):
        return None
    return Opening(
        " or ".join([things, *other]), goal, adjective, verb, purpose.strip(), goal == "rate"
    )


def _is_verdict(word: str) -> bool:
    return bool(polarity(word)) and word not in ("like", "love", "hate", "dislike", "well")
