from dataclasses import dataclass
from xml.etree import ElementTree

from analysis import charts


@dataclass(frozen=True)
class Bars:
    names: tuple[str, ...]
    inches = (4, 2)

    def draw(self, axes):
        axes.barh([charts.label(name) for name in self.names], 1)


def test_a_users_text_is_drawn_as_it_is_and_never_as_mathematics():
    image = charts.picture_of(Bars((r"$\nonsense{$", "<script>&", "漢字\x07")), "svg")
    texts = {element.text for element in ElementTree.fromstring(image).iterfind(".//{*}text")}
    assert {r"$\nonsense{$", "<script>&", "漢字"} <= texts


def test_the_colours_in_use_have_twins_for_the_dark():
    drawing, style = charts.picture_of(Bars(("a",)), "svg").decode().split("@media")
    for colour in (charts.INK, charts.SERIES[0]):
        assert f"fill: {colour}" in drawing
        assert f'[style*="fill: {colour}"]' in style


def test_a_pdf_embeds_its_font_in_a_form_that_journals_take():
    pdf = charts.picture_of(Bars(("Łódź",)), "pdf")
    assert b"/FontFile2" in pdf and b"/Type3" not in pdf
