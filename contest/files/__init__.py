"""The one place where users' text and table files come in."""
