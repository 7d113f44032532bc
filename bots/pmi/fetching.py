"""Streams part of a public data set from the Hugging Face hub, keeping no copy of its files."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from bots.errors import UserError
from bots.pmi.manifest import IndexManifest
from bots.pmi.model.fetching import cause_of
from bots.pmi.sources import CorpusSource, Documents, parquet_documents, require_parquet_reader


@dataclass(frozen=True)
class DataSet:
    folder: str
    licence: str


DATA_SETS = {
    "wikipedia": DataSet("datasets/wikimedia/wikipedia/20231101.en", "CC BY-SA 3.0 and GFDL"),
    "fineweb": DataSet("datasets/HuggingFaceFW/fineweb/sample/10BT", "ODC-By 1.0"),
}


def hub_source(
    name: str, words: int, held: IndexManifest, endpoint: str | None = None
) -> CorpusSource:
    """The next `words` words of the data set, after the documents that the index already holds."""
    require_parquet_reader(name)
    folder = DATA_SETS[name].folder
    skip = sum(part.documents for part in held.parts if part.fingerprint.startswith(f"{folder}@"))

    def read() -> Documents:
        taken = 0
        for text in islice(_texts(folder, endpoint), skip, None):
            taken += len(text.split())
            yield text, min(taken / words, 1)
            if taken >= words:
                return

    return CorpusSource(name, f"{folder}@{skip}", words, read)


def _texts(folder: str, endpoint: str | None) -> Iterator[str]:
    from huggingface_hub import HfFileSystem

    # Public data needs no token, so the user's own is not sent.
    hub = HfFileSystem(endpoint=endpoint, token=False)
    try:
        for path in sorted(map(str, hub.ls(folder, detail=False))):
            if path.endswith(".parquet"):
                with hub.open(path, "rb") as file:
                    yield from (text for text, _ in parquet_documents(file, path) if text.strip())
    except UserError:
        raise
    except Exception as error:
        raise UserError(
            f"{folder}: the Hugging Face hub did not deliver it ({cause_of(error)}). "
            "Check the internet connection and try again."
        ) from error
