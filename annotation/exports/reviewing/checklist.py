"""Two reporting checklists, answered as far as the study's records go."""

from collections.abc import Sequence

from annotation.conclusions.presenting import Presented
from annotation.exports import layout
from annotation.exports.card import plain, publication_sentences
from annotation.exports.methods import methods_of
from annotation.exports.reviewing.arr import arr_items
from annotation.exports.reviewing.guide_llm import guide_llm_items
from annotation.exports.reviewing.items import Item
from annotation.reports.wording import marks
from annotation.stats.study import StudyFigures

FOR_PI = "**Only the PI can say:**"


def checklist(
    facts: layout.Provenance, figures: StudyFigures, conclusions: Sequence[Presented]
) -> str:
    said = methods_of(facts, figures, conclusions)
    parts = (
        f"# Reporting checklists: {plain(facts.study.name)}",
        f"**{plain(marks(figures))}**" if marks(figures) else "",
        "Each listed answer comes from the study’s records. What they cannot show is marked for "
        "the principal investigator (PI). Complete it in a copy: a change to this file fails the "
        "set’s check. The numbers are each checklist’s own, and the titles are NLPGen’s.",
        plain(" ".join(publication_sentences(facts))),
        "## GUIDE-LLM 1.1",
        "The core items of Feuerriegel et al., at <https://llm-checklist.com>.",
        *map(_item, guide_llm_items(facts, figures, said)),
        "## ARR’s responsible NLP research checklist",
        "The questions are at <https://aclrollingreview.org/responsibleNLPresearch>. Its form "
        "also asks where the manuscript answers each.",
        *map(_item, arr_items(facts, figures, said)),
    )
    return "\n\n".join(filter(None, parts)) + "\n"


def _item(item: Item) -> str:
    parts = (
        f"### {item.number} {item.title}",
        "\n".join(f"- {plain(line)}" for line in item.answer.recorded),
        item.answer.for_pi and f"> {FOR_PI} {plain(item.answer.for_pi)}",
    )
    return "\n\n".join(filter(None, parts))
