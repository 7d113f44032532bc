import json

from benchmarks.typist.samples import written
from tests.servers import parlour

LINES = ["Is it 42?", "", "Привет 👍🏽", "Oh no, not me. " * 30]


def test_it_times_every_key_from_one_start_and_a_seed_repeats_it(tmp_path):
    first, again = (
        parlour("typist", "--seed", "3", "--json", input="\r\n".join(LINES), home=tmp_path).stdout
        for _ in range(2)
    )
    lines = json.loads(first)["lines"]
    times = [seconds for line in lines for seconds, _ in line]
    assert first == again
    assert [written([key for _, key in line]) for line in lines] == LINES
    assert times == sorted(set(times))
    assert "BackSpace" in first


def test_by_default_it_prints_readable_keys_and_the_seed(tmp_path):
    heading, line = parlour("typist", input="7\n", home=tmp_path).stdout.splitlines()
    assert heading.startswith("Simulated person ")
    assert line.endswith("7")
