"""A synthetic installation of the paper's size, for benchmarks. Nothing in it is real.

NLPGEN_HOME=FOLDER python -m benchmarks.paper_size [--scale 0.1] [--unjudged]

At scale 1 it has 4,483 papers and 400,000 labelled sentences. At any scale above about 0.02, its
study has 2,200 items and 13,200 simulated judgements. It uses DATABASE_URL if that is set.
"""

import argparse
import os
import random
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import accumulate, product

PAPERS, SENTENCES = 4483, 400_000
CORPUS, RUN, STUDY, PI = "big", "big", "big", "pi"
ANNOTATORS = {
    "verification": [f"verifier-{number}" for number in range(1, 7)],
    "independent": [f"blind-{number}" for number in range(1, 7)],
}
PAPERS_A_BATCH = 50
SECTION_SHARES = {
    "abstract": 0.08,
    "introduction": 0.3,
    "results": 0.42,
    "discussion": 0.1,
    "conclusion": 0.1,
}
VENUES = ("ACL", "EMNLP", "NAACL", "COLING")
TRACKS = ("Generation", "Machine Translation", "Semantics", "Dialogue", "Resources", "Ethics")
YES_RATES = {
    "about_outcome": 0.45,
    "is_reporting_clause": 0.4,
    "sentence_embedded": 0.5,
    "is_generalised": 0.55,
    "ref_study_population": 0.3,
    "ref_study": 0.4,
    "is_present_tense": 0.75,
    "quantified": 0.2,
    "contains_hedging": 0.15,
    "is_vague": 0.45,
}
COMMON = (
    "the of and a in to model for on with our is results data performance language task models "
    "training translation attention accuracy baseline improves outperforms significantly may often "
    "corpus embeddings neural parsing evaluation robust better transformer benchmark multilingual"
)
SYLLABLES = "ba con de fi gra hu ki lex mo nor pa qui ren sto tu ver wa xi yo zen tion ing al ic"
WORDS = [*COMMON.split(), *map("".join, product(SYLLABLES.split(), repeat=3))]
ZIPF = list(accumulate(1 / rank for rank in range(1, len(WORDS) + 1)))
FRAME = "We show that "


def set_up_django() -> None:
    import django

    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "nlpgen_site.settings")
    django.setup()
    from nlpgen_site.service.database import prepare_database

    prepare_database()


@contextmanager
def empty_installation() -> Iterator[None]:
    """Sets Django up on a temporary home. A database at DATABASE_URL must be empty."""
    with tempfile.TemporaryDirectory() as home:
        os.environ["NLPGEN_HOME"] = home
        set_up_django()
        yield


@contextmanager
def installation(scale: float = 1, judged: bool = True) -> Iterator[None]:
    """Sets Django up on NLPGEN_HOME, or on a temporary home, and builds what is not there yet."""
    with tempfile.TemporaryDirectory() as home:
        os.environ.setdefault("NLPGEN_HOME", home)
        set_up_django()
        from pipeline.models import Corpus

        if not Corpus.objects.filter(name=CORPUS).exists():
            build(scale, judged)
        yield


def build(scale: float = 1, judged: bool = True) -> None:
    """Django must be set up. Without `judged`, the study is assigned and its seats are empty."""
    from annotation.studies.assigning import assign
    from annotation.studies.sampling import draw_sample
    from annotation.studies.simulation import simulate_judgements
    from nlpgen_site.models import Account

    study = draw_sample(STUDY, labelled_corpus(round(PAPERS * scale), round(SENTENCES * scale)))
    if not Account.objects.filter(username=PI).exists():
        Account.objects.create_user(PI, is_pi=True)
    for protocol, names in ANNOTATORS.items():
        assign(study, protocol, [Account.objects.create_user(name) for name in names])
    if judged:
        simulate_judgements(study, _agreement)


def _agreement(protocol: str, item) -> float:
    return 0.95 if protocol == "verification" else 0.62 + 0.33 * random.Random(item.module).random()


def labelled_corpus(papers: int, sentences: int):
    from nlpgen_site.chunks import chunked
    from pipeline.bulk import insert_rows
    from pipeline.models import Corpus, Paper, Run, Sentence
    from pipeline.runs.results import store_results
    from pipeline.scheme_store import current_version

    chance = random.Random(0)
    corpus = Corpus.objects.create(name=CORPUS)
    run = Run.objects.create(
        name=RUN,
        corpus=corpus,
        scheme_version=current_version("nlpgenx"),
        engine=Run.Engine.IMPORTED,
        state=Run.State.DONE,
        total=sentences,
        done=sentences,
    )
    made = Paper.objects.bulk_create(
        Paper(corpus=corpus, **_metadata(number, chance)) for number in range(papers)
    )
    lengths = [sentences // papers + (number < sentences % papers) for number in range(papers)]
    columns = ("paper_id", "index", "section", "part", "paragraph", "text")
    for batch in chunked(zip(made, lengths, strict=True), PAPERS_A_BATCH):
        rows = [row for paper, length in batch for row in _sentences(paper.pk, length, chance)]
        insert_rows(Sentence, columns, rows)
        stored = Sentence.objects.filter(paper__in=[paper for paper, _ in batch]).order_by("pk")
        texts = stored.values_list("pk", "text")
        store_results(run, {pk: _votes(run.scheme, text, chance) for pk, text in texts})
    run.refresh_from_db()
    return run


def _words(chance: random.Random, count: int) -> str:
    return " ".join(chance.choices(WORDS, cum_weights=ZIPF, k=count))


def _metadata(number: int, chance: random.Random) -> dict[str, object]:
    venue, year = chance.choice(VENUES), chance.randrange(2017, 2025)
    return {
        "name": f"{year}.{venue.lower()}-synthetic.{number}",
        "title": _words(chance, 8).title(),
        "outline": [[section.title()] for section in SECTION_SHARES],
        "venue": venue,
        "year": year,
        "track": chance.choice(TRACKS),
        "citations": int(chance.lognormvariate(2.5, 1.3)),
        "licence": "CC0-1.0",
    }


def _sentences(paper_id: int, length: int, chance: random.Random) -> Iterator[tuple[object, ...]]:
    sections, ends = list(SECTION_SHARES), list(accumulate(SECTION_SHARES.values()))
    for index in range(length):
        part = next(place for place, end in enumerate(ends) if index < end * length)
        words = _words(chance, chance.randrange(10, 36))
        text = FRAME + words if chance.random() < 0.15 else words.capitalize()
        yield paper_id, index, sections[part], part, part + index // 5, f"{text}."


def _votes(scheme, text: str, chance: random.Random):
    from pipeline.schemes.voting import Pass, Vote

    answers, votes = {}, {}
    for module in scheme.modules:
        if not module.is_asked(answers):
            continue
        if module.is_categorical:
            answer = chance.random() < YES_RATES[module.name]
        else:
            answer = text.removeprefix(FRAME).capitalize()
        reasoning = f"Synthetic reasoning on “{text[:60]}”: {_words(chance, 12)}."
        answers[module.name] = answer
        votes[module.name] = Vote(answer, reasoning, passes=[Pass(answer, reasoning)] * 2)
    return votes


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scale", type=float, default=1)
    parser.add_argument("--unjudged", action="store_true", help="leave the study's seats empty")
    options = parser.parse_args()
    if "NLPGEN_HOME" not in os.environ:
        parser.error("set NLPGEN_HOME to the folder to build in")
    with installation(options.scale, not options.unjudged):
        print(f"Corpus, run and study “{STUDY}”, and the account “{PI}”, are ready.")


if __name__ == "__main__":
    main()
