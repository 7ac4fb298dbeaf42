"""Empty, durable databases of either kind."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import psycopg

from benchmarks.campaigns import KEPT
from tests.postgres import Postgres

NewDatabase = Callable[[], AbstractContextManager[str]]  # Gives its URL, and drops it afterwards.


@contextmanager
def sqlite() -> Iterator[NewDatabase]:
    @contextmanager
    def new() -> Iterator[str]:
        # Not in the system's temporary folder, which may be memory, where a commit is free.
        KEPT.mkdir(exist_ok=True)
        with TemporaryDirectory(dir=KEPT) as folder:
            yield f"sqlite:///{Path(folder, 'measured.sqlite')}"

    yield new


@contextmanager
def postgresql() -> Iterator[NewDatabase]:
    with Postgres(durable=True) as server:

        @contextmanager
        def new() -> Iterator[str]:
            url = server.new_database()
            try:
                yield url
            finally:
                server.drop_database(url)

        yield new


def settle(url: str) -> None:
    """Do now the housekeeping that a bulk copy would set off in the middle of a measurement."""
    if url.startswith("postgresql:"):
        with psycopg.connect(url, autocommit=True) as connection:
            connection.execute("VACUUM ANALYZE")
            connection.execute("CHECKPOINT")


DATABASES = {"sqlite": sqlite, "postgresql": postgresql}
