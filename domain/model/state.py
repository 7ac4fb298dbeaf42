"""What a campaign holds at one moment: the roster and what is still open, never the history.

Sheets are immutable and a `State` is a few dictionaries of them. A fold changes its own copy in
place, which keeps replay fast; a state that has been handed out is never changed again.
"""

from collections.abc import Container
from dataclasses import dataclass, field
from typing import Any, Literal, TypeVar

from domain.base.text import normalise
from domain.model.armies import Army, Rank
from domain.model.built_in import ADDITIONS
from domain.model.definitions import Ending
from domain.model.play import (
    Attack,
    Choice,
    Deed,
    Engagement,
    Mission,
    OpenRoll,
    Round,
)
from domain.model.rulebook import NO_RULES_OF_ITS_OWN, Rulebook
from domain.model.sheets import (
    Character,
    Seat,
    Sheet,
    Unit,
    Vehicle,
)

Edition = Literal["deluxe", "adventure"]
TableDice = Literal["everyone", "gm"]
TurnOrder = Literal["cards", "free"]

Altered = TypeVar("Altered", Character, Vehicle, Unit, Mission)

_PLACES = {
    kind: {name: place for place, name in enumerate(kind._fields)}
    for kind in (Character, Vehicle, Unit, Mission)
}


def _altered(record: Altered, fields: dict[str, Any]) -> Altered:
    """What `_replace` gives, without looking up every field that stays: a fold does little else."""
    kind, values = type(record), list(record)
    places = _PLACES[kind]
    for name in fields:
        values[places[name]] = fields[name]
    return tuple.__new__(kind, values)


_NO_ARMY_YET = Army(ranks=(Rank(name="Private"),))  # The founding entry holds the real one.


@dataclass(slots=True)
class State:
    name: str = ""
    edition: Edition = "deluxe"
    army: Army = _NO_ARMY_YET
    table_dice: TableDice = "gm"
    engagement: Engagement | None = None
    characters: dict[str, Character] = field(default_factory=dict)
    vehicles: dict[str, Vehicle] = field(default_factory=dict)
    units: dict[str, Unit] = field(default_factory=dict)
    missions: dict[str, Mission] = field(default_factory=dict)
    rolls: dict[str, OpenRoll] = field(default_factory=dict)
    deeds: dict[int, Deed] = field(default_factory=dict)  # Unsettled, by the turn's entry.
    choices: dict[int, Choice] = field(default_factory=dict)  # By the move's entry.
    turn_order: TurnOrder = "cards"
    attacks: dict[str, tuple[Attack, ...]] = field(
        default_factory=dict
    )  # By fighter, oldest first.
    night: int = 0  # The entry that started the latest game night.
    closed: int = 0  # The entry that closed the campaign, while it is closed.
    sequel_of: str | None = None  # The id of the campaign that this one goes on from.
    id: str = ""  # The campaign's, which stands for it wherever a track's holder is named.
    rulebook: Rulebook = NO_RULES_OF_ITS_OWN
    tracks: dict[str, int] = field(default_factory=dict)  # Like a sheet's.

    def copy(self) -> "State":
        return State(
            self.name, self.edition, self.army, self.table_dice, self.engagement,
            self.characters.copy(), self.vehicles.copy(), self.units.copy(), self.missions.copy(),
            self.rolls.copy(), self.deeds.copy(), self.choices.copy(), self.turn_order,
            self.attacks.copy(), self.night, self.closed, self.sequel_of, self.id, self.rulebook,
            self.tracks,
        )  # fmt: skip

    @property
    def party(self) -> dict[str, Character]:
        """The characters who are not the enemy's."""
        return {id: hero for id, hero in self.characters.items() if hero.side == "allied"}

    @property
    def party_deeds(self) -> dict[int, Deed]:
        """Those that can be settled: one who has gone over to the enemy gets no award."""
        deeds = sorted(self.deeds.items())
        return {n: deed for n, deed in deeds if self.characters[deed.character].side == "allied"}

    def find(self, id: str | None) -> Sheet | None:
        if id is None:
            return None
        return self.characters.get(id) or self.vehicles.get(id) or self.units.get(id)

    def sheet(self, id: str) -> Sheet:
        return self.find(id) or self.units[id]

    def called(self, text: str) -> Sheet | None:
        """The sheet with that id, or else the only one of that name."""
        if sheet := self.find(text):
            return sheet
        wanted = normalise(text)
        alike = [
            s for s in self.sheets().values() if wanted in (normalise(s.id), normalise(s.name))
        ]
        return alike[0] if len(alike) == 1 else None

    def sheets(self) -> dict[str, Sheet]:
        return {**self.characters, **self.vehicles, **self.units}

    def wounded(self, id: str) -> Character | Vehicle:
        """A sheet of either kind that has a wound track."""
        return self.characters.get(id) or self.vehicles[id]

    def trooper(self, id: str) -> Character | Unit:
        """A sheet of either kind that has traits and conditions."""
        return self.characters.get(id) or self.units[id]

    def change(self, id: str, /, **fields: Any) -> None:
        if hero := self.characters.get(id):
            self.characters[id] = _altered(hero, fields)
        elif vehicle := self.vehicles.get(id):
            self.vehicles[id] = _altered(vehicle, fields)
        else:
            self.units[id] = _altered(self.units[id], fields)

    def change_mission(self, id: str, /, **fields: Any) -> None:
        self.missions[id] = _altered(self.missions[id], fields)

    @property
    def round(self) -> Round | None:
        return self.engagement.round if self.engagement else None

    def set_round(self, round: Round) -> None:
        if self.engagement:
            self.engagement = self.engagement._replace(round=round)

    def note_acting(self, fighter: str) -> None:
        """That ends the turn of whoever acted before, and any hold of this fighter's."""
        if (round := self.round) and round.waning and round.acting not in (None, fighter):
            self.end_turns([round.acted[-1]])
        if round := self.round:
            others = (id for id in round.acted if id != fighter)
            holding = round.holding and tuple(id for id in round.holding if id != fighter)
            self.set_round(round._replace(acted=(*others, fighter), holding=holding))

    def end_turns(self, fighters: Container[str]) -> None:
        """Lift the conditions that were waning for them."""
        if round := self.round:
            for id, lost in round.waning:
                if id in fighters and (sheet := self.characters.get(id) or self.units.get(id)):
                    self.change(id, conditions=tuple(n for n in sheet.conditions if n != lost))
            waning = tuple(each for each in round.waning if each[0] not in fighters)
            self.set_round(round._replace(waning=waning))

    def card_of(self, fighter: str) -> str | None:
        """In this round. A crew can share their vehicle's, and an Extra their unit's."""
        if not (round := self.round):
            return None
        held = {hand.fighter: hand.card for hand in round.hands}
        if fighter in held or not (hero := self.characters.get(fighter)):
            return held.get(fighter)
        seat, unit = self.seat_of(hero), None if hero.wild_card else hero.posting
        return held.get(seat[0] if seat else "") or held.get(unit or "")

    def occasion_of(self, fighter: str, mission: str | None = None) -> int:
        """The entry that opened the mission or engagement that a roll or hit now belongs to.

        A turn belongs to its `mission`, and anything else to the open engagement, or failing that
        to the mission that the fighter is on. Outside all of these the answer is 0.
        """
        if mission:
            return self.missions[mission].born
        if self.engagement:
            return self.engagement.born
        return max((m.born for m in self.missions.values() if fighter in m.heroes), default=0)

    def troops(self) -> list[Character | Unit]:
        """The sheets that can have conditions."""
        return [*self.characters.values(), *self.units.values()]

    def conditions_ending(self, *endings: Ending) -> tuple[str, ...]:
        """By their ids, and also as any sheet has them written."""
        book, held = self.rulebook, (name for sheet in self.troops() for name in sheet.conditions)
        ids = (id for id in book.all_conditions if id in book.conditions or id not in ADDITIONS)
        return tuple(dict.fromkeys(book.ending_with((*ids, *held), *endings)))

    def lift(self, conditions: tuple[str, ...]) -> None:
        for sheet in self.troops():
            if sheet.conditions:
                kept = tuple(name for name in sheet.conditions if name not in conditions)
                self.change(sheet.id, conditions=kept)

    def end_rerolls(self, hero: str) -> None:
        self.rolls.pop(hero, None)
        if made := self.attacks.get(hero):
            self.change_attack(hero, made[-1].entry, final=True)

    def attack(self, fighter: str, entry: int) -> Attack | None:
        return next((each for each in self.attacks.get(fighter, ()) if each.entry == entry), None)

    def change_attack(self, fighter: str, entry: int, /, **fields: Any) -> None:
        made = self.attacks[fighter]
        self.attacks[fighter] = tuple(a._replace(**fields) if a.entry == entry else a for a in made)

    def crew_of(self, vehicle: Vehicle) -> dict[str, Seat]:
        """Whoever has a fate, or is absent, has left their seat."""
        return {id: seat for id, seat in vehicle.crew.items() if not self.characters[id].fate}

    def seat_of(self, hero: Character) -> tuple[str, Seat] | None:
        for vehicle in self.vehicles.values():
            if hero.id in vehicle.crew and not (vehicle.destroyed or hero.fate):
                return vehicle.id, vehicle.crew[hero.id]
        return None

    def seniors(self, heroes: tuple[str, ...]) -> list[str]:
        """Those of the highest rank among `heroes`."""
        standing = {id: self.army.seniority(self.characters[id].rank) for id in heroes}
        highest = max(standing.values(), default=0)
        return [id for id in heroes if standing[id] == highest]
