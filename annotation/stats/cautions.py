"""Plain warnings, where a figure would mislead."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby, islice

from annotation.stats.cells import Cells
from annotation.stats.modules import ModuleFigures
from annotation.stats.study import ByProtocol, StudyFigures
from annotation.stats.tables import INDEPENDENT, VERIFICATION, StratumRow, StudyTables
from pipeline.schemes.module import Kind

FEW_ITEMS = 30
FEW_PAPERS = 30
SKEWED_SHARE = 0.85
HIGH_ACCURACY = 0.9
LOW_ALPHA = 0.4
WEAK_ALPHA = 0.667
MANY_UNDECIDED = 0.1
MANY_OUTSIDE = 0.01
MANY_OF_AN_ANSWER = 0.1
MOST_NAMED = 3
SIGNIFICANT = 0.05

TITLES = {
    "simulated": "Simulated judgements",
    "baseline": "Rule baseline",
    "leaked": "Leaked",
    "tuned": "Tuned",
    "anchored": "Accepted when shown, but not reproduced blind",
    "order": "The order mattered",
    "not_blind": "Blindness not enforced",
    "verification_only": "No blind figures",
    "few_items": "Few items",
    "few_papers": "Few papers",
    "thin_cells": "Part of the corpus is unchecked",
    "not_drawn_from": "Part of the run could not be drawn",
    "short_stratum": "Short stratum",
    "skewed": "Skewed α",
    "undecided": "Many undecided items",
    "no_correction": "Rejections without a correction",
    "imported": "Sample drawn elsewhere",
    "whole_papers": "Whole papers",
}
"""The kinds of warning, gravest first."""
ABOUT_THE_CORPUS = (
    "leaked",
    "tuned",
    "few_papers",
    "thin_cells",
    "not_drawn_from",
    "undecided",
    "imported",
)
"""These stand wherever a figure for the corpus does."""


@dataclass(frozen=True, slots=True)
class Caution:
    kind: str
    text: str
    module: str = ""

    @property
    def title(self) -> str:
        return TITLES[self.kind]


def cautions(figures: StudyFigures) -> list[Caution]:
    found = [*_of_study(figures), *_not_blind(figures.tables), *_short_strata(figures.tables)]
    found += _not_drawn_from(figures)
    found += _order(figures)
    for name, by_protocol in figures.modules_and_composites.items():
        found += _anchored(name, by_protocol)
        for measured in by_protocol.values():
            found += [
                Caution(kind, f"Under the {measured.protocol} protocol, {text}", name)
                for kind, text in _of_module(measured, figures.tables.nouns.sentence)
            ]
    return sorted(found, key=lambda c: (list(TITLES).index(c.kind), c.module, c.text))


def by_kind(cautions: list[Caution]) -> list[list[Caution]]:
    return [list(alike) for _, alike in groupby(cautions, lambda caution: caution.kind)]


def corpus_cautions(figures: StudyFigures) -> list[Caution]:
    return [caution for caution in cautions(figures) if caution.kind in ABOUT_THE_CORPUS]


def design_cautions(figures: StudyFigures) -> list[Caution]:
    """Those about the corpus that follow from the draw, whatever people said."""
    found = [*_of_study(figures), *_not_drawn_from(figures)]
    return [caution for caution in found if caution.kind in ABOUT_THE_CORPUS]


def _of_study(figures: StudyFigures) -> Iterator[Caution]:
    tables = figures.tables
    if tables.is_simulated:
        yield Caution("simulated", "No person made these judgements, so they support no claim.")
    if tables.is_baseline:
        yield Caution("baseline", "The answers come from the rule engine, not a language model.")
    for name in set(tables.rule_modules) & set(tables.modules):
        yield Caution("baseline", "The rule engine answered this module, not the model.", name)
    for name, tuning in tables.tuning.items():
        for mark in tuning.marks:
            yield Caution(mark, f"In the study’s run, {tuning.why(mark)}", name)
    if figures.protocols == [VERIFICATION]:
        yield Caution(
            "verification_only",
            "People tend to accept an answer that they are shown, and α over implied labels "
            "flatters: rejecting 8% of items at random still scores 0.71. "
            "Only the independent protocol shows whether they would give the answer themselves.",
        )
    if tables.design == "imported" and tables.has_model and not _is_whole_corpus(tables):
        yield Caution(
            "imported",
            "The intervals and corpus figures assume that the items were drawn at random "
            "within each of the model’s answers, as a balanced sample’s are.",
        )
    if tables.design == "papers":
        yield Caution(
            "whole_papers",
            "The intervals of figures about the sample treat a paper’s sentences as independent, "
            "so they may be too narrow, as may those of precision, recall and F1. Those of corpus "
            "accuracy, shares and conclusions allow for the papers.",
        )
        yield from _few_papers(tables)


def _is_whole_corpus(tables: StudyTables) -> bool:
    return bool(tables.strata) and all(s.drawn >= s.population for s in tables.strata)


def _few_papers(tables: StudyTables) -> Iterator[Caution]:
    papers = len({item.paper for item in tables.items if not item.is_catch})
    if papers < FEW_PAPERS and not _is_whole_corpus(tables):
        yield Caution(
            "few_papers",
            f"The sample has only {papers} of the {FEW_PAPERS} papers that figures for the corpus "
            "need. If the model fails on the odd paper, so few may well include none of those: "
            "the accuracy is then too high, and its interval too narrow.",
        )


def _order(figures: StudyFigures) -> Iterator[Caution]:
    for name, found in figures.order.items():
        if found.p_value is not None and found.p_value < SIGNIFICANT:
            yield Caution(
                "order",
                f"{found.first_chosen.hits:,} of {found.first_chosen.n:,} blind answers chose the "
                "one shown first, where half would by chance. As the order is random, this "
                "lowers agreement and draws the two sides’ shares together.",
                name,
            )


def _not_blind(tables: StudyTables) -> Iterator[Caution]:
    catches = {item.key for item in tables.items if item.is_catch}
    blind = Counter(
        j.is_blind
        for j in tables.judgements
        if j.protocol == INDEPENDENT and j.round == 1
        if j.annotator not in tables.excluded and j.item not in catches
    )
    if blind[False] and not tables.is_simulated:
        yield Caution(
            "not_blind",
            f"For {blind[False]:,} of {blind.total():,} independent judgements the server could "
            "not enforce blindness: they came from a workbook or a table, were made by a PI, or "
            "were revised after reopening.",
        )


def _short_strata(tables: StudyTables) -> Iterator[Caution]:
    for stratum in tables.strata:
        if stratum.drawn < stratum.wanted:
            where = ""
            if stratum.answer is not None:
                option = tables.scheme.module(stratum.module).option(stratum.answer)
                where = f" where the model said “{option.name}”"
            text = f"Of {stratum.wanted:,} items wanted{where}, there were {stratum.drawn:,}."
            yield Caution("short_stratum", text, stratum.module)


def _not_drawn_from(figures: StudyFigures) -> Iterator[Caution]:
    noun = figures.tables.nouns.sentence
    for name, by_protocol in figures.modules.items():
        if not (cells := by_protocol[VERIFICATION].cells):
            continue
        strata = [s for s in figures.tables.strata if s.module == name]
        for then, now, where in islice(_out_of_reach(strata, cells), 1):
            yield Caution(
                "not_drawn_from",
                f"The sample was drawn from {then:,} of the run’s {now:,} {noun}s{where}: the "
                "others were a pilot’s, or were labelled later. Figures for the corpus assume that "
                "the model errs on them as it does on the rest.",
                name,
            )


def _out_of_reach(strata: list[StratumRow], cells: Cells) -> Iterator[tuple[int, int, str]]:
    then, now = sum(s.population for s in strata), cells.sizes.total()
    if 0 < then < (1 - MANY_OUTSIDE) * now:
        yield then, now, ""
    # A balanced pilot is little of the corpus, but may be most of a rare answer.
    for answer, now in cells.by_answer.items():
        own = [s.population for s in strata if s.answer == answer]
        if own and sum(own) < (1 - MANY_OF_AN_ANSWER) * now:
            yield sum(own), now, f" where the model said “{cells.module.option(answer).name}”"


def _anchored(name: str, by_protocol: ByProtocol) -> Iterator[Caution]:
    accuracy, blind = by_protocol[VERIFICATION].accuracy.value, by_protocol[INDEPENDENT].alpha.value
    if (
        accuracy is not None
        and blind is not None
        and accuracy >= HIGH_ACCURACY
        and blind < LOW_ALPHA
    ):
        text = f"Verifiers accept {accuracy:.1%} of answers, yet blind α is only {_signed(blind)}."
        yield Caution("anchored", text, name)


def _of_module(figures: ModuleFigures, noun: str) -> Iterator[tuple[str, str]]:
    decided = len(figures.panels) - figures.undecided
    thin = [answer for answer, share in figures.by_answer.items() if 0 < share.n < FEW_ITEMS]
    if 0 < decided < FEW_ITEMS:
        yield "few_items", f"the figures rest on only {decided} of the {FEW_ITEMS} items they need."
    elif thin:
        names = ", ".join(f"“{figures.module.option(answer).name}”" for answer in thin)
        which = "each of the model’s answers" if len(thin) == len(figures.by_answer) else names
        yield "few_items", f"the accuracy on {which} rests on fewer than {FEW_ITEMS} items."
    commonest = max(figures.prevalence.values(), default=0)
    alpha, raw = figures.alpha.value, figures.raw_agreement.value
    if commonest >= SKEWED_SHARE and alpha is not None and alpha < WEAK_ALPHA:
        yield (
            "skewed",
            f"{commonest:.0%} of the labels are the same, so a few disagreements pull α down to "
            f"{_signed(alpha)}; raw agreement is {raw:.0%}.",
        )
    if not figures.is_provisional:
        yield from _undecided(figures)
    if decided and figures.module.is_categorical and figures.has_model:
        yield from _thin_cells(figures, noun)
    if figures.module.is_categorical and (
        lost := sum(who not in panel.labels for panel in figures.panels for who in panel.sides)
    ):
        yield "no_correction", f"α is too high: it misses {lost:,} rejections that name no answer."


def has_many_undecided(figures: ModuleFigures) -> bool:
    if figures.undecided > MANY_UNDECIDED * len(figures.panels):
        return True
    # A few undecided items can stand for much of the corpus.
    accuracy = figures.accuracy_bounds if figures.undecided else None
    return accuracy is not None and accuracy[1] - accuracy[0] > MANY_UNDECIDED


def _undecided(figures: ModuleFigures) -> Iterator[tuple[str, str]]:
    if not has_many_undecided(figures):
        return
    text = f"{figures.undecided:,} of {len(figures.panels):,} items have no majority."
    if accuracy := figures.accuracy_bounds:
        text += " Figures for the corpus take them to be like the rest. If they are not, its "
        text += f"accuracy could be from {accuracy[0]:.3f} to {accuracy[1]:.3f}"
        is_yes_no = figures.module.kind is Kind.YES_NO
        if is_yes_no and (share := figures.bounds(lambda panel: panel.majority is True)):
            text += f", and the corrected share from {share[0]:.3f} to {share[1]:.3f}"
        text += "."
    yield "undecided", text


def _thin_cells(figures: ModuleFigures, noun: str) -> Iterator[tuple[str, str]]:
    weights, cells = figures.weights, figures.cells
    if cells and weights and weights.total and weights.thin:
        thin = sorted(weights.thin, key=lambda cell: -weights.sizes[cell])
        named = "; ".join(f"where {cells.describe(cell)}" for cell in thin[:MOST_NAMED])
        more = f"; and in {len(thin) - MOST_NAMED} more cells" if thin[MOST_NAMED:] else ""
        yield (
            "thin_cells",
            f"fewer than two items are decided {named}{more}. That is "
            f"{weights.unknown.sum():,.0f} of {weights.total:,} {noun}s, and intervals for the "
            "corpus allow them any answer.",
        )


def _signed(alpha: float) -> str:
    return f"{alpha:z.3f}".replace("-", "−")
