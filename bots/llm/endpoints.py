"""Where models are served: as the environment says, or as the administrator saved it.

Saved endpoints are in a file and not in the database, so that no backup or export can hold a key.
"""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import NamedTemporaryFile

import msgspec
from filelock import FileLock

from bots.errors import UserError
from bots.replacing import replace_file

FILE_NAME = "endpoints.json"
UNNAMED = "default"
MENU = "Tools › Language models"
TIMEOUT_SECONDS = 30.0
SHORTEST_SECRET = 8
"""A shorter key is a placeholder such as "test", and hiding that word would spoil replies."""
ADDRESS_PATTERN = r"https?://[^\s/]\S*"
KEY_PATTERN = r"[!-~]*"
_URL_VARIABLE = re.compile(r"PARLOUR_LLM_(?:([A-Z0-9_]+)_)?URL")


@dataclass(frozen=True)
class Endpoint:
    name: str
    url: str = field(repr=False)
    key: str = field(default="", repr=False)
    models: list[str] = field(default_factory=list)
    """Those that organisers may choose. With none listed, they may name any."""
    timeout: float = TIMEOUT_SECONDS
    prefix: str = ""
    """What its variables' names begin with. Blank for one that was saved."""

    def place_of(self, part: str) -> str:
        """Where its URL, KEY or TIMEOUT is set, for a message."""
        words = {"URL": "address", "KEY": "key", "TIMEOUT": "time limit"}
        return self.prefix + part if self.prefix else f"the {words[part]} under {MENU}"

    def without_secrets(self, text: str) -> str:
        """Some servers repeat the key in an error, and an address may hold a password."""
        for secret in (self.url, self.key):
            if len(secret) >= SHORTEST_SECRET:
                text = text.replace(secret, "…")
        return text


def endpoint_names(home: Path) -> list[str]:
    return list(prefixes_in_environment() | saved_endpoints(home))


def endpoint_named(home: Path, name: str) -> Endpoint:
    if prefix := prefixes_in_environment().get(name):
        return _from_environment(name, prefix)
    if endpoint := saved_endpoints(home).get(name):
        return endpoint
    missing = "It has no endpoint" if name == UNNAMED else f"There is no endpoint called “{name}”"
    variable = "PARLOUR_LLM_URL" if name == UNNAMED else f"PARLOUR_LLM_{name.upper()}_URL"
    raise UserError(f"{missing}. The administrator can add one under {MENU}, or set {variable}.")


def prefixes_in_environment() -> dict[str, str]:
    """By the endpoint's name."""
    return {
        (match[1] or UNNAMED).lower(): variable.removesuffix("URL")
        for variable, value in sorted(os.environ.items())
        if value.strip() and (match := _URL_VARIABLE.fullmatch(variable))
    }


def _from_environment(name: str, prefix: str) -> Endpoint:
    url, key, models, timeout = (
        os.environ.get(prefix + part, "").strip() for part in ("URL", "KEY", "MODELS", "TIMEOUT")
    )
    if not re.fullmatch(ADDRESS_PATTERN, url):
        raise UserError(f"{prefix}URL must be an address such as http://127.0.0.1:8080/v1.")
    if not re.fullmatch(KEY_PATTERN, key):
        raise UserError(f"{prefix}KEY holds a space or an odd character. Copy the key again.")
    if timeout and not (re.fullmatch(r"\d{1,4}(\.\d+)?", timeout) and float(timeout)):
        raise UserError(f"{prefix}TIMEOUT must be a number of seconds, such as 30.")
    allowed = models.replace(",", " ").split()
    return Endpoint(name, url, key, allowed, float(timeout or TIMEOUT_SECONDS), prefix)


def saved_endpoints(home: Path) -> dict[str, Endpoint]:
    path = home / FILE_NAME
    try:
        return {
            one.name: one for one in msgspec.json.decode(path.read_bytes(), type=list[Endpoint])
        }
    except FileNotFoundError:
        return {}
    except (OSError, msgspec.DecodeError) as error:
        raise UserError(f"{path} cannot be read ({error}). Mend it or delete it.") from None


@contextmanager
def changing_endpoints(home: Path) -> Iterator[dict[str, Endpoint]]:
    """Yields the saved endpoints by name, and saves what is made of them."""
    with FileLock(home / "endpoints.lock"):
        endpoints = saved_endpoints(home)
        yield endpoints
        # A temporary file is its owner's alone from the start, and readers never see half of it.
        with NamedTemporaryFile(dir=home, prefix=FILE_NAME, delete=False) as draft:
            draft.write(msgspec.json.format(msgspec.json.encode(list(endpoints.values()))))
            draft.flush()
            os.fsync(draft.fileno())
        replace_file(Path(draft.name), home / FILE_NAME)
