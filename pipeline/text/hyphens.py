"""Mends words that were cut at the end of a printed line ("infor- mation")."""

import re
from collections import Counter
from collections.abc import Iterable

_WORD = r"[^\W_]++"
_BREAK = re.compile(rf"(?<![^\W_])({_WORD})[-‐] (?=({_WORD}))")
_CUT_WORD = re.compile(rf"(?<![^\W_]){_WORD}(?:[-‐] {_WORD})+")
_COMPOUND = re.compile(rf"(?<![^\W_])({_WORD})-(?=({_WORD}))")
_CUT_SURNAME = re.compile(r"-(?<=[a-zà-ÿ]-)(?<!\b[AE]l-)(?<!\bAbu-)(?=[a-zà-ÿ]{2,20} et al\b)")


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_CONJUNCTIONS = _words("and or nor to vs versus")
_LINKS = _CONJUNCTIONS | _words("of the by in a")
_PREFIXES = _words("pre post co re de un bi sub inter intra anti over under meta")
_COMPOUND_HEADS = _words("non self cross well semi multi fine coarse task two three best log")
_COMPOUND_TAILS = _words(
    """based level specific dependent independent related like driven aware free scale term art
    of the grained trained oriented quality defined known world style order gram grams art domain
    language speech dimensional range only rich art tuning tuned crafted shot resource"""
)
# Pieces that are words by themselves, but far more often a syllable.
_SYLLABLES = _words(
    """a al an as at be by co com con de dis do en er es ex for im in ing is it ity ly me ment ness
    no on or per pre pro re so sub the to un up us out over under with able age ate less ful ize
    more wise tion ation ed ers there where how can some any ever inter trans"""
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
        cut = ["-".join(pair) for pair in self.compounds if self._kept_its_hyphen(*pair)]
        self.closed_up = re.compile(rf"\b(?:{'|'.join(cut)})\b", re.I) if cut else None

    def mend(self, text: str) -> str:
        if self.closed_up:
            text = self.closed_up.sub(lambda word: word[0].replace("-", ""), text)
        if " et al" in text:
            text = _CUT_SURNAME.sub("", text)
        if "- " not in text and "‐ " not in text:
            return text
        return _BREAK.sub(lambda cut: cut[1] + self._joint(cut), text)

    def _kept_its_hyphen(self, head: str, tail: str) -> bool:
        """Parsers sometimes take out the line break and leave the hyphen ("neu-ral")."""
        cut, closed = self.compounds[head, tail], self.words[head + tail]
        is_piece = min(self.words[head], self.words[tail]) == cut
        is_known = head in _PREFIXES | _COMPOUND_HEADS or tail in _COMPOUND_TAILS
        is_word = (head + tail).isalpha() and closed >= 2 * cut
        return is_word and is_piece and not is_known and len(head) > 1

    def _joint(self, cut: re.Match[str]) -> str:
        head, tail = cut[1].lower(), cut[2].lower()
        closed, hyphenated = self.words[head + tail], self.compounds[head, tail]
        if closed or hyphenated:
            return "" if closed >= hyphenated else "-"
        goes_on = cut.string.startswith("-", cut.end(2))
        if tail in _CONJUNCTIONS and not goes_on:
            return "- "  # As in "two- and three-way".
        if not (head[-1].isalpha() and tail[0].isalpha()):
            return "-"
        is_in_chain = head in _LINKS and cut.string.endswith("-", 0, cut.start())
        if is_in_chain or (len(head) == 1 and (head not in "aeiou" or tail in self.words)):
            return "-"
        if cut[1].isupper() != cut[2].isupper() or cut[2].istitle():
            return "-"
        return "-" if self._is_compound(head, tail, goes_on) else ""

    def _is_compound(self, head: str, tail: str, goes_on: bool) -> bool:
        if tail in _COMPOUND_TAILS and head not in _SYLLABLES:
            return True
        if goes_on and tail in _LINKS:
            return True
        if head + tail[:3] in self.stems or tail in _SYLLABLES or len(tail) < 3:
            return False
        if head in _COMPOUND_HEADS:
            return tail in self.words or (len(tail) > 4 and head != "multi")
        if head in _SYLLABLES or len(head) < 3:
            return False
        if head in self.words and tail in self.words:
            return head in self.heads or tail in self.tails or len(head + tail) > 10
        if head in self.words and len(head) > 3 and len(tail) > 5 and tail.endswith(("ed", "ing")):
            return True
        return (head in self.heads and len(head) > 4 and len(tail) > 5) or (
            tail in self.tails and len(tail) > 4 and len(head) > 5
        )
