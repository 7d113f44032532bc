import logging
import re

# Also as it is escaped in a query, such as the log-in page's `next`.
PRIVATE_LINK = re.compile(
    r"((?:/|%2F)(?:seat|welcome|annotate|score|watch|join)(?:/|%2F))[\w-]{16,}", re.IGNORECASE
)


class WithoutLinks(logging.Formatter):
    """A private link is a password, and logs get pasted into bug reports."""

    def format(self, record: logging.LogRecord) -> str:
        return PRIVATE_LINK.sub(r"\1…", super().format(record))
