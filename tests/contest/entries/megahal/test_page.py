import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from bots.megahal import engine
from bots.megahal.brain import save_brain
from bots.megahal.memory import Memory
from contest.entries.megahal import training
from contest.entries.setup import load_bot
from contest.models import Job
from tests.bots.megahal.brains import PETS, SlowModel, brain_of
from tests.factories import make_contest, seats_of

WOMBATS = b"The wombat digs a burrow.\nA wombat has a pouch.\n"


@pytest.fixture
def entry(organiser, settings, tmp_path):
    settings.BOT_HOME = settings.DATA_HOME = tmp_path
    engine.default_brain(tmp_path).parent.mkdir()
    save_brain(brain_of(PETS), engine.default_brain(tmp_path))
    return seats_of(make_contest(organiser, engine="megahal", draw=False))[2]


@pytest.fixture
def post(organiser_client, entry, run_jobs):
    def post(name="entry-megahal", **data):
        organiser_client.post(reverse(name, args=[entry.pk]), data)
        run_jobs()
        entry.refresh_from_db()
        return organiser_client.get(reverse("entry-megahal", args=[entry.pk])).text

    return post


def upload(post, files, corpus=True):
    uploads = [SimpleUploadedFile(name, content) for name, content in files.items()]
    return post(form="training", uploads=uploads, **({"corpus": "on"} if corpus else {}))


def knows(entry, word):
    return word in load_bot(entry).talk(1).reply(word).lower()


def stored(entry):
    return sorted(path.suffix for path in entry.folder.iterdir() if path.suffix != ".lock")


def test_the_persona_rule_and_keeping_reach_the_bot(post, entry):
    post(form="character", persona="My name is Ada.\r\nI keep bees.", rule="contestant", keep="on")
    assert load_bot(entry).talk(1).reply("What is your name?") == "My name is Ada."
    assert load_bot(entry).memory
    post(form="character", persona="", rule="paper")
    assert (load_bot(entry).rule, load_bot(entry).memory) == ("paper", None)
    assert "My name is {Robin|" in post("megahal-change", **{"restore-persona": ""})


def test_an_upload_is_learned_and_removing_it_forgets_it(post, entry):
    classic = SlowModel(["The kettle sings loudly"], 5).as_classic_file(4)
    page = upload(post, {"wombats.txt": WOMBATS, "old.brn": classic})
    assert f"It has learned {len(PETS) + 3} lines" in page
    assert all(knows(entry, word) for word in ("wombat", "kettle", "parrot"))
    post("megahal-change", remove=entry.settings["files"][0]["stored"])
    assert (knows(entry, "wombat"), knows(entry, "kettle")) == (False, True)
    assert stored(entry) == [".brain", ".source"]
    post("megahal-change", remove=entry.settings["files"][0]["stored"])
    assert (knows(entry, "kettle"), stored(entry)) == (False, [])


def test_it_can_do_without_the_corpus_but_not_without_everything(post, entry):
    upload(post, {"wombats.txt": WOMBATS}, corpus=False)
    assert (knows(entry, "wombat"), knows(entry, "parrot")) == (True, False)
    assert "It would know no words" in upload(post, {"wombats.txt": b"..."}, corpus=False)
    assert knows(entry, "wombat")


def test_a_bad_upload_is_named_and_changes_nothing(post, entry):
    upload(post, {"wombats.txt": WOMBATS})
    before = entry.settings
    page = upload(post, {"good.txt": b"Fine words", "<b>.brn": b"MegaHALv8\5cut short"})
    assert "&lt;b&gt;.brn: this MegaHAL brain is truncated" in page
    assert (entry.settings, stored(entry)) == (before, [".brain", ".source"])


def test_a_training_job_can_be_run_twice(post, entry):
    upload(post, {"wombats.txt": WOMBATS})
    outcome = training.retrain(lambda share, doing: None, **Job.objects.get().arguments)
    assert outcome.startswith(f"It has learned {len(PETS) + 2} lines")


def test_too_large_an_upload_is_refused_before_any_work(organiser_client, entry, monkeypatch):
    monkeypatch.setattr(training, "MAX_MEGABYTES", 0)
    data = {"form": "training", "uploads": [SimpleUploadedFile("a.txt", WOMBATS)]}
    page = organiser_client.post(reverse("entry-megahal", args=[entry.pk]), data).text
    assert "Remove a file, or upload less" in page
    assert not Job.objects.exists()


def test_kept_lines_are_shown_and_can_be_forgotten(post, entry):
    Memory(entry.folder).keep(["A <wombat> bit me"])
    assert "A &lt;wombat&gt; bit me" in post(form="character", rule="contestant", keep="on")
    assert "bit me" not in post("megahal-change", forget="")
    assert not knows(entry, "wombat")


def test_another_organisers_entry_is_not_found(organiser_client, entry):
    other = seats_of(make_contest(engine="megahal", draw=False))[2]
    for name in ("entry-megahal", "megahal-change"):
        data = {"form": "character", "rule": "paper", "restore-persona": ""}
        assert organiser_client.post(reverse(name, args=[other.pk]), data).status_code == 404
    other.refresh_from_db()
    assert (other.settings, Job.objects.count()) == ({}, 0)


def test_each_paste_is_learned_beside_the_earlier_ones(post, entry, organiser_client):
    waiting = {"form": "training", "pasted": "The café has a wombat.", "corpus": "on"}
    organiser_client.post(
        reverse("entry-megahal", args=[entry.pk]), waiting | {"encoding": "cp1251"}
    )
    page = post(form="training", pasted="The kettle sings.\r\nIt is loud.", corpus="on")
    assert "Pasted text 1" in page and "Pasted text 2" in page
    assert knows(entry, "café") and knows(entry, "kettle")


@pytest.mark.parametrize(
    "persona",
    [
        "My name is Ada. I live in St. Albans. I keep bees for a living! My cat is Tom.",
        "My name is {Ada|Ada}.I live in St. Albans.  I keep bees for a living.",
        "My name is Ada, I live in St. Albans and I keep bees for a living; my cat is Tom",
    ],
)
def test_a_persona_in_one_paragraph_is_said_a_sentence_at_a_time(post, entry, persona):
    post(form="character", persona=persona, rule="contestant")
    talk = load_bot(entry).talk(1)
    replies = [talk.reply(one) for one in ("What is your name?", "Where do you live?")]
    assert [one.rstrip(".") for one in replies] == ["My name is Ada", "I live in St. Albans"]
