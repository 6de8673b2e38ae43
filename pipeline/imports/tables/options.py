"""A plan from the columns that a command or a program names, with nobody at hand to ask."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import zip_longest

from nlpgen_site.errors import Refusal
from nlpgen_site.progress import Progress, silent
from pipeline.imports.tables.columns import MOST_VALUES, Column, bare, is_failure
from pipeline.imports.tables.plan import (
    TablePlan,
    TextColumn,
    agreed_readings,
    one_for_each,
    question_of,
)
from pipeline.imports.tables.question import (
    LabelColumn,
    Question,
    answer_for,
    identifier,
    typed_answers,
)
from pipeline.imports.tables.rows import LeftOut
from pipeline.imports.tables.spellings import (
    MISSING,
    is_code,
    known_readings,
    likely_pair,
    likely_readings,
    likely_sides,
    names_of,
    shared_answers,
)
from pipeline.imports.tables.surveying import survey_of
from pipeline.readers.tables import MissingColumns, Table
from pipeline.readers.tables.cells import column_key, shortened
from pipeline.schemes.module import Kind
from pipeline.schemes.scheme import Format, Scheme

FIRST_QUESTION = "label"


@dataclass(frozen=True)
class TableOptions:
    """As `import_table` takes them. From `labels` to `answers`, each may start with `Q=`."""

    name: str
    texts: Sequence[str] = ()
    labels: Sequence[str] = ()
    humans: Sequence[str] = ()
    reasonings: Sequence[str] = ()
    confidences: Sequence[str] = ()
    questions: Sequence[str] = ()
    answers: Sequence[str] = ()
    id: str = ""
    cluster: str = ""
    is_random: bool = False
    readings: Mapping[str, str] = field(default_factory=dict)
    """The answer that a label stands for, or "" where it is no label."""
    leave_out: Mapping[str, Sequence[str]] = field(default_factory=dict)
    formats: Mapping[str, Format] = field(default_factory=dict)
    compare: Sequence[str] = ()
    """Two texts, each perhaps with the answer that names it: `left=1`."""
    model_names: Sequence[str] = ()

    @property
    def headings(self) -> list[str]:
        return [*self.texts, *(given.rpartition("=")[2] for given in (*self.labels, *self.humans))]


def plan_from(table: Table, options: TableOptions, progress: Progress = silent) -> TablePlan:
    if not (texts := [heading_in(table, given) for given in options.texts]):
        raise Refusal("Name at least one column of texts, with --text.")
    formats = {heading_in(table, given): form for given, form in options.formats.items()}
    compared = [given.partition("=") for given in options.compare]
    pair = tuple(heading_in(table, given) for given, _, _ in compared) or likely_pair(texts)
    if not (sides := tuple(answer for _, _, answer in compared if answer)) and len(pair) == 2:
        pair = likely_pair(pair) or pair  # So that the answer “a” is not guessed to name reply_b.
    if strays := [heading for heading in (*formats, *pair) if heading not in texts]:
        raise Refusal(f"“{strays[0]}” is not among the texts. Name it with --text too.")
    if len(set(pair)) not in (0, 2) or len(set(sides)) not in (0, 2):
        raise Refusal("--compare takes two texts, as in left,right or left=1,right=2.")
    labels, humans, reasonings, confidences = (
        columns_by_question(table, given)
        for given in (options.labels, options.humans, options.reasonings, options.confidences)
    )
    wordings, answers = (
        _by_question(typed, [*labels, *humans]) for typed in (options.questions, options.answers)
    )
    labelled = [h for by in (labels, humans) for headings in by.values() for h in headings]
    if twice := [h for h in (*texts, *labelled) if [*texts, *labelled].count(h) > 1]:
        raise Refusal(f"The column “{twice[0]}” is named twice. Give it one role.")
    leave_out = {heading_in(table, given): out for given, out in options.leave_out.items()}
    found = survey_of(table, labelled, progress, LeftOut(texts, leave_out).why).columns
    notes: list[str] = []
    told = _told(found.values(), options.readings, notes)
    questions: list[Question] = []
    names = [*labels, *humans, *reasonings, *confidences, *wordings, *answers] or [FIRST_QUESTION]
    for name in dict.fromkeys(names):
        columns = [found[heading] for heading in (*labels.get(name, ()), *humans.get(name, ()))]
        typed = answers.get(name, [""])[-1]
        kind, listed = _answers(name, columns, typed, told, texts, notes)
        named = sides if sides and set(sides) <= set(listed) else likely_sides(kind, listed)
        read = {
            column.heading: readings_of(column, kind, listed, told, notes) for column in columns
        }
        models = model_columns(name, labels, reasonings, confidences, read)
        people = tuple(LabelColumn(heading, read[heading]) for heading in humans.get(name, ()))
        about = "this item" if name == FIRST_QUESTION else f"“{name}”"
        question = Question(
            title=name[:1].upper() + name[1:],
            heading=name,
            wording=wordings.get(name, [f"Which answer fits {about}?"])[-1],
            kind=kind,
            answers=dict.fromkeys(listed, ""),
            instructions="",
            readings=agreed_readings([*models, *people]),
            models=models,
            people=people,
            compares=pair,
            sides=named if pair else (),
        )
        if any(column.has_several for column in columns):
            questions += one_for_each(replace(question, sides=()))
            notes.append(f"“{name}” has lists of labels, so each label is a yes/no question.")
        else:
            questions.append(question)
            notes += _about(question)
    if sides and not any(question.sides == sides for question in questions):
        raise Refusal(f"--compare names {' and '.join(sides)}, but no question has those answers.")
    return TablePlan(
        name=options.name,
        texts=tuple(TextColumn(h, formats.get(h, Format.PLAIN)) for h in texts),
        questions=tuple(questions),
        id=options.id and heading_in(table, options.id),
        cluster=options.cluster and heading_in(table, options.cluster),
        leave_out=leave_out,
        is_random=options.is_random,
        model_names=_model_names(options, questions),
        notes=tuple(notes),
    )


def sheet_plan_from(
    table: Table, options: TableOptions, scheme: Scheme, progress: Progress = silent
) -> TablePlan:
    """For a sheet of IDs and labels that answer a stored scheme's questions."""
    first = scheme.module_names[0] if len(scheme.modules) == 1 else FIRST_QUESTION
    labels, humans, reasonings, confidences = (
        columns_by_question(table, given, first)
        for given in (options.labels, options.humans, options.reasonings, options.confidences)
    )
    if not labels and not humans:
        raise Refusal("Name a column of labels, with --label for a model or --human for a person.")
    labelled = [h for by in (labels, humans) for headings in by.values() for h in headings]
    found = survey_of(table, labelled, progress).columns
    notes: list[str] = []
    told = _told(found.values(), options.readings, notes)
    questions = []
    for name in dict.fromkeys([*labels, *humans, *reasonings, *confidences]):
        module = scheme.module(name if name in scheme.module_names else identifier(name))
        asked, read = question_of(module), {}
        for heading in (*labels.get(name, ()), *humans.get(name, ())):
            check_labels(column := found[heading])
            read[heading] = readings_of(
                column, asked.kind, list(asked.answers), told, notes, asked.readings
            )
        people = [LabelColumn(heading, read[heading]) for heading in humans.get(name, ())]
        models = model_columns(name, labels, reasonings, confidences, read)
        questions.append(question_of(module, models, people))
    usual = next((heading for heading in table.columns if column_key(heading) == "paper"), "id")
    return TablePlan(
        name=options.name,
        texts=(),
        questions=tuple(questions),
        id=heading_in(table, options.id or usual),
        is_random=options.is_random,
        model_names=_model_names(options, questions),
        notes=tuple(notes),
    )


def heading_in(table: Table, given: str) -> str:
    """In any case and spacing, where only one column fits."""
    alike = [heading for heading in table.columns if column_key(heading) == column_key(given)]
    if given not in table.columns and len(alike) != 1:
        raise MissingColumns(table.name, [shortened(given)], table.columns)
    return given if given in table.columns else alike[0]


def columns_by_question(
    table: Table, options: Iterable[str], first: str = FIRST_QUESTION
) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for option in options:
        is_bare = option in table.columns or "=" not in option
        name, given = (first, option) if is_bare else option.split("=", 1)
        found.setdefault(name.strip(), []).append(heading_in(table, given.strip()))
    return found


def model_columns(
    name: str,
    labels: Mapping[str, list[str]],
    reasonings: Mapping[str, list[str]],
    confidences: Mapping[str, list[str]],
    read: Mapping[str, Mapping[str, str]],
) -> tuple[LabelColumn, ...]:
    """A question's second reasoning and confidence go with its second label, and so on."""
    given = (by.get(name, []) for by in (labels, reasonings, confidences))
    columns = []
    for heading, reasoning, confidence in zip_longest(*given, fillvalue=""):
        if not heading:
            raise Refusal(
                f"“{reasoning or confidence}” goes with no model’s label for “{name}”. "
                "Give it the same Q= as its --label."
            )
        columns.append(LabelColumn(heading, read[heading], reasoning, confidence))
    return tuple(columns)


def readings_of(
    column: Column,
    kind: str,
    answers: Sequence[str],
    told: Mapping[str, str],
    notes: list[str],
    aliases: Mapping[str, str] | None = None,
) -> dict[str, str]:
    """A stored scheme's `aliases` are only a guess, as another sheet may have other codes."""
    meanings = dict.fromkeys(answers, "")
    known = known_readings(column.values, aliases or {}) | dict(told)
    meant = {value: known.get(value, value) for value in column.values}
    likely = likely_readings(set(filter(None, meant.values())), kind, answers)
    read = {value: likely[meant[value]] for value in meant if meant[value] in likely}
    if guessed := [v for v in read if not answer_for(told.get(v, v), kind, meanings)]:
        pairs = " and ".join(f"{shortened(v)} as “{read[v]}”" for v in sorted(guessed))
        notes.append(f"In “{column.heading}”, read {pairs}. --read LABEL=ANSWER says otherwise.")
    unread = [v for v in meant if v not in read and meant[v] and v not in MISSING]
    if codes := [v for v in unread if is_code(v, answers) or not (read or is_failure(v))]:
        raise Refusal(
            f"“{column.heading}” has the label {shortened(codes[0])}, but the answers are: "
            f"{', '.join(answers)}. Say which it is, as in --read {codes[0]}=ANSWER."
        )
    return read


def check_labels(column: Column) -> None:
    if not column.can_hold_labels:
        state = (
            f"has over {MOST_VALUES} different values"
            if column.values
            else "has no label in any row that is kept"
        )
        raise Refusal(f"The column “{column.heading}” {state}, so it cannot be the labels.")


def _model_names(options: TableOptions, questions: Sequence[Question]) -> tuple[str, ...]:
    runs = max(len(question.models) for question in questions)
    if surplus := options.model_names[runs:]:
        raise Refusal(
            f"--model {shortened(surplus[0])} goes with no column of labels. "
            "Name each model’s column with --label, in the same order."
        )
    return tuple(options.model_names)


def _told(
    columns: Iterable[Column], readings: Mapping[str, str], notes: list[str]
) -> dict[str, str]:
    """The PI's readings, under each spelling that the table has: 1 may be written 1.0 there."""
    told = known_readings({value for column in columns for value in column.values}, readings)
    for label in readings:
        if bare(label) not in map(bare, told):
            notes.append(f"No column has the label {shortened(label)}, which --read names.")
    return told


def _by_question(options: Iterable[str], named: Collection[str] = ()) -> dict[str, list[str]]:
    """In “Is x=4?”, what comes before the sign is no Q, as it is neither one word nor `named`."""
    found: dict[str, list[str]] = {}
    for option in options:
        name, sign, rest = map(str.strip, option.partition("="))
        if not (sign and (name in named or re.fullmatch(r"[\w-]+", name))):
            name, rest = FIRST_QUESTION, option.strip()
        found.setdefault(name, []).append(rest)
    return found


def _answers(
    name: str,
    columns: list[Column],
    typed: str,
    told: Mapping[str, str],
    texts: list[str],
    notes: list[str],
) -> tuple[Kind, list[str]]:
    for column in columns:
        check_labels(column)
    if typed:
        is_scale = "<" in typed and "," not in typed
        lines = typed.replace("<" if is_scale else ",", "\n")
        listed = list(typed_answers(Kind.CHOICE, lines, typed.split(",")))
        is_yes_no = sorted(map(str.casefold, listed)) == ["no", "yes"]
        kind = Kind.YES_NO if is_yes_no else Kind.ORDINAL if is_scale else Kind.CHOICE
        return kind, names_of(kind, listed)
    if not columns:
        notes.append(f"No answers were given for “{name}”. --answers lists others than Yes and No.")
        return Kind.YES_NO, names_of(Kind.YES_NO, [])
    kind, listed = shared_answers(columns, told, texts)
    if len(listed) < 2:
        raise Refusal(
            f"“{columns[0].heading}” has fewer than two different labels. "
            "List the possible answers, as in --answers good,bad."
        )
    first = likely_readings([told.get(v, v) for v in columns[0].values], kind, listed).values()
    for answer in listed:
        if is_failure(answer) or (answer not in first and kind != Kind.YES_NO):
            why = "looks like a failure" if answer in first else f"is not in “{columns[0].heading}”"
            notes.append(
                f"“{answer}” {why}, and was kept as an answer. "
                f"With --read {answer}= it counts as no label."
            )
    typed_answers(kind, "\n".join(listed), listed)  # Refuses too many, or one that is too long.
    return kind, listed


def _about(question: Question) -> list[str]:
    joint = " < " if question.kind == Kind.ORDINAL else ", "
    notes = [f"The answers to {question.name}: {joint.join(question.answers)}."]
    if question.sides:
        named = (f"“{a}” names {h}" for a, h in zip(question.sides, question.compares, strict=True))
        notes.append(f"Two texts stand side by side: {', and '.join(named)}.")
    elif question.compares:
        first, second = question.compares
        notes.append(
            f"{first} and {second} stand side by side, always in that order. To have it drawn at "
            f"random, say which answer names each: --compare {first}=ANSWER,{second}=ANSWER."
        )
    return notes
