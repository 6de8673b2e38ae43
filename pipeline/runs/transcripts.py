"""What was asked and answered for a few sentences, down to the raw replies."""

from collections.abc import Sequence
from dataclasses import dataclass

from pipeline.corpora.passages import passages
from pipeline.engines.llm.prompts import prompt
from pipeline.engines.llm.responses import completion_in, error_in
from pipeline.engines.llm.store import Stored, key_of, replies_to
from pipeline.models import Result, Run
from pipeline.runs.results import answers_of, votes_of
from pipeline.schemes.answers import in_words
from pipeline.schemes.module import Module
from pipeline.schemes.scheme import TextField
from pipeline.schemes.voting import Pass, Vote
from pipeline.text.passage import Passage


@dataclass(frozen=True)
class Call:
    pass_number: int
    text: str
    hidden_reasoning: str
    seconds: float
    prompt_tokens: int
    completion_tokens: int


@dataclass(frozen=True)
class ModuleTranscript:
    module: Module
    vote: Vote
    inputs: dict[str, str]
    calls: list[Call]
    is_structured: bool
    fields: Sequence[TextField] = ()

    @property
    def answer(self) -> str:
        if self.vote.answer is not None:
            return in_words(self.module, self.vote.answer)
        return f"Failed: {self.vote.passes[-1].failure if self.vote.passes else 'missing'}"

    @property
    def explanation(self) -> str:
        """The reasoning, or what came instead of an answer."""
        return self.vote.reasoning or (self.calls[-1].text if self.calls else "")

    @property
    def prompt(self) -> str:
        return prompt(self.module, self.inputs, self.is_structured, self.fields)


@dataclass(frozen=True)
class Transcript:
    passage: Passage
    result: Result
    exchanges: list[ModuleTranscript]


def transcripts(run: Run, results: Sequence[Result]) -> list[Transcript]:
    ids = [result.sentence_id for result in results]
    found, votes = passages(ids), votes_of(run, ids)
    passes = (p for cast in votes.values() for vote in cast.values() for p in vote.passes)
    replies = replies_to([key_of(p.reply_key) for p in passes if p.reply_key])
    is_structured = run.settings.get("structured", False)
    made = []
    for result in results:
        passage, answers = found[result.sentence_id], answers_of(run.scheme, result)
        exchanges = []
        for name, vote in votes.get(result.sentence_id, {}).items():
            module = run.scheme.module(name)
            calls = [_call(reply) for p in vote.passes for reply in _tries(p, replies)]
            inputs = run.scheme.inputs_at(module, answers, passage)
            exchanges.append(
                ModuleTranscript(module, vote, inputs, calls, is_structured, run.scheme.fields)
            )
        made.append(Transcript(passage, result, exchanges))
    return made


def _tries(given: Pass, replies: dict[str, list[Stored]]) -> list[Stored]:
    """The reply that the pass rests on, and the unusable ones before it."""
    same_pass = given.reply_key.rpartition("/")[0]
    candidates = replies.get(key_of(given.reply_key), [])
    return [reply for reply in candidates if reply.reference.rpartition("/")[0] == same_pass]


def _call(reply: Stored) -> Call:
    response = reply.response
    if (said := completion_in(response)) is None:
        text = f"{response.status}: {error_in(response)}"
        return Call(reply.pass_number, text, "", response.seconds, 0, 0)
    text = said.refusal or said.content
    tokens = (said.prompt_tokens, said.completion_tokens)
    return Call(reply.pass_number, text, said.hidden_reasoning, response.seconds, *tokens)
