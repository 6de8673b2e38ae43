"""Splits a paragraph into sentences.

spaCy's sentencizer proposes the boundaries. Rules for scientific text then veto some, and add
those where an abbreviation ends the sentence. Text is only ever cut at white space.
"""

import re

from pipeline.text.abbreviations import binds_to_next, is_abbreviation, opens_after_abbreviation
from pipeline.text.sentencizer import ends_sentence

_CITATION = (
    r"(?:\[\d[\d,;–\- ]{0,40}\]|\([^()]{0,200}\b(?:19|20)\d\d[a-z]?\)"
    r"|\((?:Section|Table|Figure|Fig\.) [\w.]{1,6}\))"
)
# A stop, its closing marks, any footnote number or citation that trails it, and a space.
_GAP = re.compile(
    r"(?P<stop>[.!?…](?<![.!?…].)[.!?…]*+)[\"'”’»)\]]*+"
    r"(?:(?<=[a-z)\]”][.])\d{1,3}(?:[,–-]\d{1,3}){0,9}|[⁰¹²³⁴-⁹]+|(?: (?:''|[”’)\]]))+)?"
    rf"(?: ?{_CITATION}(?P<second_stop>\.)?(?= [A-Z]))?"
    r"(?: \d{1,2}(?= [A-Z](?:[a-z]| [a-z])))? "
)
_NO_SENTENCE = re.compile(rf"[\W\d_]*|{_CITATION}\.?")
_BRACKETED = re.compile(r"\([^()]{1,250}\)|\[[^\[\]]{1,120}\]|\$[^$\s][^$]{0,120}(?<! )\$(?!\d)")
_LIST_MARK = re.compile(r"(?:^[(\[]?(?:[\d.]{1,8}|[a-zA-Z]|[ivxIVX]{1,4})|[:;] [1-9a-e])$")
_BULLET = re.compile(r"(?<=[:;]) (?=[•▪●] )")
_NEXT_WORD = re.compile(r"[\"'`“‘«(\[•▪●¿ ]{0,6}(\S{0,40})")
_LETTER = re.compile(r"[^\W\d_]")


def split_sentences(paragraph: str) -> list[str]:
    """Joined by spaces, the sentences give the paragraph back, its white space made single."""
    text = " ".join(paragraph.split())
    bracketed = {at for span in _BRACKETED.finditer(text) for at in range(*span.span())}
    cuts = [0]
    for gap in _GAP.finditer(text):
        if gap.end() - 1 not in bracketed and _is_boundary(text, cuts[-1], gap):
            cuts.append(gap.end())
    if len(cuts) > 1 and _NO_SENTENCE.fullmatch(text, cuts[-1]):
        cuts.pop()
    pieces = (text[start:end].strip() for start, end in zip(cuts, [*cuts[1:], None], strict=True))
    return [sentence for piece in pieces if piece for sentence in _BULLET.split(piece)]


def _is_boundary(text: str, start: int, gap: re.Match[str]) -> bool:
    before = text[max(start, gap.start() - 60) : gap.start()]
    last = before.rpartition(" ")[2].lstrip("([\"'“‘")
    following = _NEXT_WORD.match(text, gap.end())
    assert following
    word = following[1]
    if gap["second_stop"]:
        return True
    if not word or word[0] in ".,;:)]}=<>≤≥/%" or binds_to_next(last, word):
        return False
    if not _LETTER.search(before) and gap.start() - start < 60:
        return False
    if _LIST_MARK.search(before):
        return False

    is_proposed = ends_sentence(last + gap["stop"][-1])
    is_ellipsis = gap["stop"] in ("...", "…") or before.endswith(". ")
    if not is_proposed or is_ellipsis or is_abbreviation(last):
        return opens_after_abbreviation(last, word, before)
    if word[0].islower():
        # Names such as mRNA and word2vec open sentences too.
        is_name = any(letter.isupper() or letter.isdigit() for letter in word.partition("(")[0])
        after_plain_word = last.isalpha() and len(last) > 4
        return gap[0] == ". " and (is_name or after_plain_word)
    return True
