"""The exact chances of a roll or a move before it is made, and of each hero on each dealt card."""

from collections.abc import Sequence
from fractions import Fraction
from functools import cache, lru_cache, partial

from typing_extensions import TypedDict

from domain.base.inputs import GivenModifier
from domain.base.text import unknown
from domain.combat.attacks import MakeAttack
from domain.combat.damage import RollDamage, strike_of
from domain.engine.decide import trial
from domain.missions import cards
from domain.model.access import Actor
from domain.model.play import Mission
from domain.model.sheets import Character
from domain.model.state import State
from domain.model.traits import ATTRIBUTES, find_trait
from domain.model.values import total_of
from domain.moves.making import MakeMove
from domain.odds import SUCCESSES, Odds, before_the_card, of_attack, of_damage, of_move, of_trait
from domain.rolls.probability import trait_chances
from domain.rolls.trait_rolls import Opposed, RollTrait
from projections.base.reading import Reading
from projections.base.translator import ENGLISH, Translator
from projections.text import throws

_ONLOOKER = Actor("Onlooker", "viewer")


class Chance(TypedDict):
    exact: str
    probability: float


class Prospect(TypedDict):
    character: str
    trait: str | None
    stat: str | None
    dice: str
    modifiers: list[throws.ShownModifier]
    modifier: int
    outcomes: dict[str, Chance]
    success: Chance
    """For a move, that of any outcome but the worst."""
    against: int | None
    """The target number of an attack or as given, or for damage the Toughness."""


class BestTrait(TypedDict):
    trait: str
    dice: str
    modifier: int
    success: Chance


class OnCard(TypedDict):
    card: str
    suited: BestTrait
    best: BestTrait


class HeroOdds(TypedDict):
    character: str
    holds: str | None
    cards: list[OnCard]


class MissionOdds(TypedDict):
    mission: str
    cards: list[str]
    heroes: list[HeroOdds]


def odds(
    r: Reading,
    translator: Translator = ENGLISH,
    *,
    character: str | None = None,
    modifier: int = 0,
    trait: str | None = None,
    card: str | None = None,
    mission: str | None = None,
    unskilled: bool = False,
    opposed: str | None = None,
    wild_card: bool = False,
    move: str | None = None,
    stat: str | None = None,
    target: str | None = None,
    factors: Sequence[str] | None = None,
    advantage: int | None = None,
    against: int | None = None,
    weapon: str | None = None,
    shots: int | None = None,
    damage: int | None = None,
) -> Prospect:
    """Of the `damage`, `move` or `trait` that is named, or else of an attack on the `target`."""
    table, own = trial(r, _ONLOOKER), [GivenModifier(value=modifier)] if modifier else []
    character = character or ""
    if damage:
        strike = strike_of(table, RollDamage(target=target, modifiers=own), damage)
        character, found = strike.attack.character, of_damage(strike)
    elif move:
        asked = MakeMove(
            move=move,
            character=character,
            stat=stat,
            target=target,
            factors=list(factors or ()),
            advantage=advantage or 0,
            modifiers=own,
        )
        found = of_move(table, asked)
    elif target:
        attack = MakeAttack(
            character=character,
            target=target,
            weapon=weapon,
            trait=trait,
            against=against,
            shots=shots,
            modifiers=own,
        )
        found = of_attack(table, attack)
    else:
        if mission and (r.state.find(mission) or not r.is_taken(mission)):
            raise unknown("unknown-mission", mission, r.state.missions)
        roll = RollTrait(
            character=character,
            trait=trait or "",
            unskilled=unskilled,
            opposed=Opposed(die=opposed, wild_card=wild_card) if opposed else None,
            modifiers=own,
        )
        found = of_trait(table, roll, card, mission, against)
    return {
        "character": character,
        "trait": None if move or damage else found.trait,
        "stat": (found.trait or None) if move else None,
        "dice": found.dice,
        "modifiers": throws.modifiers(r, found.modifiers, translator),
        "modifier": total_of(found.modifiers),
        "outcomes": {outcome: _shown(chance) for outcome, chance in found.chances.items()},
        "success": _shown(1 - next(iter(found.chances.values())) if move else _success(found)),
        "against": found.against,
    }


def mission_odds(r: Reading, id: str) -> MissionOdds:
    """What the senior player hands out the cards by."""
    mission = trial(r, _ONLOOKER).mission(id)
    dealt = sorted(mission.cards, key=cards.turn_order)

    def of_hero(hero: str) -> HeroOdds:
        chances = CardChances(r.state, mission, hero)
        on = [OnCard(card=c, suited=chances.suited(c), best=chances.best(c)) for c in dealt]
        return {"character": hero, "holds": mission.hands.get(hero), "cards": on}

    return {"mission": id, "cards": dealt, "heroes": list(map(of_hero, mission.heroes))}


class CardChances:
    """One hero's best trait for any card.

    A card only adds its modifier, so each trait is weighed once, however many cards are dealt.
    """

    def __init__(self, state: State, mission: Mission, hero: str) -> None:
        self._card = state.rulebook.mission_card
        self._contenders = tuple(_contenders(state.characters[hero]))
        self._weigh = cache(partial(before_the_card, state, mission, hero))
        self._odds = partial(_success_and_raise, state.characters[hero].wild_card)
        self._best_of = cache(self._find_best)

    def suited(self, card: str) -> BestTrait:
        """A joker suits any trait."""
        return self._best_of(cards.skills(card) or self._contenders, self._card(card).modifier)

    def best(self, card: str) -> BestTrait:
        return self._best_of(self._contenders + cards.skills(card), self._card(card).modifier)

    def _find_best(self, traits: tuple[str, ...], of_card: int) -> BestTrait:
        die, own = max(
            map(self._weigh, traits), key=lambda w: self._odds(w[0].sides, w[1] + of_card)
        )
        return {
            "trait": die.name,
            "dice": f"d{die.sides}",
            "modifier": own + of_card,
            "success": _shown(self._odds(die.sides, own + of_card)[0]),
        }


@lru_cache(maxsize=2048)
def _success_and_raise(wild: bool, sides: int, modifier: int) -> tuple[Fraction, Fraction]:
    chances = trait_chances(sides, modifier, wild=wild)
    return chances["success"] + chances["raise"], chances["raise"]


def _contenders(hero: Character) -> list[str]:
    """One trait for each size of die: a bigger bonus is always better, but a bigger die is not."""
    traits = (find_trait(hero.traits, name) for name in (*hero.traits, *ATTRIBUTES))
    by_size: dict[int, str] = {}
    for trait in sorted(traits, key=lambda trait: -trait.bonus):
        by_size.setdefault(trait.sides, trait.name)
    return list(by_size.values())


def _success(odds: Odds) -> Fraction:
    return sum((chance for name, chance in odds.chances.items() if name in SUCCESSES), Fraction())


def _shown(chance: Fraction) -> Chance:
    return {"exact": str(chance), "probability": float(chance)}
