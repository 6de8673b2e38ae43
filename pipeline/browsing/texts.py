"""An item's texts as pages and the judging screen show them. `parts/texts.html` draws them."""

from collections.abc import Mapping, Sequence
from typing import Any

from django.utils.safestring import mark_safe
from django.utils.text import Truncator

from nlpgen_site.markup import direction, rendered
from pipeline.schemes.scheme import Format, Scheme, TextField

Shown = dict[str, Any]


def shown_text(title: str, text: str, field: TextField | None = None) -> Shown:
    shown = {"title": title, "text": text, "dir": direction(text)}
    if field:
        shown["format"] = field.format.value
    if field and field.format is Format.MARKDOWN:
        shown["html"] = mark_safe(rendered(text))
    return shown


def arranged(texts: Mapping[str, Shown], compared: Sequence[str]) -> list[Shown]:
    """Two that are compared come together, where the earlier stood. Any other needs some text."""
    names = list(texts)
    place = min(map(names.index, compared), default=0)
    before, after = (
        [
            texts[n]
            for n in some
            if n not in compared and (texts[n]["text"] or texts[n].get("isSubject"))
        ]
        for some in (names[:place], names[place:])
    )
    return [*before, *(texts[name] | {"isCompared": True} for name in compared), *after]


def excerpt(scheme: Scheme, fields: Mapping[str, str] | None, length: int) -> str:
    """For a list: a line from each field, as several items may open with the same one."""
    lines = [f"{f.caption}: {text}" for f in scheme.fields if (text := (fields or {}).get(f.name))]
    if len(lines) < 2:
        return ""
    each = max(length // len(lines) - 1, 30)
    return "\n".join(Truncator(" ".join(line.split())).chars(each) for line in lines)


def shown_fields(fields: Mapping[str, str], scheme: Scheme | None = None) -> list[Shown]:
    """All of an item's. Those that the scheme lacks go by their names."""
    declared = scheme.fields_by_name if scheme else {}
    undeclared = (
        TextField.model_construct(name=name, caption=name.replace("_", " "))
        for name in fields
        if name not in declared
    )
    texts = {
        field.name: shown_text(field.caption, fields.get(field.name) or "", field)
        for field in (*declared.values(), *undeclared)
    }
    compared = (m.compares.fields for m in (scheme.modules if scheme else ()) if m.compares)
    return arranged(texts, next(compared, ()))
