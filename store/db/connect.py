"""From a URL to a database of either kind, in a format that this Wardiary knows."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager

from eventsourcing.persistence import PersistenceError

from domain.base.refusals import Damaged, Invalid, Missing, Unavailable
from store.db.database import FORMAT, Contents, Database, cannot_read
from store.db.retries import first_line


def open_database(url: str, indexed_topics: Sequence[str]) -> Database:
    """Connect, and create the tables and the index of those topics if they are missing."""
    kind, place = _kind_of(url)
    try:
        with ExitStack() as on_failure:
            database = kind(place, indexed_topics)
            on_failure.callback(database.close)
            _require_known(database.lay_out())
            on_failure.pop_all()
    except (PersistenceError, OSError) as error:
        raise Unavailable(
            "database-unavailable",
            "The database cannot be opened: {reason}. Check WARDIARY_DATABASE_URL.",
            reason=first_line(error),
        ) from error
    return database


@contextmanager
def contents_of(url: str) -> Iterator[Contents]:
    """Read a database beside its writers. Unlike opening it, this creates and changes nothing."""
    kind, place = _kind_of(url)
    try:
        with kind.contents(place) as contents:
            if not contents.format:
                raise Missing(
                    "no-database",
                    "No Wardiary database is at {place}. Check the name.",
                    place=place if url.startswith("sqlite:") else "WARDIARY_DATABASE_URL",
                )
            _require_known(contents.format)
            yield contents
    except PersistenceError as error:
        raise cannot_read(error) from error


def _require_known(found: int) -> None:
    if found > FORMAT:
        raise Damaged(
            "newer-format",
            "The database is in format {found}, and this Wardiary reads up to format {known}. "
            "Upgrade Wardiary; nothing was changed.",
            found=found,
            known=FORMAT,
        )


def _kind_of(url: str) -> tuple[type[Database], str]:
    # Imported on demand: psycopg costs a SQLite server start-up time and memory for nothing.
    if url.startswith("sqlite:///"):
        from store.db.sqlite import SQLiteDatabase

        return SQLiteDatabase, url.removeprefix("sqlite:///")
    if url.startswith(("postgresql://", "postgres://")):
        from store.db.postgres import PostgresDatabase

        return PostgresDatabase, url
    raise Invalid("bad-setting", "The database URL must start with sqlite:/// or postgresql://.")
