"""Puts an exhibit's corrected twin before it, for the rows that a study supports."""

from collections.abc import Sequence
from dataclasses import replace

from pipeline.analysis.audit import Corrected
from pipeline.analysis.context import Context, sentences
from pipeline.analysis.findings import Slice
from pipeline.analysis.tables import Basis, Sheet

SPLITS = ("section", "venue", "year", "track")


def corrected(context: Context, module: str, split: Sequence[str]) -> Corrected:
    audit = context.audit
    return audit.corrected(module, tuple(split)) if audit and audit.corrected else Corrected()


def corrected_slices(context: Context, slices: Sequence[Slice]) -> tuple[list[Slice], list[str]]:
    """Those with enough judged items, and what must be said of them."""
    stand_in, supported = context.findings.categories.stand_in, []
    splits = [tuple(key for key in SPLITS if key in found.keys) for found in slices]
    each = {s: corrected(context, stand_in.name if stand_in else "", s) for s in set(splits)}
    for found, split in zip(slices, splits, strict=True):
        if shares := each[split].shares.get(tuple(found.keys[key] for key in split)):
            supported.append(replace(found, shares=shares))
    return supported, [caution for found in each.values() for caution in found.cautions]


def as_corrected(sheet: Sheet, what: str, cautions: Sequence[str], is_whole: bool) -> Sheet:
    caption = sentences(
        f"Per cent of {what}, as people would label them, with 95% intervals for this corpus.",
        "" if is_whole else "What has too few judged items is left out.",
        *dict.fromkeys(cautions),
    )
    return replace(
        sheet,
        name=f"{sheet.name}-corrected",
        title=f"{sheet.title}, corrected",
        caption=caption,
        columns=[replace(column, note="") for column in sheet.columns],
        # No search lists the sentences that people would give a label.
        rows=[[replace(cell, filters=None) for cell in row] for row in sheet.rows],
        basis=Basis.CORRECTED,
    )
