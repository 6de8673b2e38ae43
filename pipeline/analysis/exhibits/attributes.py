"""Attributes, such as hedging, against the labels."""

from pipeline.analysis.categories import Category, answer_filters
from pipeline.analysis.exhibits.context import INTERVALS, Context, filters_for, key_text, sentences
from pipeline.analysis.exhibits.sheet import Cell, Column, Gap, Page, Plot, Sheet
from pipeline.analysis.findings import Keys
from pipeline.schemes.module import Module

_COLUMNS = (
    Column("Sentences", "count"),
    Column("% of the label", "share"),
    Column("% of the other labels", "share"),
    Column("% of all with it", "share"),
    Column("Odds ratio", "ratio"),
)


def attributes_page(context: Context) -> Page:
    findings, page = context.findings, Page()
    if not findings.attributes:
        why = "This scheme has no yes/no module outside its tree to set against the labels."
        return Page(gaps=[Gap("No attributes", why, needs_metadata=False)])
    contrast = [c for c in findings.categories.all if c.name == findings.categories.contrast]
    for module in findings.categories.attributes:
        name, title = module.name.replace("_", "-"), f"{module.title} by label"
        overall = [({}, category) for category in findings.categories.all]
        if any(found.prevalence.count for found in findings.attributes[module.name][None].values()):
            page.exhibits.append(Plot(name, title, "associations.attribute", module))
        page.exhibits.append(_sheet(context, module, name, title, overall))
        if contrast and len(findings.venues) > 1:
            title = f"{module.title} in {contrast[0].name}, by venue"
            by_venue = [({"venue": venue}, contrast[0]) for venue in findings.venues]
            page.exhibits.append(_sheet(context, module, f"{name}--venues", title, by_venue))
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
        f"How often {module.name} is yes in a label’s sentences and in the other labels’, and how",
        "much of all those with it the label holds. The odds ratio sets the label against the",
        f"others. {INTERVALS}",
        context.agreement(module.name),
    )
    keys_columns = [Column(key.capitalize(), "text") for key in wanted[0][0]]
    return Sheet(name, title, caption, [*keys_columns, *context.label_columns(), *_COLUMNS], rows)
