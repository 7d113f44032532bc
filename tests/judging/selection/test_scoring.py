import re

import pytest
from django.urls import reverse
from django.utils.html import strip_tags
from playwright.sync_api import expect

from bots.errors import UserError
from contest.models import Contest
from contest.people import remove_participant
from judging.models import Answer, Score
from judging.selection import asking, ranking, scoring
from judging.selection.lists import parse_questions
from judging.selection.overview import record_of
from tests.browsers import log_in
from tests.factories import make_contest

NAMES = ["Alpha", "Bravo", "Charlie", "Delta"]


@pytest.fixture
def selection(organiser):
    """Two questions, answered by all but Delta, and two scorers."""
    contest = make_contest(organiser, programs=NAMES, draw=False)
    asking.set_questions(contest, organiser, parse_questions("Who are you?\nIs Bravo a word?"), 9)
    for question in contest.selection.questions.all():
        for entry in contest.selection.entrants():
            text = "" if entry.name == "Delta" else f"<b>I am {entry.name.upper()}"
            question.answers.create(entry=entry, text=text)
    scoring.add_scorers(contest.selection, organiser, ["Sal", "Ty"])
    return contest.selection


def score(selection, name, **points):
    answers = scoring.scorable(selection).filter(entry__name__in=points)
    given = {one.key: points[one.entry.name][one.question.number - 1] for one in answers}
    scoring.give_scores(selection.scorers.get(name=name), given)


def table(selection):
    return [(s.place, s.entry.name, s.points) for s in ranking.ranking_of(selection).standings]


def test_only_finished_scorers_count_and_equal_points_share_a_place(selection):
    score(selection, "Ty", Alpha=(0, 0))
    assert ranking.ranking_of(selection) is None
    score(selection, "Sal", Alpha=(2, 2), Bravo=(1, 1), Charlie=(0, 2))
    assert table(selection) == [
        (1, "Alpha", 4),
        (2, "Bravo", 2),
        (2, "Charlie", 2),
        (4, "Delta", 0),
    ]
    assert ranking.ranking_of(selection).cuts == [1, 3, 4]
    score(selection, "Ty", Alpha=(0, 1), Bravo=(2, 2), Charlie=(0, 0))
    assert table(selection)[:2] == [(1, "Bravo", 3), (2, "Alpha", 2.5)]


@pytest.mark.once
def test_the_number_of_finalists_stays_as_scores_come_and_sending_early_asks(
    server, new_page, selection, organiser
):
    score(selection, "Sal", Alpha=(2, 2), Bravo=(1, 1), Charlie=(0, 1))
    log_in(page := new_page(), server.url, organiser)
    page.goto(server.url + reverse("people", args=[selection.contest_id]))
    draw = page.get_by_role("button", name="Draw the schedule")
    expect(draw).to_have_attribute("data-confirm", re.compile("No finalists have been chosen"))
    page.goto(server.url + reverse("selection", args=[selection.contest_id]))
    send = page.get_by_role("button", name="Send to the final")
    expect(send).to_have_attribute("data-confirm", re.compile("not counted: Ty"))
    page.get_by_label("How many go through").select_option("2")
    score(selection, "Ty", Alpha=(0, 0), Bravo=(2, 2), Charlie=(2, 2))
    expect(page.locator("tbody th")).to_have_text(["Bravo", "Charlie", "Alpha", "Delta"])
    assert send.get_attribute("data-confirm") is None
    send.click()
    expect(page.locator("th:has(.badge) bdi")).to_have_text(["Bravo", "Charlie"])


def test_a_scorer_who_came_early_is_moved_on_when_there_are_answers(selection, client):
    link = selection.scorers.get(name="Sal").get_absolute_url()
    (answers := Answer.objects.all()).update(text="")
    assert "hx-trigger" in client.get(link).text
    assert client.get(link, headers={"HX-Request": "true"}).status_code == 204
    answers.update(text="Me")
    assert client.get(link, headers={"HX-Request": "true"})["HX-Refresh"] == "true"


def test_the_organiser_reads_each_answer_with_its_entrant_and_scores(selection, organiser_client):
    score(selection, "Sal", Alpha=(2, 1))
    page = organiser_client.get(reverse("selection-answers", args=[selection.contest_id])).text
    text = " ".join(strip_tags(page).split())
    assert "1. Who are you? Alpha &lt;b&gt;I am ALPHA Scores: 2, – Bravo" in text
    assert "Delta No answer, which earns 0 2. Is Bravo a word?" in text


def test_removing_a_finalist_leaves_the_decided_ranking_as_it_was(selection, client):
    score(selection, "Sal", Alpha=(2, 2), Bravo=(1, 1), Charlie=(0, 1))
    score(selection, "Ty", Bravo=(0, 0), Charlie=(2, 2))  # All but Alpha, so not counted.
    ranking.choose_finalists(selection, None, 2)
    selection.refresh_from_db()
    before, alpha = record_of(selection), selection.entrants().get(name="Alpha")
    link = alpha.get_absolute_url()
    remove_participant(alpha, None)
    assert record_of(selection) == before
    assert [one.name for one in selection.contest.participants.filter(role="program")] == ["Bravo"]
    assert client.get(link).status_code == 404
    ranking.undo_choice(selection, None)
    assert [one.name for one in selection.entrants()] == NAMES[1:]


def test_a_finalist_that_was_never_asked_stays_in_the_ranking(selection):
    selection.entrants().get(name="Delta").answers.all().delete()
    score(selection, "Sal", Alpha=(2, 2), Bravo=(1, 1), Charlie=(0, 1))
    before = table(selection)
    ranking.choose_finalists(selection, None, 4)
    selection.refresh_from_db()
    assert table(selection) == before


def test_the_best_go_through_with_their_links_and_the_choice_can_be_undone(selection, client):
    programs = selection.contest.participants.filter(role="program")
    tokens = dict(programs.values_list("name", "token"))
    score(selection, "Sal", Alpha=(2, 2), Bravo=(1, 1), Charlie=(0, 2))
    before = table(selection)
    with pytest.raises(UserError, match="share a place"):
        ranking.choose_finalists(selection, None, 2)
    ranking.choose_finalists(selection, None, 1)
    selection.refresh_from_db()
    assert dict(programs.values_list("name", "token")) == {"Alpha": tokens["Alpha"]}
    assert table(selection) == before

    late = {scoring.scorable(selection).first().key: "0"}
    assert client.post(selection.scorers.first().get_absolute_url(), late).status_code == 409
    assert table(selection) == before
    ranking.undo_choice(selection, None)
    assert dict(programs.values_list("name", "token")) == tokens


def test_finalists_are_not_chosen_from_a_ranking_that_has_since_changed(selection):
    score(selection, "Sal", Alpha=(2, 2), Bravo=(1, 1), Charlie=(0, 2))
    seen = ranking.ranking_of(selection).order
    score(selection, "Ty", Alpha=(0, 1), Bravo=(2, 2), Charlie=(0, 0))
    with pytest.raises(UserError, match="has changed"):
        ranking.choose_finalists(selection, None, 1, seen)


def test_deleting_the_contest_takes_those_who_went_out_with_it(selection):
    score(selection, "Sal", Alpha=(2, 2), Bravo=(1, 1), Charlie=(0, 2))
    ranking.choose_finalists(selection, None, 1)
    selection.contest.delete()
    assert not Contest.objects.exists()


def test_a_scorer_sees_no_entrants_name_unless_a_question_uses_it(selection, client):
    page = client.get(selection.scorers.first().get_absolute_url(), follow=True).text
    assert page.count("&lt;b&gt;I am [name]") == 2
    assert "I am BRAVO" in page
    assert not any(name in page.lower() for name in ("alpha", "charlie", "delta"))


def test_no_place_on_the_page_stands_for_one_entrant(selection):
    scoring.add_scorers(selection, None, [f"Scorer {n}" for n in range(30)])
    question = selection.questions.first()
    firsts = {scoring.blind_answers(one, question)[0].key for one in selection.scorers.all()}
    assert len(firsts) == 3


def test_only_0_1_and_2_are_taken_and_a_revoked_link_is_dead(selection, client):
    scorer = selection.scorers.first()
    first, second, *_ = scoring.scorable(selection)
    link = scorer.get_absolute_url()
    client.post(link, {first.key: "3", second.key: "1", "other": "2"})
    assert list(Score.objects.values_list("answer", "points")) == [(second.pk, 1)]
    scoring.replace_link(scorer, None)
    assert client.get(link).status_code == 404


def test_a_score_changed_offline_outlasts_later_scores_and_the_page(server, new_page, selection):
    score(selection, "Sal", Alpha=(2, 2), Bravo=(2, 2), Charlie=(2, 2))
    link = server.venue_url + selection.scorers.get(name="Sal").get_absolute_url()
    page = new_page()
    page.goto(link + "1/")
    expect(page.locator(":focus")).to_have_attribute("type", "radio")
    page.context.set_offline(True)
    page.keyboard.type("01")
    expect(page.get_by_role("alert")).to_contain_text("2 changes not saved yet")
    page.close()
    page.context.set_offline(False)
    page = page.context.new_page()
    with page.expect_response(lambda response: response.request.method == "POST"):
        page.goto(link)
    assert sorted(Score.objects.values_list("points", flat=True)) == [0, 1, 2, 2, 2, 2]


def test_questions_that_were_asked_cannot_be_changed(selection, organiser_client):
    data = {"form": "questions", "text": "Something new", "seconds": 9}
    page = organiser_client.post(reverse("selection", args=[selection.contest_id]), data).text
    assert "Discard the answers to change them" in page
    assert "Something new" in page
    assert selection.questions.count() == 2


def test_the_download_holds_every_answer_and_score(selection, organiser_client):
    score(selection, "Sal", Alpha=(2, 1), Bravo=(1, 1), Charlie=(0, 2))
    record = organiser_client.get(reverse("selection-download", args=[selection.contest_id])).json()
    assert record["scorers_counted"] == [True, False]
    assert record["ranking"][0] == {"entrant": "Alpha", "place": 1, "points": 3}
    assert [one["scores"][0] for one in record["answers"]] == [2, 1, 0, None, 1, 1, 2, None]
