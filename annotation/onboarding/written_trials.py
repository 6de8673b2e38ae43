"""Trials that the PI writes: a wrong answer for verifiers to catch, or a blind attention check."""

import secrets
from collections.abc import Mapping

from django.db import transaction

from annotation.models import Item, Protocol, Study
from annotation.models.studies import fingerprint_of
from annotation.onboarding.catch_trials import (
    add_trial,
    check_trials_fit,
    run_for_catch_trials,
    texts_in_use,
)
from annotation.onboarding.practice import Drafter
from annotation.studies.closing import hold_open
from nlpgen_site.errors import Refusal
from nlpgen_site.models import Account
from pipeline.models import Corpus, Paper, Sentence
from pipeline.models.corpora import Section
from pipeline.schemes.module import Module
from pipeline.text.squash import squash

IN_USE = "That text is already in the study, so it cannot be a trial."


def shows_reasoning(study: Study, module: Module) -> bool:
    """A trial must too, or it would stand out."""
    return study.items.filter(module=module.name, is_catch=False).exclude(reasoning="").exists()


@transaction.atomic
def write_trial(
    study: Study, module: Module, protocol: str, typed: Mapping[str, str], by: Account | None
) -> Item:
    """`typed` is as for a practice item. Under verification its answer is the wrong one to show,
    and its explanation the reasoning. Otherwise its answer is the right one."""
    hold_open(study)
    check_trials_fit(study)
    is_check = protocol == Protocol.INDEPENDENT
    if is_check and not module.is_categorical:
        raise Refusal("An attention check needs a question with options, so that it can be marked.")
    if not is_check:
        run_for_catch_trials(study)
    draft = Drafter(study, refusal=IN_USE).draft_typed(module, {"explanation": "", **typed})
    if squash(draft.text) in texts_in_use(study, module.name):
        raise Refusal(IN_USE)
    sentence = _stored(study, draft.text)
    trial = Item(study=study, module=module.name, sentence=sentence, inputs=draft.inputs)
    trial.fingerprint = fingerprint_of(sentence.paper.name, sentence.text)
    if is_check:
        trial.known_answer = draft.answer
    else:
        trial.answer, trial.reasoning = draft.answer, draft.explanation
    what = "an attention check" if is_check else "a catch trial"
    return add_trial(trial, f"Wrote {what} of {module.name}", by)


def _stored(study: Study, text: str) -> Sentence:
    """Apart from the study's corpus, whose counts and runs must not gain it."""
    if study.written_trials is None:
        name = f"Written trials {secrets.token_hex(4)}"
        study.written_trials = Corpus.objects.create(name=name, is_archived=True)
        study.save(update_fields=["written_trials"])
    name = f"written-{secrets.token_hex(4)}"
    paper = Paper.objects.create(corpus=study.written_trials, name=name, outline=[[]])
    return Sentence.objects.create(paper=paper, index=0, section=Section.OTHER, text=text)
