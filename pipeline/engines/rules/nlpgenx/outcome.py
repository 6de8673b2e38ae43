"""Is a sentence about what the authors made or found?"""

from spacy.tokens import Doc

from pipeline.engines.rules.findings import Cue, Finding
from pipeline.engines.rules.grammar import FINITE_TAGS
from pipeline.engines.rules.nlpgenx.study import AUTHORS, PAPER_PART, THIS_WORK

_WE = rf"(?:we|{THIS_WORK})(?: [\w-]+ly| also| further| then| first| have| has| can| do| thus| therefore){{0,2}}"
_FUTURE = Cue(
    r"future (?:work|research|stud(?:y|ies)|directions?)|in (?:the )?future|next step",
    r"we (?:also )?(?:plan|intend|would like|hope|aim) to|we (?:will|leave)",
)
_SIGNPOST = Cue(
    rf"{PAPER_PART} (?:\w+ly |also )?(?:shows?|presents?|lists?|gives?|reports?|summari[sz]es|describes?|illustrates?|contains?|provides?|compares?|discusses|introduces|reviews|displays|depicts|concludes)(?! that)",
    rf"(?:is|are) (?:\w+ )?(?:shown|given|listed|reported|presented|summari[sz]ed|described) in {PAPER_PART}",
    r"(?:in )?(?:this|the next|the following) section|(?:organi[sz]ed|structured) as follows",
    r"^in (?:section|§) ?\d",
)
_CONTRIBUTION = Cue(
    rf"{_WE} (?:introduc|propos|present|releas|develop|contribut|describ|provid|offer|creat|design)(?:es?|ed|s)?",
    r"(?:our|main|key) (?:\w+ )?contributions?|(?:is|are) (?:proposed|presented|introduced)",
)
_FINDING = Cue(
    rf"{_WE} (?:show(?:s|ed|n)?|finds?|found|observed?|demonstrate[sd]?|conclude[sd]?|see|notice[d]?|argue[sd]?|obtain(?:ed)?|attribute|confirm|prove)",
    r"(?:results?|experiments?|findings?|analys[ie]s|evaluations?|this) (?:[\w,-]+ ){0,10}?(?:show|suggest|indicat|demonstrat|confirm|reveal|impl)\w*",
    rf"{PAPER_PART} \w+ that",
)
_RESULT = Cue(
    r"achiev(?:es?|ed|ing)|outperform\w*|improv(?:es?|ed|ements?)|surpass\w*|beats?|yield(?:s|ed)?",
    r"perform(?:s|ed)? (?:\w+ )?(?:better|best|worse|worst|well|poorly)|boosts?|gains?|hurts?",
    r"(?:better|worse|higher|lower|faster|slower) (?:[\w-]+ ){0,3}than|drops?|helps",
)
_PRIOR_WORK = Cue(
    r"et al|\(?(?:19|20)\d\d[a-z]?[);]|\[\d+(?:, ?\d+)*\]",
    r"(?:previous|prior|recent|earlier|existing|traditional|past) (?:[\w-]+ )?(?:work|stud|research|approach|method|model|system)\w*",
    r"recently|in recent years|ha(?:s|ve) been",
)
_METHOD = Cue(
    rf"{_WE} (?:use|train|evaluate|set|apply|applied|run|ran|compare|follow|split|compute|tune|adopt|employ|conduct|perform|test|select|report|measure)(?:e?d)?"
)
_OWN_THING = Cue(r"our [\w-]+", r"the proposed [\w-]+")


def about_outcome(doc: Doc, context: str) -> Finding:
    text = doc.text
    if not any(token.tag_ in FINITE_TAGS for token in doc):
        return Finding(False, "incomplete", "there is no finite verb, so this is not a whole claim")
    if words := _FUTURE.find(text):
        return Finding(False, "future work", f"“{words}” speaks of work not yet done")
    if words := _SIGNPOST.find(text):
        return Finding(False, "signpost", f"“{words}” only guides the reader through the paper")
    if words := _CONTRIBUTION.find(text):
        return Finding(True, "contribution", f"“{words}” introduces something the authors made")
    if (words := _PRIOR_WORK.find(text)) and not AUTHORS.find(text):
        reason = f"“{words}” points to others’ work, and the authors’ own is not mentioned"
        return Finding(False, "prior work", reason)
    if words := _FINDING.find(text):
        return Finding(True, "finding", f"“{words}” reports what the study found")
    if words := _RESULT.find(text):
        return Finding(True, "result", f"“{words}” describes a result")
    if words := _METHOD.find(text):
        return Finding(False, "method", f"“{words}” describes what was done, not what came of it")
    if words := _OWN_THING.find(text):
        return Finding(True, "own work", f"“{words}” makes this a claim about the authors’ work")
    return Finding(False, "no outcome cue", "no words present a contribution or a result")
