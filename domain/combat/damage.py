"""The damage of one hit, against Toughness."""

from collections.abc import Iterable
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import Field, StrictBool, model_validator

from domain.base.inputs import Corrections, Modifiers, Name, Narrated, Throwing
from domain.base.refusals import Conflict, Forbidden
from domain.combat.attacks import Fired
from domain.combat.errata import ADDITIONS_FROM, ERRATA, Errata
from domain.combat.fighters import can_be_hit, named, require_player_of, require_target
from domain.combat.harm import DamageDue
from domain.engine.context import Table, order
from domain.engine.dice import Shape
from domain.engine.events import Event, Rolled, SheetKinds, Words
from domain.engine.scores import Score
from domain.engine.throws import RollKind, Throw
from domain.model.limits import MOST_IN_A_BLAST
from domain.model.play import Attack, Effect, OpenDamage
from domain.model.sheets import Character, Sheet, Unit, Vehicle
from domain.model.state import State
from domain.model.traits import find_trait
from domain.model.values import (
    TOO_LATE,
    Modifier,
    Reason,
    Weapon,
    other_modifiers,
    own_modifiers,
    total_of,
    unless_set,
)
from domain.model.weapons import UNARMED, parse_damage, toughness_of, traits_of


def pierced(target: Sheet, weapon: Weapon) -> int | None:
    """The Toughness that is left to a target against this weapon."""
    toughness = toughness_of(target)
    return None if toughness is None else toughness - min(weapon.ap, target.armor)


class HitSettled(Event, abstract=True):
    """One of an attack's hits has its damage rolled, or is let go."""

    leads: ClassVar[str | None] = "damage"
    names_a: ClassVar[dict[str, SheetKinds]] = {"character": (Character, Unit)}
    words: ClassVar[Words] = ("story",)
    of: int  # The attack's entry.
    shot: int = 0
    character: str  # Or a unit.
    story: str | None = None

    def evolve(self, state: State, entry: int) -> None:
        if attack := state.attack(self.character, self.of):
            state.change_attack(self.character, self.of, dealt=(*attack.dealt, self.shot))

    def obstacle(self, state: State) -> Reason | None:
        attack = state.attack(self.character, self.of)
        if attack is None or self.shot in attack.dealt:
            return TOO_LATE
        if self._was_for_another(attack):
            return Reason("basis_changed", was=self.of)
        return None if self.shot in attack.hits_left else Reason("no_hit", was=self.of)

    def _was_for_another(self, attack: Attack) -> bool:
        return False

    def might_fall(self, unsettled: dict[str, int]) -> bool:
        return f"#{self.of}" in unsettled

    def who(self) -> str | None:
        return self.character

    def answers(self) -> int | None:
        return self.of


class HitForgone(HitSettled):
    def touches(self) -> Iterable[str | None]:
        return (self.character,)

    def is_paperwork(self) -> bool:
        return not self.story


class DamageThrown(Rolled, abstract=True):
    """A hit's damage, or its reroll."""

    roll_kind: ClassVar[RollKind] = "damage"
    names_a: ClassVar[dict[str, SheetKinds]] = {"character": (Character, Unit)}
    character: str
    target: str
    weapon: Weapon
    modifiers: tuple[Modifier, ...] = ()
    total: int
    against: int  # The Toughness, less the armour that was pierced.
    pierced: int = 0
    outcome: Effect
    wounds: int = 0
    control_roll: bool = False  # The target is a vehicle, and was hit hard enough to need one.
    lessened_by: Literal["Hardy", "Unstoppable"] | None = unless_set(None)

    def touches(self) -> Iterable[str | None]:
        return (self.character, self.target)

    def who(self) -> str | None:
        return self.character

    def happenings(self) -> Iterable[str | None]:
        only_shaken = "shaken" if self.outcome == "shaken" else None
        return ("damage", only_shaken, "unarmed" if self.weapon == UNARMED else None)

    def throw(self) -> Throw:
        return Throw(
            self.roll_kind, self.total, self.outcome, self.modifiers, against=self.against,
            target=self.target, weapon=self.weapon.name, wounds=self.wounds,
            mixed_sizes=("damage",),
        )  # fmt: skip

    def score(self) -> Score | None:
        dealt = (("wounds_dealt", self.wounds),)
        return Score(heroes=(self.character,), figures=dealt) if self.wounds else None


class DamageRolled(HitSettled, DamageThrown):
    aimed: str  # Whom the attack had for this hit.
    dice: tuple[int, ...]
    raised: bool = False
    errata: Errata = 0

    def at_stake(self) -> Iterable[str | None]:
        return (self.target,)

    def evolve(self, state: State, entry: int) -> None:
        super().evolve(state, entry)
        if self.errata >= ADDITIONS_FROM and (attack := state.attack(self.character, self.of)):
            hero, unit = state.characters.get(self.target), state.units.get(self.target)
            damage = OpenDamage(
                entry, self.shot, self.target, self.dice, self.raised, self.modifiers,
                self.against, self.total, self.outcome, self.wounds,
                hero.conditions if hero else (), unit.headcount("fit") if unit else 0,
            )  # fmt: skip
            state.change_attack(self.character, self.of, damages=(*attack.damages, damage))

    def mark(self, how: str) -> str:
        """A reroll is decided again with its own faces, so it falls if the dice are others."""
        return " ".join(map(str, (*self.dice, self.raised))) if how == "roll" else self.outcome

    def _was_for_another(self, attack: Attack) -> bool:
        return attack.target_of(self.shot) != self.aimed

    def stale(self, state: State) -> bool:
        """A raise that is lost takes its die along. One that is won needs a die not yet thrown."""
        return self.raised and not self._strike(state).raised

    def doubt(self, state: State) -> Reason | None:
        strike = self._strike(state)
        if strike.raised and not self.raised:
            return Reason("raise_die", was=self.of)
        if not can_be_hit(strike.target):
            return Reason("target_gone", self.target)
        if strike.harm(self.total - strike.against) != (self.outcome, self.wounds):
            return Reason("other_harm", self.target)
        given = tuple(modifier for modifier in self.modifiers if modifier.kind != "own")
        dice, due = dice_of(state, strike.attack, self.errata)
        for was, now in zip(self.dice, dice, strict=False):
            if was != now:
                return Reason("other_die", self.character, was, now)
        return other_modifiers(self.character, given, due)

    def correctable(self) -> frozenset[str] | None:
        return frozenset({"dice", "modifiers", "target"})

    def _strike(self, state: State) -> DamageDue:
        attack, target = state.attack(self.character, self.of), state.sheet(self.target)
        assert attack
        against = pierced(target, self.weapon)  # A ruling may have left a vehicle no Toughness.
        against = self.against if against is None else against
        return DamageDue(attack, self.shot, target, self.dice, self.modifiers, against, self.errata)

    def again(self, table: Table, corrections: Corrections) -> list[Event]:
        strike = self._strike(table.state)
        own = tuple(modifier for modifier in self.modifiers if modifier.kind == "own")
        if corrections.modifiers is not None:
            own = own_modifiers(corrections.modifiers)
        if corrections.target:
            target = named(table, corrections.target, "target")
            strike = strike._replace(target=target, against=_toughness(target, self.weapon))
        dice, lines = dice_of(table.state, strike.attack, self.errata)
        strike = strike._replace(dice=self.dice if table.known else dice, modifiers=lines + own)
        return _throw(table, strike, corrections)

    def further_pools(self) -> Iterable[str]:
        return ("bonus",)  # A ruling may have given its attack a raise.


def _toughness(target: Sheet, weapon: Weapon) -> int:
    if (toughness := pierced(target, weapon)) is None:
        raise Conflict(
            "no-toughness",
            "{name} has no Toughness. Give it one on its sheet, or deal it a hit.",
            name=target.name,
        )
    return toughness


def dice_of(
    state: State, attack: Attack, errata: Errata = ERRATA
) -> tuple[tuple[int, ...], tuple[Modifier, ...]]:
    """The weapon's dice in these hands, and what adds to them: a Joker if the attack had it."""
    written, bonus = parse_damage(attack.weapon.damage)
    traits = {**traits_of(state.sheet(attack.character))}
    traits |= {"strength": attack.strength} if attack.strength else {}
    own = {die: find_trait(traits, die) for die in written if isinstance(die, str)}
    lines = [
        *(
            Modifier(value=t.bonus * written.count(n), kind="bonus", detail=n)
            for n, t in own.items()
        ),
        Modifier(value=bonus, kind="weapon", detail=attack.weapon.name),
        *(modifier for modifier in attack.modifiers if modifier.kind == "joker"),
        *attack.damage_bonuses,
    ]
    dice = [die if isinstance(die, int) else own[die].sides for die in written]
    if errata and (strength := own.get("strength")):
        dice = [min(n, strength.sides) if n == w else n for n, w in zip(dice, written, strict=True)]
    return tuple(dice), tuple(line for line in lines if line.value)


def thrown(table: Table, strike: DamageDue, command: Throwing, *, raised: bool) -> dict[str, Any]:
    """Roll it, and give the fields of a `DamageThrown`."""
    attack, target = strike.attack, strike.target
    shapes = {
        "damage": [Shape(sides, aces=True) for sides in strike.dice],
        "bonus": [Shape(strike.raise_die, aces=True)],
    }
    cup = table.cup(command, shapes)
    pools = ["damage"] * len(strike.dice) + ["bonus"] * raised
    total = sum(sum(cup.die(pool)) for pool in pools) + total_of(strike.modifiers)
    is_hit_hard = isinstance(target, Vehicle) and total >= strike.against
    return strike.harm(total - strike.against)._asdict() | {
        "character": attack.character,
        "target": target.id,
        "weapon": attack.weapon,
        "modifiers": strike.modifiers,
        "pools": cup.pools,
        "total": total,
        "against": strike.against,
        "pierced": min(attack.weapon.ap, target.armor),
        "control_roll": bool(strike.errata) and is_hit_hard,
        "lessened_by": strike.lessened_by(total - strike.against),
    }


def _throw(table: Table, strike: DamageDue, command: Throwing) -> list[Event]:
    rolled = DamageRolled(
        **thrown(table, strike, command, raised=strike.raised),
        of=strike.attack.entry,
        shot=strike.shot,
        aimed=strike.attack.target_of(strike.shot),
        dice=strike.dice,
        raised=strike.raised,
        errata=strike.errata,
    )
    return [rolled, *strike.consequences(rolled.total)]


class RollDamage(Narrated):
    modifiers: Modifiers = Field(default_factory=list)
    target: Name | None = None
    """Whom this hit falls on, if not the attack's target: shots can be spread."""
    hit: Annotated[int, Field(strict=True, ge=1, le=MOST_IN_A_BLAST)] | None = None
    """Which of the attack's hits, from 1 for the best or a blast's target. Without it, the next."""
    forgo: StrictBool = False
    """Let the hit go, with no damage."""

    @model_validator(mode="after")
    def _no_roll_for_a_hit_let_go(self) -> Self:
        if self.forgo and (self.dice or self.modifiers or self.target):
            raise ValueError(
                "a hit that is let go needs no roll, so leave out `dice`, `modifiers` and `target`"
            )
        return self


def _open_hit(table: Table, number: int, hit: int | None) -> tuple[Attack, int]:
    """The attack in that entry, and the place among its results of the hit that is meant."""
    lead = table.standing(number).events[0]
    if not isinstance(lead, Fired):
        raise Conflict(
            "no-hit",
            "Entry #{number} is no attack. Roll damage for an attack that hit.",
            number=number,
        )
    attack = table.state.attack(lead.character, lead.rethrows() or number)
    if attack is None:
        raise Conflict(
            "too-late",
            "It is too late for the damage of #{number}: play has moved on. The GM can deal a hit.",
            number=number,
        )
    hits = [place for place, shot in enumerate(attack.blows) if shot.hits]
    if not hits:
        raise Conflict(
            "no-hit", "The attack of #{number} missed: it does no damage.", number=number
        )
    if hit and hit > len(hits):
        raise Conflict(
            "no-hit",
            "Hits in the attack of #{number}: {hits}. Name one of those.",
            number=number,
            hits=len(hits),
        ).about("hit")
    if not attack.hits_left:
        raise Conflict("step-taken", "The damage of #{number} is settled already.", number=number)
    if hit and hits[hit - 1] in attack.dealt:
        raise Conflict(
            "step-taken",
            "Hit {hit} of #{number} is settled already. Read what came of it before the next.",
            hit=hit,
            number=number,
        )
    return attack, hits[hit - 1] if hit else attack.hits_left[0]


def strike_of(table: Table, command: RollDamage, number: int) -> DamageDue:
    attack, shot = _open_hit(table, number, command.hit)
    target = require_target(named(table, command.target or attack.target_of(shot), "target"))
    dice, lines = dice_of(table.state, attack)
    lines += own_modifiers(command.modifiers)
    return DamageDue(attack, shot, target, dice, lines, _toughness(target, attack.weapon))


def may_spread(attack: Attack) -> bool:
    """Whether a player may put its hits on other targets. A blow was against one Parry."""
    return len(attack.results) > 1 and attack.weapon.trait != "fighting"


def _forgo(table: Table, command: RollDamage, number: int) -> list[Event]:
    attack, shot = _open_hit(table, number, command.hit)
    require_player_of(table, table.sheet(attack.character))
    table.follow(attack.entry, "cause")
    return [HitForgone(of=attack.entry, shot=shot, character=attack.character)]


@order("damage", "player")
def roll_damage(table: Table, command: RollDamage, number: int) -> list[Event]:
    if command.forgo:
        return _forgo(table, command, number)
    strike = strike_of(table, command, number)
    require_player_of(table, table.sheet(strike.attack.character))
    if strike.target.id != strike.attack.target_of(strike.shot) and not (
        table.actor.is_gm or may_spread(strike.attack)
    ):
        raise Forbidden(
            "forbidden", "A player only spreads the shots of a burst. Ask the GM to move this hit."
        ).about("target")
    table.follow(strike.attack.entry, "cause")  # With no mark: `obstacle` asks if it still hits.
    return _throw(table, strike, command)


def awaiting_damage(state: State) -> list[Attack]:
    """The attacks that have a hit left, oldest first."""
    attacks = (attack for made in state.attacks.values() for attack in made if attack.hits_left)
    return sorted(attacks, key=lambda attack: attack.entry)
