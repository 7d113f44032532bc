"""Queries that every person in a hall runs: written for the ORM, but turned into SQL only once.

Building and compiling a query takes several times as long as running it.
"""

from collections.abc import Callable
from functools import cache
from typing import Any, Generic, TypeVar

from django.db import connection
from django.db.models import Model, QuerySet

Row = TypeVar("Row", bound=Model)
Argument = int | str


class PreparedQuery(Generic[Row]):
    """Decorates a function that passes its arguments, as they are, to a queryset's filters."""

    def __init__(self, build: Callable[..., QuerySet[Row, Any]]) -> None:
        self._build = build
        self._compiled: dict[tuple[Argument, ...], tuple[type[Row], str, tuple[Any, ...]]] = {}

    def all(self, *arguments: Argument) -> list[Row]:
        """Without related rows."""
        model, sql, values = self._sql(arguments, is_for_counting=False)
        return list(model._base_manager.raw(sql, values))

    def first(self, *arguments: Argument) -> Row | None:
        return next(iter(self.all(*arguments)), None)

    def count(self, *arguments: Argument) -> int:
        _, sql, values = self._sql(arguments, is_for_counting=True)
        with connection.cursor() as cursor:
            cursor.execute(f"SELECT COUNT(*) FROM ({sql}) AS counted", values)
            return int(cursor.fetchone()[0])

    def _sql(
        self, arguments: tuple[Argument, ...], is_for_counting: bool
    ) -> tuple[type[Row], str, list[Any]]:
        given = {type(one)(-(10**9) - place): one for place, one in enumerate(arguments)}
        if (shape := (is_for_counting, *given)) not in self._compiled:
            rows = self._build(*given)
            query = (rows.order_by().values("pk") if is_for_counting else rows).query
            sql, values = query.sql_with_params()
            assert given.keys() <= {*values}, "An argument was changed on its way to the filter."
            self._compiled[shape] = rows.model, sql, values
        model, sql, values = self._compiled[shape]
        return model, sql, [given.get(value, value) for value in values]


def row_with(model: type[Row], **unique: Argument) -> Row | None:
    [(field, value)] = unique.items()
    row: Row | None = _by_field(model, field).first(value)
    return row


def reread(row: Any) -> None:
    """As `refresh_from_db`."""
    if (fresh := row_with(type(row), pk=row.pk)) is None:
        raise row.DoesNotExist
    for field in row._meta.concrete_fields:
        setattr(row, field.attname, getattr(fresh, field.attname))
    row._state.fields_cache.clear()


def load_related(row: Model, *path: str) -> None:
    """Follows these one-to-one or foreign keys, each from the last one's row."""
    for name in path:
        field: Any = row._meta.get_field(name)
        if field.concrete:
            related = row_with(field.related_model, pk=getattr(row, field.attname))
        else:
            related = row_with(field.related_model, **{field.field.name: row.pk})
        if related is None:
            return
        setattr(row, name, related)
        row = related


@cache
def _by_field(model: Any, field: str) -> PreparedQuery[Any]:
    return PreparedQuery(lambda value: model._base_manager.filter(**{field: value}).order_by())
