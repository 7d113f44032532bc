"""The API's operations. Each calls the function, or the very view, that the pages use."""

from http import HTTPStatus
from typing import Annotated, Any, Literal

from django.contrib import messages
from django.contrib.auth.models import User
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.urls import resolve
from ninja import File, NinjaAPI, Query, Status, UploadedFile
from ninja.errors import AuthenticationError, HttpError, ValidationError
from ninja.security import HttpBearer

from analysis.api.schemas import ApiError, ListedStudy, StudyProgress, progress_of
from analysis.rankings.archive.packing import start_packing
from bots.errors import UserError
from contest.access import organiser
from contest.api_tokens import holder_of
from judging.design.file import create_from_file, load_study_file
from judging.kinds import behaviour_of
from judging.lobby.views.organiser import own_study
from judging.models import OpenStudy

# The Run page's button for each, and its summary.
ACTIONS = {
    "open": ("open", "Open it, which fixes its design"),
    "stop": ("stop-admitting", "Stop admitting people"),
    "admit": ("admit", "Admit people again"),
    "end": ("end-study", "End it for everyone, who are then owed in full"),
    "lock": ("lock", "Lock it, once nobody is taking part"),
    "unlock": ("unlock", "Unlock it"),
}
# Each is the end of a page's download address.
FileName = Literal[
    "study.toml",
    "games.csv",
    "results.json",
    "results.csv",
    "results.xlsx",
    "results.tex",
    "ranking.csv",
    "answers.csv",
    "consents.csv",
    "payments.csv",
    "audit.csv",
    "log.jsonl",
    "archive.zip",
]
REFUSALS: dict[Any, Any] = {frozenset({401, 404, 409, 422}): ApiError}


class PersonalToken(HttpBearer):
    def authenticate(self, request: HttpRequest, token: str) -> User | None:
        """A browser's session counts for nothing here, so no other site can use it."""
        if user := holder_of(token.strip()):
            request.user = user
        return user


api = NinjaAPI(
    title="Parlour",
    version="1",
    description="Run open studies from a script. Make a token under API, in Parlour’s pages.",
    auth=PersonalToken(),
    openapi_url=None,
)


def _refuse(request: HttpRequest, status: int, cause: str) -> HttpResponse:
    return api.create_response(request, {"detail": cause}, status=status)


@api.exception_handler(UserError)
def _not_now(request: HttpRequest, error: UserError) -> HttpResponse:
    return _refuse(request, HTTPStatus.CONFLICT, str(error))


@api.exception_handler(ValidationError)
def _badly_asked(request: HttpRequest, error: ValidationError) -> HttpResponse:
    causes = (f"{one['loc'][-1]}: {one['msg']}." for one in error.errors)
    return _refuse(request, HTTPStatus.UNPROCESSABLE_ENTITY, " ".join(causes))


@api.exception_handler(Http404)
def _not_found(request: HttpRequest, error: Http404) -> HttpResponse:
    return _refuse(
        request, HTTPStatus.NOT_FOUND, "There is no such study of yours, or no such table."
    )


@api.exception_handler(AuthenticationError)
def _no_token(request: HttpRequest, error: AuthenticationError) -> HttpResponse:
    cause = "Send a token that has not been revoked, in the header Authorization: Bearer TOKEN."
    response = _refuse(request, HTTPStatus.UNAUTHORIZED, cause)
    response["WWW-Authenticate"] = "Bearer"
    return response


def _described(name: str, summary: str, answers: dict[int, Any]) -> dict[str, Any]:
    return {
        "operation_id": name,
        "url_name": f"api-{name}",
        "summary": summary,
        "response": answers | REFUSALS,
        "tags": ["Open studies"],
    }


@api.get("/studies", **_described("list", "List your studies", {200: list[ListedStudy]}))
def list_studies(request: HttpRequest) -> list[ListedStudy]:
    studies = OpenStudy.objects.filter(contest__organisers=organiser(request))
    return [ListedStudy.of(one) for one in studies.select_related("contest").order_by("pk")]


@api.post("/studies", **_described("create", "Create a study from its file", {201: StudyProgress}))
def create(request: HttpRequest, file: File[UploadedFile]) -> Status[StudyProgress]:
    try:
        study = create_from_file(organiser(request), load_study_file(file, str(file.name)))
    except UserError as error:
        raise HttpError(HTTPStatus.UNPROCESSABLE_ENTITY, str(error)) from None
    return Status(201, progress_of(request, study))


@api.get(
    "/studies/{int:contest_id}", **_described("progress", "Read its progress", {200: StudyProgress})
)
def progress(request: HttpRequest, contest_id: int) -> StudyProgress:
    return progress_of(request, own_study(request, contest_id))


def _add_action(name: str, button: str, summary: str) -> None:
    @api.post(
        f"/studies/{{int:contest_id}}/{name}", **_described(name, summary, {200: StudyProgress})
    )
    def act(request: HttpRequest, contest_id: int) -> StudyProgress:
        study = own_study(request, contest_id)
        behaviour_of(study.contest).actions[button](study.contest, request.user)
        return progress_of(request, study)


for action, (button, summary) in ACTIONS.items():
    _add_action(action, button, summary)


@api.post(
    "/studies/{int:contest_id}/archive",
    **_described("archive", "Start packing its archive", {202: StudyProgress}),
)
def pack_archive(
    request: HttpRequest,
    contest_id: int,
    names: bool = False,
    with_keys: Annotated[bool, Query(alias="keys")] = False,
) -> Status[StudyProgress]:
    """`names` leaves text unmasked, and `keys` adds every key typed. Watch `archive.state`."""
    study = own_study(request, contest_id)
    start_packing(study.contest, organiser(request), names, with_keys)
    return Status(202, progress_of(request, study))


@api.get(
    "/studies/{int:contest_id}/files/{file_name}",
    **_described("download", "Download one of its files", {200: None}),
)
def download(
    request: HttpRequest,
    contest_id: int,
    file_name: FileName,
    table: str = "",
    names: bool = False,
    opened: bool = False,
) -> HttpResponseBase:
    """`table` picks one table of the results, such as `rates`. `names` leaves text unmasked.
    `opened` gives study.toml as it was when the study opened.
    """
    own_study(request, contest_id)
    # To a page, a flag is on if it is there at all, even as names=false.
    query = request.GET.copy()
    for flag, is_on in {"names": names, "opened": opened}.items():
        if not is_on:
            query.pop(flag, None)
    request.GET = query  # type: ignore[assignment]
    page = resolve(f"/contests/{contest_id}/{file_name}")
    response: HttpResponseBase = page.func(request, **page.kwargs)
    if "Location" in response:
        # A page refuses by going back with a message.
        raise UserError(str([*messages.get_messages(request)][-1]))
    return response
