import json
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from pipeline.imports.tables.roles import likely_topics
from pipeline.imports.tables.spellings import likely_readings, likely_sides
from pipeline.imports.tables.surveying import survey

PROSE = [f"This is a sentence with the number {n} in it." for n in range(4)]
WORDS, CODES, NAMES = ["good", "bad"] * 2, [0, 1] * 2, list("abcd")
SHARES = [0.1, 0.9, 0.5, 0.5]


def roles_of(columns):
    rows = [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]
    with TemporaryDirectory() as folder:
        (path := Path(folder, "t.json")).write_text(json.dumps(rows))
        return survey(path).likely_roles()


@pytest.mark.parametrize(
    "heading", ["human_label", "Prediction_human", "goldLabel", "annotator1", "label (gold)"]
)
@pytest.mark.parametrize("beside", [{}, {"gpt4_label": WORDS}])
def test_a_person_is_never_taken_for_the_model(heading, beside):
    assert roles_of({"text": PROSE, heading: WORDS, **beside})[heading] == "person"


@pytest.mark.parametrize(
    ("heading", "cells", "role"),
    [
        ("tweet_id", NAMES, "id"),
        ("thread_id", CODES, "cluster"),
        ("annotator_id", CODES, "covariate"),
        ("annotator", ["ann", "bo"] * 2, ""),
        ("label", CODES, ""),
        ("second", WORDS, ""),
        ("is_long", CODES, "covariate"),
        ("Confidence_gpt", SHARES, "confidence"),
        ("predictions.0.score", SHARES, "confidence"),
        ("gpt_explanation", PROSE, "reasoning"),
        ("gpt_reference", PROSE, "covariate"),
        ("annotator_comment", PROSE, ""),
        ("blurb", PROSE, ""),
        ("response_b", PROSE, "text"),
        ("data.text", ["今天的汤是凉的，不好喝。", "面包非常新鲜，很好吃。"] * 2, "text"),
        ("model_a", ["llama-7b", "gpt-4"] * 2, "covariate"),
        ("answer", ["accept", "reject"] * 2, "covariate"),
        ("annotations.0.result.0.value.choices", [["good"], ["bad"]] * 2, "person"),
        ("annotations.0.was_cancelled", [True, False] * 2, "covariate"),
    ],
)
def test_what_a_column_beside_a_model_is(heading, cells, role):
    assert roles_of({"text": PROSE, "llm": WORDS, heading: cells})[heading] == role


def test_columns_are_grouped_by_what_they_are_about():
    headings = ["llm_Q1", "gpt-4o-mini Q1", "llm_Q2", "human_Q2"]
    roles = roles_of({"text": PROSE} | dict.fromkeys(headings, CODES))
    assert list(likely_topics(roles).values()) == ["q1", "q1", "q2", "q2"]


@pytest.mark.parametrize(
    ("labels", "answers", "read"),
    [
        ("1 0", "non-toxic toxic", {"1": "toxic", "0": "non-toxic"}),
        ("1 0", "spam ham", {}),
        ("polite impolite", "toxic nontoxic", {}),
        ("1 2 0", "1 2 Tie error", {"1": "1", "2": "2", "0": "Tie"}),
        ("1 2 0", "1 2 3", {"1": "1", "2": "2"}),
        ("good neutral", "good mixed", {"good": "good"}),
    ],
)
def test_a_label_is_matched_only_where_its_spelling_tells(labels, answers, read):
    assert likely_readings(labels.split(), "choice", answers.split()) == read


@pytest.mark.parametrize(
    ("answers", "sides"),
    [
        (["model_b", "tie", "model_a"], ("model_a", "model_b")),
        (["A", "B", "A by far"], ()),
        (["0", "1", "2"], ()),
    ],
)
def test_texts_swap_only_if_their_answers_can(answers, sides):
    assert likely_sides("choice", answers) == sides


@pytest.mark.parametrize(
    ("heading", "role"),
    [("gpt4_response", ""), ("raw_output", ""), ("raw_text", "text"), ("llama_response", "text")],
)
def test_the_reply_that_a_label_came_from_is_not_offered_to_annotators(heading, role):
    assert roles_of({"post": PROSE, "gpt4_label": WORDS, heading: PROSE})[heading] == role


def test_a_nested_annotator_is_never_taken_for_the_model():
    assert roles_of({"text": PROSE, "label.annotator": WORDS})["label.annotator"] == ""
