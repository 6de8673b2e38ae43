import re

import pytest

from nlpgen_site.errors import Refusal
from pipeline.schemes.files import files_at
from pipeline.schemes.loading import from_files, validated

TOPIC, CRITICISES = 'title = "Topic"', 'title = "Criticism"'
CREDIT = '{ label = "mendable", when = { criticises = true, topic = "credit" } },'
WRITING = '{ label = "blocking", when = { criticises = true, topic = "writing" } },'
SCALE = '["small", "large", "fatal"]'


def refusal_of(folder):
    with pytest.raises(Refusal) as caught:
        from_files(files_at(folder))
    return str(caught.value)


@pytest.mark.parametrize(
    ("mistake", "old", "new"),
    [
        ("An unknown input", TOPIC, f'{TOPIC}\nreads = ["claim", "sentence"]'),
        ("A cycle", CRITICISES, CRITICISES + '\nwhen = { topic = "credit" }'),
        ("A case with no path", CREDIT, ""),
        ("A case with two", CREDIT, CREDIT + WRITING),
        ("A misspelt key", "options = [\n", "option = [\n"),
    ],
)
def test_the_manual_quotes_the_very_messages(edit, manual, mistake, old, new):
    assert f"| {mistake} | `{refusal_of(edit(old, new))}` |" in manual


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('kind = "choice"', "kind = choice", r" is not valid TOML: .*line 14, column 8"),
        ("format = 1", "format = " + "[" * 5000, " has a value that is too deeply nested"),
        ("format = 1", "format = 2", ": format: it must be 1"),
        ("format = 1", 'extends = "../x"', ": extends: it must be one of five-dimensions, "),
        ("format = 1", 'rules = "nlpgen"', ": “nlpgen” is not a rule set"),
        ("format = 1", 'sections = ["methods"]', ": “methods” is not a section"),
        ("format = 1", 'groups = { all = ["fine"] }', ": “fine” is not among the labels"),
        ("format = 1", 'groups = { blocking = ["blocking"] }', ".*“blocking” is declared twice"),
        ("format = 1", 'analysis = { attributes = ["topic"] }', ".*“topic”, which is not a yes_no"),
        ("format = 1", 'analysis = { contrast = "bad" }', ".*“bad”, which is neither a label"),
        ('"review-comments"', '"My scheme"', ": name: a name has up to 60 small letters"),
        ('name = "topic"', 'name = "../topic"', ": modules › ../topic › name: a name has"),
        ('name = "severity"', 'name = "topic"', ": the module “topic” is declared twice"),
        ('name = "topic"', 'name = "text"', ": module text .* the table column text"),
        ('name = "topic"', 'name = "finallabel"', ".* the table column final_label"),
        ('name = "topic"', 'name = "severity_reasoning"', ".* table column severity_reasoning"),
        ('name = "topic"', 'name = "sever_ity"', ": module severity .* table column sever_ity"),
        (TOPIC, 'title = ""', ": modules › topic › title: it is empty"),
        (TOPIC, "", ": modules › topic › title: this key is missing"),
        (TOPIC, f'{TOPIC}\nreads = "sentence"', ": modules › topic › reads: it must be a list"),
        (TOPIC, f'{TOPIC}\nreads = ["context"]', ": module topic reads neither the sentence"),
        (TOPIC, f'{TOPIC}\ngives = "gist"', ": modules › topic: only a text module gives"),
        ('kind = "choice"', 'kind = "python"', ": modules › topic › kind: it must be 'yes_no'"),
        ('kind = "choice"', 'kind = "text"', ": modules › topic: a text module has no options"),
        (CRITICISES, f'{CRITICISES}\noptions = ["a", "b"]', ".*has the options true and false"),
        (SCALE, '["small"]', ": modules › severity: it needs two or more options"),
        (SCALE, '["small", "Small"]', ": modules › severity: it needs two or more options"),
        (SCALE, '["small", "large "]', ": modules › severity › options › 2: it must be one line"),
        (SCALE, str(list(range(61))), ": modules › severity › options: it may have at most 60"),
        ('["presentation"]', '["Credit"]', ".*“credit” stands for more than one of its options"),
        (SCALE, '[{value = 1, key = "a"}, {value = 2, key = "A"}]', ".*a key of its own"),
        (
            "{ criticises = true }",
            "{ rude = true }",
            ".*topic depends on the unknown module “rude”",
        ),
        ("{ criticises = true }", '{ criticises = "yes" }', '.*criticises = "yes", which is not'),
        ("{ criticises = true }", '{ severity = "small" }', ".*so it must be declared after it"),
        ('label = "no fault"', 'label = "fine"', ": “fine” is not among the labels"),
        ('criticises = true, topic = "credit"', 'topic = "credit"', ".*may not have been asked"),
        ("[tree]", "[tree]\nwhen = { criticises = true }", ".*the tree’s own “when” settles"),
    ],
)
def test_a_mistake_is_named_with_its_file(edit, old, new, message):
    assert re.match(r"scheme\.toml" + message, refusal_of(edit(old, new)))


def test_several_mistakes_are_named_at_once(edit):
    edit(TOPIC, "")
    assert refusal_of(edit('title = "Severity"', "title = []")).splitlines() == [
        "scheme.toml: modules › topic › title: this key is missing.",
        "scheme.toml: modules › severity › title: it must be text, in quotes.",
    ]


def test_labels_need_a_tree(folder):
    declaration = folder / "scheme.toml"
    declaration.write_text(declaration.read_text().partition("[tree]")[0])
    assert "no path of the tree leads to them" in refusal_of(folder)


def test_every_module_needs_instructions(folder, manual):
    (folder / "prompts/topic.md").unlink()
    assert f"`{refusal_of(folder)}`" in manual
    (folder / "prompts/topic.md").write_text(" \n")
    assert refusal_of(folder).startswith("prompts/topic.md is empty")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"small"', '"tiny"', "item 1: “tiny” is not an answer to severity"),
        ('"severity"', '"tone"', "item 1: The scheme review-comments has no module “tone”"),
        ("explanation", "# ", "practice › 1 › explanation: this key is missing"),
        ("[[practice]]", "[[items]]", "items: each item starts with [[practice]]"),
    ],
)
def test_practice_items_are_checked(folder, edit, manual, old, new, message):
    (folder / "practice.toml").write_text(re.search("```toml(.*?)```", manual, re.S)[1])
    assert from_files(files_at(folder)).practice[0].answer == "small"
    assert refusal_of(edit(old, new, "practice.toml")).startswith(f"practice.toml: {message}")


def module(name, kind="yes_no", **more):
    return {"name": name, "kind": kind, "title": "T", "question": "Q", "instructions": "I", **more}


def test_a_scale_may_be_written_in_numbers():
    modules = [module("stars", "ordinal", options=[0, 1, 2]), module("odd", when={"stars": 2})]
    scheme = validated({"name": "s", "title": "S", "modules": modules})
    assert scheme.modules[0].values == ("0", "1", "2")
    assert scheme.missing({"stars": "2"}) == ["odd"]


def test_the_longest_chain_of_modules_is_followed():
    names = [f"m{number}" for number in range(60)]
    modules = [module(name, when=dict.fromkeys(names[:n], True)) for n, name in enumerate(names)]
    scheme = validated({"name": "s", "title": "S", "modules": modules})
    assert scheme.depends_on(scheme.modules[-1]) == set(names[:-1])
