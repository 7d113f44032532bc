from benchmarks.product.installation import install
from benchmarks.product.pages import time_pages
from benchmarks.product.size import Size
from benchmarks.product.visits import visits_to

# Both fit on one page of every list, or paging would hide a query made for each row.
SMALL = Size(scale=1, judges=2, games=8, contests=4, dialogues=2, tagged=2, annotators=2, lines=3)
LARGER = Size(scale=2, judges=3, games=16, contests=5, dialogues=4, tagged=4, annotators=3, lines=6)


def is_quick(visit):
    """The planner's simulations, and the files of each kind of study, have tests of their own."""
    is_file = visit.route in ("study-table", "study-ratings", "study-bundle")
    return visit.name != "GET planner answer" and (not is_file or "line tag" in visit.label)


def test_every_route_answers_and_no_page_makes_more_queries_for_more_rows(db, settings, tmp_path):
    settings.DATA_HOME = tmp_path
    small, larger = (
        time_pages(site.owner, filter(is_quick, visits_to(site)), repeats=0)
        for site in map(install, (SMALL, LARGER))
    )

    assert {name: page["status"] for name, page in larger.items() if page["status"] >= 400} == {}
    grown = {
        name: (small[name]["queries"], page["queries"])
        for name, page in larger.items()
        if page["is_page"] and page["queries"] > small[name]["queries"]
    }
    assert grown == {}
