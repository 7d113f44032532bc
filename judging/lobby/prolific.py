"""Prolific's side of the link. Parlour never contacts Prolific: people's browsers do.

See https://docs.prolific.com/api-reference/studies/the-study-object
"""

import re
from collections.abc import Mapping
from typing import Any
from urllib.parse import urlencode

from judging.lobby.joining import Identity
from judging.models import Ending, Identification, Member, OpenStudy

QUERY = "?PROLIFIC_PID={{%PROLIFIC_PID%}}&STUDY_ID={{%STUDY_ID%}}&SESSION_ID={{%SESSION_ID%}}"
ID_PATTERN = r"\A[0-9A-Za-z]{1,64}\Z"


def is_used_by(study: OpenStudy) -> bool:
    return study.identification == Identification.PROLIFIC


def identity_in(query: Mapping[str, str]) -> Identity:
    """What is not an id is left blank, such as a placeholder in a link that was opened by hand."""
    values = (query.get(name, "").strip() for name in ("PROLIFIC_PID", "SESSION_ID"))
    return Identity(*(value if re.match(ID_PATTERN, value) else "" for value in values))


def code_for(member: Member) -> str:
    study = member.study
    codes = {
        Ending.FINISHED.value: study.finished_code,
        Ending.STRANDED.value: study.stranded_code or study.finished_code,
        Ending.LEFT.value: study.unfinished_code,
        Ending.IDLE.value: study.unfinished_code,
    }
    return codes.get(member.ending, "")


def way_back(study: OpenStudy, code: str) -> dict[str, Any]:
    """What a last page needs in order to send someone back with a code, or without one."""
    url = f"https://app.prolific.com/submissions/complete?{urlencode({'cc': code})}"
    return {"code": code, "uses_prolific": is_used_by(study), "completion_url": url}
