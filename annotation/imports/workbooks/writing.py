"""One batch as a workbook. It holds what the judging screen would be sent, and no more."""

import math
from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from openpyxl import Workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.styles import Alignment, Border, Font, PatternFill, Side
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.datavalidation import DataValidation

from annotation.imports.workbooks import columns
from annotation.imports.workbooks.instructions import ITEMS_SHEET, instruction_lines
from annotation.judging.controls import needs_correction
from annotation.judging.next_items import paper_around
from annotation.models import Assignment, Batch, Judgement, Protocol, Study
from annotation.studies.cells import answer_in_words, value_in_words
from annotation.studies.sides import mirrored, named_answer, seen_inputs
from nlpgen_site.markup import direction
from pipeline.schemes.module import SURROUNDINGS, Kind, Module
from pipeline.schemes.scheme import Format, Scheme
from pipeline.tables import text_cell

LONGEST_INLINE_LIST = 255
POINTS_A_LINE, TALLEST_ROW = 15, 409
_WRAPPED = Alignment(wrap_text=True, vertical="top")
_BOLD, _MUTED = Font(name="Calibri", bold=True), Font(name="Calibri", color="5A5F6B")
_RIGHT_TO_LEFT = Alignment(wrap_text=True, vertical="top", horizontal="right", readingOrder=2)
_CODE = Font(name="Consolas", size=9)
_TO_FILL = PatternFill("solid", fgColor="FDF6E3")
_RULED = Border(left=Side("thin", color="C8C8C0"), bottom=Side("thin", color="C8C8C0"))
Widths = dict[str, int]
"""By heading."""


def write_workbook(path: Path, batch: Batch, seats: Sequence[Assignment]) -> None:
    module = batch.study.scheme.module(batch.module)
    workbook = Workbook(write_only=True)
    first = _sheet(workbook, "Instructions", [110])
    for number, (text, is_heading) in enumerate(instruction_lines(batch, module), 1):
        cell = _cell(first, text, _BOLD if is_heading else None)
        first.row_dimensions[number].height = _height([text], [110]) + 12 * is_heading
        cell.alignment = Alignment(wrap_text=True, vertical="bottom" if is_heading else "top")
        first.append([cell])
    _items(workbook, batch, module, seats)
    if batch.study.design == Study.Design.PAPERS:
        _papers(workbook, seats)
    workbook.save(path)


def _items(workbook: Workbook, batch: Batch, module: Module, seats: Sequence[Assignment]) -> None:
    shown, to_fill = _shown_columns(batch, module), _answer_columns(module, batch.protocol)
    widths = list((shown | to_fill).values())
    sheet = _sheet(workbook, ITEMS_SHEET, widths)
    sheet.freeze_panes = "A2"
    sheet.auto_filter.ref = f"A1:{get_column_letter(len(widths))}{len(seats) + 1}"
    for place, choices in enumerate(_choices(module, batch.protocol), len(shown) + 1):
        letter = get_column_letter(place)
        _drop_down(workbook, sheet, f"{letter}2:{letter}{len(seats) + 1}", choices)
    sheet.row_dimensions[1].height = _height([*shown, *to_fill], widths)
    sheet.append([_cell(sheet, heading, _BOLD) for heading in (*shown, *to_fill)])
    current = Judgement.objects.filter(assignment__batch=batch, is_current=True)
    earlier = {judgement.assignment_id: judgement for judgement in current}
    fonts = _fonts(batch.study.scheme, module)
    for number, seat in enumerate(seats, 2):
        texts, own = _shown(batch, module, seat), _own(module, seat, earlier.get(seat.pk))
        answers = [_cell(sheet, text) for text in own]
        for cell in answers:
            # As text, so that what is typed becomes neither a formula nor a date.
            cell.fill, cell.border, cell.number_format = _TO_FILL, _RULED, "@"
        sheet.row_dimensions[number].height = _height([*texts, *own], widths)
        sheet.append([*map(_cell, [sheet] * len(texts), texts, map(fonts.get, shown)), *answers])


def _fonts(scheme: Scheme, module: Module) -> dict[str, Font]:
    """By heading."""
    fonts = dict.fromkeys((columns.ID, columns.PAPER), _MUTED)
    code = {field.name for field in scheme.fields if field.format is Format.CODE}
    for name, heading in columns.input_headings(scheme, module).items():
        if name in SURROUNDINGS or name in code:
            fonts[heading] = _CODE if name in code else _MUTED
    return fonts


def _shown_columns(batch: Batch, module: Module) -> Widths:
    widths = {columns.ID: 12}
    if batch.study.design == Study.Design.PAPERS:
        widths[columns.PAPER] = 16
    is_verifying = batch.protocol == Protocol.VERIFICATION
    for name, heading in columns.input_headings(batch.study.scheme, module).items():
        widths[heading] = 20 if name == "heading" else 38 if is_verifying else 56
    if is_verifying:
        answer = f"{columns.MODEL_ANSWER}: {module.question}"
        widths |= {answer: 20 if module.is_categorical else 38, columns.REASONING: 44}
    return widths


def _shown(batch: Batch, module: Module, seat: Assignment) -> list[str]:
    item, texts = seat.item, [columns.row_id(batch.participant, seat.key)]
    if batch.study.design == Study.Design.PAPERS:
        texts.append(item.sentence.paper.name)
    inputs = seen_inputs(module, seat)
    texts += [inputs[name] for name in columns.input_headings(batch.study.scheme, module)]
    if batch.protocol == Protocol.VERIFICATION:
        put = (
            partial(named_answer, batch.study.scheme) if module.is_categorical else answer_in_words
        )
        texts += [put(module, item.answer), item.reasoning]
    return texts


def _answer_columns(module: Module, protocol: str) -> Widths:
    if protocol == Protocol.VERIFICATION:
        widths = {f"{columns.ANSWER}: is the model correct?": 18}
    else:
        widths = {f"{columns.ANSWER}: {module.question}"[:190]: 28 if module.options else 56}
    if needs_correction(module, protocol):
        widths[columns.CORRECTION] = 18
    return widths | {columns.COMMENT: 28}


def _own(module: Module, seat: Assignment, judgement: Judgement | None) -> list[str]:
    """What they have already said, in the browser or an earlier workbook."""
    protocol, value, correction, comment = seat.protocol, "", "", ""
    if judgement:
        seen = mirrored(module, seat.is_swapped, judgement.value)
        value, comment = value_in_words(module, protocol, seen), judgement.comment
        correction = answer_in_words(module, judgement.correction)
    return [value, correction, comment] if needs_correction(module, protocol) else [value, comment]


def _choices(module: Module, protocol: str) -> list[list[str]]:
    """For the answer's column, and then the correction's."""
    if protocol == Protocol.INDEPENDENT and module.kind in (Kind.TEXT, Kind.FRAGMENTS):
        return []
    values = (True, False) if protocol == Protocol.VERIFICATION else module.values
    answers = [value_in_words(module, protocol, value) for value in (*values, None)]
    corrections = [option.name for option in module.options]
    return [answers, corrections] if needs_correction(module, protocol) else [answers]


def _drop_down(workbook: Workbook, sheet: Any, cells: str, choices: list[str]) -> None:
    source = f'"{",".join(choices)}"'
    if len(source) > LONGEST_INLINE_LIST or not "".join(choices).replace(" ", "").isalnum():
        listing = _sheet(workbook, "Answers", [60])
        for choice in choices:
            listing.append([_cell(listing, choice)])
        source = f"{listing.title}!$A$1:$A${len(choices)}"
    rule = DataValidation("list", source, sqref=cells, allow_blank=True, showErrorMessage=True)
    rule.errorTitle, rule.error = "Not an answer", "Choose one from the list."
    sheet.data_validations.append(rule)


def _papers(workbook: Workbook, seats: Sequence[Assignment]) -> None:
    sheet = _sheet(workbook, "Papers", [16, 30, 110])
    sheet.append([_cell(sheet, name, _BOLD) for name in (columns.PAPER, "Section", "Text")])
    for name, seat in {seat.item.sentence.paper.name: seat for seat in seats}.items():
        for found in paper_around(seat):
            sheet.append([_cell(sheet, text) for text in (name, found["heading"], found["text"])])


def _sheet(workbook: Workbook, title: str, widths: Iterable[int]) -> Any:
    sheet = workbook.create_sheet(title)
    for place, width in enumerate(widths, 1):
        sheet.column_dimensions[get_column_letter(place)].width = width
    return sheet


def _cell(sheet: Any, text: str, font: Font | None = None) -> Any:
    cell = text_cell(sheet, text) if text else WriteOnlyCell(sheet)
    cell.alignment = _RIGHT_TO_LEFT if direction(text) == "rtl" else _WRAPPED
    if font:
        cell.font = font
    return cell


def _height(texts: Sequence[str], widths: Sequence[int]) -> float:
    """Not every spreadsheet fits a row to its wrapped text when the file is opened."""
    lines = max(
        sum(math.ceil(len(line) / width) or 1 for line in text.split("\n"))
        for text, width in zip(texts, widths, strict=True)
    )
    return min(TALLEST_ROW, POINTS_A_LINE * lines + 4)
