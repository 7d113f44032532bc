"""The manual is served, its links lead somewhere, and `parlour` takes its commands."""

import re
import shlex
from pathlib import Path

import pytest
from django.core.management import get_commands, load_command_class
from django.template import Context, Template

from contest.manual.pages import address_of, contents, image_files, page_files, render_page
from tests.factories import PASSWORD_BACKEND, make_organiser

ROOT = Path(__file__).parents[1]
PAGES = page_files()
FENCED = re.compile(r"^ *```.*?^ *```", re.MULTILINE | re.DOTALL)
COMMAND = re.compile(r"(?:^ *|\$ |\| )(parlour \w[^\n>|]*)", re.MULTILINE)


def text_of(file):
    return file.read_text(encoding="utf-8")


def places():
    """The address of every page, heading and image."""
    return {f"/manual/images/{name}" for name in image_files()} | {
        address_of(name, anchor)
        for name, file in PAGES.items()
        for anchor in ["", *re.findall(r' id="(.*?)"', render_page(file).html)]
    }


def test_links_between_pages_lead_to_a_heading_on_the_site_and_to_a_file_in_the_repository():
    known, broken = places(), []
    for name, file in PAGES.items():
        for link in re.findall(r' (?:href|src)="(?!http)(.*?)"', render_page(file).html):
            if (address_of(name) + link if link.startswith("#") else link) not in known:
                broken.append((name, link))
        for path in re.findall(r"\]\((?!http)([^)#]+)", FENCED.sub("", text_of(file))):
            if not (file.parent / path).exists():
                broken.append((name, path))
    assert broken == []


def test_every_link_from_the_products_pages_leads_to_a_heading():
    tags = {
        tag
        for file in (ROOT / "templates").rglob("*.html")
        for tag in re.findall(r"{% manual_link \S+", text_of(file))
    }
    links = [Template(f"{{% load manual %}}{tag} 'text' %}}").render(Context()) for tag in tags]
    assert links
    assert {re.search('href="(.*?)"', link)[1] for link in links} - places() == set()


def test_the_manual_stays_short_enough_to_read():
    pages = [file for name, file in PAGES.items() if name != "changelog"]
    assert sum(len(text_of(file).split()) for file in pages) < 28_000


def test_every_image_is_shown_and_is_small():
    shown = "".join(render_page(file).html for file in PAGES.values())
    assert [name for name in image_files() if f"/{name}" not in shown] == []
    assert [file for file in image_files().values() if file.stat().st_size > 600_000] == []


def test_the_contents_list_every_page():
    listed = {address for titles in contents().values() for address in titles}
    assert listed | {"/manual/"} == set(map(address_of, PAGES))


def test_anyone_reads_a_page_with_its_contents_and_images(client, db):
    page = client.get("/manual/typist/").text
    assert '<h1 id="the-typist">' in page
    assert 'href="/manual/typist/" aria-current="page"' in page
    image = client.get(re.search(r'<img src="(.*?\.svg)"', page)[1])
    assert image["Content-Type"] == "image/svg+xml"
    assert image.content == image_files()["typist.svg"].read_bytes()


def test_the_sites_menu_leads_to_the_manual(client, db):
    client.force_login(make_organiser(), backend=PASSWORD_BACKEND)
    assert '<a href="/manual/" >Manual</a>' in client.get("/contests/").text


def test_a_cell_carries_the_title_of_its_column(tmp_path):
    (file := tmp_path / "page.md").write_text("a|`b`\n-|-\n1|2\n3|\n\n|c|\n|-|\n|5|")
    assert re.findall('data-column="(.*?)"', render_page(file).html) == list("ababc")


def test_no_page_needs_an_inline_style_which_the_security_policy_forbids():
    assert [name for name, file in PAGES.items() if " style=" in render_page(file).html] == []


@pytest.mark.parametrize("path", ["nothing/", "images/nothing.png", "images/..", "images/%00"])
def test_nothing_else_is_served(client, db, path):
    assert client.get(f"/manual/{path}").status_code == 404


def test_every_example_command_is_accepted():
    blocks = [block for file in PAGES.values() for block in FENCED.findall(text_of(file))]
    examples = [example for block in blocks for example in COMMAND.findall(block)]
    assert len(examples) > 20
    for example in examples:
        _, name, *arguments = shlex.split(example, comments=True)
        command = load_command_class(get_commands()[name], name)
        command.create_parser("parlour", name).parse_args(arguments)
