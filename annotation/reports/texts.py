from collections.abc import Iterable

from annotation.models import Item
from annotation.stats.tables import ItemRow


def sentence_texts(items: Iterable[ItemRow]) -> dict[int, str]:
    """By item id, for as many items as one page shows."""
    found = Item.objects.filter(pk__in=[item.id for item in items])
    return dict(found.values_list("pk", "sentence__text"))
