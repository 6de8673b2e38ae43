"""A made-up sentence with two fragments, for the tests of the five-dimensions scheme."""

FIRST, SECOND = "Yield rose in wet plots (Lark et al., 2004),", "but <b>rain</b> may not be why."
SENTENCE = f"{FIRST} {SECOND}"


def fragment(text, **tags):
    plain = {"polarity": "positive", "certainty": "3", "evidence": ["E0"], "trend": "none"}
    return {"text": text, "focus": ["science"], **plain, **tags}


WHOLE = [fragment(SENTENCE)]
CUT = [
    fragment(FIRST, evidence=["E2"], trend="increase"),
    fragment(SECOND, polarity="negative", certainty="1"),
]
