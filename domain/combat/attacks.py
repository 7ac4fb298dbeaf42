"""An attack: a trait die for each shot, against the target's Parry or against 4."""

from collections import Counter
from collections.abc import Iterable
from fractions import Fraction
from typing import Annotated, ClassVar, NamedTuple

from pydantic import Field

from domain.base.inputs import Corrections, Modifiers, Name, Narrated, Shots, TargetNumber, Throwing
from domain.base.refusals import Conflict, Invalid
from domain.combat.errata import ADDITIONS_FROM, ERRATA, Errata
from domain.combat.fighters import (
    can_be_hit,
    is_shaken,
    is_stunned,
    named,
    require_player_of,
    require_target,
    require_turn,
)
from domain.combat.parry import parry_in
from domain.engine.context import Table, order, require_able, require_rule_set
from domain.engine.events import Event, Rolled, SheetKinds, Words
from domain.engine.scores import Score
from domain.engine.throws import RollKind, Throw
from domain.model.built_in import ADDITIONS
from domain.model.definitions import Effect
from domain.model.limits import MOST_IN_A_BLAST
from domain.model.play import OPEN_ATTACKS, Attack, Outcome, Shot
from domain.model.sheets import Character, Sheet, Unit, Vehicle, can_fight, is_wild
from domain.model.state import Edition, State
from domain.model.traits import find_trait
from domain.model.values import (
    Modifier,
    Pool,
    Reason,
    Weapon,
    other_modifiers,
    own_modifiers,
    total_of,
    unless_set,
)
from domain.model.weapons import UNARMED, find_weapon, mounted_on, parry_of, traits_of
from domain.rolls.bonuses import bonuses
from domain.rolls.judging import TARGET_NUMBER, WILD_DIE
from domain.rolls.terms import TraitDice
from domain.rolls.trait_rolls import Intent, heeded, modifiers
from domain.rolls.turn_conditions import as_met_by, turn_taken
from domain.roster.effects import Consequences


class Aim(NamedTuple):
    """What was asked for, which an amend or replay asks again."""

    character: str
    target: str
    weapon: Weapon
    shots: int
    own: tuple[Modifier, ...] = ()
    against: int | None = None  # In place of the one that the rules give.
    heeds: tuple[str, ...] = ()
    errata: Errata = ERRATA
    caught: tuple[str, ...] = ()
    strength: str | None = None

    @property
    def additions(self) -> tuple[str, ...]:
        return ADDITIONS if self.errata >= ADDITIONS_FROM else ()


class Fired(Rolled, abstract=True):
    """An attack, or its reroll. `total` and `outcome` are those of the best shot."""

    roll_kind: ClassVar[RollKind] = "attack"
    names_a: ClassVar[dict[str, SheetKinds]] = {"character": (Character, Unit)}
    character: str  # Or a unit.
    target: str
    weapon: Weapon
    modifiers: tuple[Modifier, ...] = ()
    against: int
    results: tuple[Shot, ...]  # Best first.
    total: int
    outcome: Outcome

    def touches(self) -> Iterable[str | None]:
        return (self.character, self.target)

    def who(self) -> str | None:
        return self.character

    def happenings(self) -> Iterable[str | None]:
        return ("attack", "unarmed" if self.weapon == UNARMED else None)

    def throw(self) -> Throw:
        return Throw(
            self.roll_kind, self.total, self.outcome, self.modifiers, self.weapon.trait,
            self.against, target=self.target, weapon=self.weapon.name, shots=self.results,
        )  # fmt: skip

    def chance(self, edition: Edition) -> Fraction:
        dice = trait_dice(len(self.results), self.trait_sides, self.has_wild_die, self.against)
        return dice.chance(total_of(self.modifiers))

    def score(self) -> Score | None:
        made = (("attacks", 1), ("hits", int(self.results[0].hits)))
        return Score(heroes=(self.character,), figures=made)


class AttackMade(Fired):
    leads: ClassVar[str | None] = "attack"
    words: ClassVar[Words] = ("story",)
    sides: int
    given: bool = False  # `against` was.
    heeds: tuple[str, ...] = ()
    story: str | None = None
    errata: Errata = 0
    # Fixed now, since a condition that gives one may end with this turn.
    damage_bonuses: tuple[Modifier, ...] = unless_set(())
    caught: tuple[str, ...] = unless_set(())  # The others in its blast: a unit for each Extra.
    strength: str | None = unless_set(None)  # That of the vehicle whose weapon it is.

    def touches(self) -> Iterable[str | None]:
        return (self.character, self.target, *dict.fromkeys(self.caught))

    def evolve(self, state: State, entry: int) -> None:
        attack = Attack(
            entry, self.character, self.target, self.weapon, self.sides, self.has_wild_die,
            self.modifiers, self.against, self.results, occasion=state.occasion_of(self.character),
            damage_bonuses=self.damage_bonuses, caught=self.caught, strength=self.strength,
        )  # fmt: skip
        earlier = state.attacks.get(self.character, ())
        state.attacks[self.character] = (*earlier, attack)[-OPEN_ATTACKS:]
        state.rolls.pop(self.character, None)
        state.note_acting(self.character)

    def mark(self, how: str) -> str:
        return f"d{self.sides}" if how == "roll" else self.outcome

    def doubt(self, state: State) -> Reason | None:
        fighter, target = state.sheet(self.character), state.sheet(self.target)
        if not can_fight(fighter):
            return Reason("cannot_act", fighter.id)
        if is_shaken(fighter):
            return Reason("shaken", fighter.id)
        if self.errata >= ADDITIONS_FROM and is_stunned(fighter):
            return Reason("stunned", fighter.id)
        if not can_be_hit(target):
            return Reason("target_gone", target.id)
        if self.errata and _short_of_hands(fighter, self.weapon, len(self.results)):
            return Reason("too_few_extras", fighter.id)
        dice, lines = weighed(state, self.aim())
        if dice.sides != self.sides:
            return Reason("other_die", fighter.id, self.sides, dice.sides)
        if bool(dice.wild) != self.has_wild_die:
            return Reason("wild_die" if dice.wild else "no_wild_die", fighter.id)
        if dice.target != self.against:
            return Reason("other_parry", target.id, self.against, dice.target)
        return other_modifiers(fighter.id, self.modifiers, lines)

    def correctable(self) -> frozenset[str] | None:
        return frozenset({"dice", "modifiers", "target", "against"})

    def aim(self) -> Aim:
        own = tuple(modifier for modifier in self.modifiers if modifier.kind == "own")
        against, shots = self.against if self.given else None, len(self.results)
        return Aim(
            self.character, self.target, self.weapon, shots, own, against, self.heeds, self.errata,
            self.caught, self.strength,
        )  # fmt: skip

    def again(self, table: Table, corrections: Corrections) -> list[Event]:
        aim = self.aim()
        if corrections.modifiers is not None:
            aim = aim._replace(own=own_modifiers(corrections.modifiers))
        if corrections.against is not None:
            aim = aim._replace(against=corrections.against)
        if corrections.target:
            aim = aim._replace(target=named(table, corrections.target, "target").id)
            _require_room_in_the_blast(table.state, aim)
        dice, lines = weighed(table.state, aim)
        if table.known:  # The dice that were thrown are not exchanged for others.
            dice = trait_dice(aim.shots, self.sides, self.has_wild_die, dice.target)
        return _made(table, aim, dice, lines, corrections)


def trait_dice(shots: int, sides: int, wild: bool, against: int) -> TraitDice:
    return TraitDice(1, shots, sides, WILD_DIE.sides if wild else None, against)


def _short_of_hands(fighter: Sheet, weapon: Weapon, shots: int) -> bool:
    """Each fit Extra of a unit fires as many shots as the weapon has, and no more."""
    return isinstance(fighter, Unit) and shots > fighter.headcount("fit") * weapon.shots


def weighed(state: State, aim: Aim) -> tuple[TraitDice, tuple[Modifier, ...]]:
    """The dice with their target number, and the modifiers, as things stand."""
    fighter = state.sheet(aim.character)
    trait = find_trait(traits_of(fighter), aim.weapon.trait, unskilled=True)
    against = aim.against
    if against is None:
        target = state.sheet(aim.target)
        parry = parry_in(state, target) if aim.errata else parry_of(target)
        against = parry if trait.name == "fighting" else TARGET_NUMBER
    target, weapon = as_met_by(state, state.sheet(aim.target), fighter.id), aim.weapon
    own = (
        [Modifier(value=weapon.to_hit, kind="weapon", detail=weapon.name)] if weapon.to_hit else []
    )
    own += (*bonuses(state, target, "attacks_against", heeds=aim.additions), *aim.own)
    intent = Intent(fighter.id, trait.name, own=tuple(own), heeds=aim.heeds + aim.additions)
    lines = modifiers(state, intent, trait, "attacks")
    return trait_dice(aim.shots, trait.sides, is_wild(fighter), against), lines


def fire(
    table: Table, dice: TraitDice, lines: Iterable[Modifier], command: Throwing
) -> tuple[tuple[Pool, ...], tuple[Shot, ...]]:
    throws = dice.throws()
    cup = table.cup(command, {pool: [shape] for pool, shape in throws})
    shown = [sum(die) for pool, _ in throws for die in cup.roll(pool)]
    results = dice.results(shown, total_of(lines))
    return cup.pools, tuple(Shot(total=total, outcome=outcome) for outcome, total in results)


def _made(
    table: Table, aim: Aim, dice: TraitDice, lines: tuple[Modifier, ...], command: Throwing
) -> list[Event]:
    pools, results = fire(table, dice, lines, command)
    made = AttackMade(
        character=aim.character,
        target=aim.target,
        weapon=aim.weapon,
        sides=dice.sides,
        modifiers=lines,
        against=dice.target,
        given=aim.against is not None,
        heeds=aim.heeds,
        errata=aim.errata,
        pools=pools,
        results=results,
        total=results[0].total,
        outcome=results[0].outcome,
        damage_bonuses=tuple(bonuses(table.state, table.sheet(aim.character), "damage")),
        caught=aim.caught,
        strength=aim.strength,
    )
    spent = Consequences(table.state, aim.character)
    for cost in _costs(aim):
        spent.apply(cost, paid=True)
    return [made, *turn_taken(table.state, aim.character, aim.additions), *spent.events]


def _costs(aim: Aim) -> list[Effect]:
    spends = aim.weapon.spends
    return [Effect(track=spends.track, by=-spends.by * aim.shots)] if spends else []


class MakeAttack(Narrated):
    character: Name
    """Or a unit, one of whose Extras attacks."""
    target: Name
    weapon: Name | None = None
    """One of theirs or their vehicle's, or `Unarmed`. Without it, the first of those."""
    against: TargetNumber | None = None
    """The target's Parry for Fighting, and otherwise 4, unless it is given."""
    shots: Shots | None = None
    """The weapon's, unless they are given: for a unit, one for each Extra who fires."""
    modifiers: Modifiers = Field(default_factory=list)
    trait: Name | None = None
    """In place of the weapon's, as for a knife that is thrown."""
    caught: Annotated[list[Name], Field(max_length=MOST_IN_A_BLAST - 1)] = Field(
        default_factory=list
    )
    """The others in a blast. A unit is named once for each of its Extras."""


def _require_room_in_the_blast(state: State, aim: Aim) -> None:
    if aim.caught and aim.shots > 1:
        raise Invalid("invalid", "A blast is one shot. Make an attack for each.").about("shots")
    for id, times in Counter((aim.target, *aim.caught)).items():
        sheet = state.sheet(id)
        if times > max(1, there := sheet.headcount("fit") if isinstance(sheet, Unit) else 1):
            raise Invalid(
                "invalid",
                "The blast names {name} too often. With its target, the most is {most}.",
                name=sheet.name,
                most=there,
            ).about("caught")


def aim_of(table: Table, command: MakeAttack) -> Aim:
    fighter: Sheet = named(table, command.character, "character")
    if isinstance(fighter, Vehicle):
        raise Invalid(
            "invalid",
            "{name} is a vehicle. Let one of its crew attack, with its weapon.",
            name=fighter.name,
        ).about("character")
    target = named(table, command.target, "target")
    weapon, own = (
        find_weapon(table.state, fighter, command.weapon),
        own_modifiers(command.modifiers),
    )
    strength = vehicle.strength if (vehicle := mounted_on(table.state, fighter, weapon)) else None
    if command.trait:
        trait = find_trait(traits_of(fighter), command.trait)
        weapon = weapon.model_copy(update={"trait": trait.name})
    caught = tuple(named(table, text, "caught").id for text in command.caught)
    shots = command.shots or (1 if caught else weapon.shots)
    aim = Aim(fighter.id, target.id, weapon, shots, own, command.against, heeded(fighter))
    return aim._replace(caught=caught, strength=strength)


@order("attack", "player")
def attack(table: Table, command: MakeAttack) -> list[Event]:
    require_rule_set(table.state, "combat")
    aim = aim_of(table, command)
    fighter = table.sheet(aim.character)
    require_player_of(table, fighter)
    require_able(fighter)
    for id in (aim.target, *aim.caught):
        require_target(table.sheet(id))
    _require_room_in_the_blast(table.state, aim)
    for cost in _costs(aim):
        Consequences(table.state, fighter.id).require_payable(cost)
    if is_stunned(fighter):
        table.manners(
            Conflict(
                "stunned",
                "{name} is Stunned. Roll Vigor first, or have the GM force it.",
                name=fighter.name,
            )
        )
    if is_shaken(fighter):
        table.manners(
            Conflict(
                "shaken",
                "{name} is Shaken. Roll Spirit or spend a benny first, or have the GM force it.",
                name=fighter.name,
            )
        )
    if isinstance(fighter, Unit) and _short_of_hands(fighter, aim.weapon, aim.shots):
        table.manners(
            Conflict(
                "too-few-extras",
                "Fit Extras in {name}: {fit}. That is too few for {shots} shots. Fire fewer, or "
                "have the GM force it.",
                name=fighter.name,
                fit=fighter.headcount("fit"),
                shots=aim.shots,
            ).about("shots")
        )
    require_turn(table, fighter)
    return _made(table, aim, *weighed(table.state, aim), command)
