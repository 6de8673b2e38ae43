"""spaCy's rule-based pipeline, which needs no model and so splits alike on every machine."""

import re
from functools import cache, lru_cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from spacy.pipeline import Sentencizer
    from spacy.tokenizer import Tokenizer

_ABBREVIATIONS = """
    al. etc. cf. c.f. viz. resp. approx. ca. incl. excl. esp. w.r.t. s.t. i.i.d. a.k.a. fig. figs.
    eq. eqs. eqn. eqns. sec. secs. sect. ch. chap. ref. refs. suppl. supp. tbl. thm. prop. vol.
    v.s. vols. pp. ed. eds. proc. dept. univ. sp. spp. subsp. var. cv. wt. avg. std. ibid. op. cit.
    Ph.D. U.S. U.K. U.S.A. E.U. U.N. B.C. A.D. s.d. s.e. s.e.m. i.p. i.v. et. lit. Sr.
"""
# Words that spaCy takes for the abbreviation of a state, but that papers use otherwise.
_NOT_ABBREVIATIONS = {"Id.", "Ill.", "La.", "Mass.", "Miss.", "Pa.", "Wash."}
_LARGEST_VOCABULARY = 300_000


@lru_cache(maxsize=50_000)
def ends_sentence(word: str) -> bool:
    """Whether the sentencizer starts a new sentence after this word, given with its stop.

    It looks no further than the word, so asking word by word lets the answers be reused.
    """
    tokenizer, sentencizer = _pipeline()
    document = sentencizer(tokenizer(f"{word} Next"))
    if len(document.vocab) > _LARGEST_VOCABULARY:
        _pipeline.cache_clear()  # spaCy remembers every word, which a long import cannot afford.
    return bool(document[-1].is_sent_start)


@cache
def _pipeline() -> tuple["Tokenizer", "Sentencizer"]:
    from spacy.attrs import IS_PUNCT, ORTH
    from spacy.lang.en.tokenizer_exceptions import TOKENIZER_EXCEPTIONS
    from spacy.lang.lex_attrs import is_punct
    from spacy.pipeline import Sentencizer
    from spacy.tokenizer import Tokenizer
    from spacy.vocab import Vocab

    words = {word for word in TOKENIZER_EXCEPTIONS if re.fullmatch(r"[A-Za-z.]+\.", word)}
    for word in _ABBREVIATIONS.split():
        words |= {word, word[0].upper() + word[1:]}
    # Only the final stop is split off, as the full English rules would also cut formulas apart.
    tokenizer = Tokenizer(
        Vocab(lex_attr_getters={IS_PUNCT: is_punct}),
        rules={word: [{ORTH: word}] for word in words - _NOT_ABBREVIATIONS},
        suffix_search=re.compile(r"[.!?]$").search,
    )
    return tokenizer, Sentencizer()
