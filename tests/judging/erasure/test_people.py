import pytest
from django.apps import apps
from django.contrib.auth.models import User

from analysis.models import Transcript
from analysis.transcripts.live import catch_up
from bots.errors import UserError
from bots.megahal.memory import Memory
from contest.audit.sentences import sentences
from contest.entries.setup import configure_entry
from judging.erasure.finishing import finish_erasures
from judging.erasure.people import erase_person
from judging.models import Edit, Pairing, VoidCode
from judging.rounds.pacing import current_round, start_round
from judging.rounds.stages import lock_contest, reveal_contest
from judging.rounds.voiding import pairings_of, void_pairing
from judging.schedule.replays import replay_pairing
from judging.schedule.substitutes import substitute
from judging.verdicts.decisions import Proxy, cast_ballot, conversations_of, give_verdict
from tests.factories import make_contest, pass_time, play_round, seats_of, type_lines

pytestmark = pytest.mark.django_db


def whole_database():
    return repr([list(model.objects.values_list()) for model in apps.get_models()]).casefold()


@pytest.mark.parametrize("name", ["Zelda", "Quentin"])
def test_nothing_of_an_erased_person_is_left_and_the_results_say_so(
    name, organiser, organiser_client
):
    contest = make_contest(
        organiser, judges=["Zelda", "Zelda Jones"], humans=["Quentin", "Hal"], programs=2
    )
    person = contest.participants.get(name=name)
    judges = list(contest.participants.filter(role="judge"))
    for number in (1, 2):
        round_ = play_round(contest)
        for pairing in round_.pairings.all():
            said = "xylophone" if pairing in pairings_of(person) else "harmless"
            for conversation in pairing.conversations.all():
                type_lines(conversation, [(0, said), (1, said)])
            give_verdict(pairing.judge, number, ["left"], 60, said)
    for judge in judges:
        cast_ballot(judge, [one.key for one in conversations_of(judge)])
    void_pairing(pairings_of(person).last(), organiser, f"{name.lower()} shouted the answer")
    lock_contest(contest, organiser)
    reveal_contest(contest, organiser)
    catch_up(organiser)
    assert "xylophone" in whole_database()

    organiser_client.post(f"/people/{person.pk}/", {"action": "erase"})
    left = whole_database()
    assert "zelda jones" in left
    assert "harmless" in left
    assert "xylophone" not in left
    assert name.casefold() not in left.replace("zelda jones", "")
    assert not Edit.objects.filter(text="x").exists()
    catch_up(organiser)
    assert Transcript.objects.count() == 2
    assert "erased" in organiser_client.get(f"/contests/{contest.pk}/results/").text


def test_keys_that_were_in_flight_and_lines_that_a_program_kept_go_too(
    django_capture_on_commit_callbacks,
):
    contest = make_contest(engine="megahal")
    judge, _, program = seats_of(contest)
    start_round(contest, 1, None)
    conversation = program.conversations.get()
    type_lines(conversation, [(0, "I keep two ferrets.")])
    memory = Memory(program.folder)
    memory.forget()
    memory.keep(["I keep two ferrets.", "What a day it is."])
    with django_capture_on_commit_callbacks(execute=True):
        erase_person(judge, None)
    assert memory.lines() == ["What a day it is."]

    assert current_round(contest).pairings.get().void_code == VoidCode.ERASED
    conversation.refresh_from_db()
    type_lines(conversation, [(0, "and a")])
    pass_time(6)
    finish_erasures()
    assert not Edit.objects.exists()


def test_a_program_that_keeps_its_lines_only_as_the_pane_closes_loses_them_too(
    django_capture_on_commit_callbacks,
):
    contest = make_contest(engine="megahal")
    judge, _, program = seats_of(contest)
    start_round(contest, 1, None)
    configure_entry(program, None, keep=True)
    type_lines(program.conversations.get(), [(0, "I keep two ferrets.")])
    memory = Memory(program.folder)
    memory.forget()
    with django_capture_on_commit_callbacks(execute=True):
        erase_person(judge, None)
    memory.keep(["I keep two ferrets.", "What a day it is."])
    pass_time(6)
    with django_capture_on_commit_callbacks(execute=True):
        finish_erasures()
    assert not Edit.objects.exists()
    assert memory.lines() == ["What a day it is."]


@pytest.mark.parametrize("who_is_erased", ["the no-show", "the substitute"])
def test_erasure_does_not_let_a_pairing_be_replayed_twice(who_is_erased):
    contest = make_contest()
    _, no_show, _ = seats_of(contest)
    spoiled = play_round(contest).pairings.get()
    void_pairing(spoiled, None, "Nobody came.")
    stand_in = substitute(no_show, None, "Sue").player
    replay_pairing(spoiled, None)
    erase_person(no_show if who_is_erased == "the no-show" else stand_in, None)
    first, second = (round_.pairings.get() for round_ in contest.rounds.all())
    assert second.replay_of == first
    with pytest.raises(UserError, match="only once"):
        replay_pairing(first, None)


def test_a_name_goes_only_from_notes_about_that_person_or_their_games():
    organiser = User.objects.create(username="maria")
    contest = make_contest(organiser, judges=["Will", "Jo"], humans=["Maria", "Hal"], programs=2)
    will, maria = (contest.participants.get(name=name) for name in ("Will", "Maria"))
    round_ = play_round(contest)
    own = round_.pairings.get(judge=will)
    give_verdict(will, 1, ["left"], 70, "", Proxy(organiser, "Will wrote it down"))
    void_pairing(own, organiser, "Will left, so we will replay it")
    other = round_.pairings.exclude(judge=will).get()
    void_pairing(other, organiser, "Will from the porter’s lodge cut the power")
    erase_person(will, organiser)
    assert Pairing.objects.get(pk=other.pk).void_note.startswith("Will from")
    erase_person(maria, organiser)

    log = [f"{one.who} {one.what}" for one in sentences(contest, contest.audit_events.all())]
    assert log[0].startswith("maria created the contest")
    assert log[1] == "maria added Erased person and Jo to the judges."
    assert log[-5:-2] == [
        "maria entered the verdict of Erased person on round 1: since erased."
        " Note: “Erased person wrote it down”",
        "maria voided round 1 of the judge Erased person."
        " Note: “Erased person left, so we will replay it”",
        "maria voided round 1 of the judge Jo. Note: “Will from the porter’s lodge cut the power”",
    ]


def test_many_pairings_are_void_at_once_and_are_erased_a_few_at_a_time(monkeypatch):
    monkeypatch.setattr("judging.erasure.people.PAIRINGS_A_TRANSACTION", 2)
    contest = make_contest(programs=3)
    for _ in range(3):
        play_round(contest, [(0, "Hello")])
    erase_person(judge := seats_of(contest)[0], None)
    assert sorted(one.void_code for one in judge.pairings.all()) == ["erased", "erased", "erasing"]
    finish_erasures()
    assert not Edit.objects.exists()
