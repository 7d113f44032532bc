"""Turns documents into one array of word numbers, several times quicker than the analyzer could."""

import re
from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import chain, count, pairwise

import numpy as np
from numba import njit
from numpy.typing import NDArray

_END = b"\x01"
_CHUNK_BYTES = 12_000_000
_SPACE = ord(" ")
_SEPARATORS_TO_SPACES = bytes(b if b >= 128 or chr(b).isalnum() else _SPACE for b in range(256))
_OTHER_SEPARATORS = re.compile(r"[^\x00-\x7f\w]")

Ints = NDArray[np.int32]


def number_words(documents: Iterable[str]) -> tuple[Ints, list[bytes]]:
    """The text as numbers, and the word for each. Word 0 stands before and after each document."""
    numbers: dict[bytes, int] = defaultdict(count().__next__)
    text, chunks = array("i", [numbers[_END]]), _chunks(documents)
    with ThreadPoolExecutor(1) as pool:
        begun = ((c, pool.submit(_number_chunk, np.frombuffer(c, np.uint8))) for c in chunks)
        # The next chunk is under way on another core while this one's words are looked up.
        for (chunk, numbering), _ in pairwise(chain(begun, [(b"", Future())])):
            words, starts, ends = numbering.result()
            spans = zip(starts.tolist(), ends.tolist(), strict=True)
            known = np.fromiter((numbers[chunk[start:end]] for start, end in spans), np.int32)
            text.frombytes(known[words].tobytes())
    return np.frombuffer(text, np.int32), list(numbers)


def _chunks(documents: Iterable[str]) -> Iterator[bytes]:
    """The words in lower case, each followed by a space."""
    chunk = bytearray()
    for document in documents:
        plain = document if document.isascii() else _OTHER_SEPARATORS.sub(" ", document)
        chunk += plain.lower().encode().translate(_SEPARATORS_TO_SPACES) + b" " + _END + b" "
        if len(chunk) > _CHUNK_BYTES:
            yield bytes(chunk)
            chunk.clear()
    yield bytes(chunk)


@njit(cache=True, nogil=True)
def _number_chunk(chunk: NDArray[np.uint8]) -> tuple[Ints, Ints, Ints]:
    """Numbers the different words from 0, and tells where each first starts and ends."""
    most = len(chunk) // 2 + 1
    words, starts, ends = (
        np.empty(most, np.int32),
        np.empty(most, np.int32),
        np.empty(most, np.int32),
    )
    slots = np.full(most + 1, -1, np.int32)
    found, different, start, digest = 0, 0, 0, 0
    for end in range(len(chunk)):
        if chunk[end] != _SPACE:
            digest = (digest * 1_000_003 + chunk[end]) & 0xFFFFFFFF
            continue
        if end > start:
            slot = digest % len(slots)
            while slots[slot] >= 0:
                # Comparing the space too makes sure that neither word is the longer.
                at, shift = start, starts[slots[slot]] - start
                while at <= end and chunk[at + shift] == chunk[at]:
                    at += 1
                if at > end:
                    break
                slot = (slot + 1) % len(slots)
            if slots[slot] < 0:
                slots[slot], starts[different], ends[different] = different, start, end
                different += 1
            words[found] = slots[slot]
            found += 1
        start, digest = end + 1, 0
    return words[:found], starts[:different], ends[:different]
