import pytest

from nlpgen_site.errors import Refusal
from pipeline.schemes.loading import builtin, from_files
from pipeline.schemes.writing import to_files
from tests.pairs import pair_scheme


def test_a_module_reads_fields_in_its_own_order():
    scheme = pair_scheme()
    given = {"response2": "b", "response1": "a", "prompt": "q", "unread": "x"}
    inputs = scheme.inputs(scheme.modules[0], {}, "q a b", fields=given)
    assert list(inputs.items()) == [("prompt", "q"), ("response1", "a"), ("response2", "b")]


def test_fields_and_comparisons_survive_the_files():
    assert from_files(to_files(pair_scheme())) == pair_scheme()


def test_unused_keys_stay_out_of_the_digest():
    dumped = builtin("nlpgenx").model_dump_json()
    assert '"fields"' not in dumped
    assert '"compares"' not in dumped


PAIR = ["response1", "response2"]


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"reads": [*PAIR, "reply"]}, "reads the unknown input “reply”"),
        ({"reads": ["prompt", "response1"]}, "compares “response2”, which it does not read"),
        ({"compares": {"fields": ["prompt", "prompt"]}}, "two different fields"),
        ({"compares": {"fields": PAIR, "answers": ["1"]}}, "two different answers"),
        ({"compares": {"fields": PAIR, "answers": ["1", "3"]}}, "“3”, which is not an option"),
        ({"kind": "ordinal", "options": ["1", "2", "tie"]}, "the ends of a scale"),
        ({"kind": "ordinal", "options": ["1", "a", "b", "2"]}, "the ends of a scale"),
        (
            {"reads": ["sentence", "prompt"], "compares": {"fields": ["sentence", "prompt"]}},
            "compares “sentence”, which is not a field",
        ),
    ],
)
def test_mistakes_are_named(changes, message):
    with pytest.raises(Refusal, match=message):
        pair_scheme(**changes)
