import shutil
import subprocess
from zipfile import ZipFile

import openpyxl
import pytest
from django.core.management import CommandError
from django.utils import timezone

from annotation.models import Exposure, Judgement, Participant, Study
from annotation.participants.repeating import start_repeat
from annotation.participants.replacing import replace
from annotation.studies.assigning import assign
from annotation.studies.cells import answer_in_words
from annotation.studies.sampling import Unlabelled
from nlpgen_site.errors import Refusal
from pipeline.scheme_store import current_version
from tests.awkward import TEXTS, TONES, awkward_run
from tests.factories import accounts, batch_of, judge, make_corpus, make_run, make_study, simulate


class Book:
    def __init__(self, path):
        self.path, self.workbook = path, openpyxl.load_workbook(path)
        self.sheet = self.workbook["Items"]
        self.headings = [cell.value.split(":")[0] for cell in self.sheet[1]]

    def cells(self, heading):
        return [row[self.headings.index(heading)] for row in self.sheet.iter_rows(min_row=2)]

    def column(self, heading):
        return [cell.value for cell in self.cells(heading)]

    def fill(self, values, heading="Your answer"):
        for cell, value in zip(self.cells(heading), values, strict=False):
            cell.value = value
            if isinstance(value, str):
                cell.data_type = "s"
        self.workbook.save(self.path)

    def reverse(self, *headings):
        for heading in headings or self.headings:
            self.fill(self.column(heading)[::-1], heading)


@pytest.fixture
def hand_out(nlpgen, tmp_path_factory):
    def books(*options):
        folder = tmp_path_factory.mktemp("books")
        nlpgen("export_workbooks", "--study=study", "--output", folder, *options)
        return {p.stem.rpartition("-")[0]: Book(p) for p in sorted(folder.iterdir())}

    return books


@pytest.fixture
def read_back(nlpgen):
    return lambda book, *options: nlpgen("import_judgements", book.path, "--study=study", *options)


@pytest.fixture
def book(hand_out):
    make_study(verification="ann", seats=1, size=4, modules=["about_outcome"])
    return hand_out()["ann-verification-about_outcome"]


def stored(field="value", **filters):
    current = Judgement.objects.filter(is_current=True, **filters)
    return list(current.order_by("assignment__position").values_list(field, flat=True))


def test_a_verifier_gets_answers_reasoning_instructions_and_a_drop_down(book):
    seats = batch_of("ann", "about_outcome").assignments.order_by("position")
    assert book.column("Sentence") == [seat.item.sentence.text for seat in seats]
    assert [answer.startswith("Yes") for answer in book.column("Model’s answer")] == [
        seat.item.answer for seat in seats
    ]
    assert set(book.column("Model’s reasoning")) == {"Because of about_outcome-cue."}
    [rule] = book.sheet.data_validations.dataValidation
    assert (str(rule.sqref), rule.formula1) == ("F2:F5", '"Correct,Incorrect,Cannot judge"')
    question = Study.objects.get().scheme.module("about_outcome").question
    assert (question,) in list(book.workbook["Instructions"].values)


def test_handing_out_verification_records_exposure(book):
    assert Exposure.objects.count() == 4
    with pytest.raises(Refusal, match="ann"):
        assign(Study.objects.get(), "independent", accounts("ann"))


def test_blind_workbooks_open_in_order_and_give_nothing_away(hand_out, read_back):
    modules = ["about_outcome", "is_vague"]
    make_study(independent="ann", verification="ann", seats=1, size=4, modules=modules)
    for module in modules:
        [(name, book)] = hand_out().items()
        assert name == f"ann-independent-{module}"
        assert not {"Model’s answer", "Model’s reasoning", "Paper"} & set(book.headings)
        with ZipFile(book.path) as parts:
            assert not any(b"-cue" in parts.read(part) for part in parts.namelist())
        assert not Exposure.objects.exists()
        book.fill(["Yes", "no", True, 0])
        assert "Batches handed in: 1." in read_back(book)
    assert stored(assignment__batch__module="is_vague") == [True, False, True, False]
    assert set(stored("is_blind")) == {False}
    assert list(hand_out()) == [f"ann-verification-{module}" for module in modules]


def test_it_is_read_back_resorted_and_in_parts(book, read_back):
    book.fill(["Correct", "Incorrect", "Cannot judge"])
    book.fill([None, "=why"], "Comment")
    book.reverse()
    assert "Added 3 judgements to “study”. Already there: 0. Batches handed in: 0." in read_back(
        book
    )
    assert (stored(), stored("comment")) == ([True, False, None], ["", "=why", ""])
    book.fill([" correct "])
    assert "Added 1 judgement to “study”. Already there: 3. Batches handed in: 1." in read_back(
        book
    )


def test_a_conflict_is_reported_and_taken_only_when_asked(book, read_back):
    judge(batch_of("ann", "about_outcome").assignments.get(position=1), False)
    book.fill(["Correct"] * 4)
    said = read_back(book)
    assert "row 3: conflict for ann" in said
    assert "Stored: “Incorrect” (browser). In the file: “Correct”." in said
    assert stored() == [True, False, True, True]
    assert not batch_of("ann", "about_outcome").handed_in_at
    assert "Batches handed in: 1." in read_back(book, "--on-conflict=keep")
    assert stored() == [True, False, True, True]
    read_back(book, "--on-conflict=overwrite")
    assert (stored(), stored("revision")) == ([True] * 4, [1, 2, 1, 1])
    assert batch_of("ann", "about_outcome").handed_in_at


def test_a_bad_answer_or_a_bad_sort_imports_nothing(book, read_back):
    book.fill(["Correct", "perhaps"])
    with pytest.raises(CommandError, match="row 3: “perhaps” does not say whether"):
        read_back(book)
    book.fill(["Correct"] * 4)
    book.reverse("ID")
    with pytest.raises(CommandError, match="sorted without the rest"):
        read_back(book)
    assert stored() == []


def test_it_is_credited_to_no_other_study_or_person(book, read_back, nlpgen):
    book.fill(["Correct"] * 4)
    make_study(Study.objects.get().run, name="other", verification="ann", seats=1, size=4)
    with pytest.raises(CommandError, match="is not a workbook of “other”"):
        nlpgen("import_judgements", book.path, "--study=other")
    replace(Participant.objects.get(study__name="study"), accounts("bob"), by=None)
    with pytest.raises(CommandError, match="gone to someone else"):
        read_back(book)


def test_exporting_again_keeps_what_was_filled_in(book, nlpgen, hand_out, read_back):
    book.fill(["Incorrect"])
    assert "left alone" in nlpgen("export_workbooks", "--study=study", "--output", book.path.parent)
    read_back(book)
    [fresh] = hand_out().values()
    assert fresh.column("Your answer") == ["Incorrect", None, None, None]


def test_refusals(book, hand_out):
    with pytest.raises(CommandError, match="has no annotator zed"):
        hand_out("--annotators=zed")
    Study.objects.update(closed_at=timezone.now())
    with pytest.raises(CommandError, match="is closed"):
        hand_out()


def test_no_text_becomes_a_formula_and_every_option_reads_back(hand_out, read_back):
    make_study(awkward_run(), verification="ann", independent="bob", seats=1, design="random")
    books = hand_out()
    for book in books.values():
        assert sorted(book.column("Sentence")) == sorted(TEXTS)
        assert {c.data_type for sheet in book.workbook for row in sheet for c in row} <= {"s", "n"}
    blind = books["bob-independent-tone"]
    choices = [choice for (choice,) in blind.workbook["Answers"].values]
    assert choices == [*TONES, "(Cannot judge)"]
    blind.fill(choices)
    read_back(blind)
    assert stored() == [*TONES, None]

    written = books["bob-independent-gist"]
    written.fill(TEXTS[:4])
    read_back(written)
    assert stored(assignment__batch__module="gist") == TEXTS[:4]


def test_a_rejected_choice_needs_its_correction(hand_out, read_back):
    make_study(awkward_run(), verification="ann", seats=1, modules=["reliability"])
    [book] = hand_out().values()
    book.fill(["Incorrect"])
    with pytest.raises(CommandError, match="row 2: Rejecting the model’s choice needs"):
        read_back(book)
    right = int(book.column("Model’s answer")[0]) % 3 + 1
    book.fill([right], "Correction")
    read_back(book)
    assert stored("correction") == [str(right)]


def test_fragments_are_typed_with_their_tags(hand_out, read_back):
    run = make_run(make_corpus(papers=1, sentences=1), scheme="five-dimensions")
    study = make_study(run, verification="ann", independent="bob", seats=1, design="random")
    shown, blind = hand_out().values()
    module = study.scheme.modules[0]
    assert shown.column("Model’s answer") == [answer_in_words(module, study.items.get().answer)]
    blind.fill(
        [
            "We show {focus: S; evidence: E3} that claim 0-0 holds. "
            "{Focus: generic, science; evidence: 0; certainty: 1}"
        ]
    )
    read_back(blind)
    assert [(f["text"], f["focus"], f["certainty"]) for f in stored()[0]] == [
        ("We show", ["science"], "3"),
        ("that claim 0-0 holds.", ["science", "generic"], "1"),
    ]


def test_whole_papers_without_a_run_and_a_second_round(hand_out, read_back):
    source = Unlabelled(make_corpus(papers=1, sentences=3), current_version("zoning"))
    study = make_study(source, independent="ann", seats=1, design="papers")
    simulate(study)
    start_repeat(Participant.objects.get(), [], None)
    book = hand_out()["ann-independent-zone-round2"]
    in_order = [f"We show that claim 0-{index} holds." for index in range(3)]
    assert (
        book.column("Sentence")
        == [row[2] for row in book.workbook["Papers"].values][1:]
        == in_order
    )
    assert book.column("Your answer") == [None] * 3
    book.fill(["AIM", "own", "BASIS"])
    read_back(book)
    assert stored(assignment__round=2) == ["AIM", "OWN", "BASIS"]


@pytest.mark.skipif(not shutil.which("soffice"), reason="LibreOffice is not installed")
def test_it_is_read_back_once_libreoffice_has_saved_it(hand_out, nlpgen, tmp_path):
    make_study(awkward_run(), independent="ann", seats=1, design="random", modules=["tone"])
    [book] = hand_out().values()
    book.fill(TONES * 2)
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    saving = ["--headless", "--convert-to", "xlsx", "--outdir", tmp_path / "saved", book.path]
    subprocess.run(["soffice", profile, *saving], check=True, capture_output=True)
    nlpgen("import_judgements", tmp_path / "saved", "--study=study")
    assert stored() == TONES * 2


def test_a_comment_added_to_an_imported_answer_is_no_conflict(book, read_back):
    book.fill(["Correct"] * 2)
    read_back(book)
    book.fill(["Correct"] * 3)
    book.fill(["On second thoughts, barely."], "Comment")
    assert "Already there: 2. Batches handed in: 0. New comments: 1.\n" in read_back(book)
    book.fill(["Quite another remark."], "Comment")
    assert "1 conflict" in read_back(book)
    assert stored("comment") == ["On second thoughts, barely.", "", ""]
