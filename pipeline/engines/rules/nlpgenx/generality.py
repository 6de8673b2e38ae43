"""How widely a claim applies: generalisation, tense and quantifiers."""

from spacy.tokens import Doc, Token

from pipeline.engines.rules.findings import Cue, Finding, word_set
from pipeline.engines.rules.grammar import (
    is_present,
    main_predicates,
    main_verbs,
    subject_of,
    verb_words,
)
from pipeline.engines.rules.nlpgenx.study import PAPER_PART, THIS_WORK

_CAUSE = Cue(
    r"because|due to|owing to|thanks to|as a result|caus(?:es?|ed|ing)|reasons?|therefore|hence",
    r"(?:leads?|led|leading) to|result(?:ed|ing) (?:in|from)|(?:stems?|stemmed) from",
    r"attribut(?:es?|ed|able) (?:[\w-]+ ){0,4}to|explains? why|explained by|(?<=, )so(?! far)",
)
_LOOSE_FREQUENCY = Cue(
    r"often|usually|sometimes|generally|typically|frequently|rarely|seldom|occasionally|mostly",
    r"commonly|normally|in general|tends? to|tended to|(?:almost|nearly|not) always",
    r"(?:most|much|some|more than half|less than half) of the time",
    r"in (?:most|many|some|several|a few|almost all|nearly all) (?:of the )?(?:cases|settings)",
)
_EXACT_FREQUENCY = Cue(
    r"always|never|consistently|invariably|all the time|half of the time|none of",
    r"in (?:all|every|no) (?:of )?(?:the )?(?:cases?|settings?|runs?|conditions?)",
    r"\w+ (?:times )?out of (?:the )?(?:\d+|three|four|five|six|seven|eight|nine|ten|twelve)",
    r"[\d.]+ ?% of (?:the )?(?:time|cases)",
)
_PARTICULAR = Cue(THIS_WORK, PAPER_PART, r"\d[\d.]* ?(?:%|percent|(?:\w+ )?points?)", r"\d*\.\d+")
_ANNOUNCING = word_set(
    "introduce present propose describe release develop contribute report perform conduct provide "
    "show demonstrate"
)

_QUANTIFIER_PHRASE = Cue(
    r"a lot of|lots of|plenty of|hardly any|a (?:large |small )?number of",
    r"(?:the|a) (?:vast |large |small )?m(?:aj|in)ority of",
    r"(?<!at )(?:some|most|all|none|many|much|half|each|both|several|few|any|neither) of",
    r"(?:more|fewer|less) than (?:\d[\d.,]* ?%?|half|one|two|three|four|five|ten)",
)
_QUANTIFIERS = word_set(
    "all both each every some any several few many much little no neither half "
    "most more fewer fewest less least"
)
_ALSO_GRADE = word_set("most more less least much little")


def is_generalised(doc: Doc, context: str) -> Finding:
    text = doc.text
    if words := _CAUSE.find(text) or _results_in(doc):
        return Finding(True, "cause", f"“{words}” states a cause, which generalises")
    if words := _LOOSE_FREQUENCY.find(text):
        return Finding(True, "loose frequency", f"“{words}” says how often, but not exactly")
    if words := _EXACT_FREQUENCY.find(text):
        return Finding(False, "exact frequency", f"“{words}” says exactly how often")
    return _insertion_test(doc)


def _results_in(doc: Doc) -> str:
    """The verb of "results in", not the noun of "the results in Table 2"."""
    for token in doc[:-1]:
        if token.lemma_ == "result" and token.pos_ == "VERB" and token.nbor().lower_ == "in":
            return f"{token.text} in"
    return ""


def _insertion_test(doc: Doc) -> Finding:
    """Guesses whether "usually" or "generally" would fit into the main clause."""
    verbs = main_verbs(doc)
    if not verbs:
        return Finding(False, "no predicate", "there is no main verb for “usually” to go with")
    timeless = [verb for verb in verbs if verb.tag_ == "MD" or _is_simple_present(verb)]
    if not timeless:
        reason = f"“{verb_words(verbs[0])}” reports a particular event, not what usually happens"
        return Finding(False, "particular event", reason)
    if words := _PARTICULAR.find(doc.text):
        return Finding(False, "particular result", f"“{words}” ties the claim to one case")
    subjects = [(verb, subject_of(verb)) for verb in main_predicates(doc)]
    for verb, subject in subjects[:1]:
        if subject is not None and subject.lower_ == "we" and verb.lemma_ in _ANNOUNCING:
            reason = f"“{subject.text} {verb.text}” is a single act, so “usually” does not fit"
            return Finding(False, "announcement", reason)
    reason = (
        f"“{verb_words(timeless[0])}” is tied to no time or figure, "
        "so “usually” or “generally” could be added"
    )
    return Finding(True, "insertion test", reason)


def _is_simple_present(finite: Token) -> bool:
    is_perfect = finite.lemma_ == "have" and finite.dep_ == "aux"
    return is_present(finite) and not is_perfect


def is_present_tense(doc: Doc, context: str) -> Finding:
    verbs = main_verbs(doc)
    if not verbs:
        return Finding(False, "no main verb", "the claim has no finite main verb")
    for verb in verbs:
        if is_present(verb):
            reason = f"the main verb “{verb_words(verb)}” is in the present tense"
            return Finding(True, "present main verb", reason)
    words = verb_words(verbs[0])
    if verbs[0].tag_ == "MD":
        reason = f"the main verb is “{words}”, and “{verbs[0].text}” does not count as present"
        return Finding(False, "other modal", reason)
    return Finding(False, "past main verb", f"the main verb “{words}” is in the past tense")


def quantified(doc: Doc, context: str) -> Finding:
    if words := _QUANTIFIER_PHRASE.find(doc.text):
        return Finding(True, "quantifying phrase", f"“{words}” limits how much the claim covers")
    candidates = [token for token in doc if token.lower_ in _QUANTIFIERS]
    for token in candidates:
        if _quantifies_a_noun(token):
            reason = f"“{token.text}” stands before the noun “{token.head.text}” and quantifies it"
            return Finding(True, "quantifier before a noun", reason)
    if candidates:
        words = doc[candidates[0].i : candidates[0].i + 2].text.rstrip(".,;:")
        reason = f"in “{words}”, “{candidates[0].text}” does not quantify a noun"
        return Finding(False, "not before a noun", reason)
    reason = "there is no word such as “all”, “some”, “most” or “no” before a noun"
    return Finding(False, "no quantifier", reason)


def _makes_a_comparative(token: Token) -> bool:
    """As in "more general graphs", where the parser often ties "more" to the noun."""
    return token.lower_ in ("more", "less") and token.nbor().tag_ == "JJ"


def _quantifies_a_noun(token: Token) -> bool:
    head = token.head
    if head.i <= token.i or token.nbor().text == "-":
        return False
    if token.lower_ in _ALSO_GRADE and (token.pos_ == "ADV" or _makes_a_comparative(token)):
        return False
    is_noun = head.pos_ in ("NOUN", "PROPN", "NUM") or (head.lower_ == "other" and token.i > 0)
    return is_noun and head.lower_ != "other" and token.dep_ in ("det", "predet", "amod", "nummod")
