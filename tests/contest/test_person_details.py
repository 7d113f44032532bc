import pytest

from analysis.annotation.masking import RaterMask
from analysis.transcripts.live import catch_up
from bots.errors import UserError
from contest.audit.sentences import sentences
from contest.models import Role
from contest.person_details import change_role, rename_participant
from judging.erasure.people import erase_person
from judging.known_names import names_in_contest
from judging.rounds.steps import states_of
from judging.rounds.voiding import void_pairing
from tests.factories import make_contest, play_round, seats_of
from tests.studies import make_study

pytestmark = pytest.mark.django_db

CLASS = ["Ann", "Bo", "Cy", "Di", "Ed"]


def roles_in(contest):
    return {one.name: one.role[0] for one in contest.participants.all()}


def log_of(contest):
    return [one.what for one in sentences(contest, contest.audit_events.all())]


def test_a_plain_list_is_split_and_a_role_can_be_changed_in_the_preview(
    organiser, organiser_client
):
    contest = make_contest(organiser, judges=0, humans=0, programs=0, draw=False)

    def add(names, **chosen):
        address = f"/contests/{contest.pk}/people/list/"
        preview = organiser_client.post(address, {"pasted": "\n".join(names)}).context
        organiser_client.post(
            address, {"pasted": preview["as_previewed"], "action": "add"} | chosen
        )
        return roles_in(contest)

    assert add(CLASS, **{"role-1": "judge"}) == dict(zip(CLASS, "jjjcj", strict=True))
    longer = [*CLASS, "Flo", "Gus", "Hal, judge"]
    assert add(longer) == dict(zip([*CLASS, "Flo", "Gus", "Hal"], "jjjcjccj", strict=True))


def test_a_class_added_as_judges_is_split_and_one_role_is_changed_back(organiser, organiser_client):
    contest = make_contest(organiser, judges=CLASS, humans=0, programs=0, draw=False)
    people, links = (
        f"/contests/{contest.pk}/people/",
        set(contest.participants.values_list("token")),
    )
    for _ in range(2):
        organiser_client.post(people, {"action": "split"})
    bo = contest.participants.get(name="Bo")
    organiser_client.post(people, {"action": "change-role", "person": bo.pk, "to": "judge"})
    assert roles_in(contest) == dict(zip(CLASS, "jjjcj", strict=True))
    assert log_of(contest)[-2:] == [
        "moved Bo and Di to the confederates.",
        "moved Bo to the judges.",
    ]
    assert set(contest.participants.values_list("token")) == links


def test_a_role_is_fixed_by_the_draw_and_a_program_stays_one():
    contest = make_contest()
    with pytest.raises(UserError, match="in play"):
        change_role(contest, None, [seats_of(contest)[1]], Role.JUDGE)
    contest = make_contest(draw=False)
    with pytest.raises(UserError, match="Only judges and confederates"):
        change_role(contest, None, [seats_of(contest)[2]], Role.JUDGE)


def test_a_judge_is_sent_nothing_when_a_confederate_is_renamed(client):
    judge, human, program = seats_of(make_contest(judges=["Jo"]))

    def received():
        judge.refresh_from_db()
        return states_of([judge]), client.get(judge.get_absolute_url()).text

    before = received()
    rename_participant(human, None, "Sam")
    assert received() == before
    for player, name, refusal in ((human, "JO", "twice"), (program, "Bot", "cannot be renamed")):
        with pytest.raises(UserError, match=refusal):
            rename_participant(player, None, name)


def test_an_old_name_is_hidden_like_the_new_and_is_erased_with_it(organiser, organiser_client):
    contest = make_contest(organiser, judges=["Jo"], humans=["Devendra"], programs=2)
    judge, human, _ = seats_of(contest)
    play_round(contest, [(0, "Who?"), (1, "Me")])
    catch_up(organiser)
    study = make_study(organiser, transcripts=contest.transcripts.all(), mask_names=True)
    void_pairing(judge.pairings.get(round__number=2), organiser, "Devendra left")
    for person, name in ((human, " Samira  Ray"), (judge, "Joanna")):
        organiser_client.post(f"/people/{person.pk}/", {"action": "rename", "new-name": name})
    assert "renamed “Devendra” to “Samira Ray”." in log_of(contest)
    names = contest.transcripts.values_list("judge", "dialogues__partner_name")
    assert set(names) == {("Joanna", "Samira Ray"), ("Joanna", "")}
    for hide in (names_in_contest(contest).hide, RaterMask(study).for_item(study.items.first())):
        assert hide("I am Devendra") == hide("I am Samira")

    erase_person(human, organiser)
    left = str([*contest.audit_events.values(), *contest.participants.values()])
    assert ("Devendra" in left, "Samira" in left, "Joanna" in left) == (False, False, True)
