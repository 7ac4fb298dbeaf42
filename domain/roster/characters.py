"""The events of a hero's sheet: joining the roster, and each change but to tracks and awards."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any, ClassVar

from pydantic import Field

from domain.base.text import normalise
from domain.engine.events import Event, Heading, SheetKinds
from domain.model.sheets import (
    Character,
    Fate,
    Injury,
    InjuryKind,
    Unit,
)
from domain.model.state import State
from domain.model.tracks import get_up
from domain.model.traits import trait_term
from domain.roster.changes import ListChanged
from domain.roster.tracks import Targeted


class CharacterEnlisted(Event):
    afield: ClassVar[bool] = False
    id: str
    name: str
    rank: str
    traits: dict[str, str]
    edges: tuple[str, ...]
    stats: dict[str, int]
    bonds: dict[str, int]
    unit: str | None
    bennies: int
    starting_bennies: int
    wounds: int
    fatigue: int
    supplies: int
    full_supplies: int
    power_points: int
    full_power_points: int
    damage_dice: int
    wounding_on: int
    conditions: tuple[str, ...]
    injuries: tuple[str, ...]
    medals: tuple[str, ...]
    fate: Fate | None

    def touches(self) -> Iterable[str | None]:
        return (self.id, self.unit, *self.bonds)

    def evolve(self, state: State, entry: int) -> None:
        injuries = tuple(Injury(name, "lasting", entry) for name in self.injuries)
        fields: dict[str, Any] = vars(self) | {"born": entry, "injuries": injuries}
        state.characters[self.id] = Character(**fields, untold=self.medals)

    def creates(self) -> str | None:
        return self.id

    def christens(self) -> tuple[str, str] | None:
        return self.id, self.name

    def terms(self) -> Iterable[str | None]:
        return (self.rank, *self.medals, *self.edges, *self.conditions, *self.injuries)

    def filed_under(self) -> Heading | None:
        return "award" if self.medals else None

    def unsound(self, state: State) -> Iterable[str]:
        if state.army.seniority(self.rank) < 0:
            yield "rank"
        if not {medal.name for medal in state.army.medals} >= set(self.medals):
            yield "medals"


class HeroBrought(Event):
    """The GM has accepted a player's hero. The entry's words are the player's, who typed them."""

    comes_after: ClassVar[type[Event] | None] = CharacterEnlisted
    afield: ClassVar[bool] = False
    member: str


class CharacterChanged(Targeted):
    """Only what changed: a trait of None or a bond of 0 is removed."""

    names_a: ClassVar[dict[str, SheetKinds]] = {"target": Character}
    name: str | None = None
    starting_bennies: int | None = None
    full_supplies: int | None = None
    full_power_points: int | None = None
    damage_dice: int | None = None
    wounding_on: int | None = None
    traits: dict[str, str | None] = Field(default_factory=dict)
    stats: dict[str, int] = Field(default_factory=dict)
    bonds: dict[str, int] = Field(default_factory=dict)

    def touches(self) -> Iterable[str | None]:
        return (self.target, *self.bonds)

    def evolve(self, state: State, entry: int) -> None:
        hero = state.characters[self.target]
        state.change(
            hero.id,
            **self.model_dump(exclude={"target", "traits", "stats", "bonds"}, exclude_none=True),
            traits={name: die for name, die in (hero.traits | self.traits).items() if die},
            stats=hero.stats | self.stats,
            bonds={other: count for other, count in (hero.bonds | self.bonds).items() if count},
        )
        if not hero.wild_card:
            state.change(hero.id, starting_bennies=0)

    def christens(self) -> tuple[str, str] | None:
        return (self.target, self.name) if self.name else None

    def terms(self) -> Iterable[str | None]:
        return map(trait_term, self.traits)

    def is_paperwork(self) -> bool:
        return not (self.name or self.traits)  # A new name or a better die is news.


class WildCardSet(Targeted):
    """Everyone joins as a Wild Card, unless this follows."""

    wild_card: bool
    bennies: int = 0  # Both now and at the start of a night.

    def at_stake(self) -> Iterable[str | None]:
        return (self.target,)

    def evolve(self, state: State, entry: int) -> None:
        held = self.bennies
        state.change(self.target, wild_card=self.wild_card, bennies=held, starting_bennies=held)
        get_up(state, self.target)


class EdgesChanged(ListChanged):
    field: ClassVar[str] = "edges"


class ConditionsChanged(ListChanged):
    field: ClassVar[str] = "conditions"

    def evolve(self, state: State, entry: int) -> None:
        """One that is given anew lasts anew. Being Shaken or Stunned ends a hold."""
        super().evolve(state, entry)
        if (round := state.round) and (round.waning or round.holding):
            id, changed = self.target, {*self.gained, *self.lost}
            waning = tuple(each for each in round.waning if each[0] != id or each[1] not in changed)
            if id in round.holding and ("shaken" in self.gained or "stunned" in self.gained):
                holding = tuple(other for other in round.holding if other != id)
                round = round._replace(holding=holding)
            state.set_round(round._replace(waning=waning))

    @classmethod
    def giving(
        cls, state: State, sheet: Character | Unit, wanted: Iterable[str] | None
    ) -> list[Event]:
        """One that the sheet has already, in whatever language, stays as it is written."""
        if wanted is None:
            return []
        held, meant = sheet.conditions, state.rulebook.condition_id
        written = {meant(name): name for name in held}
        names = (text if text in held else meant(text) for text in wanted)
        return cls.towards(sheet.id, held, (n if n in held else written.get(n, n) for n in names))

    def happenings(self) -> Iterable[str | None]:
        return ("shaken",) if "shaken" in (*self.gained, *self.lost) else ()


class InjuriesChanged(ListChanged):
    kind: InjuryKind = "lasting"
    roll: int | None = None  # The roll whose reroll this comes of.
    singly: bool = False  # Each name in `lost` is one injury, the latest, and not all of that name.

    @classmethod
    def towards(cls, target: str, held: Sequence[str], wanted: Iterable[str] | None) -> list[Event]:
        """A hero can have two injuries of one name, so the lists are compared by their counts."""
        written = {normalise(name): name for name in held}  # One may come back in another case.
        names = (n if n in held else written.get(normalise(n), n) for n in wanted or ())
        before, after = Counter(held), Counter(held if wanted is None else names)
        gained, lost = tuple((after - before).elements()), tuple((before - after).elements())
        changed = cls(target=target, gained=gained, lost=lost, singly=bool(lost))
        return [changed] if gained or lost else []

    def evolve(self, state: State, entry: int) -> None:
        kept = list(state.characters[self.target].injuries)
        for name in self.lost:
            alike = [place for place, injury in enumerate(kept) if injury.name == name]
            for place in alike[-1:] if self.singly else reversed(alike):
                del kept[place]
        gained = [Injury(name, self.kind, self.roll or entry) for name in self.gained]
        state.change(self.target, injuries=(*kept, *gained))


class Transferred(Targeted):
    names_a: ClassVar[dict[str, SheetKinds]] = {"target": Character}
    unit: str | None

    def touches(self) -> Iterable[str | None]:
        return (self.target, self.unit)

    def evolve(self, state: State, entry: int) -> None:
        state.change(self.target, unit=self.unit)
