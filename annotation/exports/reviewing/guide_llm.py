"""The 14 core items of GUIDE-LLM 1.1 (Feuerriegel et al.), under its numbers and in our words."""

from collections.abc import Callable, Iterator

from annotation.exports import layout
from annotation.exports.methods import Methods, listed
from annotation.exports.reviewing.items import (
    Answer,
    Item,
    further_runs,
    how_given,
    model_settings,
    not_applicable,
    runs_of,
    what_is_shared,
)
from annotation.stats.study import StudyFigures
from nlpgen_site.plurals import counted

Run = layout.RunFacts


def guide_llm_items(facts: layout.Provenance, figures: StudyFigures, said: Methods) -> list[Item]:
    def each(of_llm: Callable[[Run], Answer], unknown: str) -> Answer:
        return _of_runs(facts, of_llm, unknown)

    other_uses = "Any other use of a language model, such as in design, analysis or writing."
    sharing = "Whether the texts hold personal or sensitive data, and on what basis they were used."
    if any(run.engine in ("llm", "imported") for run in runs_of(facts)):
        sharing += " Who could see them on their way to a model, and what was kept."
    return [
        Item("A.1", "Purpose", Answer([*said.labelling, *said.other_runs], other_uses)),
        Item("A.2", "Human oversight", _oversight(facts, figures)),
        Item(
            "B.1",
            "Model",
            _with(
                each(
                    _model,
                    "What made them: its provider, name, size and version, and when it was used.",
                ),
                [*_imported_models(facts), *further_runs(facts)],
            ),
        ),
        Item(
            "B.2",
            "Access",
            each(
                _access,
                "How the model was reached, and whether in one conversation or in separate calls.",
            ),
        ),
        Item(
            "B.3",
            "Settings",
            each(_settings, "The temperature, token limit, seed and number of passes."),
        ),
        Item("B.4", "Customisation", each(_customisation, "Any fine-tuning, retrieval or tools.")),
        Item("B.5", "Memory", each(_memory, "Whether the model could recall earlier texts.")),
        Item(
            "C.1",
            "Prompts",
            each(
                lambda run: _prompts(facts, run),
                "The exact prompts. Those "
                "in prompts/ are the scheme’s, and nothing shows that they made these labels.",
            ),
        ),
        Item("C.2", "System prompt", each(_system_prompt, "Any system prompt.")),
        Item("D.1", "Personal data", Answer(list(what_is_shared(facts)), sharing)),
        Item("E.1", "Validation by people", _validation(facts, figures, said)),
        Item(
            "E.2",
            "Post-processing",
            _with(
                each(_processing, "How replies became labels before they were imported."),
                _unfinished(figures),
            ),
        ),
        Item("F.1", "Code", _code(facts)),
        Item(
            "G.1",
            "Funding and interests",
            Answer(
                for_pi="Funding, free use of models or "
                "computers, and any other tie to a company with a stake in language models."
            ),
        ),
    ]


def _of_runs(facts: layout.Provenance, of_llm: Callable[[Run], Answer], unknown: str) -> Answer:
    """`unknown` is what the PI must say of labels that were made elsewhere."""
    if not (runs := runs_of(facts)):
        return not_applicable("the study has no model’s labels")
    recorded, asked = [], []
    for run in runs:
        answer = of_llm(run) if run.engine == "llm" else _of_other_engine(run, unknown)
        lead = f"“{run.name}”: " * (len(runs) > 1)
        recorded.append(lead + " ".join(answer.recorded))
        asked.append(answer.for_pi and lead + answer.for_pi)
    return Answer(recorded, " ".join(filter(None, asked)))


def _of_other_engine(run: Run, unknown: str) -> Answer:
    if run.baseline:
        return not_applicable("the labels are the rule baseline’s, not a language model’s")
    if run.engine == "trained":
        return not_applicable("the labels are a trained classifier’s, not a language model’s")
    return Answer(["Not recorded: the labels were made elsewhere."], unknown)


def _with(answer: Answer, more: list[str]) -> Answer:
    return Answer([*answer.recorded, *more], answer.for_pi)


def _model(run: Run) -> Answer:
    model = run.settings.get("model")
    recorded = [f"The server was asked for {model}."] if model else []
    recorded.append(f"The run was begun on {run.created_at:%Y-%m-%d}.")
    if run.usage and run.usage.reused:
        recorded.append(
            "It reused replies to the same prompts from other runs, which may be older."
        )
    return Answer(recorded, "The model’s provider, size and exact version, and a link to it.")


def _imported_models(facts: layout.Provenance) -> Iterator[str]:
    for run in runs_of(facts):
        if run.engine == "imported" and (model := run.settings.get("model")):
            yield f"The import of “{run.name}” names its model as {model}."


def _access(run: Run) -> Answer:
    return Answer(
        ["NLPGen called an OpenAI-compatible chat completions API, separately for each question."],
        "Whose server it was, and what software it ran. Its address is left out of this set.",
    )


def _settings(run: Run) -> Answer:
    return Answer(list(model_settings(run)), "The server’s own defaults, and any quantisation.")


def _customisation(run: Run) -> Answer:
    return Answer(
        ["NLPGen did not fine-tune the model, and gave it no tools, search or retrieval."],
        "Whether the served model had been fine-tuned, or its server added any of these.",
    )


def _memory(run: Run) -> Answer:
    return Answer(["NLPGen sent no conversation history: each call held one message."])


def _prompts(facts: layout.Provenance, run: Run) -> Answer:
    folder = "prompts/" if run is facts.run else "improved/prompts/"
    recorded = [f"{folder} has each module’s prompt, with a placeholder for each input."]
    if not run.settings.get("structured"):
        recorded.append("Where replies were unusable, a last try asked for JSON instead.")
    if by_rules := run.settings.get("rule_modules"):
        recorded.append(f"Those of {listed(by_rules)} were not sent, as rules answered them.")
    return Answer(recorded)


def _system_prompt(run: Run) -> Answer:
    return Answer(["NLPGen sent none."], "Any that the server or its chat template added.")


def _processing(run: Run) -> Answer:
    recorded = [
        "A program read the answer from each reply.",
        "Any unreadable reply was asked for again, and a pass with no answer did not vote.",
    ]
    if run.settings.get("passes", 1) > 1:
        recorded.append("The commonest answer won, and a tie went to the earliest pass.")
    return Answer(recorded)


def _unfinished(figures: StudyFigures) -> list[str]:
    tables = figures.tables
    if not (total := sum(tables.signature_counts.values())):
        return []
    lacking = total - sum(count for _, count in tables.complete_answers)
    return [f"Rows of labels.csv that lack an answer: {lacking:,} of {total:,}."]


def _oversight(facts: layout.Provenance, figures: StudyFigures) -> Answer:
    if not facts.run:
        return not_applicable("the study has no run of its own to oversee")
    tables, noun = figures.tables, facts.study.nouns.sentence
    sampled = {item.key for item in tables.items if not item.is_catch}
    judged = {
        given.item[1:]
        for given in tables.judgements
        if given.item in sampled and given.annotator not in tables.excluded
    }
    labelled = counted(facts.rows[layout.LABELS], f"labelled {noun}")
    checked = f"People judged {len(judged):,} of the {labelled}, on at least one question."
    if facts.study.simulated:
        checked = "The study is marked as simulated, so its judgements show no oversight."
    recorded = [
        checked,
        "No judgement or ruling changes labels.csv; audited.csv has their answers.",
    ]
    asked = "Who the annotators were. " * (bool(judged) and not facts.study.simulated)
    return Answer(recorded, f"{asked}Any checking or editing of the labels outside NLPGen.")


def _validation(facts: layout.Provenance, figures: StudyFigures, said: Methods) -> Answer:
    if not runs_of(facts):
        return not_applicable("the study has no model’s labels")
    if facts.study.simulated:
        return Answer(["None: the study is marked as simulated.", *how_given(facts)])
    if not facts.rows[layout.JUDGEMENTS]:
        return Answer(["None so far: no judgement counts.", *said.sample])
    recorded = [*said.sample, *said.judging, *how_given(facts), *said.participation, *said.measures]
    return Answer(
        recorded,
        "The annotators’ roles and expertise, and whether their answers were used to change the "
        "prompts in ways that NLPGen did not see.",
    )


def _code(facts: layout.Provenance) -> Answer:
    recorded = [
        "This set holds the scheme, the judgements and the tables behind every figure, which "
        "NLPGen’s verify_export works out again."
    ]
    if facts.publication and facts.publication.url:
        recorded.append(f"Its address is {facts.publication.url}.")
    is_imported = any(run.is_imported for run in runs_of(facts))
    code = (
        "the code that made the imported labels, and any other" if is_imported else "any other code"
    )
    return Answer(recorded, f"Where to find {code} that the work used.")
