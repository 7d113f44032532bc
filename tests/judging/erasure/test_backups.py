"""An erasure destroys no backup, and no restore undoes it."""

import shutil

import pytest
from asgiref.sync import async_to_sync

from contest.backup import kept
from contest.backup.automatic import back_up_if_due
from contest.backup.kept import Occasion
from contest.models import Participant
from judging.erasure.people import erase_person
from judging.lobby import actions, lesson
from judging.lobby.voting import cast_vote
from judging.models import Edit, Member
from tests.contest.backup.conftest import home  # noqa: F401
from tests.contest.backup.contents import quietly, restore
from tests.factories import make_contest, play_round, seats_of
from tests.judging.lobby.studies import (
    arrive,
    chat_in,
    fresh,
    make_study,
    start_a_game,
    with_a_vote,
)

pytestmark = pytest.mark.django_db(transaction=True)


def test_joining_and_withdrawing_leaves_every_backup(client, run_jobs):
    study = make_study()
    before = {kept.add_backup(Occasion.REQUEST, quietly) for _ in range(6)}
    client.post(arrive(study).participant.get_absolute_url(), {"action": "withdraw"})
    back_up_if_due()
    run_jobs()
    assert Member.objects.get().participant.erased
    assert {backup.path for backup in kept.backups()} == before


def test_a_restore_erases_again_even_a_game_that_was_under_way():
    play_round(make_contest(), [(0, "ok")])
    others_keys = Edit.objects.count()
    judge, witness = start_a_game(make_study(identification="typed"), "one", "two")
    chat_in(judge.game)
    backup = kept.add_backup(Occasion.REQUEST, quietly)
    actions.erase(witness, None)
    restore(backup)
    witness = Member.objects.get(pk=witness.pk)
    assert (witness.participant.erased, witness.recruitment_id) == (True, "")
    assert Edit.objects.count() == others_keys
    assert Participant.objects.filter(status="erased").count() == 1


def test_a_class_comes_back_in_mid_vote_without_the_vote_of_someone_since_erased():
    study, *_, (ann, bo) = with_a_vote(voters=2)
    lesson.pick_reason(study, None, 1, True)
    for voter in (ann, bo):
        cast_vote(voter, 1, "left")
    backup = kept.add_backup(Occasion.REQUEST, quietly)
    actions.withdraw(ann)
    lesson.show_score(study, None)
    restore(backup)
    study = fresh(study)
    assert (study.phase, study.vote_game.is_reason_picked) == ("vote", True)
    assert [vote.member for vote in study.vote_game.votes.all()] == [bo]


@pytest.mark.once
@pytest.mark.parametrize("way", ["download", "copied folder"])
def test_an_erasure_goes_with_a_backup_to_another_server(
    way, organiser, organiser_client, tmp_path
):
    contest = make_contest(organiser, judges=["Zelda"])
    play_round(contest, [(0, "xylophone")])
    backup = kept.add_backup(Occasion.REQUEST, quietly)
    erase_person(seats_of(contest)[0], organiser)
    if way == "download":

        async def gather(response):
            return b"".join([chunk async for chunk in response.streaming_content])

        moved = tmp_path / "moved.zip"
        moved.write_bytes(async_to_sync(gather)(organiser_client.get(f"/backups/{backup.name}")))
        assert not list(kept.folder().glob(".*"))
    else:
        moved = shutil.copytree(kept.folder(), tmp_path / "copy") / backup.name
    shutil.rmtree(kept.folder())
    restore(moved)
    assert (seats_of(contest)[0].name, Edit.objects.count()) == ("Erased person", 0)


@pytest.mark.once
def test_a_newcomer_who_gets_an_erased_persons_id_is_spared():
    study = make_study()
    empty = kept.add_backup(Occasion.REQUEST, quietly)
    first = arrive(study)
    actions.withdraw(first)
    restore(empty)
    second = arrive(study)
    assert second.participant_id == first.participant_id
    restore(kept.add_backup(Occasion.REQUEST, quietly))
    assert not Member.objects.get().participant.erased
