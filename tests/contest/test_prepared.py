import pytest

from contest.models import Participant
from contest.prepared import PreparedQuery, load_related, reread, row_with
from judging.lobby.actions import enter_lobby
from judging.models import Member
from tests.factories import make_contest
from tests.judging.lobby.studies import arrive, make_study

pytestmark = pytest.mark.django_db


def others_in_role(contest, role, name):
    return Participant.objects.filter(contest=contest, role=role).exclude(name=name).order_by("-pk")


def test_it_gives_what_the_orm_does_whatever_its_arguments(organiser):
    prepared = PreparedQuery(others_in_role)
    for contest in (make_contest(organiser), make_contest(organiser)):
        for role in ("judge", "program", "nobody"):
            for name in (contest.participants.first().name, "%s' OR ''='", "-1000000001"):
                arguments = (contest.pk, role, name)
                expected = list(others_in_role(*arguments))
                found = prepared.all(*arguments)
                assert [(one.pk, one.settings) for one in found] == [(e.pk, {}) for e in expected]
                assert prepared.count(*arguments) == len(expected)


def test_an_argument_that_the_query_would_change_is_refused():
    with pytest.raises(AssertionError, match="changed on its way"):
        PreparedQuery(lambda text: Participant.objects.filter(name__contains=text)).all("a")


def test_related_rows_are_followed_both_ways(organiser, django_assert_num_queries):
    member = arrive(study := make_study(organiser))
    person = row_with(Participant, token=member.participant.token)
    load_related(person, "member", "study", "contest")
    with django_assert_num_queries(0):
        assert person.member.study.contest.created_at == study.contest.created_at
    assert row_with(Participant, token="nobody's") is None


def test_a_row_that_is_read_again_forgets_its_related_rows(organiser):
    member = arrive(make_study(organiser), ready=False)
    enter_lobby(Member.objects.get())
    Participant.objects.filter(member=member).update(name="Renamed")
    reread(member)
    assert (member.step, member.participant.name) == ("wait", "Renamed")
    Member.objects.all().delete()
    with pytest.raises(Member.DoesNotExist):
        reread(member)
