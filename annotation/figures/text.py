"""Figures, for reading in a terminal."""

import textwrap
from collections.abc import Sequence

from annotation.figures.fragment_tables import fragment_tables
from annotation.figures.ratings import RatingsReport
from annotation.figures.scoring import Scores
from annotation.figures.wording import marks, p_value, with_bounds
from annotation.stats.alt_test import EPSILON
from annotation.stats.cautions import cautions
from annotation.stats.fragments.figures import Groups, fragment_figures
from annotation.stats.study import StudyFigures
from annotation.stats.tables import INDEPENDENT
from nlpgen_site.templatetags.formats import UNDEFINED
from nlpgen_site.templatetags.formats import figure as number

WIDTH = 100
MEASURES = {
    "Acc": "accuracy",
    "Acc+": "accuracy_positive",
    "Acc−": "accuracy_negative",
    "α": "alpha",
}


def report_text(
    name: str, figures: StudyFigures, groups: Groups | None = None, further: str = ""
) -> str:
    filled, seats = figures.seats()
    title = f"{name}: {filled:,} of {seats:,} seats filled. {marks(figures)}".strip()
    if not seats:
        return f"{name}: nobody is assigned yet. The next step is `nlpgen assign`."
    sections = [
        title,
        *(_modules(figures, protocol) for protocol in figures.protocols),
        _majorities(figures),
        _labels(figures),
        _end_to_end(figures),
        _corpus(figures),
        _anchoring(figures),
        _alt_tests(figures),
        *_fragments(figures, groups),
        further,
        _cautions(figures),
        "Brackets hold 95% intervals. A dash is undefined; --format json gives the reason.",
    ]
    return "\n\n".join(filter(None, sections))


def scores_text(scores: Scores) -> str:
    header = ["", "Items", "Acc", "κ", "First run", "Corpus", "Other input", "Unanswered"]
    rows = [
        [
            name,
            str(score.accuracy.n),
            with_bounds(score.accuracy),
            number(score.kappa.value),
            number(score.first_accuracy.value),
            with_bounds(score.corpus_accuracy),
            str(score.other_inputs),
            str(len(score.unanswered)),
        ]
        for name, score in scores.rows.items()
    ]
    # A study without a run has no first run and no strata.
    kept = [place for place in range(len(header)) if any(row[place] != UNDEFINED for row in rows)]
    header, *rows = ([row[place] for place in kept] for row in (header, *rows))
    table = columns(f"{scores.run.name} against the audited answers", header, rows)
    return "\n\n".join([table, _bullets(scores.notes)]).strip()


def ratings_text(found: RatingsReport) -> str:
    headline = {
        f"Krippendorff’s α ({found.level})": found.alpha,
        "Fleiss’s κ": found.fleiss_kappa,
        "Raw agreement": found.raw_agreement,
    }
    sections = [
        columns(
            f"{found.items:,} items, {found.annotators:,} annotators",
            ["Figure", "Value [95%]", "Items"],
            [[name, f.reason or with_bounds(f), f"{f.n:,}"] for name, f in headline.items()],
        ),
        columns(
            "Commonest values",
            ["Value", "Share"],
            [[value[:60], number(share)] for value, share in found.prevalence.items()][:10],
        ),
        columns(
            "Pairs",
            ["Annotators", "Cohen’s κ", "Items"],
            [[", ".join(p), number(k.value), f"{k.n:,}"] for p, k in found.cohen_kappas.items()],
        ),
        columns(
            "With one annotator left out",
            ["Without", "α"],
            [[name, number(alpha.value)] for name, alpha in found.alphas_without.items()],
        ),
    ]
    if test := found.alt_test:
        verdict = test.reason or (
            f"the model {'passes' if test.passes else 'fails'}, with a winning rate of "
            f"{test.winning_rate:.2f} and an advantage probability of "
            f"{test.advantage_probability:.2f}."
        )
        sections.append(f"Alternative Annotator Test, ε = {test.epsilon}: {verdict}")
    return "\n\n".join(filter(None, sections))


def columns(title: str, header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    """An aligned table, or nothing if it has no rows."""
    if not rows:
        return ""
    widths = [max(map(len, column)) for column in zip(header, *rows, strict=True)]
    lines = [
        "  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip()
        for row in (header, ["-" * width for width in widths], *rows)
    ]
    return "\n".join([title, *lines])


def _modules(figures: StudyFigures, protocol: str) -> str:
    measures = MEASURES if figures.tables.has_model else {"α": "alpha", "κ": "fleiss_kappa"}
    rows = []
    for name, by_protocol in figures.modules_and_composites.items():
        found = by_protocol[protocol]
        cells = [with_bounds(getattr(found, measure)) for measure in measures.values()]
        decided = f"{len(found.panels) - found.undecided}/{len(found.panels)}"
        rows.append([name, decided, *cells, number(found.raw_agreement.value)])
    return columns(protocol.capitalize(), ["Module", "Decided", *measures, "Raw agreement"], rows)


def _majorities(figures: StudyFigures) -> str:
    rows = [
        [
            name,
            figures.tables.scheme.module(name).option(answer).name,
            f"{share.hits:,}",
            with_bounds(share),
        ]
        for name, by_protocol in figures.modules.items()
        if not figures.tables.has_model
        for answer, share in by_protocol[INDEPENDENT].majority_shares.items()
    ]
    return columns("The majorities’ answers", ["Module", "Answer", "Items", "Share"], rows)


def _labels(figures: StudyFigures) -> str:
    rows = [
        [label.name, f"{label.count:,}", with_bounds(label.reliability)]
        for label in figures.labels
        if figures.tables.has_model
    ]
    return columns("Final labels", ["Label", "Sentences", "R(L)"], rows)


def _end_to_end(figures: StudyFigures) -> str:
    if not any(figures.outcomes.values()):
        return ""
    rows = []
    for label in (*figures.tables.scheme.label_names, ""):
        found = [figures.end_to_end(protocol, label) for protocol in figures.protocols]
        rows.append([label or "All", *(f"{f.hits}/{f.n}  {with_bounds(f)}" for f in found)])
    title = "End to end: the tree over the human majorities gives the model’s label"
    return columns(title, ["Label", *map(str.capitalize, figures.protocols)], rows)


def _corpus(figures: StudyFigures) -> str:
    rows = [
        [
            name,
            p,
            with_bounds(f.corpus_accuracy),
            number(f.model_share),
            with_bounds(f.corrected_share),
        ]
        for name, by_protocol in figures.modules.items()
        for p, f in by_protocol.items()
        if f.corpus_accuracy.value is not None
    ]
    header = ["Module", "Protocol", "Accuracy", "Model’s yes", "Corrected share"]
    return columns("Weighted back to the corpus", header, rows)


def _anchoring(figures: StudyFigures) -> str:
    rows = [
        [name, str(found.gap.n), with_bounds(found.gap), p_value(found.p_value)]
        for name, found in figures.anchoring.items()
        if found.gap.n
    ]
    title = "Anchoring: verification less independent accuracy, on the same items"
    return columns(title, ["Module", "Items", "Gap", "McNemar’s p"], rows)


def _alt_tests(figures: StudyFigures) -> str:
    tests = {name: by[INDEPENDENT].alt_test(EPSILON) for name, by in figures.modules.items()}
    rows = [
        [
            name,
            number(t.winning_rate, 2),
            number(t.advantage_probability, 2),
            "yes" if t.passes else "no",
        ]
        for name, t in tests.items()
        if t.contests
    ]
    header = ["Module", "Winning rate", "Advantage probability", "Passes"]
    return columns(f"Alternative Annotator Test, ε = {EPSILON}", header, rows)


def _fragments(figures: StudyFigures, groups: Groups | None) -> list[str]:
    return [
        columns(
            f"{title} ({found.module.name})\n{textwrap.fill(table.caption, WIDTH)}",
            table.header,
            [row for row in (*table.rows, table.total) if row],
        )
        for found in fragment_figures(figures, groups)
        for title, table in fragment_tables(found).items()
    ]


def _cautions(figures: StudyFigures) -> str:
    lines = _bullets([f"{c.module or c.title}: {c.text}" for c in cautions(figures)])
    return f"Warnings\n{lines}" if lines else ""


def _bullets(notes: Sequence[str]) -> str:
    return "\n".join(textwrap.fill(f"- {note}", WIDTH, subsequent_indent="  ") for note in notes)
