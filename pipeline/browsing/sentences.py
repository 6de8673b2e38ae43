"""Sentences with what a run made of them, as pages list them."""

from collections.abc import Sequence
from dataclasses import dataclass

from pipeline.browsing.colouring import Colouring, Stretch
from pipeline.models import Result, Run, Sentence
from pipeline.runs.results import answers_of
from pipeline.schemes.module import Answers


@dataclass(frozen=True)
class Line:
    sentence: Sentence
    result: Result | None
    """None where the run has not taken the sentence."""
    answers: Answers
    stretches: list[Stretch]
    captioned: Sequence[tuple[str, str]] = ()
    """Each field's caption and text, where it has several and they are coloured as one."""

    @property
    def is_marked(self) -> bool:
        return bool(self.result and self.result.failure) or any(s.name for s in self.stretches)


def line_of(sentence: Sentence, result: Result | None, colouring: Colouring) -> Line:
    answers = answers_of(colouring.scheme, result) if result else {}
    stretches, fields = colouring.stretches(sentence.text, answers), sentence.fields or {}
    captioned = [(f.caption, fields[f.name]) for f in colouring.scheme.fields if fields.get(f.name)]
    is_whole = len(captioned) > 1 and not any(isinstance(a, list) for a in answers.values())
    return Line(sentence, result, answers, stretches, captioned if is_whole else ())


def lines_of(run: Run, sentence_ids: Sequence[int], colouring: Colouring) -> list[Line]:
    results = run.results.filter(sentence__in=sentence_ids).select_related("sentence__paper")
    return [line_of(one.sentence, one, colouring) for one in results.order_by("sentence_id")]
