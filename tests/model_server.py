"""A stand-in for vLLM on loopback, for tests and benchmarks.

    with ModelServer(lambda call: "It is so.\\nAnswer: Yes") as server:
        ...  # Point a run at server.url, then read server.calls.

`respond` gives the text of the reply, or a `web.Response`, or `DROP`. It may be async.
"""

import asyncio
import inspect
import threading
import time
import zlib
from collections.abc import Mapping
from dataclasses import dataclass

import orjson
from aiohttp import web

MODEL = "stand-in"
DROP = object()


@dataclass
class Call:
    module: str
    body: dict
    repeat: int
    """How many times this very request came before."""
    headers: Mapping[str, str]

    @property
    def prompt(self):
        return self.body["messages"][-1]["content"]

    @property
    def sentence(self):
        return self.prompt.rpartition("\n\n")[2].partition(": ")[2]

    @property
    def is_structured(self):
        return "response_format" in self.body

    def chance(self, salt=""):
        """A number from 0 to 1 that is always the same for this module and sentence."""
        return zlib.crc32(f"{salt}{self.module}{self.sentence}".encode()[::-1]) / 2**32


def plausible(call):
    """Answers yes/no and text modules, always alike for the same sentence."""
    if "Answer: Yes" not in call.prompt:
        return f"The frame can go.\nAnswer: {call.sentence.removeprefix('We show that ')}"
    return f"Weighed for {call.module}.\nAnswer: {'Yes' if call.chance() < 0.6 else 'No'}"


def completion(content, finish_reason="stop", **message):
    choice = {"message": {"content": content, **message}, "finish_reason": finish_reason}
    reply = {"choices": [choice], "usage": {"prompt_tokens": 100, "completion_tokens": 10}}
    return web.Response(body=orjson.dumps(reply), content_type="application/json")


def error(status, message="Something went wrong.", **headers):
    body = {"error": {"message": message, "code": status}}
    return web.json_response(body, status=status, headers=headers)


class ModelServer:
    def __init__(self, respond=plausible, key="", delay=0.0, keep_calls=True):
        self.respond, self.key, self.delay = respond, key, delay
        self.port = 0
        self.base = "/v1"
        self.key_header = "Authorization"
        self.listing = None
        """Gives a response to send in place of the list of models."""
        self.calls = []
        self.spans = []
        """When each call arrived and was answered."""
        self.in_flight = self.most_in_flight = 0
        self._keep_calls = keep_calls
        self._seen = {}
        self._thread = None

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}{self.base}"

    def __enter__(self):
        """Starts it, or starts it again on the same port."""
        ready = threading.Event()
        self._thread = threading.Thread(target=lambda: asyncio.run(self._serve(ready)), daemon=True)
        self._thread.start()
        assert ready.wait(10)
        return self

    def __exit__(self, *exception):
        if self._thread.is_alive():
            self._loop.call_soon_threadsafe(self._stop.set)
            self._thread.join()

    async def _serve(self, ready):
        app = web.Application()
        app.add_routes(
            [web.get("/health", self._health), web.get(f"{self.base}/models", self._models)]
        )
        app.add_routes([web.post(f"{self.base}/chat/completions", self._chat)])
        runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.05)
        await runner.setup()
        await web.TCPSite(runner, "127.0.0.1", self.port, backlog=1024).start()
        self.port = runner.addresses[0][1]
        self._loop, self._stop = asyncio.get_running_loop(), asyncio.Event()
        ready.set()
        await self._stop.wait()
        await runner.cleanup()

    def _refusal(self, request):
        given = request.query.get("key") or request.headers.get(self.key_header, "")
        if self.key and given.removeprefix("Bearer ") != self.key:
            return web.json_response({"error": f"Unauthorized: {given}"}, status=401)
        return None

    async def _health(self, request):
        return web.Response()

    async def _models(self, request):
        listed = web.json_response(
            {"data": [{"id": MODEL, "owned_by": "vllm", "max_model_len": 32_768}]}
        )
        if (refusal := self._refusal(request)) is not None:
            return refusal
        return self.listing() if self.listing else listed

    async def _chat(self, request):
        if (refusal := self._refusal(request)) is not None:
            return refusal
        arrived, raw = time.monotonic(), await request.read()
        seen = self._seen[hash(raw)] = self._seen.get(hash(raw), -1) + 1
        call = Call(request.headers["X-NLPGen-Module"], orjson.loads(raw), seen, request.headers)
        if self._keep_calls:
            self.calls.append(call)
        self.in_flight += 1
        self.most_in_flight = max(self.most_in_flight, self.in_flight)
        try:
            if self.delay:
                await asyncio.sleep(self.delay)
            reply = self.respond(call)
            reply = await reply if inspect.isawaitable(reply) else reply
        finally:
            self.in_flight -= 1
            self.spans.append((arrived, time.monotonic()))
        if reply is DROP:
            request.transport.abort()
            return web.Response()
        return completion(reply) if isinstance(reply, str) else reply
