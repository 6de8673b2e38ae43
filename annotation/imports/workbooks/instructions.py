"""What an annotator reads before a workbook's items."""

from collections.abc import Iterator

from markdown_it import MarkdownIt

from annotation.imports.workbooks.columns import ANSWER, COMMENT, CORRECTION, ID
from annotation.judging.controls import needs_correction
from annotation.models import Batch, Protocol
from annotation.studies.cells import CORRECT, INCORRECT, value_in_words
from annotation.studies.fragment_notation import written
from annotation.studies.sides import named_answer
from pipeline.schemes.module import Kind, Module

Line = tuple[str, bool]
"""Its text, and whether it is a heading."""
ITEMS_SHEET = "Items"


def instruction_lines(batch: Batch, module: Module) -> Iterator[Line]:
    yield module.title, True
    again = f", round {batch.round}" if batch.round > 1 else ""
    yield f"For {batch.participant}: {batch.size:,} items of “{batch.study}”{again}.", False
    if batch.protocol == Protocol.VERIFICATION and (run := batch.study.run):
        is_by_rules = run.is_baseline or module.name in run.settings.get("rule_modules", [])
        if is_by_rules:
            yield "The answers to check come from the rule baseline, not a language model.", False
    yield "What to do", True
    yield from ((step, False) for step in _steps(module, batch.protocol))
    yield module.question, True
    yield from ((named_answer(batch.study.scheme, module, value), False) for value in module.values)
    yield "Instructions", True
    yield from _plain(module.instructions)


def _steps(module: Module, protocol: str) -> Iterator[str]:
    where = f"On the sheet {ITEMS_SHEET}, fill in “{ANSWER}” on every row"
    if protocol == Protocol.VERIFICATION:
        yield f"{where}. Read the model’s answer, and choose {CORRECT} or {INCORRECT}."
    elif module.is_categorical:
        yield f"{where}, from its drop-down list. Work on your own."
    else:
        yield f"{where}, by typing or pasting. Work on your own."
    if needs_correction(module, protocol):
        yield f"Where you choose {INCORRECT}, give the right answer under “{CORRECTION}”."
    if module.kind is Kind.FRAGMENTS:
        yield from _notation(module, protocol)
    cannot = value_in_words(module, protocol, None)
    yield f"If an item cannot be judged, answer “{cannot}” and say why under “{COMMENT}”."
    yield f"You may filter or sort whole rows. Leave the {ID} column and the headings as they are."
    yield "Save it as .xlsx and send it back, finished or not. A finished one hands the batch in."


def _notation(module: Module, protocol: str) -> Iterator[str]:
    tags = {d.name: d.default or d.options[0].name for d in module.dimensions}
    example = written(module, [{"text": text, **tags} for text in ("The first part,", "the rest.")])
    verb = "The model’s answer has" if protocol == Protocol.VERIFICATION else "Copy in"
    yield f"{verb} the whole sentence, with each fragment’s tags in braces after it:\n{example}"
    for dimension in module.dimensions:
        options = "; ".join(
            f"{o.name} ({o.words})" if o.words else o.name for o in dimension.options
        )
        how_many = "one or more, with commas between" if dimension.multiple else "one"
        default = f" Left out, it is {dimension.default}." if dimension.default else ""
        yield f"{dimension.name} takes {how_many}: {options}.{default}"


def _plain(markdown: str) -> Iterator[Line]:
    """A line for each paragraph, list item and table row, without the markup."""
    start, is_heading = "", False
    row: list[str] | None = None
    for token in MarkdownIt("commonmark", {"html": False}).enable("table").parse(markdown):
        if token.type == "list_item_open":
            start = f"{token.info}. " if token.info else "• "
        elif token.type in ("heading_open", "heading_close"):
            is_heading = token.type == "heading_open"
        elif token.type == "tr_open":
            row = []
        elif token.type == "tr_close":
            yield "  |  ".join(row or []), False
            row = None
        elif token.content:
            pieces = token.children or [token]
            text = "".join(" " if p.type.endswith("break") else p.content for p in pieces)
            if row is None:
                is_bold = not start and token.content == f"**{text}**"
                yield start + text, is_heading or is_bold
                start = ""
            else:
                row.append(text)
