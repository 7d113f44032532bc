"""Fits the typist to real keystroke logs, and measures how well it hides among them."""
