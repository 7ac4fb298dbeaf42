"""Making a 2d6 move: the roll, its modifiers and its damage. The moves are in the playbook."""

from collections import Counter
from collections.abc import Iterable
from fractions import Fraction
from functools import lru_cache
from itertools import product
from typing import Annotated, Any, ClassVar

from pydantic import Field

from domain.base.inputs import Command, Corrections, Modifiers, Name, Narrated, Text, Throwing
from domain.base.refusals import Conflict, Invalid, Listed
from domain.base.text import known, unknown
from domain.engine.context import Table, addressed, order
from domain.engine.dice import Cup, Shape
from domain.engine.events import Event, Rolled, Words
from domain.engine.throws import DamageDealt, Throw
from domain.model.conditions import held_as
from domain.model.limits import require_room_for_choice
from domain.model.play import Choice
from domain.model.sheets import Character, Sheet
from domain.model.state import Edition, State
from domain.model.traits import find_stat
from domain.model.values import Modifier, Reason, other_modifiers, own_modifiers, total_of
from domain.moves.declaration import Damage, Hit, Scene, hit_of
from domain.moves.playbook import MOVE_NAMES, MOVES
from domain.roster.characters import ConditionsChanged, DamageDice, WoundingOn, unable
from domain.roster.tracks import Targeted, wound

HITS: tuple[Hit, ...] = ("miss", "partial", "full")
CONDITION_PENALTIES = (Modifier(value=-2, kind="pinned"), Modifier(value=-1, kind="exhausted"))
# The fields of the command that only some moves take, with those moves.
_TAKEN_BY = {
    "factors": [name for name, move in MOVES.items() if move.factors],
    "damage_dice": [name for name, move in MOVES.items() if move.deals_damage],
    "wounding_on": [name for name, move in MOVES.items() if move.deals_damage],
}


class Plan(Event, abstract=True):
    """A move before its dice: what an amend or replay asks again."""

    move: str
    character: str
    stat: str
    target: str | None = None
    on_roster: bool = False  # If not, the target is just a name.
    question: str | None = None
    factors: tuple[str, ...] = ()
    damage_dice: int | None = None  # Given in place of the usual figures.
    wounding_on: int | None = None

    @property
    def sheet(self) -> str | None:
        return self.target if self.on_roster else None

    def scene(self, state: State) -> Scene:
        return Scene(state, state.characters[self.character], state.find(self.sheet))


class MoveMade(Plan, Rolled):
    leads: ClassVar[str | None] = "move"
    words: ClassVar[Words] = ("question",)
    modifiers: tuple[Modifier, ...] = ()
    total: int
    outcome: Hit
    damage: DamageDealt | None = None
    picks: int = 0  # How many options are now to be chosen.

    def touches(self) -> Iterable[str | None]:
        return (self.character, self.sheet)

    def at_stake(self) -> Iterable[str | None]:
        move = MOVES[self.move]
        return (self.sheet,) if move.deals_damage or move.changes_wounds else ()

    def evolve(self, state: State, entry: int) -> None:
        # Whatever help and pinning there is when the move is folded, it uses up.
        hero = state.characters[self.character]
        if hero.aid or "pinned" in hero.conditions:
            conditions = tuple(name for name in hero.conditions if name != "pinned")
            state.change(hero.id, aid=(), conditions=conditions)
        if hero.unit and state.units[hero.unit].aid:
            state.change(hero.unit, aid=())
        state.end_rerolls(hero.id)
        if self.picks:
            state.choices[entry] = Choice(hero.id, self.move, self.sheet, self.picks)

    def mark(self, how: str) -> str:
        return f"{self.outcome}/{self.target or ''}"

    def own(self) -> tuple[Modifier, ...]:
        return tuple(modifier for modifier in self.modifiers if modifier.kind == "own")

    def doubt(self, state: State) -> Reason | None:
        now = (*modifiers(state, self), *self.own())
        waits = pending(state, self.character)
        return (
            unable(state, self.character)
            or MOVES[self.move].doubt(self.scene(state))
            or other_modifiers(self.character, self.modifiers, now)
            or (Reason("choice_pending", self.character) if waits else None)
        )

    def correctable(self) -> frozenset[str] | None:
        free = () if MOVES[self.move].stat else ("stat",)
        return frozenset({"dice", "modifiers", "target", *free})

    def again(self, table: Table, corrections: Corrections) -> list[Event]:
        fields = self.model_dump(include=set(Plan.model_fields))
        if corrections.target:
            _require_present(table, corrections.target)
            fields |= _aim(table, self.move, table.hero(self.character), corrections.target)
        if corrections.stat:
            fields["stat"] = find_stat(corrections.stat)
        own = self.own() if corrections.modifiers is None else own_modifiers(corrections.modifiers)
        return _throw(table, Plan(**fields), own, corrections)

    def who(self) -> str | None:
        return self.character

    def terms(self) -> Iterable[str | None]:
        return (self.move.replace("_", " "), self.stat, *self.factors)

    def throw(self) -> Throw:
        return Throw(
            "move", self.total, self.outcome, self.modifiers, self.stat,
            target=self.target, target_is_a_name=not self.on_roster, move=self.move,
        )  # fmt: skip

    def chance(self, edition: Edition) -> Fraction:
        return 1 - move_chances(total_of(self.modifiers))["miss"]

    def damage_dealt(self) -> DamageDealt | None:
        return self.damage

    def further_pools(self) -> Iterable[str]:
        return ("damage",) if MOVES[self.move].deals_damage else ()

    def unsound(self, state: State) -> Iterable[str]:
        aims = MOVES[self.move].aims
        if self.sheet and aims and not isinstance(state.find(self.sheet), aims):
            yield "target"


class SatOut(Targeted):
    """The hero lets a turn go by."""

    def doubt(self, state: State) -> Reason | None:
        pinned = held_as(state.characters[self.target].conditions, "pinned")
        return None if pinned else Reason("not_pinned", self.target)


class MakeMove(Narrated):
    move: Name
    character: Name
    stat: Name | None = None
    """For a move that takes any, such as `act`."""
    target: Name | None = None
    modifiers: Modifiers = Field(default_factory=list)
    factors: Annotated[list[Name], Field(max_length=20)] = Field(default_factory=list)
    """Contact's: support, intelligence, prepared; shortages, conditions, shaken, shelled."""
    question: Text | None = None
    damage_dice: DamageDice | None = None
    """For a move that deals damage: in place of the weapon's, and the attacked unit's size."""
    wounding_on: WoundingOn | None = None


def scene_of(state: State, choice: Choice) -> Scene:
    return Scene(state, state.characters[choice.character], state.find(choice.target))


def has_lapsed(state: State, choice: Choice) -> bool:
    """A hero who has left the war chooses nothing.

    The state keeps the choice, since a reroll can take a death back.
    """
    return choice.lapsed or any(state.characters[id].fate for id in choice.needs if id)


def open_choices(state: State) -> dict[int, Choice]:
    """The choices that can still be made, by the entry of their move, oldest first."""
    return {n: each for n, each in sorted(state.choices.items()) if not has_lapsed(state, each)}


def pending(state: State, hero: str) -> list[int]:
    """The hero's moves that still wait for a choice, oldest first."""
    own = ((n, choice) for n, choice in state.choices.items() if choice.character == hero)
    return [n for n, choice in own if not has_lapsed(state, choice)]


def modifiers(state: State, plan: Plan) -> list[Modifier]:
    move, scene = MOVES[plan.move], plan.scene(state)
    hero = scene.hero
    aid = (*hero.aid, *(state.units[hero.unit].aid if hero.unit else ()))
    return [
        Modifier(value=hero.stats.get(plan.stat, 0), kind="stat", detail=plan.stat),
        *(Modifier(value=v, kind="help" if v > 0 else "hinder", detail=giver) for giver, v in aid),
        *(penalty for penalty in CONDITION_PENALTIES if held_as(hero.conditions, penalty.kind)),
        *(Modifier(value=move.factors[n].value, kind="factor", detail=n) for n in plan.factors),
        *move.modifiers(scene),
    ]


@lru_cache(maxsize=256)
def move_chances(modifier: int) -> dict[str, Fraction]:
    throws = Counter(hit_of(a + b + modifier) for a, b in product(range(1, 7), repeat=2))
    return {hit: Fraction(throws[hit], 36) for hit in HITS}


def deal_damage(cup: Cup, damage: Damage, target: Sheet | None) -> tuple[DamageDealt, list[Event]]:
    wounds = sum(face >= damage.wounding_on for (face,) in cup.roll("damage"))
    dealt = DamageDealt(dice=damage.dice, wounding_on=damage.wounding_on, wounds=wounds)
    return dealt, [wound(target, wounds)] if target and wounds else []


def _aim(table: Table, name: str, hero: Character, text: str | None) -> dict[str, Any]:
    move = MOVES[name]
    aims, text = move.aims, text or move.implied_target(hero)
    target = table.state.called(text) if text else None
    if aims and not (target and isinstance(target, aims)):
        fitting = [id for id, sheet in table.state.sheets().items() if isinstance(sheet, aims)]
        if text and not target:
            raise unknown("unknown-target", text, fitting)
        raise Invalid(
            "unknown-target",
            "The move {move} needs one of these as its target: {targets}.",
            move=name,
            targets=Listed(fitting[:20] or ["—"], "target"),
        ).about("target")
    if target is hero and not move.aims_at_self:
        raise Invalid(
            "unknown-target", "A hero cannot be the target of their own {move}.", move=name
        )
    return {"target": target.id if target else text, "on_roster": target is not None}


def _require_present(table: Table, text: str) -> None:
    """A sheet made after the move would be taken for a mere name, and take no wounds."""
    target = table.past.state_before(table.past.head + 1).called(text)
    if target and target.born > table.number:
        raise Conflict(
            "too-late",
            "{name} joined the roster after #{number}. Undo the move and make it again.",
            name=target.name,
            number=table.number,
        )


def only_for(field: str, takers: Iterable[str]) -> Invalid:
    return Invalid(
        "invalid",
        "`{field}` is only for {move}. Leave it out.",
        field=field,
        move=Listed(takers, "move"),
    )


def plan_of(table: Table, command: MakeMove) -> Plan:
    name = known("unknown-move", command.move, MOVE_NAMES)
    move, hero = MOVES[name], table.hero(command.character)
    stat = find_stat(command.stat) if command.stat else move.stat
    if stat is None:
        raise Invalid("unknown-stat", "The move {move} takes any stat: say which.", move=name)
    if move.stat not in (None, stat):
        raise Invalid(
            "unknown-stat", "The move {move} is always made with {stat}.", move=name, stat=move.stat
        )
    for field, takers in _TAKEN_BY.items():
        if name not in takers and getattr(command, field) not in (None, []):
            raise only_for(field, takers)
    factors = (known("unknown-name", text, move.factors) for text in command.factors)
    given = command.model_dump(include={"character", "question", "damage_dice", "wounding_on"})
    given |= {"move": name, "stat": stat, "factors": tuple(dict.fromkeys(factors))}
    return Plan(**given, **_aim(table, name, hero, command.target))


def _throw(table: Table, plan: Plan, own: Iterable[Modifier], command: Throwing) -> list[Event]:
    move, scene = MOVES[plan.move], plan.scene(table.state)
    shapes = {"move": [Shape(6, 2)]}
    if damage := move.damage(scene):
        dice = damage.dice if plan.damage_dice is None else plan.damage_dice
        damage = Damage(dice, plan.wounding_on or damage.wounding_on)
        shapes["damage"] = [damage.shape]
    cup = table.cup(command, shapes)
    lines = (*modifiers(table.state, plan), *own)
    total = sum(face for (face,) in cup.roll("move")) + total_of(lines)
    hit, dealt, events = hit_of(total), None, list(move.cost(scene))
    if (pinned := held_as(scene.hero.conditions, "pinned")) not in ((), ("pinned",)):
        events.append(ConditionsChanged(target=scene.hero.id, lost=pinned))  # Or the fold does.
    if hit != "miss":
        events += move.effects(scene, hit)
        if damage:
            dealt, wounds = deal_damage(cup, damage, scene.target)
            events += wounds
    made = MoveMade(
        **vars(plan),
        pools=cup.pools,
        modifiers=lines,
        total=total,
        outcome=hit,
        damage=dealt,
        picks=move.picks.get(hit, 0),
    )
    return [made, *events]


def choice_comes_first(state: State, hero: Character) -> Conflict | None:
    """A hero chooses for one move before making the next, unless the GM forces it."""
    if not (waiting := pending(state, hero.id)):
        return None
    require_room_for_choice(hero, len(waiting))
    return Conflict(
        "choice-pending",
        "{name} has still to choose after #{number}. Choose, or have the GM force it.",
        name=hero.name,
        number=waiting[0],
    )


@order("move", "player")
def make_move(table: Table, command: MakeMove) -> list[Event]:
    hero, plan = table.acting_hero(command.character), plan_of(table, command)
    move, scene = MOVES[plan.move], plan.scene(table.state)
    if breach := choice_comes_first(table.state, hero):
        table.manners(breach)
    move.check(scene)
    if breach := move.breach(scene):
        table.manners(breach)
    return _throw(table, plan, own_modifiers(command.modifiers), command)


@order("sit_out", "player")
def sit_out(table: Table, command: Command, id: str) -> list[Event]:
    hero = addressed(table.state.characters, id)
    table.actor.require_hero(hero)
    if not (pinned := held_as(hero.conditions, "pinned")):
        raise Conflict("no-change", "{name} is not pinned, and need not sit out.", name=hero.name)
    return [SatOut(target=id), ConditionsChanged(target=id, lost=pinned)]
