"""A simulated person at a keyboard. See docs/typist.md."""

from bots.typist.keyboard import BACKSPACE, RETURN
from bots.typist.typist import Stroke, Typist

__all__ = ["BACKSPACE", "RETURN", "Stroke", "Typist"]
