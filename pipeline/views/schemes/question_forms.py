"""Adding a question to a stored scheme, and changing one."""

import re
from dataclasses import dataclass, replace
from typing import Any

from django import forms
from django.http import QueryDict

from nlpgen_site.errors import Refusal
from pipeline.imports.tables.columns import plain
from pipeline.imports.tables.question import (
    NO,
    YES,
    Meanings,
    Question,
    checked_answers,
    plain_instructions,
    typed_answers,
    unused,
)
from pipeline.models import SchemeVersion
from pipeline.schemes.editing import Edit, Successions, with_changed, with_question
from pipeline.schemes.module import NAME, Kind, Module, Option
from pipeline.views.schemes.forms import TypedQuestionForm, based_on_field, refuse_if_outdated


class NewQuestionForm(TypedQuestionForm):
    def __init__(self, version: SchemeVersion, data: QueryDict | None) -> None:
        super().__init__(data, initial={"kind": Kind.CHOICE})
        self._scheme = version.editable
        self.fields["based_on"] = based_on_field(version)
        if len(fields := self._scheme.fields) > 1:
            self.fields["reads"] = forms.MultipleChoiceField(
                label="It is asked about",
                choices={field.name: field.caption for field in fields},
                initial=[field.name for field in fields],
                widget=forms.CheckboxSelectMultiple,
            )

    def clean_answers(self) -> Meanings:
        try:
            kind = self.cleaned_data.get("kind", "")
            return typed_answers(kind, self.cleaned_data["answers"], ())
        except Refusal as refusal:
            raise forms.ValidationError(str(refusal)) from None

    def edit(self) -> Edit:
        given, scheme = self.cleaned_data, self._scheme
        refuse_if_outdated(scheme.name, given["based_on"])
        _refuse_taken_title(given["title"], scheme.modules)
        read = given.get("reads", scheme.fields_by_name)
        pairs = (module.compares.fields for module in scheme.modules if module.compares)
        question = Question(
            title=given["title"],
            heading=given["title"],
            wording=given["question"],
            kind=given["kind"],
            answers=given["answers"],
            instructions=given["instructions"],
            readings={},
            compares=next((pair for pair in pairs if set(pair) <= set(read)), ()),
        )
        module = question.module({f.name: f for f in scheme.fields if f.name in read})
        taken = [*scheme.module_names, *(composite.name for composite in scheme.composites)]
        return with_question(scheme, module | {"name": unused(question.name, taken, "_")})


@dataclass(frozen=True)
class AnswerRow:
    was: str = ""
    """The stored answer's name, which tells a renamed answer from a new one."""
    name: str = ""
    meaning: str = ""


class EditQuestionForm(TypedQuestionForm):
    """A button of the answers' rows sends the form to have it shown again, and saves nothing."""

    name = forms.RegexField(
        NAME,
        label="Name in tables",
        error_messages={"invalid": "Use small letters, digits and _, starting with a letter."},
    )

    def __init__(self, version: SchemeVersion, module: Module, data: QueryDict | None) -> None:
        self._scheme, self.module = version.editable, module
        meanings = {option.name: option.words for option in module.options}
        initial: dict[str, Any] = module.model_dump(mode="json") | {"based_on": version.version}
        if module.instructions == plain_instructions(meanings):
            initial["instructions"] = ""
        self.rows = [AnswerRow(name, name, words) for name, words in meanings.items()]
        if data is not None:
            columns = map(data.getlist, ("was", "answer", "meaning"))
            self.rows = [AnswerRow(*cells) for cells in zip(*columns, strict=False)]
            if pressed := data.get("row"):
                self._rearrange(pressed)
                initial, data = data.dict(), None
        super().__init__(data, initial=initial)
        self.fields["based_on"] = based_on_field(version)
        # What an uploaded scheme may hold can be saved again.
        self.fields["question"], self.fields["title"] = (
            forms.CharField(label=self[name].label) for name in ("question", "title")
        )
        del self.fields["answers"]
        if not module.is_categorical:
            del self.fields["kind"]
            self.fields["instructions"].required = True

    def edit(self) -> Edit:
        given, old = self.cleaned_data, self.module
        refuse_if_outdated(self._scheme.name, given["based_on"])
        others = tuple(module for module in self._scheme.modules if module != old)
        if given["title"] != old.title:
            _refuse_taken_title(given["title"], others)
        if given["name"] in (module.name for module in others):
            raise Refusal(f"Another question has the name {given['name']} in tables.")
        answers = self._answers() if old.is_categorical else []
        meanings = {option.name: option.words for _, option in answers}
        changes = {k: v for k, v in given.items() if k in ("name", "title", "question", "kind")}
        changes["instructions"] = given["instructions"] or plain_instructions(meanings)
        edit = with_changed(self._scheme, old.name, changes, answers)
        stale = [
            f"The instructions still say “{option.name}”, which is no longer an answer."
            for option in old.options
            if option.name not in meanings
            and re.search(rf"(?<!\w){re.escape(option.name)}(?!\w)", given["instructions"])
        ]
        return replace(edit, notes=edit.notes + stale)

    def _answers(self) -> Successions:
        rows = [row for row in self.rows if row.was or plain(row.name) or plain(row.meaning)]
        if not all(plain(row.name) for row in rows):
            raise Refusal("An answer is empty. Type it, or remove its row.")
        meanings = checked_answers((plain(row.name), row.meaning.strip()) for row in rows)
        is_yes_no = self.cleaned_data["kind"] == Kind.YES_NO
        if is_yes_no and list(meanings) != [YES, NO]:
            raise Refusal("A yes/no question has Yes and then No. For others, make it a choice.")
        stored = {option.name: option.value for option in self.module.options}
        return [
            (
                stored.pop(row.was, None),
                Option(value=name == YES if is_yes_no else name, words=words),
            )
            for row, (name, words) in zip(rows, meanings.items(), strict=True)
        ]

    def _rearrange(self, pressed: str) -> None:
        rows = self.rows
        for place in range(len(rows)):
            if pressed == f"remove {place}":
                del rows[place]
            elif place and pressed == f"up {place}":
                rows.insert(place - 1, rows.pop(place))
        if pressed == "add":
            rows.append(AnswerRow())


def _refuse_taken_title(title: str, others: tuple[Module, ...]) -> None:
    if title.casefold() in (module.title.casefold() for module in others):
        raise Refusal(f"Another question has the short name “{title}”.")
