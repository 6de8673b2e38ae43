"""What people have said about sentences, in every study of them under one scheme."""

from dataclasses import dataclass

from django.db.models import Exists, OuterRef, QuerySet

from annotation.adjudication.opinions import Opinion, opinions_on
from annotation.models import Assignment, Item, Judgement, Ruling
from pipeline.models import Paper, Run
from pipeline.schemes.answers import in_words


@dataclass(frozen=True)
class JudgedItem:
    item: Item
    shown_answer: str
    """The answer that verifiers judged, where it came from another run."""
    opinions: list[Opinion]
    is_simulated: bool
    ruling: Ruling | None
    ruled: str


def items_of(run: Run, sentence_id: int) -> list[JudgedItem]:
    items = _judged_items(run).filter(sentence=sentence_id).select_related("study")
    return [_said(run, item) for item in items.order_by("study_id", "pk")]


def judged_in(run: Run, paper: Paper) -> set[int]:
    items = _judged_items(run).filter(sentence__in=paper.sentences.all())
    return set(items.values_list("sentence_id", flat=True))


def _judged_items(run: Run) -> QuerySet[Item]:
    answered = Assignment.objects.filter(
        item=OuterRef("pk"), round=1, is_answered=True, is_lapsed=False
    )
    ruled = Ruling.objects.filter(item=OuterRef("pk"))
    return Item.objects.filter(
        Exists(answered) | Exists(ruled),
        study__scheme_version__name=run.scheme.name,
        module__in=run.scheme.module_names,
        is_catch=False,
    )


def _said(run: Run, item: Item) -> JudgedItem:
    module = item.study.scheme.module(item.module)
    ruling = item.rulings.select_related("by").order_by("pk").last()
    simulated = Judgement.objects.filter(assignment__item=item, source=Judgement.Source.SIMULATED)
    is_anothers = item.study.run_id != run.pk and item.answer is not None
    return JudgedItem(
        item,
        in_words(module, item.answer) if is_anothers else "",
        [opinion for opinion in opinions_on(item) if opinion.words],
        item.study.is_simulated or simulated.exists(),
        ruling,
        in_words(module, ruling.answer) if ruling else "",
    )
