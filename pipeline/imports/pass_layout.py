"""Finds NLPGens pass files: `…/<paper>/v<N>/<model>_<k>_of_<n>_<time>_annotation.csv`."""

import os
import re
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from nlpgen_site.errors import Refusal
from pipeline.readers.layouts import nlpeer_name
from pipeline.text.cleaning import clean

PASS_FILE = re.compile(r"(?!\.)(.+)_(\d+)_of_(\d+)_(?:.*_)?annotation\.csv")
_VERSION = re.compile(r"v(\d+)")


@dataclass(frozen=True, slots=True)
class PassFile:
    path: Path
    origin: str
    model: str
    number: int
    out_of: int


@dataclass
class PaperPasses:
    name: str
    origin: str
    files: list[PassFile]

    def in_order(self) -> list[PassFile]:
        """One file a pass. Where a pass was run again, the name with the later time counts."""
        if len(models := sorted({file.model for file in self.files})) > 1:
            raise Refusal(f"{self.origin} has passes of several models: {', '.join(models)}.")
        latest = {file.number: file for file in sorted(self.files, key=lambda f: f.path.name)}
        return [latest[number] for number in sorted(latest)]


def find_passes(root: Path, apparent: Path) -> list[PaperPasses]:
    """Each paper's lowest version. `apparent` is where `root` would be if no archive held it."""
    versions: dict[Path, dict[int, PaperPasses]] = defaultdict(dict)
    walked = [("", [""])] if root.is_file() else [(d, f) for d, _, f in os.walk(root)]
    for folder, names in sorted(walked):
        for name in names:
            path = Path(folder, name) if name else root
            if not (parts := PASS_FILE.fullmatch(path.name)):
                continue
            seen = apparent / path.relative_to(root)
            origin = clean(seen.relative_to(apparent.parent).as_posix())
            version = _VERSION.fullmatch(seen.parent.name)
            paper = PaperPasses(
                name=clean(nlpeer_name(seen) if version else seen.parent.name),
                origin=origin.rpartition("/")[0] or origin,
                files=[],
            )
            found = versions[seen.parents[1] if version else seen.parent]
            found.setdefault(int(version[1]) if version else 0, paper).files.append(
                PassFile(path, origin, clean(parts[1]), int(parts[2]), int(parts[3]))
            )
    return [found[min(found)] for found in versions.values()]
