"""Stored replies. Calls ask and add from the event loop; `sync` does the database work in bulk."""

import asyncio
import zlib
from collections.abc import Iterator
from dataclasses import dataclass

from nlpgen_site.chunks import chunked
from pipeline.bulk import insert_rows
from pipeline.engines.llm.responses import Response
from pipeline.models import Reply

COLUMNS = ("key", "pass_number", "origin", "attempt", "status", "seconds", "body")


@dataclass(slots=True)
class Stored:
    key: str
    pass_number: int
    origin: str
    attempt: int
    response: Response

    @property
    def reference(self) -> str:
        """How a pass names its reply, in any installation."""
        return f"{self.key}/{self.pass_number}/{self.origin}/{self.attempt}"


class ReplyStore:
    def __init__(self) -> None:
        self._unwritten: list[Stored] = []
        self.wanted: dict[str, asyncio.Future[list[Stored]]] = {}

    def add(self, reply: Stored) -> None:
        self._unwritten.append(reply)

    def find(self, key: str) -> asyncio.Future[list[Stored]]:
        self.wanted[key] = asyncio.get_running_loop().create_future()
        return self.wanted[key]

    def write(self) -> None:
        store_replies(self._unwritten)
        self._unwritten = []

    def sync(self) -> None:
        """Writes first, so that a prompt which has just been answered is not asked again."""
        self.write()
        for key, replies in replies_to(list(self.wanted)).items():
            self.wanted.pop(key).set_result(replies)


def store_replies(replies: list[Stored]) -> None:
    if replies:
        insert_rows(Reply, COLUMNS, [_row(reply) for reply in replies], skip_known=True)


def replies_to(keys: list[str]) -> dict[str, list[Stored]]:
    """Every reply to each of these prompts, the oldest first."""
    found: dict[str, list[Stored]] = {key: [] for key in keys}
    for chunk in chunked(found):
        rows = Reply.objects.filter(key__in=chunk).order_by("pk").values_list(*COLUMNS)
        for row in rows:
            found[row[0]].append(_stored(*row))
    return found


def replies_from(origin: str) -> Iterator[Stored]:
    """Every reply that one run asked for. No query stays open between them."""
    asked, last = Reply.objects.filter(origin=origin).order_by("pk"), 0
    while rows := list(asked.filter(pk__gt=last).values_list("pk", *COLUMNS)[:1000]):
        last = rows[-1][0]
        yield from (_stored(*row[1:]) for row in rows)


def _row(reply: Stored) -> tuple[object, ...]:
    response = reply.response
    place = (reply.key, reply.pass_number, reply.origin, reply.attempt)
    return (*place, response.status, response.seconds, zlib.compress(response.body, 3))


def _stored(
    key: str, number: int, origin: str, attempt: int, status: int, seconds: float, body: bytes
) -> Stored:
    return Stored(key, number, origin, attempt, Response(status, zlib.decompress(body), seconds))


def key_of(reference: str) -> str:
    return reference.partition("/")[0]
