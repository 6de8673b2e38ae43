"""ACL Rolling Review's responsible research checklist, under its numbers and in our words."""

from collections.abc import Iterator

from annotation.exports import layout
from annotation.exports.card import publication_sentences
from annotation.exports.methods import Methods, listed, recruiting
from annotation.exports.reviewing.items import (
    Answer,
    Item,
    how_given,
    model_settings,
    not_applicable,
    runs_of,
    what_is_shared,
)
from annotation.stats.cautions import cautions
from annotation.stats.study import StudyFigures
from nlpgen_site.plurals import counted


def arr_items(facts: layout.Provenance, figures: StudyFigures, said: Methods) -> list[Item]:
    return [
        Item("A1", "Limitations", _limitations(figures)),
        Item("A2", "Risks", Answer(for_pi="How the work could do harm, or be misused.")),
        Item("B1", "Credit", Answer(for_pi="Who made the texts, scheme, models and software.")),
        Item("B2", "Licences", _licences(facts)),
        Item(
            "B3",
            "Intended use",
            Answer(
                for_pi="Whether this use fits the terms of the texts "
                "and models, and what the set may be used for."
            ),
        ),
        Item(
            "B4",
            "Personal or offensive content",
            Answer(
                list(what_is_shared(facts)),
                "How the texts were checked for either, and what was done about it.",
            ),
        ),
        Item(
            "B5",
            "Documentation",
            Answer(
                [
                    f"{layout.CARD} is a dataset card, and "
                    f"{layout.CROISSANT} describes the files and columns."
                ],
                "The texts’ language, domain and authors.",
            ),
        ),
        Item("B6", "Size of the data", _sizes(facts, said)),
        Item("C1", "Model size and computing", _computing(facts)),
        Item("C2", "Setup and search", _setup(facts, said)),
        Item("C3", "Statistics", _statistics(facts, said)),
        Item("C4", "Software", _software(facts)),
        *_of_people(facts),
        Item("E1", "AI assistants", Answer(for_pi="Any use of one in research, code or writing.")),
    ]


def _limitations(figures: StudyFigures) -> Answer:
    titles = list(dict.fromkeys(caution.title for caution in cautions(figures)))
    recorded = [f"{layout.PAGE} explains these cautions: {'; '.join(titles)}."] if titles else []
    return Answer(recorded, "The work’s assumptions, and how far its claims reach.")


def _licences(facts: layout.Provenance) -> Answer:
    noun, given = facts.study.nouns.paper, facts.publication or layout.PublicationFacts()
    recorded = publication_sentences(facts) + [
        f"{counted(count, noun)}: {licence or 'no licence is recorded'}."
        for licence, count in facts.licences.items()
    ]
    asked = [f"the set’s {listed(given.lacking)}"] if given.lacking else []
    asked += [f"the terms of each {noun} with no recorded licence"] * ("" in facts.licences)
    asked += ["the terms of any model or scheme that others made"]
    wanted = "; ".join(asked)
    return Answer(recorded, f"{wanted[0].upper()}{wanted[1:]}.")


def _sizes(facts: layout.Provenance, said: Methods) -> Answer:
    rows = (f"{layout.csv_name(name)} has {counted(n, 'row')}" for name, n in facts.rows.items())
    return Answer([*said.sample, f"{listed(rows)}.", "The set has no train and test split."])


def _computing(facts: layout.Provenance) -> Answer:
    if not (runs := runs_of(facts)):
        return not_applicable("the study has no model’s labels")
    recorded = []
    for run in runs:
        if run.usage:
            used = run.usage
            tokens = (
                f"its server counted {used.prompt_tokens:,} tokens in and "
                f"{used.completion_tokens:,} out"
            )
            recorded.append(
                f"“{run.name}” made {counted(used.calls, 'call')} and reused {used.reused:,} "
                f"earlier replies; {tokens if used.prompt_tokens else 'no tokens were counted'}."
            )
    size = "The number of parameters, the" if any(not run.baseline for run in runs) else "The"
    return Answer(recorded, f"{size} hardware, and the computing time of all the experiments.")


def _setup(facts: layout.Provenance, said: Methods) -> Answer:
    if not (runs := runs_of(facts)):
        return not_applicable("the study has no model’s labels")
    recorded = [*said.labelling, *said.other_runs]
    asked = "Any prompts, models or settings that were tried and never scored in this study."
    for run in runs:
        if run.engine == "llm":
            recorded.append(f"“{run.name}”: {' '.join(model_settings(run))}")
        elif source := run.settings.get("learnt_from"):
            method = run.settings.get("method")
            recorded.append(f"The classifier of “{run.name}” ({method}) learnt from {source}.")
    if not facts.scored_runs:
        recorded.append("No other run is recorded as scored against the audited answers.")
    if any(run.engine == "imported" for run in runs):
        asked = f"The settings that made the imported labels. {asked}"
    return Answer(recorded, asked)


def _statistics(facts: layout.Provenance, said: Methods) -> Answer:
    if not facts.rows[layout.JUDGEMENTS]:
        return not_applicable("no judgement counts, so there are no estimates")
    recorded = [f"{layout.REPORT} has each figure’s n, and its 95% interval where it has one."]
    if facts.run:
        recorded.append(
            "A score is of one run, not a mean of several. Its interval allows for the sample, and "
            "not for a model’s answers varying between runs."
        )
    return Answer([*recorded, *said.measures, *said.conclusions])


def _software(facts: layout.Provenance) -> Answer:
    known = (f"{name} {v}" for name, v in facts.versions.items() if name not in layout.DIGESTS)
    return Answer(
        [f"At the export, the versions were {listed(known)}."],
        "Any other software, and the versions that read and labelled the texts, if they differ.",
    )


def _of_people(facts: layout.Provenance) -> Iterator[Item]:
    people, nobody = facts.participation, None
    if facts.study.simulated and not _was_shown(facts):
        nobody = not_applicable("the study’s judgements are simulated")
    elif not people or not (people.annotators or people.crowd or facts.exclusions):
        nobody = Answer(["No annotator’s judgement is recorded."], "This, if anyone took part.")
    ethics = Answer(for_pi="Whether an ethics board approved the study, or found it exempt.")
    who = Answer(for_pi="Who the annotators were, and where. NLPGen does not ask.")
    yield Item("D1", "Instructions", nobody or _instructions(facts))
    yield Item("D2", "Recruiting and pay", nobody or _recruiting(facts))
    yield Item("D3", "Consent", nobody or _consent(facts))
    yield Item("D4", "Ethics review", nobody or ethics)
    yield Item("D5", "Annotators’ background", nobody or who)


def _was_shown(facts: layout.Provenance) -> bool:
    """Someone judged through NLPGen, as they may even in a simulated study."""
    people = facts.participation
    return bool(people and people.sources.keys() & {"browser", "workbook"})


def _instructions(facts: layout.Provenance) -> Answer:
    sources = facts.participation.sources if facts.participation else {}
    recorded, asked = list(how_given(facts)), "Any other briefing, and any warning about the texts."
    if _was_shown(facts):
        recorded.append(
            f"NLPGen gave its annotators each module’s instructions and question, as in "
            f"{layout.SCHEME}. items.csv has each item as it was shown."
        )
    if "table" in sources:
        asked = f"What the people behind the imported judgements were told and shown. {asked}"
    return Answer(recorded, asked)


def _recruiting(facts: layout.Provenance) -> Answer:
    recorded = []
    if people := facts.participation:
        recorded.append(f"The judgements of {counted(people.annotators, 'annotator')} count.")
        if people.crowd:
            recorded += recruiting(people.crowd)
            if count := people.crowd.from_prolific:
                recorded.append(f"Of those who joined, {count:,} came with a Prolific id.")
        if minutes := round(people.active_seconds / 60):
            time = counted(minutes, "minute")
            recorded.append(f"Those who count were active in the browser for {time} in all.")
    asked = "How annotators were found, what they were paid, and why that is fair where they live."
    return Answer(recorded, asked)


def _consent(facts: layout.Provenance) -> Answer:
    people, asked = facts.participation, "Whether the texts’ authors consented, where that applies."
    if not people or not people.consented:
        recorded = ["No annotator whose judgements count accepted a consent text in NLPGen."]
        return Answer(recorded, f"Whether and how annotators consented. {asked}")
    recorded = [
        f"Of the {counted(people.annotators, 'annotator')} whose judgements count, "
        f"{people.consented:,} accepted a consent text in NLPGen."
    ]
    if facts.study.erased_annotators:
        recorded.append("The judgements of anyone who withdrew consent were erased.")
    others = "How the others consented. " * (people.consented < people.annotators)
    text = "The consent text, which is left out as it may name the researchers."
    return Answer(recorded, f"{text} {others}{asked}")
