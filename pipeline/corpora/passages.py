"""Sentences with what surrounds them: all that an engine or an annotator is given."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import itemgetter

from nlpgen_site.chunks import chunked
from pipeline.models import Paper, Sentence
from pipeline.text.passage import Passage

CONTEXT_SENTENCES = 2


def passages_of_papers(paper_ids: Iterable[int]) -> Iterator[Passage]:
    """Every sentence of these papers, each paper's in reading order."""
    for chunk in chunked(paper_ids, 50):
        papers = Paper.objects.filter(pk__in=chunk).only("name", "outline").in_bulk()
        rows = Sentence.objects.filter(paper_id__in=chunk).order_by("paper_id", "index")
        columns = rows.values_list("paper_id", "part", "pk", "index", "section", "text")
        for (paper_id, part), sentences in groupby(columns, itemgetter(0, 1)):
            paper = papers[paper_id]
            headings = paper.outline[part] if part < len(paper.outline) else []
            texts: dict[int, str] = {}
            for _, _, sentence_id, index, section, text in sentences:
                before = range(index - CONTEXT_SENTENCES, index)
                yield Passage(
                    sentence_id=sentence_id,
                    paper=paper.name,
                    index=index,
                    section=section,
                    text=text,
                    context=" ".join(texts[place] for place in before if place in texts),
                    heading=headings[-1] if headings else "",
                )
                texts[index] = text


def passages(sentence_ids: Iterable[int]) -> dict[int, Passage]:
    wanted = set(sentence_ids)
    paper_ids: set[int] = set()
    for chunk in chunked(wanted):
        paper_ids.update(Sentence.objects.filter(pk__in=chunk).values_list("paper_id", flat=True))
    found = passages_of_papers(sorted(paper_ids))
    return {passage.sentence_id: passage for passage in found if passage.sentence_id in wanted}
