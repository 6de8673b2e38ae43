"""Is a sentence about what the authors made or found?"""

from spacy.tokens import Doc

from pipeline.engines.rules.findings import Cue, Finding, word_set
from pipeline.engines.rules.grammar import main_predicates, main_verbs, subject_of
from pipeline.engines.rules.nlpgenx.study import AUTHORS, PAPER_PART, THIS_WORK

_MAKING = word_set("introduce propose present release develop contribute describe offer publish")
_FINDING = word_set(
    "show find observe demonstrate conclude see note notice argue attribute confirm prove suspect "
    "hypothesise hypothesize conjecture speculate discover achieve obtain"
)
_SPEAKERS = word_set("we i paper work study article")

_FUTURE = Cue(
    r"future (?:work|research|stud(?:y|ies)|directions?)|in (?:the )?future|next step",
    r"we (?:also )?(?:plan|intend|hope) to|we (?:will|leave)|would be interesting to",
)
_POINTS = (
    r"(?:show|present|list|give|report|summari[sz]e|describe|illustrate|contain|provide|compare"
    r"|discusse|introduce|review|display|depict|conclude|plot|detail|outline|visuali[sz]e)s?"
)
_SIGNPOST = Cue(
    rf"{PAPER_PART} (?:\w+ly |also )?{_POINTS}(?! that)",
    r"(?:is|are|be) (?:\w+ )?(?:shown|given|listed|reported|presented|summari[sz]ed|described"
    rf"|found|provided|illustrated) in {PAPER_PART}",
    r"(?:this|the next|the following) (?:sub)?section|(?:organi[sz]ed|structured) as follows",
    r"^in (?:section|§) ?\d",
)
_CONTRIBUTION = Cue(
    r"(?:our|main|key|the) (?:\w+ )?contributions?|(?:this is|we are|ours is) the first",
    rf"{THIS_WORK}(?: ?, we| we| \w+s)",
    r"(?:publicly|freely) available at|(?:code|data) (?:is|are) available",
)
_EVIDENCE = Cue(
    r"(?:results?|experiments?|findings?|analys[ie]s|evaluations?|comparison|case stud\w+|^this)"
    r"(?: [\w,()-]+){0,14}? (?:show|suggest|indicat|demonstrat|confirm|reveal|impl[yi])\w*",
    rf"{PAPER_PART} \w+ that|(?:can be|is) (?:seen|observed)|it turns out",
    r"(?:this|which) (?:\w+ ){1,3}(?:because|due to|attributable to|attributed to|explained by)",
    r"(?:one|a|the) (?:possible|likely|main) (?:reason|explanation)",
    r"^(?:interestingly|surprisingly|as expected|overall|in summary|in conclusion)",
)
_RESULT = Cue(
    r"achiev(?:es|ed|ing)|outperform\w*|improv(?:es|ed|ements?)|surpass\w*|beats|yield(?:s|ed)",
    r"perform(?:s|ed)? (?:\w+ )?(?:better|best|worse|worst|well|poorly|similarly|comparably)",
    r"(?:better|worse|higher|lower|faster|slower) (?:[\w-]+ ){0,3}than|boosts|gains|hurts?",
    r"statistically significant|significantly \w+",
)
_MEASURE = Cue(
    r"accurac(?:y|ies)|bleu|rouge|f-?1|f-?(?:score|measure)s?|precision|recall|perplexity",
    r"performances?|results|scores?|errors?|correlations?|baselines?",
)
_CHANGE = Cue(
    r"(?:increas|decreas|reduc|degrad|improv|declin)(?:es?|ed)|drop(?:s|ped)?|f[ae]lls?|r[io]ses?",
    r"best|better|worse|worst|high(?:er|est)?|low(?:er|est)?|comparable|competitive|similar",
    r"helps?|\d+\.\d+|\d+ ?%",
)
_PRIOR_WORK = Cue(
    r"et al|\(?(?:19|20)\d\d[a-z]? ?[);]|\[\d+(?:, ?\d+)*\]|recently|in recent years",
    r"(?<!unlike )(?<!than )(?<!over )(?<!to )(?:previous|prior|recent|earlier|existing|past)"
    r" (?:[\w-]+ )?(?:work|stud|research|approach|method|model|system)\w*",
    r"ha(?:s|ve) (?:\w+ )?(?:been|become|shown|achieved|proven)|researchers",
)
_OWN_THING = Cue(r"our (?!knowledge)[\w-]+", r"the proposed [\w-]+")
_APPRAISAL = Cue(
    r"effective\w*|efficient\w*|robust\w*|useful|able to|advantages?|benefits?|limit\w+|fails?",
    r"better|best|superior|novel|successful\w*|(?<!as )well|accurate\w*|suitable",
    r"only|cannot|not|never",
    r"provides|allows|enables|avoids|(?<=our )new|challenging|misses|struggles",
    r"can|could|may|might|achieve|improve|works|offers|results?|findings?|\d+\.\d+",
)


def about_outcome(doc: Doc, context: str) -> Finding:
    text = doc.text
    if not main_verbs(doc) and not _RESULT.find(text):
        return Finding(False, "incomplete", "there is no finite verb, so this is not a whole claim")
    if words := _FUTURE.find(text):
        return Finding(False, "future work", f"“{words}” speaks of work not yet done")
    if (words := _SIGNPOST.find(text)) and not _RESULT.find(text):
        return Finding(False, "signpost", f"“{words}” only guides the reader through the paper")
    if words := _authors_do(doc, _MAKING) or _CONTRIBUTION.find(text):
        return Finding(True, "contribution", f"“{words}” brings in the authors’ own contribution")
    if words := _authors_do(doc, _FINDING):
        return Finding(True, "finding", f"“{words}” reports what the authors found")
    if (words := _PRIOR_WORK.find(text)) and not AUTHORS.find(text):
        reason = f"“{words}” points to others’ work, and the authors’ own is not mentioned"
        return Finding(False, "prior work", reason)
    return _result(text) or _by_default(doc, context)


def _result(text: str) -> Finding | None:
    if words := _EVIDENCE.find(text):
        return Finding(True, "finding", f"“{words}” reports or interprets what was found")
    if words := _RESULT.find(text):
        return Finding(True, "result", f"“{words}” describes a result")
    return None


def _by_default(doc: Doc, context: str) -> Finding:
    text = doc.text
    if words := _authors_do(doc):
        return Finding(False, "method", f"“{words}” describes what was done, not what came of it")
    if (measure := _MEASURE.find(text)) and (change := _CHANGE.find(text)):
        return Finding(True, "measurement", f"“{measure}” with “{change}” describes a result")
    earlier = not _PRIOR_WORK.find(context) and (_EVIDENCE.find(context) or _RESULT.find(context))
    if earlier and (words := _CHANGE.find(text) or _APPRAISAL.find(text)):
        reason = f"the context reports a result (“{earlier}”), and “{words}” goes on to weigh it"
        return Finding(True, "result continued", reason)
    if own := _OWN_THING.find(text):
        if words := _APPRAISAL.find(text):
            return Finding(True, "own work judged", f"“{words}” passes judgement on “{own}”")
        return Finding(False, "method", f"it describes “{own}”, but names no result of it")
    return Finding(False, "no outcome cue", "no words present a contribution or a result")


def _authors_do(doc: Doc, verbs: frozenset[str] | None = None) -> str:
    """The authors as the subject of one of `verbs`, or else of any main verb but an opinion."""
    for verb in main_predicates(doc) if verbs is None else doc:
        lemma = verb.lemma_.lower()
        if lemma in verbs if verbs else lemma not in ("believe", "think", "note"):
            subject = subject_of(verb)
            if subject is not None and subject.dep_ == "nsubj" and subject.lower_ in _SPEAKERS:
                is_ours = subject.pos_ == "PRON" or subject.left_edge.lower_ in ("this", "our")
                if is_ours and verb.dep_ != "relcl" and subject.i < verb.i:
                    said = doc[subject.left_edge.i : verb.i + 1]
                    return said.text if len(said) < 6 else f"{subject.text} … {verb.text}"
    return ""
