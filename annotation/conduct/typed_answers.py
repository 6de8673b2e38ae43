"""An answer as a PI types it, in a form or a table."""

from annotation.exchange import fragment_notation
from pipeline.schemes.answers import from_cell
from pipeline.schemes.module import Answer, Module


def typed_answer(module: Module, text: str, sentence: str) -> Answer:
    if fragment_notation.uses_notation(module, text):
        return fragment_notation.read(module, text, sentence)
    return from_cell(module, text, sentence)
