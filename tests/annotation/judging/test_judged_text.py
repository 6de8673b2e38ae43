import pytest

from annotation.judging.next_items import shown_inputs
from annotation.studies.judgements import subject_text
from pipeline.engines.llm.prompts import judged_text, prompt
from pipeline.schemes.loading import builtin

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
