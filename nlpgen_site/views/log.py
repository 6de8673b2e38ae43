from django.core.paginator import Paginator
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from nlpgen_site.access import pi_only
from nlpgen_site.audit import describe_subjects
from nlpgen_site.models import AuditEntry


@pi_only
def log(request: HttpRequest) -> HttpResponse:
    subject, words = (request.GET.get(key, "").replace("\0", "") for key in ("subject", "q"))
    entries = AuditEntry.objects.select_related("actor", "person").order_by("-pk")
    if subject:
        entries = entries.filter(subject=subject)
    for word in words.split()[:10]:
        entries = entries.filter(
            Q(action__icontains=word)
            | Q(actor__username__icontains=word)
            | Q(person__username__icontains=word)
        )
    page = Paginator(entries, 100).get_page(request.GET.get("page"))
    names = describe_subjects({subject, *(entry.subject for entry in page)})
    context = {
        "page": page,
        "rows": [(entry, names[entry.subject]) for entry in page],
        "subject": subject,
        "subject_name": names[subject],
        "words": words,
    }
    return render(request, "site/log.html", context)
