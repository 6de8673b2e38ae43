"""Turns a chunk into the passages that an engine is given."""

from pipeline.corpora.passages import passages_of_papers
from pipeline.engines.labeller import Passages
from pipeline.models import Chunk, Result, Sentence
from pipeline.text.passage import Passage


class ChunkReader:
    """Keeps the last chunk's papers, as a long paper goes on into the next chunk."""

    def __init__(self) -> None:
        self._papers: dict[int, list[Passage]] = {}

    def read(self, chunk: Chunk) -> Passages:
        """Leaves out the sentences that an earlier holder finished."""
        ids = set(map(int, chunk.sentence_ids.split()))
        finished = Result.objects.filter(run_id=chunk.run_id, sentence_id__in=ids)
        ids.difference_update(finished.values_list("sentence_id", flat=True))
        paper_of = dict(Sentence.objects.filter(pk__in=ids).values_list("pk", "paper_id"))
        wanted = sorted(set(paper_of.values()))
        papers = {pk: self._papers[pk] for pk in wanted if pk in self._papers}
        papers.update(self._load([pk for pk in wanted if pk not in papers], paper_of))
        self._papers = papers
        passages = [p for paper in papers.values() for p in paper if p.sentence_id in paper_of]
        return Passages(passages, list(papers.values()))

    def _load(self, paper_ids: list[int], paper_of: dict[int, int]) -> dict[int, list[Passage]]:
        by_name: dict[str, list[Passage]] = {}
        loaded = {}
        for passage in passages_of_papers(paper_ids):
            paper = by_name.setdefault(passage.paper, [])
            paper.append(passage)
            if passage.sentence_id in paper_of:
                loaded[paper_of[passage.sentence_id]] = paper
        return loaded
