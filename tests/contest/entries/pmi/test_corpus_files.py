import base64
import gzip
import json
import sys

import pyarrow
import pyarrow.parquet
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bots.errors import UserError
from bots.pmi.fetching import hub_source
from bots.pmi.manifest import held_in
from bots.pmi.sources import MAX_PASSAGE, passages
from contest.entries.pmi.corpus_files import file_sources

TEXT = "Un café, s’il vous plaît.\nMerci, très bien.\n"


def documents(*paths):
    return [text for source in file_sources(paths) for text, _ in source.read()]


def saved(folder, name, content):
    (folder / name).write_bytes(content)
    return folder / name


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_plain_text_reads_the_same_however_it_was_saved(tmp_path, encoding, pack):
    content = pack(TEXT.replace("\n", "\r\n").encode(encoding))
    assert documents(saved(tmp_path, "notes", content)) == [TEXT]


@given(st.lists(st.sampled_from(["word " * 90, "End. ", "\n\n", "x" * 2000, "\n"]), max_size=30))
def test_passages_are_bounded_and_lose_nothing(pieces):
    cut = list(passages(pieces))
    assert "".join(cut) == "".join(pieces)
    assert max(map(len, cut)) <= MAX_PASSAGE
    assert cut == list(passages(["".join(pieces)]))


def test_long_text_is_cut_between_paragraphs():
    paragraph = "Some words go here. " * 70 + "\n\n"
    assert list(passages([paragraph * 4]))[:2] == [paragraph] * 2


def test_each_text_value_is_one_document_however_long(tmp_path):
    texts = ["one\u2028line", "long " * 5000, None]
    lines = "\n\n".join(json.dumps({"id": 1, "text": text}, ensure_ascii=False) for text in texts)
    pyarrow.parquet.write_table(pyarrow.table({"id": [1, 2, 3], "Text": texts}), tmp_path / "a.pq")
    for path in (saved(tmp_path, "a.JSONL.gz", gzip.compress(lines.encode())), tmp_path / "a.pq"):
        assert documents(path) == [*texts[:2], ""]


def dictd(folder):
    entries = ["00-database-info\nAbout.\n", "Cat \\Cat\\, n.\nA beast.\n[1913 Webster]\n", "Dog\n"]
    lines, offset = [], 0
    for words, entry in zip((["00-database-info"], ["cat", "puss"], ["dog"]), entries, strict=True):
        start, length = (base64.b64encode(n.to_bytes(3)).decode() for n in (offset, len(entry)))
        lines += [f"{word}\t{start.lstrip('A') or 'A'}\t{length.lstrip('A')}\n" for word in words]
        offset += len(entry)
    saved(folder, "pets.index", "".join(sorted(lines)).encode())
    saved(folder, "pets.dict.dz", gzip.compress("".join(entries).encode()))


@pytest.mark.parametrize(
    "names", [["pets.dict.dz"], ["pets.index"], ["pets.dict.dz", "pets.index"], ["."]]
)
def test_a_dictionary_gives_each_entry_once_whichever_file_is_named(tmp_path, names):
    dictd(tmp_path)
    paths = [tmp_path / name for name in names]
    assert [text.split() for text in documents(*paths)] == [
        ["Cat", ",", "n.", "A", "beast."],
        ["Dog"],
    ]
    assert file_sources(paths)[0].dictionary


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.jsonl", b'{"text": "a"}\n\n{"text": ', "a.jsonl, line 3: this is not JSON"),
        ("a.json", b'[{"text": "a"}]', "line 1: this is not one record"),
        ("a.jsonl", b'{"body": "a"}', "line 1: it has no `text`"),
        ("a.jsonl", b'{"text": 7}', "line 1: `text` is not a string"),
        ("a.txt.gz", gzip.compress(b"words " * 99)[:-9], "cut short"),
        ("a.parquet", b"PAR1 and no more", "not a whole Parquet file"),
        ("a.png", b"\x89PNG\0\0\0\x01", "not a text file"),
        ("a.index", b"cat\tA\tB\n", "beside it"),
        ("pets.index", b"cat\tA\tB\ndog\n", "line 2: a dictd index has"),
        ("pets.index", b"cat\tA\tBAA\n", "past the end"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_gets_a_message(tmp_path, name, content, message):
    dictd(tmp_path)
    with pytest.raises(UserError, match=message):
        documents(saved(tmp_path, name, content))


def test_parquet_without_a_text_column_lists_its_columns(tmp_path):
    pyarrow.parquet.write_table(pyarrow.table({"body": ["a"]}), tmp_path / "a.parquet")
    with pytest.raises(UserError, match="needs a `text` column, but has body"):
        documents(tmp_path / "a.parquet")


def test_parquet_without_its_extra_says_what_to_install_before_any_work(tmp_path, monkeypatch):
    (tmp_path / "a.parquet").write_bytes(b"PAR1")
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    with pytest.raises(UserError, match=r"a\.parquet: .*`corpora` extra.*pip install pyarrow"):
        file_sources([tmp_path / "a.parquet"])
    with pytest.raises(UserError, match=r"wikipedia: .*pip install pyarrow"):
        hub_source("wikipedia", 10, held_in(tmp_path))
