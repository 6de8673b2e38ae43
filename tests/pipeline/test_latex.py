import shutil
import subprocess

import pytest

from pipeline.latex import Table, escape, latex_document, latex_table


@pytest.mark.parametrize(
    ("text", "written"),
    [
        ("50% of R&D_1 #2", r"50\% of R\&D\_1 \#2"),
        (r"\input{x}", r"{\textbackslash}input\{x\}"),
        ("$a^b~c$", r"\$a{\textasciicircum}b{\textasciitilde}c\$"),
        ("[−0.1]", r"{[}\ensuremath{-}0.1{]}"),
        ("two\n\nparagraphs", "two paragraphs"),
        ("cafe\u0301", r"caf\'e"),
        ("β ± £5", r"\ensuremath{\beta} \ensuremath{\pm} {\textsterling}5"),
        ("中", "{[}U+4E2D{]}"),
    ],
)
def test_text_stays_text(text, written):
    assert escape(text) == written


def test_a_group_is_ruled_over_its_own_columns():
    table = Table("t", "Caption", ["a", "b", "c"], [["x_y", "1", "2"]], [("", 1), ("Both", 2)])
    lines = latex_table(table).splitlines()
    assert {r"\begin{tabular}{lrr}", r"\cmidrule(lr){2-3}", r"x\_y & 1 & 2 \\"} <= set(lines)


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
def test_any_text_compiles(tmp_path):
    every = "".join(map(chr, [*range(0x530), *range(0x2000, 0x2B00)])) + "ﬁ𝔸中🙂"
    rows = [[every[start : start + 150], "*"] for start in range(0, len(every), 150)]
    table = Table(
        "t", every[:400], ["[a]", "b"], [*rows, ["*x", "1"], ["[y]", "2"]], total=["All", "%"]
    )
    (tmp_path / "t.tex").write_text(latex_document([table]))
    command = ["pdflatex", "-draftmode", "-halt-on-error", "-interaction=nonstopmode", "t.tex"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, errors="replace")
    assert done.returncode == 0, done.stdout[-800:]
