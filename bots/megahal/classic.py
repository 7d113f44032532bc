"""Reads the `.brn` files of MegaHAL 8 and 9, the C program.

A file is "MegaHALv8", the order, a forward and a backward tree with their nodes in pre-order, and
a dictionary. Its counters are 4 or 8 bytes wide, as the C compiler chose, and nothing says which.
"""

from contextlib import suppress
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bots.errors import UserError
from bots.megahal.options import CLASSIC_MAGIC, MAX_ORDER
from bots.megahal.trie import Grams, compiled
from bots.megahal.words import Symbols, tidy

_RESERVED = [b"<ERROR>", b"<FIN>"]


class ClassicBrain(NamedTuple):
    spellings: list[str]
    order: int
    forward: Grams
    backward: Grams


def read_classic(content: bytes, name: str) -> ClassicBrain:
    if not content.startswith(CLASSIC_MAGIC):
        raise UserError(f"{name}: this is not a MegaHAL brain: it does not begin with MegaHALv8.")
    for width in (4, 8):
        with suppress(ValueError, IndexError):
            return _read(content, width, name)
    raise UserError(f"{name}: this MegaHAL brain is truncated or damaged. Use another copy of it.")


def _read(content: bytes, width: int, name: str) -> ClassicBrain:
    node = np.dtype(
        [("symbol", "<u2"), ("usage", f"<u{width}"), ("count", "<u2"), ("children", "<u2")]
    )
    order, at = content[len(CLASSIC_MAGIC)], len(CLASSIC_MAGIC) + 1
    nodes = np.frombuffer(content, node, (len(content) - at) // node.itemsize, at)
    # A tree ends at the first node that leaves no child unread.
    unread = np.cumsum(nodes["children"].astype(np.int32) - 1, dtype=np.int64)
    middle, end = (int(np.flatnonzero(unread == -trees)[0]) + 1 for trees in (1, 2))
    spellings = _dictionary(content, at + end * node.itemsize, width)
    if not 1 <= order <= MAX_ORDER:
        raise UserError(f"{name}: this brain has order {order}. Parlour reads 1 to {MAX_ORDER}.")
    if nodes["symbol"][:end].max() >= len(spellings):
        raise ValueError("unknown symbol")
    forward, backward = _grams(nodes[:middle], order), _grams(nodes[middle:end], order)
    return ClassicBrain(spellings, order, forward, backward)


def _dictionary(content: bytes, at: int, width: int) -> list[str]:
    size = int.from_bytes(content[at : at + width], "little")
    at += width
    words: list[bytes] = []
    while at < len(content) and len(words) < size and words[:2] == _RESERVED[: len(words)]:
        start, at = at + 1, at + 1 + content[at]
        words.append(content[start:at])
    if at != len(content) or len(words) != size or words[:2] != _RESERVED:
        raise ValueError("not a whole dictionary")
    return ["", "", *(tidy(_decoded(word)).lower() for word in words[2:])]


def _decoded(word: bytes) -> str:
    """The C program kept bytes as each user's terminal sent them, so one brain mixes encodings."""
    try:
        return word.decode()
    except UnicodeDecodeError:
        return word.decode("cp1252", "replace")


def _grams(nodes: NDArray[np.void], order: int) -> Grams:
    """Each leaf is an n-gram. The counts of the other nodes are sums of these."""
    symbols, usages, counts, children = (
        nodes[field].astype(np.int64) for field in ("symbol", "usage", "count", "children")
    )
    leaves = counts[1:][children[1:] == 0].astype(np.uint32)
    table = np.zeros((len(leaves), order + 1), np.uint32)
    if not _trace(symbols, usages, counts, children, table, np.zeros((order + 2, 3), np.int64)):
        raise ValueError("not a tree of counts")
    return Grams.of_table(table[leaves > 0], leaves[leaves > 0])


@compiled
def _trace(
    symbols: NDArray,
    usages: NDArray,
    counts: NDArray,
    children: NDArray,
    table: Symbols,
    path: NDArray,
) -> bool:
    """Writes the path to each leaf. False if a node is too deep or its usage does not add up."""
    symbol, children_left, usage_left = 0, 1, 2
    depth = leaf = 0
    for node in range(len(symbols)):
        if depth >= len(path):
            return False
        path[depth, symbol] = symbols[node]
        path[depth, children_left] = children[node]
        path[depth, usage_left] = usages[node]
        if depth:
            path[depth - 1, children_left] -= 1
            path[depth - 1, usage_left] -= counts[node]
            if not children[node]:
                for place in range(depth):
                    table[leaf, place] = path[place + 1, symbol]
                leaf += 1
        while depth >= 0 and not path[depth, children_left]:
            if path[depth, usage_left]:
                return False
            depth -= 1
        depth += 1
    return True
