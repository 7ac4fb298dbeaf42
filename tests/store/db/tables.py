"""The two tables with no campaign in them: rows go in and come out as plain tuples."""

from eventsourcing.persistence import StoredEvent

from store.admin.import_batches import batched
from store.db.connect import open_database
from store.db.event_store import CheckedEventStore


def plain(rows):
    return [(row.originator_version, row.topic, row.state) for row in rows]


class Tables:
    def __init__(self, url, topics):
        self.database = database = open_database(url, topics)
        self.recorder, self.datastore = database.application_recorder(), database.datastore
        self.tips, self.ping, self.close = database.tips, database.ping, database.close
        self.events = CheckedEventStore(None, self.recorder, database)
        self.snapshots = CheckedEventStore(None, database.aggregate_recorder("snapshots"), database)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()

    def append(self, rows):
        self.events.insert([StoredEvent(*row) for row in rows])

    def append_all(self, rows):
        self.database.insert_all(batched(StoredEvent(*row) for row in rows))

    def read(self, stream, **bounds):
        return plain(self.events.select(stream, **bounds))

    def read_ranges(self, stream, ranges):
        return plain(self.database.read_ranges(stream, ranges))

    def read_topic(self, stream, topic, **bounds):
        return plain(self.database.read_topic(stream, topic, **bounds))


def put_snapshot(owner, stream, version, topic, state):
    """In place of any that is there. The owner is a `Tables` or a `Diary`."""
    owner.database.drop_snapshots(stream, version)
    owner.snapshots.insert([StoredEvent(stream, version, topic, state)])


def snapshot(owner, stream, *, lte):
    return next(iter(plain(owner.snapshots.select(stream, lte=lte, desc=True, limit=1))), None)
