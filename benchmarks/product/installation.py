"""One organiser's simulated installation, with one of everything that an address can name."""

from dataclasses import dataclass
from random import Random

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet

from analysis.models import ReadingTest, Study, Transcript
from analysis.rankings.archive.packing import pack
from analysis.rankings.publishing import publish_results
from analysis.transcripts import importing
from analysis.transcripts.live import gather_finished_rounds
from benchmarks.product import contests, words
from benchmarks.product.size import Size
from benchmarks.product.studies import annotation_studies, reading_test
from contest.models import Appearance, Contest, Job, Role
from contest.organisers import invite_to_contest
from contest.people import add_participants
from judging.audience.watched import make_projector_link
from judging.models import OpenStudy

LINES_A_GAME = 4
WAITING_BATCH = "waiting"


@dataclass(frozen=True)
class Installation:
    owner: User
    contest: Contest
    """Played, revealed and published."""
    draft: Contest
    """With built-in entries and a selection round."""
    open_study: OpenStudy
    studies: dict[str, Study]
    reading: ReadingTest

    @property
    def study(self) -> Study:
        return self.studies["line tag"]


@transaction.atomic
def install(size: Size) -> Installation:
    """A second installation adds to the first, since backups are for the first account alone."""
    random = Random(size.scale)
    owner, _ = User.objects.get_or_create(username="benchmark", password="not a password's hash")
    contest = contests.played_contest(owner, size.judges, size.lines, random)
    open_study = contests.open_study(owner, size.games, LINES_A_GAME, random)
    for _ in range(size.contests - 3):
        contests.played_contest(owner, 3, 0, random, "three-party")
    gather_finished_rounds(_quietly, owner.pk)

    make_projector_link(contest, owner)
    invite_to_contest(contest, owner)
    for finished in (contest, open_study.contest):
        publish_results(finished, owner)
    pack(_quietly, contest.pk, owner.pk, with_names=False)
    Job.objects.create(title="Simulated", owner=owner, state=Job.State.DONE)
    contest.refresh_from_db()
    draft, games = _draft(owner, size, random), open_study.contest.transcripts.all()
    studies = annotation_studies(owner, _import_dialogues(owner, size, random), games, size)
    return Installation(
        owner, contest, draft, open_study, studies, reading_test(owner, games, size)
    )


def _quietly(share: float, note: str) -> None:
    pass


def _draft(owner: User, size: Size, random: Random) -> Contest:
    draft = contests.drafted_contest(owner, size.judges, "Next year")
    for engine in ("llm", "megahal"):
        [entry] = add_participants(draft, owner, Role.PROGRAM, [engine], engine=engine)
        Appearance.objects.bulk_create(
            Appearance(entry=entry, conversation=str(n), replies=6) for n in range(size.games)
        )
    contests.add_selection(draft, owner, random)
    return draft


def _import_dialogues(owner: User, size: Size, random: Random) -> QuerySet[Transcript]:
    """Returns those that are to be tagged. A second file is left waiting in the preview."""
    importing.waiting_files(owner.pk, WAITING_BATCH).delete()
    for batch in ("imported", WAITING_BATCH):
        content = words.dialogues(size.dialogues, random).encode()
        importing.stage_file(owner, batch, "simulated.csv", content)
        importing.preview_batch(_quietly, owner.pk, batch)
    importing.import_batch(_quietly, owner.pk, "imported")
    newest = list(owner.transcripts.order_by("-pk").values_list("pk", flat=True)[: size.tagged])
    return owner.transcripts.filter(pk__in=newest)
