"""Whether the stop of an abbreviation or a single letter also ends the sentence."""

import re


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_NEVER_LAST = _words(
    """e.g i.e cf vs v.s viz eg ie w.r.t dr drs mr mrs prof
    suppl supp supplem incl excl esp a.k.a"""
)
_BEFORE_A_NUMBER = _words("no nos nr p pp ex exp expt art tab app def alg ver v")
_BEFORE_A_LETTER = _words("Fig Figs Tab Eq Eqs Sec Sect App Ref Exp Ch Chap")
_BEFORE_A_WORD = {"cat": ("no.", "#"), "ext": ("data", "fig"), "sup": ("fig", "tab")}
_OPENERS = _words(
    """A An The This That These Those There It Its We Our They Their He She In On At For To As By
    With From If When While Since Because Although However Moreover Furthermore Thus Therefore
    Hence Then Here Note Each All Both Such Some Most Many One Given Finally First Second Next
    But And So Also After Instead Unlike Despite Let Using Table Figure Section Specifically
    Similarly Additionally Overall Nevertheless Consequently Another Other What How Yet"""
)
_NO_SURNAMES = _words(
    """Results Data Patients Participants Subjects Animals Mice Rats Cells Samples Levels Values
    Among During Between Under Of No Only Several Two Three Four Once Together Taken Further Whereas
    Based Compared According Following Interestingly Notably Importantly Conversely Indeed"""
)
# Routes and measures such as i.p. and s.e.m., which close a sentence as often as not.
_DOTTED = re.compile(r"(?!i\.i\.d|s\.t$)(?:[a-z]\.){1,3}[a-z]|S\.D|S\.E(?:\.M)?|I\.[PV]")
_QUALIFIES_NEXT = re.compile(
    r"(?:^|\b(?:an?|the|of|with|by|after|before|and|or|to|received?|receiving|single|daily) )\S+$",
    re.I,
)
# A letter that labels or measures something, as against an initial.
_LABEL = re.compile(
    r"""(?:\b(?:
        (?i:appendix|vitamin|hepatitis|influenza|protein|factor|complex|group|[a-z]*type|class|grade
          |phase|stage|level|panel|site|arm|form|strain|clade|lineage|chromosome|region|zone|step
          |model|method|system|task|case|part|plan|day|layer|vector|graph|size|length|study|cohort
          |[a-z]*(?:ion|ure|ble|set|trix))
        |(?!within|again|cousin|captain)[a-z]{3,}(?:in|ine|ase|virus|ome|gen|ide|ol)
      )s?(?:\ [A-Z]\d*,?)*(?:\ [A-Z]\d*,?\ (?:and|or|to))?
      |(?<![\w.])(?!(?:19|20)\d\d\ )\d[\d.]*(?:\ ?°)?|[=<>≤≥×∈+]
    )\ .$""",
    re.X,
)


def binds_to_next(last: str, word: str) -> bool:
    """`last` is the word before the stop, and `word` the one after it."""
    plain = last[:1].lower() + last[1:]
    return (
        plain in _NEVER_LAST
        or (plain in _BEFORE_A_NUMBER and bool(re.match(r"S?\d", word)))
        or (last in _BEFORE_A_LETTER and bool(re.match(r"[A-Z](?![a-zA-Z])", word)))
        or word.lower().startswith(_BEFORE_A_WORD.get(plain, ()))
    )


def is_abbreviation(last: str) -> bool:
    """Of the kinds that no list could hold."""
    return (len(last) == 1 and last.isupper()) or bool(_DOTTED.fullmatch(last))


def opens_after_abbreviation(last: str, word: str, before: str) -> bool:
    """`before` is the text up to the stop, which ends in `last`."""
    if word.rstrip(",") in _OPENERS:
        return True
    if not word[0].isupper() or word[1:2] == ".":
        return False
    if is_abbreviation(last) and word.rstrip(",") in _NO_SURNAMES:
        return True
    if len(last) == 1 and last.isupper():
        return bool(_LABEL.search(before))
    if _DOTTED.fullmatch(last) or last in ("spp", "resp", "sec", "wt"):
        return word[1:2].islower() and not _QUALIFIES_NEXT.search(before)
    return last == "etc" or len(last) == 1 or last[-1:].isdigit()
