"""Finds pages as a person would, by following what other pages link to."""

from collections import Counter, deque
from urllib.parse import parse_qs, urldefrag, urljoin, urlsplit

from django.urls import Resolver404, URLResolver, get_resolver, resolve
from lxml import html

LINKS = "//a/@href | //img/@src | //*/@hx-get | //form[not(@method='post')]/@action"


def routes(patterns=None, prefix=""):
    """Every route's view, by its whole pattern."""
    found = {}
    for entry in get_resolver().url_patterns if patterns is None else patterns:
        route = f"{prefix}{entry.pattern}"
        is_nested = isinstance(entry, URLResolver)
        found |= routes(entry.url_patterns, route) if is_nested else {route: entry.callback}
    return found


def route_of(url):
    try:
        return resolve(urlsplit(url).path).route
    except Resolver404:
        return url


def crawl(client, *starts, of_a_kind=1):
    """Each URL and its response. URLs are of a kind if they share a route and query names."""
    waiting, seen, kinds = deque((url, "") for url in starts), set(), Counter()
    while waiting:
        url, source = waiting.popleft()
        kind = route_of(url), frozenset(parse_qs(urlsplit(url).query))
        if url in seen or (source and kinds[kind] >= of_a_kind):
            continue
        seen.add(url)
        kinds[kind] += 1
        response = client.get(url)
        assert response.status_code < 400, f"{source} links to {url}: {response.status_code}"
        yield url, response
        for link in _links(response):
            found = urldefrag(urljoin(url, link)).url
            if found.startswith("/") and not found.startswith("/static/"):
                waiting.append((found, url))


def is_page(response):
    return response.status_code == 200 and response.headers["Content-Type"].startswith("text/html")


def _links(response):
    if response.status_code == 302:
        return [response.headers["Location"]]
    return html.fromstring(response.text).xpath(LINKS) if is_page(response) else []
