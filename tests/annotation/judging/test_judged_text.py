import pytest

from annotation.judging.next_items import shown_inputs
from annotation.studies.judgements import subject_text
from pipeline.engines.llm.prompts import judged_text, prompt
from pipeline.schemes.loading import builtin, from_files

TEXTS = {"target": "Owls hunt.", "sentence": "We find that owls hunt.", "context": "It is dark."}


@pytest.mark.parametrize(
    "reads, judged",
    [
        (("target", "sentence"), "sentence"),
        (("sentence", "target"), "target"),
        (("target", "context"), "target"),
    ],
)
def test_people_and_the_model_judge_the_same_text(reads, judged):
    module = builtin("nlpgenx").module("is_vague").model_copy(update={"reads": reads})
    inputs = {name: TEXTS[name] for name in reads}
    assert prompt(module, inputs).endswith(TEXTS[judged])
    assert subject_text(inputs) == judged_text(inputs) == TEXTS[judged]
    # PostgreSQL gives an item's inputs back in an order of its own.
    stored = dict(reversed(inputs.items()))
    assert module.judged_text(stored) == TEXTS[judged]
    assert [i["text"] for i in shown_inputs(module, stored) if i["isSubject"]] == [TEXTS[judged]]


def test_a_scheme_captions_the_text_that_it_makes():
    toml = 'extends = "nlpgenx"\n[[modules]]\nname = "get_target_sent"\ncaption = "Finding"'
    for scheme, title in (
        (builtin("nlpgenx"), "Claim"),
        (from_files({"scheme.toml": toml}), "Finding"),
    ):
        shown = shown_inputs(scheme.module("ref_study"), TEXTS | {"heading": ""}, scheme)
        assert shown[-1]["title"] == title


def test_only_a_scheme_with_the_papers_rules_quotes_their_accuracy():
    assert "12%" in builtin("nlpgenx-framed").baseline_warning
    assert builtin("zoning").baseline_warning.endswith("draw no findings from its labels.")
