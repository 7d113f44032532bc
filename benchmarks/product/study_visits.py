"""Visits to open studies and their API, to annotation studies, and to a reading test."""

from collections.abc import Iterator
from functools import partial
from typing import get_args

from django.core.files.uploadedfile import SimpleUploadedFile

from analysis.annotation.drawing import Figure
from analysis.annotation.files.bundle_writing import write_bundle
from analysis.annotation.files.writing import WRITERS
from analysis.annotation.studies import set_closed
from analysis.api.operations import ACTIONS, FileName
from analysis.models import Sheet, Study
from analysis.rankings.experiment.planner import AssumptionsForm
from benchmarks.product.contests import EXPERIMENT
from benchmarks.product.installation import Installation
from benchmarks.product.visit import Visit
from contest.models import Contest, Stage
from judging.design.views import items, sections


def to_the_open_study(site: Installation) -> Iterator[Visit]:
    study = {"contest_id": site.open_study.contest_id}
    member = site.open_study.members.earliest("pk").participant
    yield Visit("join", arguments={"token": site.open_study.token})
    yield Visit("seat", "open study", {"token": member.token})
    yield Visit("player", "open study", {"participant_id": member.pk})
    yield Visit("player")
    for route in (
        *("open-study", "members", "answers-file", "consents-file", "payments-file", "games-file"),
        *(f"study-{name}" for name in (*sections.SECTIONS, "file")),
        *(f"edit-{name}" for name in items.EDITORS),
        *("question-preview", "planner"),
    ):
        yield Visit(route, arguments=study)
    for route in ("control-room", "schedule", "results", "results-preview", "reasons"):
        yield Visit(route)
        yield Visit(route, "open study", study)
    for route in ("duplicate-study", "study-weights", "results-publish", "archive-pack"):
        yield Visit(route, arguments=study, post={})
    plan = {name: one.initial for name, one in AssumptionsForm.base_fields.items()}
    yield Visit("planner", "answer", study, query=plan | {"comparison": 0})


def to_the_api(site: Installation) -> Iterator[Visit]:
    study = {"contest_id": site.open_study.contest_id}
    contest = Contest.objects.filter(pk=site.open_study.contest_id)
    yield Visit("api-list")
    file = SimpleUploadedFile("study.toml", EXPERIMENT.read_bytes())
    yield Visit("api-list", post={"file": file}, prepare=partial(file.seek, 0))
    yield Visit("api-progress", arguments=study)
    yield Visit("api-archive", arguments=study, post={})
    before = {"open": Stage.SETUP, "unlock": Stage.LOCKED}
    for action in ACTIONS:
        prepare = partial(contest.update, stage=before.get(action, Stage.PLAYING))
        yield Visit(f"api-{action}", arguments=study, post={}, prepare=prepare)
    # The archive is packed by a job, and sent as a contest's is.
    for name in sorted({*get_args(FileName)} - {"archive.zip"}):
        yield Visit("api-download", name, study | {"file_name": name})


def to_annotation_studies(site: Installation) -> Iterator[Visit]:
    for label, study in (site.studies | {"reading": site.reading.study}).items():
        own = {"study_id": study.pk}
        pages = ["study", "study-dialogues", "study-report", "study-models", "study-bundle"]
        for route in pages + ["study-disputes"] * study.has_codebook:
            yield Visit(route, label, own)
        yield Visit("study-table", label, own | {"key": "all"})
        for shape in WRITERS:
            yield Visit("study-ratings", f"{label}, {shape}", own | {"shape": shape})

        sheet = Sheet.objects.counted(study).earliest("pk")
        link = {"token": sheet.annotator.token, "key": sheet.key}
        for route in ("annotate", "annotate-dialogue"):
            yield Visit(route, label, link)
        if study.unit != "line":
            yield Visit("annotate-more", label, link)
        change = {"dialogue": sheet.key, "field": "tag", "line": 1, "value": sheet.tags[0]}
        saved = {"changes": [change | {"stamp": 1}], "showing": sheet.key}
        yield Visit("annotate-save", label, link, post=saved, as_json=True)

    def publish() -> None:
        set_closed(site.study, True)
        Study.objects.filter(pk=site.study.pk).update(public_token="public")

    yield Visit("public-study", arguments={"token": "public"}, prepare=publish)
    for route in ("study-publish", "study-withdraw"):
        yield Visit(route, post={}, prepare=publish)
    ruling = {"item": site.study.items.earliest("pk").pk, "line": 2, "tag": "IR"}
    yield Visit("study-rule", post=ruling)
    yield Visit("study-basis", post={"tags": "adjudicated"})
    for action in ("close", "delete"):
        yield Visit("study-act", action, post={"action": action})
    bundle = SimpleUploadedFile("bundle.json", write_bundle(site.study, False))
    yield Visit("study-import", post={"bundle": bundle}, prepare=partial(bundle.seek, 0))
    games = {"contest": site.open_study.contest_id}
    yield Visit("study-new", query=games)
    yield Visit("study-new", query=games, post={"name": "Another", "annotators": 5})
    figure = Figure("bars", "Simulated", ["IR", "RD"], {"Judge": [3, 5], "Program": [8, 2]})
    yield Visit("study-figure", query={"of": figure.picture.url.partition("=")[2]})


def to_the_reading_test(site: Installation) -> Iterator[Visit]:
    test = site.reading
    reading, link = {"study_id": test.study_id}, {"token": test.token}
    yield Visit("reading-new", query={"contest": site.open_study.contest_id})
    yield Visit("read", arguments=link)
    yield Visit("read", arguments=link, post={"action": "agree", "wording": test.wording.version})
    yield Visit("reader", arguments={"token": test.readers.latest("pk").annotator.token})
    for route in ("study-readers", "reader-recruitment", "readers-file", "reader-payments"):
        yield Visit(route, arguments=reading)
    yield Visit("study-rates", arguments=reading)
    for route in ("model-rater", "model-record"):
        yield Visit(route, arguments={"annotator_id": test.study.annotators.get(kind="model").pk})
