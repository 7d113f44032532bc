"""A form that is sent twice acts once, and both requests get the same answer.

Two requests are one submission if they have the same fields and come from the same showing of a
page, which `forms.js` numbers. Without that script the CSRF token serves, since it is masked anew
for each page. Claims are files, which all servers see, and which hold up nobody's typing.
"""

import pickle
from collections.abc import Callable
from contextlib import suppress
from math import inf
from pathlib import Path
from time import monotonic, sleep, time

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.utils.crypto import salted_hmac

Handler = Callable[[HttpRequest], HttpResponse]

SHOWING, CSRF_TOKEN = "page_showing", "csrfmiddlewaretoken"
KEPT_SECONDS = 60
POLL_SECONDS = 0.05


def act_once(get_response: Handler) -> Handler:
    swept_at = -inf

    def middleware(request: HttpRequest) -> HttpResponse:
        nonlocal swept_at
        claim = _claim_file(request) if request.method == "POST" else None
        if claim is None:
            return get_response(request)
        # Not for every form: a full hall leaves thousands.
        if monotonic() - swept_at > KEPT_SECONDS:
            swept_at = monotonic()
            for other in claim.parent.glob("*"):
                _remove_if_old(other)
        return _answer(request, claim, get_response)

    return middleware


def _answer(request: HttpRequest, claim: Path, get_response: Handler) -> HttpResponse:
    while not _take(claim):
        with suppress(FileNotFoundError, EOFError, pickle.UnpicklingError):
            return pickle.loads(claim.read_bytes())
        sleep(POLL_SECONDS)
    response = get_response(request)
    # Any other answer shows a mistake or a failure, after which the form may be sent again.
    is_fragment = "HX-Request" in request.headers and response.status_code < 300
    has_acted = is_fragment or "Location" in response
    _settle(claim, response if has_acted else None)
    return response


def _claim_file(request: HttpRequest) -> Path | None:
    is_upload = request.content_type == "multipart/form-data"
    if is_upload and settings.CSRF_COOKIE_NAME not in request.COOKIES:
        return None  # It will be refused unread.
    fields = dict(request.POST.lists())
    if SHOWING in fields:
        # Polling may have replaced the form, and so its token, between the clicks.
        fields.pop(CSRF_TOKEN, None)
    elif CSRF_TOKEN not in fields:
        return None
    files = [(file.name, file.size) for _, chosen in request.FILES.lists() for file in chosen]
    # With the origin, another site cannot hand a visitor the cookies of its own log-in.
    submission = ascii([request.headers.get("Origin"), request.get_full_path(), fields, files])
    return settings.DATA_HOME / "submissions" / salted_hmac("once", submission).hexdigest()


def _take(claim: Path) -> bool:
    """False if another request has it. A full disk stops no form."""
    _remove_if_old(claim)
    try:
        claim.parent.mkdir(mode=0o700, exist_ok=True)
        claim.touch(exist_ok=False)
    except OSError as error:
        return not isinstance(error, FileExistsError)
    return True


def _remove_if_old(claim: Path) -> None:
    with suppress(OSError):
        if abs(time() - claim.stat().st_mtime) > KEPT_SECONDS:
            claim.unlink()


def _settle(claim: Path, answer: HttpResponse | None) -> None:
    with suppress(OSError):
        if answer is not None:
            claim.write_bytes(pickle.dumps(answer))
            return
    claim.unlink(missing_ok=True)
