"""What a browser asks of a server: pages, what they name, and a cache that obeys the headers."""

import asyncio
import re
from functools import cache
from time import perf_counter
from typing import NamedTuple, Self

import aiohttp
from yarl import URL

CONNECTIONS_TO_A_HOST = 6
NAMED_IN_A_PAGE = re.compile(r'<(?:link|script|img)\b[^>]*?\b(?:href|src)="([^"]+)"')
NAMED_IN_A_MODULE = re.compile(r'^import\b[^"\n]*"([^"]+)"', re.MULTILINE)
HIDDEN_FIELD = re.compile(r'<input type="hidden" name="([^"]+)" value="([^"]*)"')
VALIDATORS = {"ETag": "If-None-Match", "Last-Modified": "If-Modified-Since"}


class Page(NamedTuple):
    url: URL
    html: str

    @property
    def hidden_fields(self) -> dict[str, str]:
        return dict(HIDDEN_FIELD.findall(self.html))


class CachedAsset(NamedTuple):
    fresh_until: float
    conditions: dict[str, str]
    imports: list[URL]


class Browser:
    def __init__(self, page_seconds: list[float], with_assets: bool = True) -> None:
        """Adds to `page_seconds` how long each page took, with its redirects and assets."""
        self.session = aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(limit=CONNECTIONS_TO_A_HOST),
            cookie_jar=aiohttp.CookieJar(unsafe=True),
            headers={"Accept-Encoding": "gzip"},
            raise_for_status=True,
        )
        self._page_seconds = page_seconds
        self._with_assets = with_assets
        self._cache: dict[URL, CachedAsset] = {}

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *error: object) -> None:
        await self.session.close()

    async def go(
        self, url: URL, form: dict[str, str] | None = None, by_script: bool = False
    ) -> Page:
        """A page that a script fetches is not shown, so its assets are left alone."""
        began = perf_counter()
        async with self.session.request(
            "GET" if form is None else "POST", url, data=form
        ) as answer:
            page = Page(answer.url, await answer.text())
        if self._with_assets and not by_script:
            named = [page.url.join(URL(one)) for one in NAMED_IN_A_PAGE.findall(page.html)]
            await self._load(named, set())
        self._page_seconds.append(perf_counter() - began)
        return page

    async def _load(self, urls: list[URL], seen: set[URL]) -> None:
        async def load_with_imports(url: URL) -> None:
            await self._load((await self._asset(url)).imports, seen)

        new = [url for url in dict.fromkeys(urls) if url.scheme == "http" and url not in seen]
        seen.update(new)
        stale = [url for url in new if not self._is_fresh(url)]
        imported = [one for url in new if url not in stale for one in self._cache[url].imports]
        if imported:
            await self._load(imported, seen)
        await asyncio.gather(*map(load_with_imports, stale))

    def _is_fresh(self, url: URL) -> bool:
        return url in self._cache and self._cache[url].fresh_until > perf_counter()

    async def _asset(self, url: URL) -> CachedAsset:
        kept = self._cache.get(url)
        async with self.session.get(url, headers=kept.conditions if kept else {}) as answer:
            body, headers = await answer.read(), answer.headers
        conditions = {ask: headers[name] for name, ask in VALIDATORS.items() if name in headers}
        if rule := re.search(r"max-age=(\d+)|no-cache|no-store", headers.get("Cache-Control", "")):
            lifetime = float(rule[1] or 0)
        else:
            # Told nothing, a browser trusts a file for a tenth of its age, which outlasts a run.
            lifetime = float("inf") if "Last-Modified" in headers else 0
        if kept and answer.status == 304:
            self._cache[url] = kept._replace(fresh_until=perf_counter() + lifetime)
        else:
            self._cache[url] = CachedAsset(
                perf_counter() + lifetime, conditions, _imports(url, body)
            )
        return self._cache[url]


@cache
def _imports(url: URL, body: bytes) -> list[URL]:
    names = NAMED_IN_A_MODULE.findall(body.decode()) if url.suffix == ".js" else []
    return [url.join(URL(name)) for name in names]
