from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from django import forms

from nlpgen_site.errors import Refusal
from nlpgen_site.names import LONGEST_NAME, checked_name
from nlpgen_site.uploads import encoding_field
from pipeline.imports.tables.columns import MOST_VALUES, Column, Survey, likely_answers
from pipeline.imports.tables.question import Meanings, Question, answer_for, typed_answers
from pipeline.models import Corpus, Run
from pipeline.schemes.module import Kind
from pipeline.schemes.outline import KINDS
from pipeline.views.schemes.forms import InstructionsField

ROLES = ("id", "text", "label", "reasoning")
# No answer starts with a space.
LEAVE_OUT = " out"


class TableForm(forms.Form):
    file = forms.FileField(label="Your table", help_text="CSV, TSV, .xlsx or JSON Lines.")
    encoding = encoding_field()


@dataclass(frozen=True)
class Reading:
    """A label of the table, and the answer that it plainly is or else the field that asks."""

    value: str
    rows: int
    answer: str
    field: str


class QuestionForm(forms.Form):
    text = forms.ChoiceField(label="The text")
    label = forms.ChoiceField(label="The model’s label")
    reasoning = forms.ChoiceField(label="Its reasoning", required=False)
    id = forms.ChoiceField(label="An ID for each row", required=False)
    question = forms.CharField(
        max_length=500,
        widget=forms.TextInput({"placeholder": "For example: Is this review about delivery?"}),
    )
    kind = forms.ChoiceField(
        label="The answer is",
        choices=[(kind.value, KINDS[kind]) for kind in (Kind.YES_NO, Kind.CHOICE, Kind.ORDINAL)],
        widget=forms.RadioSelect,
    )
    answers = forms.CharField(
        required=False,
        widget=forms.Textarea({"rows": 5}),
        help_text="One a line; a scale runs from lowest to highest. "
        "You can say what each means after a colon, as in “mixed: both praise and blame”.",
    )
    instructions = InstructionsField(
        rows=5,
        required=False,
        help_text="Best of all, paste the criteria that the model was given. Markdown works.",
    )
    name = forms.CharField(label="Name of this audit", max_length=LONGEST_NAME)
    model = forms.CharField(
        label="Which model made the labels?",
        max_length=200,
        required=False,
        help_text="Optional. It goes into the export’s methods text.",
    )

    def __init__(self, survey: Survey, typed: dict[str, str], is_sent: bool) -> None:
        """Until it is sent, it shows what has been typed and finds no fault with it."""
        super().__init__(typed if is_sent else None, initial=typed)
        self.survey, self.typed = survey, typed
        fields: dict[str, Any] = self.fields
        for role in ROLES:
            fit = [c.heading for c in survey.columns.values() if role != "id" or c.can_name_rows]
            blank = "Choose a column" if fields[role].required else "None"
            fields[role].choices = [("", blank), *zip(fit, fit, strict=True)]
        choices = [("", "Choose…"), *((n, n) for n in self.meanings), (LEAVE_OUT, "Leave it out")]
        for reading in self.readings:
            if not reading.answer:
                self.fields[reading.field] = forms.ChoiceField(
                    choices=choices,
                    widget=forms.Select({"aria-label": f"Read “{reading.value[:80]}” as"}),
                    error_messages=dict.fromkeys(("required", "invalid_choice"), "Choose one."),
                )

    @property
    def labels(self) -> Column:
        return self.survey.columns.get(self.typed.get("label", ""), Column(""))

    @cached_property
    def meanings(self) -> Meanings:
        with suppress(Refusal):
            return self._typed_answers()
        return {}

    @cached_property
    def readings(self) -> list[Reading]:
        if not self.labels.can_hold_labels or not self.meanings:
            return []
        return [
            Reading(value, rows, answer_for(value, self.typed["kind"], self.meanings), f"read_{n}")
            for n, (value, rows) in enumerate(self.labels.values.most_common())
        ]

    def read_as(self) -> dict[str, str]:
        given = {r.value: r.answer or self.typed.get(r.field, "") for r in self.readings}
        return {value: answer for value, answer in given.items() if answer in self.meanings}

    def clean_label(self) -> str:
        if not self.labels.can_hold_labels:
            state = f"has over {MOST_VALUES} different values" if self.labels.filled else "is empty"
            raise forms.ValidationError(f"This column {state}, so it cannot be the labels.")
        return self.labels.heading

    def clean_name(self) -> str:
        name: str = self.cleaned_data["name"]
        if name in names_taken():
            raise forms.ValidationError("A corpus or run already has this name.")
        return name

    def clean(self) -> None:
        used: set[str] = set()
        for role, heading in self.columns().items():
            if heading in used:
                self.add_error(role, "This column is already chosen for something else.")
            used.add(heading)
        try:
            self._typed_answers()
        except Refusal as refusal:
            self.add_error("answers", str(refusal))
        if not self.errors and not self.read_as():
            self.add_error("answers", "Every label of the table would be left out.")

    def columns(self) -> dict[str, str]:
        return {role: self.cleaned_data[role] for role in ROLES if self.cleaned_data.get(role)}

    def as_question(self) -> Question:
        given = self.cleaned_data
        return Question(
            title=checked_name(given["name"], "run"),
            heading=given["label"],
            wording=given["question"],
            kind=given["kind"],
            answers=self.meanings,
            instructions=given["instructions"],
            readings=self.read_as(),
        )

    def _typed_answers(self) -> Meanings:
        kind, typed = self.typed.setdefault("kind", ""), self.typed.get("answers", "")
        return typed_answers(kind, typed, self.labels.values)


def with_likely_answers(survey: Survey, typed: dict[str, str]) -> dict[str, str]:
    """What was typed, with the answers started afresh from the chosen column of labels."""
    column = survey.columns.get(typed.get("label", ""))
    kind, names = likely_answers(column) if column and column.can_hold_labels else (Kind.CHOICE, [])
    kept = {name: value for name, value in typed.items() if not name.startswith("read_")}
    return kept | {"kind": kind.value, "answers": "\n".join(names)}


def names_taken() -> set[str]:
    corpora, runs = (kind.objects.values_list("name", flat=True) for kind in (Corpus, Run))
    return {*corpora, *runs}
