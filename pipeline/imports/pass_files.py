"""Reads the NLPGens dataset's pass files one paper at a time, and votes each paper's passes."""

import tomllib
import zipfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from nlpgen_site.errors import Refusal
from nlpgen_site.plurals import counted
from nlpgen_site.progress import Progress
from pipeline.corpora.storing import IncomingPaper, IncomingSentence
from pipeline.imports.label_table import answer_in
from pipeline.imports.pass_layout import PASS_FILE, PaperPasses, PassFile, find_passes
from pipeline.imports.summary import Summary
from pipeline.readers.archives import Allowance, Unpacked, is_archive
from pipeline.readers.tables import Row, open_table
from pipeline.schemes.loading import BUILT_IN, DEFAULT_SCHEME
from pipeline.schemes.module import Answer, Kind
from pipeline.schemes.scheme import Scheme
from pipeline.schemes.voting import Pass, Votes, vote
from pipeline.text.squash import squash

_RENAMED = BUILT_IN / DEFAULT_SCHEME / "pass_files.toml"


def holds_pass_files(path: Path) -> bool:
    """A folder, an archive or one pass file, as against a label table."""
    return path.is_dir() or bool(PASS_FILE.fullmatch(path.name)) or _is_bundle(path)


def _is_bundle(path: Path) -> bool:
    if not path.is_file() or path.suffix.lower() in (".xlsx", ".xlsm", ".ods"):
        return False
    if zipfile.is_zipfile(path):
        return not zipfile.Path(path, "[Content_Types].xml").exists()
    with path.open("rb") as file:
        return is_archive(file.read(512))


@dataclass
class _Sentence:
    row: int
    heading: str
    passes: list[dict[str, Pass]] = field(default_factory=list)


class PassFiles:
    def __init__(self, path: Path, scheme: Scheme) -> None:
        self._scheme = scheme
        renamed = tomllib.loads(_RENAMED.read_text())
        self._columns = {name: renamed.get(name, name) for name in scheme.module_names}
        apparent = path.resolve()
        if _is_bundle(path):
            self._archive = Unpacked(path, Allowance(path))
            path, apparent = self._archive.folder, Path("/", path.name.partition(".")[0])
        self._papers = find_passes(path, apparent)
        if not self._papers:
            raise Refusal(
                f"{apparent.name} holds no pass files, which are named like "
                "model_1_of_3_time_annotation.csv. For a label table, name the file itself."
            )

    @property
    def models(self) -> list[str]:
        return sorted({file.model for paper in self._papers for file in paper.files})

    def papers(self, summary: Summary, progress: Progress) -> Iterator[IncomingPaper]:
        """A paper with a bad file is reported in `summary`, and the rest go on."""
        origins: dict[str, str] = {}
        short = repeated = 0
        for done, paper in enumerate(self._papers):
            progress(done, len(self._papers), paper.name)
            try:
                if (first := origins.setdefault(paper.name, paper.origin)) != paper.origin:
                    raise Refusal(f"{paper.origin}: {first} is also the paper “{paper.name}”.")
                passes = paper.in_order()
                incoming = self._read(paper, passes)
            except Refusal as refusal:
                summary.refused.append(str(refusal))
            except OSError as error:
                summary.refused.append(f"{paper.origin} could not be read: {error.strerror}.")
            else:
                short += len(passes) < passes[0].out_of
                repeated += len(passes) < len(paper.files)
                yield incoming
        if short:
            summary.notes.append(f"In {counted(short, 'paper')} a pass is missing; the rest voted.")
        if repeated:
            summary.notes.append(
                f"In {counted(repeated, 'paper')} a pass has several files; the latest was used."
            )

    def _read(self, paper: PaperPasses, passes: list[PassFile]) -> IncomingPaper:
        # Rows are matched by their text, as a pass that was cut short has fewer.
        found: dict[tuple[str, int], _Sentence] = {}
        always_asked = [self._columns[m.name] for m in self._scheme.modules if not m.when]
        optional = [c + end for c in self._columns.values() for end in ("", "_raw_response")]
        required = ["sentence", *always_asked]
        for file in passes:
            seen: Counter[str] = Counter()
            for row in open_table(file.path, required, ["section", *optional], name=file.origin):
                if text := row["sentence"]:
                    seen[text] += 1
                    new = _Sentence(row.number, row["section"])
                    found.setdefault((text, seen[text]), new).passes.append(self._pass(row, text))
        if not found:
            raise Refusal(f"{paper.origin}: its pass files have no sentences.")
        sentences = [
            IncomingSentence(s.row, index, s.heading, text, partial(self._votes, s.passes))
            for index, ((text, _), s) in enumerate(found.items())
        ]
        return IncomingPaper(paper.name, passes[0].origin, sentences)

    def _pass(self, row: Row, text: str) -> dict[str, Pass]:
        tried = {}
        answers: dict[str, Answer] = {}
        for module in self._scheme.modules:
            column = self._columns[module.name]
            # Where a pass extracted nothing, the dataset repeats the sentence.
            is_idle = module.kind is Kind.TEXT and not module.is_asked(answers)
            if is_idle and squash(row[column]) in ("", squash(text)):
                continue
            answer, reply = answer_in(row, column, module, text), row[f"{column}_raw_response"]
            if answer is not None:
                answers[module.name] = answer
                tried[module.name] = Pass(answer, reply)
            elif reply:
                tried[module.name] = Pass(None, reply, failure="unparsable")
        return tried

    def _votes(self, passes: list[dict[str, Pass]]) -> Votes:
        votes = {}
        answers: dict[str, Answer] = {}
        for module in self._scheme.modules:
            tries = [each[module.name] for each in passes if module.name in each]
            if not tries or not module.is_asked(answers):
                continue
            if module.kind is Kind.TEXT:
                # The dataset does not vote on texts: the first pass that wrote one gives it.
                tries = [each for each in tries if each.answer is not None][:1] or tries
            votes[module.name] = cast = vote(module, tries)
            if cast.answer is not None:
                answers[module.name] = cast.answer
        return votes
