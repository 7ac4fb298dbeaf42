"""The exact chance of each outcome of a roll or a move, with the modifiers of the moment."""

from fractions import Fraction
from typing import NamedTuple

from domain.combat import attacks
from domain.combat.chances import WOUNDS, damage_chances
from domain.combat.harm import DamageDue
from domain.engine.context import Table
from domain.missions import cards
from domain.missions.briefings import not_on_mission
from domain.missions.turns import card_modifier
from domain.model.play import SUCCEEDING, Mission
from domain.model.sheets import is_wild
from domain.model.state import State
from domain.model.traits import Trait
from domain.model.values import Modifier, own_modifiers, total_of
from domain.model.weapons import DamageFormula
from domain.moves import moves
from domain.moves.dice import dice_of, move_chances
from domain.moves.making import MakeMove, plan_of
from domain.rolls import trait_rolls
from domain.rolls.probability import trait_chances

# Of a trait roll or an attack, of a move, and of damage.
SUCCESSES = (*SUCCEEDING, "partial", "full", "shaken", *WOUNDS)


class Odds(NamedTuple):
    trait: str  # Or the move's stat.
    dice: str
    modifiers: tuple[Modifier, ...]
    chances: dict[str, Fraction]  # Exclusive, from the worst outcome to the best.
    against: int | None = None  # The target number, or the Toughness.


def of_trait(
    table: Table,
    roll: trait_rolls.RollTrait,
    card: str | None = None,
    mission: str | None = None,
    against: int | None = None,
) -> Odds:
    """On a mission, the card is the one that the hero holds unless another is named."""
    state, intent = table.state, roll.intent()
    hero = state.units.get(roll.character) or table.hero(roll.character)
    situation: tuple[Modifier, ...] = ()
    if mission:
        briefed = table.mission(mission)
        if hero.id not in briefed.heroes:
            raise not_on_mission(table.hero(hero.id))
        situation, card = briefed.modifiers, card or briefed.hands.get(hero.id)
    if card:
        card = cards.parse_card(card)
        situation = (card_modifier(state, card), *situation)
    trait, foe = trait_rolls.trait_for(state, intent), intent.opponent
    lines = trait_rolls.modifiers(state, intent._replace(own=situation + intent.own), trait)
    chances = trait_chances(
        trait.sides,
        total_of(lines),
        wild=is_wild(hero),
        opponent=(foe.sides, foe.bonus, foe.wild_card) if foe else None,
        must_reach_four=foe is not None and state.edition == "adventure",
        target_number=against,
    )
    return Odds(trait.name, f"d{trait.sides}", lines, chances, against)


def of_attack(table: Table, attack: attacks.MakeAttack) -> Odds:
    aim = attacks.aim_of(table, attack)
    dice, lines = attacks.weighed(table.state, aim)
    written = f"{dice.dice if dice.dice > 1 else ''}d{dice.sides}"
    return Odds(aim.weapon.trait, written, lines, dice.chances(total_of(lines)), dice.target)


def of_damage(strike: DamageDue) -> Odds:
    written = str(DamageFormula(strike.all_dice))
    return Odds("", written, strike.modifiers, damage_chances(strike), strike.against)


def before_the_card(state: State, mission: Mission, hero: str, trait: str) -> tuple[Trait, int]:
    """The die that a hero would roll for a turn, and the sum of all modifiers but the card's."""
    intent = trait_rolls.Intent(hero, trait, own=mission.modifiers)
    die = trait_rolls.trait_for(state, intent)
    return die, total_of(trait_rolls.modifiers(state, intent, die))


def of_move(table: Table, move: MakeMove) -> Odds:
    rule, plan = plan_of(table, move)
    lines = (*moves.modifiers(table.state, rule, plan), *own_modifiers(move.modifiers))
    dice = dice_of(rule.move.dice, plan.advantage)
    return Odds(
        plan.stat, str(dice), lines, move_chances(rule.move, total_of(lines), plan.advantage)
    )
