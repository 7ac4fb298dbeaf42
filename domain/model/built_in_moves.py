"""The built-in 2d6 moves. Stored entries are ruled on by these, so a test pins them.

Their English is translated when it is read. The Hebrew names are model-made.
"""

from typing import Any, Literal

from domain.base.text import Vocabulary
from domain.model.definitions import DamagePool, Effect, Factor, Move, MoveOutcome, Option

Hit = Literal["miss", "partial", "full"]  # The outcomes of them all, with words in each language.
HITS: tuple[Hit, ...] = ("miss", "partial", "full")
_HARD_MOVE = "The GM makes a hard move."


def _hits(
    *, miss: str = _HARD_MOVE, partial: dict[str, Any], full: dict[str, Any]
) -> tuple[MoveOutcome, ...]:
    return (
        MoveOutcome(id="miss", owed=miss),
        MoveOutcome.model_validate({"id": "partial", "from": 7} | partial),
        MoveOutcome.model_validate({"id": "full", "from": 10} | full),
    )


def _option(id: str, text: str, *effects: Effect, owed: str = "") -> Option:
    return Option(id=id, text=text, effects=effects, owed=owed)


def _state(id: str, text: str) -> Option:
    """An option that gives the condition of its own name."""
    return _option(id, text, Effect(condition=id))


def _own_supply(id: str) -> Option:
    return _option(id, "Spend one of your supplies.", Effect(track="supplies", by=-1))


_HURTS = {"effects": [Effect(rule="weapon", on="target")]}
_RALLIES = {"effects": [Effect(rule="rally", on="target")]}
_HELPS = {"effects": [Effect(next_move=1, on="target")]}
_HINDERS = {"effects": [Effect(next_move=-2, on="target")]}
_CONTACT = {
    "options": [
        _state("initiative", "Your side acts first."),
        _state("coordination", "Your troops act as one."),
        _state("advantage", "You have an edge over the enemy."),
    ]
}

# fmt: off
_MOVES = (
    Move(id="act", text="Do something dangerous.", any_stat=True, outcomes=_hits(
        partial={"owed": "The GM names the price, or offers a hard choice."}, full={},
    )),
    Move(id="strike", text="Attack, and deal damage on a hit.", stats=("brutal",), outcomes=_hits(
        partial=_HURTS | {"picks": 1, "options": [
            _state("spotted", "The enemy knows where you are."),
            _own_supply("ammo"),
            _state("pinned", "−2 on your next move, unless you sit a turn out."),
            _option("return_fire", "Take damage: one die, and more from a larger unit.",
                    Effect(rule="return_fire")),
        ]},
        full=_HURTS,
    )),
    Move(id="escape", text="Get out of danger.", stats=("agile",), outcomes=_hits(
        partial={"owed": "The GM tells the new danger, or has the player do so."}, full={},
    )),
    Move(id="rally", text="Raise a shaken unit's morale by 2.", stats=("ardent",),
         targets=("unit",), rule="shaken_unit", outcomes=_hits(
        partial=_RALLIES | {"picks": 1, "options": [
            _option("desertion", "The unit loses 1 readiness, and gains 1 more morale.",
                    Effect(track="readiness", by=-1, on="target"),
                    Effect(track="morale", by=1, on="target")),
            _option("bullet", "Take three dice of damage.", Effect(damage=DamagePool(dice=3))),
            _option("lost_supplies", "The unit loses 2 supplies.",
                    Effect(track="supplies", by=-2, on="target")),
            _option("lost_gear", "The unit loses a special weapon.",
                    Effect(rule="lose_gear", on="target")),
            _own_supply("own_supply"),
            _option("oversight", "The GM tells what you missed.",
                    owed="The GM tells what was overlooked."),
        ]},
        full=_RALLIES,
    )),
    Move(id="assess", text="Ask the GM about the situation.", stats=("smart",), question=True,
         outcomes=_hits(
        miss="The GM gives an answer that is only partly true.",
        partial={"owed": "The GM answers honestly, with no follow-up questions."},
        full={"owed": "The GM answers honestly, and takes follow-up questions."},
    )),
    Move(id="help", text="Give +1 on their next move. Bonds add to your roll.", any_stat=True,
         targets=("character", "unit"), rule="bonds", outcomes=_hits(
        partial=_HELPS | {"owed": "The GM names the problem that comes of helping."}, full=_HELPS,
    )),
    Move(id="hinder", text="Give −2 on their next move.", any_stat=True,
         targets=("character", "unit"), outcomes=_hits(
        partial=_HINDERS | {"owed": "The GM names the problem that comes of hindering."},
        full=_HINDERS,
    )),
    Move(id="bandage", text="Spend a supply to take a wound off a hero.", stats=("agile",),
         targets=("character",), rule="patient", cost=(Effect(track="supplies", by=-1),),
         outcomes=_hits(
        partial={"picks": 1, "options": [
            _option("more_bandages", "One more supply, and one wound less.",
                    Effect(rule="more_bandages", on="target")),
            _option("stabilise", "The patient is no better, but stable.",
                    Effect(rule="stabilise", on="target")),
            _option("lasting_injury", "One wound less, but it leaves a mark.",
                    Effect(rule="lasting_injury", on="target")),
        ]},
        full={"effects": [Effect(track="wounds", by=-1, on="target")]},
    )),
    Move(id="contact", text="The senior hero rolls as the fight begins.", stats=("smart",),
         rule="senior", outcomes=_hits(
        partial=_CONTACT | {"picks": 1}, full=_CONTACT | {"picks": 2},
    ), factors=(
        Factor(id="support", value=1, name="Support from off the field"),
        Factor(id="intelligence", value=1, name="Useful intelligence"),
        Factor(id="prepared", value=1, name="A prepared position"),
        Factor(id="shortages", value=-1, name="Short of people or resources"),
        Factor(id="conditions", value=-1, name="Conditions that spare the enemy"),
        Factor(id="shaken", value=-1, name="Afraid, tired or unwilling troops"),
        Factor(id="shelled", value=-1, name="Shelled beforehand"),
    )),
    Move(id="fog_of_war", text="Cut off, find the way back to your own side.", stats=("smart",),
         outcomes=_hits(
        partial={"picks": 1, "options": [
            _option("tail", "You are followed, and do not know it.",
                    owed="The GM decides who has followed, and when they show themselves."),
            _option("lost_item", "The GM says what you lost.", owed="The GM says what was lost."),
            _state("exhausted", "−1 on all rolls until the GM lifts it."),
        ]},
        full={},
    )),
)
# fmt: on

MOVES = {move.id: move for move in _MOVES}
MOVE_SPELLINGS = {
    "act": ("Базовое действие", "פעולה"),
    "strike": ("Бить врага", "תקיפה"),
    "escape": ("Спасаться", "מילוט"),
    "rally": ("Сплотить", "ליכוד"),
    "assess": ("Оценить ситуацию", "הערכת מצב"),
    "help": ("Помочь", "עזרה"),
    "hinder": ("Помешать", "הפרעה"),
    "bandage": ("Перевязка", "חבישה"),
    "contact": ("Контакт", "מגע"),
    "fog_of_war": ("Туман войны", "ערפל קרב"),
}
MOVE_NAMES = Vocabulary(MOVE_SPELLINGS)
FACTORS = tuple(factor.id for move in _MOVES for factor in move.factors)
