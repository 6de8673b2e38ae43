"""Looks into parsed JSON, where any field may be missing, null or of another type."""

import json
from typing import Any

from nlpgen_site.errors import Refusal

Record = dict[str, Any]


def parse_json(text: str) -> Any:
    try:
        return json.loads(text, strict=False)
    except RecursionError as error:
        raise Refusal("its JSON is nested too deeply") from error
    except ValueError as error:
        raise Refusal(f"its JSON is not valid: {error}") from error


def record_at(record: Record, key: str) -> Record:
    value = record.get(key)
    return value if isinstance(value, dict) else {}


def records_at(record: Record, key: str) -> list[Record]:
    value = record.get(key)
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def text_at(record: Record, *keys: str) -> str:
    """The first of these fields that holds text or a number."""
    values = (record.get(key) for key in keys)
    return next(
        (str(value) for value in values if value and isinstance(value, str | int | float)), ""
    )
