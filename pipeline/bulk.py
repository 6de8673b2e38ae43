"""Inserting many rows without a model instance for each, which costs ten times the insert."""

from collections.abc import Sequence

from django.db import connections, router, transaction
from django.db.models import Model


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
    sql = (
        f"INSERT INTO {quote(model._meta.db_table)} ({', '.join(map(quote, columns))}) "
        f"VALUES ({', '.join(['%s'] * len(columns))})"
    )
    if replacing_on:
        changed = [quote(column) for column in columns if column not in replacing_on]
        updates = ", ".join(f"{column} = excluded.{column}" for column in changed)
        sql += f" ON CONFLICT ({', '.join(map(quote, replacing_on))}) DO UPDATE SET {updates}"
    elif skip_known:
        sql += " ON CONFLICT DO NOTHING"
    with transaction.atomic(connection.alias, savepoint=False), connection.cursor() as cursor:
        cursor.executemany(sql, rows)  # type: ignore[arg-type]
