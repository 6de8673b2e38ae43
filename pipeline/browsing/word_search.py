"""Finding words in sentences, alike on SQLite and PostgreSQL, with no index to keep in step."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from django.db.models import F, Lookup, Q

from nlpgen_site.errors import Refusal

MOST_TERMS = 8
_TERM = re.compile(r'(-?)(?:["“”]([^"“”]*)["“”]?|(\S+))')
_APOSTROPHES = "'’"
_SCRIPTS = [
    "".join(forms) for forms in zip("0123456789+", "₀₁₂₃₄₅₆₇₈₉₊", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺", strict=True)
]
_ON_THE_LINE = {ord(form): forms[0] for forms in _SCRIPTS for form in forms}
# Python counts raised and lowered digits as part of a word, and PostgreSQL does not.
_WORD = r"[\w⁰¹²³⁴-⁹₀-₉]"


@dataclass(frozen=True)
class Term:
    """A word or phrase. A star at either end lets the word go on there."""

    text: str
    is_unwanted: bool = False

    @property
    def core(self) -> str:
        return self.text.strip("*")

    @property
    def scripts(self) -> dict[str, str]:
        """The ways to write each of its digits. CO2 finds CO₂, but 106 is not 10⁶."""
        if not any(map(str.isalpha, self.core)):
            return {}
        return {letter: forms for letter in self.core for forms in _SCRIPTS if letter in forms}

    @property
    def pattern(self) -> str:
        """In the syntax that Python and PostgreSQL share."""
        scripts = self.scripts
        first, *rest = (f"_?[{scripts[c]}]" if c in scripts else _either_way(c) for c in self.core)
        # Looking behind only after the first letter lets Python skip ahead to that letter.
        start = f"(?<!{_WORD}.)" if _ends_a_word(self.text[0]) else ""
        end = f"(?!{_WORD})" if _ends_a_word(self.text[-1]) else ""
        return "".join([first, start, *rest, end])

    def condition(self, field: str) -> Q:
        """Two cheap tests decide nearly every sentence, and spare it the pattern."""
        core = self.core.translate(_ON_THE_LINE) if self.scripts else self.core
        runs = ("".join(run) for is_plain, run in groupby(core, _is_plain) if is_plain)
        needed = {longest} if (longest := max(runs, key=len, default="")) else _spellings(core[0])
        # The readers write HbA_1c where a subscript has letters too.
        needed |= {sign for forms in self.scripts.values() for sign in f"_{forms[1:]}"}
        enough = f" {self.text} ".removeprefix(" *").removesuffix("* ").strip("*")
        found = Q(*(_Contains(F(field), text) for text in sorted(needed)), _connector=Q.OR) & (
            Q(_Contains(F(field), enough)) | Q(**{f"{field}__regex": self.pattern})
        )
        return ~found if self.is_unwanted else found


def terms_in(query: str) -> list[Term]:
    found = (
        Term(" ".join((phrase or word).split()), bool(minus))
        for minus, phrase, word in _TERM.findall(query)
    )
    terms = list(dict.fromkeys(term for term in found if term.core))
    if len(terms) > MOST_TERMS:
        raise Refusal(f"Give at most {MOST_TERMS} words, or put a phrase in quotation marks.")
    # The longest is likely the rarest, and saves looking for the others.
    return sorted(terms, key=lambda term: (term.is_unwanted, -len(term.core)))


def pieces(text: str, terms: Sequence[Term]) -> Iterator[tuple[str, bool]]:
    """The text in pieces, each with whether it was searched for."""
    wanted = "|".join(term.pattern for term in terms if not term.is_unwanted)
    for place, piece in enumerate(re.split(f"({wanted})", text) if wanted else [text]):
        yield piece, place % 2 == 1


class _Contains(Lookup):
    """Ignores the case of ASCII letters only: PostgreSQL's `icontains` is several times slower."""

    prepare_rhs = False

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, Any]:
        column, parameters = self.process_lhs(compiler, connection)
        if connection.vendor == "postgresql":
            column = f'lower({column} COLLATE "C")'
        text = "".join(letter.lower() if letter.isascii() else letter for letter in self.rhs)
        like = f"%{connection.ops.prep_for_like_query(text)}%"
        return rf"{column} LIKE %s ESCAPE '\'", (*parameters, like)


def _spellings(letter: str) -> set[str]:
    if letter in _APOSTROPHES:
        return set(_APOSTROPHES)
    return {other for other in (letter, letter.lower(), letter.upper()) if len(other) == 1}


def _either_way(letter: str) -> str:
    spellings = _spellings(letter)
    return f"[{''.join(sorted(spellings))}]" if len(spellings) > 1 else re.escape(letter)


def _is_plain(letter: str) -> bool:
    """Whether `_Contains` finds it however it is written."""
    return len(_spellings(letter)) == 1 or (letter.isascii() and letter.isalpha())


def _ends_a_word(letter: str) -> bool:
    """Not so in scripts without capitals, many of which have no spaces either."""
    return letter.isdigit() or letter.lower() != letter.upper()
