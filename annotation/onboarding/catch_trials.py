"""Items that test the annotator: a shown answer that is wrong, or a blind attention check."""

from collections import defaultdict

from django.db import transaction

from annotation.models import Batch, Item, Judgement, Study
from annotation.onboarding.consent import latest_consent, undisclosed
from annotation.studies.catch_mixing import mix_in_catch_trials
from annotation.studies.closing import hold_open
from annotation.studies.items import frozen_items
from annotation.studies.unseating import unseat
from nlpgen_site import audit
from nlpgen_site.errors import Refusal
from nlpgen_site.models import Account
from pipeline.models import Run
from pipeline.runs.results import votes_of
from pipeline.schemes.answers import to_cell
from pipeline.schemes.voting import Pass
from pipeline.text.squash import squash

WITHDRAWN = "A catch trial that was withdrawn."


def why_no_catch_trials(study: Study) -> str:
    if study.design == Study.Design.PAPERS:
        return "This study reads whole papers in order, where a catch trial would stand out."
    return ""


def check_trials_fit(study: Study) -> None:
    if reason := why_no_catch_trials(study):
        raise Refusal(reason)


def run_for_catch_trials(study: Study) -> Run:
    if study.run is None:
        raise Refusal("This study has no model answers to verify, so it has only attention checks.")
    check_trials_fit(study)
    return study.run


def is_caught(verdict: object, known_answer: object = None) -> bool:
    """“Cannot judge” lets a trial through, as “Correct” does."""
    return verdict is False if known_answer is None else verdict == known_answer


def catches_by_trial(study: Study) -> dict[int, list[bool]]:
    """For each answer to a trial, whether it caught it."""
    trials = study.items.filter(is_catch=True)
    answers = Judgement.objects.filter(
        assignment__item__in=trials, assignment__is_lapsed=False, is_current=True
    )
    catches = defaultdict(list)
    columns = ("assignment__item", "value", "assignment__item__known_answer")
    for item_id, verdict, known_answer in answers.values_list(*columns):
        catches[item_id].append(is_caught(verdict, known_answer))
    return catches


def texts_in_use(study: Study, module: str) -> set[str]:
    """Squashed. Annotators meet these in the sample or in practice, or as this module's trials."""
    items = study.items.filter(is_catch=False) | study.items.filter(module=module)
    practised = (item.text for item in study.practice_items.all())
    return set(map(squash, {*items.values_list("sentence__text", flat=True), *practised}))


@transaction.atomic
def confirm_wrong(
    study: Study, module: str, sentence_id: int, shown: str, by: Account | None
) -> Item:
    """Makes a trial of the first pass whose answer, as a cell, is `shown`."""
    hold_open(study)
    run = run_for_catch_trials(study)
    if module not in study.modules:
        raise Refusal(f"This study has no module “{module}”.")
    cast = votes_of(run, [sentence_id]).get(sentence_id, {}).get(module)
    chosen = _pass_giving(cast.passes if cast else [], shown)
    [trial] = frozen_items(study, {module: [sentence_id]})
    if squash(trial.sentence.text) in texts_in_use(study, module):
        raise Refusal("That text is already in the study, so it cannot be a catch trial.")
    trial.answer, trial.reasoning = chosen.answer, chosen.reasoning
    return add_trial(trial, f"Confirmed a wrong answer to {module} as a catch trial", by)


def add_trial(trial: Item, action: str, by: Account | None) -> Item:
    """Call it while the study is held."""
    study, trial.is_catch = trial.study, True
    trial.save()
    if study.uses_catch_trials and (lacking := _undisclosed(study)):
        raise Refusal(f"Catch trials are on, so first add this to the consent text: {lacking}")
    audit.log(by, action, study)
    mix_in_catch_trials(study)
    return trial


@transaction.atomic
def withdraw_trial(trial: Item, by: Account | None) -> None:
    """Answers already given to it are set aside, and count against nobody."""
    hold_open(trial.study)
    for batch in Batch.objects.filter(assignments__item=trial).order_by("pk"):
        unseat(batch, batch.assignments.filter(item=trial), WITHDRAWN)
    trial.delete()
    audit.log(by, f"Withdrew a catch trial of {trial.module}", trial.study)


@transaction.atomic
def switch_catch_trials(study: Study, is_on: bool, by: Account | None) -> None:
    """Switching off takes back the trials that have no answer yet."""
    hold_open(study)
    check_trials_fit(study)
    if is_on and _undisclosed(study):
        raise Refusal("Catch trials cannot be switched on until the consent text discloses them.")
    study.uses_catch_trials = is_on
    study.save(update_fields=["uses_catch_trials"])
    if is_on:
        mix_in_catch_trials(study)
    else:
        batches = Batch.objects.filter(participant__study=study)
        for batch in batches.order_by("pk"):
            unanswered = batch.assignments.filter(item__is_catch=True, is_answered=False)
            unseat(batch, unanswered, WITHDRAWN)
    audit.log(by, f"Switched catch trials {'on' if is_on else 'off'}", study)


def _undisclosed(study: Study) -> str:
    consent = latest_consent(study)
    return undisclosed(study, consent.text if consent else "")


def _pass_giving(passes: list[Pass], shown: str) -> Pass:
    # Word by word, because a browser changes the line ends in what it sends back.
    for one in passes:
        if one.answer is not None and to_cell(one.answer).split() == shown.split():
            return one
    raise Refusal("The run did not give that answer about that text.")
