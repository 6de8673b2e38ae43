"""Takes sentences through a scheme with a language model, each at its own pace.

The event loop and the database take turns. `step` runs the loop for a moment, then stores what it
heard, so a reply is never long unstored, and no call starts while the database is stuck.
"""

import asyncio
import time
from collections import deque
from collections.abc import Coroutine
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

from pipeline.engines.labeller import Labelled, Labeller, Passages, Usage
from pipeline.engines.llm.adapting import record_refused
from pipeline.engines.llm.asking import Asker
from pipeline.engines.llm.client import Client
from pipeline.engines.llm.hybrid import RuleQueue
from pipeline.engines.llm.server import Server
from pipeline.engines.llm.store import ReplyStore
from pipeline.engines.llm.tasks import start_task
from pipeline.engines.options import ModelOptions
from pipeline.engines.order import can_ask
from pipeline.models import Run
from pipeline.schemes.module import Answer
from pipeline.schemes.voting import Vote
from pipeline.text.passage import Passage

T = TypeVar("T")
LONGEST_STEP = 0.1
SHORTEST_STEP = 0.01
LONGEST_WIND_DOWN = 300
MOST_EXTRA_SENTENCES = 200


class ModelLabeller(Labeller):
    def __init__(self, run: Run, options: ModelOptions, server: Server) -> None:
        self._scheme, self._concurrency = run.scheme, options.concurrency
        self._rules = RuleQueue(run.scheme, options.rule_modules) if options.rule_modules else None
        self._backlog: deque[Passage] = deque()
        self._ended: list[asyncio.Task[Labelled]] = []
        self._tasks: set[asyncio.Task[Labelled]] = set()
        self._extra = 0.0
        self._give_up_at: float | None = None
        # The loop has a thread to itself, as Django refuses queries beside a running one.
        self._loop, self._thread = asyncio.new_event_loop(), ThreadPoolExecutor(1)
        self._store = ReplyStore()
        self._client = self._run(_connect(server, options))
        self._labelled_run, self._recorded = run, 0
        self._asker = Asker(options, self._client, self._store, run.token, run.scheme.fields)
        self._asker.retries = run.retries

    @property
    def room(self) -> int:
        return self._window - len(self._tasks) - len(self._backlog)

    @property
    def _window(self) -> int:
        """Sentences enough to fill the slots, and more where they pass quickly."""
        return self._concurrency * 5 // 4 + 4 + min(MOST_EXTRA_SENTENCES, int(self._extra))

    def add(self, batch: Passages) -> None:
        self._backlog.extend(batch.passages)

    def step(self) -> Labelled:
        started = time.monotonic()
        self._run(self._listen())
        self._record_refused()
        self._store.sync()
        if self._rules:
            self._rules.answer_some()
        self.hold_up = self._client.hold_up
        ended, self._ended = self._ended, []
        self._tasks.difference_update(ended)
        self._extra = self._extra * 0.5 ** ((time.monotonic() - started) / 0.3) + len(ended)
        return {pk: votes for task in ended for pk, votes in task.result().items()}

    def take_usage(self) -> Usage:
        usage, self._asker.usage = self._asker.usage, Usage()
        return usage

    def wind_down(self) -> bool:
        self._client.is_stopping = True
        self._backlog.clear()
        self._give_up_at = self._give_up_at or time.monotonic() + LONGEST_WIND_DOWN
        return not self._client.in_flight or time.monotonic() > self._give_up_at

    def close(self) -> None:
        self._run(self._cancel())
        self._thread.shutdown()
        self._loop.close()
        self._record_refused()
        self._store.write()

    def _record_refused(self) -> None:
        if len(refused := self._client.refused) > self._recorded:
            unsaved = self._asker.usage
            record_refused(
                self._labelled_run, refused, bool(unsaved.prompt_tokens or unsaved.reused)
            )
            self._recorded = len(refused)

    def _run(self, work: Coroutine[Any, Any, T]) -> T:
        return self._thread.submit(self._loop.run_until_complete, work).result()

    async def _listen(self) -> None:
        """Returns early when a slot is free for want of something that only `step` can do."""
        while self._backlog and len(self._tasks) < self._window:
            task = start_task(self._label(self._backlog.popleft()))
            task.add_done_callback(lambda ended: self._ended.append(ended))
            self._tasks.add(task)
        until = time.monotonic() + LONGEST_STEP
        while time.monotonic() < until:
            await asyncio.sleep(SHORTEST_STEP)
            is_needed = self._store.wanted or self._ended or (self._rules and self._rules.has_work)
            if is_needed and self._client.has_free_slot:
                return

    async def _label(self, passage: Passage) -> Labelled:
        scheme = self._scheme
        answers: dict[str, Answer] = {}
        asked: dict[str, asyncio.Future[Vote]] = {}
        while True:
            for module in scheme.modules:
                if module.name not in asked and can_ask(scheme, module, answers):
                    engine = self._rules if self._rules and module in self._rules else self._asker
                    inputs = scheme.inputs_at(module, answers, passage)
                    asked[module.name] = engine.ask(module, inputs)
            waiting = [future for future in asked.values() if not future.done()]
            if not waiting:
                votes = {
                    name: asked[name].result() for name in scheme.module_names if name in asked
                }
                return {passage.sentence_id: votes}
            await asyncio.wait(waiting, return_when=asyncio.FIRST_COMPLETED)
            for name, future in asked.items():
                if future.done() and (answer := future.result().answer) is not None:
                    answers[name] = answer

    async def _cancel(self) -> None:
        tasks = (asyncio.all_tasks() | self._tasks) - {asyncio.current_task()}
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
        await self._client.close()


async def _connect(server: Server, options: ModelOptions) -> Client:
    # Only vLLM gives its context's length, and it takes every field.
    return Client(server, options.concurrency, is_cautious=options.context_tokens is None)
