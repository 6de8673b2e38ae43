"""Finds the items that rows are about. A study taken from a table gains those that it lacks."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence

from annotation.imports.rows import Faults, Given
from annotation.models import Item, Stratum, Study
from annotation.stats.tables import ItemKey, SentenceKey
from annotation.studies.items import frozen_items
from nlpgen_site.chunks import chunked
from pipeline.corpora.selection import sentences_taken
from pipeline.models import Run, Sentence
from pipeline.pending import Pending, pending_or_now
from pipeline.runs.results import signature_counts
from pipeline.schemes import signature


def items_for(study: Study, rows: Sequence[Given], faults: Faults) -> dict[ItemKey, Item]:
    """Those that are new are not yet saved; see `save_items`."""
    sentence_ids = _sentence_ids(study, {row.item[1:] for row in rows})
    first_rows = {row.item: row for row in reversed(rows)}
    found = {(i.module, i.sentence_id): i for i in study.items.all()} if study.pk else {}
    can_grow = study.is_from_table
    if can_grow:
        lacking = defaultdict(list)
        for key in first_rows:
            if (pk := sentence_ids.get(key[1:])) and (key[0], pk) not in found:
                lacking[key[0]].append(pk)
        made = frozen_items(study, lacking)
        found |= {
            (i.module, i.sentence_id): i for i in made if i.answer is not None or not study.run
        }

    items, nouns = {}, study.corpus.nouns
    for key in dict.fromkeys(row.item for row in rows):
        row, (module, paper, index) = first_rows[key], key
        about = f"{module} of {row.named(nouns)}"
        if (paper, index) not in sentence_ids:
            faults.add(row.place, f"“{study.corpus}” has no {row.named(nouns)}.")
        elif item := found.get((module, sentence_ids[paper, index])):
            items[key] = item
        elif can_grow:
            faults.add(row.place, f"The run “{study.run}” has no answer for {about}.")
        else:
            faults.add(row.place, f"{about} is not in the sample of “{study}”.")
    return items


def save_items(study: Study, items: dict[ItemKey, Item], pending: Pending | None = None) -> None:
    new = [items[key] for key in sorted(items) if items[key].pk is None]
    if not new:
        return
    for item in new:
        item.study = study  # It may have had no id when the item was made.
    modules = {*study.modules, *(item.module for item in new)}
    study.modules = [name for name in study.scheme.module_names if name in modules]
    if is_random := study.design == Study.Design.RANDOM:
        asked = Counter(item.sentence_id for item in items.values())
        study.size = len(asked)
        for item in new:
            item.in_cohort = asked[item.sentence_id] == len(study.modules)
    with pending_or_now(pending) as changes:
        changes.insert_with_ids(new)
        changes.update([study], "modules")
        changes.then(study.strata.all().delete)
        if is_random or study.run is None:
            changes.insert(_whole_strata(study, new))
        else:
            changes.insert(_strata(study, study.run, new))


def _sentence_ids(study: Study, wanted: Collection[SentenceKey]) -> dict[SentenceKey, int]:
    sentences = Sentence.objects.filter(
        paper__corpus__in=[study.corpus_id, study.written_trials_id]
    )
    return {
        (paper, index): pk
        for papers in chunked({paper for paper, _ in wanted})
        for paper, index, pk in sentences.filter(paper__name__in=papers)
        .values_list("paper__name", "index", "pk")
        .iterator(10_000)
        if (paper, index) in wanted
    }


def _whole_strata(study: Study, new: Sequence[Item]) -> list[Stratum]:
    """One for each module, as a simple random sample has."""
    drawn = Counter(study.items.filter(is_catch=False, wave=1).values_list("module", flat=True))
    drawn.update(item.module for item in new)
    if study.run:
        counts = signature_counts(study.run)
        sizes = {
            name: sum(n for marks, n in counts.items() if marks[place] != signature.UNANSWERED)
            for place, name in enumerate(study.scheme.module_names)
        }
    else:
        sizes = dict.fromkeys(drawn, sentences_taken(study.corpus, study.scheme.sections).count())
    return [
        Stratum(study=study, module=m, population=sizes[m], wanted=drawn[m], drawn=drawn[m])
        for m in study.modules
    ]


def _strata(study: Study, run: Run, new: Sequence[Item]) -> list[Stratum]:
    scheme = study.scheme
    populations: Counter[tuple[str, str]] = Counter()
    for marks, count in signature_counts(run).items():
        populations.update(dict.fromkeys(zip(scheme.module_names, marks, strict=True), count))
    stored = study.items.filter(is_catch=False, wave=1).values_list("module", "answer")
    drawn = Counter(
        (name, signature.mark(scheme.module(name), answer))
        for name, answer in [*stored, *((item.module, item.answer) for item in new)]
    )
    strata = []
    for module in map(scheme.module, study.modules):
        for answer in module.values or (None,):
            mark = signature.WRITTEN if answer is None else signature.mark(module, answer)
            key = module.name, mark
            counts = {"population": populations[key], "wanted": drawn[key], "drawn": drawn[key]}
            strata.append(Stratum(study=study, module=module.name, answer=answer, **counts))
    return strata
