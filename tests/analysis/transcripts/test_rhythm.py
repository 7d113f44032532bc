from analysis.transcripts.rhythm import rhythm_of
from tests.analysis.transcripts.samples import keys_of


def test_speed_counts_only_the_time_spent_typing():
    keys = keys_of("j:abcd\b", 60, "j:efgh\n", "p:x")
    rhythm = rhythm_of(keys, "j", keys.times[-1])
    assert rhythm[:4] == (10, 120, 100, 10.0)
    assert (rhythm.erasing.count("M"), rhythm.gaps.count("M")) == (1, 1)


def test_too_few_keys_give_no_speed():
    assert rhythm_of(keys_of("p:x"), "p", 0)[:3] == (1, None, None)
    assert rhythm_of(keys_of("p:x"), "j", 0) is None
