from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache

from annotation.judging.access import Obstacle, hold_up, own_batch
from annotation.judging.active_time import credit_page
from annotation.judging.controls import controls
from annotation.judging.next_items import shown_inputs
from annotation.judging.practice import answer_practice, practice_of
from annotation.models import Batch, PracticeAnswer, PracticeItem, Protocol
from annotation.participants.crowd.progress import stop_if_out_of_tries
from nlpgen_site.access import account_of, crowd_too
from nlpgen_site.errors import Refusal
from pipeline.schemes.answers import in_words


class PracticeForm(forms.Form):
    item = forms.IntegerField()
    attempt = forms.IntegerField(min_value=1)
    value = forms.JSONField(required=False)


@crowd_too
@never_cache
def practise(request: HttpRequest, pk: int) -> HttpResponse:
    batch = own_batch(account_of(request), pk)
    held = hold_up(batch)
    if not held or held.obstacle is not Obstacle.PRACTICE:
        return redirect(batch)
    credit_page(batch.participant)
    practice = practice_of(batch)
    if request.method != "POST":
        return _screen(request, batch, practice.remaining[0], None)
    form = PracticeForm(request.POST)
    if not form.is_valid():
        raise Refusal("That practice answer could not be read. Please try again.")
    sent = form.cleaned_data
    item = get_object_or_404(batch.study.practice_items, module=batch.module, pk=sent["item"])
    person = batch.participant
    answer = answer_practice(batch, item, sent["attempt"], sent["value"])
    if person.account.is_crowd:
        stop_if_out_of_tries(person.worker, batch.module)
    return _screen(request, batch, item, answer)


def _screen(
    request: HttpRequest, batch: Batch, item: PracticeItem, answer: PracticeAnswer | None
) -> HttpResponse:
    module = batch.study.scheme.module(batch.module)
    practice = practice_of(batch)
    is_over = answer is not None and answer.attempt < practice.attempt
    done = practice.size if is_over else practice.done
    # Practice is of the question itself, whichever protocol follows.
    inputs = shown_inputs(module, item.inputs, batch.study.scheme)
    shown = controls(module, Protocol.INDEPENDENT, batch.study.scheme)
    context = {
        "batch": batch,
        "module": module,
        "controls": shown,
        "config": {"controls": shown, "item": {"inputs": inputs}},
        "practice": practice,
        "done": done,
        "number": done + (answer is None),
        "item": item,
        "answer": answer,
        "is_over": is_over,
        "right_answer": in_words(module, item.answer) if answer else "",
        "own_answer": in_words(module, answer.value) if answer and not answer.is_right else "",
    }
    return render(request, "judging/practice.html", context)
