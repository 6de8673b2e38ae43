"""Practice items as a table, which a PI can download, edit and bring back."""

from collections.abc import Iterator
from pathlib import Path

from annotation.models import PracticeItem, Study
from annotation.onboarding.practice import Drafter, add_practice, identity
from annotation.studies.cells import typed_answer
from nlpgen_site.errors import Refusal
from nlpgen_site.models import Account
from pipeline.readers.tables import Row, open_table
from pipeline.schemes.answers import to_cell
from pipeline.schemes.module import Answer
from pipeline.schemes.scheme import Practice

REQUIRED, OPTIONAL = ("module", "sentence", "answer", "explanation"), ("context", "heading")
PRACTICE_HEADER = (*REQUIRED, *OPTIONAL)
MOST_ROWS = 2000


def practice_rows(study: Study) -> Iterator[tuple[str, ...]]:
    for item in study.practice_items.order_by("pk"):
        around = (item.inputs.get(name, "") for name in OPTIONAL)
        yield item.module, item.text, to_cell(item.answer), item.explanation, *around


def import_practice(study: Study, path: Path, replacing: bool, by: Account | None) -> int:
    """One bad row refuses the whole table."""
    table, drafter = open_table(path, REQUIRED, OPTIONAL), Drafter(study)
    shipped = {(p.module, p.sentence, to_cell(p.answer)) for p in study.scheme.practice}
    drafts: list[PracticeItem] = []
    first_of: dict[tuple[str, str], tuple[int, Answer]] = {}
    for row in table:
        if len(drafts) == MOST_ROWS:
            raise Refusal(f"{table.name} has more than {MOST_ROWS:,} practice items.")
        draft = _draft(drafter, row)
        number, answer = first_of.setdefault(identity(draft), (row.number, draft.answer))
        if answer != draft.answer:
            raise row.refuse(f"Row {number} has the same sentence, with another answer.")
        # A trip through a spreadsheet does not make the scheme's items a person's work.
        draft.is_model_labelled = (draft.module, row["sentence"], to_cell(draft.answer)) in shipped
        drafts.append(draft)
    if not drafts:
        raise Refusal(f"{table.name} has no rows.")
    return add_practice(study, drafts, by, replacing)


def _draft(drafter: Drafter, row: Row) -> PracticeItem:
    name, sentence, cell, explanation = map(row.filled, REQUIRED)
    try:
        module = drafter.module_called(name)
        given = Practice(
            module=module.name,
            sentence=sentence,
            context=row["context"],
            answer=typed_answer(module, cell, sentence),
            explanation=explanation,
        )
        return drafter.draft(given, row["heading"])
    except Refusal as refusal:
        raise row.refuse(str(refusal)) from None
