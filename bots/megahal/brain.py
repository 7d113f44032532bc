"""A trained brain, and its file. The layout is described in docs/exports.md."""

import mmap
import os
import struct
import sys
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated
from uuid import uuid4

import msgspec
import numpy as np
from numpy.typing import NDArray

from bots.errors import UserError
from bots.megahal import trie
from bots.megahal.fingerprints import Hashes
from bots.megahal.lists import Lists
from bots.megahal.options import CLASSIC_MAGIC, MAGIC, MAX_ORDER
from bots.megahal.trie import Grams, Rows
from bots.megahal.words import Vocabulary
from bots.replacing import replace_file

VERSION = 1
_PREAMBLE = struct.Struct("<12sIII")  # Magic, version, the header's length, its checksum.
_ALIGNMENT = 64
_SECTIONS = [np.dtype(kind) for kind in ("u1", "u1", "<u4", trie.ROW, trie.ROW, "<u4")]


class _Header(msgspec.Struct):
    order: Annotated[int, msgspec.Meta(ge=1, le=MAX_ORDER)]
    lists: Lists
    lengths: list[Annotated[int, msgspec.Meta(ge=0)]]
    checksums: list[int]


@dataclass(frozen=True)
class Brain:
    order: int
    vocabulary: Vocabulary
    forward: Rows
    backward: Rows
    fingerprints: Hashes
    """Of the lines and phrases that it was trained on, sorted."""
    lists: Lists
    """The keyword lists that replace the built-in ones."""

    @property
    def lines(self) -> int:
        return int(self.forward[trie.FIRST]["total"])

    @property
    def words(self) -> int:
        return int(np.count_nonzero(self.vocabulary.sizes))

    def grams(self) -> tuple[Grams, Grams]:
        size = len(self.vocabulary)
        return (
            trie.grams_of(self.forward, self.order, size),
            trie.grams_of(self.backward, self.order, size),
        )


def save_brain(brain: Brain, path: Path) -> None:
    """Replaces the file in one step, so that an interruption leaves the old brain whole."""
    vocabulary = brain.vocabulary
    spellings = np.frombuffer("\0".join(vocabulary.spellings).encode(), np.uint8)
    sections: list[NDArray] = [spellings, vocabulary.sizes, vocabulary.hashes]
    sections += [brain.forward, brain.backward, brain.fingerprints]
    lengths, checksums = [*map(len, sections)], [*map(_checksum, sections)]
    header = msgspec.json.encode(_Header(brain.order, brain.lists, lengths, checksums))
    draft = path.with_name(f".{uuid4().hex}.draft")
    try:
        with draft.open("wb") as file:
            file.write(_PREAMBLE.pack(MAGIC, VERSION, len(header), zlib.crc32(header)) + header)
            for section in sections:
                file.write(bytes(-file.tell() % _ALIGNMENT))
                file.write(section.data)
            file.flush()
            os.fsync(file.fileno())
        replace_file(draft, path)
    except OSError as error:
        raise UserError(f"{path}: the brain cannot be saved: {error.strerror}.") from error
    finally:
        draft.unlink(missing_ok=True)


def open_brain(path: Path, name: str = "") -> Brain:
    """Maps the file and checks all of it. Processes that open one brain share its memory."""
    name = name or str(path)
    with path.open("rb") as file:
        preamble = file.read(_PREAMBLE.size)
        if preamble.startswith(CLASSIC_MAGIC):
            raise UserError(
                f"{name}: a classic MegaHAL brain cannot be changed. "
                "Make a new one from it with: parlour megahal train NEW.brain CLASSIC.brn"
            )
        if not preamble.startswith(MAGIC):
            raise not_a_brain(name)
        if sys.platform == "win32":
            # There a mapped file can be neither replaced by training nor deleted with its entry.
            file.seek(0)
            content = memoryview(file.read())
        else:
            content = memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))
    try:
        return _read(content, name)
    except (ValueError, struct.error, msgspec.DecodeError) as error:
        raise damaged(name) from error


def not_a_brain(name: str) -> UserError:
    return UserError(
        f"{name}: this is not a brain. Make one with: parlour megahal train BRAIN FILE"
    )


def damaged(name: str) -> UserError:
    return UserError(f"{name}: this brain is truncated or damaged. Restore it, or train it again.")


def _read(content: memoryview, name: str) -> Brain:
    _, version, header_length, header_checksum = _PREAMBLE.unpack_from(content)
    if version != VERSION:
        raise UserError(
            f"{name}: this brain has format {version}, and this Parlour reads format {VERSION}. "
            "Upgrade Parlour, or train the brain again."
        )
    at = _PREAMBLE.size + header_length
    _require(zlib.crc32(content[_PREAMBLE.size : at]) == header_checksum)
    header = msgspec.json.decode(content[_PREAMBLE.size : at], type=_Header)

    sections: list[NDArray] = []
    for kind, length, checksum in zip(_SECTIONS, header.lengths, header.checksums, strict=True):
        start = at + -at % _ALIGNMENT
        at = start + length * kind.itemsize
        _require(at <= len(content))
        sections.append(np.frombuffer(content[start:at], kind))
        _require(_checksum(sections[-1]) == checksum)
    _require(at == len(content))

    text, sizes, hashes, forward, backward, fingerprints = sections
    joined = text.tobytes().decode()
    spellings = joined.split("\0")
    size = len(spellings)
    _require(spellings[0] == "" and size == len(sizes) == len(hashes))
    for rows in (forward, backward):
        _require(len(rows) >= trie.FIRST + size)
        _require(rows[: trie.FIRST].tolist() == [(0,) * 4, (0, 0, trie.FIRST, trie.FIRST + size)])
    numbers = dict(zip(joined.casefold().split("\0"), range(size), strict=True))
    vocabulary = Vocabulary(spellings, numbers, sizes.copy(), hashes)
    return Brain(header.order, vocabulary, forward, backward, fingerprints, header.lists)


def _checksum(section: NDArray) -> int:
    """The sum of its 64-bit words, which runs at the speed of memory where a CRC may not."""
    content = section.view(np.uint8)
    whole = len(content) // 8 * 8
    return int(content[:whole].view("<u8").sum()) ^ int.from_bytes(content[whole:].tobytes())


def _require(condition: bool) -> None:
    if not condition:
        raise ValueError("not as it was saved")
