from datetime import timedelta

import pytest
from django.db.models import F
from django.utils import timezone

from bots.errors import UserError
from contest import clock
from judging.keys.silence import silences
from judging.models import Edit, Pairing, Round, counts
from judging.rounds import clock as round_clock
from judging.rounds.pacing import (
    current_round,
    end_round,
    extend_round,
    pause_round,
    resume_round,
    start_round,
)
from judging.rounds.steps import states_of
from judging.rounds.voiding import pairings_of, void_pairing
from judging.schedule.readiness import hold_ups
from judging.schedule.replays import replay_pairing
from judging.schedule.substitutes import drop_out, substitute
from judging.verdicts.decisions import (
    cast_ballot,
    conversations_of,
    give_verdict,
)
from judging.verdicts.review import transcripts_for
from tests.factories import (
    body_of,
    keep_time,
    make_contest,
    make_organiser,
    play_round,
    seats_of,
    type_lines,
)

pytestmark = pytest.mark.django_db


def step_of(player):
    player.refresh_from_db()
    state = states_of([player])[player.pk]
    return state.step, state.round


def seconds_left(contest):
    return (current_round(contest).ends_at - timezone.now()).total_seconds()


def test_a_pause_keeps_the_time_left_however_long_it_lasts_even_across_an_outage():
    contest = make_contest()
    start_round(contest, 1, None)
    pause_round(contest, 1, None)
    long_ago = timezone.now() - timedelta(hours=1)
    Round.objects.update(ends_at=long_ago, watched_at=long_ago)
    for _ in range(2):
        keep_time()
    assert {step_of(player) for player in seats_of(contest)} == {("paused", 1)}
    assert seconds_left(contest) < 0
    extend_round(contest, 1, None)
    resume_round(contest, 1, None)
    extend_round(contest, 1, None)
    assert 400 < seconds_left(contest) <= 420
    with pytest.raises(UserError, match="not paused"):
        resume_round(contest, 1, None)


def test_a_paused_round_can_be_ended():
    contest = make_contest()
    start_round(contest, 1, None)
    pause_round(contest, 1, None)
    Round.objects.update(ends_at=timezone.now() - timedelta(minutes=1))
    end_round(contest, 1, None)
    keep_time()
    assert step_of(seats_of(contest)[0]) == ("verdict", 1)


def test_an_outage_after_a_round_was_ended_delays_its_closing_and_reopens_nothing():
    contest = make_contest()
    start_round(contest, 1, None)
    end_round(contest, 1, None)
    minute = timedelta(minutes=1)
    Round.objects.update(ends_at=F("ends_at") - minute, watched_at=F("watched_at") - minute)
    back_at = clock.now()
    for _ in range(2):
        round_clock.keep_time(back_at, back_at)
    assert seconds_left(contest) < -59
    assert current_round(contest).number == 1
    keep_time()
    assert current_round(contest) is None


def test_no_round_waits_for_a_player_who_has_played_their_last():
    contest = make_contest(programs=["Planted"], humans=["Planted too"], format_key="viva-voce")
    done = play_round(contest).pairings.get().conversations.get().partner
    awaited = hold_ups(contest, current_round(contest))
    assert set(awaited) == set(contest.participants.all()) - {done}


def test_an_unsuspecting_judge_is_asked_once_all_that_is_left_is_void():
    contest = make_contest(judges=2, format_key="unsuspecting")
    judge = seats_of(contest)[0]
    play_round(contest)
    void_pairing(judge.pairings.get(round__number=2), None, "They had to go")
    assert step_of(judge) == ("verdict", 1)


def test_a_message_that_was_never_sent_is_not_in_the_judges_transcript():
    contest = make_contest(whole_messages=True)
    play_round(contest, [(0, "Sent"), (0, "Unsent")])
    Edit.objects.filter(ends_line=True, at=len("Unsent")).delete()
    judge = seats_of(contest)[0]
    [left, _] = transcripts_for(judge, list(conversations_of(judge)))
    assert [line.text for line in left.lines] == ["Sent"]


def test_a_substitute_takes_only_what_has_not_begun_and_the_judge_cannot_tell(client):
    contest = make_contest(programs=3, humans=["Planted absentee"], format_key="viva-voce")
    judge, absentee, _ = seats_of(contest)
    before = client.get(judge.get_absolute_url()).text
    keys = list(conversations_of(judge).values_list("key", "side"))
    newcomer = substitute(absentee, None, "Planted substitute").player
    assert client.get(judge.get_absolute_url()).text == before
    assert list(conversations_of(judge).values_list("key", "side")) == keys
    assert (newcomer.conversations.count(), absentee.conversations.count()) == (1, 0)
    assert absentee not in hold_ups(contest, current_round(contest))

    start_round(contest, 1, None)
    second = substitute(judge, None, "Second judge").player
    assert (step_of(judge), step_of(second)) == (("chat", 1), ("wait", 2))
    with pytest.raises(UserError, match="already has a substitute"):
        substitute(judge, None, "Third judge")


def test_dropping_a_program_skips_the_rounds_that_it_leaves_empty():
    contest = make_contest(programs=2)
    first = current_round(contest).pairings.get().conversations.get(partner__role="program")
    drop_out(first.partner, None)
    assert current_round(contest).number == 2
    assert step_of(seats_of(contest)[0]) == ("wait", 2)
    with pytest.raises(UserError, match="no substitute"):
        replay_pairing(Pairing.objects.get(round__number=1), None)


def test_a_replay_has_the_substitute_and_new_conversations_and_reopens_the_ballot(client):
    contest = make_contest(programs=2)
    judge, human, _ = seats_of(contest)
    for number in (1, 2):
        play_round(contest)
        give_verdict(judge, number, ["left"], 60, "")
    cast_ballot(judge, [one.key for one in conversations_of(judge)])
    pairing = Pairing.objects.get(round__number=2)
    newcomer = substitute(human, None, "Newcomer").player
    void_pairing(pairing, None, "Planted: the human’s laptop died")
    assert step_of(judge) == ("done", None)

    replay = replay_pairing(pairing, None).pairings.get()
    assert step_of(judge) == step_of(newcomer) == ("wait", 3)
    program = pairing.conversations.get(partner__role="program").partner
    assert {one.partner for one in replay.conversations.all()} == {newcomer, program}
    page = client.get(judge.get_absolute_url()).text
    assert "set round 2 aside" in page
    assert "Planted" not in page
    with pytest.raises(UserError, match="only once"):
        replay_pairing(pairing, None)
    with pytest.raises(UserError, match="no finished round 2"):
        give_verdict(judge, 2, ["left"], 60, "")
    play_round(contest)
    give_verdict(judge, 3, ["left"], 60, "")
    assert step_of(judge) == ("ballot", None)


def test_replays_share_a_round_unless_someone_would_sit_twice():
    contest = make_contest(judges=2, humans=2, programs=2)
    for pairing in list(Pairing.objects.all()):
        void_pairing(pairing, None, "Fire alarm")
        replay_pairing(pairing, None)
    assert contest.rounds.count() == 4
    for player in contest.participants.all():
        rounds = pairings_of(player).filter(counts()).values_list("round__number", flat=True)
        assert sorted(rounds) == [3, 4]


def test_where_the_partners_kind_is_the_question_a_replay_may_be_any_coming_round(monkeypatch):
    contest = make_contest(programs=2, format_key="viva-voce")
    offered = []
    monkeypatch.setattr("secrets.choice", lambda places: offered.extend(places) or places[0])
    pairing = play_round(contest).pairings.get()
    void_pairing(pairing, None, "Silence")
    replay_pairing(pairing, None)
    assert offered == [2, 3, 4]
    assert [round_.number for round_ in contest.rounds.all()] == [1, 2, 3, 4]
    assert current_round(contest).pairings.get().replay_of == pairing


def test_paper_verdicts_and_corrections_are_versions_that_the_audit_log_explains(
    organiser, organiser_client
):
    contest = make_contest(organiser)
    judge = seats_of(contest)[0]
    pairing = play_round(contest).pairings.get()
    for side, note in (("left", "From paper"), ("right", "Zoë misread it"), ("left", "")):
        typed = {"verdict-human": side, "verdict-confidence": 70, "verdict-note": note}
        organiser_client.post(f"/pairings/{pairing.pk}/", {"action": "verdict", **typed})
    assert [(v.human_sides, v.entered_by) for v in pairing.verdicts.all()] == [
        (["left"], organiser.username),
        (["right"], organiser.username),
    ]
    assert pairing.verdicts.last().note == "Zoë misread it"

    ranks = {one.key: rank for rank, one in enumerate(conversations_of(judge), start=1)}
    organiser_client.post(f"/people/{judge.pk}/ballot/", ranks | {"note": "=Paper ballot"})
    assert step_of(judge) == ("done", None)
    found = organiser_client.get(f"/contests/{contest.pk}/audit/", {"q": "zoë"}).text
    assert "Zoë misread it" in found
    assert "Paper ballot" not in found
    assert "=Paper ballot" in body_of(organiser_client.get(f"/contests/{contest.pk}/audit.csv"))


def test_the_control_room_says_who_is_missing_silent_or_calling(organiser, organiser_client):
    contest = make_contest(organiser, judges=["Jo"], humans=["Hal"], programs=["Pat"])
    judge, human, _ = seats_of(contest)
    later = timezone.now() + timedelta(hours=1)
    contest.participants.exclude(name="Pat").update(connected_until=later)
    start_round(contest, 1, None)
    Round.objects.update(started_at=timezone.now() - timedelta(seconds=60))
    control_room = f"/contests/{contest.pk}/control/"
    type_lines(human.conversations.get(), [(0, "Anyone?")])
    organiser_client.post(judge.get_absolute_url(), {"action": "help"})

    def alerts():
        page = organiser_client.get(control_room).text.replace("</bdi></strong>", "")
        causes = ("is asking for help", "has been silent", "is missing")
        return [(n, c) for c in causes for n in ("Jo", "Hal", "Pat") if f"{n} {c}" in page]

    missing = ("Pat", "is missing")
    assert alerts() == [("Jo", "is asking for help"), ("Hal", "has been silent"), missing]
    organiser_client.post(f"/people/{judge.pk}/", {"action": "helped"})
    pause_round(contest, 1, None)
    resume_round(contest, 1, None)
    assert alerts() == [missing]


def test_a_judge_who_reloads_as_the_control_room_is_drawn_does_not_leave_it_stale(
    organiser, organiser_client, monkeypatch
):
    contest = make_contest(organiser)
    later = timezone.now() + timedelta(hours=1)
    contest.participants.update(connected_until=later)

    def leave_meanwhile(contest):
        contest.participants.filter(role="judge").update(connected_until=None)
        return current_round(contest)

    control_room = f"/contests/{contest.pk}/control/"
    with monkeypatch.context() as patch:
        patch.setattr("judging.schedule.overview.current_round", leave_meanwhile)
        page = organiser_client.get(control_room)
    contest.participants.update(connected_until=later)
    fresh = organiser_client.get(control_room, {"seen": page.context["fingerprint"]})
    assert "Start round 1" in (fresh.text or page.text)


def test_a_silence_dates_from_the_end_of_the_typing_that_goes_unanswered():
    contest = make_contest(judges=2, humans=2, engine="eliza")
    start_round(contest, 1, None)
    now = timezone.now()
    Round.objects.update(started_at=(start := now - timedelta(seconds=60)))
    talker, mute = Pairing.objects.all()
    answered, ignored = talker.conversations.all()
    type_lines(answered, [(0, "Hi"), (1, "Yes?")])
    type_lines(ignored, [(0, "Hi")])

    found = silences(contest, now - timedelta(seconds=45), now)
    assert [
        (one.participant_id, round((one.since - start).total_seconds(), 2)) for one in found
    ] == [
        (mute.judge_id, 0),
        (ignored.partner_id, 2.45),
        (talker.judge_id, 5.2),
    ]


def test_another_organiser_can_repair_nothing(organiser_client):
    contest = make_contest(make_organiser())
    pairing, judge = Pairing.objects.get(), seats_of(contest)[0]
    for path, fields in (
        (f"/pairings/{pairing.pk}/", {"action": "void", "reason": "Mine now"}),
        (f"/people/{judge.pk}/", {"action": "erase"}),
        (f"/contests/{contest.pk}/control/projector/", {}),
    ):
        assert organiser_client.post(path, fields).status_code == 404
    assert contest.audit_events.last().action == "drew_schedule"


@pytest.mark.parametrize("format_key", ["loebner", "viva-voce", "no-assumptions"])
def test_a_correction_starts_from_the_verdict_that_stands(organiser, organiser_client, format_key):
    contest = make_contest(organiser, format_key=format_key)
    pairing = play_round(contest).pairings.get()
    give_verdict(pairing.judge, 1, ["left"], 80, "Too polite")
    form = organiser_client.get(f"/pairings/{pairing.pk}/").context["verdict_form"]
    untouched = {field.html_name: field.value() for field in form}
    typed = untouched | {"action": "verdict", "verdict-note": "No change"}
    organiser_client.post(f"/pairings/{pairing.pk}/", typed)
    versions = pairing.verdicts.values_list("human_sides", "confidence", "reason")
    assert list(versions) == [(["left"], 80, "Too polite")] * 2


def test_a_correction_starts_from_the_ballot_less_what_is_void(organiser, organiser_client):
    contest = make_contest(organiser, format_key="loebner-1991", programs=2)
    judge = seats_of(contest)[0]
    for _ in range(3):
        play_round(contest)
    first, second, third = conversations_of(judge)
    cast_ballot(judge, [second.key, third.key, first.key], humans=2)
    void_pairing(second.pairing, organiser, "A fault")
    page = organiser_client.get(f"/people/{judge.pk}/ballot/")
    assert page.context["form"].initial == {third.key: 1, first.key: 2, "humans": 1}
    assert 'aria-current="page">People' in page.text


def test_a_large_control_room_puts_first_whoever_is_awaited(
    organiser, organiser_client, monkeypatch
):
    monkeypatch.setattr("judging.schedule.overview.MOST_ROWS", 2)
    contest = make_contest(organiser, judges=["A", "B", "C", "D"], humans=4, engine="eliza")
    play_round(contest)
    later = timezone.now() + timedelta(hours=1)
    contest.participants.exclude(role="program").update(connected_until=later)
    for judge in contest.participants.filter(name__in="ABC"):
        give_verdict(judge, 1, ["left"], 60, "")
        cast_ballot(judge, [one.key for one in conversations_of(judge)])
    room = organiser_client.get(f"/contests/{contest.pk}/control/").context
    rows = [(r.judge.name, r.verdicts_given, r.verdicts_owed, r.has_ranked) for r in room["judges"]]
    assert rows == [("D", 0, 1, False), ("A", 1, 0, True)]
    assert (room["more_judges"], room["partners"][0].role) == (2, "program")
