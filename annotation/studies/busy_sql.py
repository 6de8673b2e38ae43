"""The statements of every judgement that are plain SQL, since the ORM takes ten times as long to
build one as the database takes to run it."""

from collections.abc import Callable, Collection, Iterator, Sequence
from functools import cache
from itertools import islice
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connection
from django.db.models import Model

from annotation.models import Assignment, Batch, Item, Participant, Study


def batch_with_study(batch_id: int) -> Batch | None:
    found = _instances(
        (Batch, Participant, Study),
        """JOIN annotation_participant ON annotation_participant.id = participant_id
        JOIN annotation_study ON annotation_study.id = study_id WHERE annotation_batch.id = %s""",
        batch_id,
    )
    for batch, participant, study in found:
        batch.participant, participant.study = participant, study
        return batch
    return None


def seats_with_keys(batch: Batch, keys: Collection[str]) -> list[Assignment]:
    # Left to choose, SQLite would walk the batch's index and not the keys'.
    return [seat for seat in _seats('"key"', keys) if seat.batch_id == batch.pk]


def seats_at(batch: Batch, positions: Collection[int]) -> list[Assignment]:
    return _seats("batch_id = %s AND position", positions, batch.pk)


def blind_batch_ids(account_id: int) -> list[int]:
    """The independent batches that the person has yet to hand in, and still can."""
    return _run(
        """SELECT batch.id FROM annotation_batch batch
        JOIN annotation_participant person ON person.id = batch.participant_id
        JOIN annotation_study study ON study.id = person.study_id
        WHERE person.account_id = %s AND NOT person.has_left AND study.closed_at IS NULL
            AND batch.protocol = 'independent' AND batch.handed_in_at IS NULL AND batch.size > 0""",
        account_id,
    )


def unaccepted_consent_id(study_id: int, participant_id: int) -> int | None:
    """Of the study's latest text alone."""
    found = _run(
        """SELECT id FROM (
            SELECT id FROM annotation_consenttext WHERE study_id = %s ORDER BY version DESC LIMIT 1
        ) latest
        WHERE id NOT IN (SELECT consent_id FROM annotation_acceptance WHERE participant_id = %s)""",
        study_id,
        participant_id,
    )
    return found[0] if found else None


def unanswered_positions(batch_id: int, after: int, most: int) -> list[int]:
    return _run(
        """SELECT position FROM annotation_assignment
        WHERE batch_id = %s AND is_answered = FALSE AND position > %s ORDER BY position LIMIT %s""",
        batch_id,
        after,
        most,
    )


def mark_answered(batch_id: int, assignment_ids: Sequence[int]) -> None:
    count = len(assignment_ids)
    _run(
        f"UPDATE annotation_assignment SET is_answered = TRUE WHERE id IN ({_places(count)})",
        *assignment_ids,
    )
    _run("UPDATE annotation_batch SET answered = answered + %s WHERE id = %s", count, batch_id)


def add_active_time(participant_id: int, ms: int, most_ms: int) -> None:
    least = "MIN" if connection.vendor == "sqlite" else "LEAST"
    _run(
        f"UPDATE annotation_participant SET active_ms = {least}(active_ms + %s, %s) WHERE id = %s",
        ms,
        most_ms,
        participant_id,
    )


def _seats(column: str, among: Collection[int | str], *before: int) -> list[Assignment]:
    """With their items, in order."""
    if not among:
        return []
    found = _instances(
        (Assignment, Item),
        f"""JOIN annotation_item ON annotation_item.id = item_id
        WHERE {column} IN ({_places(len(among))})""",
        *before,
        *among,
    )
    for seat, item in found:
        seat.item = item
    return sorted((seat for seat, _ in found), key=lambda seat: seat.position)


def _instances(
    models: tuple[type[Model], ...], joins_and_where: str, *parameters: int | str
) -> list[list[Any]]:
    """For each row, an instance of each model, as `select_related` would load them."""
    rows = _rows(f"{_select(models)} {joins_and_where}", parameters)
    return [[_load(model, values) for model in models] for values in map(iter, rows)]


@cache
def _select(models: tuple[type[Model], ...]) -> str:
    tables = [model._meta for model in models]
    columns = (f'{t.db_table}."{field.column}"' for t in tables for field in t.concrete_fields)
    return f"SELECT {', '.join(columns)} FROM {tables[0].db_table}"


def _load(model: type[Model], row: Iterator[Any]) -> Model:
    """Takes the model's own values off the front of the row."""
    names, conversions = _columns(model)
    values = list(islice(row, len(names)))
    for place, column, convert in conversions:
        values[place] = convert(values[place], column, connection)
    return model.from_db(DEFAULT_DB_ALIAS, names, values)


@cache
def _columns(model: type[Model]) -> tuple[list[str], list[tuple[int, Any, Callable[..., Any]]]]:
    """Their names, and what turns the database's value into Python's at each place."""
    columns = [field.cached_col for field in model._meta.concrete_fields]
    return [column.target.attname for column in columns], [
        (place, column, convert)
        for place, column in enumerate(columns)
        for convert in connection.ops.get_db_converters(column)
        + column.get_db_converters(connection)
    ]


def _places(count: int) -> str:
    return ", ".join(["%s"] * count)


def _run(sql: str, *parameters: int) -> list[int]:
    return [row[0] for row in _rows(sql, parameters)]


def _rows(sql: str, parameters: Sequence[int | str]) -> list[tuple[Any, ...]]:
    with connection.cursor() as cursor:
        cursor.execute(sql, parameters)
        return cursor.fetchall() if cursor.description else []
