"""The names of keys in Loebner Prize logs and folders. Tk took them from X11."""

import unicodedata
from html.entities import html5

from bots.protocol import BACKSPACE, RETURN

ERASE, NEWLINE = "\b", "\n"
CHARACTER_OF_KEY = {BACKSPACE: ERASE, RETURN: NEWLINE}
"""The two keys of the seat protocol that are not themselves characters."""

# fmt: off
LONG_NAMES = {
    "braceleft": "{", "braceright": "}", "bracketleft": "[", "bracketright": "]",
    "parenleft": "(", "parenright": ")", "space": " ", "comma": ",", "period": ".",
    "greater": ">", "less": "<", "slash": "/", "backslash": "\\", "bar": "|", "quotedbl": '"',
    "quoteright": "'", "tab": "\t", "equal": "=", "underscore": "_", "plus": "+", "minus": "-",
    "exclam": "!", "at": "@", "numbersign": "#", "dollar": "$", "percent": "%", "asterisk": "*",
    "asciicircum": "^", "asciitilde": "~", "quoteleft": "`", "ampersand": "&", "colon": ":",
    "semicolon": ";", "question": "?", "return": NEWLINE, "backspace": ERASE,
    # As other keyboards and entrants' programs spell them.
    "quotedble": '"', "quotedl": '"', "apostrophe": "'", "grave": "`", "cr": NEWLINE,
    "enter": NEWLINE, "kp_enter": NEWLINE, "sterling": "£", "eurosign": "€", "ssharp": "ß",
}
# fmt: on


def key_named(name: str) -> str | None:
    """The key, or None for one that types nothing, such as Shift_L."""
    if len(name) <= 1:
        return name or " "  # Some programs name the space bar with a space.
    if key := LONG_NAMES.get(name.lower()):
        return key
    # Accented letters go by nearly the same names in HTML: eacute, ntilde, udiaeresis.
    letter = html5.get(name.replace("diaeresis", "uml").replace("circumflex", "circ") + ";", "")
    return letter if len(letter) == 1 and unicodedata.decomposition(letter) else None


_NAMES = {key: name for name, key in reversed(LONG_NAMES.items()) if key.isascii()} | {
    NEWLINE: "Return",
    ERASE: "BackSpace",
    "\t": "Tab",
}


def name_of(key: str) -> str:
    """As the 2013 judge program spelt it."""
    return _NAMES.get(key, key)
