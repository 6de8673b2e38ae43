"""Reads a run's archive line by line, and refuses anything that is not as it was written."""

import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from lzma import LZMAError
from pathlib import Path
from typing import TypeVar
from zipfile import BadZipFile, ZipFile

from pydantic import BaseModel, ValidationError

from nlpgen_site.errors import Refusal
from pipeline.engines.llm.responses import Response
from pipeline.engines.llm.store import Stored
from pipeline.runs.transfer.archive import (
    MANIFEST,
    PAPERS,
    REPLIES,
    Manifest,
    PaperLine,
    ReplyLine,
    SentenceLine,
)
from pipeline.schemes.answers import checked
from pipeline.schemes.loading import validated
from pipeline.schemes.module import Answer
from pipeline.schemes.voting import Pass, Vote, vote

Line = TypeVar("Line", bound=BaseModel)
LONGEST_LINE = 500_000_000


class RunArchive:
    def __init__(self, path: Path) -> None:
        self._path = path
        with self._reading(MANIFEST), ZipFile(path) as archive, archive.open(MANIFEST) as file:
            self.manifest = Manifest.model_validate_json(file.read(LONGEST_LINE))
        self.scheme = validated(self.manifest.scheme)

    def papers(self) -> Iterator[PaperLine]:
        return self._lines(PAPERS, PaperLine)

    def replies(self) -> Iterator[Stored]:
        for line in self._lines(REPLIES, ReplyLine):
            response = Response(line.status, line.body.encode(), line.seconds)
            yield Stored(line.key, line.pass_number, line.origin, line.attempt, response)

    def votes(self, sentence: SentenceLine) -> dict[str, Vote]:
        votes = {}
        answers: dict[str, Answer] = {}
        for name, passes in (sentence.passes or {}).items():
            module = self.scheme.module(name)
            inputs = self.scheme.inputs(module, answers, sentence.text, fields=sentence.fields)
            text = module.judged_text(inputs)
            given = [
                Pass(
                    None if answer is None else checked(module, answer, text), why, cause[:30], key
                )
                for answer, why, cause, key in passes
            ]
            votes[name] = vote(module, given)
            if (answer := votes[name].answer) is not None:
                answers[name] = answer
        return votes

    def _lines(self, member: str, model: type[Line]) -> Iterator[Line]:
        with self._reading(member), ZipFile(self._path) as archive, archive.open(member) as file:
            while line := file.readline(LONGEST_LINE):
                yield model.model_validate_json(line)

    @contextmanager
    def _reading(self, member: str) -> Iterator[None]:
        problem = f"{self._path.name} is not a whole archive from export_run"
        try:
            yield
        except KeyError:
            raise Refusal(f"{problem}: it has no {member}.") from None
        except (BadZipFile, zlib.error, LZMAError, EOFError, RuntimeError) as error:
            raise Refusal(f"{problem}: {error}.") from None
        except ValidationError as error:
            first = error.errors()[0]
            if first["loc"] == ("format",):
                raise Refusal(f"{self._path.name} needs a newer version of NLPGen.") from None
            place = " › ".join(map(str, (member, *first["loc"])))
            raise Refusal(f"{problem}: {place}: {first['msg']}.") from None
