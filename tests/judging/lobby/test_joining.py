import csv
from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from judging.design.changes import configure_study
from judging.lobby import actions, joining
from judging.lobby.studies import stop_admitting
from tests.factories import body_of
from tests.judging.lobby.studies import arrive, fresh, make_study, play_a_game, tick

pytestmark = pytest.mark.django_db

PID = "5a9d64f5f6dfdd0001eaa73d"
AGREE = {"action": "agree", "wording": 1}
CODES = {"finished_code": "DONE1", "stranded_code": "ALONE2", "no_consent_code": "NOPE3"}


def from_prolific(study, pid=PID, session="session1"):
    return f"{study.get_absolute_url()}?PROLIFIC_PID={pid}&STUDY_ID=study1&SESSION_ID={session}"


def test_nobody_is_recorded_until_they_agree(client):
    study = make_study(identification="prolific", **CODES)
    assert "you are an adult" in client.get(from_prolific(study)).text
    declined = client.post(from_prolific(study), {"action": "decline"})
    assert "https://app.prolific.com/submissions/complete?cc=NOPE3" in declined.text
    assert not study.members.exists()

    seat = client.post(from_prolific(study), AGREE)
    member = study.members.get()
    assert seat.url == member.participant.get_absolute_url()
    assert (member.recruitment_id, member.prolific_session_id) == (PID, "session1")
    assert member.consents.get().wording.version == 1


def test_an_id_takes_part_once_and_only_its_own_session_gets_the_seat_back():
    study = make_study(identification="prolific", **CODES)
    seat = Client().post(from_prolific(study), AGREE).url
    assert Client().get(from_prolific(study)).url == seat
    for link in (from_prolific(study, session="other"), from_prolific(study, PID.upper(), "")):
        page = Client().post(link, AGREE).text
        assert "already taken part" in page
        assert seat not in page
    assert "already taken part" in Client().post(study.get_absolute_url(), AGREE | {"id": PID}).text
    assert study.members.count() == 1


def test_a_link_whose_placeholders_were_not_filled_in_asks_for_the_id(organiser, organiser_client):
    study = make_study(organiser, identification="prolific", **CODES)
    query = "PROLIFIC_PID={{%PROLIFIC_PID%}}&STUDY_ID={{%STUDY_ID%}}&SESSION_ID={{%SESSION_ID%}}"
    control_room = organiser_client.get(f"/contests/{study.contest_id}/control/").text
    assert query.replace("&", "&amp;") in control_room
    assert "Your Prolific id" in Client().post(f"{study.get_absolute_url()}?{query}", AGREE).text
    assert not study.members.exists()


def test_two_people_at_one_computer_each_give_their_own_consent(client):
    study = make_study()
    first = client.post(study.get_absolute_url(), AGREE).url
    page = client.get(study.get_absolute_url()).text
    assert first in page
    assert "I agree" in page
    assert client.post(study.get_absolute_url(), AGREE | {"someone_else": "on"}).url != first
    assert [member.consents.count() for member in study.members.all()] == [1, 1]


def test_a_new_wording_must_be_read_and_agreed_to_before_the_next_game(client):
    study = make_study()
    early, waiting = arrive(study), arrive(study)
    configure_study(study, None, consent="We now also record your mood.")
    assert "changed while you were reading" in client.post(study.get_absolute_url(), AGREE).text
    tick(study)
    assert [fresh(one).step for one in (early, waiting)] == ["consent", "consent"]
    seat = early.participant.get_absolute_url()
    assert "record your mood" in client.post(seat, AGREE).text
    client.post(seat, AGREE | {"wording": 2})
    assert [consent.wording.version for consent in early.consents.all()] == [1, 2]
    assert fresh(early).step == "ready"


def test_a_class_behind_one_address_gets_in_and_a_flood_only_waits(monkeypatch):
    assert joining.ARRIVALS_AN_ADDRESS >= 1_000
    monkeypatch.setattr(joining, "ARRIVALS_AN_ADDRESS", 3)
    study = make_study()
    link = study.get_absolute_url()
    assert [Client().post(link, AGREE).status_code for _ in range(4)] == [302, 302, 302, 429]
    assert Client().post(link, AGREE, REMOTE_ADDR="192.0.2.7").status_code == 302
    study.arrivals.update(at=timezone.now() - timedelta(minutes=5))
    assert Client().post(link, AGREE).status_code == 302
    assert study.arrivals.count() == 1


def test_a_full_study_gives_an_idlers_place_to_someone_else(client):
    study = make_study(places=2)
    arrive(study)
    idler = arrive(study, ready=False)
    assert "is full" in client.post(study.get_absolute_url(), AGREE).text
    actions.leave(idler)
    assert client.post(study.get_absolute_url(), AGREE).status_code == 302
    stop_admitting(study.contest, None)
    assert "not taking anyone new" in Client().get(study.get_absolute_url()).text


def test_the_payment_list_has_the_stranded_and_is_no_key_to_the_data(organiser, organiser_client):
    study = make_study(organiser, identification="prolific", games=1, **CODES)
    judge, _ = play_a_game(study, "zz1", "zz2")
    stranded = arrive(study, "aa3")
    arrive(study, "mm4", ready=False)
    for _ in range(2):
        tick(study, study.design.wait_seconds)

    text = body_of(organiser_client.get(f"/contests/{study.contest_id}/payments.csv"))
    rows = csv.DictReader(text.removeprefix("\ufeff").splitlines())
    assert [(row["id"], row["owed"], row["code"]) for row in rows] == [
        ("aa3", "in full", "ALONE2"),
        ("mm4", "nothing", ""),
        ("zz1", "in full", "DONE1"),
        ("zz2", "in full", "DONE1"),
    ]
    assert "Person" not in text
    for member, code in ((judge, "DONE1"), (stranded, "ALONE2")):
        assert f"complete?cc={code}" in Client().get(member.participant.get_absolute_url()).text


@pytest.mark.parametrize("identification", ["none", "typed", "prolific"])
def test_agreeing_twice_on_one_page_leads_to_one_seat_even_if_it_took_the_last(identification):
    """A browser drops the first answer to a double click, and its cookie with it."""
    study = make_study(identification=identification, places=2, **CODES)
    arrive(study)
    link = from_prolific(study, session="")
    ticket = Client().get(link).context.get("ticket", "")
    first, second = (Client().post(link, AGREE | {"id": "s1", "ticket": ticket}) for _ in range(2))
    assert second.get("Location") == first.url
    assert study.members.count() == 2
    another = Client().post(link, AGREE | {"id": "s1", "ticket": "from another page"})
    assert first.url not in another.get("Location", another.text)


def test_an_id_typed_in_full_width_characters_is_the_same_id(client):
    study = make_study(identification="typed")
    arrive(study, "s12")
    wide = "".join(chr(ord(key) + 0xFEE0) for key in "S12")
    assert "already taken part" in client.post(study.get_absolute_url(), AGREE | {"id": wide}).text
