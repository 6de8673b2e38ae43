"""Tables 1 to 5 of Wilbur, Rzhetsky and Shatkay (2006), for the page, the terminal and LaTeX."""

from collections.abc import Iterator
from dataclasses import astuple, replace

from annotation.reports.wording import marks
from annotation.stats.fragments.figures import (
    FragmentFigures,
    Groups,
    fragment_figures,
)
from annotation.stats.fragments.measures import Agreement
from annotation.stats.study import StudyFigures
from nlpgen_site.templatetags.formats import figure as number
from pipeline.latex import Table

SIZE = "Number of fragments"
_RULES = {
    "lenient": "Sentences that the two cut into unequal numbers of fragments are left out.",
    "harsh": "Unequal numbers of fragments count as a disagreement on every dimension.",
}


def fragment_tables(found: FragmentFigures) -> dict[str, Table]:
    """Those that have something to show, by title."""
    tables = {
        "Tag distribution": _distribution(found),
        **{f"Pairwise agreement, {rule} rule": _pairs(found, rule) for rule in _RULES},
        "One group’s majority against the other’s": _majorities(found),
        "Individual scores": _scores(found),
    }
    return {title: table for title, table in tables.items() if table.rows and found.annotators}


def marked_fragment_tables(figures: StudyFigures, groups: Groups | None = None) -> list[Table]:
    """To be read away from the study, so each caption says if it is simulated or provisional."""
    return [
        replace(table, caption=f"{table.caption} {marks(figures)}".strip())
        for found in fragment_figures(figures, groups)
        for table in fragment_tables(found).values()
    ]


def _distribution(found: FragmentFigures) -> Table:
    sizes = [found.sizes[who] for who in found.annotators]
    rows = [
        [SIZE if size == 1 else "", str(size), *(f"{own[size]:,}" for own in sizes)]
        for size in sorted({1}.union(*sizes))
    ]
    for at, dimension in enumerate(found.module.dimensions):
        shares = [found.tag_shares[who][at] for who in found.annotators]
        rows += [
            [
                "" if place else dimension.title,
                f"{option.name} {option.words}".strip(),
                *(number(own.get(option.name, 0.0), 2) for own in shares),
            ]
            for place, option in enumerate(dimension.options)
        ]
    caption = (
        "How many sentences each annotator cut into each number of fragments, and the share of "
        "their fragments that have each tag."
    )
    header = ["Dimension", "Tag", *found.annotators]
    return Table(f"{found.module.name}-distribution", caption, header, rows, text_columns=2)


def _pairs(found: FragmentFigures, rule: str) -> Table:
    def row(name: str, pair: list[Agreement]) -> list[str]:
        first = pair[0]
        compared = first.cut_alike if rule == "lenient" else first.sentences
        sizes = [f"{first.sentences:,}", number(first.on_size), f"{compared:,}"]
        return [name, *sizes, *(number(getattr(dimension, rule)) for dimension in pair)]

    titles = [dimension.title for dimension in found.module.dimensions]
    return Table(
        f"{found.module.name}-pairs-{rule}",
        f"The share of sentences with the same tags in the same order. {_RULES[rule]}",
        ["Pair", "Sentences", SIZE, "Compared", *titles],
        [row(" and ".join(names), pair) for names, pair in found.pairs.items()],
        total=row("All pairs of people", found.pooled) if len(found.people) > 2 else (),
    )


def _majorities(found: FragmentFigures) -> Table:
    titles = [SIZE, *(dimension.title for dimension in found.module.dimensions)]
    return Table(
        f"{found.module.name}-majorities",
        f"Numbers of sentences, under the harsh rule. The reference group is "
        f"{', '.join(found.groups.reference)}; the others are {', '.join(found.others)}. "
        + _majority_rule(found),
        ["Dimension", "No reference majority", "Agree", "Disagree", "Of which, others split"],
        [
            [title, *(f"{count:,}" for count in astuple(counts))]
            for title, counts in zip(titles, found.majorities, strict=False)
        ],
    )


def _scores(found: FragmentFigures) -> Table:
    against = {"Reference group": found.reference_scores, "Majority": found.majority_scores}
    shown = {title: by for title, by in against.items() if any(f.n for f in by.values())}

    def cells(who: str) -> Iterator[str]:
        for scores in shown.values():
            yield from (number(scores[who].value, 2), f"{scores[who].n:,}")

    reference = "anyone else in the reference group, or with " if found.reference_scores else ""
    return Table(
        f"{found.module.name}-scores",
        f"Mean points a sentence, out of {len(found.module.dimensions)}: one for each dimension "
        f"that agrees, under the harsh rule, with {reference}the majority of all the people. "
        + _majority_rule(found),
        ["Annotator", *(head for title in shown for head in (title, "Sentences"))],
        [[who, *cells(who)] for who in found.annotators if shown],
    )


def _majority_rule(found: FragmentFigures) -> str:
    if found.groups.plurality:
        return "The majority is the commonest answer, unless two tie."
    return "A majority is more than half of those who annotated the sentence."
