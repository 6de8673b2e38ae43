"""A study's judgements as judgement tables: those behind the figures, and those left out."""

from annotation.exports.layout import JUDGEMENTS, UNCOUNTED, Options
from annotation.exports.sheets import Marks, Row, Sheet
from annotation.models import Judgement, Study
from annotation.stats.tables import INDEPENDENT, JudgementRow, StudyTables
from annotation.studies.cells import value_as_cell
from annotation.studies.redacting import renamed
from pipeline.schemes.answers import to_cell

_COLUMNS: dict[str, type] = {
    "protocol": str,
    "module": str,
    "paper": str,
    "index": int,
    "annotator": str,
    "value": str,
    "correction": str,
    "round": int,
    "seats": int,
    "blind": bool,
}


def judgement_sheets(study: Study, tables: StudyTables, options: Options) -> list[Sheet]:
    """The first imports again as it is. The second is there only if it has rows."""
    marks, items = Marks(study), {item.key: item for item in tables.items}
    comments = _comments(study, options) if options.comments else {}
    has_order = any(given.is_swapped is not None for given in tables.judgements)
    counted: list[Row] = []
    uncounted: list[Row] = []
    for given in sorted(tables.judgements, key=_order):
        item = items[given.item]
        comment = comments.get((item.id, given.protocol, given.round, given.annotator))
        row = [
            given.protocol,
            *given.item,
            given.annotator,
            value_as_cell(tables.scheme.module(item.module), given.value),
            to_cell(given.correction) or None,
            given.round,
            item.seats.get(given.protocol),
            given.is_blind,
            *([given.is_swapped] if has_order else []),
            *([comment] if options.comments else []),
            *marks.of(item.paper, item.module),
        ]
        if item.is_catch or given.annotator in tables.excluded:
            trial = "attention check" if given.protocol == INDEPENDENT else "catch trial"
            why = trial if item.is_catch else "excluded annotator"
            uncounted.append([why, to_cell(item.answer) or None, *row])
        else:
            counted.append(row)
    columns = _COLUMNS | ({"swapped": bool} if has_order else {})
    columns |= ({"comment": str} if options.comments else {}) | marks.columns
    sheets = [Sheet(JUDGEMENTS, columns, len(counted), lambda: counted)]
    if uncounted:
        explained = {"left_out_as": str, "model_answer": str, **columns}
        sheets.append(Sheet(UNCOUNTED, explained, len(uncounted), lambda: uncounted))
    return sheets


def _order(given: JudgementRow) -> tuple[object, ...]:
    return given.protocol, given.round, given.item, len(given.annotator), given.annotator


def _comments(study: Study, options: Options) -> dict[tuple[int, str, int, str], str]:
    people = study.participants.select_related("account")
    names = {p.pk: p.account.username if options.names else p.pseudonym for p in people}
    # Workers often sign a comment with their id.
    ids = {p.pk: {p.account: names[p.pk]} for p in people if p.account.is_crowd}
    commented = Judgement.objects.filter(
        assignment__batch__participant__in=list(names), is_current=True
    ).exclude(comment="")
    return {
        (item, protocol, round, names[who]): renamed(comment, ids.get(who, {}))
        for item, protocol, round, who, comment in commented.values_list(
            "assignment__item_id",
            "assignment__protocol",
            "assignment__round",
            "assignment__batch__participant_id",
            "comment",
        )
    }
