"""One question of a scheme, and the answers that it takes."""

from collections import Counter
from collections.abc import Iterable, Mapping
from enum import StrEnum
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, StrictBool, model_validator

Fragment = dict[str, Any]
"""A stretch of the sentence under `text`, and a tag (or list of tags) under each dimension."""
Category = bool | str
Answer = bool | str | list[Fragment]
Answers = Mapping[str, Answer]
Conditions = dict[str, StrictBool | str]
"""The answers, by module, that must all have been given."""

NAME = r"^[a-z][a-z0-9_]{0,59}$"
Name = Annotated[str, Field(pattern=NAME)]
MOST_OPTIONS = 60
LONGEST_OPTION = 100
SURROUNDINGS = ("heading", "context")
"""The inputs that only help with reading another."""
GIVEN_INPUTS = (*SURROUNDINGS, "sentence")


def _as_in_a_cell(text: str) -> str:
    if not text.isprintable() or text != " ".join(text.split()):
        raise ValueError("it must be one line, with single spaces between words and none around")
    return text


Word = Annotated[str, Field(min_length=1, max_length=LONGEST_OPTION), AfterValidator(_as_in_a_cell)]
"""What stands for an answer or a label in a table's cell."""


class Kind(StrEnum):
    YES_NO = "yes_no"
    CHOICE = "choice"
    ORDINAL = "ordinal"
    TEXT = "text"
    FRAGMENTS = "fragments"


class Declaration(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True)


def added_key(default: Any) -> Any:
    """A key that the first release lacked. Unused, it stays out of a scheme's digest."""
    return Field(default, exclude_if=lambda value: value == default)


class Option(Declaration):
    value: StrictBool | Word
    words: str = ""
    """The answer as a person would say it: "It is generalised"."""
    aliases: tuple[Word, ...] = ()
    key: str = Field("", max_length=1)

    @model_validator(mode="before")
    @classmethod
    def _value_alone(cls, declared: Any) -> Any:
        return {"value": declared} if isinstance(declared, str | int | float) else declared

    @property
    def name(self) -> str:
        if isinstance(self.value, bool):
            return "Yes" if self.value else "No"
        return self.value


class Dimension(Declaration):
    """One thing that every fragment is tagged with."""

    name: Name
    title: str
    options: tuple[Option, ...] = Field(min_length=2)
    multiple: bool = False
    default: str = ""

    @model_validator(mode="after")
    def _has_distinct_tags(self) -> Self:
        tags = [option.name for option in self.options]
        if len(set(tags)) < len(tags) or any(set(tag) & set(",;{}") for tag in tags):
            raise ValueError("each option must differ, and hold no comma, semicolon or brace")
        if self.default and self.default not in tags:
            raise ValueError(f"its default “{self.default}” is not one of its options")
        return self


class Comparison(Declaration):
    """Two fields that stand side by side."""

    fields: tuple[str, str]
    answers: tuple[str, ...] = ()
    """The answers that name the first and the second. Without them, the order is fixed."""

    @model_validator(mode="after")
    def _is_of_two(self) -> Self:
        if self.fields[0] == self.fields[1]:
            raise ValueError("it needs two different fields")
        if self.answers and not len(self.answers) == len(set(self.answers)) == 2:
            raise ValueError("it needs two different answers, one for each field, or none")
        return self


class Module(Declaration):
    name: Name
    kind: Kind
    title: str = Field(min_length=1)
    question: str = Field(min_length=1)
    instructions: str
    """Markdown. The model and the annotators read this same text."""
    reads: tuple[str, ...] = ("sentence",)
    when: Conditions = {}
    options: tuple[Option, ...] = Field((), max_length=MOST_OPTIONS)
    dimensions: tuple[Dimension, ...] = ()
    gives: Literal[""] | Name = ""
    """The input that a text answer becomes. Where it is not asked, that input is the sentence."""
    caption: Literal[""] | Word = added_key("")
    """What annotators see above that input."""
    compares: Comparison | None = added_key(None)

    @model_validator(mode="before")
    @classmethod
    def _default_yes_and_no(cls, declared: Any) -> Any:
        if isinstance(declared, dict) and declared.get("kind") == Kind.YES_NO:
            return {"options": [{"value": True}, {"value": False}], **declared}
        return declared

    @model_validator(mode="after")
    def _fits_its_kind(self) -> Self:
        values = self.values
        if self.kind is Kind.YES_NO and values != (True, False):
            raise ValueError("a yes/no module has the options true and false, in that order")
        if self.kind in (Kind.CHOICE, Kind.ORDINAL):
            names = {value.casefold() for value in values if isinstance(value, str)}
            if len(values) < 2 or len(names) != len(values):
                raise ValueError("it needs two or more options, each a different text")
        spellings = [s for o in self.options for s in {n.casefold() for n in (o.name, *o.aliases)}]
        if shared := [spelling for spelling, count in Counter(spellings).items() if count > 1]:
            raise ValueError(f"“{shared[0]}” stands for more than one of its options")
        if self.options and not self.is_categorical:
            raise ValueError(f"a {self.kind} module has no options")
        if bool(self.dimensions) != (self.kind is Kind.FRAGMENTS):
            raise ValueError("a fragments module needs dimensions, and no other kind has them")
        fields = ["text", *(dimension.name for dimension in self.dimensions)]
        if len(set(fields)) < len(fields):
            raise ValueError("each dimension needs a name of its own, other than “text”")
        tags = [tag for dimension in self.dimensions for tag in dimension.options]
        keys = [option.key.lower() for option in (*self.options, *tags) if option.key]
        if len(set(keys)) < len(keys) or set(keys) & set("/?"):
            raise ValueError("each option needs a key of its own, other than / and ?")
        if self.gives and self.kind is not Kind.TEXT:
            raise ValueError("only a text module gives an input")
        if self.caption and not self.gives:
            raise ValueError("a caption is for the input that it gives, and it gives none")
        return self

    @model_validator(mode="after")
    def _compares_its_own(self) -> Self:
        if not self.compares:
            return self
        for name in self.compares.fields:
            if name not in self.reads:
                raise ValueError(f"it compares “{name}”, which it does not read")
        for answer in self.compares.answers:
            if answer not in self.values:
                raise ValueError(f"it compares by the answer “{answer}”, which is not an option")
        if self.compares.answers and self.kind is not Kind.CHOICE:
            at_ends = set(self.compares.answers) == {self.values[0], self.values[-1]}
            if len(self.values) > 3 or not at_ends:
                raise ValueError(
                    "only a choice, or the ends of a scale of two or three, can swap with the "
                    "fields; leave out the answers of “compares” to keep one order"
                )
        return self

    @property
    def is_categorical(self) -> bool:
        return self.kind in (Kind.YES_NO, Kind.CHOICE, Kind.ORDINAL)

    @property
    def values(self) -> tuple[Category, ...]:
        return tuple(option.value for option in self.options)

    def option(self, answer: Answer) -> Option:
        return self.options[self.values.index(answer)]

    def is_asked(self, answers: Answers) -> bool:
        return holds(self.when, answers)

    def judged_text(self, inputs: Mapping[str, str]) -> str:
        return inputs[judged_input(self.reads)]


def judged_input(reads: Iterable[str]) -> str:
    """The one that the question is about, for every engine and for people."""
    return [name for name in reads if name not in SURROUNDINGS][-1]


def holds(conditions: Conditions, answers: Answers) -> bool:
    return all(answers.get(module) == value for module, value in conditions.items())
