import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from judging.selection import asking
from judging.selection.lists import parse_questions
from judging.trials.queue import conclude, move_trials_on
from tests.factories import make_contest


@pytest.fixture
def selection(organiser):
    """One entrant, who is being asked the first of two parts."""
    contest = make_contest(organiser, draw=False)
    asking.set_questions(contest, organiser, parse_questions("Who?\nWhy?\n# Later\nHow?"), 9)
    asking.ask_entrants(contest.selection, organiser)
    move_trials_on()
    return contest.selection


def open_parts(selection):
    return list(asking.trials_of(selection).filter(passed=None).values_list("part", flat=True))


def answer_part(selection, text):
    trial = asking.trials_of(selection).get(passed=None)
    for question in asking.still_to_ask(trial)[0]:
        asking.record_answer(trial, question, text)
    asking.finish_part(trial)


def test_each_part_is_asked_as_the_one_before_ends(selection):
    for part in (1, 2):
        assert open_parts(selection) == [part]
        answer_part(selection, "Yes")
    assert not asking.is_asking(selection)
    assert asking.answers_of(selection).count() == 3


def test_a_part_that_ends_after_the_organiser_has_stopped_leads_to_no_other(selection):
    trial = asking.trials_of(selection).get()
    asking.stop_asking(selection, None)
    asking.finish_part(trial)
    assert open_parts(selection) == []


def test_a_part_that_broke_off_is_asked_again_from_its_start(selection):
    trial = asking.trials_of(selection).get()
    asking.record_answer(trial, selection.questions.first(), "Me")
    conclude(trial, False, "It lost its connection.")
    asking.ask_entrants(selection, None)
    assert (open_parts(selection), asking.answers_of(selection).count()) == ([1], 0)


def test_when_nobody_answers_the_page_says_so_and_what_to_do(selection, organiser_client):
    answer_part(selection, "")
    answer_part(selection, "")
    page = organiser_client.get(reverse("selection", args=[selection.contest_id])).text
    assert "3 unanswered" in page
    assert "No entrant said anything" in page
    assert "Ask the entrants" not in page


def test_asking_saves_the_questions_as_they_stand_on_the_page(selection, organiser_client):
    asking.stop_asking(selection, None)
    edited = {"form": "ask", "text": "Who?\nWhen?", "seconds": 9}
    organiser_client.post(reverse("selection", args=[selection.contest_id]), edited)
    trial = asking.trials_of(selection).get(passed=None)
    assert [one.text for one in asking.still_to_ask(trial)[0]] == ["Who?", "When?"]


def test_a_file_replaces_the_saved_questions_but_not_ones_just_typed(selection, organiser_client):
    def save(text):
        data = {"text": text, "seconds": 9, "upload": SimpleUploadedFile("list.txt", b"Filed?")}
        url = reverse("selection", args=[selection.contest_id])
        return organiser_client.post(url, data | {"form": "questions"}).text

    asking.stop_asking(selection, None)
    assert "Just typed?" in save("Just typed?")
    save("Who?\r\nWhy?\r\n\r\n# Later\r\nHow?")
    assert selection.questions.get().text == "Filed?"
