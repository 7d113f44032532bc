"""Builds or extends an index, in bounded memory."""

import math
import os
import re
import shutil
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

import msgspec
from filelock import FileLock, Timeout

from bots.engine import Progress, stage
from bots.errors import UserError
from bots.pmi.index import Index
from bots.pmi.learning import learn_vectors
from bots.pmi.manifest import FILE_NAME, IndexManifest, Part, held_in, is_index, shard_name
from bots.pmi.shards import Shard, ShardWriter
from bots.pmi.sources import CorpusSource
from bots.replacing import replace_file

LOCK_NAME = "build.lock"
SAMPLE_WORDS = 25_000_000
"""The most that the vectors learn from, so that their cost stops growing with the corpus."""
REPORT_WORDS = 20_000
_OURS = re.compile(r"(?:documents|vectors)-\d+")


@dataclass(frozen=True)
class Built:
    manifest: IndexManifest
    skipped: list[str]
    """The sources that the index already held. Adding one twice would double its counts."""


def build_index(folder: Path, sources: Sequence[CorpusSource], progress: Progress) -> Built:
    """Adds the sources. If that fails or is interrupted, the index stays as it was."""
    _check_folder(folder)
    folder.mkdir(parents=True, exist_ok=True)
    try:
        with FileLock(folder / LOCK_NAME, timeout=0):
            try:
                return _extend(folder, sources, progress)
            finally:
                _remove_unused(folder)
    except Timeout:
        raise UserError(f"{folder}: another build is writing this index. Let it finish.") from None


def _check_folder(folder: Path) -> None:
    if not folder.exists() or is_index(folder):
        return
    if not folder.is_dir():
        raise UserError(f"{folder}: this is a file. Name the index's folder first, then the files.")
    # A killed build leaves its lock, so nothing is cleared from a folder that was never ours.
    if any(folder.iterdir()) and not (folder / LOCK_NAME).exists():
        raise UserError(f"{folder}: this folder holds other files. Name a new one for the index.")


def _remove_unused(folder: Path) -> None:
    manifest = held_in(folder)
    in_use = {*manifest.shard_names, manifest.vectors_name}
    for path in folder.iterdir():
        if _OURS.fullmatch(path.name) and path.name not in in_use:
            shutil.rmtree(path, ignore_errors=True)


def _extend(folder: Path, sources: Sequence[CorpusSource], progress: Progress) -> Built:
    # Opening the old index finds any damage now, and not after hours of adding to it.
    old = Index(folder).manifest if is_index(folder) else IndexManifest()
    held = {part.fingerprint for part in old.parts}
    fresh, skipped = [], []
    for source in sources:
        if source.fingerprint in held:
            skipped.append(source.name)
        else:
            fresh.append(source)
            held.add(source.fingerprint)
    if not fresh:
        return Built(old, skipped)

    _remove_unused(folder)
    parts, shards = list(old.parts), list(old.shards)
    documents = _read(fresh, parts, stage(progress, 0, 0.6))
    for first in documents:
        batches = _write_shard(folder / shard_name(len(shards)), chain([first], documents))
        shards.append(batches)
    new = IndexManifest(builds=old.builds + 1, shards=tuple(shards), parts=tuple(parts))
    if new.words == old.words:
        raise UserError(f"{fresh[0].name}: there is no text in it to index.")
    sample = _sample(folder, new, stage(progress, 0.6, 0.7))
    learn_vectors(sample, stage(progress, 0.7, 1)).save(folder / new.vectors_name)
    _publish(folder, new)
    progress(1, "Done")
    return Built(new, skipped)


def _read(
    sources: list[CorpusSource], parts: list[Part], progress: Progress
) -> Iterator[tuple[str, int]]:
    """Each document with its length in words. As each source ends, it is added to `parts`."""
    total, done = sum(source.size for source in sources) or 1, 0
    for source in sources:
        count = words = reported = 0
        for text, share in source.read():
            if length := len(text.split()):
                yield text, length
                count, words = count + 1, words + length
            if words - reported >= REPORT_WORDS:
                reported = words
                progress((done + share * source.size) / total, f"{source.name}: {words:,} words")
        parts.append(Part(source.name, source.fingerprint, count, words, source.dictionary))
        done += source.size
    if any(part.words for part in parts[-len(sources) :]):
        progress(1, "Writing the index")


def _write_shard(folder: Path, documents: Iterator[tuple[str, int]]) -> int:
    """Takes documents until it is full. Returns how many batches it holds."""
    with closing(ShardWriter(folder)) as writer:
        for text, words in documents:
            writer.add(text, words)
            if writer.is_full:
                break
        writer.commit()
    return writer.batches


def _sample(folder: Path, manifest: IndexManifest, progress: Progress) -> Iterator[str]:
    """Batches of documents, spread evenly over the whole index."""
    share, passed = min(1, SAMPLE_WORDS / manifest.words), 0
    for name, batches in zip(manifest.shard_names, manifest.shards, strict=True):
        shard = Shard(folder / name)
        for number in range(batches):
            if math.ceil((passed + 1) * share) > math.ceil(passed * share):
                progress(passed / sum(manifest.shards), "Reading the words for the vectors")
                yield from shard.batch(number)
            passed += 1


def _publish(folder: Path, manifest: IndexManifest) -> None:
    draft = folder / manifest.vectors_name / FILE_NAME
    draft.write_bytes(msgspec.json.format(msgspec.json.encode(manifest)))
    for path in draft.parent.iterdir():
        with path.open("rb+") as file:
            os.fsync(file.fileno())
    replace_file(draft, folder / FILE_NAME)
