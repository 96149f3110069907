"""Plain SQL, for the few paths where building model objects would cost more than the work."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from itertools import chain, islice
from typing import TYPE_CHECKING, Any, TypeVar

from django.core.exceptions import EmptyResultSet
from django.db import connection
from django.db.models import Model, QuerySet

if TYPE_CHECKING:
    from scoring.arrays import Integers

T = TypeVar("T")

IDS_PER_QUERY = 900  # below the smallest limit on parameters that a SQLite build has


def rows(query: str, *params: Any) -> list[tuple[Any, ...]]:
    with connection.cursor() as cursor:
        cursor.execute(query, params)
        return list(cursor.fetchall())


def execute(statement: str, *params: Any) -> int:
    """Run a write, and say how many rows it changed."""
    with connection.cursor() as cursor:
        cursor.execute(statement, params)
        return int(cursor.rowcount)


def execute_many(statement: str, params: Sequence[Sequence[Any]]) -> None:
    with connection.cursor() as cursor:
        cursor.executemany(statement, params)


def places(values: Sequence[Any]) -> str:
    return ", ".join(["%s"] * len(values))


def timestamp(moment: datetime) -> Any:
    return connection.ops.adapt_datetimefield_value(moment)


def insert(model: type[Model], fields: str, values: Sequence[Sequence[Any]]) -> None:
    """Insert rows of database-ready values into the space-separated columns."""
    columns = [connection.ops.quote_name(name) for name in fields.split()]
    start = f"INSERT INTO {model._meta.db_table} ({', '.join(columns)}) VALUES "
    row = f"({places(columns)})"
    with connection.cursor() as cursor:
        # Many rows a statement: SQLite opens every index anew for each statement.
        for group in chunks(values, IDS_PER_QUERY // len(columns)):
            cursor.execute(start + ", ".join([row] * len(group)), list(chain.from_iterable(group)))


def integer_columns(query: "QuerySet[Any, Any]", *columns: str) -> "list[Integers]":
    """Whole-number columns without NULLs as arrays, in no particular order of rows.

    Each column travels as one string, which is several times faster than a tuple a row.
    """
    import numpy as np

    try:
        inner, params = query.order_by().values(*columns).query.sql_with_params()
    except EmptyResultSet:
        return [np.zeros(0, dtype=np.int64) for _ in columns]
    joined = ", ".join(f'group_concat("{column}")' for column in columns)
    [texts] = rows(f"SELECT {joined} FROM ({inner}) AS chosen", *params)
    return [np.fromstring(text or "", dtype=np.int64, sep=",") for text in texts]


def chunks(items: Iterable[T], size: int = IDS_PER_QUERY) -> Iterator[list[T]]:
    remaining = iter(items)
    while chunk := list(islice(remaining, size)):
        yield chunk
