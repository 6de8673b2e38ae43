"""Labelled sentences as a matrix of features."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.feature_extraction import DictVectorizer

from nlpgen_site.chunks import chunked
from nlpgen_site.progress import Progress
from pipeline.corpora.passages import passages_of_papers
from pipeline.engines.trained.features import Features, features_of, kind_of
from pipeline.models import Sentence
from pipeline.schemes.module import Answers, Module
from pipeline.training.sources import Source


@dataclass(frozen=True)
class Examples:
    matrix: csr_matrix
    features: np.ndarray
    """The name of each column."""
    kinds: np.ndarray
    """The kind of each column."""
    papers: np.ndarray
    """Each row's paper. A paper's rows are together, in reading order."""
    answers: list[Answers]
    lengths: dict[str, int]
    """Each paper's sentences, labelled or not."""

    def places(self, module: Module) -> np.ndarray:
        """Each sentence's answer as its place among the options, or -1 where it has none."""
        given = (answers.get(module.name) for answers in self.answers)
        return np.array([-1 if one is None else module.values.index(one) for one in given])


def examples_of(source: Source, progress: Progress) -> Examples:
    papers: list[str] = []
    answers: list[Answers] = []
    lengths: dict[str, int] = {}

    def rows() -> Iterator[Features]:
        for name, group in groupby(passages_of_papers(_paper_ids(source)), lambda p: p.paper):
            paper = list(group)
            lengths[name] = len(paper)
            for passage, features in zip(paper, features_of(paper), strict=True):
                if passage.sentence_id in source.answers:
                    papers.append(name)
                    answers.append(source.answers[passage.sentence_id])
                    yield features
            progress(len(answers), len(source.answers), "examples read")

    vectoriser = DictVectorizer()
    wide = vectoriser.fit_transform(rows())
    # The SVM solver takes only 32-bit indices.
    indices = wide.indices.astype(np.int32), wide.indptr.astype(np.int32)
    matrix = csr_matrix((wide.data, *indices), shape=wide.shape)
    names = vectoriser.feature_names_
    kinds = np.array([kind_of(name) for name in names])
    return Examples(
        matrix, np.array(names, dtype=object), kinds, np.array(papers), answers, lengths
    )


def _paper_ids(source: Source) -> list[int]:
    ids: set[int] = set()
    for chunk in chunked(source.answers):
        ids.update(Sentence.objects.filter(pk__in=chunk).values_list("paper_id", flat=True))
    return sorted(ids)
