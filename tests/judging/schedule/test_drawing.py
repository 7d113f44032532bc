import pytest

from bots.errors import UserError
from contest.people import remove_participant
from judging.rounds.seating import toss_for_sides
from judging.schedule.drawing import draw_schedule
from tests.factories import make_contest, play_round, seats_of

pytestmark = pytest.mark.django_db


def test_a_draw_is_refused_if_the_people_change_while_it_is_worked_out(monkeypatch):
    contest = make_contest(humans=2, draw=False)

    def remove_someone_meanwhile(*table):
        remove_participant(seats_of(contest)[1], None)
        return toss_for_sides(*table)

    monkeypatch.setattr("judging.schedule.drawing.toss_for_sides", remove_someone_meanwhile)
    with pytest.raises(UserError, match="changed meanwhile"):
        draw_schedule(contest, None)
    assert not contest.rounds.exists()


def test_a_long_schedule_opens_at_the_coming_round(organiser, organiser_client, monkeypatch):
    monkeypatch.setattr("judging.schedule.views.PAIRINGS_A_PAGE", 4)
    monkeypatch.setattr("contest.bulk_rows.ROWS_A_STATEMENT", 3)
    contest = make_contest(organiser, judges=2, humans=2, programs=5)
    for _ in range(2):
        play_round(contest)

    def shown(**query):
        rounds = organiser_client.get(f"/contests/{contest.pk}/schedule/", query).context["rounds"]
        assert all(len(table.partners) == 2 for _, tables in rounds for table in tables)
        return [(round_.number, len(tables)) for round_, tables in rounds]

    assert shown() == [(3, 2), (4, 2)]
    assert shown(round=2) == shown(page=1) == [(1, 2), (2, 2)]
    assert shown(round=99) == [(5, 2)]
