"""Learns the vectors: the same PMI as the counts give, smoothed by a truncated SVD."""

from collections import defaultdict
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from threadpoolctl import threadpool_limits

from bots.engine import Progress
from bots.pmi.cooccurrence import END_OF_DOCUMENT, THREADS, positive_pmi
from bots.pmi.numbering import Ints, number_words
from bots.pmi.vectors import Vectors, unit
from bots.pmi.words import stems_of

MAX_STEMS = 80_000
CONTEXTS = 10_000
DIMENSIONS = 500
MAX_FORMS = 8
MAX_WORD_BYTES = 40
BASIS_ENTRIES = 4_000_000
BASIS_ROWS = 30_000
"""A large matrix's axes are fitted to its first rows' largest entries; all are then projected."""
POWER_ITERATIONS = 2
CENTRE_ON = 15_000

Floats = NDArray[np.float32]


def learn_vectors(documents: Iterable[str], progress: Progress) -> Vectors:
    """`progress` starts once the documents have been read."""
    text, spellings = number_words(documents)
    forms, counts = _rank_stems(text, spellings)
    rows = min(len(forms), MAX_STEMS)
    progress(0, "Measuring which words keep company")
    if not rows:
        return Vectors([], counts, np.zeros((0, 1), np.float32))
    pmi = positive_pmi(text, counts, rows, min(rows, CONTEXTS))
    del text
    progress(0.3, "Smoothing the vectors")
    # On a busy machine BLAS's threads spend fifty times longer waiting for each other than working.
    with threadpool_limits(1, "blas"):
        matrix = _smooth(pmi)
    is_empty = ~matrix.any(axis=1)
    matrix -= matrix[:CENTRE_ON].mean(axis=0)
    matrix[is_empty] = 0
    return Vectors(forms[:rows], counts[:rows], unit(matrix, out=matrix))


def _rank_stems(text: Ints, spellings: list[bytes]) -> tuple[list[str], NDArray[np.int64]]:
    """Rewrites `text` as ranks of stems. Returns each stem's commonest forms, and its count."""
    pieces = np.array_split(text, len(text) // 2_000_000 + 1)
    seen = np.sum(
        [np.bincount(piece, minlength=len(spellings)) for piece in pieces], axis=0
    ).tolist()
    kept = [n for n in range(1, len(spellings)) if len(spellings[n]) <= MAX_WORD_BYTES]
    kept.sort(key=lambda n: (-seen[n], spellings[n]))
    by_stem = defaultdict(list)
    for n, stem in zip(kept, stems_of(spellings[n].decode() for n in kept), strict=True):
        by_stem[stem].append(n)
    groups = sorted(by_stem.values(), key=lambda group: -sum(seen[n] for n in group))[:MAX_STEMS]

    ranks = np.full(len(spellings), MAX_STEMS, np.int32)
    ranks[0] = END_OF_DOCUMENT
    for rank, group in enumerate(groups):
        for n in group:
            ranks[n] = rank
    for piece in pieces:
        piece[:] = ranks[piece]
    forms = [b" ".join(spellings[n] for n in group[:MAX_FORMS]).decode() for group in groups]
    return forms, np.array([sum(seen[n] for n in group) for group in groups], np.int64)


def _smooth(pmi: sparse.csr_array) -> Floats:
    """Unit rows of U times the square root of the singular values, by randomised SVD."""
    strong = pmi
    if pmi.nnz > BASIS_ENTRIES:
        strong = pmi[:BASIS_ROWS].copy()
        dropped = max(0, 1 - BASIS_ENTRIES / strong.nnz)
        strong.data[strong.data < np.quantile(strong.data[::16], dropped)] = 0
        strong.eliminate_zeros()
    transposed = strong.T.tocsr()
    shape = pmi.shape[1], min(DIMENSIONS, pmi.shape[1])
    basis = np.random.default_rng(0).standard_normal(shape, dtype=np.float32)
    for _ in range(POWER_ITERATIONS):
        basis = _product(transposed, _product(strong, basis))
        basis = basis @ _whitener(basis, power=1)
    del strong, transposed
    matrix = _product(pmi, basis)
    whitener = _whitener(matrix, power=0.5)
    with ThreadPoolExecutor(THREADS) as pool:
        blocks = np.array_split(matrix, len(matrix) // 2000 + 1)
        list(pool.map(lambda block: unit(block @ whitener, out=block), blocks))
    return matrix


def _whitener(matrix: Floats, power: float) -> Floats:
    """Turns a matrix onto its principal axes, dividing by that power of its singular values."""
    squares, axes = np.linalg.eigh((matrix.T @ matrix).astype(np.float64))
    is_real = squares > max(squares[-1], 0) * 1e-7
    return (axes * is_real / np.where(is_real, squares, 1) ** (power / 2)).astype(np.float32)


def _product(matrix: sparse.csr_array, dense: Floats) -> Floats:
    """`matrix @ dense` on several cores, which SciPy does not do by itself."""
    result = np.empty((matrix.shape[0], dense.shape[1]), np.float32)

    def fill(rows: tuple[int, int]) -> None:
        result[slice(*rows)] = matrix[slice(*rows)] @ dense

    with ThreadPoolExecutor(THREADS) as pool:
        list(pool.map(fill, pairwise([*range(0, len(result), 500), len(result)])))
    return result
