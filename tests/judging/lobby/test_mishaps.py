"""People go back, share computers, report each other and try to be paid for nothing."""

import re
from html import unescape

import pytest
from django.test import Client
from django.urls import reverse

from contest.models import Contest, Participant
from judging.design.changes import configure_study
from judging.lobby import actions
from judging.lobby.reports import report_abuse
from judging.lobby.studies import replace_study_link
from judging.models import AbuseReport, Consent, Member
from judging.schedule.substitutes import drop_out
from tests.factories import body_of
from tests.judging.lobby.studies import (
    arrive,
    chat_in,
    fresh,
    hidden_fields,
    make_study,
    pick_the_human,
    play_a_game,
    start_a_game,
    tick,
    time_runs_out,
)

pytestmark = pytest.mark.django_db


def press(browser, link, action="agree", **typed):
    return browser.post(link, hidden_fields(browser.get(link)) | {"action": action} | typed)


def page_of(member):
    return Client().get(member.participant.get_absolute_url()).text


def test_a_report_on_an_earlier_game_leaves_the_present_one_alone():
    study = make_study()
    judge, _ = play_a_game(study)
    first = judge.game
    actions.enter_lobby(judge)
    arrive(study)
    tick(study)
    report_abuse(fresh(judge), 1, "Rude")
    assert (AbuseReport.objects.get().game, fresh(judge).step, judge.game.void_code) == (
        first,
        "chat",
        "",
    )


def test_a_report_names_the_other_player_everywhere_and_outlasts_its_author(
    organiser, organiser_client
):
    study = make_study(organiser)
    judge, witness = play_a_game(study)
    report_abuse(witness, 1, "Threats")
    actions.withdraw(witness)
    room = f"/contests/{study.contest_id}/"
    for address in (
        f"{room}control/",
        f"/pairings/{judge.game.pairing.pk}/",
        f"/people/{judge.participant_id}/",
    ):
        text = organiser_client.get(address).text
        assert "Threats" in text and f"<bdi>{judge}</bdi></a>\nin" in text
    organiser_client.post(f"{room}reports/", {"report": AbuseReport.objects.get().pk})
    assert not AbuseReport.objects.exists()


def test_reports_earn_no_pay():
    study = make_study(finished_code="PAID")
    member = arrive(study)
    for number in (1, 2, 3):
        arrive(study)
        tick(study)
        link = member.participant.get_absolute_url()
        assert "Say what happened" in Client().post(link, {"action": "report", "game": number}).text
        report_abuse(member, number, "x")
        if number < 3:
            assert f"game {number + 1} of {number + 2}" in page_of(member)
            actions.enter_lobby(member)
    assert member.payment_owed == "in part" and "PAID" not in page_of(member)


def test_a_judge_decides_only_after_hearing_from_each_pane_and_the_payment_list_counts(
    organiser, organiser_client
):
    study = make_study(organiser, identification="typed")
    judge, _ = start_a_game(study, "a", "b")
    link, ends_at = judge.participant.get_absolute_url(), judge.game.round.ends_at
    assert "at least one message" in Client().post(link, {"action": "end"}).text
    chat_in(judge.game)
    assert fresh(judge).game.round.ends_at == ends_at
    Client().post(link, {"action": "end"})
    assert fresh(judge).game.round.ends_at < ends_at
    time_runs_out(study)
    pick_the_human(judge)
    header, *rows = body_of(
        organiser_client.get(f"/contests/{study.contest_id}/payments.csv")
    ).splitlines()
    assert (
        header.endswith("games_counted,games_given_up")
        and [row[-3:] for row in rows] == ["1,0"] * 2
    )


@pytest.mark.parametrize("query", ["", "?id=4711"])
def test_agreeing_and_then_declining_leaves_nothing(client, query):
    study = make_study(identification="link" if query else "none")
    link = study.get_absolute_url() + query
    shown = hidden_fields(client.get(link))
    client.post(link, shown | {"action": "agree"})
    assert "nothing is recorded" in client.post(link, {"action": "decline"}).text
    assert not Member.objects.exists() and not Consent.objects.exists()
    assert Participant.everyone.get().role == "program"


def test_declining_after_a_game_claims_nothing_false(client):
    study = make_study()
    press(client, study.get_absolute_url())
    Member.objects.update(games_begun=1)
    assert "choose Withdraw" in press(client, study.get_absolute_url(), "decline").text
    assert Member.objects.count() == 1


def test_back_and_agree_resumes_but_the_next_person_at_the_computer_starts_afresh(client):
    link = make_study().get_absolute_url()
    seat = press(client, link).url
    assert press(client, link).url == seat
    actions.leave(Member.objects.get())
    assert seat not in client.get(link).text
    assert press(client, link).url != seat


def test_a_replaced_link_still_leads_those_who_joined_to_their_seats():
    study = make_study(identification="prolific", finished_code="C")
    old = study.get_absolute_url() + "?PROLIFIC_PID={}&SESSION_ID=s1"
    seat = press(Client(), old.format("p1")).url
    for _ in range(2):
        replace_study_link(study.contest, None)
    assert Client().get(old.format("p1")).url == seat
    assert Client().post(old.format("p2"), {"action": "agree", "wording": 1}).status_code == 404


def test_a_study_with_no_program_admits_nobody_until_it_has_another(organiser, organiser_client):
    study = make_study(organiser)
    drop_out(study.contest.participants.get(), organiser)
    assert "cannot take anyone" in Client().get(study.get_absolute_url()).text
    organiser_client.post(
        f"/contests/{study.contest_id}/people/", {"role": "program", "program-engine": "eliza"}
    )
    assert "I agree" in Client().get(study.get_absolute_url()).text


def test_the_closing_address_carries_the_id_of_whoever_is_owed_in_full():
    address = "https://sona.test/credit?experiment_id=7&survey_code={id}"
    study = make_study(games=1, identification="link", closing_address=address)
    judge, _ = play_a_game(study, "a+1", "a+2")
    assert f"experiment_id=7&amp;survey_code={judge.recruitment_id.replace('+', '%2B')}" in page_of(
        judge
    )
    quitter = arrive(study, "a3")
    actions.leave(quitter)
    assert "sona.test" not in page_of(quitter)


def test_the_debrief_marks_each_game_says_why_one_did_not_count_and_links_addresses():
    study = make_study(games=1, closing="More at https://lab.test/about")
    judge, witness = start_a_game(study)
    chat_in(judge.game)
    time_runs_out(study)
    assert "data-awaiting" in page_of(witness)
    pick_the_human(judge)
    assert ">Believed<" in page_of(witness) and "data-awaiting" not in page_of(witness)
    assert ">Correct<" in page_of(judge) and 'href="https://lab.test/about"' in page_of(judge)
    mute, _ = start_a_game(study)
    time_runs_out(study)
    pick_the_human(mute)
    assert "It did not count. A conversation had no message" in page_of(mute)


def test_declining_under_another_id_leaves_the_last_person_alone(client):
    link = make_study(identification="typed").get_absolute_url()
    press(client, link, id="ann")
    press(client, link, "decline", id="bo")
    assert Member.objects.count() == 1
    press(client, link, "decline", id="ANN")
    assert not Member.objects.exists()


def test_declining_after_leaving_does_not_say_that_nothing_is_recorded(client):
    link = make_study(identification="typed").get_absolute_url()
    press(client, link, id="ann")
    actions.leave(Member.objects.get())
    assert "nothing is recorded" not in press(client, link, "decline", id="ann").text


def test_a_consent_text_that_comes_back_can_be_agreed_to_again(client):
    own = [{"name": "a", "consent": "Our own."}]
    study = make_study(conditions=own)
    seat = press(client, study.get_absolute_url()).url
    configure_study(study, None, conditions=[{"name": "a"}])
    configure_study(study, None, conditions=own)
    press(client, seat)
    assert Member.objects.get().step == "ready"


def test_dropping_a_program_and_a_refusal_are_in_a_studys_words(organiser, organiser_client):
    contest = make_study(organiser).contest
    page = f"/people/{contest.participants.get().pk}/"
    texts = [
        organiser_client.get(page).text,
        organiser_client.post(page, {"action": "drop"}, follow=True).text,
        organiser_client.post(
            reverse("act", args=[contest.pk]), {"action": "open"}, follow=True
        ).text,
    ]
    assert "while the study is in play" in texts[2]
    for text in texts:
        assert not re.search(
            r" (contest|round|pairing|confederate)s?\b", text.partition("<main")[2]
        )


def test_a_short_second_report_is_added_though_its_letters_are_in_the_first():
    _, witness = play_a_game(make_study())
    for text in ("Not a threat", "threat", "threat"):
        report_abuse(witness, 1, text)
    assert AbuseReport.objects.get().text == "Not a threat\nthreat"


@pytest.mark.parametrize("conditions", [[], [{"name": "a"}]])
def test_the_control_room_has_a_link_that_works_when_links_choose_the_condition(
    organiser, organiser_client, conditions
):
    study = make_study(
        organiser, conditions=conditions, condition_parameter="arm", assign_at_random=False
    )
    for pattern in (r'value="http[^"]*?(/join/[^"]*)"', r'href="(/join/[^"]*)">consent page'):
        room = organiser_client.get(f"/contests/{study.contest_id}/control/").text
        assert "I agree" in organiser_client.get(unescape(re.search(pattern, room)[1])).text
        Contest.objects.update(stage="setup")
