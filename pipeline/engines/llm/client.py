"""Calls a model server, so many at a time, and waits out its troubles."""

import asyncio
import itertools
import random
import time
from typing import Any

import aiohttp
import orjson

from nlpgen_site.errors import Refusal
from pipeline.engines.llm import errors
from pipeline.engines.llm.patience import Patience
from pipeline.engines.llm.preflight import credit_refusal, greeting, is_temporary, key_refusal
from pipeline.engines.llm.responses import Response, error_in, is_overlong
from pipeline.engines.llm.server import Server

FIRST_WAIT = 0.1
LONGEST_WAIT = 8.0
LONGEST_ASKED_WAIT = 120.0
TIMEOUT = aiohttp.ClientTimeout(total=None, sock_connect=30)
HEAD_START = 2.0
SECONDS_TO_OUTAGE = 1.0
SECONDS_TO_SILENCE = 300
TRIES_BEFORE_DOUBT = 6
STRIKES = 3
MOST_REJECTIONS = 20
SMALL_LIMIT = 16
BUSY = (429, 503)


class FieldRefused(Exception):
    """The request has one of the client's `refused` fields, so it must be made anew."""


class Client:
    """Made, used and closed inside one event loop."""

    def __init__(self, server: Server, concurrency: int, is_cautious: bool = False) -> None:
        """If `is_cautious`, the first call gets a head start, so that one call meets a refusal."""
        self._server = server
        self._url = server.endpoint("chat/completions")
        # Not the session's, which aiohttp also sends to a proxy.
        self._headers = {"Content-Type": "application/json", **server.headers}
        self._held_back = concurrency - 1 if is_cautious else 0
        self._slots = asyncio.Semaphore(concurrency - self._held_back)
        self._patience = Patience(concurrency)
        self._session = aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(limit=0),
            timeout=TIMEOUT,
            cookie_jar=aiohttp.DummyCookieJar(),
            proxy=server.proxy or None,
        )
        self._successes = self._rejections = 0
        self._heard_at = time.monotonic()
        self._trouble = ""
        self.refused: set[str] = set()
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
        async with self._slots:
            if not self.refused.isdisjoint(request):
                raise FieldRefused
            if self._held_back:
                asyncio.get_running_loop().call_later(HEAD_START, self._open_slots)
            try:
                response = await self._persist(module, request, is_fallback)
            except Refusal:
                self.is_stopping = True
                raise
            self._open_slots()
            return response

    async def close(self) -> None:
        await self._session.close()

    def _open_slots(self) -> None:
        for _ in range(self._held_back):
            self._slots.release()
        self._held_back = 0

    async def _persist(self, module: str, request: dict[str, Any], is_fallback: bool) -> Response:
        """Tries for as long as the server is down, but not for ever if only this call fails."""
        strikes = 0
        for tries in itertools.count(1):
            successes = self._successes
            response, asked_wait = await self._post(module, request)
            if errors.is_out_of_credit(response):
                raise credit_refusal(self._server, response)
            if not _is_trouble(response):
                await self._accept(module, request, response, is_fallback)
                break
            if strikes == STRIKES:
                self._trouble = ""
                break
            self._trouble = _described(response)
            if tries >= TRIES_BEFORE_DOUBT and response.status not in BUSY:
                if self._successes > successes or not _is_trouble(
                    await self._greet(module, request)
                ):
                    strikes += 1
                    continue
                if errors.hidden_status(response):  # Nothing says that it will pass.
                    raise Refusal(f"The model server {_described(response)}.")
            wait = min(LONGEST_WAIT, FIRST_WAIT * 2 ** min(tries, 20))
            await asyncio.sleep(asked_wait + wait * random.uniform(0.25, 1))
        return response

    async def _greet(self, module: str, request: dict[str, Any]) -> Response:
        return (await self._post(module, greeting(request["model"], _limit_field(request))))[0]

    async def _post(self, module: str, request: dict[str, Any]) -> tuple[Response, float]:
        if self.is_stopping:
            await asyncio.Event().wait()
        started, wait = time.monotonic(), ""
        self.in_flight += 1
        try:
            async with (
                self._patience.waiting(),
                self._session.post(
                    self._url,
                    data=orjson.dumps(request),
                    headers={**self._headers, "X-NLPGen-Module": module},
                    allow_redirects=False,
                ) as reply,
            ):
                status, body = reply.status, await reply.read()
                wait = reply.headers.get("Retry-After", "")
        except (aiohttp.ClientConnectorError, aiohttp.ClientHttpProxyError):
            status, body = 0, f"cannot be reached{self._server.route}".encode()
        except TimeoutError:
            status, body = 0, b"did not answer in time"
        except (aiohttp.ClientError, OSError):
            status, body = 0, b"dropped the connection"
        finally:
            self.in_flight -= 1
        response = Response(status, body, time.monotonic() - started)
        if (hidden := errors.hidden_status(response)) or status != 200:
            response.status = hidden or status
            response.body = self._server.scrubbed(body.decode(errors="replace")).encode()
        else:
            self._patience.note_answer()
        return response, min(float(wait), LONGEST_ASKED_WAIT) if wait.isdecimal() else 0.0

    async def _accept(
        self, module: str, request: dict[str, Any], response: Response, is_fallback: bool
    ) -> None:
        """Refuses to go on where every other call would fare the same.

        A fallback says nothing about the others, as the server may only lack structured output.
        """
        self._trouble, self._heard_at = "", time.monotonic()
        if response.status == 200:
            self._successes += 1
            self._rejections = 0
        elif errors.is_flagged(response) or errors.is_cut_short(response):
            return
        elif response.status in (401, 403):
            # A firewall may forbid one text, and not say so.
            if response.status == 401 or (await self._greet(module, request)).status in (401, 403):
                raise key_refusal(self._server, response.status, error_in(response))
        elif field := await self._refused_field(module, request, response):
            self.refused.add(field)
            raise FieldRefused
        elif not is_fallback:
            if not self._successes:
                await self._check_settings(module, request, response)
            if not is_overlong(response):
                self._rejections += 1
                if response.status not in errors.BAD_REQUEST or self._rejections >= MOST_REJECTIONS:
                    raise Refusal(f"The model server {_described(response)}.")

    async def _refused_field(self, module: str, request: dict[str, Any], said: Response) -> str:
        field = errors.refused_field(said, request)
        if field and any(field in message["content"].lower() for message in request["messages"]):
            # The server may only be quoting the prompt, so it must say the same of another.
            plain = greeting(request["model"], _limit_field(request)) | {field: request[field]}
            return errors.refused_field((await self._post(module, plain))[0], plain)
        return field

    async def _check_settings(self, module: str, request: dict[str, Any], said: Response) -> None:
        """Names the setting that a server objects to, before it has answered anything."""
        if "reasoning_effort" in request and errors.refuses_effort(said):
            raise Refusal(
                "The model does not take this reasoning effort. Start a new run with another "
                f"(--reasoning-effort), or with none. The server {_described(said)}."
            )
        field = _limit_field(request)
        if request[field] <= SMALL_LIMIT or not errors.may_blame_limit(said, request[field]):
            return
        # Servers word this like an overlong prompt, so only a smaller limit tells the two apart.
        retried, _ = await self._post(module, request | {field: SMALL_LIMIT})
        if (
            retried.status == 200
            or errors.is_cut_short(retried)
            or errors.refused_field(retried, request)
        ):
            raise Refusal(
                f"The token limit of {request[field]:,} is more than the server allows. "
                f"Lower it (--max-tokens). The server {_described(said)}."
            )


def _limit_field(request: dict[str, Any]) -> str:
    return "max_tokens" if "max_tokens" in request else "max_completion_tokens"


def _is_trouble(response: Response) -> bool:
    if response.status == 200:  # It may be a gateway’s page, say.
        return b'"choices"' not in response.body or errors.hidden_status(response) is not None
    return is_temporary(response.status) and not is_overlong(response)


def _described(response: Response) -> str:
    said = error_in(response).rstrip(".")
    if errors.hidden_status(response):
        return f"answers with an error: {said}"
    if response.status == 200:
        return "answers with something other than a chat completion"
    if not response.status:
        return said
    return f"answers {response.status}" + (f": {said}" if said else "")
