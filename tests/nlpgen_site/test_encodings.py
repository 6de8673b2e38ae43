import json
from io import StringIO

import pytest
from django.core.management import CommandError, call_command
from django.urls import reverse

from nlpgen_site.encodings import decode, reading_as
from nlpgen_site.errors import Refusal
from pipeline.models import Sentence
from pipeline.readers.markup import parse_xml
from tests.factories import make_run

SHORT = ["café", "It costs £5.", "It’s here.", "“quoted”", "5 ± 2 °C", "€20 each", "São Paulo", "É"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
@pytest.mark.parametrize("rows_before", [0, 13_106, 50_000])
def test_one_short_text_is_enough_wherever_it_lies(encoding, rows_before):
    for text in SHORT:
        table = "text\n" + "Owls\n" * rows_before + text
        with reading_as(None) as notes:
            assert decode(table.encode(encoding)) == table
        assert len(notes) == (not encoding.startswith("utf-8"))


def test_ascii_is_utf8_whatever_it_holds():
    with reading_as(None) as notes:
        for text in ("plain", "a\x1b[0m b", "+AGE- ~{b~}", "BM25,score"):
            assert decode(text.encode()) == text
    assert notes == []


@pytest.mark.parametrize("first, second", [("utf-8", "cp1252"), ("cp1252", "utf-8")])
@pytest.mark.parametrize("between", [0, 50_000])
def test_a_mixture_is_refused(first, second, between):
    content = "café\n".encode(first) + b"Owls\n" * between + "naïve\n".encode(second)
    with pytest.raises(Refusal, match="mixes encodings"):
        decode(content)


@pytest.mark.parametrize(
    "declared, real", [("ISO-8859-2", "iso8859-2"), ("ISO-8859-1", "utf-8"), ("nonsense", "utf-8")]
)
def test_an_xml_declaration_counts_unless_the_file_is_utf8(declared, real):
    content = f'<?xml version="1.0" encoding="{declared}"?><a>Łódź</a>'.encode(real)
    assert parse_xml(content).text == "Łódź"


def import_cafe(path, *options):
    path.write_bytes("text\nThe café is shut.\n".encode("mac-roman"))
    call_command("import_papers", path, "--corpus", "C", *options, stdout=(said := StringIO()))
    return said.getvalue()


@pytest.mark.parametrize("name", ["menu.csv", "menu.txt"])
def test_a_guess_is_shown_and_can_be_overridden(db, tmp_path, name):
    assert "read as Windows-1252: “cafŽ”" in import_cafe(tmp_path / name, "--dry-run")
    summary = json.loads(import_cafe(tmp_path / name, "--encoding", "macroman", "--format", "json"))
    assert "read as Mac Roman: “café”" in summary["notes"][0]
    assert Sentence.objects.filter(text__contains="The café is shut.").exists()


@pytest.mark.parametrize(
    "encoding, cause",
    [("klingon", "not an encoding"), ("rot13", "not an encoding"), ("utf-8", "is not UTF-8 text")],
)
def test_a_wrong_choice_is_refused(db, tmp_path, encoding, cause):
    with pytest.raises(CommandError, match=cause):
        import_cafe(tmp_path / "menu.csv", "--encoding", encoding)


@pytest.mark.parametrize(
    "page", ["audit_table", "drafts", "import_papers", "import_labels", "import_study"]
)
def test_an_upload_form_offers_the_choice(pi_client, page):
    make_run()
    assert 'value="mac-roman"' in pi_client.get(reverse(page)).text
