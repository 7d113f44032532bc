"""What the Publish control shows, for a contest's results and for a study's."""

from typing import NamedTuple

WITHDRAWN = "The public page is gone, and its address will not work again."


class Publishing(NamedTuple):
    publish_url: str
    preview_url: str
    withdraw_url: str
    public_url: str
    """Blank until it is published."""
    first_step: tuple[str, str] | None
    """What must be done before the page can be public, and where."""
