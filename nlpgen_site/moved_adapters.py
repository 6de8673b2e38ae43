"""Released functions that were merged into others, with their old parameters. See moved.py."""

from pathlib import Path

from annotation.studies.busy_sql import blind_batch_ids
from nlpgen_site import encodings
from pipeline.schemes.module import judged_input


def encoding_of(path: Path, name: str) -> str:
    return encodings.encoding_of(path.open("rb"), name)


def judged_text(inputs: dict[str, str]) -> str:
    return inputs[judged_input(inputs)]


def has_blind_work(account_id: int) -> bool:
    return bool(blind_batch_ids(account_id))
