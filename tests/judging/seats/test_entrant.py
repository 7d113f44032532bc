from queue import Queue

import pytest
from django.utils.html import strip_tags
from playwright.sync_api import expect

from bots import terminal
from contest.changes import announce_change
from contest.models import Participant, Status
from contest.people import replace_link
from contest.person_details import rename_participant
from judging.erasure.people import erase_person
from judging.models import Conversation
from judging.rounds.pacing import current_round
from judging.rounds.stages import lock_contest, reveal_contest
from judging.seats.entrant.views import EXAMPLE_BOT
from judging.verdicts.decisions import give_verdict
from tests.browser.programs import beep, in_background
from tests.factories import make_contest, play_round, seats_of, type_lines


def played(**choices):
    """Each line and reason says whose it is. Only Ingrid is fooled, and only by Alpha."""
    names = {"judges": ["Ingrid", "Jerome"], "humans": ["Hamish", "Hedwig"]}
    contest = make_contest(programs=["Alpha", "Bravo"], **names, **choices)

    def talk():
        for one in Conversation.objects.filter(pairing__round=current_round(contest)):
            judge, partner = one.pairing.judge, one.partner
            type_lines(one, [(0, f"{judge} here, q{judge.pk}?"), (1, f"<b>said-{partner}")])

    for _ in contest.rounds.all():
        round_ = play_round(contest, meanwhile=talk)
        for pairing in round_.pairings.all():
            panes = {one.partner.name: one.side for one in pairing.conversations.all()}
            passing = ["Alpha"] if pairing.judge.name == "Ingrid" and "Alpha" in panes else None
            sides = [panes[name] for name in passing or names["humans"] if name in panes]
            reason = f"why-{'-'.join(sorted({'Alpha', 'Bravo'} & {*panes}))}, says {pairing.judge}"
            give_verdict(pairing.judge, round_.number, sides, 70, reason)
    lock_contest(contest, None)
    return contest


def read(client, contest, name="Alpha"):
    page = client.get(contest.participants.get(name=name).get_absolute_url())
    return " ".join(strip_tags(page.text).split())


def test_after_the_reveal_an_entrant_reads_their_own_conversations_and_no_more(db, client):
    contest = played()
    assert not any(word in read(client, contest) for word in ("said-", "why-", "aken for"))
    rename_participant(contest.participants.get(name="Jerome"), None, "Judge Two")
    reveal_contest(contest, None)
    page = read(client, contest)
    assert "taken for a human in 1 of 2 judged" in page
    assert page.count("You &lt;b&gt;said-Alpha") == page.count("why-Alpha, says [name]") == 2
    assert not any(name in page for name in ("Bravo", "Ingrid", "Jerome", "Hamish", "Hedwig"))

    ingrid = contest.participants.get(name="Ingrid")
    assert f"here, q{ingrid.pk}?" in page
    erase_person(ingrid, None)
    page = read(client, contest)
    assert "in 0 of 1 judged" in page and page.count("why-") == 1
    assert f"here, q{ingrid.pk}?" not in page


def test_only_the_winner_is_told_that_it_came_first(db, client):
    reveal_contest(contest := played(format_key="three-party"), None)
    for name in ("Alpha", "Bravo"):
        page = client.get(contest.participants.get(name=name).get_absolute_url()).text
        assert ("came first" in page) == (name == "Alpha")


def test_a_reason_that_covers_another_entrant_is_withheld(db, client):
    contest = played(format_key="no-assumptions")
    pairing = contest.participants.get(name="Alpha").conversations.first().pairing
    pairing.conversations.exclude(partner__name="Alpha").update(
        partner=contest.participants.get(name="Bravo")
    )
    pairing.verdicts.update(reason="The other said marmalade")
    reveal_contest(contest, None)
    page = read(client, contest)
    assert "also covers another entrant" in page and "marmalade" not in page


@pytest.mark.once
def test_the_page_and_the_program_follow_what_happens(server, new_page):
    entry, news = seats_of(make_contest(draw=False))[2], Queue()
    page = new_page()
    page.goto(server.venue_url + entry.get_absolute_url())
    expect(page.get_by_role("status")).to_contain_text("Not connected")
    page.get_by_role("button", name="the function").click()
    page.evaluate("document.body.appendChild(document.createElement('textarea')).focus()")
    page.keyboard.press("Control+v")
    assert page.locator("textarea").input_value().strip() == EXAMPLE_BOT.strip()

    with in_background(terminal.hold_seat(server.url + entry.get_absolute_url(), beep, news.put)):
        expect(page.get_by_role("status")).to_contain_text("Connected")
        Participant.objects.filter(pk=entry.pk).update(status=Status.ELIMINATED)
        announce_change(entry.contest)
        expect(page.get_by_role("status")).to_contain_text("eliminated")
        assert [news.get(timeout=30) for _ in range(2)] == [terminal.WAITING, terminal.ELIMINATED]
    replace_link(entry, None)
    expect(page.get_by_role("heading", level=1)).to_have_text("This link does not work")
