from judging.models.play import Author, Ballot, Conversation, Edit, Pairing, Round, Side, Verdict

__all__ = ["Author", "Ballot", "Conversation", "Edit", "Pairing", "Round", "Side", "Verdict"]
