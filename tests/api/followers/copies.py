"""What follows a campaign at a distance: its reports, and a copy kept by `changed_since`."""

from api.followers.report_schema import TABLES
from api.followers.reports import catch_up
from projections import awards, missions, rolls, search, sheets, track_history
from projections.base.translator import ENGLISH
from projections.since import Since
from store.reports.connect import beside, open_reports
from tests.api.followers.tables import listed, reported

ALL = 100_000
SYNCED = {
    "entries": ("number", lambda r, **more: search.entries(r, ENGLISH, ALL, None, **more)),
    "rolls": ("entry", lambda r, **more: rolls.rolls(r, ALL, None, **more)),
    "missions": ("entry", lambda r, **more: missions.missions(r, ENGLISH, ALL, None, **more)),
    "awards": ("entry", lambda r, **more: awards.awards(r, ALL, None, **more)),
}
OTHERS = {
    "characters": sheets.characters,
    "vehicles": sheets.vehicles,
    "units": sheets.units,
    "changes": track_history.changes,
}


def by_key(rows, key):
    found = {}
    for row in rows:
        found.setdefault(row[key], []).append(row)
    return found


class Copies:
    def __init__(self, diary):
        self._diary, self._url = diary, beside(diary.url)
        self._reports = open_reports(self._url, TABLES)
        self._head, self._held = 0, {name: {} for name in SYNCED}

    def close(self):
        self._reports.close()

    def assert_in_step(self, view):
        lists = {name: read(view, ALL, None)["items"] for name, read in OTHERS.items()}
        since = Since(view, self._head)
        for name, (key, read) in SYNCED.items():
            held, lists[name] = self._held[name], read(view)["items"]
            for number, rows in by_key(read(view, changed_since=since)["items"], key).items():
                assert rows != held.get(number), f"{name} #{number} came, and had not changed"
                held[number] = rows
                if name == "missions" and rows[0]["status"] == "struck":
                    del held[number]
            assert held == by_key(lists[name], key), name
        self._head = view.head

        with self._reports.writing() as writer:
            catch_up(self._diary, writer, view.id)
        assert reported(self._url, view.id) == listed(sheets.campaign(view), lists.get)
