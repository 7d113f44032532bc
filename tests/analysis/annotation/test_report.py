import html
import re
from io import BytesIO
from xml.etree import ElementTree

import pytest
from openpyxl import load_workbook
from pytest import approx

from analysis.annotation.demo import demo_study
from analysis.annotation.masking import RaterMask
from analysis.annotation.sample import entries_of
from analysis.annotation.units import panes_shown
from analysis.models import Sheet, Study
from analysis.transcripts.reading import read_transcripts
from analysis.transcripts.store import save_records
from tests.analysis.pages import repeated_sentences
from tests.factories import body_of
from tests.studies import make_study, make_transcripts, table_of, tag, tag_all, text_of


@pytest.fixture
def study(organiser):
    """Two programs, and the human who sat beside the first."""
    about = {"edition": "2012", "program": "Alpha"}
    transcripts = [
        *make_transcripts(organiser, ["a b", "c", "[pause]", ""], 2, score=1.5, **about),
        *make_transcripts(organiser, 2, edition="2012", program="$Beta^", score=4),
        *make_transcripts(organiser, 2, partner="human", **about),
    ]
    study = make_study(organiser, transcripts=transcripts)
    tag_all(study, ". RD LP IR", "_ RD LP TC", ". IR _ _", dialogue=0)
    tag_all(study, ". RD", ". RD", ". RD", dialogue=1)
    tag_all(study, "PO TC", "PO TC", ". TC", dialogue=2)
    tag_all(study, "TC .", "TC .", ". .", dialogue=3)
    return study


def cells(rows, *columns):
    return [tuple(row[name] for name in columns) for row in rows]


def test_the_tables_follow_the_papers(organiser_client, study):
    sample = table_of(organiser_client, study, "sample")
    assert cells(sample, "Partner", "Rank", "Utterances", "With text", "Words") == [
        ("Alpha", "best", "3.0", "2.0", "3.5"),
        ("$Beta^", "worst", "2.0", "2.0", "4.0"),
        ("Human beside Alpha", "", "2.0", "2.0", "4.0"),
    ]
    rounds = table_of(organiser_client, study, "rounds")
    assert cells(rounds, "Partner n", "Partner N", "Judge n", "Dialogue DNC")[:2] == [
        ("1", "2", "1", "0.5"),
        ("1", "1", "0", "0.5"),
    ]
    columns = ("n", "N", "Commonest features")
    assert cells(table_of(organiser_client, study, "programs"), *columns, "Score") == [
        ("2", "3", "RD (100%)", "1.5"),
        ("1", "1", "TC (100%)", "4.0"),
        ("0", "1", "none", ""),
    ]
    assert cells(table_of(organiser_client, study, "judges"), *columns)[0] == (
        "1",
        "3",
        "LP (100%)",
    )
    kappas = table_of(organiser_client, study, "kappa")
    assert cells(kappas, "N") == [("10",), ("7",), ("6",)]
    groups = table_of(organiser_client, study, "groups", by="speaker")
    assert cells(groups, "Speaker", "N") == [("Partner", "5"), ("Judge", "5"), ("Overall", "10")]
    unused = table_of(organiser_client, study, "features")[5]
    assert cells([unused], "Feature", "Kappa", "Why undefined") == [("IN", "", "Nobody chose it.")]


def test_the_real_logs_of_2012_give_the_papers_table_1(organiser, organiser_client, shared_data):
    for path in (shared_data / "loebner-2012").iterdir():
        if path.stat().st_size > 100_000:
            save_records(
                read_transcripts(path.read_bytes(), path.name, {}).records, owner=organiser
            )
    study = make_study(organiser, transcripts=organiser.transcripts.all(), annotators=1)
    tag_all(study, ".")
    programs = table_of(organiser_client, study, "sample")[:2]
    chip, linguo = sorted(programs, key=lambda row: "linguo" in row["Partner"].lower())
    assert [float(row["With text"]) for row in (chip, linguo)] == approx([99.75, 86.5], rel=0.08)
    items = study.items.all()
    assert "Chip" in str(list(items.values_list("dialogue__utterances__text")))
    assert not re.search(
        r"(?i)\b(chip|linguo)\b",
        str([panes_shown(Sheet(item=item), RaterMask(study)) for item in items]),
    )


def test_someone_who_stopped_halfway_is_missing_and_not_in_disagreement(
    organiser, organiser_client
):
    study = make_study(organiser, 4, annotators=2)
    finisher, stopper = study.annotators.all()
    tag(finisher, "_ IR TC RD")
    tag(stopper, ". IR", finish=False)
    row = table_of(organiser_client, study, "kappa")[0]
    assert cells([row], "N", "Dropped", "Kappa") == [("2", "2", "1.0")]
    assert "Provisional." in organiser_client.get(f"/studies/{study.pk}/report/").text
    assert "No line is on this list" in organiser_client.get(f"/studies/{study.pk}/disputes/").text
    tag(stopper, "")
    row = table_of(organiser_client, study, "kappa")[0]
    assert cells([row], "N", "Raw agreement") == [("4", "0.5")]
    assert "rovisional" not in organiser_client.get(f"/studies/{study.pk}/report/").text


def test_a_ruling_changes_dnc_on_request_and_never_kappa(organiser_client, study):
    url, item = f"/studies/{study.pk}/disputes/", study.items.first().pk
    [dispute] = organiser_client.get(url).context["disputes"]
    assert (dispute.entry.number, dispute.number, len(dispute.votes)) == (1, 4, 3)
    assert len(organiser_client.get(url + "?show=any-disagreement").context["disputes"]) == 5
    before = table_of(organiser_client, study, "kappa"), list(Sheet.objects.values())

    def partner_n(**query):
        return table_of(organiser_client, study, "programs", **query)[0]["n"]

    refused = organiser_client.post(
        url + "rule/", {"item": item, "line": 4, "tag": "PO"}, follow=True
    )
    assert "allows only" in refused.text
    ruling = {"item": item, "line": 4, "tag": "IR"}
    ruled = organiser_client.post(url + "rule/", ruling, headers={"HX-Request": "true"})
    assert 'id="count-ruled-on" hx-swap-oob="true">1<' in ruled.text
    assert 'id="count-ruled-on">1<' in organiser_client.get(url).text
    assert (partner_n(), partner_n(tags="adjudicated")) == ("2", "3")
    after = (
        table_of(organiser_client, study, "kappa", tags="adjudicated"),
        list(Sheet.objects.values()),
    )
    assert after == before
    organiser_client.post(url + "rule/", {"item": item, "line": 4, "tag": ""})
    organiser_client.post(url + "rule/", {"item": item, "line": 2, "tag": "NONE"})
    assert partner_n(tags="adjudicated") == "1"


def test_the_report_remembers_its_basis_and_says_which_it_is(organiser_client, study):
    url, item = f"/studies/{study.pk}/", study.items.first().pk
    organiser_client.post(url + "disputes/rule/", {"item": item, "line": 4, "tag": "IR"})
    finding, _, basis = organiser_client.get(url + "report/").context["headline"]
    assert finding.startswith("The programs did not cooperate in 3 of 4 lines (75%) and the judges")
    assert basis.endswith("2 of 3 annotators chose it. The organiser’s rulings are not used.")

    organiser_client.post(url + "report/basis/", {"tags": "adjudicated"})
    finding, _, basis = organiser_client.get(url + "report/").context["headline"]
    assert "4 of 4 lines" in finding and basis.startswith(
        "The organiser’s rulings come first, on 1"
    )
    assert table_of(organiser_client, study, "programs")[0]["n"] == "3"
    assert table_of(organiser_client, study, "programs", tags="majority")[0]["n"] == "2"


def test_a_closed_study_does_not_promise_that_dnc_will_rise(organiser, organiser_client):
    study = make_study(organiser, 4, annotators=2)
    tag(study.annotators.first(), "_ IR TC RD")
    assert "likely to rise" in organiser_client.get(f"/studies/{study.pk}/report/").text
    Study.objects.update(stage=Study.Stage.CLOSED)
    page = organiser_client.get(f"/studies/{study.pk}/report/").text
    assert "The study closed before everyone had finished." in page
    assert "likely to rise" not in page and "rovisional" not in page


def test_the_report_shows_every_table_and_says_each_thing_once(organiser_client, study):
    page = organiser_client.get(f"/studies/{study.pk}/report/")
    assert repeated_sentences(page.text) == []
    assert ">Dropped<" not in page.text
    for key, table in page.context["tables"].items():
        assert f'<caption class="unseen">{table.title}<' in page.text
        file = organiser_client.get(f"/studies/{study.pk}/tables/all.tex", {"table": key})
        assert body_of(file).count(r"\caption") == 1
    assert len(page.context["tables"]) == 13


def test_two_studies_are_compared_on_the_programs_that_they_share(
    organiser, organiser_client, study
):
    shared = [study.items.first().dialogue.transcript]
    pilot = make_study(organiser, transcripts=shared, annotators=1, name="Pilot")
    tag_all(pilot, ". IR . IR")
    partner, judge = table_of(organiser_client, study, "comparison", **{"with": pilot.pk})
    assert float(partner["Difference"]) == approx(2 / 3 - 1)
    assert cells([judge], "n", "N", "Other n", "Other N") == [("1", "3", "0", "2")]
    page = organiser_client.get(f"/studies/{study.pk}/report/?with={pilot.pk}")
    [figure] = page.context["comparison_figures"]
    assert figure.table.rows == [("IRP", 0, 2), ("RDP", 2, 0), ("LPJ", 1, 0)]
    assert figure.table.header[1:] == ["“Test study”", "“Pilot”"]
    assert figure.title not in [one.title for one in page.context["structure_figures"]]


def test_a_judge_keeps_the_number_in_the_transcripts_and_a_name_takes_a_free_one(organiser):
    judges = ["Judge 3", "Ada", "Judge 1", "Ada"]
    transcripts = [make_transcripts(organiser, 2, judge=judge)[0] for judge in judges]
    entries = entries_of(make_study(organiser, transcripts=transcripts))
    assert [entry.judge for entry in entries] == ["Judge 3", "Judge 2", "Judge 1", "Judge 2"]


def test_figures_are_drawn_from_the_numbers_beside_them(organiser_client, study):
    page = organiser_client.get(f"/studies/{study.pk}/report/")
    [judges] = page.context["judge_figures"]
    assert {row for row in judges.table.rows if any(row[1:])} == {("LP", 1, 0), ("TC", 0, 1)}
    _, scatter, bars, *_ = map(html.unescape, re.findall(r'<img src="([^"]+)"', page.text))
    assert "$Beta^, 2012" in ElementTree.fromstring(organiser_client.get(scatter).text).itertext()
    saved = organiser_client.get(bars + "&download=svg")
    assert 'filename="alpha-2012.svg"' in saved["Content-Disposition"]
    assert organiser_client.get(bars.replace("of=", "of=x")).status_code == 404


def test_all_tables_download_together_and_the_methods_state_the_settings(organiser_client, study):
    url = f"/studies/{study.pk}/tables/all"
    book = load_workbook(BytesIO(organiser_client.get(url + ".xlsx").content))
    methods = book.worksheets[-1]["A2"].value
    for setting in (
        "4 dialogues, 1 of them with a hidden human, and 10 utterances, including 1 pause.",
        "3 annotators",
        "PO, personal opinion (the judge’s lines only)",
        "were masked",
        "at least 2 of 3",
        "a jackknife that leaves out one dialogue at a time",
    ):
        assert setting in methods
    assert "%" not in methods, "LaTeX would drop all that follows it"
    latex = body_of(organiser_client.get(url + ".tex"))
    assert latex.startswith(methods[:50])
    assert latex.count(r"\toprule") == len(book.worksheets) - 1 == 13
    assert r"\multicolumn{2}{c}{Judge}" in latex and "Judge n" not in latex


def test_with_nothing_tagged_there_is_a_message_and_no_empty_file(organiser, organiser_client):
    study = make_study(organiser, 2)
    for name in ("bundle.json", "ratings/long.csv", "tables/all.xlsx"):
        answer = organiser_client.get(f"/studies/{study.pk}/{name}", follow=True)
        assert "Nothing has been tagged yet" in answer.text


def test_the_demos_study_is_finished_and_marked_as_simulated(client, settings, db):
    assert client.post("/studies/demo/").status_code == 404
    settings.DEMO = True
    page = client.post("/studies/demo/", {"action": "report"}, follow=True)
    study = page.context["study"]
    assert demo_study(study.owner) == study
    assert Study.objects.count() == 2
    assert all(table.title.endswith(" (simulated)") for table in page.context["tables"].values())
    assert "no evidence about people" in text_of(page)
    assert text_of(client.get("/studies/")).count("Simulated Closed") == 2
    assert page.context["judge_figures"] and page.context["score_figures"]
    assert (
        "Start the practice" in client.post("/studies/demo/", {"action": "tag"}, follow=True).text
    )
