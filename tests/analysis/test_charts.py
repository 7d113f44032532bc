from xml.etree import ElementTree

from analysis import charts


def test_a_users_text_is_drawn_as_it_is_and_never_as_mathematics():
    names = [r"$\nonsense{$", "<script>&", "漢字\x07"]
    image = charts.svg(lambda axes: axes.barh([charts.label(name) for name in names], [1, 2, 3]))
    texts = {element.text for element in ElementTree.fromstring(image).iterfind(".//{*}text")}
    assert {r"$\nonsense{$", "<script>&", "漢字"} <= texts


def test_the_colours_in_use_have_twins_for_the_dark():
    drawing, style = charts.svg(lambda axes: axes.bar(["a"], [1])).split("@media")
    for colour in (charts.INK, charts.SERIES[0]):
        assert f"fill: {colour}" in drawing
        assert f'[style*="fill: {colour}"]' in style
