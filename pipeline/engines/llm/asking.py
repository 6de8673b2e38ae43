"""Gets one module's vote on one sentence, with as few calls as the method allows."""

import asyncio
import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from pipeline.engines.labeller import Usage
from pipeline.engines.llm.adapting import adapted
from pipeline.engines.llm.client import Client, FieldRefused
from pipeline.engines.llm.parsing import OVERLONG, REFUSED, TRUNCATED, UNREADABLE, pass_in
from pipeline.engines.llm.prompts import prompt, response_format
from pipeline.engines.llm.responses import Completion, completion_in
from pipeline.engines.llm.store import ReplyStore, Stored
from pipeline.engines.llm.tasks import start_task
from pipeline.engines.options import ModelOptions
from pipeline.schemes.module import Module
from pipeline.schemes.scheme import TextField
from pipeline.schemes.voting import Pass, Vote, passes_to_certainty, vote

ATTEMPTS = 3
"""The last of them asks for structured output."""
CHARACTERS_A_TOKEN = 3
FEWEST_TOKENS = 64


@dataclass(slots=True)
class Question:
    module: Module
    inputs: dict[str, str]
    prompt: str
    key: str
    options: ModelOptions | None = None
    """Those that its key was made from."""


class Asker:
    def __init__(
        self,
        options: ModelOptions,
        client: Client,
        store: ReplyStore,
        origin: str,
        fields: Sequence[TextField] = (),
    ) -> None:
        self._options, self._client, self._store, self._origin = options, client, store, origin
        self._fields = fields
        self._under_way: dict[str, asyncio.Task[Vote]] = {}
        self._settings = _bearing_on_replies(options)
        self.retries = 0
        self.usage = Usage()

    def ask(self, module: Module, inputs: dict[str, str]) -> asyncio.Future[Vote]:
        text = prompt(module, inputs, self._options.structured, self._fields)
        keyed = f"{self._settings}\n{module.name}\n{text}".encode()
        key = hashlib.sha256(keyed).hexdigest()[:32]
        if key not in self._under_way:
            question = Question(module, inputs, text, key, self._options)
            self._under_way[key] = start_task(self._vote(question))
        return self._under_way[key]

    async def _vote(self, question: Question) -> Vote:
        stored = await self._store.find(question.key)
        passes: list[Pass] = []
        try:
            while count := self._passes_wanted(question.module, passes):
                numbers = range(len(passes) + 1, len(passes) + count + 1)
                passes += await asyncio.gather(*(self._pass(question, n, stored) for n in numbers))
        except FieldRefused:
            # Other settings make another key, under which there may be stored replies.
            self._options = adapted(self._options, self._client.refused)
            self._settings = _bearing_on_replies(self._options)
            return await self.ask(question.module, question.inputs)
        finally:
            del self._under_way[question.key]
        return vote(question.module, passes)

    def _passes_wanted(self, module: Module, passes: list[Pass]) -> int:
        if passes and all(map(self._would_recur, passes)):
            return 0
        if self._options.all_passes:
            return self._options.passes - len(passes)
        return passes_to_certainty(module, passes, self._options.passes)

    def _would_recur(self, given: Pass) -> bool:
        if given.failure == TRUNCATED:
            return self._options.temperature == 0
        return given.failure in (OVERLONG, REFUSED)

    async def _pass(self, question: Question, number: int, stored: list[Stored]) -> Pass:
        own = {r.attempt: r for r in stored if (r.pass_number, r.origin) == (number, self._origin)}
        others = [r for r in stored if r.pass_number == number and r.origin != self._origin]
        for reply in (*own.values(), *([] if self._options.fresh else others)):
            given = _read(question, reply, completion_in(reply.response))
            if given.answer is not None:
                self.usage.reused += reply.origin != self._origin
                return given
        given = Pass(None)
        for tried in range(ATTEMPTS):
            attempt, is_fallback = self.retries * ATTEMPTS + tried, tried == ATTEMPTS - 1
            earlier = given
            if attempt in own:
                given = _read(question, own[attempt], completion_in(own[attempt].response))
            else:
                given = await self._call(question, number, attempt, is_fallback)
            if given.failure not in (TRUNCATED, UNREADABLE):
                # A server may have no structured output, which is not why this pass failed.
                return earlier if is_fallback and given.failure else given
            if self._would_recur(given):
                break
        return given

    async def _call(self, question: Question, number: int, attempt: int, is_fallback: bool) -> Pass:
        request = self._request(question, is_fallback or self._options.structured)
        response = await self._client.call(question.module.name, request, is_fallback)
        reply = Stored(question.key, number, self._origin, attempt, response)
        self._store.add(reply)
        self.usage.calls += 1
        if completion := completion_in(response):
            self.usage.prompt_tokens += completion.prompt_tokens
            self.usage.completion_tokens += completion.completion_tokens
        return _read(question, reply, completion)

    def _request(self, question: Question, structured: bool) -> dict[str, Any]:
        options = question.options or self._options
        text = question.prompt
        if structured:
            text = prompt(question.module, question.inputs, True, self._fields)
        request: dict[str, Any] = {
            "model": options.model,
            "messages": [{"role": "user", "content": text}],
            options.limit_field: options.max_tokens,
        }
        if options.temperature is not None:
            request["temperature"] = options.temperature
        if options.context_tokens:
            # Older servers reject a limit that cannot fit beside the prompt.
            room = options.context_tokens - len(text) // CHARACTERS_A_TOKEN - FEWEST_TOKENS
            request[options.limit_field] = min(options.max_tokens, max(room, FEWEST_TOKENS))
        if options.reasoning_effort:
            request["reasoning_effort"] = options.reasoning_effort
        if structured:
            request["response_format"] = response_format(question.module)
        return request


def _bearing_on_replies(options: ModelOptions) -> str:
    """Not the address or the concurrency. Stored replies are found by this very spelling."""
    sent = (options.model, options.temperature, options.max_tokens, options.reasoning_effort)
    return repr(sent if options.limit_field == "max_tokens" else (*sent, options.limit_field))


def _read(question: Question, reply: Stored, completion: Completion | None) -> Pass:
    text = question.module.judged_text(question.inputs)
    given = pass_in(question.module, text, reply.response, completion)
    given.reply_key = reply.reference
    return given
