"""Scripts and stylesheets, sent from memory, at addresses that browsers may keep for good.

The version is a folder of the address, so a module's relative imports have it too.
"""

import gzip
import hashlib
import posixpath
import re
from functools import cache
from pathlib import Path
from typing import NamedTuple

from django.conf import settings
from django.contrib.staticfiles.finders import get_finders
from django.contrib.staticfiles.storage import StaticFilesStorage

from contest.site.messages import Application, Receive, Scope, Send

# Not the system's own table: Windows may call a script plain text, which no browser will run.
CONTENT_TYPES = {
    ".css": b"text/css; charset=utf-8",
    ".js": b"text/javascript; charset=utf-8",
    ".png": b"image/png",
    ".svg": b"image/svg+xml",
}
# A whole hall loads this at once, so it is sent as one file with the modules that it imports.
# Their top-level names must therefore differ, and none may be imported under another name.
SEAT_SCRIPT = "js/seat/main.js"
IMPORT = re.compile(rb'^import .*"(.+)";\s', re.MULTILINE)
FOR_GOOD = b"public, max-age=31536000, immutable"


class Asset(NamedTuple):
    content_type: bytes
    plain: bytes


@cache
def _assets() -> dict[str, Asset]:
    assets = {
        Path(name).as_posix(): Asset(content_type, Path(storage.path(name)).read_bytes())
        for finder in get_finders()
        for name, storage in finder.list([])
        if (content_type := CONTENT_TYPES.get(Path(name).suffix))
    }
    joined = b"".join(_with_imports(SEAT_SCRIPT, assets, {}).values())
    return assets | {SEAT_SCRIPT: assets[SEAT_SCRIPT]._replace(plain=joined)}


def _with_imports(name: str, assets: dict[str, Asset], found: dict[str, bytes]) -> dict[str, bytes]:
    """By name, in the order in which a browser would run them."""
    if name not in found:
        for imported in IMPORT.findall(assets[name].plain):
            path = posixpath.join(posixpath.dirname(name), imported.decode())
            _with_imports(posixpath.normpath(path), assets, found)
        found[name] = IMPORT.sub(b"", assets[name].plain)
    return found


@cache
def _zipped(name: str) -> bytes:
    return gzip.compress(_assets()[name].plain, compresslevel=3)


@cache
def _versioned_folder() -> str:
    digest = hashlib.sha256()
    for name, asset in sorted(_assets().items()):
        digest.update(name.encode() + asset.plain)
    return f"{settings.STATIC_URL}{digest.hexdigest()[:12]}/"


class VersionedStorage(StaticFilesStorage):
    def url(self, name: str | None) -> str:
        return f"{_versioned_folder()}{name}"


def with_assets(pages: Application) -> Application:
    folder, assets = _versioned_folder(), _assets()

    async def serve(scope: Scope, receive: Receive, send: Send) -> None:
        path, method = scope["path"], scope["method"]
        is_versioned = path.startswith(folder)
        name = path.removeprefix(folder if is_versioned else settings.STATIC_URL)
        if name not in assets or method not in ("GET", "HEAD"):
            await pages(scope, receive, send)
            return
        headers = {
            b"content-type": assets[name].content_type,
            b"cache-control": FOR_GOOD if is_versioned else b"no-cache",
            b"vary": b"accept-encoding",
            b"x-content-type-options": b"nosniff",
        }
        body = assets[name].plain
        if b"gzip" in dict(scope["headers"]).get(b"accept-encoding", b""):
            body, headers[b"content-encoding"] = _zipped(name), b"gzip"
        headers[b"content-length"] = b"%d" % len(body)
        await send({"type": "http.response.start", "status": 200, "headers": [*headers.items()]})
        await send({"type": "http.response.body", "body": body if method == "GET" else b""})

    return serve
