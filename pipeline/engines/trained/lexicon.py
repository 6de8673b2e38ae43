"""Classes of verbs, agents and set phrases in scientific argument, after Teufel and Moens (1999).

The classes follow that paper's idea. The words in them were chosen for this project.
"""

import re

_VERBS = {
    "presenting": "present propose introduce describe report outline discuss give sketch offer",
    "arguing": "argue claim suggest advocate contend conclude believe assume maintain",
    "showing": "show demonstrate prove illustrate indicate reveal confirm find observe",
    "studying": "investigate examine explore study analyse analyze address consider focus concern",
    "using": "use employ adopt apply utilize utilise follow borrow base rely inspire",
    "changing": "extend adapt modify refine augment generalize generalise revise combine",
    "making": "develop build construct design implement create define formulate",
    "testing": "test evaluate measure train compute calculate estimate collect run",
    "comparing": "compare differ contrast distinguish resemble",
    "bettering": "outperform improve surpass exceed overcome solve avoid achieve",
    "failing": "fail lack suffer ignore neglect overlook miss restrict limit",
    "needing": "need require demand depend",
    "planning": "plan intend hope aim want attempt try seek wish",
    "arranging": "organize organise structure begin turn summarize summarise review",
}


def _forms(verb: str) -> set[str]:
    stem = verb.removesuffix("e")
    return {verb, f"{verb}s", f"{verb}es", f"{stem}ed", f"{stem}ing", f"{verb[:-1]}ies"} | {
        f"{verb[:-1]}ied",
        f"{verb}{verb[-1]}ed",
    }


ACTIONS = {
    form: action for action, verbs in _VERBS.items() for v in verbs.split() for form in _forms(v)
} | {"shown": "showing", "found": "showing", "built": "making"}

_WORK = (
    "(?:approach|method|model|system|algorithm|work|theory|account|analysis|technique|framework"
    "|proposal|solution|formalism|stud(?:y|ie)|research)e?s?"
)


def _phrases(**patterns: str) -> re.Pattern[str]:
    """Searches lower-case text. A match's `lastgroup` names its class."""
    groups = "|".join(f"(?P<{name}>{pattern})" for name, pattern in patterns.items())
    return re.compile(rf"\b(?:{groups})\b")


AGENTS = _phrases(
    this_paper=r"(?:this|the present) (?:paper|article|study|work)",
    our_aim=r"(?:our|my|the) (?:main )?(?:aim|goal|purpose|objective|contribution)",
    our_work=rf"(?:our|my) (?:\w+ )?{_WORK}",
    the_authors=r"we|i|our|my",
    their_work=rf"(?:their|his|her) (?:\w+ )?{_WORK}",
    other_authors=r"they|he|she|their|his|her",
    the_field=rf"researchers|linguists|(?:many|most|previous|traditional|current|other) {_WORK}",
    work_just_named=rf"(?:this|these|such|those) {_WORK}",
    a_section=r"(?:this|next|following|last) section|section",
    a_problem=r"(?:the|a|one|this) (?:problem|drawback|difficulty|limitation|disadvantage)",
)

FORMULAE = _phrases(
    here=r"in this (?:paper|article|work|study)|here",
    layout=r"(?:in|see) section|as follows|(?:rest|remainder) of th\w+|(?:next|this) section",
    pointer=r"above|below|figure|table",
    gap=r"to our knowledge|(?:no|little) (?:work|attention|attempt)|not (?:yet )?been",
    contrast=r"however|unfortunately|unlike|in contrast|whereas|although|but|rather than",
    weakness=r"problems?|drawbacks?|inadequate|insufficient|cannot|unable|expensive|ad hoc",
    advantage=r"advantages?|better|superior|more (?:accurate|efficient|general)",
    novelty=r"novel|new|alternative",
    basis=r"based on|following|inspired by|extension of|version of|due to|described (?:in|by)",
    likeness=r"similar|same as|in line with|analogous",
    tradition=r"traditionally|usually|often|typically|well.known|widely|commonly|generally",
    history=r"recent(?:ly)?|previous(?:ly)?|earlier|ha(?:s|ve) been",
    future=r"future|further (?:work|research)",
    example=r"for (?:example|instance)|suppose|let",
    consequence=r"thus|therefore|hence|because",
    evidence=r"results?|experiments?|accuracy|performance",
)
