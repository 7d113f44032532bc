import pytest
from django.test import Client

from bots.errors import UserError
from contest.models import Participant, Role
from judging.audience.class_screen import reveal_for_class, screen_of
from judging.audience.reader import LinkGone, LogFollower
from judging.audience.vote_choices import games_to_vote_on
from judging.design.file import read_study_file, text_of
from judging.lobby import actions, lesson, reports
from judging.lobby.debrief import fingerprint_of_debrief
from judging.lobby.studies import admit_again
from judging.lobby.voting import cast_vote, vote_of
from judging.models import OpenStudy, Vote
from tests.judging.lobby.studies import (
    arrive,
    chat_in,
    connect,
    fresh,
    hidden_fields,
    make_class,
    make_study,
    pick_the_human,
    start_a_game,
    tick,
    time_runs_out,
    with_a_vote,
)

pytestmark = pytest.mark.django_db


def phone(member, **query):
    return Client().get(member.participant.get_absolute_url(), query)


def screen(study):
    return Client().get(f"/watch/{study.contest.watch_token}/").text


def side_of(game, role):
    return game.pairing.conversations.get(partner__role=role).side


def test_one_click_opens_a_class_whose_screen_has_the_code_or_says_why_not(
    organiser_client, settings
):
    page = organiser_client.post("/contests/new-open-study/", {"from": "class"}, follow=True)
    study = OpenStudy.objects.select_related("contest").get()
    assert study.contest.watch_token in page.text
    for program in study.contest.participants.all():
        connect(program)
    assert start_a_game(study)[0].step == "chat"

    settings.PUBLIC_URL = "http://192.0.2.7:8000"
    assert f"http://192.0.2.7:8000/join/{study.token}/" in screen(study)
    assert "as a QR code" in screen(study) and "End the games" not in screen(study)
    settings.PUBLIC_URL = "http://localhost:8000"
    assert "Phones cannot join" in screen(study) and "as a QR code" not in screen(study)


def test_only_a_class_says_so_in_its_file_so_that_other_files_keep_their_hash():
    assert read_study_file(text_of(make_class()), "f").classroom
    assert "classroom" not in (text := text_of(make_study()))
    assert not read_study_file(text, "f").classroom


def test_a_game_is_revealed_to_its_players_only_once_its_verdict_is_in():
    study = make_class()
    judge, witness = start_a_game(study)
    chat_in(judge.game)
    time_runs_out(study)
    seen = fingerprint_of_debrief(witness.participant)
    waiting = phone(witness).text
    assert "still deciding" in waiting and f'data-awaiting="{seen}"' in waiting
    assert "Hal" not in waiting + phone(judge).text
    assert phone(witness, seen=seen).status_code == 204

    actions.judge_game(judge, 1, [side_of(judge.game, Role.PROGRAM)], 60, "")
    assert ">Not believed<" in phone(witness, seen=seen).text
    page = phone(judge).text
    assert all(words in page for words in ("Hal wins", ">Wrong<", "Are you there?", "Play again"))
    assert str(witness) not in page and "data-awaiting" not in page


def test_a_phone_that_asks_for_news_costs_five_small_queries(django_assert_num_queries):
    _, judge, *_ = with_a_vote()
    seen = fingerprint_of_debrief(judge.participant)
    with django_assert_num_queries(5):
        assert phone(judge, seen=seen).status_code == 204


def test_the_screen_tells_a_judge_nothing_of_a_partner_who_leaves_nor_anyone_the_verdict():
    study = make_class()
    judge, witness = start_a_game(study)
    chat_in(judge.game)
    before = screen(study)
    actions.leave(witness)
    time_runs_out(study)
    assert screen(study) == before
    pick_the_human(judge)
    after = screen(study)
    assert "<strong>1</strong> game finished" in after
    assert not any(word in after for word in ("Hal", "right in", "Are you"))
    with pytest.raises(LinkGone):
        LogFollower(study.contest.watch_token).advance(0, True)


def test_where_a_pane_may_be_either_kind_the_screen_does_not_count_games_in_play():
    study = make_class(contest={"format_key": "viva-voce"})
    for _ in range(3):
        arrive(study)
    before = screen(study)
    tick(study)
    assert study.games.exists() and screen(study) == before


def test_an_early_bell_keeps_the_games_that_get_a_verdict_and_lets_everyone_go():
    study = make_class()
    (quick, _), (slow, _) = start_a_game(study), start_a_game(study)
    odd_one = arrive(study)
    for judge in (quick, slow):
        chat_in(judge.game)
    lesson.end_games(study, None)
    assert fresh(odd_one).ending == "finished"
    with pytest.raises(UserError, match="games are over"):
        arrive(study)
    time_runs_out(study)
    pick_the_human(quick)
    assert fresh(quick).step == "done" and "class wins" not in screen(study)

    lesson.show_score(study, None)
    with pytest.raises(actions.OutOfTurn):
        pick_the_human(slow)
    tick(study)
    assert "The class wins" in screen(study) and "right in <strong>1 of 1" in screen(study)
    assert set(study.members.values_list("step", "ending")) == {("done", "finished")}
    assert not study.games.filter(is_settled=False).exists()


def test_only_picked_reasons_are_shown_with_the_score_and_their_games_get_no_vote(
    organiser, organiser_client
):
    study = make_class(organiser)
    for reason in ("<b>Witty</b>", "Rude", "", ""):
        judge, witness = start_a_game(study)
        chat_in(judge.game)
        time_runs_out(study)
        actions.judge_game(judge, 1, ["left"], 60, reason)
    reports.report_abuse(witness, 1, "Vile")
    page = f"/contests/{study.contest_id}/control/projector/"
    for action, game in [("pick", 1), ("pick", 2), ("unpick", 2)]:
        organiser_client.post(page, {"action": action, "game": game})
    assert "Witty" not in screen(study)
    teachers = organiser_client.post(page, {"action": "show-score"}, follow=True).text
    assert "1 report of abuse" in teachers and "Rude" in teachers
    assert "&lt;b&gt;Witty" in screen(study) and "Rude" not in screen(study)
    assert {game.round for game in games_to_vote_on(study, reveal_for_class(study))} == {2, 3}


def test_the_class_votes_then_sees_the_tally_and_only_then_the_answer():
    study, judge, witness, (ann, bo, cy) = with_a_vote()
    human, program = (side_of(judge.game, role) for role in (Role.JUDGE, Role.PROGRAM))
    for voter, choice in [(ann, human), (ann, program), (bo, program), (cy, human)]:
        link = voter.participant.get_absolute_url()
        Client().post(link, hidden_fields(phone(voter)) | {"choice": choice})
    for voter, choice in [(judge, human), (witness, human), (cy, "both")]:
        with pytest.raises(UserError):
            cast_vote(voter, 1, choice)
    assert "<strong>3</strong> votes" in screen(study) and "Votes for" not in screen(study)
    with pytest.raises(UserError, match="moved on"):
        lesson.show_answer(study, None)

    lesson.close_vote(study, None)
    with pytest.raises(UserError, match="has closed"):
        cast_vote(bo, 1, human)
    assert {one.key: one.votes for one in vote_of(study).options} == {human: 1, program: 2}
    assert "Votes for" in screen(study)
    assert not any(word in screen(study) + phone(ann).text for word in ("Hal", "Correct", "fooled"))

    lesson.show_answer(study, None)
    assert "The class was fooled" in screen(study) and "<strong>1 of 3" in screen(study)
    assert f'voted “{human.title()}”. <span class="badge mark">Correct' in phone(cy).text
    with pytest.raises(UserError, match="has had its vote"):
        lesson.open_vote(study, None, 1)


@pytest.mark.parametrize(
    ("format_key", "humans", "label"),
    [
        ("viva-voce", 0, "A program"),
        ("viva-voce", 1, "A human"),
        ("no-assumptions", 0, "Neither"),
        ("no-assumptions", 1, "Left"),
        ("no-assumptions", 2, "Both"),
    ],
)
@pytest.mark.once
def test_a_vote_has_one_right_answer_in_the_other_formats(format_key, humans, label):
    study = make_class(contest={"format_key": format_key})
    people = [arrive(study) for _ in range(1 + study.contest.format.panes)]
    tick(study)
    game = study.games.get()
    partners = [one.participant for one in people if not fresh(one).is_judging][:humans]
    partners += [Participant.objects.get(name="Hal")] * 2
    for pane, partner in zip(game.pairing.conversations.order_by("side"), partners, strict=False):
        pane.partner = partner
        pane.save()
    chat_in(game)
    time_runs_out(study)
    pick_the_human(game.pairing.judge.member)
    lesson.show_score(study, None)
    lesson.open_vote(study, None, 1)
    assert [one.label for one in vote_of(study).options if one.is_right] == [label]


def test_a_latecomer_can_join_while_a_vote_is_open_and_only_to_vote():
    study, *_ = with_a_vote(voters=0)
    link, late = study.get_absolute_url(), Client()
    page = late.get(link)
    assert "you can vote" in page.text
    page = late.post(link, hidden_fields(page) | {"action": "agree"}, follow=True)
    late.post(page.request["PATH_INFO"], hidden_fields(page) | {"choice": "left"})
    voter = Vote.objects.get().member
    assert (voter.step, voter.games_begun) == ("done", 0)
    assert late.get(link).url == voter.participant.get_absolute_url()
    lesson.close_vote(study, None)
    assert "The games are over. If the class votes" in Client().get(link).text


def test_a_tied_vote_is_called_a_tie():
    study, *_, (ann, bo) = with_a_vote(voters=2)
    assert vote_of(study).outcome == "Nobody voted"
    cast_vote(ann, 1, "left")
    cast_vote(bo, 1, "right")
    assert vote_of(study).outcome == "The vote is a tie"


def test_erasure_takes_a_students_vote_and_takes_their_game_off_every_screen():
    study, _, witness, (ann, bo, _) = with_a_vote()
    lesson.pick_reason(study, None, 1, True)
    for voter in (ann, bo):
        cast_vote(voter, 1, "left")
    actions.withdraw(ann)
    assert [vote.member for vote in Vote.objects.all()] == [bo]

    seen = fingerprint_of_debrief(bo.participant)
    assert "Are you there?" in screen(study)
    actions.withdraw(witness)
    shown = screen(study) + phone(bo, seen=seen).text
    assert "Your games are over" in shown and "no score" in shown
    assert "Are you there?" not in shown and "Warm." not in shown


def test_a_student_who_scans_again_after_the_games_is_back_at_their_own_page(client):
    study = make_class()
    link = study.get_absolute_url()
    seat = client.post(link, hidden_fields(client.get(link)) | {"action": "agree"}).url
    lesson.show_score(study, None)
    assert client.get(link).url == seat
    admit_again(study.contest, None)
    assert "progress" in screen_of(fresh(study))
