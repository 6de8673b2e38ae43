"""Freezing what annotators will see, so that nothing done to the run later can change it."""

from collections.abc import Collection, Iterable, Mapping

from annotation.models import Item, Study
from annotation.models.studies import fingerprint_of
from nlpgen_site.chunks import chunked
from pipeline.bulk import listed
from pipeline.corpora.passages import passages
from pipeline.corpora.selection import check_fields
from pipeline.models import Sentence
from pipeline.runs.results import votes_of


def frozen_items(
    study: Study, chosen: Mapping[str, Collection[int]], cohort: Collection[int] = ()
) -> list[Item]:
    """Unsaved items for each module's sentence ids, in the order of paper and index.

    Where the run did not answer a module, the item's answer is None.
    """
    scheme = study.scheme
    check_fields(study.corpus, scheme)
    wanted = {name: set(sentence_ids) for name, sentence_ids in chosen.items()}
    found = passages(set().union(*wanted.values())).values()
    items = []
    for chunk in chunked(sorted(found, key=lambda passage: (passage.paper, passage.index))):
        all_votes = votes_of(study.run, [p.sentence_id for p in chunk]) if study.run else {}
        for passage in chunk:
            votes = all_votes.get(passage.sentence_id, {})
            answers = {name: v.answer for name, v in votes.items() if v.answer is not None}
            fingerprint = fingerprint_of(passage.paper, passage.text, passage.fields)
            items += [
                Item(
                    study=study,
                    module=name,
                    sentence_id=passage.sentence_id,
                    fingerprint=fingerprint,
                    inputs=scheme.inputs_at(scheme.module(name), answers, passage),
                    answer=answers.get(name),
                    reasoning=votes[name].reasoning if name in answers else "",
                    in_cohort=passage.sentence_id in cohort,
                )
                for name, sentence_ids in wanted.items()
                if passage.sentence_id in sentence_ids
            ]
    return items


def listed_items(study: Study, items: Iterable[tuple[str, int]]) -> list[tuple[str, str, int]]:
    """Each module and sentence id as module, paper and index, in that order."""
    items = list(items)
    found = Sentence.objects.filter(pk__in=listed({pk for _, pk in items}))
    places = {
        pk: (paper, index) for pk, paper, index in found.values_list("pk", "paper__name", "index")
    }
    rows = [(module, *places[pk]) for module, pk in items]
    return sorted(rows, key=lambda row: (study.modules.index(row[0]), row[1:]))
