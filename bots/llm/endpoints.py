"""Where models are served. Only the environment says, so no web user can aim a key elsewhere."""

import os
import re
from dataclasses import dataclass, field

from bots.errors import UserError

UNNAMED = "default"
TIMEOUT_SECONDS = 30.0
SHORTEST_SECRET = 8
"""A shorter key is a placeholder such as "test", and hiding that word would spoil replies."""
_URL_VARIABLE = re.compile(r"PARLOUR_LLM_(?:([A-Z0-9_]+)_)?URL")


@dataclass(frozen=True)
class Endpoint:
    name: str
    prefix: str
    """What its variables' names begin with."""
    url: str = field(repr=False)
    key: str = field(repr=False)
    models: list[str]
    """Those that organisers may choose. With none listed, they may name any."""
    timeout: float

    def without_secrets(self, text: str) -> str:
        """Some servers repeat the key in an error, and an address may hold a password."""
        for secret in (self.url, self.key):
            if len(secret) >= SHORTEST_SECRET:
                text = text.replace(secret, "…")
        return text


def endpoint_names() -> dict[str, str]:
    """Each one's name, with the prefix of its variables."""
    return {
        (match[1] or UNNAMED).lower(): variable.removesuffix("URL")
        for variable, value in sorted(os.environ.items())
        if value.strip() and (match := _URL_VARIABLE.fullmatch(variable))
    }


def endpoint_named(name: str) -> Endpoint:
    prefix = endpoint_names().get(name)
    if prefix is None:
        variable = "PARLOUR_LLM_URL" if name == UNNAMED else f"PARLOUR_LLM_{name.upper()}_URL"
        raise UserError(f"It has no endpoint. Whoever runs it must set {variable} and restart.")
    url, key, models, timeout = (
        os.environ.get(prefix + part, "").strip() for part in ("URL", "KEY", "MODELS", "TIMEOUT")
    )
    if not re.fullmatch(r"https?://[^\s/]\S*", url):
        raise UserError(f"{prefix}URL must be an address such as http://127.0.0.1:8080/v1.")
    if not re.fullmatch(r"[!-~]*", key):
        raise UserError(f"{prefix}KEY holds a space or an odd character. Copy the key again.")
    if timeout and not (re.fullmatch(r"\d{1,4}(\.\d+)?", timeout) and float(timeout)):
        raise UserError(f"{prefix}TIMEOUT must be a number of seconds, such as 30.")
    allowed = models.replace(",", " ").split()
    return Endpoint(name, prefix, url, key, allowed, float(timeout or TIMEOUT_SECONDS))
