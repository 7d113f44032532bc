"""A table as JSON Lines, an array a row, in a form that is the same for either database."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from functools import partial
from itertools import chain, islice
from math import isfinite
from typing import IO, Any

from django.db import connection
from django.db.models import BinaryField, Field, FloatField, JSONField, Model, TextField
from django.db.models.functions import Cast
from msgspec import json

from contest.backup.archive import MAX_ROW_BYTES, DamageError

ROWS_A_BATCH = 2_000
BYTES_A_BATCH = 256 * 1024
# The most that SQLite takes in one statement.
VALUES_A_STATEMENT = 32_766

# JSON has no such types, and each database stores them in its own way.
ADAPTED_TYPES = {
    "BinaryField": bytes,
    "DateTimeField": datetime,
    "DurationField": timedelta,
    "FloatField": float,
}


def fields_of(model: type[Model]) -> dict[str, Field]:
    return {field.attname: field for field in model._meta.local_concrete_fields}


def dump_rows(model: type[Model], member: IO[bytes]) -> Iterator[int]:
    """Yields the number of rows in each batch that it writes."""
    fields = fields_of(model)
    # As text, JSON keeps its order of keys, and its null stays apart from SQL's.
    columns = [Cast(n, TextField()) if isinstance(f, JSONField) else n for n, f in fields.items()]
    size = 1 if any(isinstance(field, BinaryField) for field in fields.values()) else ROWS_A_BATCH
    rows = model._base_manager.order_by("pk").values_list(*columns).iterator(size)
    if any(isinstance(field, FloatField) for field in fields.values()):
        rows = map(_with_infinity_as_text, rows)
    encoder = json.Encoder()
    while batch := list(islice(rows, size)):
        member.write(encoder.encode_lines(batch))
        yield len(batch)


def _with_infinity_as_text(row: tuple[Any, ...]) -> tuple[Any, ...]:
    return tuple(str(v) if isinstance(v, float) and not isfinite(v) else v for v in row)


def load_rows(model: type[Model], columns: list[str], member: IO[bytes]) -> Iterator[int]:
    """Yields the number of rows in each batch that it inserts. Model objects are far slower."""
    fields = [fields_of(model)[column] for column in columns]
    types = [ADAPTED_TYPES.get(field.get_internal_type()) for field in fields]
    adapters = [
        (place, partial(fields[place].get_db_prep_save, connection=connection))
        for place, adapted in enumerate(types)
        if adapted
    ]
    row_type: Any = tuple.__class_getitem__(
        tuple((kind or int | str | bool) | None for kind in types)
    )
    decoder = json.Decoder(row_type, strict=False)

    quote = connection.ops.quote_name
    names = ",".join(quote(str(field.column)) for field in fields)
    insert = f"INSERT INTO {quote(model._meta.db_table)} ({names}) VALUES "
    places = f"({','.join(['%s'] * len(fields))})"
    rows_a_statement = VALUES_A_STATEMENT // len(fields)
    with connection.cursor() as cursor:
        for block in _blocks(member):
            rows = iter(decoder.decode_lines(block))
            while batch := list(islice(rows, rows_a_statement)):
                values = list(chain.from_iterable(batch))
                for place, adapt in adapters:
                    values[place :: len(fields)] = map(adapt, values[place :: len(fields)])
                cursor.execute(insert + ",".join([places] * len(batch)), values)
                yield len(batch)


def _blocks(member: IO[bytes]) -> Iterator[bytes]:
    """Whole lines, a batch at a time."""
    while block := member.read(BYTES_A_BATCH):
        block += member.readline(MAX_ROW_BYTES)
        if not block.endswith(b"\n"):
            raise DamageError(f"a row is cut short, or over {MAX_ROW_BYTES >> 20} MB")
        yield block
