from collections.abc import Iterable

from annotation.models import Item, Study
from annotation.stats.tables import ItemRow
from pipeline.browsing.texts import excerpt


def sentence_texts(items: Iterable[ItemRow]) -> dict[int, str]:
    """By item id, for as many items as one page shows."""
    found = Item.objects.filter(pk__in=[item.id for item in items])
    rows = list(found.values_list("pk", "sentence__text", "sentence__fields", "study"))
    studies = Study.objects.in_bulk({study for *_, fields, study in rows if fields})
    return {
        pk: (fields and excerpt(studies[study].scheme, fields, 240)) or text
        for pk, text, fields, study in rows
    }
