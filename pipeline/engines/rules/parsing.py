"""Parses each text once, however many modules read it."""

from collections import OrderedDict
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from threading import Lock

import spacy
from spacy.language import Language
from spacy.tokens import Doc

from nlpgen_site.errors import Refusal
from pipeline.engines.rules.grammar import restore_lost_verb

KEPT_PARSES = 5_000
MOST_WORDS_KNOWN = 250_000
LONGEST_PARSED = 10_000


class Parser:
    def __init__(self, model: Path) -> None:
        self._model = model
        self._nlp = _load(model)
        self._parses: OrderedDict[str, Doc] = OrderedDict()
        self._lock = Lock()

    def parse(self, texts: Sequence[str]) -> list[Doc]:
        with self._lock:
            # spaCy never forgets a word, so a fresh copy keeps memory flat on a large corpus.
            if len(self._nlp.vocab.strings) > MOST_WORDS_KNOWN:
                self._nlp = _load(self._model)
                self._parses.clear()
            new = [text for text in dict.fromkeys(texts) if text not in self._parses]
            for text, doc in zip(new, self._nlp.pipe(map(self._one_sentence, new)), strict=True):
                restore_lost_verb(doc)
                doc.tensor = doc.tensor[:0].copy()
                self._parses[text] = doc
            for text in texts:
                self._parses.move_to_end(text)
            docs = [self._parses[text] for text in texts]
            while len(self._parses) > KEPT_PARSES:
                self._parses.popitem(last=False)
            return docs

    def _one_sentence(self, text: str) -> Doc:
        """Tokens that the parser may not cut into several sentences."""
        doc = self._nlp.make_doc(" ".join(text[:LONGEST_PARSED].split()))
        for token in doc:
            token.is_sent_start = token.i == 0
        return doc


@cache
def shared_parser(model: Path) -> Parser:
    return Parser(model)


def _load(model: Path) -> Language:
    try:
        nlp = spacy.load(model, exclude=["ner", "senter"])
    except (OSError, ValueError) as error:
        raise Refusal(f"The spaCy model in {model} cannot be loaded: {error}") from None
    if not {"tagger", "parser", "lemmatizer"} <= set(nlp.pipe_names):
        raise Refusal(f"The spaCy model in {model} lacks a tagger, parser or lemmatiser.")
    nlp.batch_size = 64
    return nlp
