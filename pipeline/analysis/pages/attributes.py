"""Attributes, such as hedging, against the labels."""

from pipeline.analysis.categories import Category, answer_filters
from pipeline.analysis.context import Context, filters_for, key_text, sentences
from pipeline.analysis.findings import Keys
from pipeline.analysis.tables import Cell, Column, Gap, Page, Plot, Sheet
from pipeline.schemes.module import Module


def attributes_page(context: Context) -> Page:
    findings, page = context.findings, Page()
    if not findings.attributes:
        why = "This scheme has no yes/no module outside its tree to set against the labels."
        return Page(gaps=[Gap("No attributes", why, needs_metadata=False)])
    contrast = [c for c in findings.categories.all if c.name == findings.categories.contrast]
    for module in findings.categories.attributes:
        name, title = f"attribute-{module.name}", f"{module.title} by label"
        overall: list[tuple[Keys, Category]] = [
            ({}, category) for category in findings.categories.all
        ]
        if any(found.prevalence.count for found in findings.attributes[module.name][None].values()):
            page.exhibits.append(Plot(name, title, "associations.attribute", module))
        page.exhibits.append(_sheet(context, module, name, title, overall))
        if contrast and len(findings.venues) > 1:
            title = f"{module.title} in {contrast[0].name}, by venue"
            by_venue = [({"venue": venue}, contrast[0]) for venue in findings.venues]
            page.exhibits.append(_sheet(context, module, f"{name}-venues", title, by_venue))
    return page


def _sheet(
    context: Context, module: Module, name: str, title: str, wanted: list[tuple[Keys, Category]]
) -> Sheet:
    rows = []
    for keys, category in wanted:
        found = context.findings.attributes[module.name][keys.get("venue")][category.name]
        both = filters_for(keys, (*category.filters, *answer_filters({module.name: True})))
        is_contrast = category.name == context.findings.categories.contrast and not keys
        rows.append(
            [
                *(Cell(key_text(*key)) for key in keys.items()),
                *context.label_cells(category, keys),
                Cell(found.prevalence.n),
                Cell(found.prevalence, both),
                Cell(found.elsewhere),
                Cell(found.composition, both),
                Cell(found.odds_ratio, is_strong=is_contrast),
            ]
        )
    caption = sentences(
        f"Both directions: how many of a label’s {context.nouns.sentence}s have it",
        "(its answer is yes), and how many of all that have it are the label’s.",
        f"The odds ratio sets the label against the other labels. {context.intervals}",
        context.agreement(module.name),
    )
    columns = [
        *(Column(key.capitalize(), "text") for key in wanted[0][0]),
        *context.label_columns(),
        Column(context.nouns.fitted("Sentences"), "count"),
        Column("% of label with it", "share"),
        Column("% of others with it", "share"),
        Column("% of all with it", "share"),
        Column("Odds ratio", "ratio"),
    ]
    return Sheet(name, title, caption, columns, rows)
