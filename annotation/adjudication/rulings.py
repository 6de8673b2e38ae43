"""A PI's answer for an item. It is stored beside the judgements and changes no agreement figure."""

from django.db import transaction

from annotation.models import Item, Ruling
from annotation.studies.closing import hold_open
from nlpgen_site import audit
from nlpgen_site.errors import Refusal
from nlpgen_site.models import Account
from pipeline.schemes.answers import checked


@transaction.atomic
def rule(item: Item, answer: object, note: str, by: Account | None) -> Ruling:
    """The latest ruling stands, and earlier ones are kept."""
    study = item.study
    hold_open(study)
    if item.is_catch:
        raise Refusal("A catch trial takes no ruling.")
    module = study.scheme.module(item.module)
    answer = checked(module, answer, module.judged_text(item.inputs))
    verb = "Changed the ruling" if item.rulings.exists() else "Ruled"
    audit.log(by, f"{verb} on {_named(item)}", study)
    return item.rulings.create(answer=answer, note=note.strip(), by=by)


@transaction.atomic
def withdraw_ruling(item: Item, by: Account | None) -> None:
    """The annotators' majority is the item's audited answer again."""
    hold_open(item.study)
    if not item.rulings.all().delete()[0]:
        raise Refusal("That item has no ruling.")
    audit.log(by, f"Withdrew the ruling on {_named(item)}", item.study)


def _named(item: Item) -> str:
    sentence = item.sentence
    return f"{item.module} for {item.study.corpus.nouns.place(sentence.paper, sentence.index)}"
