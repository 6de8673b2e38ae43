"""The demo's texts as files for the manual's walk-throughs, and simulated judgements of them."""

import shutil
from pathlib import Path

from annotation.demo.comments import comments, write_comments
from annotation.models import Assignment, Item, Judgement, Protocol, Study
from annotation.studies.simulation import Agreement, simulate_judgements
from nlpgen_site.errors import Refusal
from pipeline.models import Sentence
from pipeline.schemes.module import Kind

PAPERS = Path(__file__).parent / "papers"
COMMENTS = "bus-comments.csv"
SHOWN_AGREEMENT = 0.95
BLIND_AGREEMENT = (0.88, 0.9, 0.9, 0.95, 0.72, 0.86)
"""By a module's place in the scheme: as with real people, some questions are harder."""
SLIPS = 0.04
"""How often a simulated annotator misreads a bus comment or a catch trial."""


def write_examples(folder: Path) -> None:
    if taken := [name for name in (PAPERS.name, COMMENTS) if (folder / name).exists()]:
        raise Refusal(f"{folder / taken[0]} exists already. Choose another folder.")
    shutil.copytree(PAPERS, folder / PAPERS.name, copy_function=shutil.copyfile)
    write_comments(folder / COMMENTS)


def judge_examples(study: Study) -> None:
    """Refuses other texts, so that made-up judgements cannot reach someone's real study."""
    study.refuse_if_closed()
    seats = Assignment.objects.filter(item__study=study)
    if not seats.exists():
        raise Refusal(f"Nobody is assigned to “{study}” yet. Run assign first.")
    given = Judgement.objects.filter(assignment__in=seats)
    if given.exclude(source=Judgement.Source.SIMULATED).exists():
        raise Refusal(f"People have judged in “{study}”, so it takes no simulated judgements.")
    on_the_sample = _about_papers(study) or _about_comments(study)

    def agreement(protocol: str, item: Item) -> float:
        if item.is_catch:
            return SLIPS if item.known_answer is None else 1 - SLIPS
        return on_the_sample(protocol, item)

    simulate_judgements(study, agreement)


def _about_papers(study: Study) -> Agreement | None:
    names = [path.stem for path in PAPERS.iterdir()]
    if study.corpus.papers.exclude(name__in=names).exists():
        return None

    def agreement(protocol: str, item: Item) -> float:
        if protocol == Protocol.VERIFICATION:
            return SHOWN_AGREEMENT
        return BLIND_AGREEMENT[study.modules.index(item.module) % len(BLIND_AGREEMENT)]

    return agreement


def _about_comments(study: Study) -> Agreement:
    truth = {row.text: row.is_complaint for row in comments()}
    texts = dict(Sentence.objects.filter(paper__corpus=study.corpus).values_list("pk", "text"))
    kinds = [study.scheme.module(name).kind for name in study.modules]
    if not (study.run and kinds == [Kind.YES_NO] and truth.keys() >= set(texts.values())):
        raise Refusal(
            f"“{study}” is not an audit of the example files, and only those are simulated."
        )
    return lambda _, item: 1 - SLIPS if item.answer == truth[texts[item.sentence_id]] else SLIPS
