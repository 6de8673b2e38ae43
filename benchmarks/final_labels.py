"""How often the intervals of nlpgenx's final labels hold the truth.

python -m benchmarks.final_labels [--samples 500]

The model errs more on generalised claims, and all through some papers.
"""

import argparse
import random

import numpy as np

from annotation.stats.conclusions.population import Population, encoded
from annotation.stats.conclusions.sample import AUDITED, sample_of
from annotation.stats.estimates.labels import Column
from annotation.stats.estimates.shares import means
from annotation.stats.study import StudyFigures
from annotation.stats.tables import INDEPENDENT, ItemRow, JudgementRow, StudyTables
from annotation.studies.strata import draw_balanced, draw_chosen
from benchmarks.conclusions import covered
from pipeline.schemes.columns import FINAL_LABEL
from pipeline.schemes.loading import builtin
from pipeline.schemes.signature import encode

SENTENCES, A_PAPER = 6000, 20
YES = {"is_generalised": 0.55, "ref_study_population": 0.2, "is_present_tense": 0.7}


class Corpus:
    def __init__(self) -> None:
        self.scheme, chance = builtin("nlpgenx"), random.Random(0)
        self.modules = [module.name for module in self.scheme.tree_modules]
        self.model, self.truth = [], []
        for number in range(SENTENCES):
            truth = {name: chance.random() < YES.get(name, 0.35) for name in self.modules}
            wrong = 0.04 + 0.1 * truth["is_generalised"] + 0.15 * (number // A_PAPER % 5 == 0)
            said = {name: value != (chance.random() < wrong) for name, value in truth.items()}
            answers = {"about_outcome": chance.random() < 0.3}
            for module in self.scheme.modules[1:]:
                if module.is_asked(answers):
                    answers[module.name] = said.get(module.name, module.is_categorical or "text")
            self.model.append(answers)
            self.truth.append(truth | self.scheme.tree.when)
        self.candidates = [(n, encode(self.scheme, said)) for n, said in enumerate(self.model)]
        self.claims = [n for n, said in enumerate(self.model) if said["about_outcome"]]
        self.population = Population(
            signatures=Column("signature", *encoded([marks for _, marks in self.candidates])),
            papers=np.arange(SENTENCES) // A_PAPER,
            rows={(str(n // A_PAPER), n): n for n in range(SENTENCES)},
            confidence=lambda module: np.zeros(SENTENCES),
            covariates=(),
            columns=lambda names: [],
        )

    def labels(self, design: str, seed: int):
        chance, drawn = random.Random(seed), (self.scheme, self.candidates, self.modules)
        if design == "papers":
            papers = set(chance.sample(range(SENTENCES // A_PAPER), 30))
            draw = draw_chosen(*drawn, {n for n in range(SENTENCES) if n // A_PAPER in papers})
        elif design == "random":
            draw = draw_chosen(*drawn, set(chance.sample(range(SENTENCES), 400)))
        else:
            draw = draw_balanced(*drawn, 200, seed)
        chosen, cohort = {m: set(ids) for m, ids in draw.by_module().items()}, draw.cohort
        if design == "grown":
            cohort |= set(chance.sample([n for n in self.claims if n not in cohort], 150))
            chosen = {module: ids | cohort for module, ids in chosen.items()}
        items = [
            ItemRow(
                m, str(n // A_PAPER), n, self.model[n][m], {INDEPENDENT: 1}, in_cohort=n in cohort
            )
            for m, ids in chosen.items()
            for n in ids
        ]
        said = [JudgementRow(i.key, INDEPENDENT, "a", self.truth[i.index][i.module]) for i in items]
        named = "balanced" if design == "grown" else design
        figures = StudyFigures(StudyTables(self.scheme, self.modules, items, said, design=named))
        return sample_of(figures, self.population, FINAL_LABEL, INDEPENDENT, AUDITED).labels


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--samples", type=int, default=500)
    corpus, count = Corpus(), parser.parse_args().samples
    scheme, shares = corpus.scheme, []
    true = [scheme.label(corpus.truth[n]) for n in corpus.claims]
    for design in ("balanced", "grown", "random", "papers"):
        samples = [corpus.labels(design, seed) for seed in range(count)]
        for name, members in ({n: (n,) for n in scheme.label_names} | scheme.groups).items():
            outcome = np.isin(scheme.label_names, members).astype(float)
            found = [means(labels, outcome)[0][1].corrected for labels in samples]
            truth = float(np.isin(true, members).mean())
            shares.append(covered(found, truth))
            bias = np.mean([figure.value for figure in found]) - truth
            print(f"{design:<10}{name:<24} truth {truth:.3f}, bias {bias:+.4f}, {shares[-1]:.1%}")
    print(f"coverage: mean {np.mean(shares):.1%}, lowest {min(shares):.1%}")


if __name__ == "__main__":
    main()
