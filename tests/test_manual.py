"""The manual's links lead somewhere, and its commands are ones that `parlour` takes."""

import re
import shlex
from pathlib import Path

import pytest
from django.core.management import get_commands, load_command_class

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
FENCED = re.compile(r"^ *```.*?^ *```", re.MULTILINE | re.DOTALL)
COMMAND = re.compile(r"(?:^ *|\$ |\| )(parlour \w[^\n>|]*)", re.MULTILINE)

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def prose_of(page):
    return FENCED.sub("", page.read_text(encoding="utf-8"))


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", prose_of(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links_of(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose_of(page)):
        yield (page.parent / path).resolve() if path else page, anchor


@each_page
def test_its_links_lead_to_a_file_and_a_heading(page):
    broken = [
        f"{target.name}#{anchor}"
        for target, anchor in links_of(page)
        if not target.exists() or (anchor and anchor not in anchors_of(target))
    ]
    assert broken == []


def test_the_readme_lists_every_page():
    assert set(PAGES[1:]) <= {target for target, _ in links_of(PAGES[0])}


def test_every_example_command_is_accepted():
    blocks = [block for page in PAGES for block in FENCED.findall(page.read_text(encoding="utf-8"))]
    examples = [example for block in blocks for example in COMMAND.findall(block)]
    assert len(examples) > 20
    for example in examples:
        _, name, *arguments = shlex.split(example, comments=True)
        command = load_command_class(get_commands()[name], name)
        command.create_parser("parlour", name).parse_args(arguments)
