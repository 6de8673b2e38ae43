"""Public corpora that people labelled, read as yes/no answers to NLPGenX's modules."""

import csv
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

from lxml import etree


@dataclass(frozen=True)
class Example:
    document: int
    """Its document's place in the corpus."""
    text: str
    answer: bool
    context: str = ""


@dataclass(frozen=True)
class Word:
    number: str
    lemma: str
    tag: str
    features: str
    head: str
    relation: str


def gum_tense(gold: Path) -> Iterator[Example]:
    """Sentences with a finite main clause, whose tense the scheme's instructions settle."""
    for number, path in enumerate(sorted((gold / "gum-academic").glob("*.conllu"))):
        for block in path.read_text(encoding="utf-8").strip().split("\n\n"):
            text = block.split("# text = ")[1].splitlines()[0]
            rows = [line.split("\t") for line in block.splitlines() if re.match(r"\d+\t", line)]
            verbs = _main_verbs([Word(r[0], r[2], *r[4:8]) for r in rows])
            modals = {verb.lemma for verb in verbs if verb.tag == "MD"}
            if {"can", "may"} & modals or any("Tense=Pres" in verb.features for verb in verbs):
                yield Example(number, text, True)
            elif verbs and not {"might", "must", "should"} & modals:
                yield Example(number, text, False)


def _main_verbs(words: list[Word]) -> list[Word]:
    root = next(word.number for word in words if word.relation == "root")
    heads = {root} | {w.number for w in words if w.head == root and w.relation == "conj"}
    helpers = ("aux", "aux:pass", "cop")
    return [
        word
        for word in words
        if word.tag in ("VBP", "VBZ", "VBD", "MD")
        and (word.number in heads or (word.head in heads and word.relation in helpers))
    ]


def bioscope_hedging(gold: Path) -> Iterator[Example]:
    tree = etree.parse(gold / "bioscope" / "full_papers.xml")
    for number, document in enumerate(tree.iter("Document")):
        for sentence in document.iterfind("DocumentPart[@type='Text']/sentence"):
            is_hedged = sentence.find(".//cue[@type='speculation']") is not None
            yield Example(number, "".join(sentence.itertext()), is_hedged)


def bioscope_without_can_or_should(gold: Path) -> Iterator[Example]:
    """The scheme counts these two words as hedges, and BioScope mostly does not."""
    for example in bioscope_hedging(gold):
        if not re.search(r"\b(can|cannot|should)\b", example.text):
            yield example


def csabstruct_outcome(gold: Path) -> Iterator[Example]:
    answers = {"result": True, "objective": True, "background": False, "method": False}
    return _csabstruct(gold, answers)


def csabstruct_result_or_background(gold: Path) -> Iterator[Example]:
    """Its "objective" and "method" both hold "we propose…", which the scheme calls an outcome."""
    return _csabstruct(gold, {"result": True, "background": False})


def _csabstruct(gold: Path, answers: dict[str, bool]) -> Iterator[Example]:
    lines = (gold / "csabstruct" / "dev.jsonl").read_text(encoding="utf-8").splitlines()
    for number, line in enumerate(lines):
        abstract = json.loads(line)
        labels = [answers.get(label) for label in abstract["labels"]]
        yield from _in_context(number, abstract["sentences"], labels)


def sciarg_outcome(gold: Path) -> Iterator[Example]:
    outcomes = ("proposal", "result", "result_means", "observation", "conclusion")
    with (gold / "sciarg-cl" / "training.tsv").open(encoding="utf-8", newline="") as file:
        rows = csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
        for number, (_, group) in enumerate(groupby(rows, lambda row: row["doc_id"])):
            units = list(group)
            texts = [unit["text"] for unit in units]
            yield from _in_context(number, texts, [unit["aty"] in outcomes for unit in units])


def _in_context(document: int, texts: list[str], answers: list[bool | None]) -> Iterator[Example]:
    for place, (text, answer) in enumerate(zip(texts, answers, strict=True)):
        if answer is not None:
            yield Example(document, text, answer, " ".join(texts[max(place - 2, 0) : place]))
