from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from nlpgen_site.access import pi_only
from nlpgen_site.glossary import TERMS


@pi_only
def glossary(request: HttpRequest) -> HttpResponse:
    return render(request, "site/glossary.html", {"terms": TERMS.items()})
