"""Who is owed what."""

from judging.lobby.progress import OWED_IN_FULL
from judging.models import Ending, Member


def payment_owed(member: Member) -> str:
    """A partner who walks out costs nobody their pay: the game still counts as one of theirs."""
    if not member.ending:
        return "not yet"
    if member.ending in OWED_IN_FULL:
        return "in full"
    return "in part" if member.games_begun and member.ending != Ending.REMOVED else "nothing"


def minutes_spent(member: Member) -> float | None:
    """From consent to the end of their last game, waiting included."""
    if member.ended_at is None:
        return None
    return round((member.ended_at - member.joined_at).total_seconds() / 60, 1)
