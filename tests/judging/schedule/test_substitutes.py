from collections import Counter
from random import Random

import pytest

from bots.errors import UserError
from judging.erasure.people import erase_person
from judging.models import Conversation, Pairing, counts
from judging.rounds.pacing import current_round, start_round
from judging.rounds.voiding import pairings_of
from judging.schedule.substitutes import bring_back, drop_out, substitute
from tests.factories import make_contest, play_round, seats_of

pytestmark = pytest.mark.django_db


def rounds_of(player):
    counting = pairings_of(player).filter(counts())
    return sorted(counting.values_list("round__number", flat=True))


def post(client, player, action, **fields):
    return client.post(f"/people/{player.pk}/", {"action": action, **fields}, follow=True).text


def test_a_substitute_for_someone_dropped_gets_their_rounds(organiser, organiser_client):
    contest = make_contest(organiser, humans=["Dev"], programs=3)
    dev, schedule = seats_of(contest)[1], f"/contests/{contest.pk}/schedule/"
    play_round(contest)
    post(organiser_client, dev, "drop")
    page = organiser_client.get(schedule).text
    assert (page.count(">Over<"), page.count("Skipped")) == (1, 2)

    assert "They take on 2 pairings" in post(organiser_client, dev, "substitute", name="Sam")
    assert rounds_of(contest.participants.get(name="Sam")) == [2, 3]
    assert current_round(contest).number == 2
    assert "Skipped" not in organiser_client.get(schedule).text


@pytest.mark.parametrize("leave", [drop_out, erase_person])
def test_rounds_to_come_are_kept_for_a_substitute_however_the_absentee_left(leave):
    contest = make_contest(judges=2, humans=2, programs=2)
    leave(absentee := seats_of(contest)[0], None)
    assert rounds_of(substitute(absentee, None, "Sam").player) == [1, 2]


def test_someone_who_comes_late_makes_up_what_they_missed_and_joins_no_running_round():
    contest = make_contest(judges=2, humans=2, programs=2)
    drop_out(late := seats_of(contest)[1], None)
    start_round(contest, 1, None)
    assert bring_back(late, None)[1:] == (1, 1, 0)
    assert rounds_of(late) == [2, 3]
    assert not Pairing.objects.exclude(counts()).exists()
    with pytest.raises(UserError, match="Only someone who has left"):
        bring_back(late, None)


def test_someone_in_the_contest_steps_in_if_they_have_that_role(organiser, organiser_client):
    contest = make_contest(organiser, judges=["Jo", "Al"], humans=["Dev", "Sam"], programs=2)
    dev, sam = contest.participants.filter(role="confederate")
    assert "Jo cannot step in" in post(organiser_client, dev, "substitute", name="jo")
    assert "not both" in post(organiser_client, dev, "substitute", name="Bo", other=sam.pk)
    assert "2 pairings moved" in post(organiser_client, dev, "substitute", other=sam.pk)
    assert (rounds_of(dev), rounds_of(sam)) == ([], [1, 2, 3, 4])


def test_a_round_that_a_judge_saw_struck_out_comes_back_at_a_random_place(monkeypatch):
    contest = make_contest(programs=1, humans=2, format_key="viva-voce")
    Conversation.objects.update(partner=seats_of(contest)[2])
    _, human, _ = seats_of(contest)
    Conversation.objects.filter(pairing__round__number=1).update(partner=human)
    drop_out(human, None)
    offered = []
    monkeypatch.setattr("secrets.choice", lambda places: offered.append(places) or places[1])
    assert bring_back(human, None).moved == 1
    assert (offered, rounds_of(human)) == ([[2, 3, 4]], [3])


@pytest.mark.once
@pytest.mark.parametrize("format_key", ["loebner", "viva-voce", "no-assumptions"])
@pytest.mark.parametrize("seed", range(4))
def test_after_any_comings_and_goings_nothing_is_lost_and_nobody_sits_twice(format_key, seed):
    random = Random(seed)
    contest = make_contest(judges=3, humans=3, programs=3, format_key=format_key)
    drawn = Pairing.objects.count()
    for turn in range(8):
        person = random.choice(
            contest.participants.filter(replaced_by=None).exclude(role="program")
        )
        others = contest.participants.filter(role=person.role, status="in").exclude(pk=person.pk)
        if random.random() < 0.3 and current_round(contest):
            play_round(contest)
        if random.random() < 0.5:
            (bring_back if person.has_left else drop_out)(person, None)
        else:
            substitute(person, None, random.choice([f"Newcomer {turn}", *others]))
    for person in contest.participants.filter(status="left", replaced_by=None):
        bring_back(person, None)

    assert Pairing.objects.count() == drawn
    void = Pairing.objects.exclude(counts()).count()
    assert void == 0 or format_key == "no-assumptions", "only one person on both sides stays void"
    for player in contest.participants.all():
        assert max(Counter(rounds_of(player)).values(), default=1) == 1
        coming = pairings_of(player).filter(counts(), round__closed_at=None)
        assert not (player.has_left and coming.exists())
    skipped = [
        one.pk for one in contest.rounds.all() if one.closed_at and one.closed_at == one.started_at
    ]
    assert not Pairing.objects.filter(counts(), round__in=skipped).exists()


def test_a_dropped_players_pairing_is_voided_even_if_a_replay_was_asked_for(
    organiser, organiser_client
):
    contest = make_contest(organiser, humans=["Dev"])
    pairing = play_round(contest).pairings.get()
    drop_out(seats_of(contest)[1], None)
    address = f"/pairings/{pairing.pk}/"
    assert 'name="replay"' not in organiser_client.get(address).text
    fields = {"action": "void", "reason": "He left", "replay": "on"}
    page = organiser_client.post(address, fields, follow=True)
    assert [str(message) for message in page.context["messages"]] == [
        "The pairing is void.",
        "It cannot be played again: Dev has left with no substitute.",
    ]
    assert Pairing.objects.get().void_note == "He left"


def test_discarding_a_schedule_keeps_whoever_was_dropped_and_says_so(organiser, organiser_client):
    contest = make_contest(organiser, humans=["Dev"])
    drop_out(seats_of(contest)[1], None)
    page = organiser_client.post(f"/contests/{contest.pk}/act/", {"action": "discard"}, follow=True)
    assert "Back on the list, after leaving: Dev." in page.text
    assert contest.participants.get(name="Dev").status == "in"
    assert not Conversation.objects.exists()
