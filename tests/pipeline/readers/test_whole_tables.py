import json

import pandas as pd
import pytest

from nlpgen_site.errors import Refusal
from pipeline.readers.tables import json_lines, open_table, open_whole

TASKS = [
    {"id": 7, "data": {"text": "Cold soup."}, "tokens": [{"n": n} for n in range(20)], "said": []},
    {"id": 8, "data": {"text": "Fresh ] bread, {.", "lang": "en"}, "said": [{"choices": ["good"]}]},
]


def rows_of(table):
    return [{heading: row[heading] for heading in table.columns} for row in table]


def written(tmp_path, content):
    (tmp_path / "a.txt").write_text(content)
    return tmp_path / "a.txt"


@pytest.mark.parametrize("form", ["lines", "list", "parquet"])
def test_nested_keys_are_columns(tmp_path, monkeypatch, form):
    monkeypatch.setattr(json_lines, "_BLOCK", 7)
    path = written(tmp_path, json.dumps(TASKS, indent=2) + "\n")
    if form == "lines":
        path.write_text("\n".join(map(json.dumps, TASKS)))
    elif form == "parquet":
        pd.DataFrame(TASKS).to_parquet(path)
    first, second = rows_of(open_whole(path))
    assert second == {
        "id": "8",
        "data.text": "Fresh ] bread, {.",
        "data.lang": "en",
        "tokens": "",
        "said.0.choices": '["good"]',
    }
    assert len(json.loads(first["tokens"])) == 20
    assert rows_of(open_table(path, ["said"]))[1]["said"] == '[{"choices": ["good"]}]'


def test_parquet_gives_numbers_and_gaps_as_a_sheet_shows_them(tmp_path):
    pd.DataFrame({"n": [1.0, None, 0.25], "t": ["nan", "x", None]}).to_parquet(tmp_path / "a")
    cells = [list(row.values()) for row in rows_of(open_whole(tmp_path / "a"))]
    assert cells == [["1", "nan"], ["", "x"], ["0.25", ""]]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("text,label,label\nA.,x,y", "2 columns are called “label”"),
        ("The tea was cold,bad\nIt was hot,good\nIt was dry,bad", "first row of a.txt looks like"),
    ],
)
def test_a_doubtful_header_is_refused(tmp_path, content, message):
    with pytest.raises(Refusal, match=message):
        open_whole(written(tmp_path, content))


@pytest.mark.parametrize(
    ("content", "columns", "note"),
    [
        (",text,label\n0,A.,x\n1,B.,y", ["Column 1", "text", "label"], "has no heading"),
        ("Results\ntext,label,n\nA.,x,1\nB.,y,2", ["text", "label", "n"], "above it was not read"),
        ("Cold tea.,bad\nHot tea.,good", ["Cold tea.", "bad"], "may be data"),
        ("text,toxic\nA.,toxic\nB.,clean", ["text", "toxic"], ""),
        ('text\tlabel\n"if x:\n\ty\n\tz"\tgood', ["text", "label"], ""),
    ],
)
def test_what_is_assumed_is_said(tmp_path, content, columns, note):
    table = open_whole(written(tmp_path, content))
    assert list(rows_of(table)[0]) == columns
    assert [note in said for said in table.notes] == [True] * bool(note)
