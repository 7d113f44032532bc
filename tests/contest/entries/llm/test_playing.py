import pytest
from django.urls import reverse

from judging.rounds.pacing import start_round
from tests.analysis.log import log_records
from tests.factories import make_contest, seats_of
from tests.fake_model import KEY, failure
from tests.services import wait_until


def test_with_no_endpoint_the_page_says_how_to_set_one(
    organiser, organiser_client, fake_model, monkeypatch
):
    monkeypatch.delenv("PARLOUR_LLM_URL")
    entry = seats_of(make_contest(organiser, engine="llm"))[2]
    data = {"endpoint": "http://127.0.0.1:1/", "model": "tiny", "max_tokens": 9}
    assert (
        "It needs an endpoint"
        in organiser_client.post(reverse("entry-llm", args=[entry.pk]), data).text
    )
    assert seats_of(entry.contest)[2].settings == {}


@pytest.mark.once
def test_a_failure_reaches_the_organiser_and_never_the_judge(
    server, organiser, organiser_client, start_process, open_socket, fake_model
):
    contest = make_contest(organiser, engine="llm")
    judge, _, entry = seats_of(contest)
    page = reverse("entry-llm", args=[entry.pk])
    settings = {"endpoint": "default", "model": "tiny", "persona": "Be Jo.", "max_tokens": 9}
    organiser_client.post(page, settings)
    fake_model.respond = lambda request: failure(401, f"Wrong key: {KEY}")
    start_process("bots", "--server", server.url)
    socket, key = open_socket(server, judge), entry.conversations.get().key
    start_round(contest, 1, None)
    assert "trial" not in socket.expect("open", conversation=key)
    socket.type(key, "Hi\n")
    heard = []
    # The typist may take its time, and meanwhile the judge's socket must answer pings.
    wait_until(
        lambda: heard.extend(socket.during(0.1)) or entry.refresh_from_db() or entry.fault, 90
    )

    assert {frame["type"] for frame in heard + socket.during(0.5)} <= {"open", "state", "ack"}
    shown = [
        organiser_client.get(path).text
        for path in (page, reverse("control-room", args=[contest.pk]))
    ]
    assert all("refused the key" in text for text in shown)
    record = organiser_client.get(reverse("llm-record", args=[entry.pk]))
    conversation = record.json()["conversations"][0]
    assert conversation["conversation"] == key
    assert conversation["settings"].items() >= settings.items()
    assert conversation["settings"]["prompt"] == fake_model.requests[0]["messages"][0]["content"]
    [logged] = [one for one in log_records(contest) if one.get("appearances")]
    assert logged["appearances"][0]["settings"] == conversation["settings"]
    assert KEY not in "".join([*shown, record.text, str(logged)])
