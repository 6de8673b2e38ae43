"""Citation counts from Semantic Scholar's batch API."""

import json
import time
from collections.abc import Callable, Sequence

import requests
from django.conf import settings
from urllib3 import BaseHTTPResponse, Retry

from nlpgen_site.errors import Refusal

MOST_IDS = 500
SECONDS_BETWEEN_REQUESTS = 1.05
SECONDS_TO_ANSWER = 60
MOST_ATTEMPTS = 8
MOST_UNREACHED = 3
"""Fewer, since a machine with no way out will not find one by waiting."""
LONGEST_WAIT = 120
_PASSING = (408, 429, *range(500, 600))
_LARGEST_COUNT = 2**31 - 1
_NO_KEY = "A key of your own, in NLPGEN_SEMANTIC_SCHOLAR_KEY, has a limit of its own."


class SemanticScholar:
    def __init__(self, on_wait: Callable[[str], None]) -> None:
        self._address = settings.SEMANTIC_SCHOLAR_URL.rstrip("/")
        self._key = settings.SEMANTIC_SCHOLAR_KEY
        self._session = _session(self._address, on_wait)
        self._wait = 0.0
        if not self._address.startswith(("https://", "http://")):
            raise Refusal("NLPGEN_SEMANTIC_SCHOLAR_URL must start with https:// or http://.")
        if not (self._key.isascii() and self._key.isprintable()):
            raise Refusal("NLPGEN_SEMANTIC_SCHOLAR_KEY holds a character that no key has.")

    def citation_counts(self, ids: Sequence[str]) -> list[int | None]:
        """For up to `MOST_IDS` ids, in their order. None is a paper that it does not know."""
        time.sleep(self._wait)
        self._wait, service = SECONDS_BETWEEN_REQUESTS, f"Semantic Scholar, at {self._address},"
        try:
            reply = self._session.post(
                f"{self._address}/graph/v1/paper/batch?fields=citationCount",
                json={"ids": list(ids)},
                headers={"User-Agent": "nlpgen"} | ({"x-api-key": self._key} if self._key else {}),
                timeout=SECONDS_TO_ANSWER,
                allow_redirects=False,  # The key would go along.
            )
        except requests.RequestException as error:
            cause = getattr(error.args[0], "reason", error)
            raise Refusal(f"{service} could not be reached ({cause}).") from None
        status, said = reply.status_code, " ".join(reply.text[:300].split())
        if status == 200:
            return _counts(reply.content, len(ids))
        # A batch of which it knows no paper gets 400, but so does a request that is wrong.
        if status == 400 and "field" not in said.casefold():
            return [None] * len(ids)
        if status in (401, 403):
            what = "the key in" if self._key else "a request without"
            raise Refusal(f"Semantic Scholar refused {what} NLPGEN_SEMANTIC_SCHOLAR_KEY.")
        if status in _PASSING:
            advice = _NO_KEY if status == 429 and not self._key else ""
            raise Refusal(f"{service} answered {status} in {MOST_ATTEMPTS} tries. {advice}".strip())
        raise Refusal(f"{service} answered {status}: {said}")


def _session(address: str, on_wait: Callable[[str], None]) -> requests.Session:
    class Announced(Retry):
        def sleep(self, response: BaseHTTPResponse | None = None) -> None:
            asked = response and self.get_retry_after(response)
            wait = max(asked or 0, self.get_backoff_time(), SECONDS_BETWEEN_REQUESTS)
            wait = min(wait, LONGEST_WAIT)
            trouble = f"answered {response.status}" if response else "could not be reached"
            on_wait(f"Semantic Scholar {trouble}. Trying again in {wait:.0f} s.")
            time.sleep(wait)

    retry = Announced(
        total=MOST_ATTEMPTS - 1,
        connect=MOST_UNREACHED - 1,
        read=MOST_UNREACHED - 1,
        other=0,
        allowed_methods=["POST"],
        status_forcelist=_PASSING,
        backoff_factor=SECONDS_BETWEEN_REQUESTS,
        raise_on_status=False,
    )
    session = requests.Session()
    session.mount(address, requests.adapters.HTTPAdapter(max_retries=retry))
    return session


def _counts(body: bytes, wanted: int) -> list[int | None]:
    try:
        papers = json.loads(body)
        counts = [None if paper is None else paper.get("citationCount") for paper in papers]
        # Only their order ties the entries to the ids, so a short list cannot be used.
        if len(counts) == wanted and all(map(_is_count, counts)):
            return counts
    except (ValueError, TypeError, AttributeError):
        pass
    raise Refusal("Semantic Scholar’s reply is not a list with one entry for each paper.")


def _is_count(value: object) -> bool:
    return value is None or (type(value) is int and 0 <= value <= _LARGEST_COUNT)
