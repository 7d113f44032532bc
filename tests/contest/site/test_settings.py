import pytest

from tests.servers import parlour


def test_an_https_address_is_all_that_the_deployment_checks_need(monkeypatch):
    monkeypatch.setenv("PARLOUR_URL", "https://Parlour.example.org/")
    result = parlour("check", "--deploy", "--fail-level=WARNING")
    assert result.returncode == 0, result.stderr


@pytest.mark.parametrize(
    ("name", "value"), [("PARLOUR_URL", "https://example.org/parlour"), ("PARLOUR_PROXIES", "yes")]
)
def test_a_bad_setting_stops_the_start_with_one_line_that_names_it(monkeypatch, name, value):
    monkeypatch.setenv(name, value)
    [line] = parlour("check").stderr.splitlines()
    assert line.startswith(f"parlour: {name} ")
