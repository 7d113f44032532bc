"""What the API answers with. Scripts read these keys: add to them only."""

from datetime import datetime
from typing import Literal, Self

from django.http import HttpRequest
from ninja import Field, Schema

from analysis.rankings.archive.packing import packed_archives, packing_job
from contest.access import organiser
from contest.links import shareable_url
from contest.models import Contest, Job
from judging.design.file import hash_of, text_of
from judging.lobby.overview import overview_of_study
from judging.models import Ending, OpenStudy

StudyState = Literal["design", "open", "stopped", "locked"]


class ApiError(Schema):
    detail: str = Field(description="The cause, in a sentence.")


class ListedStudy(Schema):
    id: int
    name: str
    created_at: datetime
    state: StudyState

    @classmethod
    def of(cls, study: OpenStudy) -> Self:
        contest = study.contest
        state: StudyState = "open" if study.is_admitting else "stopped"
        if contest.is_locked:
            state = "locked"
        elif not study.has_opened:
            state = "design"
        return cls(id=contest.pk, name=contest.name, created_at=contest.created_at, state=state)


class ConditionProgress(Schema):
    name: str
    link: str | None = Field(description="Its own, if a link’s parameter chooses the condition.")
    joined: int
    waiting: int
    finished: int
    games_counted: int


class ProgramStatus(Schema):
    name: str
    connected: bool
    fault: str | None


class ArchiveStatus(Schema):
    state: Literal["none", "packing", "ready", "failed"]
    note: str = ""

    @classmethod
    def of(cls, request: HttpRequest, contest: Contest) -> Self:
        job = packing_job(contest, organiser(request))
        if job and not job.is_finished:
            return cls(state="packing", note=job.note)
        if packed_archives(contest):
            return cls(state="ready")
        has_failed = job and job.state == Job.State.FAILED
        return cls(state="failed", note=job.note) if job and has_failed else cls(state="none")


class StudyProgress(ListedStudy):
    link: str = Field(description="By which people join, with any placeholders for their ids.")
    page: str = Field(description="The study’s page, for its organisers.")
    sha256: str = Field(description="Of study.toml, as it is now.")
    places: int
    joined: int
    active: int = Field(description="People whose part has not ended.")
    answering: int = Field(description="People who have ended, but for the last questions.")
    endings: dict[str, int] = Field(description="People, by how their part ended.")
    games_running: int
    games_counted: int = Field(description="Before any exclusion that the design declares.")
    games_not_counted: dict[str, int] = Field(description="By reason.")
    conditions: list[ConditionProgress]
    programs: list[ProgramStatus]
    troubles: list[str] = Field(description="What is holding games up or spoiling them.")
    unhandled_reports: int = Field(description="Reports of abuse that await you on the page.")
    archive: ArchiveStatus


def progress_of(request: HttpRequest, study: OpenStudy) -> StudyProgress:
    """The figures of the Run page."""
    contest = Contest.objects.select_related("rules", "open_study").get(pk=study.contest_id)
    study, shown = contest.open_study, overview_of_study(contest)
    address, people = shareable_url(request, study.get_absolute_url()), dict(shown["counts"])
    return StudyProgress(
        **ListedStudy.of(study).dict(),
        link=address + shown["link_query"],
        page=shareable_url(request, contest.get_absolute_url()),
        sha256=hash_of(text_of(study)),
        places=study.design.places,
        **{key: shown[key] for key in ("joined", "active", "answering", "games_counted")},
        endings={ending.value: people.get(ending.label, 0) for ending in Ending},
        games_running=study.games.filter(is_settled=False).count(),
        games_not_counted=dict(shown["exclusions"]),
        conditions=[
            ConditionProgress(
                **{key: arm[key] for key in ("name", "joined", "waiting", "finished")},
                link=address + arm["query"] if study.design.condition_parameter else None,
                games_counted=arm["games"],
            )
            for arm in shown["arms"]
        ],
        programs=[
            ProgramStatus(name=one.name, connected=one.is_connected, fault=one.fault_text or None)
            for one in shown["programs"]
        ],
        troubles=shown["troubles"],
        unhandled_reports=len(shown["reports"]) + shown["reports_not_shown"],
        archive=ArchiveStatus.of(request, contest),
    )
