"""A checklist's item, and what both checklists say alike."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from annotation.exports import layout
from annotation.exports.card import people_note
from annotation.exports.methods import listed, temperature_of
from nlpgen_site.plurals import counted
from pipeline.engines.llm.adapting import adaptations

_SOURCES = {
    "browser": "given in NLPGen, in a browser",
    "workbook": "given in NLPGen’s workbooks",
    "table": "imported from a table",
    "simulated": "simulated by NLPGen",
}


@dataclass(frozen=True)
class Answer:
    recorded: Sequence[str] = ()
    """What the records show."""
    for_pi: str = ""
    """What they cannot."""


@dataclass(frozen=True)
class Item:
    number: str
    title: str
    answer: Answer


def not_applicable(reason: str) -> Answer:
    return Answer([f"Not applicable: {reason}."])


def runs_of(facts: layout.Provenance) -> list[layout.RunFacts]:
    """Those whose labels are in the set."""
    return [run for run in (facts.run, facts.improved and facts.improved.run) if run]


def model_settings(run: layout.RunFacts) -> Iterator[str]:
    """Of a language model's run, as far as it recorded them."""
    settings = run.settings
    if "temperature" in settings:
        yield f"It ran at {temperature_of(run)}."
    if (passes := settings.get("passes")) == 1:
        yield "Each question was asked in one pass."
    elif passes:
        early = "" if settings.get("all_passes") else ", or fewer once the vote was certain"
        yield f"Each question was asked in {passes} passes{early}."
    if limit := settings.get("max_tokens"):
        yield f"The token limit, which a resumed run may change, was last {limit:,}."
    if effort := settings.get("reasoning_effort"):
        yield f"The reasoning effort was {effort}."
    if settings.get("structured"):
        yield "Replies were held to a JSON schema."
    yield from adaptations(settings)
    yield "NLPGen sent no seed and no other sampling setting."


def how_given(facts: layout.Provenance) -> Iterator[str]:
    sources = facts.participation.sources if facts.participation else {}
    if ways := [f"{way} ({sources[key]:,})" for key, way in _SOURCES.items() if key in sources]:
        yield f"The judgements behind the figures were {listed(ways)}."


def further_runs(facts: layout.Provenance) -> Iterator[str]:
    for run in facts.scored_runs:
        model = f", of {run.model}," if run.model else ""
        yield f"The run “{run.name}”{model} was also scored against the audited answers."


def what_is_shared(facts: layout.Provenance) -> Iterator[str]:
    yield people_note(facts.options)
    yield "The set holds the labelled or sampled texts, which NLPGen does not anonymise."
    if facts.covariates:
        yield f"It also holds {counted(len(facts.covariates), 'covariate')}, in covariates.csv."
    if facts.exclusions:
        yield f"The reasons for exclusions are in {layout.PROVENANCE}."
