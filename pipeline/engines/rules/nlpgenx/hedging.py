"""Words that hold a claim at arm's length."""

from spacy.tokens import Doc

from pipeline.engines.rules.findings import Cue, Finding, word_set

_MODALS = word_set("may might can could would should")
_HEDGES = {
    "uncertainty": (
        Cue(
            r"(?:un)?likely|probabl[ey]|(?<!as )(?<!made )possibl[ye]|possibility|perhaps|maybe",
            r"presumabl[ey]|potential(?:ly)?|arguably|apparently|seemingly|plausibl[ey]|putative",
            r"conceivabl[ey]|necessarily|unclear|uncertain|not clear",
            r"apparent|not known|remains? to be|assum(?:es?|ed|ing|ption)|hypothes[ie]s",
            r"to (?:the best of )?our knowledge",
        ),
        "expresses uncertainty or possibility",
    ),
    "tentative verb": (
        Cue(
            r"suggest(?:s|ed|ing|ive)?|seem(?:s|ed)?|appear(?:s|ed)? (?:not )?(?:to|that)",
            r"believed?|suspect(?:ed)?|speculated?|hypothesi[sz]ed?|conjectured?|think|thought to",
            r"(?:indicat(?:es?|ed|ing)|impl(?:y|ies|ied|ying)) that|we (?:expect|hope)",
        ),
        "stops short of full commitment",
    ),
    "limited generality": (
        Cue(
            r"tend(?:s|ed)? to|generally|in general|usually|typically|often|sometimes|mostly",
            r"largely|to some (?:extent|degree)|in (?:most|some|many) cases",
        ),
        "allows for exceptions",
    ),
    "approximation": (
        Cue(r"approximately|roughly|nearly|almost|somewhat", r"(?:about|around) \d[\d.,]*"),
        "makes the claim approximate",
    ),
}


def contains_hedging(doc: Doc, context: str) -> Finding:
    for token in doc:
        if token.lower_ in _MODALS and token.tag_ == "MD":
            reason = f"“{token.text}” presents the claim as possible, not as certain"
            return Finding(True, "modal verb", reason)
    for rule, (cue, meaning) in _HEDGES.items():
        if words := cue.find(doc.text):
            return Finding(True, rule, f"“{words}” {meaning}")
    reason = "no word expresses uncertainty, possibility, approximation or limited generality"
    return Finding(False, "no hedge", reason)
