"""What is to become of a table's columns. The form and the command each make one of these."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from nlpgen_site.errors import Refusal
from pipeline.imports.tables.question import (
    NO,
    YES,
    LabelColumn,
    Question,
    identifier,
    scheme_of,
    unused,
)
from pipeline.schemes.module import GIVEN_INPUTS, Kind, Module
from pipeline.schemes.scheme import Format, Scheme, TextField


@dataclass(frozen=True)
class TextColumn:
    heading: str
    format: Format = Format.PLAIN


@dataclass(frozen=True)
class TablePlan:
    name: str
    texts: tuple[TextColumn, ...]
    questions: tuple[Question, ...]
    id: str = ""
    cluster: str = ""
    leave_out: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """By heading, the values whose rows are left out."""
    is_random: bool = False
    """The PI's word that the rows which people labelled were drawn at random."""
    model_names: tuple[str, ...] = ()
    """Of the first runs' models."""
    notes: tuple[str, ...] = ()
    """What was guessed in making it."""

    @property
    def fields(self) -> dict[str, TextField]:
        """By heading."""
        fields: dict[str, TextField] = {}
        for text in self.texts:
            name = identifier(text.heading)
            if not name[:1].isalpha() or name in GIVEN_INPUTS:
                name = f"text_{name}".rstrip("_")
            name = unused(name, [other.name for other in fields.values()], "_")
            fields[text.heading] = TextField(name=name, caption=text.heading, format=text.format)
        return fields

    @property
    def run_names(self) -> list[str]:
        count = max(len(question.models) for question in self.questions)
        return [f"{self.name}-{n}" if n > 1 else self.name for n in range(1, count + 1)]

    @property
    def has_people(self) -> bool:
        return any(question.people for question in self.questions)

    def model(self, run: int) -> str:
        return self.model_names[run] if run < len(self.model_names) else ""

    def asked_in(self, run: int) -> list[Question]:
        """The questions of the run at this place. The first has them all."""
        return [q for q in self.questions if run == 0 or len(q.models) > run]

    def scheme(self, name: str, run: int = 0) -> Scheme:
        return scheme_of(name, self.name, self.asked_in(run), self.fields)

    def covariates(self, headings: Iterable[str]) -> list[str]:
        used = {self.id, *(text.heading for text in self.texts)}
        for question in self.questions:
            for column in (*question.models, *question.people):
                used |= {column.heading, column.reasoning, column.confidence}
        return [heading for heading in headings if heading not in used or heading == self.cluster]

    def check(self) -> None:
        if not self.texts:
            raise Refusal("Name at least one column of texts.")
        if not self.questions:
            raise Refusal("Ask at least one question.")
        for name, count in Counter(question.name for question in self.questions).items():
            if count > 1:
                raise Refusal(f"{count} questions would be called “{name}”. Rename all but one.")
        lacking = [question.title for question in self.questions if not question.models]
        if lacking and self.run_names:
            raise Refusal(
                f"No column holds a model’s labels for “{lacking[0]}”, though other questions "
                "have one. Name that column, or import this question on its own."
            )


def question_of(
    module: Module, models: Sequence[LabelColumn] = (), people: Sequence[LabelColumn] = ()
) -> Question:
    """A stored scheme's question, for a table to answer."""
    if not module.is_categorical:
        raise Refusal(f"{module.name} has written answers. Import a label or judgement table.")
    return Question(
        title=module.title,
        heading=module.name,
        wording=module.question,
        kind=module.kind,
        answers={option.name: option.words for option in module.options},
        instructions=module.instructions,
        readings={alias: option.name for option in module.options for alias in option.aliases},
        models=tuple(models),
        people=tuple(people),
    )


def one_for_each(question: Question) -> list[Question]:
    """A question whose cells list several answers, as a yes/no question for each answer."""

    def about(answer: str, columns: tuple[LabelColumn, ...]) -> tuple[LabelColumn, ...]:
        return tuple(
            replace(c, readings={v: YES if a == answer else NO for v, a in c.readings.items()})
            for c in columns
        )

    made: list[Question] = []
    for number, (answer, meaning) in enumerate(question.answers.items(), 1):
        name = f"{question.name[:15]}_{identifier(answer)[:20] or number}"
        made.append(
            Question(
                title=f"{question.title}: {answer}",
                heading=unused(name, [other.name for other in made], "_"),
                wording=f"{question.wording} Does “{answer}” apply?",
                kind=Kind.YES_NO,
                answers={YES: meaning, NO: ""},
                instructions=question.instructions,
                readings={},
                models=about(answer, question.models),
                people=about(answer, question.people),
                is_listed=True,
                compares=question.compares,
            )
        )
    return made


def agreed_readings(columns: Iterable[LabelColumn]) -> dict[str, str]:
    """The spellings that mean the same in every column that has them."""
    meant: dict[str, set[str]] = {}
    for column in columns:
        for value, answer in column.readings.items():
            meant.setdefault(value, set()).add(answer)
    return {value: answers.pop() for value, answers in meant.items() if len(answers) == 1}
