import io

from django.core.management import call_command

from annotation.models import Assignment, Item, Study
from pipeline.models import Sentence
from tests.factories import batch_of, judge, make_study, simulate


def contents():
    dump = io.StringIO()
    call_command("dumpdata", "annotation", "nlpgen_site.AuditEntry", stdout=dump)
    return dump.getvalue()


def test_a_closed_study_refuses_every_change_until_it_is_reopened(pages_of, sync):
    study = make_study(seats=1, modules=["is_vague"], independent="ida", verification="vera")
    pages, item = pages_of(study), study.items.first()
    simulate(study)
    ida, vera, batch = pages.person("ida"), pages.person("vera"), batch_of("vera", "is_vague")
    pages.post(f"{vera}batches/{batch.pk}/reopen/")
    pages.post("training/practice/copy/")
    pages.post(f"adjudication/{item.pk}/", choice="Yes")
    practice = f"training/practice/{study.practice_items.first().pk}/"
    typed = {"sentence": "New.", "answer": "Yes", "explanation": "Why."}
    changes = {
        "training/": {"text": "New"},
        "training/practice/": {"is_on": "on"},
        "training/practice/copy/": {},
        "training/practice/new/is_vague/": typed,
        practice: typed,
        f"{practice}remove/": {},
        "training/catch-trials/disclose/": {},
        "training/catch-trials/switch/": {"off": ""},
        "training/catch-trials/confirm/is_vague/": {
            "sentence": Sentence.objects.first().pk,
            "shown": "True",
        },
        f"{ida}exclude/": {"reason": "Late"},
        f"{ida}restore/": {"reason": "Late"},
        f"{ida}replace/": {"newcomers": "nell"},
        f"{ida}erase/": {"reach": "study", "name": "ida"},
        f"{ida}batches/{batch_of('ida', 'is_vague').pk}/reopen/": {},
        f"adjudication/{item.pk}/": {"choice": "No"},
        f"adjudication/{item.pk}/withdraw/": {},
        "settings/": {"reference": "independent"},
        "settings/repeat/": {"person": study.participants.get(number=1).pk},
        "settings/delete/": {},
    }
    revision = {"id": "a", "key": batch.assignments.first().key, "revision": 2, "value": None}
    answers = [{**revision, "comment": "Unsure"}]
    pages.post("settings/close/")
    before = contents()

    for path, data in changes.items():
        assert "so nothing in it can change" in pages.post(path, **data).text, path
    assert sync(batch, answers=answers).json()["receipts"] == {}
    assert contents() == before

    pages.post("settings/reopen/")
    assert sync(batch, answers=answers).json()["receipts"] == {"a": {}}
    assert pages.log[-2:] == ["Closed the study", "Reopened the study"]


def test_only_a_study_with_no_judgements_can_be_deleted(pages_of):
    used = make_study(modules=["is_vague"], verification="vera")
    judge(batch_of("vera", "is_vague").assignments.first(), True)
    unused = make_study(used.run, "unused", modules=["is_vague"], verification="vic")
    unused.items.first().rulings.create(answer=True)
    assert "Close it instead" in pages_of(used).post("settings/delete/").text
    assert "Deleted “unused”" in pages_of(unused).post("settings/delete/").text
    assert list(Study.objects.all()) == [used]
    assert list(Item.objects.values_list("study", flat=True)) == [used.pk] * 10
    assert list(Assignment.objects.values_list("item__study", flat=True)) == [used.pk] * 10
