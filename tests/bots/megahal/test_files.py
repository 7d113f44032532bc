import os
import textwrap
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bots.errors import UserError
from bots.megahal import trie
from bots.megahal.brain import open_brain, save_brain
from bots.megahal.talk import MegaHAL
from bots.megahal.training import Source, train
from contest.files.text import decode_text
from tests.bots.megahal.brains import PETS, SlowModel, brain_of, table_of

LINES = [*PETS[:4], "Un café, s'il vous plaît"]
CLASSIC = {width: SlowModel(LINES, 5).as_classic_file(width) for width in (4, 8)}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("brains")
    save_brain(brain_of(LINES), folder / "whole.brain")
    return folder


def trained(folder, files, **options):
    for name, content in files.items():
        (folder / name).unlink(missing_ok=True)
        (folder / name).write_bytes(content)
    return train([Source(folder / name, name) for name in files], decode_text, **options)


@st.composite
def spoiled(draw, content):
    content = bytearray(content)
    for _ in range(draw(st.integers(1, 3))):
        at = draw(st.integers(0, max(len(content) - 1, 0)))
        content[at : at + draw(st.sampled_from([0, 1, 1, 1, 9, 10**6]))] = draw(
            st.binary(min_size=1, max_size=1) | st.binary(max_size=9)
        )
    return bytes(content)


def test_a_saved_brain_is_mapped_and_replies_as_it_did(tmp_path):
    brain = trained(tmp_path, {"a.trn": "\n".join(PETS).encode(), "a.ban": b"GARDEN"})
    save_brain(brain, tmp_path / "a.brain")
    opened = open_brain(tmp_path / "a.brain")
    assert not opened.forward.flags.owndata
    assert opened.lists == {"ban": [("garden", "")]}
    assert MegaHAL(opened).talk(1).reply("a dog") == MegaHAL(brain).talk(1).reply("a dog")


def test_an_interrupted_save_leaves_the_old_brain_and_no_litter(tmp_path, monkeypatch):
    def fail(descriptor):
        raise OSError(28, "No space left on device")

    save_brain(brain_of(LINES), path := tmp_path / "a.brain")
    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(UserError, match="No space left"):
        save_brain(brain_of(PETS), path)
    assert open_brain(path).lines == len(LINES)
    assert list(tmp_path.iterdir()) == [path]


def test_a_brain_of_a_later_format_says_so(folder):
    content = (folder / "whole.brain").read_bytes()
    with pytest.raises(UserError, match=r"new\.brain: this brain has format 2"):
        trained(folder, {"new.brain": content[:12] + b"\2" + content[13:]})


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.brain", b"", "not a brain"),
        ("a.brain", b"SQLite format 3\0", "not a brain"),
        ("a.brain", b"ParlourBrain", "truncated or damaged"),
        ("a.brn", b"Just some text", "not a MegaHAL brain"),
        ("a.brn", CLASSIC[4][:-1], "truncated or damaged"),
        ("a.brn", CLASSIC[8][:500], "truncated or damaged"),
        ("a.brn", CLASSIC[8] + b"\0", "truncated or damaged"),
        ("a.txt", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\1\0", "not a text file"),
        ("a.jsonl", b'{"text": "Hello"}', "learn the markup"),
        ("a.trn", b"# Nothing but a comment\n\n", "no text to learn"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_truncated_or_foreign_file_is_named_with_its_fault(tmp_path, name, content, cause):
    with pytest.raises(UserError, match=f"^{name}: .*{cause}"):
        trained(tmp_path, {name: content})


@pytest.mark.parametrize(("width", "encoding"), [(4, "utf-8"), (8, "utf-8"), (4, "cp1252")])
def test_a_classic_brain_keeps_its_counts_and_order(tmp_path, width, encoding):
    slow = SlowModel(LINES, 5)
    brain = trained(tmp_path, {"any name": slow.as_classic_file(width, encoding)})
    assert table_of(brain) == slow.tables


def test_a_classic_brain_can_be_cut_to_a_lower_order_but_not_raised(tmp_path):
    brain = trained(tmp_path, {"a.brn": CLASSIC[4], "b.txt": b"More text"}, order=4)
    assert table_of(brain) == SlowModel([*LINES, "More text"], 4).tables
    with pytest.raises(UserError, match="order 5, which cannot be raised to 6"):
        trained(tmp_path, {"a.brn": CLASSIC[4]}, order=6)


@pytest.mark.parametrize("width", [4, 8])
def test_the_c_programs_own_brains_are_read(shared_data, width):
    path = shared_data / "megahal" / f"sample-byte4is{width}.brn"
    brain = train([Source(path, path.name)], decode_text)
    assert (brain.order, len(brain.vocabulary)) == (5, 60 - 1)  # Less <ERROR>.
    assert (len(brain.forward) - 1, len(brain.backward) - 1) == (536, 535)  # Less NOWHERE.
    assert trie.counts_of_symbols(brain.forward).sum() == 144
    assert (
        MegaHAL(brain, "paper").talk(1).reply("pears") == "I bought 3 apples and 12 pears in 1998."
    )


def test_a_no_break_space_is_learned_as_a_space(tmp_path):
    brain = trained(tmp_path, {"a.txt": "my\xa0old dog".encode()})
    assert table_of(brain) == SlowModel(["my old dog"]).tables


def test_a_paragraph_is_learned_a_sentence_at_a_time(tmp_path):
    assert trained(tmp_path, {"a.txt": b"It rained all day. " * 20 + b"\nYes. No."}).lines == 21


@pytest.mark.parametrize("width", [60, 72, 100])
def test_wrapped_prose_is_learned_as_its_paragraphs_would_be(tmp_path, width):
    paragraphs = ["Chapter 1", " ".join(PETS * 3), "So it went.", " ".join(PETS[::-1] * 3)]
    wrapped = "\n\n".join(textwrap.fill(paragraph, width) for paragraph in paragraphs)
    clean = trained(tmp_path, {"a.txt": "\n".join(paragraphs).encode()})
    assert table_of(trained(tmp_path, {"a.txt": wrapped.encode()})) == table_of(clean)


@pytest.mark.parametrize(
    "lines",
    [
        ["And every line of this poor verse is just as long as this,"] * 9,
        ["a list of remarks that are all of about the same length."] * 9,
        ["a list of remarks with no stops and all of about one length"] * 9,
        ["lol", "so i went to the shop and then i came home again", "ok", "and then what"] * 3,
    ],
)
def test_verse_lists_and_chat_keep_their_lines(tmp_path, lines):
    assert trained(tmp_path, {"a.txt": "\n".join(lines).encode()}).lines == len(lines)


@settings(max_examples=100)
@given(st.data())
def test_a_spoiled_brain_is_refused_or_the_same(folder, data):
    content = data.draw(spoiled((folder / "whole.brain").read_bytes()))
    with suppress(UserError):
        assert table_of(trained(folder, {"a.brain": content})) == SlowModel(LINES).tables


@settings(max_examples=100)
@given(spoiled(CLASSIC[4]) | spoiled(CLASSIC[8]))
def test_a_spoiled_classic_brain_is_refused_or_talks(folder, content):
    with suppress(UserError):
        save_brain(trained(folder, {"a.brn": content}), folder / "converted.brain")
        assert MegaHAL(open_brain(folder / "converted.brain"), "paper").talk(1).reply("my dog")


@settings(max_examples=50)
@given(st.lists(st.tuples(st.integers(8, 10**4), st.integers(0, 300) | st.integers(0, 2**32 - 1))))
def test_nonsense_under_a_right_checksum_neither_crashes_nor_hangs(folder, changes):
    brain = brain_of(LINES)
    numbers = brain.forward.view(np.uint32).copy()
    for place, number in changes:
        numbers[8 + place % (len(numbers) - 8)] = number
    save_brain(replace(brain, forward=numbers.view(trie.ROW)), path := folder / "forged.brain")
    assert MegaHAL(open_brain(path)).talk(1).reply("my dog is in the garden")
    with suppress(UserError):
        assert train([Source(path, "forged")], decode_text).order == 4
