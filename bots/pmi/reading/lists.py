"""Lists, as people type them."""

import re

QUOTES = "\"'“”‘’«»*_`"
ARTICLE = r"(?:an?|the|some)"
_BULLET = re.compile(r"^(?:[-*•·–—>]+ ?|\(?(?:\d{1,2}|[a-h])(?:\) ?|\.(?! ?[A-Z]\.) )|\d - )", re.I)
_INLINE_LABEL = re.compile(r"(?:^| )(?:\(?(?:[a-h]|\d)\) ?|(?:[a-h]|\d)\. )", re.I)
_COMMA = r" ?, ?(?:(?:and|or) )?| ?/ ?"
_CONJUNCTION = r" (?:and|or|vs\.?|versus|&) "
_CHATTER = re.compile(
    r"(?:i|i'?m|you|you'?re|u|we|it|it'?s|that|that'?s|this|he|she|they|there|yourself|myself|me|him"
    r"|your|ur|my|our|what|what'?s|why|who|where|when|how|which|is|are|do|does|did|can|will|have"
    r"|hi|hello|hey|ok|okay|yes|yeah|no|nope|sure|thanks|thank|lol|haha|hmm+|wow|oh|bye|goodbye"
    r"|sorry|please|tell|let'?s|never|go on|go ahead|be honest|good (?:answer|job|one))(?![\w-])"
    r"|(?:really|good|great|nice|cool|fine|right|interesting|next|done|ready|well|so|and|or)$",
    re.I,
)
FOLLOW_UP = re.compile(r"(?:(?:ok|okay|now|and|so),? )*(?:(?:what|how) about|and) (.+)", re.I)
MAX_ITEM_WORDS = 14


def tidy(text: str) -> str:
    """Without the punctuation around it. Quotes and brackets go only if they enclose it all."""
    text = text.strip(" ,;:.?!…").removeprefix("- ").removesuffix(" -")
    if text.count("(") != text.count(")") or (text[:1], text[-1:]) == ("(", ")"):
        text = text.strip("() ")
    if len(text) > 1 and text[0] in QUOTES and text[-1] in QUOTES:
        inside = text[1:-1]
        is_several = re.search(rf"[{QUOTES}](?:,| (?:.* )?[{QUOTES}])", inside)
        return text if is_several else inside.strip(" ,.?")
    return text


def without_bullet(line: str) -> str:
    return _BULLET.sub("", line)


def unlabelled(text: str) -> str:
    """Turns "a) x b) y" into one option a line."""
    labels = "".join(label.strip(" ().").lower() for label in _INLINE_LABEL.findall(text))
    in_order = len(labels) > 1 and ("abcdefgh".startswith(labels) or "12345678".startswith(labels))
    return _INLINE_LABEL.sub("\n", text) if in_order else text


def without_article(text: str) -> str:
    return re.sub(rf"^{ARTICLE} (?=\S)", "", text, flags=re.I)


def is_chatter(text: str) -> bool:
    """Whether it is talk, or something only the speakers know, and so no thing to rate."""
    words = text.split()
    return (
        not re.search(r"[^\W_]", text)
        or len(words) > MAX_ITEM_WORDS
        or bool(_CHATTER.match(text.replace("’", "'")))
    )


def split_list(text: str, *, conjunctions: bool = True) -> list[tuple[str, str]]:
    """Each member of "a, b and c", after the separator that was typed before it."""
    pieces = ["", *re.split(f"({_COMMA})", text, flags=re.I)]
    last_separator = pieces[-2].strip(" ,/")
    if conjunctions and not last_separator:
        # "or" parts the members if it is there, so that "fish and chips or soup" is two.
        conjunction = " or " if " or " in pieces[-1].lower() else _CONJUNCTION
        at_most = 1 if len(pieces) > 2 else 0
        pieces[-1:] = re.split(f"({conjunction})", pieces[-1], maxsplit=at_most, flags=re.I)
    return [(a, b) for a, b in zip(pieces[::2], pieces[1::2], strict=True) if b.strip()]
