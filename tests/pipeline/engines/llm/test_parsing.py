import json

import pytest

from pipeline.engines.llm.parsing import pass_in
from pipeline.engines.llm.prompts import prompt, response_format
from pipeline.engines.llm.responses import Response, completion_in
from pipeline.schemes.loading import builtin
from pipeline.schemes.module import Module

YES_NO = builtin("nlpgenx").module("is_generalised")
TEXT = builtin("nlpgenx").module("get_target_sent")
DECLARED = {"title": "T", "question": "Q?", "instructions": "Decide."}
SCALE = Module(
    name="scale", kind="ordinal", options=[{"value": v} for v in ("-1", "0", "1")], **DECLARED
)
ZONES = Module(
    name="zone", kind="choice", options=[{"value": "Own"}, {"value": "Other work"}], **DECLARED
)
TAGS = [{"value": "a"}, {"value": "b"}]
PIECES = Module(
    name="pieces",
    kind="fragments",
    dimensions=[{"name": "focus", "title": "Focus", "options": TAGS, "multiple": True}],
    **DECLARED,
)
CUT = [{"text": "It works,", "focus": ["a"]}, {"text": "we think.", "focus": ["a", "b"]}]


def read(content, module=YES_NO, finish_reason="stop", **message):
    choice = {"message": {"content": content, **message}, "finish_reason": finish_reason}
    return read_response(Response(200, json.dumps({"choices": [choice]}).encode()), module)


def read_response(response, module=YES_NO):
    return pass_in(module, "It works, we think.", response, completion_in(response))


@pytest.mark.parametrize(
    ("line", "answer"),
    [
        ("Answer: Yes", True),
        ("**Answer:** Yes", True),
        ("**Answer**: No", False),
        ("**Answer: No**", False),
        ("Answer:**Yes**", True),
        ("answer: no.", False),
        ("ANSWER : YES  \n\n", True),
        ("Answer:\u202fYes ", True),
        ("Answer:\u00a0\u200bNo\r\n", False),
        ("Answer：Ｙｅｓ", True),
        ("### Final answer:\n\n`Yes`", True),
        ("“Answer: Yes”", True),
        ("Answer: Not generalized", False),
        ("Answer: No (it is one observation)", False),
        ("Answer: Yes, it is generalised.", True),
        ("Answer: No\n```", False),
    ],
)
def test_it_reads_the_line_as_models_write_it(line, answer):
    given = read(f"Yes and no both seem apt.\n{line}")
    assert (given.answer, given.reasoning) == (answer, "Yes and no both seem apt.")


@pytest.mark.parametrize(
    "content",
    [
        None,
        "",
        "Yes",
        "The answer is yes, I think.",
        'I must end with "Answer: Yes" or the like, but cannot decide.',
        "Answer: Yes\nBut wait, that may be wrong.",
        "Answer: Yes or No",
        "Answer: Yes/No",
        "Answer: No, wait, yes",
        "Answer: nobody knows",
        "Answer: no idea",
        "Answer: No\nAnswer: maybe",
        "Answer:",
        "<think>\nAnswer: Yes",
        "<think>\nAnswer: Yes\n</think>",
        '{"reasoning": "Answer: Yes", "answer": null}',
    ],
)
def test_it_never_guesses(content):
    given = read(content, reasoning="Answer: Yes")
    assert (given.answer, given.failure) == (None, "unreadable")


def test_the_last_line_wins_over_a_draft():
    assert read("Answer: Yes\nOn reflection it is one case. Answer: No").answer is False


def test_a_truncated_reply_gives_no_answer_whatever_it_holds():
    assert read("Answer: No", finish_reason="length").failure == "truncated"


@pytest.mark.parametrize(
    ("content", "hidden", "shown"),
    [
        ("Seen.\nAnswer: Yes", {"reasoning": "Unseen."}, "Seen."),
        ("Answer: Yes", {"reasoning": "Unseen."}, "Unseen."),
        ("Answer: Yes", {"reasoning_content": "Unseen."}, "Unseen."),
        ("<think>Unseen.</think>\nAnswer: Yes", {}, "Unseen."),
        ("**Reasoning:** Seen.\nAnswer: Yes", {}, "Seen."),
        ("Answer: Yes\n\nExplanation: Seen.", {}, "Seen."),
        ('{"reasoning": "Se\\u0000en\\ud800.", "answer": "Yes"}', {}, "Seen."),
    ],
)
def test_the_reasoning_is_the_visible_else_the_hidden(content, hidden, shown):
    assert read(content, **hidden).reasoning == shown


@pytest.mark.parametrize(
    ("module", "content", "answer"),
    [
        (TEXT, "Why.\n**Answer:** “It works.”  ", "It works."),
        (TEXT, "Why.\n**Answer: It works.**", "It works."),
        (TEXT, 'Answer: "A" beats "B"', '"A" beats "B"'),
        (TEXT, "Answer: It fails. Answer: length matters.", "It fails. Answer: length matters."),
        (TEXT, "Answer: x² helps.", "x² helps."),
        (TEXT, "Answer: <the text>", None),
        (TEXT, '{"reasoning": "", "answer": "It works."}', "It works."),
        (SCALE, "Answer: −1", "-1"),
        (SCALE, "Answer: **1**.", "1"),
        (SCALE, "Answer: 0.5", None),
        (ZONES, "answer: other  WORK.", "Other work"),
        (ZONES, "Answer: Own, Other work", None),
        (PIECES, f"Why.\nAnswer:\n```json\n{json.dumps(CUT, indent=1)}\n```", CUT),
        (PIECES, json.dumps({"reasoning": "Why.", "answer": CUT}), CUT),
        (PIECES, f"Answer: {json.dumps(CUT[:1])}", None),
        (PIECES, "Answer: [{]", None),
    ],
)
def test_it_reads_every_kind_of_module(module, content, answer):
    assert read(content, module).answer == answer


@pytest.mark.parametrize("module", [YES_NO, TEXT, SCALE, PIECES])
@pytest.mark.parametrize("structured", [False, True])
def test_the_prompt_starts_with_the_instructions_and_ends_with_the_sentence(module, structured):
    text = prompt(module, {"sentence": "It works.", "context": "Before."}, structured)
    assert text.startswith(module.instructions)
    assert text.endswith("Context: Before.\n\nSentence: It works.")
    assert response_format(module)["json_schema"]["schema"]["required"] == ["reasoning", "answer"]


RECORDED = {
    "normal.200": True,
    "json_schema.200": True,
    "cut.200": "truncated",
    "guided_regex.200": "truncated",
    "overlong.400": "overlong",
    "vllm/structured_regex.200": False,
    "vllm/unknown_model.404": "rejected",
    "llama-cpp/structured_regex.200": "truncated",
    "llama-cpp/unknown_model.200": "truncated",
}


def test_it_reads_what_real_servers_sent(shared):
    paths = [p for p in shared.glob("data/replies/*/*.json") if not p.name.startswith("models")]
    assert len(paths) >= 14
    for path in paths:
        given = read_response(Response(int(path.stem[-3:]), path.read_bytes()))
        expected = RECORDED.get(path.stem, RECORDED.get(f"{path.parent.name}/{path.stem}"))
        assert (given.failure or given.answer) == expected, path
