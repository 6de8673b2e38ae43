"""The modules of a language model's run that the rule engine answers instead."""

import asyncio

from pipeline.engines.baseline import rules_for
from pipeline.schemes.module import Module
from pipeline.schemes.scheme import Scheme
from pipeline.schemes.voting import Vote, vote

# Parsing holds up the calls, so it is done a little at a time.
MOST_AT_ONCE = 32


class RuleQueue:
    def __init__(self, scheme: Scheme, modules: list[str]) -> None:
        self._scheme = scheme
        self._rules = rules_for(scheme, modules)
        self._waiting: dict[str, list[tuple[dict[str, str], asyncio.Future[Vote]]]] = {
            name: [] for name in modules
        }

    def __contains__(self, module: Module) -> bool:
        return module.name in self._waiting

    @property
    def has_work(self) -> bool:
        return any(self._waiting.values())

    def ask(self, module: Module, inputs: dict[str, str]) -> asyncio.Future[Vote]:
        future = asyncio.get_running_loop().create_future()
        self._waiting[module.name].append((inputs, future))
        return future

    def answer_some(self) -> None:
        for name, waiting in self._waiting.items():
            module, batch = self._scheme.module(name), waiting[:MOST_AT_ONCE]
            del waiting[:MOST_AT_ONCE]
            passes = self._rules.answer(module, [inputs for inputs, _ in batch])
            for (_, future), given in zip(batch, passes, strict=True):
                future.set_result(vote(module, [given]))
