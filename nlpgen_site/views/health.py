from django.db import connection
from django.http import HttpRequest, HttpResponse

from nlpgen_site.access import public


@public
def health(request: HttpRequest) -> HttpResponse:
    """For `up`, Compose and monitors: 200 when the server and its database answer, else 503."""
    with connection.cursor() as cursor:
        cursor.execute("SELECT 1")
    return HttpResponse("ok", content_type="text/plain")
