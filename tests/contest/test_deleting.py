from django.apps import apps
from django.urls import reverse

from analysis.transcripts.live import catch_up
from bots.protocol import CloseCode
from contest.contests import delete_contest
from contest.models import Contest, Job, Participant, Status
from judging.rounds.pacing import start_round
from judging.trials.queue import request_trial
from judging.verdicts.decisions import cast_ballot, conversations_of, give_verdict
from tests import studies
from tests.factories import make_contest, make_organiser, play_round, seats_of
from tests.judging.lobby import studies as lobby

CHAT = [(0, "Hello?"), (1, "Yes")]


def press(client, contest, action, **fields):
    address = reverse("contest-settings", args=[contest.pk])
    return client.post(address, {"action": action, **fields}, follow=True)


def rows():
    """Rules are shared between contests."""
    models = (
        m for app in ("contest", "judging", "analysis") for m in apps.all_models[app].values()
    )
    return {m.__name__: m._base_manager.count() for m in models if m.__name__ != "Rules"}


def test_deleting_takes_every_row_and_file_of_its_own_and_no_others(
    organiser_client, organiser, settings, tmp_path, django_capture_on_commit_callbacks
):
    def with_files(contest):
        entry = contest.participants.get(role="program")
        for folder in (entry.folder, tmp_path / "archives" / str(contest.pk)):
            folder.mkdir(parents=True)
        Job.objects.create(arguments={"entry_id": entry.pk})
        request_trial(entry, "check")
        catch_up(organiser)
        return contest

    settings.DATA_HOME = tmp_path
    play_round(other := make_contest(organiser, engine="megahal"), CHAT)
    with_files(other)
    before = rows(), sorted(tmp_path.glob("[ae]*/*"))
    play_round(contest := make_contest(organiser, engine="megahal"), CHAT)
    give_verdict(judge := seats_of(contest)[0], 1, ["left"], 60, "")
    cast_ballot(judge, [one.key for one in conversations_of(judge)])
    lobby.play_a_game(study := lobby.make_study(organiser))
    for one in [with_files(contest), with_files(study.contest)]:
        with django_capture_on_commit_callbacks(execute=True):
            assert f"“{one}” has been deleted" in press(organiser_client, one, "delete").text
    assert (rows(), sorted(tmp_path.glob("[ae]*/*"))) == before


def test_a_contest_stays_while_anyones_annotation_study_uses_it(organiser_client, organiser):
    play_round(contest := make_contest(organiser), CHAT)
    catch_up(organiser)
    study = studies.make_study(colleague := make_organiser(), transcripts=contest.transcripts.all())
    assert f"studies of {colleague} use" in press(organiser_client, contest, "delete").text
    assert study.items.count() == 2
    study.delete()
    press(organiser_client, contest, "delete")
    assert not Contest.objects.exists()


def test_another_organiser_can_neither_delete_nor_rename(organiser_client):
    contest = make_contest()
    for action in ("delete", "rename"):
        assert press(organiser_client, contest, action, name="Mine").status_code == 404
    assert Contest.objects.get().name == contest.name


def test_deleting_in_mid_round_closes_its_sockets_and_no_others(server, open_socket):
    doomed, other = make_contest(), make_contest()
    sockets = []
    for contest in (doomed, other):
        start_round(contest, 1, None)
        sockets.append(socket := open_socket(server, human := seats_of(contest)[1]))
        socket.expect("state", step="chat")
        socket.type(key := human.conversations.get().key, "typing\n" * 5)
    delete_contest(doomed)
    assert sockets[0].close_code() == CloseCode.UNKNOWN_LINK
    sockets[1].type(key, "a")
    sockets[1].expect("ack", seq=36)


def test_a_contest_in_play_is_renamed_with_its_transcripts(organiser_client, organiser):
    play_round(contest := make_contest(organiser), CHAT)
    catch_up(organiser)
    assert "required" in press(organiser_client, contest, "rename", name=" ").text
    assert "Finals" in press(organiser_client, contest, "rename", name="Finals").text
    assert contest.transcripts.values_list("edition", "title").get() == (
        "Finals",
        "Finals, round 1",
    )
    log = studies.text_of(organiser_client.get(reverse("audit-log", args=[contest.pk])))
    assert "renamed the contest from “ Test contest ” to “ Finals ”" in log


def test_an_eliminated_entrants_link_can_be_revoked(organiser_client, organiser):
    entry = seats_of(make_contest(organiser, draw=False))[2]
    Participant.objects.filter(pk=entry.pk).update(status=Status.ELIMINATED)
    assert organiser_client.get(entry.get_absolute_url()).status_code == 200
    organiser_client.post(reverse("link", args=[entry.pk]))
    assert organiser_client.get(entry.get_absolute_url()).status_code == 404
