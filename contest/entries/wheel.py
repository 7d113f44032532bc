"""A wheel of the code that this server runs, for entrants to install.

Parlour is on no package index, so a command with its name would fetch a stranger's package.
"""

import hashlib
import subprocess
import tomllib
from base64 import urlsafe_b64encode
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from importlib.metadata import distribution
from io import BytesIO
from pathlib import Path, PurePosixPath
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from django.conf import settings

NAME = "turing_parlour"
TAG = "py3-none-any"
# Without git to ask, these tell the project's files from whatever else lies among them.
SUFFIXES = {".py", ".toml", ".json", ".R", ".trn", ".aux", ".ban", ".grt", ".swp"}
SUFFIXES |= {".html", ".css", ".js", ".md", ".svg", ".png", ".gif", ".webp"}
_ABOUT_THE_WHEEL = f"Wheel-Version: 1.0\nGenerator: parlour\nRoot-Is-Purelib: true\nTag: {TAG}\n"


def checkout() -> Path | None:
    """None if Parlour was installed from a wheel."""
    return None if settings.ASSETS == settings.SITE else Path(settings.ASSETS)


def version() -> str:
    """A checkout's own, since what was noted when it was installed goes out of date."""
    root = checkout()
    return _pyproject(root)["project"]["version"] if root else distribution(NAME).version


def wheel_name() -> str:
    return f"{NAME}-{version()}-{TAG}.whl"


@cache
def wheel() -> bytes:
    about, root = f"{NAME}-{version()}.dist-info", checkout()
    files = dict(files_of_checkout(root, about) if root else _installed_files(about))
    files[f"{about}/WHEEL"] = _ABOUT_THE_WHEEL.encode()
    record = [f"{name},sha256={_digest(content)},{len(content)}" for name, content in files.items()]
    files[f"{about}/RECORD"] = "\n".join([*record, f"{about}/RECORD,,\n"]).encode()
    with ZipFile(packed := BytesIO(), "w") as archive:
        for name, content in files.items():
            member = ZipInfo(name)
            member.external_attr = 0o100644 << 16
            archive.writestr(member, content, ZIP_DEFLATED)
    return packed.getvalue()


def _digest(content: bytes) -> str:
    return urlsafe_b64encode(hashlib.sha256(content).digest()).decode().rstrip("=")


def _installed_files(about: str) -> Iterator[tuple[str, bytes]]:
    """Less what the installer added: its script, compiled code, and where the wheel came from."""
    for file in distribution(NAME).files or []:
        top, *rest = file.parts
        if top == about:
            is_ours = rest[0] in ("METADATA", "entry_points.txt", "licenses")
        else:
            is_ours = top != ".." and "__pycache__" not in rest
        if is_ours:
            yield file.as_posix(), file.read_binary()


def files_of_checkout(root: Path, about: str) -> Iterator[tuple[str, bytes]]:
    """Laid out as pyproject.toml says. A build tool would take in stray files too."""
    pyproject = _pyproject(root)
    target, project = pyproject["tool"]["hatch"]["build"]["targets"]["wheel"], pyproject["project"]
    places = {package: package for package in target["packages"]} | target["force-include"]
    for name in _project_files(root, list(places)):
        top, *rest = name.parts
        yield str(PurePosixPath(places[top], *rest)), (root / name).read_bytes()
    scripts = [f"{name} = {function}" for name, function in project["scripts"].items()]
    yield f"{about}/entry_points.txt", "\n".join(["[console_scripts]", *scripts, ""]).encode()
    yield f"{about}/licenses/LICENSE", (root / "LICENSE").read_bytes()
    yield f"{about}/METADATA", "".join(f"{line}\n" for line in _metadata(root, project)).encode()


def _project_files(root: Path, tops: list[str]) -> list[Path]:
    found = [path for top in tops for path in (root / top, *(root / top).rglob("*"))]
    names = [path.relative_to(root) for path in found if path.is_file() and not path.is_symlink()]
    with suppress(OSError, subprocess.CalledProcessError):
        listing = ["git", "--git-dir", str(root / ".git"), "ls-files", "-z"]
        tracked = set(subprocess.run(listing, capture_output=True, check=True).stdout.split(b"\0"))
        if b"pyproject.toml" in tracked:
            return sorted(name for name in names if name.as_posix().encode() in tracked)
    visible = (name for name in names if not any(part.startswith(".") for part in name.parts))
    return sorted(name for name in visible if name.suffix in SUFFIXES)


def _metadata(root: Path, project: dict[str, Any]) -> Iterator[str]:
    yield "Metadata-Version: 2.4"
    yield f"Name: {project['name']}"
    yield f"Version: {project['version']}"
    yield f"Summary: {project['description']}"
    yield f"License-Expression: {project['license']}"
    yield "License-File: LICENSE"
    yield f"Requires-Python: {project['requires-python']}"
    for line in (root / "requirements.txt").read_text("utf-8").splitlines():
        if requirement := line.partition("#")[0].strip():
            yield f"Requires-Dist: {requirement}"
    for extra, requirements in project["optional-dependencies"].items():
        yield f"Provides-Extra: {extra}"
        for name, _, marker in (one.partition(";") for one in requirements):
            condition = f"({marker.strip()}) and " if marker else ""
            yield f'Requires-Dist: {name}; {condition}extra == "{extra}"'


def _pyproject(root: Path) -> dict[str, Any]:
    return tomllib.loads((root / "pyproject.toml").read_text("utf-8"))
