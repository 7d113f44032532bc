import pytest

from analysis.models import Dialogue, ImportedFile, Transcript
from analysis.transcripts import editing
from analysis.transcripts.store import load_records, save_records, stored_lines
from bots.errors import UserError
from tests.analysis.transcripts.samples import ROUND, header, import_files, key_lines, read
from tests.factories import body_of

OVERLAP = header() + key_lines(
    ("judge", "left", "One.\n"), ("chatty", "left", "Two\n"), ("judge", "left", "Thre\bee\n")
)
RULE = {"silence": 5, "pause": 30}


def stored(organiser, text):
    return save_records(read(text).records, owner=organiser)[0].dialogues.first()


def version(dialogue):
    return editing.version_of(stored_lines(dialogue))


def numbered(dialogue):
    return list(dialogue.utterances.values_list("number", "text"))


def test_splitting_undoes_merging_to_the_millisecond(organiser):
    dialogue = stored(organiser, OVERLAP)
    before = stored_lines(dialogue)
    editing.merge_line(dialogue, version(dialogue), 3)
    assert numbered(dialogue) == [(1, "One. Three"), (2, "Two")]
    editing.split_line(dialogue, version(dialogue), 1, "One.\r\n Three")
    assert stored_lines(dialogue) == before


@pytest.mark.parametrize(
    ("broken", "message"), [("On\ne!", "Add only"), ("One.\n", "no line break")]
)
def test_a_refused_split_keeps_what_was_typed(organiser, organiser_client, broken, message):
    dialogue = stored(organiser, OVERLAP)
    page = organiser_client.post(
        f"/transcripts/{dialogue.transcript_id}/lines/?split-{dialogue.pk}=1",
        {"dialogue": dialogue.pk, "version": version(dialogue), "split": 1, "broken": broken},
    ).text
    assert message in page
    assert f">{broken}</textarea>" in page
    assert not Dialogue.objects.get().hand_edited


def test_a_click_on_an_outdated_page_changes_nothing(organiser):
    dialogue = stored(organiser, "Ann: a\nAnn: b\nAnn: c\nBob: d")
    seen = version(dialogue)
    editing.merge_line(dialogue, seen, 2)
    with pytest.raises(UserError, match="changed elsewhere"):
        editing.merge_line(dialogue, seen, 2)
    assert numbered(dialogue) == [(1, "a b"), (2, "c"), (3, "d")]


@pytest.mark.parametrize("number", [0, 1, 2, 3, 9])
def test_only_a_speakers_own_unlabelled_lines_are_joined(organiser, number):
    dialogue = stored(organiser, "speaker,text,r1\nJ,a,\nP,b,RD\nP,c,\n")
    with pytest.raises(UserError, match="no line above"):
        editing.merge_line(dialogue, version(dialogue), number)


def test_frozen_lines_keep_their_rows_whatever_is_tried(organiser, organiser_client):
    dialogue = stored(organiser, ROUND)
    editing.freeze_dialogues(Dialogue.objects.all())
    rows = list(dialogue.utterances.values())
    with pytest.raises(UserError, match="frozen"):
        editing.merge_line(dialogue, version(dialogue), 3)
    organiser_client.post("/transcripts/rule/", RULE | {"discard_hand_edits": "on"})
    assert editing.delete_transcripts(Transcript.objects.all()) == 0
    assert list(dialogue.utterances.values()) == rows


def test_a_new_rule_is_stored_and_spares_hand_edits_unless_told(organiser, organiser_client):
    dialogue = stored(organiser, ROUND)
    editing.split_line(dialogue, version(dialogue), 1, "Hello\nthere")
    assert "1 stayed" in organiser_client.post("/transcripts/rule/", RULE, follow=True).text
    assert len(numbered(dialogue)) == 4
    organiser_client.post("/transcripts/rule/", RULE | {"discard_hand_edits": "on"})
    assert numbered(dialogue) == [(1, "Hello there"), (2, "I am real. Are you?")]
    assert Dialogue.objects.first().rule["sentences"] is False


def test_the_rule_counts_only_transcripts_that_have_keys(organiser, organiser_client):
    stored(organiser, "Ann: a\nBob: b")
    assert "no keys to divide" in organiser_client.get("/transcripts/rule/").text
    stored(organiser, ROUND)
    assert "The line rule for 1 transcript<" in organiser_client.get("/transcripts/rule/").text


def test_hand_edits_survive_an_export_into_an_empty_install(organiser, organiser_client):
    dialogue = stored(organiser, OVERLAP)
    editing.merge_line(dialogue, version(dialogue), 3)
    Transcript.objects.update(judge="Zoë", score=-0.25)
    before = list(load_records(Transcript.objects.all()))
    exported = body_of(organiser_client.get("/transcripts/export/?format=jsonl&with_names=on"))
    Transcript.objects.all().delete()
    import_files(organiser_client, {"all.jsonl": exported})
    assert list(load_records(Transcript.objects.all())) == before


def test_judge_and_partner_can_be_swapped(organiser):
    dialogue = stored(organiser, "Ann: a\nBob: b")
    editing.swap_speakers(dialogue, version(dialogue))
    assert [line.speaker for line in stored_lines(dialogue)] == ["partner", "judge"]
    assert (Transcript.objects.get().judge, Dialogue.objects.get().partner_name) == ("Bob", "Ann")


def test_a_person_taken_for_a_program_is_not_named_in_an_export_once_corrected(
    organiser, organiser_client
):
    swapped, changed = (stored(organiser, f"Ann: {n}\nEliza Day: b") for n in (1, 2))
    editing.swap_speakers(swapped, version(swapped))
    editing.set_partner(changed, "human")
    assert "Eliza" not in body_of(organiser_client.get("/transcripts/export/?format=jsonl"))
    assert [(x.transcript.judge, x.played_by) for x in Dialogue.objects.all()] == [
        ("Eliza Day", "Ann"),
        ("Ann", "Eliza Day"),
    ]


def test_a_partner_who_turns_out_to_be_a_program_can_be_found_as_one(organiser):
    editing.set_partner(stored(organiser, "Ann: a\nBob: b"), "program")
    assert Transcript.objects.get().program == "Bob"


def test_deleting_counts_only_what_will_go(organiser, organiser_client):
    editing.freeze_dialogues(stored(organiser, ROUND).transcript.dialogues.all())
    assert "stay with their contest" in organiser_client.get("/transcripts/delete/").text
    stored(organiser, "Ann: a\nBob: b")
    page = organiser_client.get("/transcripts/delete/").text
    assert "Delete 1 transcript<" in page
    assert "Another 1 will stay" in page


def test_a_file_goes_with_its_last_transcript(organiser_client):
    import_files(organiser_client, {"a.txt": "Ann: a\nBob: b\n---\nAnn: c\nBob: d\n"})
    for files_left in (1, 0):
        organiser_client.post(
            f"/transcripts/delete/?id={Transcript.objects.first().pk}", {"count": 1}
        )
        assert ImportedFile.objects.count() == files_left
