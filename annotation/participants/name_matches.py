"""Finding an erased person's name in what others typed. It may also be an ordinary word."""

import hashlib
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import Any

from django.db.models import QuerySet

from annotation.models import Judgement, Participant, Ruling, SetAsideJudgement, Study
from annotation.participants.excluding import EXCLUDED, RESTORED
from annotation.studies.redacting import places_of
from nlpgen_site import audit
from nlpgen_site.models import AuditEntry

BLOT = "[erased]"


@dataclass(frozen=True)
class Mention:
    """One place in one text. A text's copies, such as a comment's revisions, share it."""

    study: Study
    kind: str
    before: str
    name: str
    after: str

    @property
    def key(self) -> str:
        place = repr((self.study.pk, self.kind, self.before, self.name, self.after))
        return hashlib.blake2b(place.encode(), digest_size=8).hexdigest()


@dataclass(frozen=True)
class _Typed:
    kind: str
    rows: QuerySet[Any]
    column: str
    prefix: str = ""
    """NLPGen's own words, before what was typed."""


def mentions_of(person: Participant) -> list[Mention]:
    return list(dict.fromkeys(m for *_, mentions in _matches(person) for m in mentions))


def blot_out(person: Participant, keys: Collection[str] | None) -> None:
    """The mentions with these keys, or else all."""
    for typed, pk, text, mentions in _matches(person):
        chosen = [mention for mention in mentions if keys is None or mention.key in keys]
        for mention in reversed(chosen):
            start = len(mention.before)
            text = text[:start] + BLOT + text[start + len(mention.name) :]
        if chosen:
            typed.rows.filter(pk=pk).update(**{typed.column: typed.prefix + text})


def _matches(person: Participant) -> Iterator[tuple[_Typed, int, str, list[Mention]]]:
    for typed in _typed_by_others(person):
        rows = typed.rows.exclude(**{typed.column: ""}).order_by("pk")
        for pk, stored in list(rows.values_list("pk", typed.column)):
            text = stored.removeprefix(typed.prefix)
            if mentions := [
                Mention(person.study, typed.kind, text[:start], text[start:end], text[end:])
                for start, end in places_of(person.account, text)
            ]:
                yield typed, pk, text, mentions


def _typed_by_others(person: Participant) -> list[_Typed]:
    study = person.study
    others = study.participants.exclude(pk=person.pk)
    log = AuditEntry.objects.filter(subject=audit.subject_of(study)).exclude(person=person.account)
    judged = Judgement.objects.filter(assignment__batch__participant__in=others)
    return [
        _Typed("Comment", judged, "comment"),
        _Typed("Comment", SetAsideJudgement.objects.filter(participant__in=others), "comment"),
        _Typed("Ruling note", Ruling.objects.filter(item__study=study), "note"),
        _Typed("Reason", others, "exclusion_reason"),
        *(
            _Typed("Reason", log.filter(action__startswith=prefix), "action", prefix)
            for prefix in (f"{EXCLUDED}: ", f"{RESTORED}: ")
        ),
    ]
