"""The papers and sentences of a run, and its modules' answers."""

from nlpgen_site.plurals import counted
from pipeline.analysis.categories import answer_filters
from pipeline.analysis.context import Context, filters_for, key_text, sentences
from pipeline.analysis.findings import Keys, Size
from pipeline.analysis.pages.corrected import as_corrected, corrected
from pipeline.analysis.resampling import Estimate
from pipeline.analysis.tables import Cell, Column, Gap, Page, Sheet
from pipeline.schemes.module import Conditions, Module

NO_VENUES = Gap(
    "No venues", "No paper has a venue. Import a table with the columns paper and venue."
)
TAGS_ELSEWHERE = "The tags of fragments are counted under Overview, and not here."


def corpus_page(context: Context) -> Page:
    findings, nouns = context.findings, context.nouns
    lacks_venues = not findings.venues and not context.holds_texts
    page = Page([_sizes(context)], [NO_VENUES] if lacks_venues else [])
    if any(module.dimensions for module in context.run.scheme.modules):
        page.notes.append(TAGS_ELSEWHERE)
    page.exhibits += _corrected_answers(context)
    if context.run.scheme.tree.when:
        page.exhibits.append(_eligible(context))
    if findings.answers:
        page.exhibits.append(_answers(context))
    if left_out := context.run.corpus.papers.count() - findings.total.papers:
        page.notes.append(f"Left out: {counted(left_out, nouns.paper)} with nothing in this run.")
    if findings.incomplete:
        page.notes.append(
            f"Lacking an answer: {counted(findings.incomplete, nouns.sentence)}. "
            f"A {nouns.sentence} is left out of just those figures that need its missing answer."
        )
    return page


def _sizes(context: Context) -> Sheet:
    titles = ("Papers", "Sentences", "In the run", "Labelled")
    when = answer_filters(context.run.scheme.tree.when)
    if context.holds_texts:
        total = context.findings.total
        cells = [Cell(total.taken, ()), Cell(total.labelled, when)]
        columns = [Column(title, "count") for title in titles[2:]]
        caption = "Those that the run took, and those that got a label."
        return Sheet("corpus", "Texts", caption, columns, [cells])
    return Sheet(
        "corpus",
        "Papers and sentences",
        "The papers, all their sentences, those that the run took, and those that got a label.",
        [Column("Venue", "text"), *(Column(title, "count") for title in titles)],
        [
            [
                _venue(size),
                Cell(size.papers),
                Cell(size.sentences),
                Cell(size.taken, filters_for(size.keys)),
                Cell(size.labelled, filters_for(size.keys, when)),
            ]
            for size in context.findings.sizes
        ],
    )


def _eligible(context: Context) -> Sheet:
    scheme = context.run.scheme
    when = scheme.tree.when
    what = " and ".join(
        scheme.module(name).title
        + ("" if value is True else f": {scheme.module(name).option(value).name}")
        for name, value in when.items()
    )
    return Sheet(
        "eligible",
        what if context.holds_texts else f"{what}, by venue and section",
        sentences(
            f"Per cent of the run’s {context.nouns.sentence}s. Only these go on to get a label.",
            context.intervals,
            *map(context.agreement, when),
        ),
        [Column("Of" if context.holds_texts else "Venue", "text"), *_section_columns(context)],
        [
            [_venue(s), *_section_cells(context, s.keys, when, s.eligible)]
            for s in context.findings.sizes
        ],
    )


def _answers(context: Context) -> Sheet:
    audit, rows = context.audit, []
    measures = {"Blind agreement": audit.agreement, "Blind α": audit.alpha} if audit else {}
    if len(context.run.scheme.modules) == 1:
        measures = {
            title: by
            for title, by in measures.items()
            if any(f.value is not None for f in by.values())
        }
    for found in context.findings.answers:
        name = found.module.name
        trust = [Cell(by.get(name)) for by in measures.values()]
        shares = _section_cells(context, {}, {name: found.option.value}, found.by_section)
        rows.append([_module_cell(found.module), Cell(found.option.name), *shares, *trust])
    return Sheet(
        "answers",
        "Each module’s answers",
        sentences(
            f"Per cent of the {context.nouns.sentence}s that the module answered.",
            context.intervals,
            "Blind agreement is the share of items on which people who did not see the model’s "
            "answer gave the same one, with Wilson’s interval."
            if "Blind agreement" in measures
            else "",
            "α is among those people." if "Blind α" in measures else "",
        ),
        [
            Column("Module", "text"),
            Column("Answer", "text"),
            *_section_columns(context),
            *(Column(title, "ratio") for title in measures),
        ],
        rows,
    )


def _corrected_answers(context: Context) -> list[Sheet]:
    cautions: list[str] = []
    rows = []
    modules = {found.module.name: found.module for found in context.findings.answers}
    for name, module in modules.items():
        whole = corrected(context, name, ())
        shares = whole.shares
        if shares and context.sections:
            shares = shares | corrected(context, name, ("section",)).shares
        groups = [shares.get(key, {}) for key in ((), *zip(context.sections))]
        rows += [
            [_module_cell(module), Cell(option.name), *(Cell(g.get(option.name)) for g in groups)]
            for option in module.options
            if shares
        ]
        cautions += whole.cautions
    columns = [Column("Module", "text"), Column("Answer", "text"), *_section_columns(context)]
    sheet = Sheet("answers", "Each module’s answers", "", columns, rows)
    is_whole = len(rows) == len(context.findings.answers)
    is_whole &= all(cell.value is not None for row in rows for cell in row)
    what = f"the {context.nouns.sentence}s that the module answered"
    return [as_corrected(sheet, what, cautions, is_whole)] if rows else []


def _module_cell(module: Module) -> Cell:
    return Cell(module.name, title=module.title)


def _venue(size: Size) -> Cell:
    return Cell(
        key_text("venue", size.keys["venue"]) if size.keys else "All", is_strong=not size.keys
    )


def _section_columns(context: Context) -> list[Column]:
    return [Column(name.capitalize(), "share") for name in ("all", *context.sections)]


def _section_cells(
    context: Context, keys: Keys, when: Conditions, shares: dict[str, Estimate]
) -> list[Cell]:
    return [
        Cell(share, filters_for(keys | ({"section": name} if name else {}), answer_filters(when)))
        for name, share in shares.items()
        if not name or name in context.sections
    ]
