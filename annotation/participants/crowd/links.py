"""Setting up a crowd's link, and opening, pausing and replacing it."""

import math
import re
from typing import Any

from django.db import transaction

from annotation.models import Crowd, Protocol, Study
from annotation.models.crowds import new_secret
from annotation.onboarding.consent import latest_consent
from annotation.participants.crowd.pool import places_left
from annotation.participants.crowd.progress import joined_by
from annotation.studies.assigning import check_assignable
from annotation.studies.closing import hold_open
from annotation.studies.lapsing import lapse_overdue
from annotation.studies.workload import SECONDS_AN_ITEM
from nlpgen_site import audit
from nlpgen_site.errors import Refusal
from nlpgen_site.models import Account
from nlpgen_site.service.address import is_local
from pipeline.pending import pending_or_now

PROLIFIC_QUERY = (
    "?PROLIFIC_PID={{%PROLIFIC_PID%}}&STUDY_ID={{%STUDY_ID%}}&SESSION_ID={{%SESSION_ID%}}"
)
CODES = ("completed_code", "declined_code", "failed_code", "full_code")
MINUTES_TO_BEGIN = 3
"""An assumption, for consent and instructions."""
_LIMITS = {
    "items": ("Items a person", 5_000),
    "minutes": ("The minutes that it takes", 60_000),
    "time_limit": ("The time limit in minutes", 525_600),
    "most_people": ("The most people", 100_000),
    "practice_tries": ("Tries at practice", 100),
}


@transaction.atomic
def set_up(study: Study, protocol: str, by: Account | None, **chosen: Any) -> Crowd:
    """What is not given, or is None, stays as it was or gets a default. A new link is off."""
    hold_open(study)
    crowd = study.crowds.filter(protocol=protocol).first() or Crowd(study=study, protocol=protocol)
    if crowd.pk:
        _forget_default_times(crowd)
    for name, value in chosen.items():
        if value is not None:
            setattr(crowd, name, value)
    crowd.modules = crowd.modules or study.modules
    check_assignable(study, protocol, crowd.modules)
    linked = {name for module in crowd.modules for name in study.scheme.unit(module)}
    crowd.modules = [name for name in study.modules if name in linked]
    _check(crowd)
    _fill_in(crowd)
    if crowd.time_limit < crowd.minutes:
        raise Refusal(
            f"The time limit is shorter than the {crowd.minutes:,} minutes that it takes."
        )
    crowd.planned = []
    crowd.save()
    if crowd.state != Crowd.State.OFF:
        _open_seats(crowd)
    audit.log(by, f"Set up {crowd}, with {crowd.items:,} items a person", study)
    return crowd


@transaction.atomic
def open_link(crowd: Crowd, by: Account | None) -> None:
    _hold(crowd)
    _open_seats(crowd)
    _store(crowd, "state", Crowd.State.OPEN, "Opened", by)


@transaction.atomic
def pause_link(crowd: Crowd, by: Account | None) -> None:
    """Those who have joined go on, and can come back."""
    _hold(crowd)
    if crowd.state == Crowd.State.OFF:
        raise Refusal("That link has not been opened.")
    _store(crowd, "state", Crowd.State.PAUSED, "Paused", by)


@transaction.atomic
def replace_link(crowd: Crowd, by: Account | None) -> None:
    _hold(crowd)
    _store(crowd, "secret", new_secret(), "Replaced", by)


def places_to_buy(crowd: Crowd) -> int:
    lapse_overdue(crowd.study)
    return places_left(crowd)


def cautions_about(crowd: Crowd, places: int, url: str) -> list[str]:
    cautions = []
    if is_local(url):
        cautions.append(
            "This address works only on this computer. To recruit others, serve NLPGen with "
            "--public-url."
        )
    if latest_consent(crowd.study) is None:
        cautions.append("This study has no consent text, so nobody will be asked for consent.")
    if places > (room := max(0, crowd.most_people - joined_by(crowd).count())):
        cautions.append(
            f"The empty seats need {places:,} more people, but only {room:,} more may join. "
            "Raise the most people."
        )
    if not places:
        cautions.append(f"Every seat under {crowd.protocol} is taken, so nobody more can join.")
    return cautions


def protocols_of(study: Study) -> list[str]:
    return Protocol.values if study.run_id else [Protocol.INDEPENDENT.value]


def _check(crowd: Crowd) -> None:
    for name, (what, most) in _LIMITS.items():
        if (value := getattr(crowd, name)) is not None and not 1 <= value <= most:
            raise Refusal(f"{what} must be from 1 to {most:,}, not {value:,}.")
    scheme = crowd.study.scheme
    largest = max((set(scheme.unit(name)) & set(crowd.modules) for name in crowd.modules), key=len)
    if crowd.items < len(largest):
        raise Refusal(
            f"The same people judge {' and '.join(sorted(largest))}, so a share needs at least "
            f"{len(largest)} items."
        )
    codes = [getattr(crowd, name) for name in CODES]
    for code in codes:
        if not re.fullmatch(r"[A-Za-z0-9_-]{1,40}", code):
            raise Refusal(f"A code is up to 40 letters and digits, unlike “{code}”.")
    if len({code.upper() for code in codes}) < len(codes):
        raise Refusal("Each ending needs a code of its own, or Prolific cannot tell them apart.")


def _default_minutes(crowd: Crowd) -> int:
    return MINUTES_TO_BEGIN + math.ceil(crowd.items * SECONDS_AN_ITEM / 60)


def _default_limit(crowd: Crowd) -> int:
    return max(30, 3 * crowd.minutes)


def _forget_default_times(crowd: Crowd) -> None:
    """So that they follow a change of the items. Otherwise a larger share could not be finished."""
    for name, default in (("time_limit", _default_limit), ("minutes", _default_minutes)):
        if getattr(crowd, name) == default(crowd):
            setattr(crowd, name, None)


def _fill_in(crowd: Crowd) -> None:
    crowd.minutes = crowd.minutes or _default_minutes(crowd)
    crowd.time_limit = crowd.time_limit or _default_limit(crowd)
    if not crowd.most_people:
        # Room for those who decline, fail or run out of time.
        places = places_left(crowd)
        crowd.most_people = max(2 * places, places + 20)


def _open_seats(crowd: Crowd) -> None:
    """So that figures are provisional until the crowd has filled them."""
    study = crowd.study
    items = study.items.filter(module__in=crowd.modules, is_catch=False)
    unseated = list(items.exclude(seats__has_key=crowd.protocol).only("study", "seats"))
    for item in unseated:
        item.seats[crowd.protocol] = study.seats
    with pending_or_now(None) as pending:
        pending.update(unseated, "seats")


def _hold(crowd: Crowd) -> None:
    hold_open(crowd.study)
    crowd.refresh_from_db(fields=["state", "modules"])


def _store(crowd: Crowd, name: str, value: str, verb: str, by: Account | None) -> None:
    setattr(crowd, name, value)
    crowd.save(update_fields=[name])
    audit.log(by, f"{verb} the link of {crowd}", crowd.study)
