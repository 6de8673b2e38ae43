"""A first guess at what each column is for. The PI sees it, and is asked where there is none."""

import re
from collections.abc import Iterable, Mapping, Sequence
from enum import StrEnum

from pipeline.imports.tables.columns import Column, bare, is_number
from pipeline.imports.tables.spellings import MISSING

FEW = 12


class Role(StrEnum):
    UNCLEAR = ""
    TEXT = "text"
    MODEL = "model"
    REASONING = "reasoning"
    CONFIDENCE = "confidence"
    PERSON = "person"
    ID = "id"
    CLUSTER = "cluster"
    COVARIATE = "covariate"


def _any_word(words: str) -> re.Pattern[str]:
    """Matches one of them in a heading that `_spaced` has written, with a plural or a number."""
    return re.compile(rf"\b(?:{'|'.join(words.split())})s?(?: ?\d\w*)*\b")


_PERSON = _any_word(
    r"\w*human\w* gold\w* \w*annotator\w* annotation rater coder manual expert groundtruth truth "
    r"true actual person people worker crowd turker mturk adjudicated majority"
)
_MODEL = _any_word(
    r"\w*gpt llm model claude gemini gemma llama mistral qwen deepseek \w*bert[a]? pred predicted "
    r"prediction judge machine auto ai classifier"
)
_VARIANT = _any_word("mini turbo sonnet opus haiku flash pro instruct ground")
_LABEL = _any_word(
    "label class rating verdict answer sentiment stance winner result choice accept grade score "
    "tag value judgement judgment preference"
)
_REASONING = _any_word(r"reason\w* rationale expla\w+ justif\w+ thought cot why")
_CONFIDENCE = _any_word(r"conf confidence prob probability logprob certainty")
_TEXT = _any_word(
    "text sentence content message comment review body post tweet prompt question instruction "
    "input output response answer completion reply context parent passage document abstract "
    "summary dialogue conversation premise hypothesis claim source translation code"
)
_REPLY = _any_word("response output completion reply answer")
_NAME = re.compile(r"(?:\b|uu|u)id$|\b(?:idx|index|key|paper)$")
_ABOUT_THE_WORK = _any_word("id name version time date at by type count token cost")
_CLUSTER = re.compile(r"(?:cluster|thread)(?: id)?|(?:conversation|dialogue|prompt|group) id")


def likely_roles(columns: Sequence[Column]) -> dict[str, Role]:
    """By heading."""
    roles = {column.heading: _by_itself(column) for column in columns}

    def having(role: Role) -> list[Column]:
        return [column for column in columns if roles[column.heading] == role]

    for extra in (*having(Role.ID)[1:], *having(Role.CLUSTER)[1:]):
        roles[extra.heading] = Role.COVARIATE
    if not having(Role.TEXT):
        rest = [*having(Role.UNCLEAR), *having(Role.COVARIATE)]
        if wordy := [column for column in rest if _is_prose(column)] or rest * (len(columns) == 1):
            roles[max(wordy, key=lambda column: column.characters).heading] = Role.TEXT
    spare = [c for c in (*having(Role.UNCLEAR), *having(Role.COVARIATE)) if _may_be_labels(c)]
    named = [column for column in spare if roles[column.heading] == Role.UNCLEAR]
    if not having(Role.MODEL):
        only = _spaced(named[0].heading) if len(named) == 1 else ""
        if _LABEL.search(only) and not _PERSON.search(only):
            roles[named[0].heading] = Role.MODEL
        elif len(spare) == 1 and len(spare[0].values) <= FEW and not having(Role.PERSON):
            roles[spare[0].heading] = Role.UNCLEAR
    for column in spare:
        if any(column is not model and _is_like(column, model) for model in having(Role.MODEL)):
            roles[column.heading] = Role.UNCLEAR
    models = [column.heading for column in having(Role.MODEL)]
    for column in having(Role.TEXT):
        if any(_may_give_away(column.heading, model) for model in models):
            roles[column.heading] = Role.UNCLEAR
    for role in (Role.REASONING, Role.CONFIDENCE):
        served = set()
        for column in having(role):
            if not models or (model := likely_partner(column.heading, models)) in served:
                roles[column.heading] = Role.COVARIATE
            else:
                served.add(model)
    return roles


def likely_partner(heading: str, others: Sequence[str]) -> str:
    """The one that shares most words with it."""
    words = set(_spaced(heading).split())
    return max(others, key=lambda other: len(words.intersection(_spaced(other).split())))


def likely_topics(roles: Mapping[str, Role]) -> dict[str, str]:
    """For each column of labels, what it seems to be about: “tone” for gpt_tone and human_tone."""
    by_role = {r: [h for h in roles if roles[h] == r] for r in (Role.MODEL, Role.PERSON)}
    topics = list(dict.fromkeys(map(topic_of, by_role[Role.MODEL] or by_role[Role.PERSON])))
    labelled = [heading for headings in by_role.values() for heading in headings]
    return {h: topic_of(h) if topic_of(h) in topics else topics[0] for h in labelled}


def topic_of(heading: str) -> str:
    rest = _spaced(heading)
    if not _MODEL.search(rest) and not _PERSON.search(rest):
        return "" if _LABEL.fullmatch(rest) else rest
    for pattern in (_PERSON, _MODEL, _VARIANT, _any_word("label result value choice")):
        rest = pattern.sub("", rest)
    return " ".join(rest.split())


def model_in(heading: str) -> set[str]:
    """The words that seem to name a model: “gpt4” for gpt4_tone."""
    words = _spaced(heading)
    return {*_MODEL.findall(words), *_VARIANT.findall(words)}


def _may_give_away(text: str, labels: str) -> bool:
    """By their headings, the text may be the reply in which the model gave those labels."""
    is_its_own = bool(model_in(text) & model_in(labels)) or "raw" in _spaced(text).split()
    return is_its_own and bool(_REPLY.search(_spaced(text)))


def _by_itself(column: Column) -> Role:
    heading = _spaced(column.heading)
    own = _spaced(re.sub(r".*\.(?=[a-z])", "", column.heading))
    if not column.filled:
        return Role.COVARIATE
    if _NAME.search(heading) and column.can_name_rows:
        return Role.ID
    if _CLUSTER.fullmatch(heading):
        return Role.CLUSTER
    is_person, is_model = bool(_PERSON.search(heading)), bool(_MODEL.search(heading))
    if _REASONING.search(own):
        return Role.COVARIATE if is_person else Role.REASONING
    is_score = is_model and own.endswith("score") and any("0." in v for v in column.values)
    if (_CONFIDENCE.search(own) or is_score) and _are_numbers(column.values):
        return Role.COVARIATE if is_person else Role.CONFIDENCE
    if _ABOUT_THE_WORK.fullmatch(own.rpartition(" ")[2]):
        return Role.COVARIATE
    if _is_prose(column):
        if _TEXT.search(own):
            # What a person or a model wrote about a label would give that label away.
            return Role.UNCLEAR if is_person else Role.TEXT
        if not _LABEL.search(own) or not column.can_hold_labels:
            is_long = column.spaces > 5 * column.filled and not (is_person or is_model)
            return Role.UNCLEAR if is_long else Role.COVARIATE
    if not column.can_hold_labels or _names_models(column) or _is_review(column):
        return Role.COVARIATE
    if is_person or is_model:
        if not any(pattern.search(own) for pattern in (_PERSON, _MODEL, _LABEL)):
            return Role.COVARIATE
        is_roster = own in ("annotator", "rater", "coder", "worker")
        return Role.UNCLEAR if is_roster else Role.PERSON if is_person else Role.MODEL
    return Role.UNCLEAR if _LABEL.search(own) else Role.COVARIATE


def _spaced(heading: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", heading).casefold()))


def _is_prose(column: Column) -> bool:
    if not column.filled or any(value.startswith(("{", "[{")) for value in list(column.values)[:1]):
        return False
    is_repetitive = column.can_hold_labels and column.filled > 3 * len(column.values)
    if is_repetitive and column.characters < 40 * column.filled:
        return False
    # Chinese, Japanese and Thai have no spaces.
    is_unspaced = column.characters > 8 * column.filled and not "".join(column.values).isascii()
    return column.spaces >= column.filled or is_unspaced or _is_headed_text(column)


def _is_headed_text(column: Column) -> bool:
    return _spaced(column.heading) in ("text", "sentence")


def _may_be_labels(column: Column) -> bool:
    is_fit = column.can_hold_labels and len(column.values) > 1 and not _is_prose(column)
    return is_fit and not _NAME.search(_spaced(column.heading)) and not _is_review(column)


def _is_like(column: Column, model: Column) -> bool:
    """It is named after the model's question, or has the model's words."""
    if (topic := topic_of(model.heading)) and topic == _spaced(column.heading):
        return True
    words = {bare(value) for value in model.values if not is_number(value)}
    return len(words.intersection(map(bare, column.values))) > 1


def _names_models(column: Column) -> bool:
    is_model = _spaced(column.heading).startswith("model")
    return is_model and sum(bool(re.search(r"[a-z]-?\d", v)) for v in column.values) > 1


def _is_review(column: Column) -> bool:
    """Prodigy's column that says whether a row's label stands."""
    return column.heading == "answer" and set(column.values) <= {"accept", "reject", "ignore"}


def _are_numbers(values: Iterable[str]) -> bool:
    return all(v in MISSING or is_number(v.replace(",", ".").removesuffix("%")) for v in values)
