"""The items that annotators practise on. None may be a sentence of the sample."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence

from django.db import transaction
from django.db.models import Count, Q

from annotation.models import PracticeAnswer, PracticeAttempt, PracticeItem, Study
from annotation.studies.cells import field_column, typed_answer
from annotation.studies.closing import hold_open
from annotation.studies.sides import swapped
from nlpgen_site import audit
from nlpgen_site.errors import Refusal
from nlpgen_site.models import Account
from nlpgen_site.plurals import counted
from pipeline.bulk import listed
from pipeline.models import Sentence
from pipeline.schemes.answers import checked
from pipeline.schemes.module import SURROUNDINGS, Module
from pipeline.schemes.scheme import Practice
from pipeline.text.squash import squash


class Drafter:
    """Turns what a scheme, a form or a table offers into unsaved practice items."""

    def __init__(self, study: Study, refusal: str = "") -> None:
        """`refusal` is what to say of a text that the study holds, where it is not for practice."""
        self.study, self._refusal = study, refusal
        scheme, texts = study.scheme, set()
        for name, sentence, inputs in study.items.values_list("module", "sentence__text", "inputs"):
            module = scheme.module(name)
            both_ways = (inputs, swapped(module, inputs))
            texts |= {sentence, *(scheme.whole_text(module, shown) for shown in both_ways)}
        self._sampled = set(map(squash, texts))

    def is_sampled(self, text: str) -> bool:
        return squash(text) in self._sampled

    def gives_away(self, given: Practice) -> bool:
        scheme = self.study.scheme
        module = scheme.module(given.module)
        return self.is_sampled(scheme.whole_text(module, scheme.practice_inputs(given)))

    def module_called(self, name: str) -> Module:
        """By its name or its title, as a table may spell either."""
        for module in map(self.study.scheme.module, self.study.modules):
            if squash(name) in map(squash, (module.name, module.title)):
                return module
        known = ", ".join(self.study.modules)
        raise Refusal(f"This study has no module “{name}”. It has: {known}.")

    def draft_typed(self, module: Module, typed: Mapping[str, str]) -> PracticeItem:
        """From a form or a table's row, which has each field under its `field_column`."""
        scheme = self.study.scheme
        given = Practice(
            module=module.name,
            sentence=typed.get("sentence", ""),
            context=typed.get("context", ""),
            fields={f.name: typed[field_column(f.name)] for f in scheme.fields_read(module)},
            answer=typed["answer"],
            explanation=typed["explanation"],
        )
        text = module.judged_text(scheme.practice_inputs(given))
        answer = typed_answer(module, typed["answer"], text)
        return self.draft(given.model_copy(update={"answer": answer}), typed.get("heading", ""))

    def draft(self, given: Practice, heading: str = "") -> PracticeItem:
        scheme = self.study.scheme
        if self.gives_away(given):
            what = "item" if given.fields else "sentence"
            usual = f"That {what} is in the sample, so practising on it would give it away."
            raise Refusal(self._refusal or usual)
        module, inputs = scheme.module(given.module), scheme.practice_inputs(given, heading)
        return PracticeItem(
            study=self.study,
            module=module.name,
            inputs=inputs,
            answer=checked(module, given.answer, module.judged_text(inputs)),
            explanation=given.explanation,
        )


def practised(study: Study, sentence_ids: Collection[int]) -> list[int]:
    """Those whose text is a practice item's, and so must stay out of the sample."""

    def texts(names: Sequence[str], text: str, fields: Mapping[str, str]) -> frozenset[str]:
        return frozenset(squash(fields.get(name) or "") for name in names) or frozenset(
            [squash(text)]
        )

    scheme, known = study.scheme, defaultdict(set)
    for item in study.practice_items.all():
        names = tuple(field.name for field in scheme.fields_read(scheme.module(item.module)))
        known[names].add(texts(names, item.text, item.inputs))
    if not known:
        return []
    found = Sentence.objects.filter(pk__in=listed(sentence_ids)).values_list("pk", "text", "fields")
    return [
        pk
        for pk, text, fields in found.iterator()
        if any(texts(names, text, fields or {}) in own for names, own in known.items())
    ]


@transaction.atomic
def set_practice(study: Study, is_on: bool, pass_mark: int | None, by: Account | None) -> None:
    """A study with no practice items of its own starts from its scheme's."""
    hold_open(study)
    if is_on and not study.practice_items.exists():
        copy_scheme_practice(study, by)
    study.asks_practice, study.pass_mark = is_on, pass_mark
    study.save(update_fields=["asks_practice", "pass_mark"])
    mark = f"a pass mark of {pass_mark}%" if pass_mark else "no pass mark"
    audit.log(by, f"Switched practice on, with {mark}" if is_on else "Switched practice off", study)


@transaction.atomic
def copy_scheme_practice(study: Study, by: Account | None) -> int:
    hold_open(study)
    drafter = Drafter(study)
    drafts = [
        drafter.draft(given)
        for given in study.scheme.practice
        if given.module in study.modules and not drafter.gives_away(given)
    ]
    if not drafts:
        raise Refusal("The scheme has no practice items for this study. Add some of your own.")
    for draft in drafts:
        draft.is_model_labelled = True
    return add_practice(study, drafts, by)


@transaction.atomic
def add_practice(
    study: Study, drafts: Sequence[PracticeItem], by: Account | None, replacing: bool = False
) -> int:
    """Adds those that are new. `replacing` first removes the items of the drafts' modules."""
    hold_open(study)
    if replacing:
        study.practice_items.filter(module__in={draft.module for draft in drafts}).delete()
    known = set(map(identity, study.practice_items.all()))
    new = {identity(draft): draft for draft in drafts if identity(draft) not in known}
    if not new:
        raise Refusal("The study already has practice on those texts.")
    PracticeItem.objects.bulk_create(new.values(), batch_size=500)
    verb = "Replaced practice with" if replacing else "Added"
    audit.log(by, f"{verb} {counted(len(new), 'practice item')}", study)
    return len(new)


@transaction.atomic
def change_practice(item: PracticeItem, draft: PracticeItem, by: Account | None) -> None:
    """A new sentence or answer makes it the PI's own. Earlier answers stay as they were marked."""
    hold_open(item.study)
    if (identity(draft), draft.answer) != (identity(item), item.answer):
        item.is_model_labelled = False
    item.inputs, item.answer, item.explanation = draft.inputs, draft.answer, draft.explanation
    item.save()
    audit.log(by, f"Changed a practice item of {item.module}", item.study)


@transaction.atomic
def remove_practice(item: PracticeItem, by: Account | None) -> None:
    """It may be all that someone had left, or what they failed on, so their go is marked anew."""
    hold_open(item.study)
    before = _finished(item.study, item.module)
    item.delete()
    for key, now in _finished(item.study, item.module).items():
        is_news = key not in before or (now.is_passed and not before[key].is_passed)
        alike = now.participant.practice_attempts.filter(module=now.module, size=now.size)
        if is_news and not alike.filter(right=now.right).exists():
            now.save()
    audit.log(by, f"Removed a practice item of {item.module}", item.study)


def _finished(study: Study, module: str) -> dict[tuple[int, int], PracticeAttempt]:
    """The goes that cover today's items, unsaved, by person and number."""
    items = study.practice_items.filter(module=module)
    size = items.count()
    goes = (
        PracticeAnswer.objects.filter(item__in=items)
        .values_list("participant", "attempt")
        .annotate(given=Count("pk"), right=Count("pk", filter=Q(is_right=True)))
    )
    return {
        (who, number): PracticeAttempt(
            participant_id=who, module=module, size=size, right=right, pass_mark=study.pass_mark
        )
        for who, number, given, right in goes.order_by("attempt")
        if given == size
    }


def typed_texts(item: PracticeItem) -> dict[str, str]:
    """Its texts as `draft_typed` takes them."""
    fields = item.study.scheme.fields_by_name
    return {
        field_column(name) if name in fields else name if name in SURROUNDINGS else "sentence": text
        for name, text in item.inputs.items()
    }


def identity(item: PracticeItem) -> tuple[str, str]:
    return item.module, squash(item.text)
