"""From a request to its route's answer.

FastAPI would try the routes one by one, solve dependencies and judge the body before the token.
Here a route is looked up, and all the rest is done in order, in one visit to a worker thread.
"""

import asyncio
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from hashlib import sha256
from tempfile import TemporaryFile
from time import monotonic
from typing import Any, BinaryIO, TypeVar
from weakref import WeakValueDictionary

from fastapi import Request, Response
from starlette.datastructures import URLPath
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect
from starlette.routing import BaseRoute, Match, NoMatchFound
from starlette.types import Receive, Scope, Send

from api.http.auth import Gate, credential
from api.http.dependencies import Call, Route, Upload
from api.http.language import language_of
from api.http.queries import each_once, number_in, parameters
from api.http.validation import read_body, read_query
from domain.base.refusals import Missing, TooLarge, Unavailable
from domain.base.text import excerpt
from domain.model.access import Actor
from store.application import Diary
from store.cache.view import View
from store.db.retries import PATIENCE, busy

T = TypeVar("T")

LARGEST_BODY = 2**20
THREADS = 40


@dataclass(slots=True)
class Directory:
    """Routes by path: a tree with a level for each segment."""

    here: dict[str, Route] = field(default_factory=dict)  # By method.
    below: dict[str, "Directory"] = field(default_factory=dict)
    named: "tuple[str, Directory] | None" = None  # Where any other segment leads, and its name.

    @classmethod
    def of(cls, routes: Iterable[Route]) -> "Directory":
        root = cls()
        for route in routes:
            node = root
            for segment in route.path.split("/"):
                if segment.startswith("{"):
                    node.named = node.named or (segment.strip("{}"), cls())
                    node = node.named[1]
                else:
                    node = node.below.setdefault(segment, cls())
            node.here[route.method] = route
        return root

    def find(self, path: str) -> tuple[dict[str, Route], dict[str, str]]:
        """The routes at a path, by method, and what the path names."""
        node, names = self, {}
        for segment in path.removesuffix("/").split("/"):
            if segment in node.below:
                node = node.below[segment]
            elif node.named and segment:
                name, node = node.named
                names[name] = unicodedata.normalize("NFC", segment)
            else:
                return {}, {}
        return node.here, names


class Switchboard(BaseRoute):
    """Serves a whole directory of routes as one of the app's."""

    def __init__(self, directory: Directory, diary: Diary, gate: Gate) -> None:
        self._directory = directory
        self._diary = diary
        self._gate = gate
        self._threads = ThreadPoolExecutor(THREADS, "wardiary")
        self._queues: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    def close(self) -> None:
        self._threads.shutdown()

    def url_path_for(self, name: str, /, **path_params: Any) -> URLPath:
        raise NoMatchFound(name, path_params)

    def matches(self, scope: Scope) -> tuple[Match, Scope]:
        if scope["type"] == "http":
            path = scope["path"].removeprefix(scope.get("root_path", ""))
            routes, names = self._directory.find(path)
            if routes:
                return Match.FULL, {"routes": routes, "path_params": names}
        return Match.NONE, {}

    async def handle(self, scope: Scope, receive: Receive, send: Send) -> None:
        route = scope["routes"].get("GET" if scope["method"] == "HEAD" else scope["method"])
        if route is None:
            raise HTTPException(405, headers={"Allow": ", ".join(scope["routes"])})
        scope["route"] = route
        try:
            response = await self._serve(route, Request(scope, receive))
        except ClientDisconnect:
            return
        await response(scope, receive, send)

    async def _serve(self, route: Route, request: Request) -> Response:
        if route.method == "GET":
            return await self._in_thread(self._answer, route, request, b"")
        if route.largest_upload:
            await self._in_thread(self._admit, route, request)  # No stranger fills the disk.
            with _spare_file() as file:
                upload = await self._set_aside(request, file, route.largest_upload)
                return await self._in_turn(route, request, upload)
        return await self._in_turn(route, request, await _body(request))

    async def _in_turn(self, route: Route, request: Request, body: bytes | Upload) -> Response:
        if not route.queued:
            return await self._in_thread(self._answer, route, request, body)
        arrived = monotonic()
        # Waiting here holds no thread, so one slow campaign cannot starve the others.
        place = request.path_params.get("campaign", route.path)
        queue = self._queues.setdefault(place, asyncio.Lock())
        try:
            async with asyncio.timeout(PATIENCE):
                await queue.acquire()
        except TimeoutError:
            raise busy() from None
        try:
            return await self._in_thread(self._answer, route, request, body, since=arrived)
        finally:
            queue.release()

    def _in_thread(
        self, work: Callable[..., T], *arguments: object, since: float | None = None
    ) -> asyncio.Future[T]:
        unless_stalled = self._diary.stalls.after_waiting(since or monotonic())

        def in_its_turn() -> T:
            with unless_stalled:
                return work(*arguments)

        return asyncio.get_running_loop().run_in_executor(self._threads, in_its_turn)

    def _admit(self, route: Route, request: Request) -> tuple[Actor, View | None, dict[str, str]]:
        pairs = parameters(request.scope["query_string"])
        shown = credential(request, dict(pairs).get("token"))
        actor, view = self._gate.admit(shown, request.path_params.get("campaign"))
        request.scope["admitted"] = (view.id if view else None, actor.role)  # For the log.
        actor.require(route.role)
        return actor, view, each_once([pair for pair in pairs if pair[0] != "token"])

    def _answer(self, route: Route, request: Request, sent: bytes | Upload) -> Response:
        actor, view, given = self._admit(route, request)
        subject = subject_of(request.path_params)
        query = read_query(route.query, given)
        body: object = sent
        if isinstance(sent, bytes):
            if len(sent) > LARGEST_BODY:
                raise _too_large(LARGEST_BODY)
            body = read_body(route.body, sent) if route.body else None
        language = language_of(request, query.lang)
        return route.answer(Call(request, self._diary, actor, view, subject, query, body, language))

    async def _set_aside(self, request: Request, file: BinaryIO, most: int) -> Upload:
        if (number_in(request.headers.get("content-length", "")) or 0) > most:
            raise _too_large(most)
        digest, size = sha256(), 0
        async for chunk in request.stream():
            size += len(chunk)
            if size > most:
                raise _too_large(most)
            digest.update(chunk)
            await self._in_thread(_write, file, chunk)
        file.seek(0)
        return Upload(file, digest.hexdigest())


def subject_of(names: dict[str, str]) -> tuple[str | int, ...]:
    return tuple(
        _entry_number(text) if name == "n" else text
        for name, text in names.items()
        if name != "campaign"
    )


def _entry_number(text: str) -> int:
    number = number_in(text)
    if number is None:
        raise Missing("not-found", '"{text}" is not the number of an entry.', text=excerpt(text))
    return number


async def _body(request: Request) -> bytes:
    """The body, cut short once it is too large: that is only said to a caller who is admitted."""
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > LARGEST_BODY:
            break
    return bytes(body)


@contextmanager
def _spare_file() -> Iterator[BinaryIO]:
    try:
        file = TemporaryFile()  # noqa: SIM115
    except OSError as error:
        raise _no_room() from error
    try:
        yield file
    finally:
        with suppress(OSError):  # Closing tries again to write what found no room.
            file.close()


def _write(file: BinaryIO, chunk: bytes) -> None:
    try:
        file.write(chunk)
        file.flush()
    except OSError as error:
        raise _no_room() from error


def _no_room() -> Unavailable:
    return Unavailable("no-room", "The server has no room for this file just now. Try again later.")


def _too_large(most: int) -> TooLarge:
    return TooLarge("too-large", "The body is over {most} MB. Send less.", most=most // 2**20)
