"""What follows a campaign at a distance: its reports, and a copy kept by `changed_since`."""

from api.followers.report_schema import TABLES
from api.followers.reports import catch_up
from projections import awards
from projections.base.translator import ENGLISH
from projections.dice import rolls
from projections.log.since import Since
from projections.missions import missions
from projections.roster import sheets, track_history
from projections.search import search
from store.reports.connect import beside, open_reports
from tests.api.followers.tables import listed, reported

ALL = 100_000
SYNCED = {
    "entries": ("number", lambda r, **more: search.entries(r, ENGLISH, ALL, None, **more)),
    "rolls": ("entry", lambda r, **more: rolls.rolls(r, ALL, None, **more)),
    "missions": ("entry", lambda r, **more: missions.missions(r, ENGLISH, ALL, None, **more)),
    "awards": ("entry", lambda r, **more: awards.awards(r, ALL, None, **more)),
}
FILTERS = ({"status": "standing"}, {"status": "struck"}, {"night": 1}, {"q": "wound"})
FILTERED_EVERY = 20  # Entries. After each one, random play would take a third longer.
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


def numbers_of(view, **wishes):
    return [row["number"] for row in search.entries(view, ENGLISH, ALL, None, **wishes)["items"]]


class Copies:
    def __init__(self, diary):
        self._diary, self._url = diary, beside(diary.url)
        self._reports = open_reports(self._url, TABLES)
        self._head, self._held = 0, {name: {} for name in SYNCED}
        self._filtered_head, self._filtered = 0, [({}, each) for each in FILTERS]

    def close(self):
        self._reports.close()

    def assert_in_step(self, view):
        lists = {name: read(view, ALL, None)["items"] for name, read in OTHERS.items()}
        since = Since(view, self._head)
        for name, (key, read) in SYNCED.items():
            held, lists[name] = self._held[name], read(view)["items"]
            for number, rows in by_key(read(view, changed_since=since)["items"], key).items():
                changed = rows != held.get(number) or since.blanked
                assert changed, f"{name} #{number} came, and had not changed"
                held[number] = rows
                if name == "missions" and rows[0]["status"] == "struck":
                    del held[number]
                elif name == "awards" and rows[0]["status"] != view.docket.status(
                    number, view.head
                ):
                    del held[number]  # Each medal that it carried over has been given its history.
            assert held == by_key(lists[name], key), name
        if view.head >= self._filtered_head + FILTERED_EVERY:
            self._assert_filtered_in_step(view)
        self._head = view.head

        with self._reports.writing() as writer:
            catch_up(self._diary, writer, view.id)

        def items(name, **side):
            return OTHERS[name](view, ALL, None, **side)["items"] if side else lists[name]

        assert reported(self._url, view.id) == listed(sheets.campaign(view), items)

    def _assert_filtered_in_step(self, view):
        since, self._filtered_head = Since(view, self._filtered_head), view.head
        for held, wishes in self._filtered:
            answer = search.entries(view, ENGLISH, ALL, None, changed_since=since, **wishes)
            held.update(by_key(answer["items"], "number"))
            for number in answer["left"]:
                del held[number]
            assert all(rows == self._held["entries"][n] for n, rows in held.items()), wishes
            assert sorted(held) == numbers_of(view, **wishes), wishes
