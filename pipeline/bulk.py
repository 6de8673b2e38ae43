"""Writing many rows without a model instance for each, which costs ten times the write."""

import json
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from django.db import connections, router, transaction
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.models import Expression, F, Model, QuerySet
from django.db.models.expressions import RawSQL

KIBIBYTES_OF_CACHE = 256 * 1024
"""With less, SQLite writes an index's pages to disk again and again."""


def insert_rows(
    model: type[Model],
    columns: Sequence[str],
    rows: Sequence[Sequence[object]],
    replacing_on: Sequence[str] = (),
    skip_known: bool = False,
) -> None:
    """Values must be as the database takes them. `replacing_on` names a unique set of columns."""
    connection = connections[router.db_for_write(model)]
    quote = connection.ops.quote_name
    target = f"{quote(model._meta.db_table)} ({', '.join(map(quote, columns))})"
    sql = f"INSERT INTO {target} VALUES ({', '.join(['%s'] * len(columns))})"
    if replacing_on:
        changed = [quote(column) for column in columns if column not in replacing_on]
        updates = ", ".join(f"{column} = excluded.{column}" for column in changed)
        sql += f" ON CONFLICT ({', '.join(map(quote, replacing_on))}) DO UPDATE SET {updates}"
    elif skip_known:
        sql += " ON CONFLICT DO NOTHING"
    with transaction.atomic(connection.alias, savepoint=False), connection.cursor() as cursor:
        if connection.vendor == "sqlite" or replacing_on or skip_known:
            cursor.executemany(sql, rows)  # type: ignore[arg-type]
            return
        # Ten times as fast, but it has no way to deal with conflicts.
        with connection.wrap_database_errors, cursor.copy(f"COPY {target} FROM STDIN") as copy:
            for row in rows:
                copy.write_row(row)


def copy_rows(
    model: type[Model], rows: QuerySet[Any], skip_known: bool = False, **columns: F | Expression
) -> None:
    """Inserts a row for each of `rows`, which never leave the database."""
    connection = connections[router.db_for_write(model)]
    quote = connection.ops.quote_name
    copied = rows.values(**{f"copied_{name}": value for name, value in columns.items()})
    select, parameters = copied.query.sql_with_params()
    with connection.cursor() as cursor:
        cursor.execute(
            f"INSERT INTO {quote(model._meta.db_table)} ({', '.join(map(quote, columns))}) {select}"
            + (" ON CONFLICT DO NOTHING" if skip_known else ""),
            parameters,
        )


def listed(ids: Iterable[int]) -> RawSQL:
    """For an `__in` of any length. They travel as one parameter."""
    if connections["default"].vendor == "sqlite":
        return RawSQL("SELECT value FROM json_each(%s)", [json.dumps(sorted(ids))])
    return RawSQL("SELECT unnest(%s::bigint[])", [sorted(ids)])


def delete_rows(rows: QuerySet[Any]) -> None:
    """Nothing cascades, so whatever refers to them must go in the same transaction."""
    connection = connections[router.db_for_write(rows.model)]
    table = connection.ops.quote_name(rows.model._meta.db_table)
    ids, parameters = rows.values("pk").query.sql_with_params()
    with large_cache(connection), connection.cursor() as cursor:
        cursor.execute(f"DELETE FROM {table} WHERE id IN ({ids})", parameters)


@contextmanager
def large_cache(connection: BaseDatabaseWrapper) -> Iterator[None]:
    if connection.vendor != "sqlite":
        yield
        return
    with connection.cursor() as cursor:
        [usual] = cursor.execute("PRAGMA cache_size").fetchone()
        cursor.execute(f"PRAGMA cache_size = -{KIBIBYTES_OF_CACHE}")
        try:
            yield
        finally:
            cursor.execute(f"PRAGMA cache_size = {usual}")
