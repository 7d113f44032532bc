"""Builds or extends an index, in bounded memory."""

import os
import shutil
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import msgspec
import tantivy
from filelock import FileLock, Timeout

from bots.engine import Progress
from bots.errors import UserError
from bots.pmi.index import BATCH_FIELD, batch_texts, open_documents
from bots.pmi.learning import learn_vectors
from bots.pmi.manifest import FILE_NAME, Manifest, Part, is_index, read_manifest
from bots.pmi.matching import CASED_FIELD, LOWER_CASE_FIELD
from bots.pmi.sources import Source
from bots.pmi.words import normalise

LOCK_NAME = "build.lock"
WRITER_BYTES_A_THREAD = 64_000_000
MAX_WRITER_THREADS = 4
BATCH_WORDS = 20_000
SAMPLE_WORDS = 25_000_000
"""The most that the vectors learn from, so that their cost stops growing with the corpus."""


@dataclass(frozen=True)
class Built:
    manifest: Manifest
    skipped: list[str]
    """The sources that the index already held. Adding one twice would double its counts."""


def build_index(folder: Path, sources: Sequence[Source], progress: Progress) -> Built:
    """Adds the sources. If that fails or is interrupted, the index stays as it was."""
    _check_folder(folder)
    folder.mkdir(parents=True, exist_ok=True)
    try:
        with FileLock(folder / LOCK_NAME, timeout=0):
            try:
                return _extend(folder, sources, progress)
            finally:
                _remove_unused_generations(folder)
    except Timeout:
        raise UserError(f"{folder}: another build is writing this index. Let it finish.") from None


def _check_folder(folder: Path) -> None:
    if not folder.exists() or is_index(folder):
        return
    if not folder.is_dir():
        raise UserError(f"{folder}: this is a file. Name the index's folder first, then the files.")
    if any(p.name != LOCK_NAME and not p.match("generation-[0-9]*") for p in folder.iterdir()):
        raise UserError(f"{folder}: this folder holds other files. Name a new one for the index.")


def _remove_unused_generations(folder: Path) -> None:
    in_use = read_manifest(folder).generation if is_index(folder) else None
    for generation in folder.glob("generation-[0-9]*"):
        if generation.name != in_use:
            shutil.rmtree(generation, ignore_errors=True)


def _extend(folder: Path, sources: Sequence[Source], progress: Progress) -> Built:
    old = read_manifest(folder) if is_index(folder) else Manifest()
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

    _remove_unused_generations(folder)
    new = msgspec.structs.replace(old, builds=old.builds + 1)
    generation = folder / new.generation
    generation.mkdir()
    if old.builds:
        _share_documents(folder / old.generation, generation)
    documents = open_documents(generation, create=not old.builds)
    new = _add(documents, new, fresh, _stage(progress, 0, 0.6))
    if new.words == old.words:
        raise UserError(f"{fresh[0].name}: there is no text in it to index.")
    documents.reload()
    sample = _sample(documents, new, _stage(progress, 0.6, 0.7))
    learn_vectors(sample, _stage(progress, 0.7, 1)).save(generation)
    _publish(folder, new)
    progress(1, "Done")
    return Built(new, skipped)


def _share_documents(old: Path, new: Path) -> None:
    """Tantivy never rewrites a file in place, so two generations can link to the same ones."""
    for path in old.iterdir():
        if not path.name.startswith(("vectors", ".tantivy")):
            try:
                os.link(path, new / path.name)
            except OSError:
                shutil.copy(path, new)


def _add(
    documents: tantivy.Index, manifest: Manifest, sources: list[Source], progress: Progress
) -> Manifest:
    threads = min(os.cpu_count() or 1, MAX_WRITER_THREADS)
    writer = documents.writer(WRITER_BYTES_A_THREAD * threads, threads)
    batch, batch_words, parts = manifest.batches, 0, list(manifest.parts)
    total, done = sum(source.size for source in sources) or 1, 0
    try:
        for source in sources:
            count = words = 0
            for text, share in source.read():
                if not (length := len(text.split())):
                    continue
                if batch_words >= BATCH_WORDS:
                    batch, batch_words = batch + 1, 0
                    progress(
                        (done + share * source.size) / total, f"{source.name}: {words:,} words"
                    )
                writer.add_document(_document(normalise(text), batch))
                count, words, batch_words = count + 1, words + length, batch_words + length
            parts.append(Part(source.name, source.fingerprint, count, words, source.dictionary))
            done += source.size
        progress(1, "Writing the index")
        writer.commit()
    finally:
        writer.wait_merging_threads()
    return msgspec.structs.replace(manifest, batches=batch + 1, parts=tuple(parts))


def _document(text: str, batch: int) -> tantivy.Document:
    document = tantivy.Document()
    document.add_text(LOWER_CASE_FIELD, text)
    document.add_text(CASED_FIELD, text)
    document.add_integer(BATCH_FIELD, batch)
    return document


def _sample(documents: tantivy.Index, manifest: Manifest, progress: Progress) -> Iterator[str]:
    """Batches of documents, spread evenly over the whole index."""
    wanted = min(manifest.batches, max(1, manifest.batches * SAMPLE_WORDS // manifest.words))
    for n in range(wanted):
        progress(n / wanted, "Reading the words for the vectors")
        # Threads index in no fixed order, and the same files should give the same vectors.
        yield from sorted(batch_texts(documents, n * manifest.batches // wanted))


def _stage(progress: Progress, start: float, end: float) -> Progress:
    return lambda share, note: progress(start + share * (end - start), note)


def _publish(folder: Path, manifest: Manifest) -> None:
    draft = folder / manifest.generation / FILE_NAME
    draft.write_bytes(msgspec.json.format(msgspec.json.encode(manifest)))
    for path in (draft, *draft.parent.glob("vectors*")):
        with path.open("rb+") as file:
            os.fsync(file.fileno())
    draft.replace(folder / FILE_NAME)
