"""The text that annotators accept before their first item. An edit is a new version."""

import re

from django.db import transaction

from annotation.models import ConsentText, Study
from annotation.studies.closing import hold_open
from nlpgen_site import audit
from nlpgen_site.errors import Refusal
from nlpgen_site.models import Account

DISCLOSURE = (
    "Some items are attention checks: they look like the others, but show an answer that the "
    "researchers know to be wrong. Your answers to them are used only to assess the quality of "
    "the annotation."
)
DISCLOSURE_OF_CHECKS = (
    "Some items are attention checks: they look like the others, but the researchers know the "
    "right answer. Your answers to them are used only to assess the quality of the annotation."
)
_BLANK = re.compile(r"\[\[.*?\]\]", re.DOTALL)
_STARTING_TEXT = """\
## What you will do
You will read {material} and answer questions about them, or say whether \
a computer program answered correctly. You can take breaks, within any time limit.

## What is recorded
Your user name or participant id, your answers and comments, and the time that you spend working. \
The research team can see these.

## What is published
Your answers and comments may be published under a pseudonym, so put nothing personal in a comment.

## Payment
{payment}

## Stopping
Taking part is voluntary, and you may stop at any time without giving a reason. You may also \
withdraw your consent: your answers and personal details are then erased, though data that \
has already been published cannot be recalled.

## Contact
[[The researcher’s name and address, and the ethics approval’s reference]]
"""


def starting_text(study: Study) -> str:
    material = "texts" if study.corpus.holds_texts else "sentences from scientific papers"
    payment = "[[What you pay, and when]]"
    if study.hourly_rate is not None:
        payment = (
            f"You are paid {study.hourly_rate} {study.currency} for each hour of active work, "
            "including any done before you stop. Long pauses are not counted."
        )
    return _STARTING_TEXT.format(payment=payment, material=material)


def latest_consent(study: Study) -> ConsentText | None:
    return study.consent_texts.order_by("version").last()


def discloses_catch_trials(text: str, paragraph: str = DISCLOSURE) -> bool:
    return paragraph in " ".join(text.split())


def undisclosed(study: Study, text: str) -> str:
    """The paragraphs that the text lacks, for the kinds of trial that the study has."""
    trials = study.items.filter(is_catch=True)
    has_checks = study.run_id is None or trials.filter(known_answer__isnull=False).exists()
    has_others = not has_checks or trials.filter(known_answer__isnull=True).exists()
    needed = [DISCLOSURE] * has_others + [DISCLOSURE_OF_CHECKS] * has_checks
    return "\n\n".join(one for one in needed if not discloses_catch_trials(text, one))


@transaction.atomic
def publish_consent(study: Study, text: str, by: Account | None) -> ConsentText:
    hold_open(study)
    text, latest = "\n".join(text.strip().splitlines()), latest_consent(study)
    if not text:
        raise Refusal("The consent text is empty.")
    if blank := _BLANK.search(text):
        raise Refusal(f"Fill in or remove the blank {blank[0]}.")
    if latest and text == latest.text:
        raise Refusal(f"That is the text of {latest}, unchanged.")
    if study.uses_catch_trials and (lacking := undisclosed(study, text)):
        raise Refusal(f"While catch trials are on, the text must keep this paragraph: {lacking}")
    consent = study.consent_texts.create(version=latest.version + 1 if latest else 1, text=text)
    audit.log(by, f"Published {consent} of the consent text", study)
    return consent


@transaction.atomic
def disclose_catch_trials(study: Study, by: Account | None) -> ConsentText:
    hold_open(study)
    latest = latest_consent(study)
    if latest is None:
        raise Refusal("Publish a consent text first. The paragraph is added to it.")
    if not (lacking := undisclosed(study, latest.text)):
        raise Refusal("The consent text already discloses catch trials.")
    return publish_consent(study, f"{latest.text}\n\n## Attention checks\n{lacking}", by)
