"""Boundary F1 of the sentence splitter on a treebank's punctuated paragraphs.

    python -m benchmarks.sentence_boundaries [FOLDER] [--misses]

FOLDER holds CoNLL-U files with `# newpar` and `# text` lines, such as GUM's. A paragraph counts
if each of its sentences ends in a stop. A paragraph's own end is not scored.
"""

import argparse
import re
from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path

from pipeline.text.sentences import split_sentences


def punctuated_paragraphs(folder: Path) -> Iterator[list[str]]:
    for path in sorted(folder.glob("*.conllu")):
        for block in re.split(r"^# newpar\b(?!_)", path.read_text("utf-8"), flags=re.M):
            sentences = [" ".join(s.split()) for s in re.findall(r"^# text = (.+)", block, re.M)]
            if sentences and all(re.search(r"[.!?][\"'”’)\]]*$", s) for s in sentences):
                yield sentences


def boundaries(sentences: list[str]) -> set[int]:
    return set(accumulate(len(sentence) + 1 for sentence in sentences[:-1]))


def measure(folder: Path, show_misses: bool = False) -> dict[str, float]:
    right = wanted = found = 0
    for sentences in punctuated_paragraphs(folder):
        text = " ".join(sentences)
        gold, ours = boundaries(sentences), boundaries(split_sentences(text))
        right, wanted, found = right + len(gold & ours), wanted + len(gold), found + len(ours)
        for at in sorted(gold ^ ours) if show_misses else []:
            kind = "missed" if at in gold else "extra "
            print(f"{kind} {text[max(0, at - 50) : at]}| {text[at : at + 40]}")
    if not wanted:
        raise SystemExit(f"There are no punctuated paragraphs in {folder}.")
    f1 = 2 * right / (wanted + found)
    return {"boundaries": wanted, "precision": right / found, "recall": right / wanted, "F1": f1}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, nargs="?", default="../shared/data/gold/gum-academic")
    parser.add_argument("--misses", action="store_true", help="print each wrong boundary")
    options = parser.parse_args()
    for name, value in measure(options.folder, options.misses).items():
        print(f"{name:11}{value:.4g}")


if __name__ == "__main__":
    main()
