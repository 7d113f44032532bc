import json
from io import BytesIO, StringIO, TextIOWrapper

import pytest
from django.core.management import call_command

from benchmarks.typist.samples import written
from tests.servers import parlour

LINES = ["Is it 42?", "", "Привет 👍🏽", "Oh no, not me. " * 30]


@pytest.fixture
def typist(monkeypatch):
    def run(text, *options):
        monkeypatch.setattr("sys.stdin", TextIOWrapper(BytesIO(text.encode())))
        call_command("typist", *options, stdout=(printed := StringIO()))
        return printed.getvalue()

    return run


def test_it_times_every_key_from_one_start_and_a_seed_repeats_it(typist, tmp_path):
    text, options = "\r\n".join(LINES), ["--seed", "3", "--json"]
    printed = parlour("typist", *options, input=text, home=tmp_path).stdout
    lines = json.loads(printed)["lines"]
    times = [seconds for line in lines for seconds, _ in line]
    assert printed == typist(text, *options)
    assert [written([key for _, key in line]) for line in lines] == LINES
    assert times == sorted(set(times))
    assert "BackSpace" in printed


def test_by_default_it_prints_readable_keys_and_the_seed(typist):
    heading, line = typist("7\n").splitlines()
    assert heading.startswith("Simulated person ")
    assert line.endswith("7")
