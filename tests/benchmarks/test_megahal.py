import pytest

from benchmarks import megahal
from bots.megahal.paper import ATTEMPTS
from tests.bots.megahal.brains import PETS


@pytest.mark.parametrize("learning", [False, True])
def test_only_candidates_that_were_scored_are_counted(tmp_path, learning):
    ours = megahal.Ours(tmp_path / "a.brain")
    ours.train([*PETS, " ".join(f"word{n}" for n in range(200))])
    assert ours.converse(["my dog", "word7"], learning) == ATTEMPTS


def test_cobes_candidates_are_counted_too(tmp_path, monkeypatch):
    pytest.importorskip("cobe", reason="the bench extra is not installed")
    monkeypatch.setattr(megahal, "COBE_REPLY_MS", 0)
    cobe = megahal.Cobe(tmp_path / "a.brain")
    cobe.train(PETS)
    assert cobe.converse(["my dog", "the rain"], learning=True) == 2
