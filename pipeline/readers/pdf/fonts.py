"""What a font's name says of it."""

import re
from functools import lru_cache

_BOLD = re.compile(
    r"bold|black|heavy|demi|medi|(?:bx|cmb|sfsx)\w*\d|[-.]bd?(?:it?|cn)?\b|tbi?$", re.I
)


@lru_cache(maxsize=1_000)
def is_bold(font: str) -> bool:
    return bool(_BOLD.search(font))


@lru_cache(maxsize=1_000)
def is_typewriter(font: str) -> bool:
    return bool(re.search(r"mono|nimbusmon|courier|consol|(?:cm|sf|tx)tt", font, re.I))
