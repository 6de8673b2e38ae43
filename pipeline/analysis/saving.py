"""Every table and chart of an analysis, as files in a folder."""

from dataclasses import replace
from pathlib import Path

from django.utils.text import slugify

from pipeline.analysis.chart_files import chart_file
from pipeline.analysis.context import Context
from pipeline.analysis.formats import csv_table, latex_tables
from pipeline.analysis.pages.topics import TOPICS
from pipeline.analysis.tables import Page
from pipeline.tables import write_csv


def save_exhibits(context: Context, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for topic in TOPICS.values():
        page = topic.page(context)
        _save(context, page, folder)
        for number, venue in enumerate(page.venues, 1):
            narrowed = replace(context, venue=venue)
            _save(narrowed, topic.page(narrowed), folder, f"-{number}-{slugify(venue)[:40]}")


def _save(context: Context, page: Page, folder: Path, suffix: str = "") -> None:
    for sheet in page.sheets:
        sheet = replace(sheet, name=sheet.name + suffix)
        write_csv(folder / f"{sheet.name}.csv", *csv_table(context, sheet))
        (folder / f"{sheet.name}.tex").write_text(latex_tables(context, sheet), encoding="utf-8")
    for plot in page.plots:
        for format in ("svg", "pdf"):
            (folder / f"{plot.name}{suffix}.{format}").write_bytes(
                chart_file(context, plot, format)
            )
