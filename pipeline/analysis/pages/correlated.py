"""Labels against citations, and the table that any such correlation gets."""

from collections.abc import Sequence
from dataclasses import replace

from nlpgen_site.plurals import counted
from pipeline.analysis.context import INTERVALS, Context, key_text, sentences
from pipeline.analysis.findings import Correlated, Keys
from pipeline.analysis.tables import Basis, Cell, Column, Gap, Page, Plot, Sheet

HOW = "Fetch counts from Semantic Scholar, or import a table with the columns paper and citations."


def citations_page(context: Context) -> Page:
    findings = context.findings
    cited = {venue: found for venue, found in findings.citations.items() if found.facts}
    if not cited:
        return Page(gaps=[Gap("No citation counts", f"No paper has a citation count. {HOW}")])
    page = Page()
    if missing := sum(found.missing for found in findings.citations.values()):
        title = f"Left out: {counted(missing, 'paper')} without a citation count"
        page.gaps.append(Gap(title, f"A missing count is not taken as zero. {HOW}"))
    if not findings.venues:
        why = "All papers are compared as one, although older ones have had longer to be cited."
        page.gaps.append(
            Gap("No venues", f"{why} Import a table with the columns paper and venue.")
        )
    measured = {
        venue: found
        for venue, found in cited.items()
        if any(c.rho.value is not None for c in found.correlations.values())
    }
    title = "Label shares and citations"
    if measured:
        page.exhibits.append(Plot("citations", title, "associations.rhos", measured))
    caption = sentences(
        "Spearman’s ρ between a paper’s share of each label and its citations, within each venue.",
        "A dash means fewer than three papers, or no variation.",
        _source(context),
    )
    groups = [({"venue": v} if findings.venues else {}, found) for v, found in cited.items()]
    spread = "The distribution of citations"
    page.exhibits += [
        correlation_sheet(context, "citations", title, caption, groups),
        Plot("citation-counts", spread, "associations.citation_counts", cited, Basis.METADATA),
        replace(_spread(context, spread, cited), basis=Basis.METADATA),
    ]
    return page


def correlation_sheet(
    context: Context, name: str, title: str, caption: str, groups: Sequence[tuple[Keys, Correlated]]
) -> Sheet:
    rows = []
    for keys, found in groups:
        for category in context.findings.categories.all:
            c = found.correlations[category.name]
            rows.append(
                [
                    *(Cell(key_text(*key)) for key in keys.items()),
                    *context.label_cells(category, keys),
                    Cell(len(found.facts)),
                    Cell(c.rho, is_strong=c.is_significant),
                    Cell(c.p),
                    Cell(c.p_holm, is_strong=c.is_significant),
                ]
            )
    columns = [
        *(Column(key.capitalize(), "text") for key in groups[0][0]),
        *context.label_columns(),
        Column(context.nouns.fitted("Papers"), "count"),
        Column("Spearman’s ρ", "ratio"),
        Column("Raw p", "p"),
        Column("Corrected p", "p"),
    ]
    correction = "The correction is Holm’s, over the labels and groups tested together."
    return Sheet(name, title, sentences(caption, correction, INTERVALS), columns, rows)


def _spread(context: Context, title: str, cited: dict[str, Correlated]) -> Sheet:
    names = next(iter(cited.values())).spread
    return Sheet(
        "citation-counts",
        title,
        f"Citations of the papers that have a labelled sentence. {_source(context)}",
        [
            Column("Venue", "text"),
            Column("Papers", "count"),
            Column("Without a count", "count"),
            *(Column(name.replace("_", " ").capitalize(), "number") for name in names),
        ],
        [
            [Cell(key_text("venue", v)), *map(Cell, (len(f.facts), f.missing, *f.spread.values()))]
            for v, f in cited.items()
        ],
    )


def _source(context: Context) -> str:
    days = [f"{day.day} {day:%B %Y}" for day in context.findings.fetched_on if day]
    if not days:
        return "The counts were imported."
    when = f"on {days[0]}" if len(days) == 1 else f"between {days[0]} and {days[-1]}"
    some = "Some counts were imported, and the rest" if None in context.findings.fetched_on else ""
    return f"{some or 'The counts were'} fetched from Semantic Scholar {when}."
