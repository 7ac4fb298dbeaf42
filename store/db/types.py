"""What passes between the event store and a database."""

from collections.abc import Iterator
from typing import NamedTuple
from uuid import UUID

Row = tuple[int, str, bytes]  # version, topic, state
Record = tuple[UUID, int, str, bytes]  # stream, version, topic, state


class Contents(NamedTuple):
    """All that a database held at one moment."""

    format: int  # 0 if Wardiary has never used this database
    events: Iterator[Record]
    snapshots: Iterator[Record]
