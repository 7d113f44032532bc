"""A contest's reveal, for the audience. Programs are named, and people are not."""

from contest.models import Contest
from judging.audience.watched import table_numbers
from judging.models import Pairing, counts
from judging.verdicts.reveal import Reveal, first_place_in, reveal_of


def reveal_for_audience(contest: Contest) -> Reveal:
    reveal = reveal_of(Pairing.objects.filter(counts(), round__contest=contest))
    reveal.first_place = first_place_in(contest)
    numbers = table_numbers(contest)
    for game in reveal.games:
        game.title += f", table {numbers[game.judge]}"
    return reveal
