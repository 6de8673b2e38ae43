"""Mends words that were cut at the end of a printed line ("infor- mation")."""

import re
from collections import Counter
from collections.abc import Iterable

_WORD = r"[^\W_]++"
_BREAK = re.compile(rf"(?<![^\W_])({_WORD})[-‐] (?=({_WORD}))")
_CUT_WORD = re.compile(rf"(?<![^\W_]){_WORD}(?:[-‐] {_WORD})+")
_COMPOUND = re.compile(rf"(?<![^\W_])({_WORD})-(?=({_WORD}))")


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_CONJUNCTIONS = _words("and or nor to vs versus")
_COMPOUND_HEADS = _words("non self cross well semi multi low high fine coarse ill task state")
_COMPOUND_TAILS = _words(
    """based level specific dependent independent related like driven aware free scale term art
    of the grained trained oriented quality defined known world style order gram grams art domain
    language speech dimensional range only rich art tuning tuned crafted shot resource"""
)
# Pieces that are words by themselves, but far more often a syllable.
_SYLLABLES = _words(
    """a al an as at be by co com con de dis do en er es ex for im in ing is it ity ly me ment ness
    no on or per pre pro re so sub the to un up us out over under with able age ate less ful ize
    tion ation ed ers there where how can some any ever inter trans"""
)


class HyphenMender:
    """Decides each break by how the same paper writes the word elsewhere."""

    def __init__(self, paragraphs: Iterable[str]) -> None:
        whole = _CUT_WORD.sub(" ", "\n".join(paragraphs).lower())
        self.words = Counter(re.findall(_WORD, whole))
        self.compounds = Counter(_COMPOUND.findall(whole))
        self.heads = {head for head, _ in self.compounds}
        self.tails = {tail for _, tail in self.compounds}
        self.stems = {word[:length] for word in self.words for length in range(6, len(word) + 1)}

    def mend(self, text: str) -> str:
        if "- " not in text and "‐ " not in text:
            return text
        return _BREAK.sub(lambda cut: cut[1] + self._joint(cut), text)

    def _joint(self, cut: re.Match[str]) -> str:
        head, tail = cut[1].lower(), cut[2].lower()
        closed, hyphenated = self.words[head + tail], self.compounds[head, tail]
        if closed or hyphenated:
            return "" if closed >= hyphenated else "-"
        goes_on = cut.string.startswith("-", cut.end(2))
        if tail in _CONJUNCTIONS and not goes_on:
            return "- "  # As in "two- and three-way".
        if len(head) == 1 or not (head[-1].isalpha() and tail[0].isalpha()):
            return "-"
        if cut[1].isupper() != cut[2].isupper() or cut[2].istitle():
            return "-"
        return "-" if self._is_compound(head, tail, goes_on) else ""

    def _is_compound(self, head: str, tail: str, goes_on: bool) -> bool:
        if tail in _COMPOUND_TAILS and head not in _SYLLABLES:
            return True
        if goes_on and tail in _CONJUNCTIONS | {"of", "the", "by", "in", "a"}:
            return True
        if head + tail[:3] in self.stems or tail in _SYLLABLES or len(tail) < 3:
            return False
        if head in _COMPOUND_HEADS:
            return len(tail) > 4 or tail in self.words
        if head in _SYLLABLES or len(head) < 3:
            return False
        if head in self.words and tail in self.words:
            return head in self.heads or tail in self.tails or len(head + tail) > 10
        return (head in self.heads and len(head) > 4 and len(tail) > 5) or (
            tail in self.tails and len(tail) > 4 and len(head) > 5
        )
