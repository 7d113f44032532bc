"""Finds the manual's files, and turns their Markdown into HTML whose links stay on this site."""

import re
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from pathlib import Path, PurePosixPath
from urllib.parse import urlsplit

from django.conf import settings
from django.urls import reverse
from markdown_it import MarkdownIt
from markdown_it.token import Token
from markdown_it.tree import SyntaxTreeNode

FRONT_PAGE = "readme"
CONTENTS_HEADING = "## Manual\n"
MARKDOWN = MarkdownIt("commonmark").enable("table")


@dataclass(frozen=True)
class ManualPage:
    title: str
    html: str
    sections: dict[str, str]
    """The second-level headings, by their anchors."""


def page_files() -> dict[str, Path]:
    top = [settings.ASSETS / "README.md", settings.ASSETS / "CHANGELOG.md"]
    return {file.stem.lower(): file for file in [*top, *(settings.ASSETS / "docs").glob("*.md")]}


def image_files() -> dict[str, Path]:
    return {file.name: file for file in (settings.ASSETS / "docs" / "images").iterdir()}


def address_of(page: str, anchor: str = "") -> str:
    path = reverse("manual", args=[] if page == FRONT_PAGE else [page])
    return f"{path}#{anchor}" if anchor else path


@cache
def render_page(file: Path) -> ManualPage:
    tokens = _parse(file.read_text(encoding="utf-8"))
    _label_cells(tokens)
    title, sections = "", {}
    for token, inside in pairwise(tokens):
        if token.type == "heading_open":
            words = _words(inside)
            # GitHub's rule, so that one link works in both places.
            anchor = re.sub(r"[^\w -]", "", words.lower()).replace(" ", "-")
            token.attrSet("id", anchor)
            title = title or words
            if token.tag == "h2":
                sections[anchor] = words
        elif token.attrs.pop("style", "") == "text-align:right":
            # The content security policy forbids inline styles.
            token.attrSet("class", "number")
    html = MARKDOWN.renderer.render(tokens, MARKDOWN.options, {})
    # Whatever may scroll sideways on a phone must be within the keyboard's reach.
    html = html.replace("<table>", '<div class="scrolls" tabindex="0"><table>')
    html = html.replace("</table>", "</table></div>").replace("<pre>", '<pre tabindex="0">')
    return ManualPage(title, html, sections)


@cache
def contents() -> dict[str, dict[str, str]]:
    """The README's table of pages: for each group, its pages' titles by their addresses."""
    text = page_files()[FRONT_PAGE].read_text(encoding="utf-8").partition(CONTENTS_HEADING)[2]
    body = next(node for node in SyntaxTreeNode(_parse(text)).walk() if node.type == "tbody")
    return {
        _words(group.children[0].to_tokens()[0]): {
            str(link.attrs["href"]): link.children[0].content
            for link in pages.walk()
            if link.type == "link"
        }
        for group, pages in (row.children for row in body.children)
    }


def _parse(text: str) -> list[Token]:
    tokens = MARKDOWN.parse(text)
    for token in (child for block in tokens for child in block.children or []):
        if token.type == "image":
            name = PurePosixPath(str(token.attrs["src"])).name
            token.attrSet("src", reverse("manual-image", args=[name]))
        elif token.type == "link_open":
            target = urlsplit(str(token.attrs["href"]))
            if target.path and not target.scheme:
                page = PurePosixPath(target.path).stem.lower()
                token.attrSet("href", address_of(page, target.fragment))
    return tokens


def _label_cells(tokens: list[Token]) -> None:
    """Gives each cell its column's title, which a phone shows when it stacks a wide table."""
    titles: list[str] = []
    cells_seen = 0
    for token, inside in pairwise(tokens):
        if token.type == "table_open":
            titles, cells_seen = [], 0
        elif token.type == "th_open":
            titles.append(_words(inside))
        elif token.type == "td_open":
            token.attrSet("data-column", titles[cells_seen % len(titles)])
            cells_seen += 1


def _words(inline: Token) -> str:
    return "".join(child.content for child in inline.children or [])
