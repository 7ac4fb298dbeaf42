"""The rows of the report tables, made by the code of the HTTP lists, and their updates."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from typing import Any, NamedTuple

from domain.engine.entries import Entry
from projections.awards import Award, awards_in
from projections.base.paging import Page, batches
from projections.base.reading import Reading, is_struck, name_of
from projections.base.sides import side_of
from projections.base.translator import ENGLISH
from projections.dice.rolls import RollMade, roll_made
from projections.indexes.index import bearing, index_of
from projections.indexes.roll_book import is_roll
from projections.log import occasions
from projections.log.chronology import Chronology
from projections.log.since import Since
from projections.missions import missions
from projections.missions.missions import MissionHistory, TurnTaken
from projections.roster import sheets, track_history
from projections.roster.track_history import TrackChange

Fields = Mapping[str, Any]


class TurnRow(TurnTaken):
    mission: str


class ReportedList(NamedTuple):
    item: type
    key: tuple[str, ...]  # Within a campaign.
    unique: bool = True


REPORTS = {
    "campaigns": ReportedList(sheets.Campaign, ()),
    "characters": ReportedList(sheets.CharacterSheet, ("id",)),
    "vehicles": ReportedList(sheets.VehicleSheet, ("id",)),
    "units": ReportedList(sheets.UnitSheet, ("id",)),
    "missions": ReportedList(MissionHistory, ("id",)),
    "turns": ReportedList(TurnRow, ("mission", "entry")),
    "rolls": ReportedList(RollMade, ("entry",)),
    "changes": ReportedList(TrackChange, ("entry", "target", "track")),
    "awards": ReportedList(Award, ("entry",), unique=False),  # A hero may bring two of one medal.
    "enemy_characters": ReportedList(sheets.CharacterSheet, ("id",)),
    "enemy_vehicles": ReportedList(sheets.VehicleSheet, ("id",)),
}
_ROSTER: dict[str, Callable[[Reading, int, None], Page[Any]]] = {
    "characters": sheets.characters,
    "vehicles": sheets.vehicles,
    "units": sheets.units,
    "enemy_characters": partial(sheets.characters, side="enemy"),
    "enemy_vehicles": partial(sheets.vehicles, side="enemy"),
}
_ALL = 10**9
_MISSIONS_AT_A_TIME = 20


class Add(NamedTuple):
    table: str
    row: Fields


class Remove(NamedTuple):
    table: str
    where: Fields


class Update(NamedTuple):
    table: str
    values: Fields
    where: Fields


Edit = Add | Remove | Update


def edits(r: Reading, reflected: int) -> Iterator[Edit]:
    """From the rows as of an earlier entry, or from none at 0. No edit is of a row just added."""
    since = Since(r, reflected)
    yield Remove("campaigns", {})
    yield Add("campaigns", sheets.campaign(r))
    yield from _roster(since)
    chronology = Chronology(r)
    yield from _older_entries(since, chronology)
    for entry in r.entries(reflected + 1, r.head):
        yield from _rows_of(r, entry, chronology)
    for places in batches(index_of(r).tracks.all.places(r.head, reflected)):
        yield from (Add("changes", change) for change in track_history.rows(r, places))
    if not reflected:
        yield from _missions(r, (o.id for o in occasions.standing(r) if o.kind == "mission"))
    elif ids := since.missions():
        yield from (Remove("missions", {"id": id}) for id in ids)
        yield from (Remove("turns", {"mission": id}) for id in ids)
        yield from _missions(r, ids)


def _roster(since: Since) -> Iterator[Edit]:
    for table, listed in _ROSTER.items():
        was, now = (
            {row["id"]: row for row in listed(r, _ALL, None)["items"]} if r else {}
            for r in (since.then, since.now)
        )
        yield from (Remove(table, {"id": id}) for id, row in was.items() if now.get(id) != row)
        yield from (Add(table, row) for id, row in now.items() if was.get(id) != row)


def _older_entries(since: Since, chronology: Chronology) -> Iterator[Edit]:
    r = since.now
    if since.then and since.then.state.name != r.state.name:
        yield Update("changes", {"target_name": r.state.name}, {"target": r.id})
    for id in since.renamed:
        yield Update("changes", {"target_name": name_of(r, id)}, {"target": id})
    for id in since.turned:
        yield Update("changes", {"side": side_of(r, id)}, {"target": id})
    for number in since.contested:
        yield Update("changes", {"status": r.docket.status(number, r.head)}, {"entry": number})
    for batch in batches(sorted(since.touched)):
        for entry in r.pick(batch):
            if table := _table_of(entry):
                yield Remove(table, {"entry": entry.number})
                yield from _rows_of(r, entry, chronology)


def _table_of(entry: Entry) -> str | None:
    if is_roll(entry):
        return "rolls"
    return "awards" if any(event.filed_under() == "award" for event in entry.events) else None


def _rows_of(r: Reading, entry: Entry, chronology: Chronology) -> Iterator[Add]:
    if (table := _table_of(entry)) == "rolls":
        yield Add("rolls", roll_made(r, entry))
    elif table:
        yield from (Add("awards", award) for award in awards_in(r, entry, chronology))


def _missions(r: Reading, ids: Iterable[str]) -> Iterator[Add]:
    entries = (list(bearing(r, ("mission", id))) for id in ids)
    fights = missions.fights_reported(r)
    standing = (each for each in entries if not (is_struck(r, each[0]) or each[0] in fights))
    for batch in batches(standing, _MISSIONS_AT_A_TIME):
        for history in missions.histories(r, batch, ENGLISH):
            yield Add("missions", history)
            yield from (Add("turns", {**t, "mission": history["id"]}) for t in history["turns"])
