import pytest

from analysis.log import log_lines
from analysis.models import Transcript
from analysis.transcripts import live
from analysis.transcripts.live_keys import TimedEdit, keys_of
from analysis.transcripts.replay import rhythms_of
from analysis.transcripts.store import load_records
from contest.models import Rules
from judging.models import Edit
from judging.rounds.pacing import start_round
from tests.analysis.transcripts.samples import read, said, upload
from tests.factories import body_of, make_contest, play_round
from tests.studies import make_study, tag

SCRIPT = [(0, "Who are you? Tell me"), (1, "Me")]


@pytest.fixture
def contest(organiser):
    contest = make_contest(
        organiser, judges=["Ada Quill"], humans=["Cy Marsh"], programs=["Chatty"]
    )
    play_round(contest, SCRIPT)
    return contest


def test_a_finished_round_appears_by_itself_once(contest, organiser_client):
    for _ in range(2):
        assert "Ada Quill" in organiser_client.get("/transcripts/", {"contest": contest.pk}).text
    (record,) = load_records(Transcript.objects.all())
    assert (record.edition, record.round, record.program) == ("Test contest", "1", "Chatty")
    seated = contest.rounds.get().pairings.get().conversations.get(partner__name="Chatty")
    assert [p.side for p in record.panes if p.partner == "program"] == [seated.side]
    assert said(record.panes[0]) == ["j:Who are you?", "j:Tell me", "p:Me"]


def test_two_requests_that_gather_at_once_save_each_pairing_once(organiser, monkeypatch):
    play_round(make_contest(organiser, judges=2, humans=2, programs=2), SCRIPT)
    save_each = live.save_each

    def overtaken(records, origins):
        monkeypatch.undo()
        save_each(records[:1], origins[:1])
        save_each(records, origins)

    monkeypatch.setattr(live, "save_each", overtaken)
    live.gather_finished_rounds(lambda share, note: None, organiser.pk)
    assert [len(record.panes[1].lines) for record in load_records(Transcript.objects.all())] == [
        3,
        3,
    ]


def test_a_running_round_does_not(organiser, organiser_client):
    start_round(make_contest(organiser), 1, None)
    assert "appears here when it ends" in organiser_client.get("/transcripts/").text


@pytest.mark.parametrize("seen_before", [False, True])
def test_a_voided_pairing_is_left_out(contest, organiser_client, seen_before):
    if seen_before:
        organiser_client.get("/transcripts/")
    contest.rounds.get().pairings.update(void_code="dropped-out")
    assert organiser_client.get("/transcripts/").context["rows"] == []


def test_keys_that_came_too_late_are_left_out(contest, organiser_client):
    Edit.objects.filter(author=1).update(late=True)
    organiser_client.get("/transcripts/")
    assert said(next(load_records(Transcript.objects.all())).panes[0]) == [
        "j:Who are you?",
        "j:Tell me",
    ]


def test_the_contests_log_reads_as_the_same_transcript(contest, organiser_client):
    log = b"".join(log_lines(contest, with_names=True)).decode()
    assert "1 already here" in upload(organiser_client, {"log.jsonl": log}).text
    assert read(log).records == list(load_records(Transcript.objects.all()))


@pytest.mark.parametrize("form", ["text", "csv", "jsonl", "loebner"])
def test_exports_name_no_person_unless_asked(contest, organiser_client, form):
    def exported(**options):
        return body_of(organiser_client.get("/transcripts/export/", {"format": form, **options}))

    assert "Chatty" in (text := exported())
    assert "Quill" not in text
    assert "Marsh" not in text
    assert ("Ada Quill" in exported(with_names="on")) == (form != "loebner")


def test_typed_names_are_masked_in_lines_and_exact_in_keys(organiser, organiser_client):
    typed = "I am ada Quill and I will ask Will at ada@example.org or 07700 900123 about Chatty"
    judges, humans = ["Ada Quill", "Will Orr"], ["Cy Marsh", "Di"]
    contest = make_contest(organiser, judges=judges, humans=humans, programs=["Chatty", "Other"])
    play_round(contest, [(0, typed)])

    def exported(form, **options):
        return body_of(organiser_client.get("/transcripts/export/", {"format": form, **options}))

    organiser_client.get("/transcripts/")
    masked = "I am [name] and I will ask [name] at [email] or [phone] about Chatty"
    assert [exported(form).count(masked) for form in ("text", "csv", "jsonl")] == [4, 4, 0]
    assert typed in exported("jsonl") and typed in exported("text", with_names="on")

    study = make_study(organiser, transcripts=Transcript.objects.all())
    tag(study.annotators.first(), "IR", notes={1: "Quill again"})

    def downloaded(file):
        response = organiser_client.get(f"/studies/{study.pk}/{file}")
        return body_of(response) if response.streaming else response.text

    for file in ("bundle.json", "ratings/lines.csv", "ratings/long.csv"):
        assert masked in downloaded(file) and "Quill" not in downloaded(file)
        assert typed in downloaded(f"{file}?names")


def test_identities_start_hidden_until_the_reveal(contest, organiser_client):
    organiser_client.get("/transcripts/")
    page = Transcript.objects.get().get_absolute_url()
    assert not organiser_client.get(page).text.count('autocomplete="off" checked')
    contest.stage = "revealed"
    contest.save()
    assert organiser_client.get(page).text.count('autocomplete="off" checked')


def test_text_that_was_never_converted_is_left_out(contest, organiser_client):
    Edit.objects.filter(author=1, ends_line=True).delete()
    Edit.objects.filter(author=1, text="e").update(composing=True)
    organiser_client.get("/transcripts/")
    (record,) = load_records(Transcript.objects.all())
    assert said(record.panes[0])[-1] == "p:M"
    assert read(b"".join(log_lines(contest, with_names=True)).decode()).records == [record]


def test_an_edit_in_mid_line_becomes_the_keys_that_the_other_party_saw():
    keys = keys_of([TimedEdit(True, 10, 0, 0, "cat", False), TimedEdit(True, 5, 1, 1, "u", False)])
    assert (keys.text, keys.times) == ("cat\b\but", [10] * 7)


def test_whole_messages_stand_in_the_order_sent_and_drafts_are_left_out(contest, organiser_client):
    Rules.objects.update(whole_messages=True)
    # The partner began first, and sent well after the judge.
    start = Edit.objects.earliest("typed_ms").typed_ms
    Edit.objects.filter(author=1).update(typed_ms=start - 9_000)
    Edit.objects.filter(author=1, text="e").update(typed_ms=start + 100, text="e too, yes")
    Edit.objects.filter(author=1, ends_line=True).update(typed_ms=start + 20_000)
    organiser_client.get("/transcripts/")
    (record,) = load_records(Transcript.objects.all())
    assert said(record.panes[0]) == ["j:Who are you?", "j:Tell me", "p:Me too, yes"]
    assert rhythms_of(record.panes[0], 20_000) == {}
    assert read(b"".join(log_lines(contest, with_names=True)).decode()).records == [record]
    assert keys_of([TimedEdit(True, 10, 0, 0, "never sent", False)], whole_messages=True).text == ""
