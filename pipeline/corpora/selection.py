from collections.abc import Sequence

from django.db.models import Q, QuerySet

from nlpgen_site.errors import Refusal
from pipeline.models import Corpus, Sentence
from pipeline.schemes.scheme import Scheme


def sentences_taken(corpus: Corpus, sections: Sequence[str]) -> QuerySet[Sentence]:
    """The sentences that a run or study over `sections` takes. With none named, it takes all."""
    sentences = Sentence.objects.filter(paper__corpus=corpus, paper__quarantine_reason="")
    if not sections:
        return sentences
    return sentences.filter(Q(section__in=sections) | Q(paper__has_headings=False))


def check_fields(corpus: Corpus, scheme: Scheme) -> None:
    """Refuses a corpus in which the scheme's questions would be asked of empty texts."""
    if not scheme.fields:
        return
    taken = sentences_taken(corpus, scheme.sections)
    reads = f"The scheme {scheme.name} reads the fields {', '.join(scheme.fields_by_name)}"
    if bare := taken.filter(fields__isnull=True).values_list("paper__name", flat=True)[:1]:
        raise Refusal(f"{reads}, but “{bare[0]}” in “{corpus}” is plain text, with no fields.")
    for name in scheme.fields_by_name:
        if taken.exists() and not taken.filter(fields__has_key=name).exists():
            raise Refusal(f"{reads}, but no item of “{corpus}” has “{name}”.")
