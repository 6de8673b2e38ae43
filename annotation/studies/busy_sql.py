"""The statements of every judgement that are plain SQL, since the ORM takes ten times as long to
build one as the database takes to run it."""

from collections.abc import Sequence

from django.db import connection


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
    places = ", ".join(["%s"] * count)
    _run(
        f"UPDATE annotation_assignment SET is_answered = TRUE WHERE id IN ({places})",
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


def _run(sql: str, *parameters: int) -> list[int]:
    with connection.cursor() as cursor:
        cursor.execute(sql, parameters)
        return [row[0] for row in cursor.fetchall()] if cursor.description else []
