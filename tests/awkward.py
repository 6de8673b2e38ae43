"""A small scheme and texts chosen to trip up spreadsheets, LaTeX and CSV."""

from pipeline.models import Sentence
from pipeline.schemes.loading import validated
from tests.factories import make_corpus, make_run

TEXTS = [
    '=HYPERLINK("x", "click") is cited.',
    "+1 point, said the authors",
    "-3 is below zero",
    "@user said so",
    "'=quoted already",
    '"Quotes", commas; and\ta tab',
    "Two\nlines, 50% & $x_1$ {braces} \\ ~ ^",
    "#N/A",
    "日本語 and α 🙂",
    "007",
]
TONES = ["=A1", "good, mostly", "50% & $_#{}\\", "Cannot judge", "日本語"]


def _module(name, kind, **more):
    return {"name": name, "kind": kind, "title": name, "question": f"Which {name}?"} | {
        "instructions": "# Read\nMind **the** text.\n\n- =one\n- two",
        **more,
    }


SCHEME = validated(
    {
        "name": "awkward",
        "title": "Awkward",
        "modules": [
            _module("tone", "choice", options=[{"value": tone} for tone in TONES]),
            _module("reliability", "ordinal", options=[{"value": n} for n in "123"]),
            _module("gist", "text"),
        ],
        "labels": [{"name": tone} for tone in TONES],
        "tree": {"paths": [{"label": tone, "when": {"tone": tone}} for tone in TONES]},
    }
)


def awkward_run():
    corpus = make_corpus(papers=1, sentences=len(TEXTS))
    corpus.papers.update(licence="CC BY 4.0")
    for index, text in enumerate(TEXTS):
        Sentence.objects.filter(paper__corpus=corpus, index=index).update(text=text)

    def answer(scheme, sentence, chance):
        tone, level = TONES[sentence.index % len(TONES)], "123"[sentence.index % 3]
        return {"tone": tone, "reliability": level, "gist": sentence.text}

    return make_run(corpus, scheme=SCHEME, answer=answer)
