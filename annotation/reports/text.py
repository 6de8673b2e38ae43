"""A study's figures, for reading in a terminal."""

import textwrap

from annotation.reports.fragment_tables import fragment_tables
from annotation.reports.kappa_text import kappa_text
from annotation.reports.order_text import order_table
from annotation.reports.score_tables import score_tables
from annotation.reports.terminal import WIDTH, bullets, columns
from annotation.reports.wording import marks, p_value, with_bounds
from annotation.stats.alt_test import EPSILON
from annotation.stats.areas import Places
from annotation.stats.cautions import cautions
from annotation.stats.fragments.figures import Groups, fragment_figures
from annotation.stats.kappas import codings_of
from annotation.stats.study import StudyFigures
from annotation.stats.tables import INDEPENDENT
from nlpgen_site.templatetags.formats import figure as number

MEASURES = {
    "Acc": "accuracy",
    "Acc+": "accuracy_positive",
    "Acc−": "accuracy_negative",
    "α": "alpha",
}


def report_text(
    name: str, figures: StudyFigures, places: Places, groups: Groups | None = None
) -> str:
    filled, seats = figures.seats()
    complete = f"All {seats:,} seats are filled. " if filled == seats else ""
    if not seats:
        return f"{name}: nobody is assigned yet. The next step is `nlpgen assign`."
    sections = [
        f"{name}: {complete}{marks(figures)}".strip(),
        *(_modules(figures, protocol) for protocol in figures.protocols),
        _majorities(figures),
        *([_labels(figures), _end_to_end(figures)] if figures.tables.has_tree else []),
        _corpus(figures),
        *(columns(table.caption, table.header, table.rows) for table in score_tables(figures)),
        _anchoring(figures),
        order_table(figures.order),
        _alt_tests(figures),
        *_fragments(figures, groups),
        kappa_text(codings_of(figures), places, figures.tables.has_model),
        _cautions(figures),
        "Brackets hold 95% intervals. A dash is undefined; --format json gives the reason.",
    ]
    return "\n\n".join(filter(None, sections))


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
    return columns(
        "Final labels", ["Label", figures.tables.nouns.fitted("Sentences"), "R(L)"], rows
    )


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
            number(figures.modules[name][INDEPENDENT].alpha.value),
        ]
        for name, t in tests.items()
        if t.contests
    ]
    header = ["Module", "Winning rate", "Advantage probability", "Passes", "Blind α"]
    title = f"Alternative Annotator Test, ε = {EPSILON}. Where α is low, passing says little"
    return columns(title, header, rows)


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
    lines = bullets([f"{c.module or c.title}: {c.text}" for c in cautions(figures)])
    return f"Warnings\n{lines}" if lines else ""
