"""A closed study's public page."""

import re
from html import unescape

from django.test import Client
from django.urls import reverse

from analysis.annotation.assignment import assign
from analysis.annotation.panel import add_annotators, rename
from analysis.annotation.sheets import save_answer
from analysis.annotation.studies import set_closed
from tests.studies import (
    make_games,
    make_reading_test,
    make_study,
    make_transcripts,
    tag_all,
    text_of,
)


def publish(client, study):
    page = client.post(reverse("study-publish", args=[study.pk]), follow=True)
    return page, page.context["publishing"].public_url


def pictures_in(page):
    return [unescape(url) for url in re.findall('<img src="([^"]*)"', page.text)]


def test_a_report_is_public_only_while_its_study_is_closed_and_names_nobody(
    organiser, organiser_client
):
    transcripts = make_transcripts(organiser, ["I am Judith", "Secret words"], judge="Judith")
    study, stranger = make_study(organiser, transcripts=transcripts), Client()
    rename(study.annotators.first(), "Annabel")
    tag_all(study, ". IR", ". IR", ". RD")
    refused, address = publish(organiser_client, study)
    assert "Close the study first" in refused.text and not address

    set_closed(study, True)
    _, address = publish(organiser_client, study)
    assert publish(organiser_client, study)[1] == address
    other = make_study(organiser, 2, name="Unpublished")
    page = stranger.get(address, {"with": other.pk, "by": "judge"})
    assert "The program did not cooperate in 1 of 1 line (100%)" in text_of(page)
    for private in ("Judith", "Annabel", "Secret words", "Unpublished", "<form"):
        assert private not in page.text
    assert stranger.get(pictures_in(page)[0])["Content-Type"].startswith("image/svg")

    set_closed(study, False)
    assert stranger.get(address).status_code == 404
    set_closed(study, True)
    assert stranger.get(address).status_code == 200
    organiser_client.post(reverse("study-withdraw", args=[study.pk]))
    assert stranger.get(address).status_code == 404
    assert publish(organiser_client, study)[1] not in ("", address)


def test_a_reading_test_publishes_its_rates_and_counts_no_unread_game(organiser, organiser_client):
    study = make_reading_test(organiser, make_games(organiser, 5), items_each=2).study
    [reader] = add_annotators(study, ["Rita"])
    for sheet in assign(reader, list(study.items.all()[:2])):
        save_answer(sheet, ["A" if sheet.swapped else "B"], 70, "")
    set_closed(study, True)
    report = text_of(organiser_client.get(reverse("study-report", args=[study.pk])))
    assert "“The human was found”: 2 of 2 games (100%)" in report

    stranger = Client()
    page = stranger.get(publish(organiser_client, study)[1])
    assert "Readers were right in 2 of 2 verdicts" in page.text
    assert "Rita" not in page.text and "Hilda" not in page.text
    assert stranger.get(pictures_in(page)[0])["Content-Type"].startswith("image/svg")
