"""Practice items as a table, which a PI can download, edit and bring back."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from annotation.models import PracticeItem, Study
from annotation.onboarding.practice import Drafter, add_practice, identity, typed_texts
from annotation.studies.cells import field_column
from nlpgen_site.errors import Refusal
from nlpgen_site.models import Account
from pipeline.readers.tables import Row, open_table
from pipeline.schemes.answers import to_cell
from pipeline.schemes.module import Answer

REQUIRED, OPTIONAL = ("module", "sentence", "answer", "explanation"), ("context", "heading")
PRACTICE_HEADER = (*REQUIRED, *OPTIONAL)
MOST_ROWS = 2000


def practice_header(study: Study) -> tuple[str, ...]:
    scheme = study.scheme
    fields = [field_column(field.name) for field in scheme.fields]
    if any(name not in scheme.fields_by_name for m in scheme.modules for name in m.reads):
        return (*PRACTICE_HEADER, *fields)
    return ("module", *fields, "answer", "explanation")


def practice_rows(study: Study) -> Iterator[tuple[str, ...]]:
    header = practice_header(study)
    for item in study.practice_items.order_by("pk"):
        own = {
            "module": item.module,
            "answer": to_cell(item.answer),
            "explanation": item.explanation,
        }
        cells = own | typed_texts(item)
        yield tuple(cells.get(column, "") for column in header)


def import_practice(study: Study, path: Path, replacing: bool, by: Account | None) -> int:
    """One bad row refuses the whole table."""
    scheme, header, drafter = study.scheme, practice_header(study), Drafter(study)
    table = open_table(path, [column for column in header if column not in OPTIONAL], OPTIONAL)
    shipped = {
        (
            p.module,
            scheme.whole_text(scheme.module(p.module), scheme.practice_inputs(p)),
            to_cell(p.answer),
        )
        for p in scheme.practice
    }
    drafts: list[PracticeItem] = []
    first_of: dict[tuple[str, str], tuple[int, Answer]] = {}
    for row in table:
        if len(drafts) == MOST_ROWS:
            raise Refusal(f"{table.name} has more than {MOST_ROWS:,} practice items.")
        draft = _draft(drafter, row, header)
        number, answer = first_of.setdefault(identity(draft), (row.number, draft.answer))
        if answer != draft.answer:
            raise row.refuse(f"Row {number} has the same text, with another answer.")
        # A trip through a spreadsheet does not make the scheme's items a person's work.
        draft.is_model_labelled = (draft.module, draft.text, to_cell(draft.answer)) in shipped
        drafts.append(draft)
    if not drafts:
        raise Refusal(f"{table.name} has no rows.")
    return add_practice(study, drafts, by, replacing)


def _draft(drafter: Drafter, row: Row, header: Sequence[str]) -> PracticeItem:
    is_of_fields = bool(drafter.study.scheme.fields)
    typed = {column: row.indented(column) for column in header}
    typed |= {c: row.filled(c) for c in REQUIRED if not (is_of_fields and c == "sentence")}
    try:
        return drafter.draft_typed(drafter.module_called(typed["module"]), typed)
    except Refusal as refusal:
        raise row.refuse(str(refusal)) from None
