import pytest
from django.core.management import get_commands
from django.db import connection

from contest.site.cli import CONTENTS
from tests.servers import parlour


def test_an_https_address_is_all_that_the_deployment_checks_need(monkeypatch):
    monkeypatch.setenv("PARLOUR_URL", "https://Parlour.example.org/")
    result = parlour("check", "--deploy", "--fail-level=WARNING")
    assert result.returncode == 0, result.stderr


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("PARLOUR_URL", "https://example.org/parlour"),
        ("PARLOUR_PROXIES", "yes"),
        ("PARLOUR_HOME", "/dev/null/home"),
        ("DATABASE_URL", "mysql://user:swordfish@127.0.0.1/parlour"),
        ("REDIS_URL", "127.0.0.1:6379"),
    ],
)
def test_a_bad_setting_stops_the_start_with_one_line_that_names_it(monkeypatch, name, value):
    monkeypatch.setenv(name, value)
    [line] = parlour("check").stderr.splitlines()
    assert name in line
    assert "swordfish" not in line


def test_the_front_page_lists_every_command():
    ours = [
        name for name, app in get_commands().items() if app in ("contest", "judging", "analysis")
    ]
    ours.remove("migrate")  # Django's, made quicker.
    assert sorted(name for names in CONTENTS.values() for name in names) == sorted(ours)


@pytest.mark.once
def test_sqlite_waits_for_the_disk_itself_also_on_a_mac(db):
    with connection.cursor() as cursor:
        for pragma, value in {"synchronous": 2, "fullfsync": 1}.items():
            assert cursor.execute(f"PRAGMA {pragma}").fetchone() == (value,)
