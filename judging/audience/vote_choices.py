"""The games that a teacher is offered for the class's vote."""

from collections import defaultdict

from django.db.models import Count, Q

from judging.models import Author, Edit, OpenStudy
from judging.verdicts.reveal import Reveal, RevealedGame, add_transcripts

GAMES_OFFERED = 6
ENOUGH_LINES = 2


def games_to_vote_on(study: OpenStudy, reveal: Reveal) -> list[RevealedGame]:
    """First those in which every partner said enough, then those that fooled their judge."""
    # A reason on the screen may have given the answer away.
    unfit = Q(is_reason_picked=True) | Q(reports__isnull=False) | Q(votes__isnull=False)
    left_out = set(study.games.filter(unfit).values_list("round__number", flat=True))
    lines = defaultdict[str, int](int)
    lines.update(
        Edit.objects.filter(
            conversation__pairing__round__game__study=study,
            author=Author.PARTNER,
            ends_line=True,
            late=False,
        )
        .values_list("conversation__key")
        .annotate(Count("seq"))
    )

    def interest(game: RevealedGame) -> tuple[int, bool, int]:
        least = min(lines[pane.judged.key] for pane in game.panes)
        return min(least, ENOUGH_LINES), not all(game.answers), least

    fit = [game for game in reveal.games if game.round not in left_out]
    offered = sorted(fit, key=interest, reverse=True)[:GAMES_OFFERED]
    for game in offered:
        add_transcripts(game)
    return offered
