"""Between a table's upload and its import: where the PI says which column is which."""

import secrets
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from difflib import get_close_matches
from itertools import islice
from pathlib import Path
from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.module_loading import import_string

from nlpgen_site.access import account_of, pi_only
from nlpgen_site.encodings import reading_as
from nlpgen_site.errors import Refusal
from nlpgen_site.jobs import Outcome, start_job
from pipeline.readers.tables import Table, open_table
from pipeline.readers.tables.cells import column_key

ROWS_SHOWN = 5
USUAL_NAMES = {
    "paper": ("paperid", "doc", "docid", "document", "file", "filename", "article"),
    "index": ("idx", "position", "sentenceindex", "sentenceid", "sentid"),
    "section": ("heading", "sectionname", "sectiontitle"),
    "text": ("sentence", "sentencetext"),
    "citations": ("citationcount", "citedby", "cites"),
}


@dataclass
class Columns:
    """What an import wants of the table at `path`."""

    path: str
    required: Sequence[str]
    expected: Sequence[str] = ()
    """Not needed, but asked about if one is absent while the table has columns to spare."""
    optional: Sequence[str] = ()
    """Recognised, but never asked about."""

    def open(self, encoding: str | None) -> Table:
        with reading_as(encoding):
            return open_table(self.path, optional=[*self.required, *self.expected, *self.optional])

    def are_recognised(self, encoding: str | None) -> bool:
        table = self.open(encoding)
        found = set(table.columns)
        return found >= set(self.required) and (found >= set(self.expected) or not table.spare)


def start_import(
    request: HttpRequest,
    title: str,
    work: Callable[..., Outcome],
    columns: Columns | None,
    **arguments: Any,
) -> HttpResponse:
    """Starts `work(progress, mapping=…, **arguments)`, after a preview if the columns need one."""
    if columns is None or columns.are_recognised(arguments.get("encoding")):
        return redirect(start_job(title, work, account_of(request), mapping=None, **arguments))
    token = secrets.token_hex(8)
    request.session[f"columns:{token}"] = {
        "title": title,
        "work": f"{work.__module__}.{work.__name__}",
        "columns": asdict(columns),
        "arguments": arguments,
        "back": request.path,
    }
    return redirect("map_columns", token)


class MappingForm(forms.Form):
    def __init__(self, data: Any, columns: Columns, headings: list[str]) -> None:
        super().__init__(data)
        spare = [h for h in headings if h not in (*columns.required, *columns.expected)]
        for column in dict.fromkeys((*columns.required, *columns.expected)):
            is_required = column in columns.required
            blank = "Choose a column" if is_required else "Not in this table"
            self.fields[column] = forms.ChoiceField(
                label=column if is_required else f"{column} (optional)",
                choices=[("", blank), *zip(headings, headings, strict=True)],
                required=is_required,
                initial=column if column in headings else _likeliest(column, spare),
            )

    def clean(self) -> None:
        used: dict[str, str] = {}
        for column, heading in list(self.cleaned_data.items()):
            if heading and used.setdefault(heading, column) != column:
                self.add_error(column, f"“{heading}” is already chosen for {used[heading]}.")


def _likeliest(column: str, headings: list[str]) -> str:
    """A suggestion only: the PI sees it before anything is read."""
    by_key = {column_key(heading): heading for heading in headings}
    usual = [key for key in USUAL_NAMES.get(column, ()) if key in by_key]
    found = usual or get_close_matches(column_key(column), by_key, 1, 0.9)
    return by_key[found[0]] if found else ""


@pi_only
def map_columns(request: HttpRequest, token: str) -> HttpResponse:
    key = f"columns:{token}"
    if not (waiting := request.session.get(key)):
        raise Refusal("This import has already started, or has expired. Upload the table again.")
    columns = Columns(**waiting["columns"])
    table = columns.open(waiting["arguments"].get("encoding"))
    form = MappingForm(request.POST or None, columns, table.columns)
    if form.is_valid():
        del request.session[key]
        arguments = waiting["arguments"] | {"mapping": form.cleaned_data}
        work = import_string(waiting["work"])
        return redirect(start_job(waiting["title"], work, account_of(request), **arguments))
    context = {
        "title": waiting["title"],
        "form": form,
        "file": Path(columns.path).name,
        "headings": table.columns,
        "rows": [[row[column] for column in table.columns] for row in islice(table, ROWS_SHOWN)],
        "back": waiting["back"],
    }
    return render(request, "imports/columns.html", context)
