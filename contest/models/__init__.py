from contest.models.accounts import ApiToken, Invitation
from contest.models.contests import (
    TAKING_PART,
    Contest,
    Participant,
    Role,
    Rules,
    Stage,
    Status,
    WithFault,
)
from contest.models.jobs import Job
from contest.models.records import Appearance, AuditEvent
from contest.models.tokens import new_seed, new_token

__all__ = [
    "TAKING_PART",
    "ApiToken",
    "Appearance",
    "AuditEvent",
    "Contest",
    "Invitation",
    "Job",
    "Participant",
    "Role",
    "Rules",
    "Stage",
    "Status",
    "WithFault",
    "new_seed",
    "new_token",
]
