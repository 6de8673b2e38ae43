"""Every sentence here was written for these tests."""

import pytest

from nlpgen_site.errors import Refusal
from pipeline.engines.rules import RuleEngine
from pipeline.schemes.loading import builtin

SCHEME = builtin("nlpgenx")
CASES = {
    "about_outcome": [
        (True, "contribution", "We release a treebank of cookery books."),
        (True, "finding", "We find that pruning hurts rare words."),
        (True, "finding", "Table 2 shows that the tagger misses names."),
        (True, "result", "The small tagger outperforms the large one."),
        (True, "measurement", "Recall drops on tweets."),
        (False, "signpost", "Table 2 lists the languages."),
        (False, "future work", "We plan to add speech."),
        (False, "prior work", "Marsh et al. (2011) achieved high recall on tweets."),
        (False, "method", "We train each tagger for ten epochs."),
        (False, "method", "Our tagger reads letters as well as words."),
        (False, "incomplete", "and on the second half of the"),
    ],
    "is_reporting_clause": [
        (True, "reporting verb", "Our probes indicate that early layers track word order."),
        (True, "reporting verb", "The drop highlights the value of clean data."),
        (False, "not a main verb", "The scores reported by the vendor are wrong."),
        (False, "no reporting verb", "The tagger reaches 94% accuracy."),
    ],
    "sentence_embedded": [
        (True, "complement clause", "We found longer prompts do not help."),
        (True, "complement clause", "This supports the idea that syntax is learnt early."),
        (
            True,
            "clause after a colon",
            "The logs reveal a pattern: users rephrase their queries.",
        ),
        (False, "no complement clause", "We built a parser that handles tweets."),
    ],
    "is_generalised": [
        (True, "cause", "Recall fell because names were split."),
        (True, "loose frequency", "The filter sometimes removed correct pairs."),
        (True, "insertion test", "Short prompts work better."),
        (False, "exact frequency", "The filter never removes a correct pair."),
        (False, "particular event", "The second run scored higher."),
        (False, "particular result", "The tagger reaches 94% accuracy."),
        (False, "announcement", "We also show gains in fluency."),
        (False, "announcement", "We introduce a tagger for recipes."),
    ],
    "ref_study_population": [
        (True, "named population", "Raters preferred the shorter summaries."),
        (True, "what was tested", "The gap holds across all five languages."),
        (False, "no population", "Shorter summaries are easier to check."),
    ],
    "ref_study": [
        (True, "the authors", "Our filter removes duplicates."),
        (True, "part of the paper", "Recall rises with context (Figure 4)."),
        (True, "its findings", "These results favour the small model."),
        (False, "no reference", "Filtering helps with US addresses."),
    ],
    "is_present_tense": [
        (True, "present main verb", "Models that were trained on news are brittle."),
        (True, "present main verb", "The tagger converged quickly and remains stable."),
        (True, "present main verb", "A larger beam may hurt fluency."),
        (True, "present main verb", "Adding tags to a neural DST model results in fewer errors."),
        (False, "past main verb", "The readers ignored words that are rare."),
        (False, "other modal", "A larger beam could hurt fluency."),
        (False, "other modal", "The corpus will help teachers."),
    ],
    "quantified": [
        (True, "quantifier before a noun", "Most errors involve names."),
        (True, "quantifying phrase", "The filter keeps fewer than 40% of pairs."),
        (False, "not before a noun", "Greedy search is the most stable option."),
        (False, "not before a noun", "The parser is extended for more general dependency graphs."),
        (False, "no quantifier", "Pruning costs 0.4 points on 12 languages."),
    ],
    "contains_hedging": [
        (True, "modal verb", "Long inputs can confuse the ranker."),
        (True, "uncertainty", "The gain probably comes from cleaner data."),
        (True, "tentative verb", "The ranker seems brittle."),
        (True, "approximation", "Roughly a third of the pairs are noisy."),
        (False, "no hedge", "We crawled the site in May."),
        (False, "no hedge", "The batches are as large as possible."),
    ],
    "is_vague": [
        (True, "gradable word", "Pruning brings a substantial saving."),
        (True, "gradable word", "The bilingual model adapts quickly."),
        (False, "no gradable word", "The previous model is better."),
        (False, "no gradable word", "It covers low-resource languages as well."),
    ],
}
TARGETS = [
    (
        "We show that attention is useful, while depth is not.",
        "Attention is useful, while depth is not.",
    ),
    ("Our probes indicate that word2vec ignores order.", "word2vec ignores order."),
    (
        "The logs reveal a pattern: users rephrase their queries.",
        "Users rephrase their queries.",
    ),
    ("We find that beams help, and we release our code.", "Beams help."),
]
UNFRAMED = [
    "We do not claim that parsing is solved.",
    "Figure 3 illustrates the effect of beam size.",
    "We show how we can use these tags to find names.",
    "We propose a model which avoids loops by ensuring that its states are distinct.",
]


@pytest.fixture(scope="module")
def answer():
    engine = RuleEngine(SCHEME)

    def of(name, text, context=""):
        module = SCHEME.module(name)
        return engine.answer(module, [SCHEME.inputs(module, {}, text, context)])[0]

    return of


@pytest.mark.parametrize(
    ("module", "expected", "rule", "text"),
    [(module, *case) for module, cases in CASES.items() for case in cases],
)
def test_it_answers_and_names_the_rule_that_fired(answer, module, expected, rule, text):
    given = answer(module, text)
    assert (given.answer, given.reasoning.partition(":")[0]) == (expected, f"Rule “{rule}”")


@pytest.mark.parametrize(("text", "target"), TARGETS)
def test_it_removes_the_frame(answer, text, target):
    assert answer("get_target_sent", text).answer == target


@pytest.mark.parametrize("text", UNFRAMED)
def test_it_leaves_what_reports_no_sentence(answer, text):
    assert answer("get_target_sent", text).answer == text


def test_the_context_can_decide(answer):
    text = "Both systems fail on idioms."
    assert answer("ref_study_population", text).answer is False
    assert answer("ref_study_population", text, "We test two translators.").answer is True


@pytest.mark.parametrize(
    "text", ["?", "that", "We show that", "x: y", "most", "我们 発見 🙂", "a " * 600]
)
def test_every_rule_answers_whatever_the_text(answer, text):
    for name in SCHEME.module_names:
        assert answer(name, text).answer not in (None, "")


def test_a_scheme_without_rules_is_refused():
    with pytest.raises(Refusal, match="no rules for the scheme zoning"):
        RuleEngine(builtin("zoning"))
