import logging
import re

PRIVATE_LINK = re.compile(r"/(seat|welcome|annotate|score|watch|join)/[^/\s]+")


class WithoutLinks(logging.Formatter):
    """A private link is a password, and logs get pasted into bug reports."""

    def format(self, record: logging.LogRecord) -> str:
        return PRIVATE_LINK.sub(r"/\1/…", super().format(record))
