"""NLPGen from Python: corrected figures from a DataFrame."""

import warnings

from nlpgen import shadowing

if _message := shadowing.message("annotation"):
    raise ImportError(_message)
if _message := shadowing.message("pipeline"):
    warnings.warn(_message, stacklevel=2)

from nlpgen.frames import draw, regression, scores, shares
from nlpgen_site.errors import Refusal

__all__ = ["Refusal", "draw", "regression", "scores", "shares"]
