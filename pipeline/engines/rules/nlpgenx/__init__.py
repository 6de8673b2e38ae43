"""Rules for NLPGenX, after Appendix E of Diao, Stepanova and Allaway (2026)."""

from pipeline.engines.rules.findings import Rule
from pipeline.engines.rules.nlpgenx.frames import (
    get_target_sent,
    is_reporting_clause,
    sentence_embedded,
)
from pipeline.engines.rules.nlpgenx.generality import is_generalised, is_present_tense, quantified
from pipeline.engines.rules.nlpgenx.hedging import contains_hedging
from pipeline.engines.rules.nlpgenx.outcome import about_outcome
from pipeline.engines.rules.nlpgenx.study import ref_study, ref_study_population
from pipeline.engines.rules.nlpgenx.vagueness import is_vague
from pipeline.schemes.module import Kind

RULES: dict[Kind, dict[str, Rule]] = {
    Kind.YES_NO: {
        "about_outcome": about_outcome,
        "is_reporting_clause": is_reporting_clause,
        "sentence_embedded": sentence_embedded,
        "is_generalised": is_generalised,
        "ref_study_population": ref_study_population,
        "ref_study": ref_study,
        "is_present_tense": is_present_tense,
        "quantified": quantified,
        "contains_hedging": contains_hedging,
        "is_vague": is_vague,
    },
    Kind.TEXT: {"get_target_sent": get_target_sent},
}
