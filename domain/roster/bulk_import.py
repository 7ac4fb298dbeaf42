"""Taking in a file's heroes and vehicles: all of them in one entry, or none."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, suppress
from typing import ClassVar, TypeVar

from pydantic import Field

from domain.base.inputs import Command, Name
from domain.base.refusals import Conflict, Invalid
from domain.base.text import normalise, unknown
from domain.engine.context import Table, order
from domain.engine.events import Event
from domain.model.sheets import Sheet
from domain.roster.changes import once
from domain.roster.characters import CharacterEnlisted
from domain.roster.enlisting import Enlist, enlist, enlisted, particulars
from domain.roster.row_problems import RowProblems
from domain.roster.units import FormUnit, form_unit
from domain.roster.vehicles import AddVehicle, add_vehicle


class RosterImported(Event):
    """The sheets follow it, each as the event that would have created it alone."""

    afield: ClassVar[bool] = False
    format: str


class ListedHero(Enlist):
    """Its unit and its bonds may be given by id or by name."""

    row: int = 0


class ListedVehicle(AddVehicle):
    row: int = 0


class ImportRoster(Command):
    format: Name
    characters: list[ListedHero] = Field(default_factory=list)
    vehicles: list[ListedVehicle] = Field(default_factory=list)


Listed = TypeVar("Listed", ListedHero, ListedVehicle)
SPREADSHEETS = ("csv", "xlsx")  # Their rows have numbers that a person can see.


class _Lookup:
    """Finds the sheet that a file means, by its id or else by its name."""

    def __init__(self, sheets: Iterable[Sheet]) -> None:
        self.ids: dict[str, str] = {}
        self._named: dict[str, set[str]] = {}
        for sheet in sheets:
            self.add(sheet.id, sheet.id, sheet.name)

    def add(self, id: str, written: str | None, name: str) -> None:
        """`written` is the id as the file has it, which may not have been free."""
        self.ids[written or id] = id
        self._named.setdefault(normalise(name), set()).add(id)

    def find(self, text: str) -> str | None:
        if text in self.ids:
            return self.ids[text]
        named = self._named.get(normalise(text), set())
        if len(named) > 1:
            raise Invalid(
                "invalid",
                "More than one sheet is called {name}. Write its id instead: {ids}.",
                name=text,
                ids=", ".join(sorted(named)),
            )
        return next(iter(named), self.ids.get(text.lower()))


def nothing_to_import() -> Invalid:
    return Invalid("bad-roster", "The file has no hero or vehicle in it. Choose another.")


@order("roster", "gm")
def import_roster(table: Table, command: ImportRoster) -> list[Event]:
    if not command.characters and not command.vehicles:
        raise nothing_to_import()
    problems = RowProblems()
    events = take_in(table, command, problems)
    problems.require_none()
    return events


def take_in(table: Table, command: ImportRoster, problems: RowProblems) -> list[Event]:
    """The events of the rows that are sound. The others are noted."""

    def at(sheet: ListedHero | ListedVehicle) -> AbstractContextManager[None]:
        return problems.at(sheet.row, None if command.format in SPREADSHEETS else sheet.name)

    state = table.state
    heroes = list(_new(command.characters, state.characters, at))
    vehicles = list(_new(command.vehicles, state.vehicles, at))
    ids = _claim_ids(table, heroes)
    units = _Lookup(state.units.values())
    comrades = _Lookup([*state.characters.values(), *state.units.values()])
    events: list[Event] = [RosterImported(format=command.format)]
    for id, hero in zip(ids, heroes, strict=True):
        comrades.add(id, hero.id, hero.name)
        with at(hero):
            if hero.unit and not units.find(hero.unit):
                unit = FormUnit(name=hero.unit, side=hero.side or "allied")
                (formed,) = form_unit.decide(table, unit)
                for lookup in (units, comrades):
                    lookup.add(formed.creates() or "", None, hero.unit)
                events.append(formed)
    for id, hero in zip(ids, heroes, strict=True):
        if hero.row not in problems.rows:
            with at(hero):
                enlistment = _enlisted(table, hero, id, units, comrades)
                events += [enlistment, *particulars(state, hero, id)]
    for vehicle in vehicles:
        with at(vehicle):
            events += add_vehicle.decide(table, vehicle)
    return events


def take_in_apart(table: Table, command: ImportRoster, problems: RowProblems) -> list[Event]:
    """The same, for drafts: each sheet is decided by its own command, and may have a namesake."""
    events: list[Event] = []
    listed: list[ListedHero | ListedVehicle] = [*command.characters, *command.vehicles]
    for sheet in listed:
        with problems.at(sheet.row, None if command.format in SPREADSHEETS else sheet.name):
            opening = enlist if isinstance(sheet, ListedHero) else add_vehicle
            events += opening.decide(table, sheet.model_copy(update={"id": None}))
    return events


def _new(
    listed: Sequence[Listed],
    roster: Mapping[str, Sheet],
    at: Callable[[Listed], AbstractContextManager[None]],
) -> Iterator[Listed]:
    names = {normalise(sheet.name): sheet for sheet in roster.values()}
    ids: set[str | None] = set()
    namesakes: dict[str, str | None] = {}
    for sheet in listed:
        name = normalise(sheet.name)
        with at(sheet):
            if there := roster.get(sheet.id or "") or names.get(name):
                raise Conflict(
                    "already-on-roster",
                    "The roster already has {name}, with the id {id}. Leave this one out of the "
                    "file, or give it another name and id.",
                    name=there.name,
                    id=there.id,
                )
            # A roster may hold namesakes, so in its own export their ids tell them apart.
            if (sheet.id and sheet.id in ids) or (
                name in namesakes and not (sheet.id and namesakes[name])
            ):
                raise Invalid(
                    "listed-twice",
                    "The file has this name or id twice. Keep one, or tell them apart.",
                )
            ids.add(sheet.id)
            namesakes[name] = sheet.id
            yield sheet


def _claim_ids(table: Table, heroes: Sequence[ListedHero]) -> list[str]:
    """The file's own ids go first, so that no id made from a name takes one of them."""
    kept = set()
    for hero in heroes:
        with suppress(Conflict):
            if hero.id:
                kept.add(table.new_sheet_id(hero.id, hero.name, "hero"))
    return [
        h.id if h.id and h.id in kept else table.new_sheet_id(None, h.name, "hero") for h in heroes
    ]


def _enlisted(
    table: Table, hero: ListedHero, id: str, units: _Lookup, comrades: _Lookup
) -> CharacterEnlisted:
    def comrade(written: str) -> str:
        if (other := comrades.find(written)) is None:
            raise unknown("unknown-target", written, comrades.ids)
        return other

    bonds = once((comrade(written), count) for written, count in hero.bonds.items())
    unit = hero.unit and units.find(hero.unit)
    return enlisted(table, hero.model_copy(update={"unit": unit, "bonds": bonds}), id)
