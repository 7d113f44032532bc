"""Writing and deleting thousands of rows without the ORM's objects.

On SQLite every write holds up every contest's keys, and building objects is most of its time.
"""

from collections.abc import Sequence
from itertools import chain
from typing import Any

from django.db import connection, models

ROWS_A_STATEMENT = 1_000


def insert_rows(
    model: type[models.Model], names: Sequence[str], rows: Sequence[Sequence[int | str | None]]
) -> None:
    """Each row has a value for each of the named fields. Other fields get their defaults."""
    fields = {field.name: field for field in model._meta.concrete_fields if not field.primary_key}
    named = [fields.pop(name) for name in names]
    defaults = [one.get_db_prep_save(one.get_default(), connection) for one in fields.values()]
    columns = [connection.ops.quote_name(str(field.column)) for field in (*named, *fields.values())]
    insert = f"INSERT INTO {model._meta.db_table} ({', '.join(columns)}) VALUES "
    marks = f"({','.join(['%s'] * len(columns))})"
    with connection.cursor() as cursor:
        for start in range(0, len(rows), ROWS_A_STATEMENT):
            batch = [(*row, *defaults) for row in rows[start : start + ROWS_A_STATEMENT]]
            cursor.execute(insert + ",".join([marks] * len(batch)), list(chain(*batch)))


def delete_rows(rows: models.QuerySet[Any]) -> None:
    """With all that depends on them, as `rows.delete()` does. Call it inside a transaction."""
    if not rows.exists():
        return
    meta = rows.model._meta
    for link in meta.get_fields(include_hidden=True):
        if isinstance(link, models.ManyToOneRel):
            name = link.field.name
            dependants = link.field.model._base_manager.filter(**{f"{name}__in": rows})
            if link.on_delete is models.CASCADE:
                delete_rows(dependants)
            elif link.on_delete is models.SET_NULL:
                dependants.update(**{name: None})
    ids, values = rows.order_by().values("pk").query.sql_with_params()
    with connection.cursor() as cursor:
        cursor.execute(f"DELETE FROM {meta.db_table} WHERE {meta.pk.column} IN ({ids})", values)
