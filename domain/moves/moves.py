"""A move, be it built in or a table's own: the roll, its modifiers, and its effects."""

from collections.abc import Iterable
from fractions import Fraction
from typing import ClassVar, NamedTuple

from domain.base.inputs import (
    Corrections,
    Throwing,
)
from domain.base.refusals import Invalid, Listed
from domain.engine.context import Table, unable
from domain.engine.definitions import UNDEFINED, as_defined
from domain.engine.events import Event, Rolled, Words
from domain.engine.revisions import Past
from domain.engine.throws import DamageDealt, Throw
from domain.model.built_in_moves import MOVES
from domain.model.conditions import held_as
from domain.model.definitions import DamagePool, Effect, Move, MoveOutcome, Part
from domain.model.play import Choice
from domain.model.rulebook import Rulebook
from domain.model.state import Edition, State
from domain.model.traits import STATS, find_stat
from domain.model.values import (
    Modifier,
    Reason,
    other_modifiers,
    own_modifiers,
    total_of,
    unless_set,
)
from domain.moves.aiming import aim, require_present
from domain.moves.dice import chance_of_reaching, dice_of
from domain.moves.named_rules import EFFECT_RULES, MOVE_RULES, Scene, damage_in, deals_damage
from domain.moves.waiting import pending
from domain.rolls.bonuses import bonuses
from domain.rolls.turn_conditions import turn_ended
from domain.roster.characters import ConditionsChanged
from domain.roster.effects import Consequences, damage_shapes
from domain.roster.tracks import Targeted


class Rule(NamedTuple):
    """A move's definition, with the entry that holds it. A built-in one has none."""

    move: Move
    defined: int = 0


class OwnMove(Part):
    """What readers, and the fold, need of a table's own move. `verify` holds it to the entry."""

    defined: int
    name: str
    dice: str
    outcome: MoveOutcome
    hit_from: int | None = None  # The least total that is better than the worst outcome.
    free_stat: bool = False
    deals_damage: bool = False

    @classmethod
    def of(cls, rule: Rule, total: int) -> "OwnMove":
        move = rule.move
        return cls(
            defined=rule.defined,
            name=move.name,
            dice=move.dice,
            outcome=move.outcome_of(total),
            hit_from=move.outcomes[1].least if move.outcomes[1:] else None,
            free_stat=move.stat is None,
            deals_damage=deals_damage(move),
        )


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
    advantage: int = unless_set(0)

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
    outcome: str
    damage: DamageDealt | None = None
    picks: int = 0  # How many options are now to be chosen.
    own: OwnMove | None = unless_set(None)
    near: tuple[str, ...] = unless_set(())  # The sheets that an own move's effects can fall on.

    @property
    def shown(self) -> OwnMove:
        """The same view of a built-in move."""
        return self.own or OwnMove.of(Rule(MOVES[self.move]), self.total)

    def touches(self) -> Iterable[str | None]:
        return (self.character, self.sheet)

    def defined_in(self) -> int:
        return self.own.defined if self.own else 0

    def at_stake(self) -> Iterable[str | None]:
        if self.own:
            return self.near
        move = MOVES[self.move]
        return (self.sheet,) if deals_damage(move) or move.rule == "patient" else ()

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
            choice = Choice(hero.id, self.move, self.sheet, self.picks)
            if own := self.own:
                choice = choice._replace(name=own.name, options=own.outcome.options)
            state.choices[entry] = choice

    def mark(self, how: str) -> str:
        return f"{self.outcome}/{self.target or ''}"

    def typed_in(self) -> tuple[Modifier, ...]:
        return tuple(modifier for modifier in self.modifiers if modifier.kind == "own")

    def doubt(self, state: State) -> Reason | None:
        rule = rule_of(state.rulebook, self.move) if self.own else Rule(MOVES[self.move])
        reason = unable(state, self.character)
        if rule.defined == self.defined_in():  # Or a ruling has brought back a later definition.
            now = (*modifiers(state, rule, self), *self.typed_in())
            reason = (
                reason
                or MOVE_RULES[rule.move.rule].doubt(self.scene(state))
                or other_modifiers(self.character, self.modifiers, now)
            )
        waits = pending(state, self.character)
        return reason or (Reason("choice_pending", self.character) if waits else None)

    def correctable(self) -> frozenset[str] | None:
        free = ("stat",) if self.shown.free_stat else ()
        return frozenset({"dice", "modifiers", "target", "advantage", *free})

    def rule_in(self, past: Past) -> Rule:
        if not self.own:
            return Rule(MOVES[self.move])
        return Rule(as_defined(past, self.own.defined, "moves", self.move), self.own.defined)

    def again(self, table: Table, corrections: Corrections) -> list[Event]:
        rule, fields = self.rule_in(table.past), self.model_dump(include=set(Plan.model_fields))
        if corrections.target:
            require_present(table, corrections.target)
            fields |= aim(table.state, rule.move, table.hero(self.character), corrections.target)
        if corrections.stat:
            fields["stat"] = stat_for(table.state.rulebook, rule.move, corrections.stat)
        if corrections.advantage is not None:
            fields["advantage"] = corrections.advantage
        given = corrections.modifiers
        own = self.typed_in() if given is None else own_modifiers(given)
        return throw_move(table, rule, Plan(**fields), own, corrections)

    def who(self) -> str | None:
        return self.character

    def terms(self) -> Iterable[str | None]:
        return (self.move.replace("_", " "), self.stat, *self.factors)

    def typed(self) -> Iterable[str | None]:
        own = (self.own.name, self.own.outcome.text) if self.own else ()
        return (*super().typed(), *own)

    def throw(self) -> Throw:
        throw = Throw(
            "move", self.total, self.outcome, self.modifiers, self.stat or None,
            target=self.target, target_is_a_name=not self.on_roster, move=self.move,
        )  # fmt: skip
        if self.own or self.advantage:
            throw = throw._replace(formula=str(dice_of(self.shown.dice, self.advantage)))
        if own := self.own:
            hit = own.hit_from is not None and self.total >= own.hit_from
            throw = throw._replace(outcome_name=own.outcome.name or None, succeeded=hit)
        return throw

    def chance(self, edition: Edition) -> Fraction | None:
        if (shown := self.shown).hit_from is None:
            return None
        dice = dice_of(shown.dice, self.advantage)
        return chance_of_reaching(dice, shown.hit_from - total_of(self.modifiers))

    def damage_dealt(self) -> DamageDealt | None:
        return self.damage

    def further_pools(self) -> Iterable[str]:
        return ("damage",) if self.shown.deals_damage else ()

    def obstacle(self, state: State) -> Reason | None:
        return UNDEFINED if any(self.unsound(state)) else None

    def unsound(self, state: State) -> Iterable[str]:
        if self.stat and self.stat not in STATS.names and self.stat not in state.rulebook.stats:
            yield "stat"

    def misfit(self, rule: Rule, kind_of_target: str | None) -> str | None:
        """For `verify`: the first field that this definition could not have given it."""
        move, outcome = rule.move, rule.move.outcome_of(self.total)
        faults = {
            "target": (self.on_roster and not self.target)
            or (move.targets and (not self.on_roster or kind_of_target not in move.targets)),
            "own": self.own and self.own != OwnMove.of(rule, self.total),
            "outcome": self.outcome != outcome.id,
            "picks": self.picks != outcome.picks,
            "factors": not set(self.factors) <= {factor.id for factor in move.factors},
            "pools": not any(pool.name == "move" for pool in self.pools),
        }
        return next((field for field, fault in faults.items() if fault), None)


class SatOut(Targeted):
    """The hero lets a turn go by."""

    def doubt(self, state: State) -> Reason | None:
        pinned = held_as(state.characters[self.target].conditions, "pinned")
        return None if pinned else Reason("not_pinned", self.target)


def rule_of(book: Rulebook, id: str) -> Rule:
    return Rule(book.moves.get(id) or MOVES[id], book.defined_in("moves", id))


def modifiers(state: State, rule: Rule, plan: Plan) -> list[Modifier]:
    scene, lines = plan.scene(state), list[Modifier]()
    hero, factors = scene.hero, {factor.id: factor for factor in rule.move.factors}
    if own := state.rulebook.stats.get(plan.stat):
        lines.append(_own_line(hero.stats.get(plan.stat, 0), own.name))
    elif plan.stat:
        lines.append(Modifier(value=hero.stats.get(plan.stat, 0), kind="stat", detail=plan.stat))
    for giver, value, source in (*hero.aid, *(state.units[hero.unit].aid if hero.unit else ())):
        helped = Modifier(value=value, kind="help" if value > 0 else "hinder", detail=giver)
        lines.append(_own_line(value, source) if source else helped)
    lines += bonuses(state, hero, "moves")
    for factor in map(factors.__getitem__, plan.factors):
        built_in = Modifier(value=factor.value, kind="factor", detail=factor.id)
        lines.append(_own_line(factor.value, factor.name) if rule.defined else built_in)
    return [*lines, *MOVE_RULES[rule.move.rule].modifiers(scene)]


def _own_line(value: int, name: str) -> Modifier:
    return Modifier(value=value, kind="rule", detail=name)


def stat_for(book: Rulebook, move: Move, given: str | None) -> str:
    stat, name = find_stat(given, book.stat_names) if given else move.stat, move.name or move.id
    if move.any_stat and stat is None:
        raise Invalid("unknown-stat", "The move {move} takes any stat: say which.", move=name)
    if stat is not None and (move.any_stat or stat in (move.stats or ("",))):
        return stat
    names = [book.stats[id].name if id in book.stats else id for id in move.stats]
    if not names:
        raise Invalid("unknown-stat", "The move {move} takes no stat. Leave it out.", move=name)
    if move.stat:
        raise Invalid(
            "unknown-stat", "The move {move} is always made with {stat}.", move=name, stat=names[0]
        )
    raise Invalid(
        "unknown-stat",
        "The move {move} is made with one of these: {stats}. Say which.",
        move=name,
        stats=Listed(names, "stat"),
    ).about("stat")


def consequences(scene: Scene, name: str) -> Consequences:
    """`name` is that of a table's own move. A built-in one has none."""
    return Consequences(scene.state, scene.hero.id, scene.target and scene.target.id, name)


def bring_about(
    done: Consequences, scene: Scene, effects: Iterable[Effect], *, paid: bool = False
) -> None:
    """All but their damage."""
    for effect in effects:
        if effect.rule:
            state = done.state
            now = Scene(state, state.characters[scene.hero.id], done.sheet("target"), scene.details)
            done.events += EFFECT_RULES[effect.rule].events(now)
        else:
            done.apply(effect, paid=paid)


def _damage(plan: Plan, scene: Scene, outcome: MoveOutcome) -> tuple[DamagePool, str] | None:
    if not (found := damage_in(outcome.effects, scene)):
        return None
    usual, whom = found
    dice = usual.dice if plan.damage_dice is None else plan.damage_dice
    return DamagePool(dice=dice, wounding_on=plan.wounding_on or usual.wounding_on), whom


def throw_move(
    table: Table, rule: Rule, plan: Plan, own: Iterable[Modifier], command: Throwing
) -> list[Event]:
    move, scene, dice = rule.move, plan.scene(table.state), dice_of(rule.move.dice, plan.advantage)
    damage = {each.id: hurt for each in move.outcomes if (hurt := _damage(plan, scene, each))}
    shapes = {"move": [shape for _, shape in dice.throws()]}
    cup = table.cup(command, shapes | damage_shapes(hurt for hurt, _ in damage.values()))
    lines = (*modifiers(table.state, rule, plan), *own)
    total = dice.value(face for (face,) in cup.roll("move")) + total_of(lines)
    outcome, done = move.outcome_of(total), consequences(scene, move.name)
    near = done.near() if rule.defined and move.effects else ()
    done.events += turn_ended(table.state, [scene.hero.id])
    bring_about(done, scene, move.cost, paid=True)
    if (pinned := held_as(scene.hero.conditions, "pinned")) not in ((), ("pinned",)):
        done.events.append(
            ConditionsChanged(target=scene.hero.id, lost=pinned)
        )  # Or the fold does.
    bring_about(done, scene, outcome.effects)
    if outcome.id in damage:
        done.deal(cup, *damage[outcome.id])
    made = MoveMade(
        **vars(plan),
        pools=cup.pools,
        modifiers=lines,
        total=total,
        outcome=outcome.id,
        damage=done.dealt,
        picks=outcome.picks,
        own=OwnMove.of(rule, total) if rule.defined else None,
        near=near,
    )
    return [made, *done.events]
