"""Measures the rule engine against corpora that people labelled; see docs/rule-engine.md.

Documents go alternately to a development half and a held-out half. Rules may be changed only on
the evidence of the first, so only its mistakes can be listed.
"""

import argparse
from pathlib import Path

from sklearn.metrics import accuracy_score, cohen_kappa_score, precision_score, recall_score

from benchmarks import gold
from benchmarks.gold import Example
from pipeline.engines.rules import RuleEngine
from pipeline.schemes.loading import builtin

TESTS = [
    ("is_present_tense", "GUM", gold.gum_tense),
    ("contains_hedging", "BioScope", gold.bioscope_hedging),
    ("contains_hedging", "BioScope, no “can” or “should”", gold.bioscope_without_can_or_should),
    ("about_outcome", "SciARG", gold.sciarg_outcome),
    ("about_outcome", "CSAbstruct", gold.csabstruct_outcome),
    ("about_outcome", "CSAbstruct, result or background", gold.csabstruct_result_or_background),
]
HALVES = ("development", "held-out")


def half_of(examples: list[Example], half: str) -> list[Example]:
    return [example for example in examples if example.document % 2 == HALVES.index(half)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gold", type=Path, help="the folder that holds the corpora")
    parser.add_argument("--half", choices=HALVES, default="held-out")
    parser.add_argument("--mistakes", action="store_true", help="list them (development only)")
    options = parser.parse_args()
    if options.mistakes and options.half != "development":
        parser.error("only the development half's mistakes may be read")
    scheme = builtin("nlpgenx")
    engine = RuleEngine(scheme)
    print("| Module | Corpus | Sentences | Accuracy | Commonest answer | Precision | Recall | κ |")
    print("| --- | --- |" + " ---: |" * 6)
    for name, corpus, read in TESTS:
        module = scheme.module(name)
        examples = half_of(list(read(options.gold)), options.half)
        inputs = [scheme.inputs(module, {}, e.text, e.context) for e in examples]
        passes = engine.answer(module, inputs)
        truth, found = [e.answer for e in examples], [p.answer for p in passes]
        figures = [
            accuracy_score(truth, found),
            max(truth.count(True), truth.count(False)) / len(truth),
            precision_score(truth, found),
            recall_score(truth, found),
            cohen_kappa_score(truth, found),
        ]
        cells = " | ".join(f"{figure:.3f}" for figure in figures)
        print(f"| `{name}` | {corpus} | {len(examples):,} | {cells} |")
        for example, given in zip(examples, passes, strict=True):
            if options.mistakes and given.answer != example.answer:
                print(f"  {example.answer}: {example.text} [{given.reasoning}]")


if __name__ == "__main__":
    main()
