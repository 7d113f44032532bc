"""The tantivy indexes that an index is made of. Once written, a shard never changes.

Tantivy merges an index's segments as it grows, mapping them all into memory as it does. Shards
bound that work, and let a build add to an index without touching what readers have open.
"""

import os
from pathlib import Path

import tantivy

from bots.pmi.words import analyzer, normalise

SHARD_WORDS = 30_000_000
BATCH_WORDS = 20_000
"""Documents are numbered in batches of this size, by which the vectors take their sample."""
WRITER_BYTES_A_THREAD = 160_000_000
WRITER_THREADS = min(os.cpu_count() or 1, 3)
LOWER_CASE_FIELD, CASED_FIELD, BATCH_FIELD = "words", "cased", "batch"

SCHEMA = (
    tantivy.SchemaBuilder()
    .add_text_field(LOWER_CASE_FIELD, tokenizer_name=LOWER_CASE_FIELD)
    .add_text_field(CASED_FIELD, tokenizer_name=CASED_FIELD, stored=True)
    .add_integer_field(BATCH_FIELD, indexed=True)
    .build()
)


class ShardWriter:
    def __init__(self, folder: Path) -> None:
        folder.mkdir()
        index = tantivy.Index(SCHEMA, path=str(folder))
        index.config_reader(reload_policy="manual")
        index.register_tokenizer(LOWER_CASE_FIELD, analyzer(keep_case=False))
        index.register_tokenizer(CASED_FIELD, analyzer(keep_case=True))
        self._writer = index.writer(WRITER_BYTES_A_THREAD * WRITER_THREADS, WRITER_THREADS)
        self._words = self._batch_words = 0
        self.batches = 0

    @property
    def is_full(self) -> bool:
        return self._words >= SHARD_WORDS

    def add(self, text: str, words: int) -> None:
        if not self.batches or self._batch_words >= BATCH_WORDS:
            self.batches, self._batch_words = self.batches + 1, 0
        text, document = normalise(text), tantivy.Document()
        document.add_text(LOWER_CASE_FIELD, text)
        document.add_text(CASED_FIELD, text)
        document.add_integer(BATCH_FIELD, self.batches - 1)
        self._writer.add_document(document)
        self._words, self._batch_words = self._words + words, self._batch_words + words

    def commit(self) -> None:
        self._writer.commit()

    def close(self) -> None:
        self._writer.wait_merging_threads()


class Shard:
    def __init__(self, folder: Path) -> None:
        index = tantivy.Index.open(str(folder))
        index.config_reader(reload_policy="manual")
        self._searcher = index.searcher()

    def count(self, query: tantivy.Query) -> int:
        return int(self._searcher.search(query, limit=1).count)  # type: ignore[attr-defined]

    def texts(self, query: tantivy.Query, most: int) -> list[str]:
        """The documents that match best."""
        found = self._searcher.search(query, limit=most, count=False)
        return [self._searcher.doc(address)[CASED_FIELD][0] for _, address in found.hits]

    def batch(self, number: int) -> list[str]:
        query = tantivy.Query.term_query(SCHEMA, BATCH_FIELD, number)
        # Threads index in no fixed order, and the same files should give the same vectors.
        return sorted(self.texts(query, self.count(query)))
