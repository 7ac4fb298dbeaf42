"""The yardsticks: an empty FastAPI route and one that inserts, served just as Wardiary is."""

import sqlite3
from collections.abc import Callable

import psycopg
from fastapi import FastAPI, Response
from pydantic import BaseModel

from api.http.addresses import NormaliseRequest
from api.monitoring.logs import log_request
from api.monitoring.timing import TimeRequests
from api.serve import serve
from api.settings import read_settings


class Roll(BaseModel):
    character: str
    trait: str


def create_app() -> FastAPI:
    app, url = FastAPI(), read_settings().database_url or ""
    insert = _sqlite(url) if url.startswith("sqlite:") else _postgresql(url)

    # Any other return type would cost a second visit to a thread, and so flatter Wardiary.
    @app.post("/rolls")
    def roll(body: Roll) -> Response:
        text = body.model_dump_json()
        insert(text)
        return Response(text, 201, media_type="application/json")

    app.add_middleware(TimeRequests, [log_request])
    app.add_middleware(NormaliseRequest)

    @app.get("/")
    def nothing() -> Response:
        return Response(b"{}", media_type="application/json")

    return app


def _sqlite(url: str) -> Callable[[str], object]:
    path = url.removeprefix("sqlite:///")
    connection = sqlite3.connect(path, isolation_level=None, check_same_thread=False)
    connection.executescript(
        "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA fullfsync = ON;"
        "CREATE TABLE rolls (id INTEGER PRIMARY KEY, body TEXT)"
    )
    return lambda text: connection.execute("INSERT INTO rolls (body) VALUES (?)", [text])


def _postgresql(url: str) -> Callable[[str], object]:
    connection = psycopg.connect(url, autocommit=True, prepare_threshold=0)
    connection.execute("CREATE TABLE rolls (id bigserial PRIMARY KEY, body text)")
    return lambda text: connection.execute("INSERT INTO rolls (body) VALUES (%s)", [text])


if __name__ == "__main__":
    serve(read_settings(), "127.0.0.1", 0, 1, demo=False, app="benchmarks.bare:create_app")
