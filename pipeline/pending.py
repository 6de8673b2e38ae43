"""Many rows that must be stored together, without keeping other writers waiting.

SQLite has one write lock. So the rows are first put in temporary tables, which need none, and the
transaction only copies them across. PostgreSQL locks rows, and takes them directly.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connection, connections, transaction
from django.db.models import Model

from nlpgen_site.progress import Progress, silent
from pipeline.bulk import insert_rows, large_cache

FEW = 100


@dataclass(frozen=True)
class _Rows:
    objects: Sequence[Model]
    changed: Sequence[str] = ()
    """The fields to update. With none, the rows are inserted."""
    skip_known: bool = False

    @property
    def fields(self) -> list[Any]:
        first = self.objects[0]
        if self.changed:
            return [first._meta.get_field(name) for name in (*self.changed, "id")]
        return [f for f in first._meta.concrete_fields if first.pk or not f.primary_key]

    def values(self) -> Iterator[list[object]]:
        fields, database, is_new = self.fields, connections[DEFAULT_DB_ALIAS], not self.changed
        for each in self.objects:
            yield [f.get_db_prep_save(f.pre_save(each, is_new), database) for f in fields]


class Pending:
    """Changes, in order. An object is stored as it stands when `transaction` begins."""

    def __init__(self) -> None:
        self._changes: list[_Rows | Callable[[], object]] = []
        self._steps: list[Callable[[], object]] = []

    def insert(self, objects: Iterable[Model], skip_known: bool = False) -> None:
        if new := list(objects):
            self._changes.append(_Rows(new, skip_known=skip_known))

    def insert_with_ids(self, objects: Sequence[Model]) -> None:
        """They get their ids at once, so that other rows can refer to them."""
        reserve_ids(objects)
        self.insert(objects)

    def update(self, objects: Iterable[Model], *fields: str) -> None:
        """Those that are still to be inserted need none."""
        if stored := {each.pk: each for each in objects if not each._state.adding}:
            self._changes.append(_Rows([stored[pk] for pk in sorted(stored)], fields))

    def then(self, step: Callable[[], object]) -> None:
        """Something small, done at this point of the transaction."""
        self._changes.append(step)

    @contextmanager
    def transaction(self, progress: Progress = silent) -> Iterator[None]:
        """In it, check that the changes still fit what is stored, and then call `write`."""
        listed = [change for change in self._changes if isinstance(change, _Rows)]
        done, total = 0, sum(len(rows.objects) for rows in listed)
        with ExitStack() as tidying:
            # Staging a few rows gains nothing for a caller that holds the write lock already.
            is_direct = connection.vendor != "sqlite" or (
                connection.in_atomic_block and total < FEW
            )
            if not is_direct:
                tidying.enter_context(large_cache(connection))
            for number, change in enumerate(self._changes):
                if isinstance(change, _Rows):
                    progress(done, total, "Storing")
                    name = f"pending_{id(self)}_{number}"
                    self._steps.append(
                        _direct(change) if is_direct else _staged(change, name, tidying)
                    )
                    done += len(change.objects)
                else:
                    self._steps.append(change)
            with transaction.atomic():
                yield
        for rows in listed:
            for each in rows.objects:
                each._state.adding, each._state.db = False, DEFAULT_DB_ALIAS

    def write(self) -> None:
        for step in self._steps:
            step()


@contextmanager
def pending_or_now(pending: Pending | None) -> Iterator[Pending]:
    """The caller's, or else changes that are stored as soon as the block ends."""
    changes = pending or Pending()
    yield changes
    if pending is None:
        with changes.transaction():
            changes.write()


def reserve_ids(objects: Sequence[Model]) -> None:
    """No other row will take them, whether or not these are stored."""
    if objects:
        for each, pk in zip(objects, reserved_ids(type(objects[0]), len(objects)), strict=True):
            each.pk = pk


def _direct(rows: _Rows) -> Callable[[], object]:
    model, quote = type(rows.objects[0]), connection.ops.quote_name
    names, values = [field.column for field in rows.fields], list(rows.values())
    if not rows.changed:
        return lambda: insert_rows(model, names, values, skip_known=rows.skip_known)
    settings = ", ".join(f"{quote(name)} = %s" for name in names[:-1])
    sql = f"UPDATE {quote(model._meta.db_table)} SET {settings} WHERE id = %s"
    return lambda: _run_many(sql, values)


def _staged(rows: _Rows, name: str, tidying: ExitStack) -> Callable[[], object]:
    """Does all that can be done before the transaction, and gives the rest."""
    model, quote = type(rows.objects[0]), connection.ops.quote_name
    names = [field.column for field in rows.fields]
    table, columns = quote(model._meta.db_table), [quote(column) for column in names]
    declared = [*columns[:-1], "id INTEGER PRIMARY KEY"] if rows.changed else columns
    _run(f"CREATE TEMP TABLE {name} ({', '.join(declared)})")
    tidying.callback(_run, f"DROP TABLE IF EXISTS {name}")
    _run("SAVEPOINT staging")  # Django's own transactions take the write lock as they begin.
    try:
        _run_many(f"INSERT INTO {name} VALUES ({', '.join(['%s'] * len(columns))})", rows.values())
    finally:
        if connection.connection.in_transaction:  # A full disk ends it.
            _run("RELEASE staging")
    if rows.changed:
        changed = ", ".join(columns[:-1])
        return lambda: _run(
            f"UPDATE {table} SET ({changed}) = (SELECT {changed} FROM {name} WHERE id = {table}.id)"
            f" WHERE id IN (SELECT id FROM {name})"
        )
    skipping = " WHERE TRUE ON CONFLICT DO NOTHING" if rows.skip_known else ""
    return lambda: _run(
        f"INSERT INTO {table} ({', '.join(columns)}) SELECT * FROM {name}{skipping}"
    )


def reserved_ids(model: type[Model], count: int) -> Sequence[int]:
    table = model._meta.db_table
    if connection.vendor != "sqlite":
        sql = "SELECT nextval(pg_get_serial_sequence(%s, 'id')) FROM generate_series(1, %s)"
        return _run(sql, table, count)
    with transaction.atomic():
        [last] = _run("SELECT COALESCE(MAX(seq), 0) FROM sqlite_sequence WHERE name = %s", table)
        _run("DELETE FROM sqlite_sequence WHERE name = %s", table)
        _run("INSERT INTO sqlite_sequence VALUES (%s, %s)", table, last + count)
    return range(last + 1, last + count + 1)


def _run(sql: str, *parameters: str | int) -> list[int]:
    with connection.cursor() as cursor:
        cursor.execute(sql, parameters)
        return [row[0] for row in cursor.fetchall()] if cursor.description else []


def _run_many(sql: str, rows: Iterable[Sequence[object]]) -> None:
    with connection.cursor() as cursor:
        cursor.executemany(sql, rows)  # type: ignore[arg-type]
