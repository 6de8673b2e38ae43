"""Sentences with what surrounds them: all that an engine or an annotator is given."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import itemgetter

from django.db.models import OuterRef, Subquery

from nlpgen_site.chunks import chunked
from pipeline.models import Paper, Sentence
from pipeline.text.passage import Passage

CONTEXT_SENTENCES = 2


def passages_of_papers(paper_ids: Iterable[int]) -> Iterator[Passage]:
    """Every sentence of these papers, each paper's in reading order."""
    for chunk in chunked(paper_ids, 50):
        papers = Paper.objects.filter(pk__in=chunk).only("name", "outline").in_bulk()
        rows = Sentence.objects.filter(paper_id__in=chunk).order_by("paper_id", "index")
        columns = rows.values_list("paper_id", "part", "pk", "index", "section", "text", "fields")
        for (paper_id, part), sentences in groupby(columns, itemgetter(0, 1)):
            paper = papers[paper_id]
            heading = _heading(paper, part)
            texts: dict[int, str] = {}
            for _, _, sentence_id, index, section, text, fields in sentences:
                before = range(index - CONTEXT_SENTENCES, index)
                yield Passage(
                    sentence_id=sentence_id,
                    paper=paper.name,
                    index=index,
                    section=section,
                    text=text,
                    context=" ".join(texts[place] for place in before if place in texts),
                    heading=heading,
                    fields=fields,
                )
                texts[index] = text


def passages(sentence_ids: Iterable[int]) -> dict[int, Passage]:
    """Reads only these sentences and their context, however many papers they are spread over."""
    neighbours = Sentence.objects.filter(paper=OuterRef("paper"), part=OuterRef("part"))
    before = [
        Subquery(neighbours.filter(index=OuterRef("index") - back).values("text"))
        for back in range(CONTEXT_SENTENCES, 0, -1)
    ]
    found = {}
    for chunk in chunked(set(sentence_ids)):
        rows = Sentence.objects.filter(pk__in=chunk).order_by("paper_id", "index")
        papers = Paper.objects.filter(pk__in=rows.values("paper")).only("name", "outline").in_bulk()
        columns = rows.values_list(
            "paper_id", "part", "pk", "index", "section", "text", "fields", *before
        )
        for paper_id, part, pk, index, section, text, fields, *earlier in columns:
            paper, context = papers[paper_id], " ".join(filter(None, earlier))
            found[pk] = Passage(
                pk, paper.name, index, section, text, context, _heading(paper, part), fields
            )
    return found


def _heading(paper: Paper, part: int) -> str:
    headings = paper.outline[part] if part < len(paper.outline) else []
    return headings[-1] if headings else ""
