"""The stand-in as other servers, written from their clients' source and their users' reports.

Each answers through `respond` whatever it does not refuse.
"""

import asyncio

from aiohttp import web

from tests.model_server import MODEL, ModelServer, error

CONTEXT_TOKENS = 8192
NO = "Not an outcome.\nAnswer: No"


def openai_error(status, message, param=None, code=None):
    body = {"message": message, "type": "invalid_request_error", "param": param, "code": code}
    return web.json_response({"error": body}, status=status)


class Hosted(ModelServer):
    listed = (MODEL, "another")

    def __init__(self, answer=lambda call: NO, **options):
        super().__init__(self._respond, **options)
        self.answer = answer
        self.listing = self.models
        self.refused = []

    def models(self):
        return web.json_response({"data": [{"id": name} for name in self.listed]})

    def objection(self, body):
        return None

    def _respond(self, call):
        if call.body["model"] != MODEL:
            return error(404, "That model does not exist.")
        if (objection := self.objection(call.body)) is not None:
            self.refused.append(call)
            return objection
        return self.answer(call)


class OpenAI(Hosted):
    """With a reasoning model."""

    def objection(self, body):
        if "max_tokens" in body:
            said = "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead."
            return openai_error(400, said, "max_tokens", "unsupported_parameter")
        if body.get("temperature", 1) != 1:
            return openai_error(400, "Only the default (1) will do.", "temperature")
        if body["max_completion_tokens"] < 100:
            return openai_error(400, "Could not finish. Try again with higher max_tokens.")
        return None


class OlderOpenAI(Hosted):
    def objection(self, body):
        if body["max_tokens"] > 4096:
            said = "max_tokens is too large. This model supports at most 4096 completion tokens."
            return openai_error(400, said, "max_tokens", "invalid_value")
        return None


class Azure(OpenAI):
    listed = ("a-base-model",)

    def __enter__(self):
        self.base, self.key_header = "/openai/v1", "api-key"
        return super().__enter__()


class Gemini(Hosted):
    listed = (f"models/{MODEL}", "models/another")

    def __enter__(self):
        self.base = "/v1beta/openai"
        return super().__enter__()


class Anthropic(Hosted):
    def models(self):
        return error(401, "Invalid bearer token")

    def objection(self, body):
        return error(400, "`temperature` is deprecated.") if "temperature" in body else None


class OpenRouter(Hosted):
    def objection(self, body):
        wanted = len(body["messages"][-1]["content"]) // 4 + body["max_tokens"]
        said = f"The maximum context length is {CONTEXT_TOKENS} tokens. You asked for {wanted}."
        return error(400, said) if wanted > CONTEXT_TOKENS else None


class Groq(Hosted):
    def objection(self, body):
        said = f"Request too large on tokens per minute: Limit 6000, Requested {body['max_tokens']}"
        return error(413, said) if body["max_tokens"] > 6000 else None


class Ollama(Hosted):
    """With a model that does not think. It takes one request at a time."""

    listed = (f"{MODEL}:latest",)

    def __init__(self, seconds=0.0):
        super().__init__(self._in_turn)
        self._seconds, self._turn = seconds, asyncio.Lock()

    def objection(self, body):
        thinks = "reasoning_effort" in body
        return error(400, f'"{MODEL}" does not support thinking') if thinks else None

    async def _in_turn(self, call):
        async with self._turn:
            await asyncio.sleep(self._seconds)
        return NO
