"""A methods paragraph that states only what the study's records show."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from annotation.conclusions.presenting import Presented
from annotation.exports.layout import LABELS, CrowdFacts, ParticipationFacts, Provenance, RunFacts
from annotation.reports.order_text import order_sentences
from annotation.stats.study import StudyFigures
from annotation.stats.tables import INDEPENDENT, VERIFICATION
from annotation.stats.tuning import Tuning
from nlpgen_site.plurals import counted
from nlpgen_site.templatetags.formats import figure

_TASKS = {
    VERIFICATION: "saw the model’s answer and any reasoning, and said whether it was correct",
    INDEPENDENT: "gave their own answer",
}


class Methods(NamedTuple):
    """The paragraph's sentences, by what they are about."""

    labelling: list[str]
    sample: list[str]
    judging: list[str]
    participation: list[str]
    measures: list[str]
    other_runs: list[str]
    conclusions: list[str]
    software: list[str]


def methods_of(
    facts: Provenance, figures: StudyFigures, conclusions: Sequence[Presented] = ()
) -> Methods:
    parts = (
        _labelling(facts, figures),
        _sample(facts, figures),
        (*_judging(facts, figures), *order_sentences(figures.order)),
        _participation(facts, figures),
        _measures(facts, figures),
        _other_runs(facts),
        _conclusions(conclusions),
        [f"The figures were worked out with NLPGen {facts.versions.get('nlpgen', '')}."],
    )
    return Methods(*([" ".join(sentence.split()) for sentence in part] for part in parts))


def methods_sentences(
    facts: Provenance, figures: StudyFigures, conclusions: Sequence[Presented] = ()
) -> list[str]:
    return [sentence for part in methods_of(facts, figures, conclusions) for sentence in part]


def _labelling(facts: Provenance, figures: StudyFigures) -> Iterator[str]:
    if facts.study.simulated:
        yield "The judgements described here are simulated: no person made them."
    whole, unit = facts.study.nouns.paper, facts.study.nouns.sentence
    papers = f"a corpus of {counted(facts.study.papers, whole)}"
    scheme = (
        f"the scheme {facts.scheme.name} ({counted(len(figures.tables.scheme.modules), 'module')})"
    )
    if facts.run is None:
        yield f"{unit.title()}s from {papers} were annotated under {scheme}, with no model."
        return
    if facts.run.papers not in (None, facts.study.papers):
        papers = f"{facts.run.papers:,} of the corpus’s {counted(facts.study.papers, whole)}"
    sentences = counted(facts.rows.get(LABELS, 0), unit)
    yield f"We labelled {sentences} from {papers} under {scheme}, {_labeller(facts.run)}."
    yield from _marks(facts.tuning)
    if by_rules := facts.run.settings.get("rule_modules"):
        yield f"The rule baseline, not the model, answered {listed(by_rules)}."
    if facts.run.state != "done":
        yield "The run had not finished when these figures were worked out."


def _labeller(run: RunFacts) -> str:
    model = run.settings.get("model")
    if run.baseline:
        return "with NLPGen’s rule baseline, not a language model"
    if run.engine == "trained":
        return f"with the trained classifier {model}"
    if run.engine != "llm":
        return f"with labels made elsewhere{f' by {model}' if model else ''} and imported"
    passes = run.settings.get("passes", 1)
    most = "" if run.settings.get("all_passes") else "up to "
    vote = f"a vote of {most}{passes} passes" if passes > 1 else "one pass"
    return f"with {model} at {temperature_of(run)} and {vote} a module"


def temperature_of(run: RunFacts) -> str:
    if (sent := run.settings.get("temperature", 0)) is not None:
        return f"temperature {sent:g}"
    asked = run.settings.get("refused_temperature")
    earlier = f" (at first {asked:g})" if run.settings.get("refused_midway") else ""
    return f"the server’s default temperature{earlier}"


def _sample(facts: Provenance, figures: StudyFigures) -> Iterator[str]:
    study = facts.study
    items = [item for item in figures.tables.items if not item.is_catch]
    how = {
        "balanced": f"balanced over each module’s answers (up to {study.size} items a module)",
        "efficient": "stratified by the model’s answer"
        f"{' and its confidence' * any(stratum.cuts for stratum in facts.strata)}, "
        f"in proportion to the strata’s sizes ({study.size} items a module, or all there were)",
        "random": "drawn at random",
        "papers": f"made of {counted(len({item.paper for item in items}), 'whole paper')}, "
        "drawn at random and judged in reading order",
    }.get(study.design, "drawn elsewhere")
    if study.design == "balanced" and not _has_categories(figures):
        how = "drawn at random"
    if study.is_random_by_word:
        how = "drawn elsewhere, at random by the researcher’s own statement"
    seed = "" if study.seed is None else f", with seed {study.seed}"
    yield (
        f"The sample was {how}{seed}; it has {counted(len(items), 'item')} on "
        f"{counted(len({item.sentence for item in items}), study.nouns.sentence)}, for "
        f"{counted(len(study.modules), 'module')}."
    )
    for wave in facts.waves:
        aim = f", to reach a margin of ±{100 * wave.margin:.1f} points" if wave.margin else ""
        where = (
            "within the strata where they cut the variance most" if wave.cells else "from the rest"
        )
        where = "as further whole papers" if study.design == "papers" else where
        yield (
            f"That includes wave {wave.number}: {counted(wave.items, 'item')} for {wave.question}, "
            f"drawn at random {where}{aim}."
        )
    if short := sum(stratum.drawn < stratum.wanted for stratum in facts.strata):
        yield f"Strata that were too small ({short} of {len(facts.strata)}) were taken whole."
    if study.leaves_out:
        pilots = counted(len(study.leaves_out), "pilot")
        yield f"The {study.nouns.sentence}s of {pilots} were left out."


def _judging(facts: Provenance, figures: StudyFigures) -> Iterator[str]:
    tables = figures.tables
    sampled = {item.key for item in tables.items if not item.is_catch}
    kept = [
        j for j in tables.judgements if j.item in sampled and j.annotator not in tables.excluded
    ]
    for protocol in figures.protocols:
        given = [j for j in kept if j.protocol == protocol and j.round == 1]
        seats = {panel.seats for panels in figures.panels[protocol].values() for panel in panels}
        span = counted(max(seats), "seat")
        span = span if len(seats) == 1 else f"{min(seats)} to {span}"
        who = "simulated annotator" if facts.study.simulated else "annotator"
        yield (
            f"Under the {protocol} protocol, {counted(len({j.annotator for j in given}), who)} "
            f"{_TASKS[protocol]} ({counted(len(given), 'judgement')}, {span} an item)."
        )
        if protocol == INDEPENDENT and given and facts.run:
            blind = sum(j.is_blind for j in given)
            some = {0: "none", len(given): "all"}.get(blind, f"{blind:,}")
            yield f"NLPGen enforced blindness to the model’s answer for {some} of these."
    if repeats := sum(j.round > 1 for j in kept):
        yield f"Later rounds added {counted(repeats, 'judgement')}, used only to measure stability."
    filled, all_seats = figures.seats()
    if not kept:
        yield "No judgement has been made yet."
    elif filled < all_seats:
        yield f"The figures are provisional: {filled:,} of {all_seats:,} seats are filled."


def _participation(facts: Provenance, figures: StudyFigures) -> Iterator[str]:
    study = facts.study
    if facts.participation:
        if facts.participation.crowd:
            yield from recruiting(facts.participation.crowd)
        yield from _training(facts.participation, len(study.modules))
    elif study.practice:
        mark = f", with a pass mark of {study.pass_mark}%" if study.pass_mark else ""
        yield f"Annotators who judged in the browser were set practice items first{mark}."
    if study.catch_trials:
        yield f"We kept {counted(study.catch_trials, 'catch trial')} out of every figure."
    if facts.exclusions:
        yield f"We excluded the judgements of {counted(len(facts.exclusions), 'annotator')}."
    if facts.participation:
        yield from _departures(facts.participation)
    if study.erased_annotators:
        yield "The judgements of anyone who withdrew consent were erased."
    rulings = len(figures.tables.rulings)
    first = f"a PI’s ruling ({counted(rulings, 'item')}), else " if rulings else ""
    order = sorted(figures.protocols, key=lambda protocol: protocol != study.reference)
    if majorities := ", else ".join(f"the {protocol} majority" for protocol in order):
        yield f"An item’s audited answer is {first}{majorities}."


def recruiting(crowd: CrowdFacts) -> Iterator[str]:
    endings = {
        "declined consent": crowd.declined,
        "failed practice": crowd.failed_practice,
        "ran out of time": crowd.timed_out,
    }
    people = "1 person" if crowd.joined == 1 else f"{crowd.joined:,} people"
    if early := [f"{count:,} {ending}" for ending, count in endings.items() if count]:
        yield f"Of {people} who joined by a link, {listed(early)}."
    else:
        yield f"We recruited {people} by a link."
    if crowd.uncounted:
        yield (
            f"We left out {counted(crowd.uncounted, 'judgement')} whose seats had been freed: "
            "late answers, or parts of an unfinished set of linked items."
        )


def _training(people: ParticipationFacts, modules: int) -> Iterator[str]:
    def some(count: int) -> str:
        if people.annotators == 1:
            return "The annotator"
        share = "All" if count == people.annotators else f"{count:,} of the"
        return f"{share} {people.annotators:,} annotators"

    if people.consented:
        yield f"{some(people.consented)} accepted a consent text in NLPGen."
    if people.practised:
        covered = len(people.practised_modules)
        part = f", for {covered} of the {modules} modules" if covered < modules else ""
        marks = " or ".join(f"{mark}%" for mark in people.pass_marks)
        passed = f"; {people.passed:,} reached a pass mark of {marks} in every module practised"
        yield f"{some(people.practised)} answered practice items{part}{passed if marks else ''}."


def _departures(people: ParticipationFacts) -> Iterator[str]:
    if people.drop_outs:
        yield (
            f"{counted(people.drop_outs, 'annotator')} left with "
            f"{counted(people.seats_given_up, 'seat')} unfinished; any work that they had "
            "finished counts."
        )
    if people.set_aside:
        yield (
            f"We set aside {counted(people.set_aside, 'judgement')} on items that were handed on "
            "or withdrawn."
        )


def _has_categories(figures: StudyFigures) -> bool:
    return any(figures.tables.scheme.module(name).is_categorical for name in figures.modules)


def _measures(facts: Provenance, figures: StudyFigures) -> Iterator[str]:
    if facts.run:
        yield (
            "An item is decided when more than half of its seats are on one side, and accuracy is "
            "the share of decided items that side with the model, with Wilson’s 95% interval."
        )
    implied = VERIFICATION in figures.protocols
    lacks_alpha = facts.has_trimmed_tables and figures.protocols and not figures.paired_protocols
    if _has_categories(figures) and not lacks_alpha:
        yield (
            "Agreement is Krippendorff’s α, with a 95% bootstrap interval over items"
            f"{'; under verification it is over the labels that the verdicts imply' * implied}."
        )
    if any(figures.tables.scheme.module(name).dimensions for name in figures.modules):
        yield (
            "Two answers in fragments agree when they have the same tags in the same order, "
            "wherever the cuts fall (Wilbur, Rzhetsky and Shatkay 2006)."
        )
    for protocol in figures.protocols:
        ranges = []
        for name, measure in (("accuracy", "accuracy"), ("α", "alpha")):
            found = (getattr(by[protocol], measure).value for by in figures.modules.values())
            if values := [value for value in found if value is not None]:
                low, high = figure(min(values)), figure(max(values))
                ranges.append(f"{name} was {low if low == high else f'from {low} to {high}'}")
        if ranges:
            yield f"Over the modules, under the {protocol} protocol, {listed(ranges)}."


def _other_runs(facts: Provenance) -> Iterator[str]:
    if names := [f"“{scored.name}”" for scored in facts.scored_runs]:
        runs = counted(len(names), "further run")
        yield f"We scored {runs} against these answers: {listed(names)}."
    if improved := facts.improved:
        yield (
            f"This set also holds the labels of “{improved.run.name}”, labelled "
            f"{_labeller(improved.run)}, and scores them with the sample’s own weights."
        )
        yield from _marks(improved.tuning)


def _marks(tuning: dict[str, Tuning]) -> Iterator[str]:
    for name, own in tuning.items():
        yield from (f"On {name}, that run is {mark}: {own.why(mark)}" for mark in own.marks)


def _conclusions(conclusions: Sequence[Presented]) -> Iterator[str]:
    if conclusions:
        yield (
            "Conclusions about the corpus correct the model’s labels by the audit’s weighted "
            "residuals (design-based supervised learning; Egami et al. 2023)."
        )
    for shown in conclusions:
        yield f"{shown.method} {shown.sentence} {shown.conclusion.doubt}".strip()


def listed(names: Iterable[str]) -> str:
    *first, last = names
    return f"{', '.join(first)} and {last}" if first else last
