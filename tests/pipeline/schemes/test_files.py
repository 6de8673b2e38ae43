import io
import shutil
import stat
import zipfile

import pytest

from nlpgen_site.errors import Refusal
from pipeline.schemes.files import files_at, zip_files, zipped
from pipeline.schemes.loading import builtin, builtin_names, from_files
from pipeline.schemes.writing import to_files
from tests.awkward import SCHEME


def zip_of(members, method=zipfile.ZIP_DEFLATED):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", method) as bundle:
        for name, content in members.items():
            bundle.writestr(name, content)
    return packed


def link(name):
    member = zipfile.ZipInfo(name)
    member.external_attr = stat.S_IFLNK << 16
    return member


@pytest.mark.parametrize("scheme", [*map(builtin, builtin_names()), SCHEME], ids=lambda s: s.name)
def test_a_download_reads_back_as_the_same_scheme(scheme):
    packed = io.BytesIO(zipped(to_files(scheme), "any"))
    assert from_files(zip_files(packed, "a.zip")).model_dump_json() == scheme.model_dump_json()


def test_a_folder_its_declaration_and_its_zips_read_alike(folder):
    files = files_at(folder)
    assert len(files) == 4
    (folder / "setup.py").write_text("raise SystemExit")
    (folder / "prompts/._topic.md").write_bytes(b"\xff\x00")
    flat = shutil.make_archive(folder.parent / "flat", "zip", folder)
    nested = shutil.make_archive(folder.parent / "nested", "zip", folder.parent, folder.name)
    for path in (folder, folder / "scheme.toml", folder / flat, folder / nested):
        assert files_at(path) == files
    from_windows = {"a\\" + name.replace("/", "\\"): text for name, text in files.items()}
    assert zip_files(zip_of(from_windows), "a.zip") == files


def test_saving_on_windows_changes_nothing(folder):
    files = files_at(folder)
    for name, text in files.items():
        (folder / name).write_text(text, encoding="utf-8-sig", newline="\r\n")
    assert files_at(folder) == files


@pytest.mark.parametrize(
    ("members", "message"),
    [
        ({"notes.txt": ""}, "a.zip must hold one scheme.toml, and it has none"),
        ({"a/scheme.toml": "", "b/scheme.toml": ""}, "it has one in each of a, b"),
        ({"scheme.toml": "", "prompts/../../x.md": ""}, "prompts/../../x.md leads outside"),
        ({"/scheme.toml": ""}, "/scheme.toml leads outside"),
        ({"scheme.toml": "", link("prompts/a.md"): "../../b"}, "prompts/a.md is a link"),
        ({"scheme.toml": " " * 500_001}, "scheme.toml is larger than the limit of 500 kB"),
        ({"scheme.toml": "é".encode("cp1252")}, "scheme.toml is not UTF-8"),
        ({"scheme.toml": "a".encode("utf-16-le")}, "scheme.toml is not UTF-8"),
        ({"scheme.toml": ""} | {f"prompts/{n}.md": "" for n in range(201)}, "limit of 200 files"),
    ],
)
def test_a_bad_zip_is_refused_with_the_cause(members, message):
    with pytest.raises(Refusal, match=message):
        zip_files(zip_of(members), "a.zip")


def test_a_cut_zip_is_refused():
    with pytest.raises(Refusal, match="not a readable zip"):
        zip_files(io.BytesIO(zip_of({"scheme.toml": "x"}).getvalue()[:40]), "a.zip")


@pytest.mark.parametrize("method", [zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA])
def test_a_damaged_zip_is_refused_however_it_was_packed(folder, method):
    packed = zip_of(files_at(folder), method)
    packed.seek(70)
    packed.write(bytes(40))
    with pytest.raises(Refusal, match="not a readable zip"):
        zip_files(packed, "a.zip")


def test_a_list_of_names_is_no_way_to_extend_modules():
    with pytest.raises(Refusal, match="modules › 1: it must be a table"):
        from_files({"scheme.toml": 'extends = "zoning"\nname = "a"\nmodules = ["zone"]'})


def test_a_folder_cannot_draw_on_files_outside_it(folder):
    shutil.move(folder / "prompts", folder.parent / "elsewhere")
    (folder / "prompts").symlink_to(folder.parent / "elsewhere")
    with pytest.raises(Refusal, match=r"prompts/criticises\.md is a link that leads outside"):
        files_at(folder)
