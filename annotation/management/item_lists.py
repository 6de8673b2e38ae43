"""The file in which a command lists the items that it drew."""

from collections.abc import Iterable
from pathlib import Path

from annotation.models import Study
from annotation.studies.items import listed_items
from nlpgen_site.errors import Refusal
from pipeline.tables import write_csv


def check_writable(output: Path | None) -> None:
    """Before the draw, which cannot be taken back."""
    if output and (output.is_dir() or not output.parent.is_dir()):
        raise Refusal(f"{output} cannot be written: it is a folder, or its folder is missing.")


def write_items(output: Path, study: Study, items: Iterable[tuple[str, int]]) -> None:
    write_csv(output, ["module", "paper", "index"], listed_items(study, items))
