"""One worker's time on one run: it claims chunks, feeds the engine and stores what comes back."""

import math
import time
from collections import Counter
from collections.abc import Callable
from dataclasses import asdict

from django.db import transaction
from django.db.models import F

from nlpgen_site.service.outages import outlast
from pipeline.engines.labeller import Labelled, Labeller
from pipeline.models import Run
from pipeline.runs.chunks import ChunkReader
from pipeline.runs.claims import Holder
from pipeline.runs.pace import with_reading
from pipeline.runs.planning import CHUNK_SENTENCES
from pipeline.runs.results import store_answers, store_traces

# Annotators share SQLite's one writer. A lost result costs no call: its replies are stored sooner.
SECONDS_BETWEEN_SAVES = 1.0
SECONDS_BETWEEN_RENEWALS = 5.0


class RunWorker:
    def __init__(self, run: Run, labeller: Labeller, holder: Holder) -> None:
        self._run, self._labeller, self._holder = run, labeller, holder
        self._reader = ChunkReader()
        self._unfinished: dict[int, set[int]] = {}
        self._unsaved: Labelled = {}
        self._unsaved_usage: Counter[str] = Counter()
        self._saved_at = self._written_at = self._found_none_at = -math.inf
        self._hold_up = ""

    def work(self, carry_on: Callable[[], bool]) -> None:
        """Works until no chunk is free, or until `carry_on`, asked about once a second, says no.

        It waits out the database where it stands, so that the calls in flight are not paid twice.
        """
        stopping = False
        try:
            while not self._labeller.wind_down() if stopping else outlast(self._feed):
                self._unsaved |= outlast(self._labeller.step)
                if time.monotonic() - self._saved_at >= SECONDS_BETWEEN_SAVES or self._is_idle():
                    stopping = not outlast(self._save) or stopping or not outlast(carry_on)
        finally:
            self._labeller.close()
            self._save()

    def _feed(self) -> bool:
        room = self._labeller.room
        if room > 0 and time.monotonic() - self._found_none_at >= SECONDS_BETWEEN_SAVES:
            chunks = self._holder.claim(math.ceil(room / CHUNK_SENTENCES))
            if not chunks:
                self._found_none_at = time.monotonic()
            for chunk in chunks:
                batch = self._reader.read(chunk)
                self._unfinished[chunk.pk] = {passage.sentence_id for passage in batch.passages}
                self._labeller.add(batch)
        return bool(self._unfinished)

    def _is_idle(self) -> bool:
        """Whether the last free chunk has been labelled."""
        left = sum(map(len, self._unfinished.values())) - len(self._unsaved)
        return not left and self._found_none_at > -math.inf

    def _save(self) -> bool:
        """Says whether the run still exists, with this worker's claims on it intact."""
        self._saved_at = now = time.monotonic()
        self._unsaved_usage += Counter(asdict(self._labeller.take_usage()))
        labelled, usage = self._unsaved, self._unsaved_usage
        for sentences in self._unfinished.values():
            sentences.difference_update(labelled)
        finished = [pk for pk, sentences in self._unfinished.items() if not sentences]
        has_news = labelled or usage or finished or self._labeller.hold_up != self._hold_up
        if not has_news and now - self._written_at < SECONDS_BETWEEN_RENEWALS:
            return True
        row = Run.objects.filter(pk=self._run.pk)
        if not row.exists():
            return False
        store_traces(self._run, labelled)
        changes = {name: F(name) + count for name, count in usage.items()}
        with transaction.atomic():
            if not row.update(done=F("done") + len(labelled), **changes):
                return False
            if labelled:
                store_answers(self._run, labelled)
            is_intact = self._holder.renew() == len(self._unfinished)
            self._holder.finish(finished)
            pace, done, calls = row.values_list("pace", "done", "calls").get()
            self._hold_up = self._labeller.hold_up
            running = row.filter(state=Run.State.RUNNING)
            running.update(pace=with_reading(pace, done, calls), hold_up=self._hold_up)
        self._written_at, self._unsaved, self._unsaved_usage = now, {}, Counter()
        for pk in finished:
            del self._unfinished[pk]
        return is_intact
