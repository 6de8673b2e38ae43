"""The pages of an analysis."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from pipeline.analysis.context import Context
from pipeline.analysis.findings import Findings
from pipeline.analysis.pages.attributes import attributes_page
from pipeline.analysis.pages.corpus import TAGS_ELSEWHERE, corpus_page
from pipeline.analysis.pages.correlated import citations_page
from pipeline.analysis.pages.labels import sections_page, tracks_page, years_page
from pipeline.analysis.tables import Gap, Page
from pipeline.models import Run


@dataclass(frozen=True)
class Topic:
    title: str
    build: Callable[[Context], Page]
    needs_labels: bool = True

    def page(self, context: Context) -> Page:
        if gap := _nothing_to_show(context, self.needs_labels):
            return Page(gaps=[gap])
        return self.build(context)


TOPICS = {
    "corpus": Topic("Corpus", corpus_page, needs_labels=False),
    "sections": Topic("Sections and venues", sections_page),
    "years": Topic("Years", years_page),
    "tracks": Topic("Tracks", tracks_page),
    "citations": Topic("Citations", citations_page),
    "attributes": Topic("Attributes", attributes_page),
}


def topics_of(run: Run, findings: Findings | None) -> dict[str, Topic]:
    """Texts that stand alone are offered only those for which they have something."""
    if not run.corpus.holds_texts:
        return TOPICS
    topics = {"corpus": TOPICS["corpus"], "sections": replace(TOPICS["sections"], title="Labels")}
    if findings:
        held = {
            "years": findings.slices["year"],
            "tracks": findings.slices["track"],
            "citations": any(found.facts for found in findings.citations.values()),
            "attributes": findings.attributes,
        }
        topics |= {name: TOPICS[name] for name, found in held.items() if found}
    return topics


def _nothing_to_show(context: Context, needs_labels: bool) -> Gap | None:
    findings = context.findings
    if not findings.total.taken:
        return Gap("Nothing to analyse yet", "This run has no results so far.", False)
    if not needs_labels or findings.total.labelled:
        return None
    if not findings.categories.all:
        if any(module.dimensions for module in context.run.scheme.modules):
            return Gap(
                "No labels", f"This scheme gives a sentence no label. {TAGS_ELSEWHERE}", False
            )
        return Gap("No labels", "This scheme has neither labels nor a module with options.", False)
    return Gap("No labels", "Nothing in this run has a label.", False)
