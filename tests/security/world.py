"""One of everything that a route can name, all of it one organiser's and marked as such."""

from types import SimpleNamespace

from django.urls import reverse

from analysis.annotation import panel, studies
from analysis.annotation.assignment import deal
from analysis.annotation.drawing import Figure
from analysis.annotation.presets import DEFAULT_PRESET, preset
from analysis.annotation.publishing import publish_study
from analysis.annotation.reading import readers
from analysis.annotation.reading.links import configure_link
from analysis.annotation.sheets import save_answer
from analysis.models import Dialogue, ImportedFile, ModelRater, ModelReply, Publication, Sheet
from analysis.rankings.archive.packing import pack
from analysis.rankings.publishing import publish_results
from analysis.transcripts import importing
from analysis.transcripts.live import catch_up
from contest.api_tokens import add_token, issue_secret
from contest.backup import kept
from contest.models import Job, Role, new_token
from contest.organisers import invite_to_contest
from contest.people import add_participants
from judging.audience.watched import make_projector_link, token_for
from judging.design.changes import create_study
from judging.lobby.recruitment import Identity
from judging.models import AbuseReport, Game, Member
from judging.rounds.seating import seat_at_tables
from judging.rounds.stages import lock_contest, reveal_contest
from judging.selection import asking, scoring
from judging.selection.lists import ListedQuestion
from judging.verdicts.decisions import cast_ballot, conversations_of, give_verdict
from tests.contest.backup.contents import quietly
from tests.factories import make_contest, make_organiser, play_round, seats_of
from tests.security.rules import DECLARED
from tests.studies import make_reading_test

MARK = "Zyzzyva"
"""In every name and line of the owner's, so that a leak shows."""


def build_world():
    administrator, owner, rival = make_organiser(), make_organiser(), make_organiser()
    contest = _played_contest(owner)
    judge, confederate, bot = seats_of(contest)
    draft = make_contest(owner, name=MARK, draw=False)
    entries = {
        engine: add_participants(draft, owner, Role.PROGRAM, [MARK + engine], engine=engine)[0]
        for engine in ("llm", "megahal")
    }
    asking.set_questions(draft, owner, [ListedQuestion(1, "", f"{MARK}?")], 60)
    scoring.add_scorers(draft.selection, owner, [MARK])
    open_study, report = _open_study(owner)
    annotator = _annotator(owner)
    reader, rater = _reading_test(owner, contest)
    invitation = invite_to_contest(contest, owner)
    pack(quietly, contest.pk, owner.pk, with_names=False)

    transcript = contest.transcripts.first()
    kept.folder().mkdir(exist_ok=True)
    (backup := kept.folder() / "parlour-2020-02-02-000000.000000-automatic.zip").write_text(MARK)
    for batch in ("done", "waiting"):
        importing.stage_file(owner, batch, f"{MARK}.txt", f"Judge: {MARK}?\nProgram: Yes".encode())
    importing.import_batch(quietly, owner.pk, "done")
    contest.refresh_from_db()
    organisers = {"owner": owner, "rival": rival, "administrator": administrator}
    return SimpleNamespace(
        organisers=organisers,
        api_tokens={
            role: issue_secret(add_token(user, MARK if user == owner else role))
            for role, user in organisers.items()
        },
        rivals_contest=make_contest(rival, draw=False),
        links={
            "seat": {"judge": judge.token, "confederate": confederate.token, "bot": bot.token},
            "annotator": {"annotator": annotator.token, "former reader": reader.annotator.token},
            "readers-door": {"invited reader": reader.test.token},
            "reader": {"former reader": reader.annotator.token},
            "scorer": {"scorer": draft.selection.scorers.get().token},
            "projector": {"spectator": contest.watch_token},
            "pairing": {"onlooker": token_for(transcript.pairing, owner)},
            "door": {"recruit": open_study.token},
            "publication": {"reader": Publication.objects.get().token},
            "report": {"reader of a report": _published_study(owner).public_token},
            "invitation": {"invitee": invitation.token},
            "guess": {"stranger": new_token()},
        },
        arguments={
            "contest_id": contest.pk,
            "participant_id": judge.pk,
            "pairing_id": transcript.pairing_id,
            "user_id": owner.pk,
            "invitation_id": invitation.pk,
            "job_id": Job.objects.create(title=MARK, owner=owner).pk,
            "study_id": annotator.study_id,
            "annotator_id": annotator.pk,
            "transcript_id": transcript.pk,
            "file_id": ImportedFile.objects.get(batch="").pk,
            "name": backup.name,
            "file_name": "payments.csv",
            "batch": "waiting",
            "number": 1,
            "key": "rates",
            "extension": "csv",
            "shape": "long",
            "page": "organiser",
            "image": "typist.svg",
        },
        things={
            "draft": {"contest_id": draft.pk},
            "open": {"contest_id": open_study.contest_id},
            "reading": {"study_id": reader.test.study_id, "annotator_id": rater.annotator_id},
            "json": {"extension": "json"},
            "tables": {"key": "all", "extension": "xlsx"},
            "annotator": {"key": annotator.sheets.first().key},
            **{engine: {"participant_id": entry.pk} for engine, entry in entries.items()},
        },
        # Sent with every request: what a page may take from its query or form.
        fields={
            "contest": contest.pk,
            "id": transcript.pk,
            "count": 1,
            "report": report.pk,
            "dialogue": transcript.dialogues.first().pk,
            "format": "text",
            "title": "Changed",
            "cancel": "",
            "of": Figure("bars", "", ["a"], {"b": [1]}).picture.url.partition("=")[2],
        },
    )


def url_in(world, name, argument_names, **instead):
    values = world.arguments | world.things.get(DECLARED[name][1], {}) | instead
    return reverse(name, kwargs={key: values[key] for key in argument_names})


def _played_contest(owner):
    """Its two judges disagree, so that every statistic has something to show."""
    names = {role: [f"{MARK} {role}"] for role in ("humans", "programs")}
    contest = make_contest(owner, name=MARK, judges=[f"{MARK} 1", f"{MARK} 2"], **names)
    make_projector_link(contest, owner)
    for _ in contest.rounds.all():
        round_ = play_round(contest, [(0, f"{MARK}?"), (1, f"{MARK}!")])
        give_verdict(round_.pairings.get().judge, round_.number, ["left"], 70, MARK)
    judges = contest.participants.filter(role=Role.JUDGE)
    for judge, order in zip(judges, ["partner", "-partner"], strict=True):
        cast_ballot(judge, [pane.key for pane in conversations_of(judge).order_by(order)])
    lock_contest(contest, owner)
    reveal_contest(contest, owner)
    publish_results(contest, owner)
    catch_up(owner)
    return contest


def _open_study(owner):
    study = create_study(owner, name=MARK, format_key="three-party")
    person = study.contest.participants.create(role=Role.JUDGE, name=MARK)
    member = Member.objects.create(study=study, participant=person, recruitment_id=MARK)
    game = Game.objects.create(
        study=study, round=study.contest.rounds.create(number=1, rules=study.contest.rules)
    )
    program = study.contest.participants.create(role=Role.PROGRAM, name=f"{MARK} program")
    seat_at_tables([(game.round, person, [program])])
    return study, AbuseReport.objects.create(game=game, reporter=member, text=MARK)


def _reading_test(owner, contest):
    test = make_reading_test(owner, contest.transcripts.all(), name=MARK)
    configure_link(test, identification="typed")
    reader = readers.join(test, Identity(MARK), test.wording.version)
    [model] = panel.add_annotators(test.study, [MARK], kind="model")
    for sheet in (*deal(reader.annotator), *deal(model)):
        save_answer(sheet, ["A"], 70, MARK)
    ModelReply.objects.create(sheet=sheet, first_unit=1, units=1, answered=1, sent=MARK, text=MARK)
    readers.end(reader)
    return reader, ModelRater.objects.create(annotator=model, prompt=MARK, token_cap=1)


def _published_study(owner):
    studies.set_closed(study := _annotator(owner).study, True)
    publish_study(study)
    return study


def _annotator(owner):
    study = studies.create_study(owner, MARK, Dialogue.objects.all(), **preset(DEFAULT_PRESET))
    annotators = panel.add_annotators(study, [MARK, "Another"])
    studies.start_tagging(study)
    for annotator in annotators:
        for item in study.items.all():
            Sheet.objects.create(
                annotator=annotator, item=item, key=item.pk, tags=[""] * item.units
            )
    return annotators[0]
