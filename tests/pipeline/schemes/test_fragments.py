import pytest
from django.template import Context, Template

from nlpgen_site.errors import Refusal
from pipeline.schemes.answers import checked, comparable, in_words
from pipeline.schemes.loading import BUILT_IN, builtin, folder_files, from_files
from tests.fragments import CUT, FIRST, SECOND, SENTENCE, fragment

MODULE = builtin("five-dimensions").module("fragments")


def texts(pieces, sentence=SENTENCE):
    return [one["text"] for one in checked(MODULE, list(map(fragment, pieces)), sentence)]


def test_the_sentence_keeps_its_own_spelling():
    assert texts(["yield rose in wet plots Lark et al 2004", f", {SECOND}"]) == [FIRST, SECOND]
    assert texts(["a cooperative", "cell"], "A co\xadoperative  cell .") == [
        "A co\xadoperative",
        "cell .",
    ]


def test_a_cut_beside_punctuation_stays_where_it_was_made():
    pieces = ["It works", "—", "( we think ) ."]
    assert texts(pieces, " ".join(pieces)) == pieces


@pytest.mark.parametrize(
    ("pieces", "problem"),
    [
        ([FIRST], "stop before the end"),
        ([SECOND, FIRST], "Fragment 1 is not"),
        ([FIRST, "2004), " + SECOND], "Fragment 2 is not"),
        ([FIRST, SECOND.replace("not ", "")], "Fragment 2 is not"),
        (["Yi", SENTENCE[2:]], "Fragment 1 is not"),
        ([SENTENCE, ""], "Fragment 2 is not"),
        ([], "one or more fragments"),
    ],
)
def test_fragments_must_cover_the_sentence(pieces, problem):
    with pytest.raises(Refusal, match=problem):
        texts(pieces)


def test_the_papers_own_tags_are_understood():
    given = fragment(SENTENCE, focus=["M", "s"], polarity="N", certainty=0, evidence=2, trend="-")
    tags = {"polarity": "negative", "certainty": "0", "evidence": ["E2"], "trend": "decrease"}
    expected = fragment(SENTENCE, focus=["science", "methodology"], **tags)
    assert checked(MODULE, [given], SENTENCE) == [expected]


@pytest.mark.parametrize(
    "tags", [{"focus": []}, {"focus": ["art"]}, {"polarity": ["P", "N"]}, {"certainty": None}]
)
def test_a_tag_outside_the_scheme_is_refused(tags):
    with pytest.raises(Refusal, match=f"{next(iter(tags)).title()} takes one"):
        checked(MODULE, [fragment(SENTENCE, **tags)], SENTENCE)


def test_answers_are_compared_by_their_tags_and_not_their_cuts():
    moved = [{**CUT[0], "text": f"{FIRST} but"}, {**CUT[1], "text": SECOND[4:]}]
    assert comparable(MODULE, moved) == comparable(MODULE, CUT) != comparable(MODULE, CUT[::-1])


def test_a_page_lays_fragments_out_and_keeps_their_text_as_text():
    words = in_words(MODULE, CUT)
    assert words.splitlines()[1] == (
        f"focus science; polarity negative; certainty 1; evidence E0; trend none: “{SECOND}”"
    )
    page = Template("{{ words }}|{{ words|truncatechars:999 }}").render(Context({"words": words}))
    assert page.count('class="fragment"') == page.count("&lt;b&gt;rain") == 2
    assert "<b>" not in page


@pytest.mark.parametrize(
    ("right", "wrong", "problem"),
    [
        ('default = "3"', 'default = "4"', "certainty: its default “4” is not one of its options"),
        ('name = "trend"', 'name = "text"', "a name of its own"),
        ('key = "d"', 'key = "S"', "a key of its own"),
        ('value = "generic"', 'value = "science"', "each option must differ"),
    ],
)
def test_a_mistake_in_a_dimension_is_named(right, wrong, problem):
    files = dict(folder_files(BUILT_IN / "five-dimensions"))
    files["scheme.toml"] = files["scheme.toml"].replace(right, wrong)
    with pytest.raises(Refusal, match=problem):
        from_files(files)
