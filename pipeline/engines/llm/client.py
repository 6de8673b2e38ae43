"""Calls a model server, so many at a time, and waits out its troubles."""

import asyncio
import itertools
import random
import time
from typing import Any

import aiohttp
import orjson

from nlpgen_site.errors import Refusal
from pipeline.engines.llm.preflight import greeting, is_temporary, key_refusal
from pipeline.engines.llm.responses import Response, error_in, is_overlong
from pipeline.engines.llm.server import Server

FIRST_WAIT = 0.1
LONGEST_WAIT = 8.0
LONGEST_ASKED_WAIT = 120.0
TIMEOUT = aiohttp.ClientTimeout(total=30 * 60, sock_connect=30)
SECONDS_TO_OUTAGE = 1.0
SECONDS_TO_SILENCE = 300
TRIES_BEFORE_DOUBT = 6
STRIKES = 3
MOST_REJECTIONS = 20
BUSY = (429, 503)


class Client:
    """Made, used and closed inside one event loop."""

    def __init__(self, server: Server, concurrency: int) -> None:
        self._server = server
        self._url = server.endpoint("chat/completions")
        self._slots = asyncio.Semaphore(concurrency)
        self._session = aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(limit=0),
            timeout=TIMEOUT,
            headers={"Content-Type": "application/json", **server.headers},
            cookie_jar=aiohttp.DummyCookieJar(),
        )
        self._successes = self._rejections = 0
        self._heard_at = time.monotonic()
        self._trouble = ""
        self.in_flight = 0
        self.is_stopping = False

    @property
    def has_free_slot(self) -> bool:
        return not self._slots.locked()

    @property
    def hold_up(self) -> str:
        quiet = time.monotonic() - self._heard_at
        if self._trouble and quiet > SECONDS_TO_OUTAGE:
            return f"Waiting for the model server, which {self._trouble}."
        if self.in_flight and quiet > SECONDS_TO_SILENCE:
            return "Waiting for the model server, which has sent nothing for minutes."
        return ""

    async def call(self, module: str, request: dict[str, Any], is_fallback: bool) -> Response:
        """Tries for as long as the server is down, but not for ever if only this call fails."""
        async with self._slots:
            strikes = 0
            for tries in itertools.count(1):
                successes = self._successes
                response, asked_wait = await self._post(module, request)
                if not _is_trouble(response):
                    self._accept(response, is_fallback)
                    break
                if strikes == STRIKES:
                    self._trouble = ""
                    break
                self._trouble = _described(response)
                is_suspect = tries >= TRIES_BEFORE_DOUBT and response.status not in BUSY
                if is_suspect and await self._works_for_others(module, request, successes):
                    strikes += 1
                    continue
                wait = min(LONGEST_WAIT, FIRST_WAIT * 2 ** min(tries, 20))
                await asyncio.sleep(asked_wait + wait * random.uniform(0.25, 1))
            return response

    async def close(self) -> None:
        await self._session.close()

    async def _works_for_others(self, module: str, request: dict[str, Any], successes: int) -> bool:
        if self._successes > successes:
            return True
        return not _is_trouble((await self._post(module, greeting(request["model"])))[0])

    async def _post(self, module: str, request: dict[str, Any]) -> tuple[Response, float]:
        if self.is_stopping:
            await asyncio.Event().wait()
        started, wait = time.monotonic(), ""
        self.in_flight += 1
        try:
            async with self._session.post(
                self._url,
                data=orjson.dumps(request),
                headers={"X-NLPGen-Module": module},
                allow_redirects=False,
            ) as reply:
                status, body = reply.status, await reply.read()
                wait = reply.headers.get("Retry-After", "")
        except aiohttp.ClientConnectorError:
            status, body = 0, b"cannot be reached"
        except TimeoutError:
            status, body = 0, b"did not answer in time"
        except (aiohttp.ClientError, OSError):
            status, body = 0, b"dropped the connection"
        finally:
            self.in_flight -= 1
        if status != 200:
            body = self._server.scrubbed(body.decode(errors="replace")).encode()
        asked_wait = min(float(wait), LONGEST_ASKED_WAIT) if wait.isdecimal() else 0.0
        return Response(status, body, time.monotonic() - started), asked_wait

    def _accept(self, response: Response, is_fallback: bool) -> None:
        """Refuses to go on where every other call would fare the same.

        A fallback says nothing about the others, as the server may only lack structured output.
        """
        self._trouble, self._heard_at = "", time.monotonic()
        if response.status == 200:
            self._successes += 1
            self._rejections = 0
        elif response.status in (401, 403):
            raise key_refusal(self._server, response.status)
        elif not (is_fallback or is_overlong(response)):
            self._rejections += 1
            if response.status not in (400, 422) or self._rejections >= MOST_REJECTIONS:
                raise Refusal(f"The model server {_described(response)}.")


def _is_trouble(response: Response) -> bool:
    if response.status == 200:
        return b'"choices"' not in response.body  # A gateway’s page, say.
    return is_temporary(response.status) and not is_overlong(response)


def _described(response: Response) -> str:
    if response.status == 200:
        return "answers with something other than a chat completion"
    said = error_in(response).rstrip(".")
    if not response.status:
        return said
    return f"answers {response.status}" + (f": {said}" if said else "")
