"""One question of the table form: its wording, its answers, and how each label is read."""

import hashlib
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from django import forms

from nlpgen_site.errors import Refusal
from pipeline.imports.tables import spellings
from pipeline.imports.tables.columns import Column, labels_in
from pipeline.imports.tables.options import FIRST_QUESTION
from pipeline.imports.tables.plan import agreed_readings, one_for_each, question_of
from pipeline.imports.tables.question import (
    LabelColumn,
    Meanings,
    Question,
    answer_for,
    typed_answers,
)
from pipeline.imports.tables.roles import topic_of
from pipeline.schemes.module import Kind, Module
from pipeline.views.schemes.forms import TypedQuestionForm, kind_field

SEVERAL = "several"
# No answer starts with a space.
NO_LABEL = " out"


@dataclass(frozen=True)
class Readings:
    """A column's labels, each with its count and the field that says what it stands for."""

    heading: str
    labels: list[tuple[str, int, forms.BoundField]]
    is_plain: bool
    """Each is read as the answer that it spells."""


class QuestionForm(TypedQuestionForm):
    """With a stored `module`, it asks only how the labels are read."""

    kind = kind_field({SEVERAL: "Any that apply"})
    basis = forms.CharField(widget=forms.HiddenInput, required=False)
    """Tells which columns the answers were filled in from."""
    suggested = forms.CharField(widget=forms.HiddenInput, required=False)
    """Tells whether the PI has changed those answers."""

    def __init__(
        self,
        typed: Mapping[str, str],
        is_sent: bool,
        number: int,
        *,
        models: Sequence[Column],
        people: Sequence[Column],
        reasonings: Mapping[str, str],
        confidences: Mapping[str, str],
        texts: Sequence[str],
        module: Module | None,
    ) -> None:
        prefix = f"q{number}-"
        self.typed = {k.removeprefix(prefix): v for k, v in typed.items() if k.startswith(prefix)}
        super().__init__({} if is_sent else None, prefix=f"q{number}")
        self.initial = self.typed
        self.number, self.models, self._people, self._texts = number, models, people, texts
        self._reasonings, self._confidences = reasonings, confidences
        self._columns = [column for column in (*models, *people) if column.can_hold_labels]
        self.headings = [column.heading for column in self._columns]
        self.stored = question_of(module) if module else None
        self.meanings: Meanings = {}
        if self.stored:
            self.fields.clear()
            self.typed["kind"], self.meanings = self.stored.kind, self.stored.answers
        else:
            self._suggest_answers()
            with suppress(Refusal):
                self.meanings = self._typed_answers()
        self._labels = {column.heading: self._add_readings(column) for column in self._columns}
        self._add_comparison()
        self.data = {prefix + name: value for name, value in self.typed.items()}

    @property
    def readings(self) -> list[Readings]:
        kind, found = self.typed["kind"], []
        for column in self._columns if self.meanings else ():
            names = self._labels[column.heading]
            labels = [(value, column.values[value], self[name]) for value, name in names.items()]
            plain = (
                self.typed[name] == (answer_for(value, kind, self.meanings) or None)
                for value, name in names.items()
            )
            found.append(Readings(column.heading, labels, all(plain)))
        return found

    def example(self, row: Mapping[str, str]) -> dict[str, Any]:
        shown: dict[str, Any] = {"question": self.typed.get("question"), "answers": self.meanings}
        for column in map(self._label_column, self.models[:1]):
            read = [column.readings.get(label, label) for label in labels_in(row[column.heading])]
            answer = ", ".join(read) or "nothing"
            shown |= {"answer": answer, "meaning": self.meanings.get(answer, "")}
            shown["reasoning"] = row.get(column.reasoning, "")
        return shown

    def clean(self) -> None:
        if not self.stored:
            try:
                self._typed_answers()
            except Refusal as refusal:
                self.add_error("answers", str(refusal))
            pair, sides = self._both("text"), self._both("side")
            if len(set(pair)) == 1:
                self.add_error("text2", "Choose two different texts, or none.")
            elif pair and len(set(sides)) == 1:
                self.add_error("side2", "Choose two different answers, or none.")
        for column in self._columns if not self.errors else ():
            if not self._label_column(column).readings:
                self.add_error(None, f"No label of “{column.heading}” would be read.")

    def questions(self) -> list[Question]:
        """More than one where any number of the answers can apply."""
        models = tuple(map(self._label_column, self.models))
        people = tuple(map(self._label_column, self._people))
        if self.stored:
            return [replace(self.stored, models=models, people=people)]
        given, pair = self.cleaned_data, self._both("text")
        question = Question(
            title=given["title"][0].upper() + given["title"][1:],
            heading=given["title"],
            wording=given["question"],
            kind=given["kind"],
            answers=self.meanings,
            instructions=given["instructions"],
            readings=agreed_readings([*models, *people]),
            models=models,
            people=people,
            compares=pair,
            sides=self._both("side") if pair else (),
        )
        return one_for_each(question) if given["kind"] == SEVERAL else [question]

    def _suggest_answers(self) -> None:
        """Afresh when its columns change, unless the PI has rewritten the answers."""
        typed, headings = self.typed, self.headings
        usual = FIRST_QUESTION if self.number == 1 else f"{FIRST_QUESTION} {self.number}"
        typed.setdefault("title", (headings and topic_of(headings[0])[:40]) or usual)
        typed.setdefault("kind", Kind.CHOICE)
        is_theirs = typed.get("suggested", self._answers_digest()) != self._answers_digest()
        if typed.get("basis") != _digest(*headings) and not is_theirs and not self.is_bound:
            kind, names = spellings.shared_answers(self._columns, texts=self._texts)
            is_several = any(column.has_several for column in self._columns)
            typed["kind"] = SEVERAL if is_several else kind.value
            typed["answers"] = "" if kind == Kind.YES_NO else "\n".join(names)
            typed["suggested"] = self._answers_digest()
            for name in ("side1", "side2"):
                typed.pop(name, None)
        typed["basis"] = _digest(*headings)

    def _answers_digest(self) -> str:
        return _digest(self.typed["kind"], *self.typed.get("answers", "").split())

    def _typed_answers(self) -> Meanings:
        values = [value for column in self._columns for value in column.values]
        return typed_answers(self.typed["kind"], self.typed.get("answers", ""), values)

    def _add_readings(self, column: Column) -> dict[str, str]:
        """Gives each label's field. Once the form is sent, no guess fills one that is empty."""
        if not self.meanings:
            return {}
        kind, names = self.typed["kind"], {}
        likely = spellings.likely_readings(column.values, kind, list(self.meanings))
        if self.stored:
            likely |= spellings.known_readings(column.values, self.stored.readings)
        choices = {"": "Choose…", **{name: name for name in self.meanings}, NO_LABEL: "No label"}
        for value, _ in column.values.most_common():
            names[value] = name = f"read{_digest(column.heading, value)}"
            if not self.typed.get(name) or self.typed[name] not in choices:
                guess = likely.get(value, NO_LABEL if value in spellings.MISSING else "")
                self.typed[name] = (
                    answer_for(value, kind, self.meanings) if self.is_bound else guess
                )
            self.fields[name] = forms.ChoiceField(
                choices=choices,
                widget=forms.Select({"aria-label": f"In {column.heading}, read “{value[:80]}” as"}),
                error_messages={"required": "Choose one."},
            )
        return names

    def _add_comparison(self) -> None:
        if len(self._texts) < 2:
            return
        pair = spellings.likely_pair(self._texts) or ("", "")
        sides = spellings.likely_sides(self.typed["kind"], self.meanings) if all(pair) else ()
        for place, word in enumerate(("first", "second")):
            for name, label, offered, guess in (
                (f"text{place + 1}", f"The {word} text", self._texts, pair[place]),
                (
                    f"side{place + 1}",
                    "The answer for it",
                    self.meanings,
                    (sides or ("", ""))[place],
                ),
            ):
                choices = {"": "None"} | {each: each for each in offered}
                self.fields[name] = forms.ChoiceField(label=label, choices=choices, required=False)
                if self.typed.get(name) not in choices:
                    self.typed[name] = "" if self.is_bound else guess

    def _both(self, what: str) -> tuple[str, ...]:
        names = [name for name in (f"{what}1", f"{what}2") if name in self.fields]
        return tuple(filter(None, map(self.typed.get, names)))

    def _label_column(self, column: Column) -> LabelColumn:
        heading = column.heading
        given = {value: self.typed[name] for value, name in self._labels.get(heading, {}).items()}
        readings = {value: answer for value, answer in given.items() if answer in self.meanings}
        return LabelColumn(
            heading, readings, self._reasonings.get(heading, ""), self._confidences.get(heading, "")
        )


def _digest(*parts: str) -> str:
    return hashlib.sha256("\0".join(parts).encode()).hexdigest()[:10]
