"""The form in which a PI gives each of a table's columns a role."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from django import forms

from annotation.imports.tables import check_plan, check_sheet
from annotation.models import Study
from annotation.views.imports.question_form import QuestionForm
from nlpgen_site.errors import Refusal
from nlpgen_site.names import LONGEST_NAME
from pipeline.imports.tables.columns import Column
from pipeline.imports.tables.options import check_labels
from pipeline.imports.tables.plan import TablePlan, TextColumn
from pipeline.imports.tables.question import unused
from pipeline.imports.tables.roles import Role, likely_partner, likely_topics, model_in, topic_of
from pipeline.imports.tables.sheets import Target
from pipeline.imports.tables.surveying import Survey
from pipeline.models import Corpus, Run
from pipeline.schemes.scheme import Format

MOST_COLUMNS_SHOWN, MOST_QUESTIONS = 300, 60
ROLES = {
    Role.UNCLEAR: "Choose…",
    Role.TEXT: "Text",
    Role.MODEL: "Model’s label",
    Role.REASONING: "Model’s reasoning",
    Role.CONFIDENCE: "Model’s confidence",
    Role.PERSON: "Person’s label",
    Role.ID: "ID",
    Role.CLUSTER: "Cluster",
    Role.COVARIATE: "Covariate",
}
SHEET_ROLES = {r: ROLES[r] for r in ROLES if r not in (Role.TEXT, Role.CLUSTER)} | {
    Role.COVARIATE: "Not read"
}
FORMATS = {Format.PLAIN: "Plain", Format.MARKDOWN: "Markdown", Format.CODE: "Code"}
CHOSEN = {"random": "At random, or all of them", "other": "In some other way, or I do not know"}
LABELS = (Role.MODEL, Role.PERSON)


@dataclass(frozen=True)
class ColumnRow:
    heading: str
    role: str
    cells: list[str]
    fields: list[forms.BoundField]


class TableForm(forms.Form):
    """What has not been typed is guessed. Until it is sent, it finds no fault."""

    name = forms.CharField(max_length=LONGEST_NAME)
    asked = forms.CharField(widget=forms.HiddenInput, required=False)

    def __init__(
        self,
        survey: Survey,
        file: Path,
        target: Target | None,
        typed: dict[str, str],
        is_sent: bool,
        is_unlabelled: bool = False,
    ) -> None:
        super().__init__(typed if is_sent else None)
        self.initial = typed  # The same dictionary, which the guesses go on to fill.
        self.survey, self.target, self.typed = survey, target, typed
        self._places = {h: n for n, h in enumerate(list(survey.columns)[:MOST_COLUMNS_SHOWN])}
        if "name" not in typed:
            stem = " ".join(file.stem.replace("_", " ").split())[:100] or "Audit"
            typed["name"] = unused(stem, _names_taken())
        self.roles = self._add_roles(is_unlabelled)
        numbers = self._add_questions()
        self._add_details()
        self.questions = [self._question(number) for number in numbers]
        self._name_questions()
        self.model_fields = [self[name] for name in self._add_models()]
        self.left_out = {} if target else self._add_leaving_out()
        if self.having(Role.PERSON):
            self.fields["chosen"] = forms.ChoiceField(
                label="How were the rows that people labelled chosen?",
                choices=CHOSEN,
                widget=forms.RadioSelect,
                help_text="Figures for the corpus rest on this, and the methods text says so.",
            )

    def having(self, *roles: Role) -> list[str]:
        return [heading for heading, role in self.roles.items() if role in roles]

    @property
    def rows(self) -> list[ColumnRow]:
        return [
            ColumnRow(
                heading,
                self.roles[heading] or "unclear",
                [row[heading] for row in self.survey.first_rows],
                [self[f] for f in self.fields if f.partition("-")[0] == f"c{place}"],
            )
            for heading, place in self._places.items()
        ]

    @property
    def unshown(self) -> int:
        return len(self.survey.columns) - len(self._places)

    @property
    def has_labels(self) -> bool:
        return bool(self.having(*LABELS))

    @property
    def lacks_text(self) -> bool:
        return not self.target and not self.having(Role.TEXT)

    @property
    def unclear(self) -> list[str]:
        return self.having(Role.UNCLEAR)

    @property
    def value_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in self.left_out]

    @property
    def example(self) -> dict[str, Any]:
        row = self.survey.first_rows[0]
        texts = [(heading, row[heading]) for heading in self.having(Role.TEXT)]
        return {"texts": texts, **self.questions[0].example(row)}

    def is_valid(self) -> bool:
        return all([super().is_valid(), *(question.is_valid() for question in self.questions)])

    def clean(self) -> None:
        for heading in self.having(*LABELS):
            try:
                check_labels(self.survey.columns[heading])
            except Refusal as refusal:
                self.add_error(self._field(heading, "role"), str(refusal))
        for role in (Role.ID, Role.CLUSTER):
            for heading in self.having(role)[1:]:
                self.add_error(self._field(heading, "role"), "Only one column can have this role.")
        for heading in self.having(Role.ID)[:1]:
            if not self.survey.columns[heading].can_name_rows and not self.typed.get("leave_out"):
                self.add_error(
                    self._field(heading, "role"), "Some of its cells repeat or are empty."
                )
        for role in (Role.REASONING, Role.CONFIDENCE):
            served = self._partners(role)
            for heading in set(self.having(role)).difference(served.values()):
                self.add_error(self._field(heading, "role"), "It needs a model’s label of its own.")
        if not self.having(Role.ID if self.target else Role.TEXT):
            wanted = "the column of IDs" if self.target else "at least one column of text"
            self.add_error(None, f"Choose {wanted}.")
        if self.target and not self.has_labels:
            self.add_error(None, "Choose at least one column of labels.")

    def plan(self) -> TablePlan:
        """Raises `Refusal` for what only the whole can show."""
        typed, given = self.typed, self.cleaned_data
        unwanted = [value for name, value in self.left_out.items() if given[name]]
        plan = TablePlan(
            name=given["name"],
            texts=tuple(
                TextColumn(heading, Format(typed[self._field(heading, "format")]))
                for heading in self.having(Role.TEXT)
            ),
            questions=tuple(asked for form in self.questions for asked in form.questions()),
            id="".join(self.having(Role.ID)),
            cluster="".join(self.having(Role.CLUSTER)),
            leave_out={typed["leave_out"]: unwanted} if unwanted else {},
            is_random=given.get("chosen") == "random",
            model_names=tuple(given[field.name] for field in self.model_fields),
        )
        if self.target:
            check_sheet(plan, self.target)
        else:
            check_plan(plan)
        return plan

    def _field(self, heading: str, about: str) -> str:
        return f"c{self._places[heading]}-{about}"

    def _select(
        self, heading: str, about: str, label: str, choices: dict[Any, str], guess: str
    ) -> str:
        """Adds one beside a column, and gives its value."""
        name = self._field(heading, about)
        if self.typed.get(name) not in choices:
            self.typed[name] = guess
        self.fields[name] = forms.ChoiceField(
            choices=choices,
            widget=forms.Select({"aria-label": f"{label} {heading}"}),
            error_messages={"required": "Say what this column is."},
        )
        return self.typed[name]

    def _add_roles(self, is_unlabelled: bool) -> dict[str, Role]:
        offered, likely = SHEET_ROLES if self.target else ROLES, self.survey.likely_roles()
        if self.target:
            likely = _for_a_sheet(likely)
        elif is_unlabelled:
            kept = (Role.TEXT, Role.ID, Role.CLUSTER)
            likely = {h: role if role in kept else Role.COVARIATE for h, role in likely.items()}
        return {
            h: Role(self._select(h, "role", "Role of", offered, likely[h])) for h in self._places
        }

    def _add_questions(self) -> list[int]:
        """Gives the numbers of those that are asked. In a sheet, they are the scheme's modules."""
        typed, labelled = self.typed, self.having(*LABELS)
        if self.target:
            modules = enumerate(self.target.scheme_version.scheme.modules, 1)
            names = {str(n): module.name for n, module in modules if module.is_categorical}
            if not names:
                raise Refusal("This scheme has only written answers, so a sheet cannot fill it.")
            numbers = {name: n for n, name in names.items()}
            guesses = {h: numbers[likely_partner(h, list(numbers))] for h in labelled}
        elif labelled:
            guesses = self._likely_numbers()
            used = sorted(set(map(int, guesses.values())))
            names = {str(n): f"on question {place}" for place, n in enumerate(used, 1)}
            if len(labelled) > len(used):
                names[str(used[-1] + 1)] = "on another question"
        else:
            asked = [int(n) for n in typed.get("asked", "").split() if _is_number(n)] or [1]
            asked = [n for n in asked if str(n) != typed.get("remove")] or asked
            asked += [max(asked) + 1] * ("add" in typed)
            typed["asked"] = " ".join(map(str, asked))
            return list(dict.fromkeys(asked))[:MOST_QUESTIONS]
        for heading in labelled:
            self._select(heading, "question", "Question of", names, guesses[heading])
            if len(names) == 1:
                self.fields[self._field(heading, "question")].widget = forms.HiddenInput()
        return sorted({int(typed[self._field(heading, "question")]) for heading in labelled})

    def _likely_numbers(self) -> dict[str, str]:
        """A column that has only just become a label joins those on the same topic."""
        topics = likely_topics(self.roles)
        sent = {heading: self.typed.get(self._field(heading, "question"), "") for heading in topics}
        numbers = {heading: number for heading, number in sent.items() if _is_number(number)}
        by_topic = {topics[heading]: number for heading, number in reversed(numbers.items())}
        for heading, topic in topics.items():
            if heading not in numbers:
                fresh = str(max(map(int, numbers.values()), default=0) + 1)
                numbers[heading] = by_topic.setdefault(topic, fresh)
        return numbers

    def _add_details(self) -> None:
        for heading in self.having(Role.TEXT):
            guess = Format.CODE if "code" in topic_of(heading).split() else Format.PLAIN
            self._select(heading, "format", "Format of", FORMATS, guess)
        if len(models := self.having(Role.MODEL)) > 1:
            choices = {heading: f"for {heading}" for heading in models}
            for heading in self.having(Role.REASONING, Role.CONFIDENCE):
                self._select(heading, "for", "Label of", choices, likely_partner(heading, models))

    def _partners(self, role: Role) -> dict[str, str]:
        """By the heading of a model's labels, that of their reasoning or confidence."""
        models = self.having(Role.MODEL)
        return {
            self.typed[self._field(heading, "for")] if models[1:] else models[0]: heading
            for heading in reversed(self.having(role))
            if models
        }

    def _question(self, number: int) -> QuestionForm:
        def columns(role: Role) -> list[Column]:
            own = (
                h
                for h in self.having(role)
                if self.typed[self._field(h, "question")] == str(number)
            )
            return [self.survey.columns[heading] for heading in own]

        def rank(column: Column) -> tuple[int, int]:
            """Each question's first model makes the first run, so all have them in one order."""
            named, own = list(map(model_in, self.having(Role.MODEL))), model_in(column.heading)
            return -named.count(own) if own else 0, named.index(own)

        return QuestionForm(
            self.typed,
            self.is_bound,
            number,
            models=sorted(columns(Role.MODEL), key=rank),
            people=columns(Role.PERSON),
            reasonings=self._partners(Role.REASONING),
            confidences=self._partners(Role.CONFIDENCE),
            texts=self.having(Role.TEXT),
            module=self.target.scheme_version.scheme.modules[number - 1] if self.target else None,
        )

    def _name_questions(self) -> None:
        """Beside each column of labels, by their short names."""
        titles = {str(form.number): form.typed.get("title") for form in self.questions}
        for heading in self.having(*LABELS):
            field: Any = self.fields[self._field(heading, "question")]
            field.choices = [
                (n, f"on {titles[n]}" if titles.get(n) else w) for n, w in field.choices
            ]

    def _add_models(self) -> list[str]:
        """A field for each run."""
        widest = max((question.models for question in self.questions), key=len, default=[])
        for place, column in enumerate(widest):
            self.fields[f"model{place}"] = forms.CharField(
                label=f"Which model made the column “{column.heading}”?",
                max_length=200,
                required=False,
                help_text="Optional. It goes into the export’s methods text.",
            )
        return [f"model{place}" for place in range(len(widest))]

    def _add_leaving_out(self) -> dict[str, str]:
        """Gives the value that each tick box stands for."""
        fit = [h for h in self._places if self.survey.columns[h].can_hold_labels]
        fit = [heading for heading in fit if self.roles[heading] not in (Role.TEXT, Role.ID)]
        self.fields["leave_out"] = forms.ChoiceField(
            label="Leave rows out by",
            choices={"": "No column"} | {heading: heading for heading in fit},
            required=False,
        )
        if (heading := self.typed.get("leave_out", "")) not in fit:
            self.typed["leave_out"] = ""
            return {}
        column, values = self.survey.columns[heading], {}
        empty = [("", self.survey.size - column.filled)]
        for place, (value, rows) in enumerate([*column.values.most_common(), *empty]):
            if rows:
                name, label = f"out{self._places[heading]}-{place}", value[:60] or "Empty"
                self.fields[name] = forms.BooleanField(label=f"{label} ({rows:,})", required=False)
                values[name] = value
        return values


def _for_a_sheet(likely: dict[str, Role]) -> dict[str, Role]:
    """A sheet's bare “label” is as likely a person's as a model's."""
    roles = {h: role if role in SHEET_ROLES else Role.COVARIATE for h, role in likely.items()}
    plain = [h for h in roles if roles[h] == Role.MODEL and h.casefold() in ("label", "answer")]
    return roles | dict.fromkeys(plain, Role.UNCLEAR)


def _is_number(text: str) -> bool:
    return text.isascii() and text.isdecimal() and len(text) < 5 and text[0] != "0"


def _names_taken() -> set[str]:
    kinds = (Corpus, Run, Study)
    return {name for kind in kinds for name in kind.objects.values_list("name", flat=True)}
