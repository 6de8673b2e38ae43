"""Tables 3, 4 and 7 of Diao, Stepanova and Allaway (2026), for any study."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from annotation.reports.wording import bounds, marks, with_bounds
from annotation.stats.study import ByProtocol, StudyFigures
from annotation.stats.tables import VERIFICATION
from nlpgen_site.templatetags.formats import figure as number
from pipeline.latex import Table, without_empty_columns

_ALPHA = "Krippendorff’s α is over the labels given, or under verification those implied."
_SIDES = "Acc+ and Acc− are Acc among the model’s yes and no answers."
ACCURACY = f"Acc is the share of decided items where the majority sides with the model. {_ALPHA}"
IN_FULL = ("accuracy", "accuracy_positive", "accuracy_negative", "alpha")
TITLES = {
    "accuracy": "Acc",
    "accuracy_positive": "Acc+",
    "accuracy_negative": "Acc−",
    "alpha": "α",
    "raw_agreement": "Agreement",
    "fleiss_kappa": "Fleiss’s κ",
}


def paper_tables(figures: StudyFigures) -> list[Table]:
    """Those that the study can have: without a run, or a tree, there are fewer."""
    if not figures.tables.has_model:
        columns = ("alpha", "fleiss_kappa", "raw_agreement")
        caption = "Agreement between annotators; n counts the items with two or more labels."
        return [_by_module(figures, "table4", caption, figures.modules, columns)]
    found = [
        _by_module(figures, "table4", ACCURACY, headline(figures), ("accuracy", "alpha")),
        _by_module(
            figures,
            "table7",
            f"{ACCURACY} {_SIDES}",
            figures.modules,
            IN_FULL,
        ),
    ]
    return [_labels(figures), *found] if figures.tables.scheme.tree.paths else found


def interval_tables(figures: StudyFigures) -> list[Table]:
    """The paper's tables have no room for intervals, so each protocol's stand in one of these."""
    columns = IN_FULL if figures.tables.has_model else ("alpha",)
    return [
        Table(
            name=f"intervals-{protocol}",
            caption=f"The {protocol} protocol, with 95% intervals. {marks(figures)}".strip(),
            header=["Module", *(TITLES[column] for column in columns)],
            rows=[
                [name, *(with_bounds(getattr(by_protocol[protocol], c)) for c in columns)]
                for name, by_protocol in figures.modules_and_composites.items()
            ],
        )
        for protocol in figures.protocols
    ]


def trimmed(tables: Iterable[Table], figures: StudyFigures) -> list[Table]:
    """Without what the study lacks: a tree, and the figures of an empty column."""
    kept = (
        without_empty_columns(t) for t in tables if t.name != "table3" or figures.tables.has_tree
    )
    return [replace(table, caption=_of_its_columns(table)) for table in kept]


def _of_its_columns(table: Table) -> str:
    caption = table.caption
    for columns, meaning in (({"α"}, _ALPHA), ({"Acc+", "Acc−"}, _SIDES)):
        if columns.isdisjoint(table.header):
            caption = caption.replace(f" {meaning}", "")
    return caption


def headline(figures: StudyFigures) -> dict[str, ByProtocol]:
    """The modules in the scheme's order, with each composite in the place of its parts."""
    scheme, shown = figures.tables.scheme, {}
    whole = {
        part: composite.name
        for composite in scheme.composites
        if composite.name in figures.composites
        if {module.name for module in scheme.tree_modules} <= set(figures.modules)
        for part in (*composite.all_of, composite.extraction)
    }
    for module in figures.modules:
        name = whole.get(module, module)
        shown[name] = figures.modules_and_composites[name]
    return shown


def _labels(figures: StudyFigures) -> Table:
    protocol = next(iter(figures.protocols), VERIFICATION)
    total = sum(label.count for label in figures.labels)

    def checked(label: str = "") -> list[str]:
        found = figures.end_to_end(protocol, label)
        return [f"{found.n:,}", f"{found.hits:,}", number(found.value)]

    rows = [
        [
            label.name,
            f"{label.count:,}",
            number(100 * label.count / total if total else None, 1),
            number(label.reliability.value, 2),
            bounds(label.reliability),
            *checked(label.name),
        ]
        for label in figures.labels
    ]
    noun = figures.tables.nouns.sentence
    caption = (
        f"Final labels. R(L) multiplies the verification accuracies along each {noun}’s path "
        f"through the tree. End to end, the tree is run on the human majorities of the {noun}s "
        "that were decided in all of its modules."
    )
    return Table(
        name="table3",
        caption=f"{caption} {marks(figures)}".strip(),
        groups=[("", 1), ("Full corpus", 4), (f"End to end, {protocol}", 3)],
        header=["Final label", "n", "%", "R(L)", "95% interval", "n", "Correct", "Acc"],
        rows=rows,
        total=["Total", f"{total:,}", "100.0" if total else "", "", "", *checked()],
    )


def _by_module(
    figures: StudyFigures,
    name: str,
    caption: str,
    modules: Mapping[str, ByProtocol],
    columns: tuple[str, ...],
) -> Table:
    rows = []
    for module, by_protocol in modules.items():
        row = [module]
        for protocol in figures.protocols:
            values = [getattr(by_protocol[protocol], column) for column in columns]
            row += [f"{values[0].n:,}", *(number(found.value) for found in values)]
        rows.append(row)
    return Table(
        name=name,
        caption=f"{caption} {marks(figures)}".strip(),
        groups=[("", 1), *((p.capitalize(), len(columns) + 1) for p in figures.protocols)],
        header=["Module", *["n", *(TITLES[column] for column in columns)] * len(figures.protocols)],
        rows=rows,
    )
