from judging.models.decisions import Ballot, Verdict
from judging.models.erasure import PendingErasure
from judging.models.members import AbuseReport, Arrival, Consent, Ending, Member, Response, Vote
from judging.models.play import (
    Author,
    Conversation,
    Edit,
    Pairing,
    Round,
    Side,
    VoidCode,
    counts,
    void_reason,
)
from judging.models.selection import Answer, Question, Score, Scorer, Selection
from judging.models.study import EarlierDesign, FormerLink, Game, OpenStudy, Phase, Wording
from judging.models.trials import Trial
from judging.models.typists import RoundTyping, TypingPool

__all__ = [
    "AbuseReport",
    "Answer",
    "Arrival",
    "Author",
    "Ballot",
    "Consent",
    "Conversation",
    "EarlierDesign",
    "Edit",
    "Ending",
    "FormerLink",
    "Game",
    "Member",
    "OpenStudy",
    "Pairing",
    "PendingErasure",
    "Phase",
    "Question",
    "Response",
    "Round",
    "RoundTyping",
    "Score",
    "Scorer",
    "Selection",
    "Side",
    "Trial",
    "TypingPool",
    "Verdict",
    "VoidCode",
    "Vote",
    "Wording",
    "counts",
    "void_reason",
]
