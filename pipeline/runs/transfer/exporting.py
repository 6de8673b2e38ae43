"""Writes a run, with its corpus, scheme and replies, for another installation to take in."""

import os
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from importlib.metadata import version
from pathlib import Path
from typing import IO, Any
from zipfile import ZIP_DEFLATED, ZipFile

import orjson
from django.utils import timezone

from nlpgen_site.errors import Refusal
from nlpgen_site.progress import Progress, silent
from pipeline.engines.llm.store import Stored, key_of, replies_from, replies_to
from pipeline.models import Paper, Run
from pipeline.runs.results import votes_of
from pipeline.runs.transfer.archive import COUNTERS, MANIFEST, PAPERS, REPLIES, Manifest, PaperFacts
from pipeline.schemes.voting import Votes


def export_run(run: Run, path: Path, progress: Progress = silent) -> None:
    """The file appears only once it is whole. The run need not be finished."""
    if path.is_dir():
        raise Refusal(f"{path} is a folder. Name a file to write.")
    path.parent.mkdir(parents=True, exist_ok=True)
    unfinished = path.with_name(f"{path.name}.{os.getpid()}.part")
    try:
        with (
            ZipFile(unfinished, "w", ZIP_DEFLATED, compresslevel=3) as archive,
            tempfile.TemporaryFile(dir=path.parent) as reused,
        ):
            _write(run, archive, reused, progress)
        unfinished.replace(path)
    finally:
        unfinished.unlink(missing_ok=True)


def _write(run: Run, archive: ZipFile, reused: IO[bytes], progress: Progress) -> None:
    papers = list(run.corpus.papers.order_by("pk").values_list("pk", flat=True))
    archive.writestr(MANIFEST, _manifest(run, len(papers)).model_dump_json(indent=2))
    with archive.open(PAPERS, "w", force_zip64=True) as lines:
        for number, pk in enumerate(papers):
            progress(number, len(papers), "papers")
            line, references = _paper_line(run, Paper.objects.get(pk=pk))
            lines.write(orjson.dumps(line) + b"\n")
            reused.writelines(map(_reply_line, _reused(run, references)))
    with archive.open(REPLIES, "w", force_zip64=True) as lines:
        for number, reply in enumerate(replies_from(run.token)):
            progress(number, max(number, run.calls), "replies")
            lines.write(_reply_line(reply))
        reused.seek(0)
        shutil.copyfileobj(reused, lines)


def _manifest(run: Run, papers: int) -> Manifest:
    return Manifest(
        version=version("nlpgen"),
        exported_at=timezone.now(),
        name=run.name,
        corpus=run.corpus.name,
        keywords=run.corpus.keywords,
        covariates=run.corpus.covariates,
        cluster=run.corpus.cluster,
        papers=papers,
        scheme=run.scheme.model_dump(mode="json"),
        engine=Run.Engine(run.engine),
        settings=run.settings,
        token=run.token,
        created_at=run.created_at,
        is_done=run.state == Run.State.DONE,
        **{name: getattr(run, name) for name in COUNTERS},
    )


def _paper_line(run: Run, paper: Paper) -> tuple[dict[str, Any], set[str]]:
    columns = ("pk", "index", "section", "part", "paragraph", "text", "fields")
    sentences: list[Any] = list(paper.sentences.order_by("index").values(*columns))
    labelled = run.results.filter(sentence__in=paper.sentences.values("pk"))
    confidences = dict(labelled.values_list("sentence_id", "confidence"))
    votes = votes_of(run, confidences)
    references = set()
    for sentence in sentences:
        if confidence := confidences.get(sentence["pk"]):
            sentence["confidence"] = confidence
        cast = votes.get(sentence.pop("pk"))
        sentence["passes"] = None if cast is None else _passes(cast)
        references |= {p.reply_key for vote in (cast or {}).values() for p in vote.passes}
    facts = {name: getattr(paper, name) for name in PaperFacts.model_fields}
    return {"paper": facts, "sentences": sentences}, references - {""}


def _passes(cast: Votes) -> dict[str, list[tuple[object, ...]]]:
    return {
        name: [(p.answer, p.reasoning, p.failure, p.reply_key) for p in vote.passes]
        for name, vote in cast.items()
    }


def _reused(run: Run, references: Iterable[str]) -> Iterator[Stored]:
    """The replies among these that other runs asked for."""
    wanted = {reference for reference in references if f"/{run.token}/" not in reference}
    for replies in replies_to(sorted(map(key_of, wanted))).values():
        yield from (reply for reply in replies if reply.reference in wanted)


def _reply_line(reply: Stored) -> bytes:
    line = {
        "key": reply.key,
        "pass_number": reply.pass_number,
        "origin": reply.origin,
        "attempt": reply.attempt,
        "status": reply.response.status,
        "seconds": round(reply.response.seconds, 3),
        "body": reply.response.body.decode(errors="replace"),
    }
    return orjson.dumps(line) + b"\n"
