from judging.models.claims import SeatClaim
from judging.models.play import Author, Ballot, Conversation, Edit, Pairing, Round, Side, Verdict

__all__ = [
    "Author",
    "Ballot",
    "Conversation",
    "Edit",
    "Pairing",
    "Round",
    "SeatClaim",
    "Side",
    "Verdict",
]
