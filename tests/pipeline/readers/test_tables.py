import csv
import io
import json
import random

import openpyxl
import pytest

from nlpgen_site.errors import Refusal
from pipeline.readers.tables import open_table
from pipeline.tables import write_csv
from tests.papers import write, write_zip

COLUMNS = ["paper", "index", "text"]
AWKWARD = [
    *("007", "2020.10", "1e5", "NA", "null", "TRUE", "naïve", "“so”", "it’s", "€5", "a–b"),
    *('"', '""', ",", ";", "\t", "\n", "|", "'", "\\", "#", "{", "x=1", "word"),
]


def read(path, **options):
    rows = open_table(path, COLUMNS, **options)
    return [(row["paper"], row.integer("index"), row["text"]) for row in rows]


def made_up_rows(chance):
    def text():
        return " ".join(chance.choices(AWKWARD, k=chance.randint(1, 6))).strip() or "word"

    return [(chance.choice(AWKWARD[:7]), index, text()) for index in range(chance.randint(1, 8))]


def as_people_keep_it(rows, chance):
    header = [chance.choice([name, name.upper(), f" {name.title()} "]) for name in COLUMNS]
    grid = [header] + [[p, chance.choice([index, f"{index}.0"]), t] for p, index, t in rows]
    order = chance.sample([0, 1, 2, None], 4)
    grid = [["" if place is None else row[place] for place in order] for row in grid]
    for _ in range(chance.randint(0, 2)):
        grid.insert(chance.randint(0, len(grid)), chance.choice([[], [""] * 4]))
    return chance.choice([[], [["Sentences, May; by hand"]], [["Paper"], []]]) + grid


@pytest.mark.parametrize("seed", range(5))
def test_any_way_of_saving_text_gives_the_same_rows(tmp_path, seed):
    chance = random.Random(seed)
    for _ in range(60):
        rows, text = made_up_rows(chance), io.StringIO()
        quoting = chance.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
        writer = csv.writer(text, delimiter=chance.choice(",;\t"), quoting=quoting)
        writer.writerows(as_people_keep_it(rows, chance))
        saved = text.getvalue().replace("\r\n", chance.choice(["\r\n", "\n", "\r"]))
        encoding = chance.choice(["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
        assert read(write(tmp_path / "table", saved.encode(encoding))) == rows, (encoding, saved)


@pytest.mark.parametrize("seed", range(10))
def test_workbooks_and_json_lines_give_the_same_rows(tmp_path, seed):
    chance = random.Random(seed)
    rows, workbook = made_up_rows(chance), openpyxl.Workbook()
    workbook.active.append(["Notes on the next sheet"])
    sheet = workbook.create_sheet()
    for row in as_people_keep_it(rows, chance):
        sheet.append(row)
    workbook.save(tmp_path / "book")
    lines = "\n".join(json.dumps(dict(zip(COLUMNS, row, strict=True))) for row in rows)
    assert read(tmp_path / "book") == read(write(tmp_path / "lines", lines)) == rows


def test_numbers_that_are_ids_stay_as_written(tmp_path):
    lines = write(tmp_path / "a.jsonl", '{"paper": 2020.10, "index": 3.0, "text": "NA"}')
    workbook = openpyxl.Workbook()
    for row in (COLUMNS, [2020.1, 3.0, "NA"], [7, 4, "NA"]):
        workbook.active.append(row)
    workbook.active["A2"].number_format, workbook.active["A3"].number_format = "0.00", "000"
    workbook.save(tmp_path / "a.xlsx")
    assert read(lines) == [("2020.10", 3, "NA")]
    assert read(tmp_path / "a.xlsx") == [("2020.10", 3, "NA"), ("007", 4, "NA")]


def test_long_cells_and_unquoted_tabs(tmp_path):
    long = "word " * 100_000 + "end"
    path = write(tmp_path / "a.tsv", f'paper\tindex\ttext\na\t0\t"No," I said.\na\t1\t{long}\n')
    assert read(path) == [("a", 0, '"No," I said.'), ("a", 1, long)]


def test_columns_can_be_mapped(tmp_path):
    path = write(tmp_path / "a.csv", "Doc,index,text,Sentence\na,0,notes,Owls hunt.\n")
    assert read(path, mapping={"paper": "doc", "text": "Sentence"}) == [("a", 0, "Owls hunt.")]


def test_formulas_are_guarded_and_read_back(tmp_path):
    texts = ["=1+1", "+ve", "-ve", "@owl", "'=quoted", "'tis", "-3.5"]
    write_csv(path := tmp_path / "a.csv", COLUMNS, [("a", 0, text) for text in texts])
    written = [line.removeprefix("a,0,") for line in path.read_text().splitlines()[1:]]
    assert written == ["'=1+1", "'+ve", "'-ve", "'@owl", "''=quoted", "'tis", "-3.5"]
    assert [text for *_, text in read(path)] == texts


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('Title\n\npaper,index,text\na,0,"two\nlines"\na,3.5,x', "a.csv, row 5: index “3.5”"),
        ("paper,index,text\na,-1,x", "row 2: index “-1” is not a whole number"),
        ("paper;index;text\na;1.234;x", "could be a decimal or be in thousands"),
        ("paper,index,text\na,1.23E+03,x", "may have been rounded"),
        ("paper,index,text\na,99999999999,x", "larger than"),
        ("paper,index,text\na,0,Yes, it does", "row 2: “it does” lies beyond the last column"),
        ('paper,index,text\na,0,"Open\na,1,x', "row 2: a quotation mark is not closed"),
        ("paper,index,text,Text\na,0,x,y", "two columns are called “Text”"),
        ("paper,index,words\na,0,x", "no column for text. Its columns: “paper”, “index”, “words”"),
        ("paper,index,text\na,0,é\n".encode() + b"a,1,\xe9", "mixes encodings"),
        ('{"paper": "a"}\n{"paper": ', "row 2: each line must be one whole JSON object"),
        ('[{"paper": "a"}, {"paper"', "row 2: the JSON list is cut short"),
        ('[{"paper": "a"}, 3]', "row 2: the JSON list is cut short or damaged"),
        ('[{"paper": "a"}] [{"paper": "b"}]', "more text after the end"),
        ("[ ]", "is empty"),
        (b"PAR1cut", "not a Parquet file"),
        ('paper\tindex\ttext\na\t0\t"Best\na\t1\tOf 12"\n', "row 2: a quotation mark would merge"),
        (b"\xd0\xcf\x11\xe0", "old .xls file"),
        (b"PK\x03\x04cut", "damaged"),
        (b"paper\0", "NUL"),
        ("\n\n", "is empty"),
    ],
)
def test_refusals_name_the_cause(tmp_path, content, message):
    with pytest.raises(Refusal) as refusal:
        read(write(tmp_path / "a.csv", content))
    assert message in str(refusal.value)


def test_two_fitting_sheets_are_ambiguous(tmp_path):
    workbook = openpyxl.Workbook()
    for sheet in (workbook.active, workbook.create_sheet("Copy")):
        sheet.append(COLUMNS)
    workbook.save(tmp_path / "a.xlsx")
    with pytest.raises(Refusal, match=r"several sheets \(Sheet, Copy\)"):
        read(tmp_path / "a.xlsx")


@pytest.mark.parametrize(
    ("mapping", "cause"),
    [
        ({"section": "Part"}, r"no column for section \(“Part”\). Its columns: “paper”"),
        ({"txet": "text"}, "no column “txet”. It reads: paper, index, text, section"),
    ],
)
def test_a_mistyped_mapping_is_refused(tmp_path, mapping, cause):
    path = write(tmp_path / "t.csv", "paper,index,text\na,0,Owls.\n")
    with pytest.raises(Refusal, match=cause):
        read(path, optional=["section"], mapping=mapping)


def test_an_opendocument_sheet_is_refused_as_one(tmp_path):
    with pytest.raises(Refusal, match="is an OpenDocument file"):
        read(write_zip(tmp_path / "t.ods", {"content.xml": ""}))
