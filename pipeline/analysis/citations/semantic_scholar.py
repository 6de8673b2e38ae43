"""Citation counts from Semantic Scholar's batch API."""

import json
import time
from collections.abc import Callable, Sequence
from http.client import HTTPException
from urllib.error import HTTPError
from urllib.request import Request, urlopen

from django.conf import settings

from nlpgen_site.errors import Refusal

MOST_IDS = 500
SECONDS_BETWEEN_REQUESTS = 1.05
SECONDS_TO_ANSWER = 60
MOST_ATTEMPTS = 8
MOST_UNREACHED = 3
"""Fewer, since a machine with no way out will not find one by waiting."""
LONGEST_WAIT = 120
_LARGEST_COUNT = 2**31 - 1
_NO_KEY = "A key of your own, in NLPGEN_SEMANTIC_SCHOLAR_KEY, has a limit of its own."


class SemanticScholar:
    def __init__(self, on_wait: Callable[[str], None]) -> None:
        self._address = settings.SEMANTIC_SCHOLAR_URL.rstrip("/")
        self._key = settings.SEMANTIC_SCHOLAR_KEY
        self._on_wait = on_wait
        self._wait = 0.0
        if not self._address.startswith(("https://", "http://")):
            raise Refusal("NLPGEN_SEMANTIC_SCHOLAR_URL must start with https:// or http://.")
        if not (self._key.isascii() and self._key.isprintable()):
            raise Refusal("NLPGEN_SEMANTIC_SCHOLAR_KEY holds a character that no key has.")

    def citation_counts(self, ids: Sequence[str]) -> list[int | None]:
        """For up to `MOST_IDS` ids, in their order. None is a paper that it does not know."""
        unreached = 0
        for attempt in range(1, MOST_ATTEMPTS + 1):
            time.sleep(self._wait)
            self._wait, asked_for = SECONDS_BETWEEN_REQUESTS, ""
            try:
                with urlopen(self._request(ids), timeout=SECONDS_TO_ANSWER) as response:
                    return _counts(response.read(), len(ids))
            except HTTPError as error:
                if error.code not in (408, 429) and error.code < 500:
                    self._refuse_unless_all_unknown(error)
                    return [None] * len(ids)
                trouble, asked_for = f"answered {error.code}", error.headers.get("Retry-After", "")
                advice = _NO_KEY if error.code == 429 and not self._key else ""
            except (OSError, HTTPException, ValueError) as error:
                trouble, advice = f"could not be reached ({getattr(error, 'reason', error)})", ""
                unreached += 1
            if attempt == MOST_ATTEMPTS or unreached == MOST_UNREACHED:
                break
            backoff = SECONDS_BETWEEN_REQUESTS * 2 ** (attempt - 1)
            self._wait = min(
                max(backoff, int(asked_for) if asked_for.isdecimal() else 0), LONGEST_WAIT
            )
            self._on_wait(f"Semantic Scholar {trouble}. Trying again in {self._wait:.0f} s.")
        raise Refusal(
            f"Semantic Scholar, at {self._address}, {trouble} in {attempt} tries. {advice}".strip()
        )

    def _request(self, ids: Sequence[str]) -> Request:
        request = Request(
            f"{self._address}/graph/v1/paper/batch?fields=citationCount",
            json.dumps({"ids": list(ids)}).encode(),
            {"Content-Type": "application/json", "User-Agent": "nlpgen"},
        )
        if self._key:
            request.add_unredirected_header("x-api-key", self._key)
        return request

    def _refuse_unless_all_unknown(self, error: HTTPError) -> None:
        """A batch of which it knows no paper gets 400, but so does a request that is wrong."""
        said = " ".join(error.read(300).decode(errors="replace").split())
        if error.code == 400 and "field" not in said.casefold():
            return
        if error.code in (401, 403):
            what = "the key in" if self._key else "a request without"
            raise Refusal(f"Semantic Scholar refused {what} NLPGEN_SEMANTIC_SCHOLAR_KEY.")
        raise Refusal(f"Semantic Scholar, at {self._address}, answered {error.code}: {said}")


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
