"""What a sheet takes into a fight: its side, its weapons, and its armour, Parry and Toughness."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Annotated, Any, Literal

from pydantic import Field

from domain.base.inputs import DieText, Form, Name, Shots
from domain.base.refusals import Conflict, Invalid
from domain.base.text import Vocabulary, known
from domain.engine.events import Event
from domain.model.definitions import Plus
from domain.model.limits import MOST_WEAPONS
from domain.model.rulebook import in_force
from domain.model.sheets import Character, Sheet, Side
from domain.model.state import State
from domain.model.traits import find_trait, parse_die
from domain.model.values import Reason, Spending, Weapon
from domain.model.weapons import parse_damage
from domain.roster.changes import distinct
from domain.roster.tracks import Targeted

Defence = Annotated[int, Field(strict=True, ge=0, le=200)]
DefenceName = Literal["armor", "fixed_parry", "fixed_toughness"]
_GIVEN_AS: dict[DefenceName, str] = {
    "armor": "armor",
    "fixed_parry": "parry",
    "fixed_toughness": "toughness",
}


class SideTaken(Targeted):
    """A character or a vehicle joins as an ally, unless this follows."""

    side: Side

    def evolve(self, state: State, entry: int) -> None:
        state.change(self.target, side=self.side)

    @classmethod
    def towards(cls, target: str, held: Side, wanted: Side | None) -> list[Event]:
        return [] if wanted is None or wanted == held else [cls(target=target, side=wanted)]


class DefencesSet(Targeted):
    """Only what changed. A Parry or Toughness of None follows from the traits again."""

    defences: dict[DefenceName, int | None]

    def evolve(self, state: State, entry: int) -> None:
        fields: Any = self.defences
        state.change(self.target, **fields)

    def is_paperwork(self) -> bool:
        return True


class WeaponsChanged(Targeted):
    """One that is gained takes the place of its namesake."""

    weapons: tuple[Weapon, ...] = ()
    lost: tuple[str, ...] = ()
    order: tuple[str, ...] = ()  # If that changes too: the first is the one used by default.

    def evolve(self, state: State, entry: int) -> None:
        held = {weapon.name: weapon for weapon in self.sheet(state).weapons + self.weapons}
        names = (name for name in dict.fromkeys((*self.order, *held)) if name not in self.lost)
        state.change(self.target, weapons=tuple(held[name] for name in names if name in held))

    def typed(self) -> Iterable[str | None]:
        return (*(weapon.name for weapon in self.weapons), *self.lost)


class GivenSpending(Form):
    track: Name
    """`supplies`, `power_points`, or one of the table's own."""
    by: Annotated[int, Field(strict=True, ge=1, le=100)] = 1
    """For each shot."""


class GivenWeapon(Form):
    name: Name
    trait: Name | None = None
    """Fighting if the damage has `str` in it, and otherwise Shooting."""
    damage: Name
    """Such as `2d8`, `2d6+1`, `str+d4` or `spirit+d6`."""
    ap: Defence = 0
    """Armour piercing."""
    shots: Shots = 1
    to_hit: Plus = 0
    raise_die: DieText | None = None
    """What a raise adds to the damage, if not a d6."""
    spends: GivenSpending | None = None


class Armament(Form):
    armor: Defence | None = None
    toughness: Defence | None = None
    """With its armour. Without it, or with null in a change, it follows from Vigor."""
    weapons: Annotated[list[GivenWeapon], Field(max_length=MOST_WEAPONS)] | None = None
    """In a change, all of them."""


class Arms(Armament):
    parry: Defence | None = None
    """Without it, or with null in a change, it follows from Fighting."""


def arms(state: State, given: Armament, id: str, traits: Mapping[str, str] | None) -> list[Event]:
    """What arms a sheet so. A new one has nothing yet, and a vehicle has no `traits`."""
    sheet = state.find(id)
    return [*_defences(given, id, sheet), *_weapons(state, given, id, traits)]


def _defences(given: Armament, id: str, sheet: Sheet | None) -> list[Event]:
    held = {name: getattr(sheet, name, None) for name in _GIVEN_AS}
    wanted = held | {
        name: getattr(given, field)
        for name, field in _GIVEN_AS.items()
        if field in given.model_fields_set
    }
    held["armor"], wanted["armor"] = held["armor"] or 0, wanted["armor"] or 0
    changed = {name: value for name, value in wanted.items() if value != held[name]}
    toughness, armor = wanted["fixed_toughness"], wanted["armor"] or 0
    if changed and toughness is not None and toughness < armor:
        raise Invalid(
            "invalid",
            "A Toughness includes its armour, so it cannot be {toughness} with armour {armor}. "
            "Give their sum.",
            toughness=toughness,
            armor=armor,
        ).about("toughness")
    return [DefencesSet(target=id, defences=changed)] if changed else []


def _weapons(
    state: State, given: Armament, id: str, traits: Mapping[str, str] | None
) -> list[Event]:
    if given.weapons is None:
        return []
    names = [weapon.name for weapon in given.weapons]
    if len(distinct(names)) < len(names):
        raise Invalid("invalid", "Two weapons have the same name. Tell them apart.").about(
            "weapons"
        )
    held: Sequence[Weapon] = sheet.weapons if (sheet := state.find(id)) else ()
    try:
        wanted = [_weapon(state, weapon, traits, held) for weapon in given.weapons]
    except Invalid as refusal:
        raise refusal.about("weapons") from None
    gained = tuple(weapon for weapon in wanted if weapon not in held)
    lost = tuple(weapon.name for weapon in held if weapon.name not in names)
    unmoved = dict.fromkeys(weapon.name for weapon in (*held, *gained) if weapon.name in names)
    order = () if list(unmoved) == names else tuple(names)
    changed = WeaponsChanged(target=id, weapons=gained, lost=lost, order=order)
    return [changed] if gained or lost or order else []


def _weapon(
    state: State, given: GivenWeapon, traits: Mapping[str, str] | None, held: Sequence[Weapon]
) -> Weapon:
    damage = parse_damage(given.damage)
    trait = given.trait or ("fighting" if "strength" in damage.dice else "shooting")
    vouched = traits is None or any(weapon.trait == trait for weapon in held)
    try:
        trait = find_trait(traits or {}, trait, unskilled=vouched).name
    except Invalid:
        raise Invalid(
            "unknown-trait",
            '{name} is used with "{trait}", which is neither on the sheet nor a standard trait. '
            "Correct it, or add that trait.",
            name=given.name,
            trait=trait,
        ) from None
    raise_die = None if given.raise_die is None else f"d{parse_die(given.raise_die).sides}"
    return Weapon(
        **given.model_dump(include={"name", "ap", "shots", "to_hit"}),
        trait=trait,
        damage=str(damage),
        raise_die=None if raise_die == "d6" else raise_die,
        spends=given.spends and _spending(state, given.spends, held),
    )


def _spending(state: State, given: GivenSpending, held: Sequence[Weapon]) -> Spending:
    """A weapon that is left as it is may go on naming a track that has been retired."""
    own = {id: (track.name,) for id, track in in_force(state.rulebook.tracks).items()}
    usual = ("supplies", "power_points", *(w.spends.track for w in held if w.spends))
    names = Vocabulary(dict.fromkeys(usual, ()) | own)
    return Spending(track=known("unknown-track", given.track, names), by=given.by)


def as_enemy(state: State, hero: str) -> Reason | None:
    return Reason("enemy", hero) if state.characters[hero].side == "enemy" else None


def require_ally(hero: Character) -> Character:
    if hero.side == "enemy":
        raise Conflict(
            "enemy", "{name} is an enemy, and this is only for the party.", name=hero.name
        )
    return hero
