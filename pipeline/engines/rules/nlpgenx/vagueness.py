"""Adjectives and adverbs of which one can ask "how…?"."""

from spacy.tokens import Doc, Token

from pipeline.engines.rules.findings import Finding, word_set

_GRADABLE = word_set(
    "accurate adequate appropriate bad big brief broad careful challenging cheap clean clear close "
    "coherent common compact comparable competitive complex complicated comprehensive considerable "
    "consistent costly crucial deep dense detailed difficult diverse dramatic drastic easy "
    "effective efficient encouraging excellent expensive extensive fast feasible flexible fluent "
    "frequent general good great hard heavy helpful high huge important impressive informative "
    "interesting interpretable intuitive large light lightweight limited long low major marginal "
    "meaningful minor moderate modest narrow noisy notable noticeable novel poor popular powerful "
    "practical precise promising quick rapid rare reasonable relevant reliable remarkable rich "
    "robust satisfactory scalable scarce sensitive severe sharp short significant similar simple "
    "slight slow small sophisticated sparse specific stable steady straightforward strong "
    "substantial subtle successful sufficient suitable superior surprising thorough tiny useful "
    "valuable weak wide"
)
_GRADABLE_ADVERBS = word_set("well often far soon seldom")
_NOT_GRADED = word_set("shortly hardly lightly")
_INTENSIFIERS = word_set("very quite fairly rather extremely relatively too somewhat")


def is_vague(doc: Doc, context: str) -> Finding:
    for token in doc:
        if token.tag_ in ("JJ", "RB") and _is_gradable(token) and not _is_measured(token):
            reason = f"one can ask “how {token.lower_}?”, and the word itself does not say"
            return Finding(True, "gradable word", reason)
    for token in doc[:-1]:
        if token.lower_ in _INTENSIFIERS and token.nbor().tag_ in ("JJ", "RB", "VBN"):
            reason = f"“{token.text} {token.nbor().text}” gives a degree, but not how great it is"
            return Finding(True, "degree word", reason)
    reason = "no adjective or adverb is one of degree, such as “large”, “good” or “significantly”"
    return Finding(False, "no gradable word", reason)


def _is_gradable(token: Token) -> bool:
    word = token.lower_
    if word in _GRADABLE or word in _GRADABLE_ADVERBS:
        return True
    stem = word.removesuffix("ly")
    adjectives = (stem, f"{stem}le", f"{stem[:-1]}y", stem.removesuffix("al"))
    return word.endswith("ly") and word not in _NOT_GRADED and not _GRADABLE.isdisjoint(adjectives)


def _is_measured(token: Token) -> bool:
    """Part of a set phrase or a comparison: "as well", "so far", "low-resource", "as good as"."""
    doc = token.doc
    before, after = doc[max(token.i - 1, 0) : token.i], doc[token.i + 1 : token.i + 2]
    if before.text.lower() in ("as", "so", "in", "most", "more", "less", "least", "-"):
        return True
    return after.text in ("-", "learning", "neural")
