"""Units and their Extras."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Annotated, ClassVar

from pydantic import Field

from domain.base.inputs import (
    MAX_EXTRAS,
    Amount,
    Command,
    DieText,
    Headcount,
    Name,
    Names,
    NewId,
    Stat,
)
from domain.base.refusals import Conflict, Invalid, Listed
from domain.base.text import unknown
from domain.engine.context import Table, addressed, order
from domain.engine.events import Event, SheetKinds
from domain.model.limits import MOST_NAMED_EXTRAS, MOST_TRAITS, require_room_on
from domain.model.sheets import ExtraStatus, Side, Unit
from domain.model.state import State
from domain.model.traits import parse_die, trait_key
from domain.model.values import Reason
from domain.roster.arms import Arms, arms
from domain.roster.changes import Changes, ListChanged, distinct, no_change, once
from domain.roster.characters import ConditionsChanged
from domain.roster.tracks import ExtrasCounted, ExtrasMoved, Targeted

NAMED_IN_REFUSAL = 20

Size = Annotated[int, Field(strict=True, ge=0, le=4)]
ExtraNames = Annotated[list[Name], Field(max_length=MAX_EXTRAS)]
Extras = Headcount | ExtraNames | dict[ExtraStatus, Headcount]


class UnitFormed(Event):
    afield: ClassVar[bool] = False
    id: str
    name: str
    side: Side
    unnamed: dict[ExtraStatus, int]
    names: tuple[str, ...]
    vigor: str
    size: int
    morale: int
    readiness: int
    supplies: int
    tags: tuple[str, ...]

    def touches(self) -> Iterable[str | None]:
        return (self.id,)

    def evolve(self, state: State, entry: int) -> None:
        state.units[self.id] = Unit(
            **self.model_dump(exclude={"names"}),
            born=entry,
            named=dict.fromkeys(self.names, "fit"),
            rattled=self.morale < 0,
        )

    def creates(self) -> str | None:
        return self.id

    def christens(self) -> tuple[str, str] | None:
        return self.id, self.name

    def typed(self) -> Iterable[str | None]:
        return (self.name, *self.names)

    def terms(self) -> Iterable[str | None]:
        return self.tags


class UnitChanged(Targeted):
    names_a: ClassVar[dict[str, SheetKinds]] = {"target": Unit}
    name: str | None = None
    side: Side | None = None
    vigor: str | None = None
    size: int | None = None

    def evolve(self, state: State, entry: int) -> None:
        state.change(self.target, **self.model_dump(exclude={"target"}, exclude_none=True))

    def christens(self) -> tuple[str, str] | None:
        return (self.target, self.name) if self.name else None

    def is_paperwork(self) -> bool:
        return not self.name


class UnitTraitsChanged(Targeted):
    """Only those that changed: None removes one."""

    names_a: ClassVar[dict[str, SheetKinds]] = {"target": Unit}
    traits: dict[str, str | None]

    def evolve(self, state: State, entry: int) -> None:
        traits = state.units[self.target].traits | self.traits
        state.change(self.target, traits={name: die for name, die in traits.items() if die})


class TagsChanged(ListChanged):
    field: ClassVar[str] = "tags"


class ExtrasNamed(ListChanged):
    """Extras with names join, fit, or leave the unit."""

    own_words: ClassVar[bool] = True

    def evolve(self, state: State, entry: int) -> None:
        named = state.units[self.target].named
        joined = named | {name: "fit" for name in self.gained if name not in named}
        state.change(self.target, named={n: s for n, s in joined.items() if n not in self.lost})


class ExtrasFated(Targeted):
    """Named Extras have a new status, whichever they had before."""

    names_a: ClassVar[dict[str, SheetKinds]] = {"target": Unit}
    fates: dict[str, ExtraStatus]

    def doubt(self, state: State) -> Reason | None:
        there = self.fates.keys() <= state.units[self.target].named.keys()
        return None if there else Reason("too_few_of_them", self.target)

    def evolve(self, state: State, entry: int) -> None:
        named = state.units[self.target].named
        state.change(self.target, named={n: self.fates.get(n, has) for n, has in named.items()})

    def typed(self) -> Iterable[str | None]:
        return self.fates

    def happenings(self) -> Iterable[str | None]:
        return self.fates.values()


class ExtrasRecovered(ExtrasMoved):
    """Wounded Extras are fit again."""

    def doubt(self, state: State) -> Reason | None:
        wounded = state.units[self.target].headcount("wounded")
        short = wounded < self.others + len(self.names)
        return Reason("too_few_of_them", self.target) if short else None

    def happenings(self) -> Iterable[str | None]:
        return ()


class FormUnit(Arms, Command):
    id: NewId | None = None
    name: Name
    side: Side = "allied"
    extras: Extras = 0
    """A count, a list of names, or counts by status."""
    vigor: DieText = "d6"
    size: Size = 1
    """0 team, 1 squad, 2 platoon, 3 company, 4 battalion."""
    morale: Stat = 0
    readiness: Amount = 3
    supplies: Amount = 3
    tags: Names = Field(default_factory=list)
    traits: Annotated[dict[Name, DieText], Field(max_length=MOST_TRAITS)] = Field(
        default_factory=dict
    )
    """Those of each of its Extras."""


class ChangeUnit(Arms, Changes):
    name: Name | None = None
    side: Side | None = None
    extras: Extras | None = None
    """How many are fit now, or the names of all the living, or counts by status."""
    fates: Annotated[dict[Name, ExtraStatus | None], Field(max_length=MAX_EXTRAS)] = Field(
        default_factory=dict
    )
    """The new status of named Extras; null for one who leaves. `extras` is applied after it."""
    vigor: DieText | None = None
    size: Size | None = None
    tags: Names | None = None
    conditions: Names | None = None
    traits: Annotated[dict[Name, DieText | None], Field(max_length=MOST_TRAITS)] = Field(
        default_factory=dict
    )
    """Only those that change; null removes one."""


class Recover(Command):
    count: Annotated[Headcount, Field(ge=1)] | None = None
    """All the wounded, if neither this nor `names` is given."""
    names: ExtraNames = Field(default_factory=list)


def _names(names: Sequence[str]) -> tuple[str, ...]:
    if len(distinct(names)) < len(names):
        raise Invalid("invalid", "Two Extras have the same name. Tell them apart.").about("extras")
    return tuple(names)


def _counts(extras: int | dict[ExtraStatus, int]) -> dict[ExtraStatus, int]:
    return {"fit": extras} if isinstance(extras, int) else extras


def among(names: Sequence[str], there: Sequence[str]) -> tuple[str, ...]:
    for name in names:
        if name not in there:
            raise unknown("unknown-name", name, there)
    return _names(names)


def detail(
    unit: Unit, status: ExtraStatus, names: Sequence[str], count: int | None
) -> tuple[tuple[str, ...], int, int]:
    """Those named, how many are asked for (all, if neither is said), and how many there are."""
    named, there = among(names, unit.names(status)), unit.headcount(status)
    return named, max(count or 0, len(named)) or there, there


def require_nameless(table: Table, unit: Unit, status: ExtraStatus, by: int) -> None:
    """A count is changed only where it is plain that no Extra with a name is meant."""
    if -by > unit.unnamed.get(status, 0):
        raise Conflict(
            "names-needed",
            "That count touches Extras of {name} who have names: {names}. Say who, with `fates`.",
            name=unit.name,
            names=Listed(unit.names(status)[:NAMED_IN_REFUSAL]),
        )
    others = [name for name, has in unit.named.items() if has not in (status, "dead")]
    nameless = sum(count for has, count in unit.unnamed.items() if has != "dead")
    if by > 0 and status != "fit" and others and not nameless:
        table.manners(
            Conflict(
                "names-needed",
                "Every living Extra of {name} has a name, and this would add one who has none. "
                "Say who is meant, with `fates`, or have the GM force it.",
                name=unit.name,
            )
        )


def _fated(unit: Unit, fates: Mapping[str, ExtraStatus | None]) -> list[Event]:
    if strangers := [name for name in fates if name not in unit.named]:
        raise unknown("unknown-name", strangers[0], unit.named).about("fates")
    met = {name: fate for name, fate in fates.items() if fate and fate != unit.named[name]}
    staying = [name for name in unit.named if fates.get(name, "stays")]
    left = ExtrasNamed.towards(unit.id, list(unit.named), staying)
    return [ExtrasFated(target=unit.id, fates=met), *left] if met else left


def _mustered(table: Table, unit: Unit, extras: Extras | None) -> list[Event]:
    events: list[Event] = []
    if isinstance(extras, list):
        # The dead stay on the roll, listed or not.
        wanted = [*unit.names("dead"), *_names(extras)]
        require_room_on(unit, "extras", len(unit.named), len(set(wanted)), MOST_NAMED_EXTRAS)
        events += [
            ExtrasCounted(target=unit.id, status=status, by=-count)
            for status, count in unit.unnamed.items()
            if count and status != "dead"
        ]
        events += ExtrasNamed.towards(unit.id, list(unit.named), wanted)
    elif extras is not None:
        for status, count in _counts(extras).items():
            if by := count - unit.headcount(status):
                require_nameless(table, unit, status, by)
                events.append(ExtrasCounted(target=unit.id, status=status, by=by))
    return events


def _dice(command: FormUnit | ChangeUnit) -> tuple[str | None, dict[str, str | None]]:
    """Its Vigor, which may be given among the traits too, and its other traits."""
    given = [(trait_key(name), die) for name, die in command.traits.items()]
    if "vigor" in command.model_fields_set and command.vigor is not None:
        given.append(("vigor", command.vigor))
    traits = once((name, None if die is None else str(parse_die(die))) for name, die in given)
    return traits.pop("vigor", None), traits


def _trained(
    state: State, command: FormUnit | ChangeUnit, id: str, traits: Mapping[str, str | None]
) -> list[Event]:
    unit = state.units.get(id)
    held = unit.traits if unit else {}
    changed = {name: die for name, die in traits.items() if die != held.get(name)}
    wanted = {name: die for name, die in (held | changed).items() if die}
    if unit:
        require_room_on(unit, "traits", len(held), len(wanted), MOST_TRAITS)
    armed = arms(state, command, id, wanted)
    return [UnitTraitsChanged(target=id, traits=changed), *armed] if changed else armed


@order("unit", "gm")
def form_unit(table: Table, command: FormUnit) -> list[Event]:
    extras, (vigor, traits) = command.extras, _dice(command)
    formed = UnitFormed(
        **command.model_dump(include={"name", "side", "size", "morale", "readiness", "supplies"}),
        id=table.new_sheet_id(command.id, command.name, "unit"),
        unnamed={} if isinstance(extras, list) else _counts(extras),
        names=_names(extras) if isinstance(extras, list) else (),
        vigor=vigor or str(command.vigor),
        tags=distinct(command.tags),
    )
    return [formed, *_trained(table.state, command, formed.id, traits)]


@order("change", "gm")
def change_unit(table: Table, command: ChangeUnit, id: str) -> list[Event]:
    unit = addressed(table.state.units, id)
    given = command.model_dump(include={"name", "side", "size"}, exclude_none=True)
    vigor, traits = _dice(command)
    if vigor:
        given["vigor"] = vigor
    changed = UnitChanged(target=id, **{k: v for k, v in given.items() if v != getattr(unit, k)})
    events = [
        *TagsChanged.towards(id, unit.tags, command.tags),
        *ConditionsChanged.giving(table.state, unit, command.conditions),
        *_trained(table.state, command, id, traits),
    ]
    after = State(units={id: unit})
    for event in _fated(unit, command.fates):
        event.evolve(after, table.number)
        events.append(event)
    events += _mustered(table, after.units[id], command.extras)
    if not events and changed == UnitChanged(target=id):
        raise no_change()
    return [changed, *events]


@order("recovery", "gm")
def recover(table: Table, command: Recover, id: str) -> list[Event]:
    unit = addressed(table.state.units, id)
    names, count, wounded = detail(unit, "wounded", command.names, command.count)
    if not 0 < count <= wounded:
        raise Conflict(
            "nothing-to-heal",
            "Wounded Extras in {name}: {wounded}. No more than that can recover.",
            name=unit.name,
            wounded=wounded,
        ).about("count")
    others = count - len(names)
    return [ExtrasRecovered(target=id, was="wounded", now="fit", others=others, names=names)]
