"""What to ask of an installation: every route, in each state that it has a different page for."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from django.contrib.auth.models import User
from django.urls import URLPattern, URLResolver, get_resolver
from django.utils import timezone

from analysis.models import ImportedFile, Publication
from benchmarks.product import study_visits
from benchmarks.product.contests import ROUND
from benchmarks.product.installation import WAITING_BATCH, Installation
from benchmarks.product.visit import Visit
from benchmarks.product.words import WORDS
from contest.backup import kept
from contest.models import Contest, Job, Role, Stage
from judging.models import Ballot, Verdict
from judging.verdicts.decisions import conversations_of

# These exist only under `parlour demo`, and hold no more rows in a larger installation.
OF_THE_DEMO = {"demo", "study-demo"}


def visits_to(site: Installation) -> Iterator[Visit]:
    """A route that has no visit listed here gets a plain GET, so that none can be missed."""
    listed = [
        *(*_to_contests(site), *_to_the_day(site), *_to_results(site), *_to_transcripts(site)),
        *(*study_visits.to_the_open_study(site), *study_visits.to_the_api(site)),
        *(*study_visits.to_annotation_studies(site), *study_visits.to_the_reading_test(site)),
    ]
    usual = _usual_arguments(site)
    for route, names in dict(_routes(get_resolver().url_patterns)).items():
        if route not in OF_THE_DEMO:
            for visit in [one for one in listed if one.route == route] or [Visit(route)]:
                known = usual | visit.arguments
                yield replace(visit, arguments={n: known[n] for n in names if known[n] is not None})


def _routes(
    patterns: Sequence[URLPattern | URLResolver], outer: tuple[str, ...] = ()
) -> Iterator[tuple[str, tuple[str, ...]]]:
    for route in patterns:
        names = (*outer, *route.pattern.regex.groupindex)
        if isinstance(route, URLResolver):
            yield from _routes(route.url_patterns, names)
        else:
            yield str(route.name), names


def _usual_arguments(site: Installation) -> dict[str, Any]:
    contest = site.contest
    transcript = contest.transcripts.earliest("pk")
    annotator = site.study.annotators.earliest("pk")
    kept.folder().mkdir(exist_ok=True)
    (backup := kept.folder() / "parlour-2020-02-02-000000.000000-request.zip").touch()
    return {
        "contest_id": contest.pk,
        "participant_id": contest.participants.earliest("pk").pk,
        "pairing_id": transcript.pairing_id,
        "transcript_id": transcript.pk,
        "user_id": User.objects.earliest("pk").pk,
        "invitation_id": contest.invitations.get().pk,
        "job_id": Job.objects.latest("pk").pk,
        "study_id": site.study.pk,
        "annotator_id": annotator.pk,
        "token": annotator.token,
        "file_id": ImportedFile.objects.filter(batch="").latest("pk").pk,
        "name": backup.name,
        "batch": WAITING_BATCH,
        "number": 1,
        "key": "rates",
        "extension": "xlsx",
        "page": "methods",
        "image": "typist.svg",
    }


def _to_contests(site: Installation) -> Iterator[Visit]:
    draft = {"contest_id": site.draft.pk}
    entries = {one.engine: {"participant_id": one.pk} for one in site.draft.participants.all()}
    scorer = {"token": site.draft.selection.scorers.earliest("pk").token}
    scores = dict.fromkeys(
        site.draft.selection.questions.get(number=1).answers.values_list("key", flat=True), 1
    )

    yield Visit("welcome", arguments={"token": site.contest.invitations.get().token})
    for route in ("people", "add-list", "preflight", "selection", "selection-download"):
        yield Visit(route, arguments=draft)
    yield Visit("people", "add", draft, post={"role": "judge", "judge-names": "A newcomer"})
    yield Visit("act", "draw", draft | {"number": None}, post={"action": "draw"})
    yield Visit("selection-answers", arguments=draft)
    yield Visit("score", "", scorer)
    yield Visit("score", "", scorer, post=scores)
    yield Visit("entry", arguments=entries[""])
    entrant = {"token": site.contest.participants.filter(role=Role.PROGRAM).earliest("pk").token}
    yield Visit("seat", "entrant", entrant)
    yield Visit("wheel", arguments=entrant)
    for route in ("entry-status", "entry-llm", "llm-models", "llm-usage", "llm-record"):
        yield Visit(route, arguments=entries["llm"])
    for route in ("entry-megahal", "megahal-change"):
        yield Visit(route, arguments=entries["megahal"])
    yield Visit("pmi-workbench", query={"question": "Rate a violin for playing a tune, 1-10"})


def _to_the_day(site: Installation) -> Iterator[Visit]:
    contest = site.contest
    judge = contest.participants.filter(role=Role.JUDGE).earliest("pk")
    seat, last = {"token": judge.token}, contest.rounds.count()

    def before_ballots() -> None:
        Contest.objects.filter(pk=contest.pk).update(stage=Stage.PLAYING)
        Ballot.objects.filter(judge__contest=contest).delete()

    def before_verdicts() -> None:
        before_ballots()
        Verdict.objects.filter(pairing__round=contest.rounds.get(number=last)).delete()

    def before_the_last_round() -> None:
        before_verdicts()
        contest.rounds.filter(number=last).update(started_at=None, ends_at=None, closed_at=None)

    def in_the_last_round() -> None:
        before_verdicts()
        now = timezone.now()
        contest.rounds.filter(number=last).update(
            ends_at=now + ROUND, closed_at=None, watched_at=now
        )

    verdict = {"action": "verdict", "round": last, "human": "left", "confidence": 70}
    keys = conversations_of(judge).values_list("key", flat=True)
    ballot = {"action": "ballot", **{key: rank for rank, key in enumerate(keys, 1)}}
    start = {"action": "start"}
    yield Visit("act", "start", {"number": last}, post=start, prepare=before_the_last_round)
    yield Visit("control-room", "mid-round", prepare=in_the_last_round)
    yield Visit("watch", "mid-round", {"token": contest.watch_token}, prepare=in_the_last_round)
    yield Visit("watch", "revealed", {"token": contest.watch_token})
    yield Visit("seat", "chat", seat, prepare=in_the_last_round)
    yield Visit("seat", "verdict", seat, prepare=before_verdicts)
    yield Visit("seat", "verdict", seat, post=verdict, prepare=before_verdicts)
    yield Visit("seat", "ballot", seat, prepare=before_ballots)
    yield Visit("seat", "ballot", seat, post=ballot, prepare=before_ballots)
    yield Visit("seat", "revealed", seat)
    yield Visit("paper-ballot", prepare=before_ballots)


def _to_results(site: Installation) -> Iterator[Visit]:
    public = {"token": Publication.objects.get(contest=site.contest).token}
    everything = {"contest": list(site.owner.contests.values_list("pk", flat=True))}
    yield Visit("public-results", arguments=public)
    yield Visit("public-chart", arguments=public)
    yield Visit("results-withdraw", post={})
    for extension in ("xlsx", "tex", "json"):
        yield Visit("results-file", extension, {"extension": extension})
    yield Visit("across", query=everything)
    yield Visit("across-chart", query=everything)
    yield Visit("across-file", query=everything)


def _to_transcripts(site: Installation) -> Iterator[Visit]:
    chosen = {"contest": site.contest.pk}
    yield Visit("transcripts")
    yield Visit("transcripts", "search", query={"q": f"{WORDS[3]} {WORDS[40]}"})
    for route in ("transcript-details", "transcript-rule", "transcript-delete"):
        yield Visit(route, query=chosen)
    yield Visit("transcript-export", query=chosen)
    for form in ("text", "csv", "jsonl"):
        yield Visit("transcript-export", form, query=chosen | {"format": form})
