"""What a trained model sees of each sentence. A feature is named "kind: description".

Every feature comes from the sentence's own paper, so none carries anything between papers.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise, permutations

from pipeline.engines.trained.lexicon import ACTIONS, AGENTS, FORMULAE
from pipeline.text.passage import Passage

Features = dict[str, float]

PUBLISHED_KINDS = (
    *("location", "heading", "citations", "syntax"),
    *("action", "agent", "formulaic", "content"),
)
ALL_KINDS = (*PUBLISHED_KINDS, "words", "neighbours")

_CITATION = re.compile(
    r"\bCITATION\b|\[\d+(?:[,–-] ?\d+)*\]"
    r"|\b[A-Z][\w'’-]{1,30}(?: (?:and|&) [A-Z][\w'’-]{1,30}| et al ?\.?)?"
    r" ?,? \(? ?(?:19|20)\d\d[a-z]?\b"
)
_WORD = re.compile(r"[^\W\d_]+|\d+|[%?:]")
_MODALS = {"can", "cannot", "could", "may", "might", "must", "should", "would"}
_TENSES = {
    **dict.fromkeys(("is", "are", "do", "does"), "present"),
    **dict.fromkeys(("was", "were", "did", "had"), "past"),
    **dict.fromkeys(("has", "have"), "perfect"),
    **dict.fromkeys(("will", "shall"), "future"),
}
_PASSIVE = re.compile(r"\b(?:is|are|was|were|be|been) (?:\w+ly |not )?\w+(?:ed|wn)\b")
_NEGATIONS = {"not", "no", "never", "cannot", "neither", "none"}
_THIRDS = ("first", "middle", "last")
_CARRIED = ("citations", "agent")
_NEAR = (*_CARRIED, "formulaic", "action")
# Cues weigh less than the words together, which are scaled to a length of one.
CUE_WEIGHT = 0.3
_FADING = 0.7


def kind_of(feature: str) -> str:
    return feature.partition(":")[0]


def features_of(paper: Sequence[Passage]) -> list[Features]:
    """For each sentence of a whole paper, in reading order."""
    words = [_words(passage.text) for passage in paper]
    cues = [
        [*place, *content, *_heading(passage), *_wording(passage.text, own)]
        for passage, own, place, content in zip(
            paper, words, _locations(paper), _contents(paper, words), strict=True
        )
    ]
    return [
        dict.fromkeys(own_cues, CUE_WEIGHT) | _grams(own_words) | _by_field(passage) | around
        for passage, own_cues, own_words, around in zip(
            paper, cues, words, _neighbours(cues), strict=True
        )
    ]


def _by_field(passage: Passage) -> Features:
    """Without these, a pair and the same pair the other way round would look alike."""
    words = {name: _words(text) for name, text in (passage.fields or {}).items()}
    if len(words) < 2:
        return {}
    found: Features = {}
    for name, own in words.items():
        found |= {f"{gram} in {name}": weight for gram, weight in _grams(own).items()}
    for (name, own), (other, theirs) in permutations(words.items(), 2):
        if len(own) > len(theirs):
            found[f"content: {name} is longer than {other}"] = CUE_WEIGHT
    return found


def _words(text: str) -> list[str]:
    found = _WORD.findall(_CITATION.sub(" citation ", text).lower())
    return ["0" if word.isdigit() else word for word in found]


def _grams(words: list[str]) -> Features:
    grams = dict.fromkeys([*words, *map(" ".join, pairwise(words))])
    names = [f"words: “{gram}”" for gram in grams]
    names += [f"words: opens with “{' '.join(words[:count])}”" for count in (1, 2)]
    return dict.fromkeys(names, len(names) ** -0.5)


def _locations(paper: Sequence[Passage]) -> Iterator[list[str]]:
    place = 0
    for _, group in groupby(paper, lambda passage: (passage.section, passage.heading)):
        size = len(list(group))
        for within in range(size):
            found = [
                f"location: {10 * place // len(paper) * 10}% into the paper",
                f"location: {_THIRDS[3 * within // size]} third of its section",
            ]
            if within < 3:
                found.append(f"location: sentence {within + 1} of its section")
            if size - within <= 3:
                found.append("location: at the end of its section")
            place += 1
            yield found


def _heading(passage: Passage) -> list[str]:
    is_review = re.search(r"related|previous|prior|background|compar", passage.heading.lower())
    return [f"heading: {'about earlier work' if is_review else passage.section}"]


def _contents(paper: Sequence[Passage], words: list[list[str]]) -> Iterator[list[str]]:
    """Whether a sentence has the words that its paper is about."""
    long_words = [[word for word in own if len(word) > 5] for own in words]
    counts = Counter(word for own in long_words for word in own)
    keywords = {word for word, _ in counts.most_common(10)}
    for passage, own, every in zip(paper, long_words, words, strict=True):
        shared = len(keywords.intersection(own))
        found = [
            f"content: {min(shared, 3)} of the paper’s keywords",
            f"content: about {min(len(every) // 10, 4) * 10 + 5} words long",
        ]
        if not set(own).isdisjoint(_words(passage.heading)):
            found.append("content: a word of its heading")
        yield found


def _wording(text: str, words: list[str]) -> Iterator[str]:
    plain = " ".join(words)
    if citation := _CITATION.search(text):
        yield "citations: has one"
        third = _THIRDS[3 * citation.start() // len(text)]
        yield f"citations: in the {third} third of the sentence"
    else:
        yield "citations: has none"
    if tense := next((_TENSES[word] for word in words if word in _TENSES), ""):
        yield f"syntax: {tense} tense"
    if not _MODALS.isdisjoint(words):
        yield "syntax: modal verb"
    if not _NEGATIONS.isdisjoint(words):
        yield "syntax: negation"
    if _PASSIVE.search(plain):
        yield "syntax: passive"
    action = next((ACTIONS[word] for word in words if word in ACTIONS), "none")
    yield f"action: {action}"
    agents = [str(match.lastgroup).replace("_", " ") for match in AGENTS.finditer(plain)]
    yield from (f"agent: {agent}" for agent in agents or ["none"])
    if agents and action != "none":
        yield f"action: {action} by {agents[0]}"
    yield from (f"formulaic: {match.lastgroup}" for match in FORMULAE.finditer(plain))


def _neighbours(cues: list[list[str]]) -> Iterator[Features]:
    """The cues of the sentences on either side, and a fading memory of who was last spoken of."""
    near = [[cue for cue in own if kind_of(cue) in _NEAR] for own in cues]
    memory: Features = {}
    for place, own in enumerate(near):
        found = {f"neighbours: lately, {cue}": weight for cue, weight in memory.items()}
        for side, other in (("before", place - 1), ("after", place + 1)):
            if 0 <= other < len(near):
                found |= {f"neighbours: just {side}, {c}": CUE_WEIGHT / 2 for c in near[other]}
        yield found
        memory = {cue: weight * _FADING for cue, weight in memory.items() if weight > 0.02}
        memory |= {c: CUE_WEIGHT for c in own if kind_of(c) in _CARRIED and "none" not in c}
