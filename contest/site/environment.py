"""The environment's variables, checked. A bad one stops the start with a message that names it."""

import os
import re
import secrets
from contextlib import suppress
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any

from django.core.exceptions import ImproperlyConfigured
from environ import Env
from platformdirs import user_data_path

SQLITE = "django.db.backends.sqlite3"


def variable(name: str, pattern: str = ".*", example: str = "") -> str:
    """Empty if it is not set. The message leaves out the value, which may hold a password."""
    value = os.environ.get(name, "").strip()
    if value and not re.fullmatch(pattern, value, re.IGNORECASE):
        raise ImproperlyConfigured(f"{name} must be like {example}")
    return value


def folder(name: str, default: Path) -> Path:
    return Path(variable(name) or default).expanduser().resolve()


def data_home() -> Path:
    home = folder("PARLOUR_HOME", user_data_path("parlour"))
    try:
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        cause = f"cannot make {home}: {error.strerror}. Set PARLOUR_HOME to another folder"
        raise ImproperlyConfigured(cause) from None
    return home


def stored_secret(path: Path) -> str:
    if not path.exists():
        # Linked into place whole, so that processes that start together read the same secret.
        with NamedTemporaryFile("w", dir=path.parent) as draft, suppress(FileExistsError):
            draft.write(secrets.token_urlsafe(50))
            draft.flush()
            path.hardlink_to(draft.name)
    return path.read_text()


def public_url() -> str:
    pattern = r"https?://([\w.-]+|\[[\w:]+\])(:\d+)?/*"
    return variable("PARLOUR_URL", pattern, "https://example.org, with no path").rstrip("/").lower()


def database(home: Path) -> dict[str, Any]:
    example = "postgres://user:password@host/name"
    url = variable("DATABASE_URL", "(postgres|postgresql|sqlite)://.+", example)
    chosen = Env.db_url_config(url) if url else {"ENGINE": SQLITE, "NAME": home / "parlour.sqlite3"}
    if chosen["ENGINE"] == SQLITE:
        chosen["OPTIONS"] = {
            # FULL, so that an acknowledged key survives a power cut and not only a crash.
            # On macOS that takes fullfsync too. Secure deletion overwrites what is erased.
            "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL;"
            " PRAGMA fullfsync=ON; PRAGMA secure_delete=ON",
            # Otherwise a transaction that reads and then writes fails at once on a busy database.
            "transaction_mode": "IMMEDIATE",
            "timeout": 20,
        }
    # Threads are few and lasting, so each keeps its connection.
    return {"CONN_MAX_AGE": None, "CONN_HEALTH_CHECKS": True} | chosen
