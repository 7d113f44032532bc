from io import BytesIO

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from openpyxl import Workbook

from bots.errors import UserError
from contest.models import Role
from contest.roster import read_roster
from tests.factories import make_contest

pytestmark = pytest.mark.django_db

PEOPLE = [("Zoë Ray", "judge"), ("Al Bo", "confederate")]


@pytest.fixture
def contest(organiser):
    return make_contest(organiser, judges=["Known"], humans=0, programs=0, draw=False)


def read(contest, text, encoding="utf-8"):
    listed = read_roster(contest, text.encode(encoding), "list.csv", Role.JUDGE)
    return [(row.name, row.problem or row.role) for row in listed]


@pytest.mark.parametrize(
    "text",
    [
        "name,role\nZoë Ray,judge\nAl Bo,confederate",
        "Finals\n\nROLE;Email;Full name\r\nJudges;z@a.test;Zoë  Ray\r\nHidden human;;Al Bo",
        "First name\tSurname\tRole\nZoë\tRay\t\nAl\tBo\tHuman\n",
        "Surname,Name,Role\nRay,Zoë,judge\nBo,Al,witness\n",
        "Zoë Ray\n\nAl Bo, Confederate\n",
        "judge\tZoë Ray\nconfederate\tAl Bo",
    ],
)
def test_a_list_reads_the_same_however_it_was_saved(contest, text):
    assert read(contest, text) == read(contest, text, "utf-16") == PEOPLE


def test_a_comma_may_belong_to_a_name_but_unnamed_columns_are_not_guessed_at(contest):
    assert read(contest, "Ray, Zoë\nBo, Al, human") == [
        ("Ray, Zoë", "judge"),
        ("Bo, Al", "confederate"),
    ]
    assert read(contest, "Ray, Jude") == [("Ray, Jude", "judge")]
    with pytest.raises(UserError, match="line 1: it is not clear which cell is the name"):
        read(contest, "Zoë Ray\tz@example.org\tRoom 4")
    with pytest.raises(UserError, match="no column is called “name”"):
        read(contest, "Role,Email\njudge,z@example.org")


@pytest.mark.parametrize("text", ["Al Bo, jugde", "Zoë,judge\nAl Bo,Confedrate", "humna\tAl Bo"])
def test_a_misspelt_role_is_reported_and_is_no_part_of_the_name(contest, text):
    name, problem = read(contest, text)[-1]
    assert name == "Al Bo"
    assert "is not a role" in problem


def test_a_role_used_as_a_heading_is_nobodys_name(contest):
    assert read(contest, "Judges\nAl Bo")[0] == ("", "The name is missing.")


@pytest.mark.parametrize(
    "text", ["Spring finals\n\nZoë Ray\nAl Bo", "Class 4\nZoë Ray, judge\nAl Bo, human"]
)
def test_a_title_above_a_list_with_no_header_is_not_taken_for_a_name(contest, text):
    with pytest.raises(UserError, match="line 1: this looks like a title"):
        read(contest, text)
    assert len(read(contest, text.replace("\n", ", judge\n", 1))) == 3
    assert len(read(contest, "Jo\n\nZoë Ray\n\nAl Bo")) == 3


def test_each_bad_row_is_told_why(contest):
    rows = read(contest, f"name,role\nAl,judge\nAL,human\nBo,chef\n,judge\n{'x' * 81},judge")
    assert [problem.split(".")[0] for _, problem in rows] == [
        "judge",
        "“AL” would be in the contest twice",
        "“chef” is not a role",
        "The name is missing",
        f"“{'x' * 30}…” is over 80 characters",
    ]


def test_a_spreadsheet_is_previewed_and_then_added_exactly_as_shown(contest, organiser_client):
    workbook, file = Workbook(), BytesIO()
    for row in [("Name", "Role"), ("known", "Judge"), ('Ray; "Zo", Jr', None), ("Name", "bot")]:
        workbook.active.append(row)
    workbook.save(file)
    path = f"/contests/{contest.pk}/people/list/"
    upload = SimpleUploadedFile("people.xlsx", file.getvalue())
    preview = organiser_client.post(path, {"file": upload, "role": "confederate"})
    assert "Already in, so skipped" in preview.text
    assert contest.participants.count() == 1

    confirmed = {"pasted": preview.context["as_previewed"], "role": "judge", "action": "add"}
    for _ in range(2):
        organiser_client.post(path, confirmed)
    assert list(contest.participants.values_list("name", "role")) == [
        ("Known", "judge"),
        ('Ray; "Zo", Jr', "confederate"),
        ("Name", "program"),
    ]


def test_one_bad_row_adds_nobody(contest, organiser_client):
    typed = {"pasted": "Al\nal", "role": "judge", "action": "add"}
    page = organiser_client.post(f"/contests/{contest.pk}/people/list/", typed)
    assert "would be in the contest twice" in page.text
    assert contest.participants.count() == 1


def test_each_sheet_has_the_venues_address_and_one_name(organiser, organiser_client, settings):
    settings.PUBLIC_URL = "http://192.168.1.20:8000"
    contest = make_contest(organiser, judges=2)
    sheets = organiser_client.get(f"/contests/{contest.pk}/people/sheets/").text.split("<article")
    people = contest.participants.exclude(role="program")
    for sheet, person in zip(sheets[1:], people, strict=True):
        assert f"http://192.168.1.20:8000/seat/{person.token}/" in sheet
        assert [one for one in contest.participants.all() if one.name in sheet] == [person]


def test_a_row_that_calls_someone_a_student_is_no_header_and_hides_nobody(contest):
    listed = read_roster(contest, b"Ann,judge\nBo,student\nCy,human", "The list", Role.JUDGE)
    assert [row.name for row in listed] == ["Ann", "Bo", "Cy"]
    assert "“student” is not a role" in listed[1].problem
