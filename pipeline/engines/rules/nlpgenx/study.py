"""Does a claim refer to the study, or to what the study was carried out on?"""

from spacy.tokens import Doc

from pipeline.engines.rules.findings import Cue, Finding

PAPER_PART = (
    r"(?:tables?|tab\.|figures?|figs?\.?|sections?|appendix|§) ?"
    r"\(?(?-i:[A-Z]?\d+(?:\.\d+)*[a-z]?|[A-Z]|[IVX]+)"
)
THIS_WORK = (
    r"(?:this|the present|the current) "
    r"(?:paper|work|study|article|research|thesis|report|analysis|experiment)"
)
PROPOSED = r"(?:the|this|these) (?:newly )?(?:proposed|presented)(?: [\w-]+)?"
AUTHORS = Cue(r"we|ours?(?: [a-z][\w-]+)?|(?-i:us)|ourselves|my", THIS_WORK, PROPOSED)

_STUDY_REFERENCES = {
    "the authors": (Cue("we|our|ours|(?-i:us)|ourselves|my"), "refers to the authors"),
    "this study": (Cue(THIS_WORK, r"(?:study|experiment) \d+"), "refers to the study itself"),
    "its findings": (
        Cue(
            r"(?:the|these|this|those) (?:[a-z]+ )?(?:results?|findings?|experiments?|ablations?)",
            r"(?:experimental|empirical|evaluation) (?:results|findings|evidence)",
            r"^(?:[a-z]+ )?(?:results|experiments|evaluations?|analys[ie]s)",
            r"the (?:evaluation|analysis)",
            PROPOSED,
        ),
        "refers to the study’s findings or what it produced",
    ),
    "part of the paper": (
        Cue(PAPER_PART, r"(?:the|this) (?:table|figure)", "this section"),
        "points to a part of the paper",
    ),
}

_TESTED = r"(?:models|systems|parsers|methods|baselines|tasks|languages|pairs|domains|genres)"
_POPULATION = Cue(
    r"participants?|annotators?|respondents?|raters?|judges|crowd ?workers|volunteers|students",
    r"(?:sample|cohort) of(?: [\w,-]+){1,2}",
    r"(?:(?-i:[A-Z])[\w-]+ )?(?:data ?sets?|benchmarks?|corpus|corpora|treebanks?)",
    r"(?:test|dev|development|validation|evaluation|held-out) (?:sets?|data|splits?)",
    r"(?-i:[A-Z][A-Za-z]+[A-Z][a-z]*)[ -]?(?:19|20)\d\d",
)
_TESTED_ON = Cue(
    rf"(?:evaluat|test|experiment)\w* (?:[\w-]+ ){{0,5}}{_TESTED}",
    rf"{_TESTED} (?:that )?(?:we )?(?:test|evaluat|examin|compar|studi|tri)(?:ed|e)?",
    rf"across (?:[\w-]+ ){{0,3}}{_TESTED}",
    rf"(?:on|in|for) (?:all|both|two|three|four|five|six|ten|\d+) (?:[\w-]+ ){{0,3}}{_TESTED}",
)
_ON_TASK = Cue(r"on (?:[\w-]+ ){0,4}tasks?", r"on (?:the )?(?-i:[A-Z][a-z]*[A-Z][\w-]*)")
_MEASURE = Cue(
    r"accurac(?:y|ies)|bleu|rouge|f1|f-?(?:score|measure)s?|precision|recall|perplexity|scores?",
    r"improve\w*|outperform\w*|performance|results?|gains?|errors?|state.of.the.art",
)
_THOSE = Cue(rf"(?:these|those|both) (?:[\w-]+ )?{_TESTED}")
_EXPERIMENT = Cue(r"(?:evaluat|test|experiment|compar|train)\w*")


def ref_study(doc: Doc, context: str) -> Finding:
    for rule, (cue, meaning) in _STUDY_REFERENCES.items():
        if words := cue.find(doc.text):
            return Finding(True, rule, f"“{words}” {meaning}")
    reason = "nothing in the claim names the authors, their findings or a part of the paper"
    return Finding(False, "no reference", reason)


def ref_study_population(doc: Doc, context: str) -> Finding:
    text = doc.text
    if words := _POPULATION.find(text):
        return Finding(True, "named population", f"“{words}” names data or people studied")
    if words := _TESTED_ON.find(text):
        return Finding(True, "what was tested", f"“{words}” says what the experiments covered")
    if (words := _ON_TASK.find(text)) and (measure := _MEASURE.find(text)):
        reason = f"“{words}” says where a result (“{measure}”) was obtained"
        return Finding(True, "measured on a task", reason)
    if (words := _THOSE.find(text)) and (cue := _EXPERIMENT.find(context)):
        reason = f"“{words}” points back to an experiment in the context (“{cue}”)"
        return Finding(True, "population in the context", reason)
    reason = "the claim names no data set, tested models or participants"
    return Finding(False, "no population", reason)
