"""Each unit and question, from the form that starts a study to its report and downloads."""

import json
from io import StringIO
from random import Random

import krippendorff
import numpy as np
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from pytest import approx
from statsmodels.stats.inter_rater import aggregate_raters, fleiss_kappa

from analysis.annotation.assignment import deal
from analysis.annotation.panel import add_annotators
from analysis.annotation.sheets import save_answer
from analysis.models import Sheet, Study
from tests.factories import body_of, make_contest, play_round
from tests.studies import make_games, make_study, make_transcripts, rows_of, table_of, tag, text_of


def rate(study, answer):
    """Everyone does their share. `answer` is given a sheet and a unit's number on it."""
    for annotator in [*study.annotators.all()] * 2:
        while hand := deal(annotator):
            for sheet in hand:
                answers = [answer(sheet, number) for number in range(sheet.item.units)]
                confidence = 70 if study.question == "verdict" else None
                assert save_answer(sheet, answers, confidence, "Why not")


def given(study):
    """A row a unit, of the panel's answers."""
    sheets = Sheet.objects.counted(study)
    tags = [sheets.filter(item=item).values_list("tags", flat=True) for item in study.items.all()]
    return [row for own in tags for row in zip(*own, strict=True)]


def kappa_of(rows):
    return fleiss_kappa(aggregate_raters(np.array(rows))[0])


def download(client, study, name):
    return client.get(f"/studies/{study.pk}/ratings/{name}.csv")


def run(command, tmp_path, text, *options):
    (path := tmp_path / "ratings.csv").write_text(text)
    call_command(command, path, "--json", *options, stdout=(out := StringIO()))
    return json.loads(out.getvalue())


def test_three_of_five_give_kappa_and_dnc_over_those_three_in_a_study_and_in_its_file(
    organiser, organiser_client, tmp_path
):
    study, dice = make_study(organiser, *[8] * 5, annotators=5, raters_a_unit=3), Random(1)
    add_annotators(study, [""], kind="model")
    rate(study, lambda sheet, n: dice.choice(["NONE", "IR", *["TC", "NONE"][n % 2 :] * 2]))
    rows = given(study)
    tagged = sum(max(row.count("IR"), row.count("TC")) >= 2 for row in rows)
    assert "Provisional" not in organiser_client.get(f"/studies/{study.pk}/report/").text
    assert float(table_of(organiser_client, study, "kappa")[0]["Kappa"]) == approx(kappa_of(rows))
    assert table_of(organiser_client, study, "pooled")[-1]["Dialogue n"] == str(tagged)
    for shape in ("lines", "long"):
        text = body_of(download(organiser_client, study, shape))
        assert "Model" not in text
        assert run("agreement", tmp_path, text)["fleiss_kappa"] == approx(kappa_of(rows))
        assert run("dnc", tmp_path, text)["overall"]["tagged"] == tagged
    models = rows_of(download(organiser_client, study, "models"))
    assert [row["annotator"] for row in models] == ["Model 6 (model-labelled)"] * 40


def test_a_file_with_uneven_ratings_still_uses_its_complete_items(tmp_path):
    even = "item,r1,r2,r3\n1,A,A,\n2,,B,B\n3,A,,B\n4,B,B,\n"
    found = run("agreement", tmp_path, even)
    assert (found["complete_items"], found["raters_an_item"]) == (4, 2)
    assert found["fleiss_kappa"] == approx(kappa_of([*map(list, ["AA", "BB", "AB", "BB"])]))
    assert run("agreement", tmp_path, even + "5,A,A,B\n")["complete_items"] == 1


@pytest.mark.parametrize("level", ["nominal", "ordinal", "interval"])
def test_alpha_at_each_level_is_krippendorffs_with_gaps_and_unused_points(tmp_path, level):
    random = np.random.default_rng(5)
    points = np.array([-2, 0, 1, 2.5, 10, 11])
    ratings = points[(random.integers(6, size=(40, 1)) + random.integers(2, size=(40, 4))) % 6]
    ratings[random.random(ratings.shape) < 0.25] = np.nan
    rows = (f"i{n}," + ",".join(map("{:g}".format, row)) for n, row in enumerate(ratings))
    text = "\n".join(["item,r1,r2,r3,r4", *rows]).replace("nan", "" if level == "nominal" else "NA")
    expected = krippendorff.alpha(ratings.T, level_of_measurement=level)
    assert run("agreement", tmp_path, text, "--level", level)["alpha"] == approx(expected)


def test_a_file_may_hold_a_scale_of_words_or_several_tags(tmp_path):
    words = "item,r1,r2\n1,poor,fair\n2,good,good\n3,Fair,good\n4,poor,poor\n"
    with pytest.raises(Exception, match="is not a number"):
        run("agreement", tmp_path, words, "--level", "ordinal")
    expected = krippendorff.alpha([[0, 2, 1, 0], [1, 2, 2, 0]], level_of_measurement="ordinal")
    assert run("agreement", tmp_path, words, "--order", "poor,fair,good")["alpha"] == approx(
        expected
    )
    tags = "item,r1,r2\n1,IR;TC,TC+IR\n2,IR,IR;TC\n3,NONE,NONE\n4,TC,NONE\n"
    by_tag = run("agreement", tmp_path, tags, "--level", "tags")["by_category"]
    assert {tag: it["fleiss_kappa"] for tag, it in by_tag.items()} == {"IR": 1, "TC": 0}


def test_a_scale_is_set_up_on_the_pages_and_reported_by_ordinal_alpha(organiser, organiser_client):
    make_transcripts(organiser, *[2] * 12)
    new = {"name": "Scale", "unit": "dialogue", "question": "scale", "annotators": 3}
    assert "Say what the scale asks" in organiser_client.post("/studies/new/", new).text
    organiser_client.post("/studies/new/", new | {"wording": "How natural?"})
    url = f"/studies/{Study.objects.get().pk}/"
    scale = {"name": "Scale", "guidelines": "", "low": 0, "high": 10, "level": "ordinal"}
    refused = organiser_client.post(url + "settings/", scale | {"cuts": "1, 2"})
    assert "Only verdicts can be compared" in refused.text
    organiser_client.post(url + "settings/", scale)
    organiser_client.post(url + "act/", {"action": "start"})
    study, dice = Study.objects.get(), Random(2)
    rate(study, lambda sheet, _: str(sheet.item_id % 10 + dice.randrange(2)))
    rows = np.array(given(study), float)
    for row in table_of(organiser_client, study, "alpha"):
        expected = krippendorff.alpha(rows.T, level_of_measurement=row["Level"].lower())
        assert float(row["Alpha"]) == approx(expected)
    assert float(table_of(organiser_client, study, "answers")[0]["Mean"]) == approx(rows.mean())
    page = text_of(organiser_client.get(url + "report/"))
    assert "agreement is 0.9" in page and "0 is chance (Krippendorff’s ordinal alpha)" in page


def test_reasons_get_several_tags_each_with_its_own_kappa_and_majority(organiser, organiser_client):
    contest = make_contest(organiser, programs=["Marlowe"])
    pairing = play_round(contest, [(0, "Hello there"), (1, "Hello")]).pairings.get()
    for version, reason in enumerate(["First thought", "Marlowe typed too fast"], 1):
        pairing.verdicts.create(version=version, human_sides=["left"], confidence=60, reason=reason)
    new = {"name": "Reasons", "unit": "reason", "question": "tags", "annotators": 3}
    organiser_client.post("/studies/new/", new)
    url = f"/studies/{Study.objects.get().pk}/"
    organiser_client.post(url + "act/", {"action": "start"})
    study = Study.objects.get()
    page = organiser_client.get(study.annotators.first().get_absolute_url() + "next/", follow=True)
    assert "[name] typed too fast" in page.text
    answers = iter(["STYLE+PACE", "PACE", "STYLE+PACE+GUT"])
    rate(study, lambda *_: next(answers))
    assert rows_of(download(organiser_client, study, "lines"))[0]["majority"] == "STYLE+PACE"
    by_tag = {row["Tag"]: row["Kappa"] for row in table_of(organiser_client, study, "features")}
    assert (float(by_tag["STYLE"]), by_tag["PACE"]) == (approx(-0.5), "")
    assert "Marlowe typed" in organiser_client.get(url + "disputes/?show=any-disagreement").text
    ruling = {"item": study.items.get().pk, "line": 1, "tag": "PACE+GUT"}
    organiser_client.post(url + "disputes/rule/", ruling)
    ruled = table_of(organiser_client, study, "answers", tags="adjudicated")
    assert [row["Answer"] for row in ruled] == ["GUT Hunch", "PACE Timing"]


@pytest.mark.parametrize("question", ["tag", "tags", "scale"])
def test_a_models_answers_alone_give_a_report_with_no_figure(organiser, organiser_client, question):
    study = make_study(organiser, 2, annotators=1, question=question)
    study.annotators.update(kind="model")
    rate(study, lambda *_: study.choices[0].code)
    page = text_of(organiser_client.get(f"/studies/{study.pk}/report/"))
    assert "agreement cannot be measured" in page


def test_a_cut_leaves_later_lines_out_of_the_study(organiser, organiser_client):
    study = make_study(organiser, 10, cuts=[2])
    rate(study, lambda *_: "IR")
    assert [row["line"] for row in rows_of(download(organiser_client, study, "lines"))] == [*"1234"]


@pytest.mark.parametrize("unit", ["game", "dialogue"])
def test_verdicts_are_reported_in_words_and_come_back_whole_from_a_bundle(
    organiser, organiser_client, unit, tmp_path
):
    design = {"unit": unit, "question": "verdict", "cuts": [1, 0], "raters_a_unit": 3}
    study = make_study(organiser, transcripts=make_games(organiser, 4), annotators=4, **design)
    fooled_by = study.items.first().pk

    def verdict(sheet, _):
        if unit == "game":
            return "AB"[(sheet.item_id == fooled_by) == sheet.swapped]
        return "human" if sheet.item_id == fooled_by else sheet.item.dialogue.partner

    rate(study, verdict)
    answers = table_of(organiser_client, study, "answers")
    own = [(row["Answer"], row["Count"]) for row in answers if row["Partner"] == "Testbot"]
    assert [count for _, count in own] == ["3", "1"]
    assert own[1][0] in ("The program was taken for the human", "Taken for a human")
    long = body_of(download(organiser_client, study, "long"))
    assert run("agreement", tmp_path, long)["fleiss_kappa"] == 1
    assert organiser_client.get(f"/studies/{study.pk}/tables/all.tex").status_code == 200

    bundle = organiser_client.get(f"/studies/{study.pk}/bundle.json").content
    organiser_client.post("/studies/import/", {"bundle": SimpleUploadedFile("b.json", bundle)})
    restored = Study.objects.last()
    assert restored != study
    assert body_of(download(organiser_client, restored, "long")) == long
    assert organiser_client.get(f"/studies/{restored.pk}/bundle.json").content == bundle


def test_a_draft_takes_back_what_was_removed_and_warns_before_a_transcript_goes(
    organiser, organiser_client
):
    games = make_games(organiser, 2)
    study = make_study(organiser, transcripts=games, unit="game", start=False)
    url, item = f"/studies/{study.pk}/", study.items.first()
    page = organiser_client.post(url + "act/", {"action": "remove", "item": item.pk}, follow=True)
    assert f'value="{item.dialogue_id}">Put it back' in page.text
    assert "Add all 1" in organiser_client.get(url + "dialogues/?add").text
    for _ in range(2):
        organiser_client.post(url + "act/", {"action": "take", "dialogues": item.dialogue_id})
    assert study.items.exclude(other_dialogue=None).count() == 2
    warning = organiser_client.get(f"/transcripts/delete/?id={games[0].pk}")
    assert "out of the draft study “ Test study ”" in text_of(warning)


def test_the_practice_still_opens_when_the_codebook_has_lost_a_feature(organiser, organiser_client):
    study = make_study(organiser, 2, start=False)
    kept = [one for one in study.codebook if one["code"] != "LP"]
    fields = {f"form-{n}-{k}": v for n, one in enumerate(kept) for k, v in one.items()}
    fields = {f"form-{n}-applies_to": "any" for n in range(5)} | fields
    fields |= {"form-TOTAL_FORMS": 5, "form-INITIAL_FORMS": 5}
    saved = organiser_client.post(f"/studies/{study.pk}/codebook/", fields, follow=True)
    assert "no longer fits 1 line of the practice" in saved.text
    practice = organiser_client.get(study.annotators.first().get_absolute_url() + "practice/")
    assert practice.text.count("data-answer=") == 12


@pytest.mark.parametrize(
    ("question", "finding"), [("tags", "No line has a majority"), ("scale", "No line is rated")]
)
def test_a_report_opens_when_only_a_note_has_been_saved(
    organiser, organiser_client, question, finding
):
    study = make_study(organiser, 2, question=question)
    tag(study.annotators.first(), "_ _", finish=False, notes={1: "Odd"})
    assert finding in text_of(organiser_client.get(f"/studies/{study.pk}/report/"))
