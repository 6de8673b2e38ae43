"""NLPGen from Python: corrected figures from a DataFrame, and a home's studies."""

import warnings

from nlpgen import shadowing

if _message := shadowing.message("annotation"):
    raise ImportError(_message)
if _message := shadowing.message("pipeline"):
    warnings.warn(_message, stacklevel=2)

from nlpgen.frames import draw, regression, scores, shares
from nlpgen.home import Home, open
from nlpgen.results import Estimates
from nlpgen_site.errors import Refusal

__all__ = ["Estimates", "Home", "Refusal", "draw", "open", "regression", "scores", "shares"]
