"""The K figures, for reading in a terminal."""

from collections.abc import Iterator, Sequence

from annotation.reports.terminal import columns
from annotation.stats.areas import AREAS, Places, by_area
from annotation.stats.figure import Figure
from annotation.stats.kappas import Coding
from nlpgen_site.templatetags.formats import figure, percent

Row = tuple[str, list[Figure]]


def agreement_rows(coding: Coding, has_model: bool) -> list[Row]:
    """Each holds K for the answers as given, and then for each coarser grouping of them."""
    levels = [coding, *coding.groupings.values()]
    return [
        ("Reproducibility", [level.reproducibility for level in levels]),
        *[("With the model as one more coder", [level.with_model for level in levels])] * has_model,
        *(
            (f"Stability of {who}", [level.stability[who] for level in levels])
            for who in coding.stability
        ),
    ]


def kappa_text(codings: Sequence[Coding], places: Places, has_model: bool) -> str:
    tables = (table for coding in codings for table in _tables(coding, places, has_model))
    return "\n\n".join(filter(None, tables))


def _tables(coding: Coding, places: Places, has_model: bool) -> Iterator[str]:
    about = f"{coding.module.name}, {coding.protocol}"
    yield columns(
        f"Agreement beyond chance (K): {about}",
        ["", "All answers", *map(str.capitalize, coding.groupings), "Items"],
        [
            [title, *(figure(k.value) for k in found), f"{found[0].n:,}"]
            for title, found in agreement_rows(coding, has_model)
        ],
    )
    names = [option.name for option in coding.module.options]
    yield columns(
        f"Each answer against the rest: {about}",
        ["Answer", "K"],
        [[n, figure(k.value)] for n, k in zip(names, coding.diagnostics.values(), strict=True)],
    )
    yield columns(
        f"By area: {about}",
        ["Area", "Items", "K", *names],
        [
            [
                AREAS[area],
                f"{len(part.panels):,}",
                figure(part.reproducibility.value),
                *map(percent, part.distribution.values()),
            ]
            for area, part in by_area(coding, places).items()
        ],
    )
