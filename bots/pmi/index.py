"""An index on disk, open for counting.

Its folder holds `index.json` and the one generation that the file names. A build fills a new
generation and replaces `index.json` last, so a reader sees the old index or the new, never half.
"""

from functools import cached_property, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

import tantivy

from bots.errors import UserError
from bots.pmi.manifest import Manifest, read_manifest
from bots.pmi.matching import CASED_FIELD, LOWER_CASE_FIELD, translate
from bots.pmi.query import Node, parse
from bots.pmi.words import analyzer

if TYPE_CHECKING:
    from bots.pmi.vectors import Vectors

BATCH_FIELD = "batch"


def open_documents(folder: Path, *, create: bool = False) -> tantivy.Index:
    """The tantivy index of one generation."""
    if create:
        schema = (
            tantivy.SchemaBuilder()
            .add_text_field(LOWER_CASE_FIELD, tokenizer_name=LOWER_CASE_FIELD)
            .add_text_field(CASED_FIELD, tokenizer_name=CASED_FIELD, stored=True)
            .add_integer_field(BATCH_FIELD, indexed=True)
            .build()
        )
        documents = tantivy.Index(schema, path=str(folder))
    else:
        documents = tantivy.Index.open(str(folder))
    documents.register_tokenizer(LOWER_CASE_FIELD, analyzer(keep_case=False))
    documents.register_tokenizer(CASED_FIELD, analyzer(keep_case=True))
    documents.config_reader(reload_policy="manual")
    return documents


def batch_texts(documents: tantivy.Index, batch: int) -> list[str]:
    """The documents that were added together under that number."""
    searcher = documents.searcher()
    query = tantivy.Query.term_query(documents.schema, BATCH_FIELD, batch)
    found = searcher.search(query, limit=searcher.doc_freq(BATCH_FIELD, batch), count=False)
    return [searcher.doc(address)[CASED_FIELD][0] for _, address in found.hits]


class Index:
    """Threads may share one. It goes on showing the generation that it opened."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.manifest: Manifest = read_manifest(folder)
        try:
            self._documents = open_documents(self._generation)
        except ValueError as error:
            raise self._damaged(error) from error
        self._searcher = self._documents.searcher()

    @property
    def _generation(self) -> Path:
        return self.folder / self.manifest.generation

    @cached_property
    def vectors(self) -> "Vectors":
        # Counting alone should not wait for NumPy to load.
        from bots.pmi.vectors import Vectors

        try:
            return Vectors.load(self._generation)
        except (OSError, ValueError, EOFError) as error:
            raise self._damaged(error) from error

    def _damaged(self, error: Exception) -> UserError:
        return UserError(f"{self.folder}: the index is damaged ({error}). Build it again.")

    def hits(self, query: str) -> int:
        """How many documents match."""
        return self.count(parse(query))

    def count(self, tree: Node) -> int:
        return int(self._search(tree, limit=1).count)  # type: ignore[attr-defined]

    def examples(self, query: str, most: int) -> list[str]:
        """The text of a few documents that match."""
        found = self._search(parse(query), limit=most)
        return [self._searcher.doc(address)[CASED_FIELD][0] for _, address in found.hits]

    def _search(self, tree: Node, limit: int) -> tantivy.SearchResult:
        try:
            return self._searcher.search(translate(tree, self._documents.schema), limit=limit)
        except ValueError as error:
            raise UserError(
                f"The query is too broad to count ({error}). Use fewer * or longer words."
            ) from error


def current_index(folder: Path) -> Index:
    """For a process that stays up: one warm Index, opened again when a build has replaced it."""
    return _warm_index(folder, read_manifest(folder))


@lru_cache(maxsize=1)
def _warm_index(folder: Path, manifest: Manifest) -> Index:
    index = Index(folder)
    index.vectors.warm_up()
    return index
