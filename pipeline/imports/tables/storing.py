"""Stores a table's rows as a corpus of texts that each stand alone, and a run for each model."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import count, islice

import orjson
from django.db import transaction

from nlpgen_site.audit import log
from nlpgen_site.chunks import chunked
from nlpgen_site.errors import Refusal
from nlpgen_site.models import Account
from nlpgen_site.names import checked_name
from nlpgen_site.progress import Progress
from pipeline.bulk import insert_rows
from pipeline.corpora.standalone import TABLE_FORMAT
from pipeline.imports.labels import SOURCE
from pipeline.imports.tables.plan import TablePlan
from pipeline.imports.tables.question import scheme_name
from pipeline.imports.tables.rows import Item, ModelLabels, StagedRows
from pipeline.models import Corpus, Paper, Run, SchemeVersion, Section, Sentence
from pipeline.pending import reserved_ids
from pipeline.runs.results import ResultWriter
from pipeline.scheme_store import add_scheme, current_version, digest_of, scheme_names
from pipeline.schemes.scheme import Scheme
from pipeline.schemes.voting import Pass, Vote
from pipeline.text.cleaning import clean

ROWS_A_TRANSACTION = 1_000


@dataclass(frozen=True)
class StoredTable:
    corpus: Corpus
    scheme_version: SchemeVersion
    runs: list[Run]


def check_names(plan: TablePlan) -> None:
    """They are free, or else held by an import that did not finish."""
    checked_name(plan.name, "corpus")
    if Corpus.objects.filter(name=plan.name, unfinished_table="").exists():
        raise Refusal(f"There is already a corpus called “{plan.name}”. Choose another name.")
    for name in plan.run_names:
        others = Run.objects.filter(name=checked_name(name, "run")).exclude(corpus__name=plan.name)
        if others.exists():
            raise Refusal(f"There is already a run called “{name}”. Choose another name.")


def store_table(
    rows: StagedRows, by: Account | None, progress: Progress, version: SchemeVersion | None = None
) -> StoredTable:
    """Goes on from where an import of the same rows stopped. The caller has the corpus's turn, and
    ends with `finish_table`. `version` is a stored scheme to use in place of the plan's."""
    stored = _begun(rows, by, version)
    writers = [ResultWriter(run) for run in stored.runs]
    done = stored.corpus.papers.count()
    for items in chunked(islice(rows, done, None), ROWS_A_TRANSACTION):
        with transaction.atomic():
            ids = _store_items(stored, items)
            for place, writer in enumerate(writers):
                store_labels(writer, ids, [item.runs[place] for item in items])
        done += len(items)
        progress(done, rows.size, "Storing")
    for run in stored.runs:
        finish_run(run)
    return stored


def finish_table(corpus: Corpus) -> None:
    corpus.unfinished_table = ""
    corpus.save(update_fields=["unfinished_table"])


def stored_scheme(title: str, named: Callable[[str], Scheme], by: Account | None) -> SchemeVersion:
    """Under the first name like `title` that no other scheme has."""
    stem, taken = scheme_name(title), scheme_names()
    for number in count(1):
        scheme = named(f"{stem}-{number}" if number > 1 else stem)
        if scheme.name not in taken or current_version(scheme.name).digest == digest_of(scheme):
            break
    return add_scheme(scheme, by)[0]


def begin_run(name: str, corpus: Corpus, version: SchemeVersion, source: str, model: str) -> Run:
    settings = {SOURCE: clean(source)} | ({"model": model} if model else {})
    unfinished = {"state": Run.State.PAUSED, "hold_up": Run.LABELS_UNFINISHED}
    return Run.objects.create(
        name=name,
        corpus=corpus,
        scheme_version=version,
        engine=Run.Engine.IMPORTED,
        settings=settings,
        **unfinished,
    )


def store_labels(writer: ResultWriter, ids: Sequence[int], labels: Sequence[ModelLabels]) -> None:
    votes, confidences = [], {}
    for pk, given in zip(ids, labels, strict=True):
        votes.append(
            (pk, {n: Vote(a, why, False, [Pass(a, why)]) for n, (a, why, _) in given.items()})
        )
        confidences[pk] = {n: sure for n, (_, _, sure) in given.items() if sure is not None}
    writer.store(votes, counted=True, confidences=confidences)


def finish_run(run: Run) -> None:
    Run.objects.filter(pk=run.pk).update(state=Run.State.DONE, hold_up="")
    run.refresh_from_db()


@transaction.atomic
def _begun(rows: StagedRows, by: Account | None, version: SchemeVersion | None) -> StoredTable:
    plan = rows.plan
    check_names(plan)
    first = version or _version(plan, 0, by)
    if corpus := Corpus.objects.filter(name=plan.name).first():
        runs = corpus.runs.in_bulk(plan.run_names, field_name="name")
        if corpus.unfinished_table != rows.digest or len(runs) < len(plan.run_names):
            raise Refusal(
                f"“{corpus}” is an unfinished import of other rows, or with other choices. "
                "Delete that corpus, or choose another name."
            )
        return StoredTable(corpus, first, [runs[name] for name in plan.run_names])
    corpus = Corpus.objects.create(
        name=plan.name,
        covariates=rows.covariates,
        cluster=plan.cluster,
        unfinished_table=rows.digest,
    )
    made = []
    for place, name in enumerate(plan.run_names):
        # A model that answered fewer questions would otherwise have no complete row.
        own = (
            first if len(plan.asked_in(place)) == len(plan.questions) else _version(plan, place, by)
        )
        made.append(begin_run(name, corpus, own, rows.table.name, plan.model(place)))
    log(by, f"Imported a table as “{corpus}”", corpus)
    return StoredTable(corpus, first, made)


def _version(plan: TablePlan, run: int, by: Account | None) -> SchemeVersion:
    return stored_scheme(
        plan.run_names[run] if run else plan.name, partial(plan.scheme, run=run), by
    )


def _store_items(stored: StoredTable, items: Sequence[Item]) -> Sequence[int]:
    """Gives the sentences' ids."""
    papers, sentences = reserved_ids(Paper, len(items)), reserved_ids(Sentence, len(items))
    names = list(stored.scheme_version.scheme.fields_by_name)
    own = ("id", "name", "covariates")
    model = Paper(corpus=stored.corpus, format=TABLE_FORMAT, has_headings=False)
    alike = {f.attname: getattr(model, f.attname) for f in Paper._meta.fields if f.name not in own}
    alike["outline"] = "[[]]"
    insert_rows(
        Paper,
        (*own, *alike),
        [
            (pk, item.name, _json(item.covariates), *alike.values())
            for pk, item in zip(papers, items, strict=True)
        ],
    )
    insert_rows(
        Sentence,
        ("id", "paper_id", "text", "fields", "index", "section", "part", "paragraph"),
        [
            (
                *(pk, paper, "\n\n".join(filter(None, item.texts))),
                _json(dict(zip(names, item.texts, strict=False))),
                *(0, Section.OTHER.value, 0, 0),
            )
            for pk, paper, item in zip(sentences, papers, items, strict=True)
        ],
    )
    return sentences


def _json(values: dict[str, str]) -> str | None:
    return orjson.dumps(values).decode() if values else None
