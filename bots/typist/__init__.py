"""A simulated person at a keyboard. See docs/typist.md."""

from bots.typist.typist import BACKSPACE, RETURN, Stroke, Typist

__all__ = ["BACKSPACE", "RETURN", "Stroke", "Typist"]
