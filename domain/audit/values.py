"""Whether each value in an event is one that a command could have recorded, wherever it stood.

A field is known by its name, in whichever event, so a new event is held to the same. These bounds
are those of every release so far: they may be widened, and never narrowed.
"""

import re
import unicodedata
from collections.abc import Callable, Container
from functools import lru_cache
from typing import Any, get_args

from domain.base.inputs import EXTRAS, MAX_ENTRY, PoolName, is_day
from domain.base.refusals import Invalid
from domain.combat.attacks import AttackMade, Fired
from domain.combat.damage import DamageRolled, DamageThrown
from domain.combat.deck import best, worse
from domain.combat.errata import ADDITIONS_FROM
from domain.combat.rounds import RoundDealt
from domain.engine.definitions import RulesDefined
from domain.engine.entries import Header
from domain.engine.revisions import SheetChange, WordsCorrected
from domain.missions.cards import DECK
from domain.missions.casualties import CasualtiesTaken
from domain.model.armies import Army
from domain.model.definitions import Part
from domain.model.limits import MOST_DEFINITIONS, MOST_IN_A_BLAST, MOST_WOUNDS
from domain.model.play import Shot
from domain.model.tracks import BUILT_IN_TRACKS
from domain.model.traits import parse_die
from domain.model.values import TYPED_KINDS, Modifier, Pool, Spending, Value, Weapon
from domain.model.weapons import parse_damage
from domain.rerolls.of_attacks import AttackRerolled
from domain.rerolls.of_damage import DamageRerolled
from domain.rerolls.of_traits import TraitRerolled
from domain.rolls.expressions import DiceRolled
from domain.rolls.notation import TRAIT_DICE
from domain.rolls.trait_rolls import Opponent, TraitRolled
from domain.roster.arms import DefencesSet
from domain.roster.characters import CharacterEnlisted
from domain.rulebook.checks import is_well_formed

Test = Callable[[str], object]

_LONGEST_TEXT = 10_000
_LONGEST_NAME = 2000  # Normalising a name can lengthen it.
_MOST_MODIFIERS = 1000
_POOLS = frozenset((*get_args(PoolName), "cards"))
_NOT_IN_TEXT = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f]")
_NOT_IN_NAMES = re.compile("[\x00-\x1f\x7f]")


def _from(lowest: int, highest: int) -> range:
    return range(lowest, highest + 1)


def _is_text(text: str) -> bool:
    return len(text) <= _LONGEST_TEXT and not _NOT_IN_TEXT.search(text)


def _is_name(text: str) -> bool:
    return 0 < len(text) <= _LONGEST_NAME and not _NOT_IN_NAMES.search(text)


def _is_id(text: str) -> bool:
    letters = all(c in "-_" or unicodedata.category(c)[0] in "LMN" for c in text[:_LONGEST_NAME])
    return letters and _is_name(text) and text != EXTRAS


@lru_cache(maxsize=256)
def _is_die(text: str) -> bool:
    try:
        return str(parse_die(text)) == text
    except Invalid:
        return False


def _each(fields: str, rule: Any) -> dict[str, Any]:
    return dict.fromkeys(fields.split(), rule)


_ANY_NUMBER = _from(-(10**8), 10**8)
_NUMBERS: dict[str, Container[int]] = {
    **_each("bennies supplies power_points readiness bonds spent", _from(0, 9999)),
    **_each("starting_bennies full_supplies full_power_points", _from(0, 9999)),
    **_each("wounds cap spare others fell went count unnamed", _from(0, 10**6)),
    **_each("damage_dice dice size picks", _from(0, 1000)),
    **_each("entry of hit roll because deed turn", _from(1, MAX_ENTRY)),
    **_each("stats morale", _from(-3, 3)),
    **_each("value bonus to held", _from(-9999, 9999)),
    **_each("defences ap pierced target_number", _from(0, 200)),
    "hardiness": _from(0, MOST_WOUNDS),
    "to_hit": _from(-100, 100),
    "part": _from(0, 2**20),
    "advantage": _from(-1, 1),
    "defined": _from(0, MAX_ENTRY),
    "shots": _from(1, 20),
    "shot": _from(0, MOST_IN_A_BLAST - 1),
    "round": _from(1, MAX_ENTRY),
    "against": _from(-(10**5), 10**5),
    "fatigue": _from(0, 3),
    "wounding_on": _from(1, 6),
    "sides": _from(1, 1000),
}
_TEXTS: dict[str, Test] = {
    **_each("name names title rank medal medals trait edges conditions injuries", _is_name),
    **_each("injury tags gained lost abbreviations character target mission occasion", _is_name),
    **_each("card cards hands discards drawn gone beside", frozenset(DECK).__contains__),
    **_each("traits vigor strength raise_die", lambda text: _is_name(text) and _is_die(text)),
    "id": _is_id,
    "played_on": is_day,
    "content": bool,  # A secret's: it is of any length, and is checked against its seal.
    "stat": lambda text: not text or _is_id(text),
    "track": lambda text: text in BUILT_IN_TRACKS or _is_id(text),
    "commitment": re.compile("[0-9a-f]{64}").fullmatch,
}
_KEYS: dict[str, Test] = {"stats": _is_id}


def header_fault(header: Header) -> str | None:
    """The name of the first field of an entry's header that no command could have recorded."""
    fields = {
        "kind": re.fullmatch("[a-z0-9_]{1,64}", header["kind"]),
        "actor": _is_name(header["actor"]),
        "member": header["member"] is None or _is_name(header["member"]),
        "follows": all(_is_text(follow["mark"]) for follow in header["follows"]),
        "draws": all(
            _is_text(draw["salt"]) and draw["sides"] in _NUMBERS["sides"]
            for draw in header["draws"]
        ),
    }
    return next((field for field, sound in fields.items() if not sound), None)


def fault(value: Value) -> str | None:
    """The name of the first field that no command could have recorded."""
    if type(value) is SheetChange:
        return None if _is_change(value) else "changes"
    for field, held in vars(value).items():
        if held is not None and not _fits(field, held):
            return field
    whole = _WHOLES.get(type(value))
    return whole(value) if whole else None


def _fits(field: str, held: Any) -> bool:
    kind = type(held)
    if kind is str:
        return bool(_TEXTS.get(field, _is_text)(held))
    if kind is int:
        return held in _NUMBERS.get(field, _ANY_NUMBER)
    if kind is tuple:
        if field == "modifiers" and len(held) > _MOST_MODIFIERS:
            return False
        return all(_fits(field, each) for each in held)
    if kind is dict:
        is_key = _KEYS.get(field, _is_name)
        return all(is_key(key) and _fits(field, each) for key, each in held.items())
    # A part of a definition is held to that definition, which has a check of its own.
    return kind is bool or isinstance(held, Part) or not isinstance(held, Value) or not fault(held)


def _pool(pool: Pool) -> str | None:
    if pool.name not in _POOLS:
        return "name"
    return None if pool.faces and 1 <= min(pool.faces) <= max(pool.faces) <= pool.sides else "faces"


def _modifier(modifier: Modifier) -> str | None:
    if modifier.kind in ("card", "joker") and modifier.detail not in DECK:
        return "detail"
    typed = modifier.kind in TYPED_KINDS
    return "value" if typed and abs(modifier.value) > 100 else None


def _army(army: Army) -> str | None:
    ranks, medals = ({each.name for each in named} for named in (army.ranks, army.medals))
    if len(ranks) < len(army.ranks):
        return "ranks"
    ends = {end for medal in army.medals for end in (medal.lowest, medal.highest)} - {None}
    return "medals" if len(medals) < len(army.medals) or not ends <= ranks else None


def _trait_roll(rolled: TraitRolled | TraitRerolled) -> str | None:
    sides = {pool.sides for pool in rolled.pools if pool.name == "trait"}
    if len(sides) != 1 or not sides <= set(TRAIT_DICE):
        return "pools"
    if (rolled.purpose == "turn") != bool(rolled.mission):
        return "mission"
    if rolled.purpose in ("healing", "natural_healing", "repair") and not rolled.target:
        return "target"
    if isinstance(rolled, TraitRerolled):
        return None
    if (rolled.purpose == "turn") != bool(rolled.card):
        return "card"
    if (rolled.purpose == "soak") != bool(rolled.hit):
        return "hit"
    return None if rolled.sides in sides else "sides"


def _expression(rolled: DiceRolled) -> str | None:
    try:
        judged = rolled.parsed().trait
    except Invalid:
        return "expression"
    return "outcome" if rolled.outcome and not judged else None


def _definitions(defined: RulesDefined) -> str | None:
    every = defined.definitions.each()
    ids = {(kind, each.id) for kind, _, each in every}
    sound = 0 < len(ids) == len(every) <= MOST_DEFINITIONS
    return None if sound and all(is_well_formed(each) for *_, each in every) else "definitions"


def _correction(corrected: WordsCorrected) -> str | None:
    return None if corrected.text and _fits(corrected.field, corrected.text) else "text"


def _round(dealt: RoundDealt) -> str | None:
    fighters, cards = ({getattr(h, name) for h in dealt.hands} for name in ("fighter", "card"))
    sound = 0 < len(dealt.hands) == len(fighters) == len(cards)
    for hand in dealt.hands:
        may_hesitate = dealt.errata >= ADDITIONS_FROM and len(hand.drawn) == 2
        sound &= hand.card in (best(hand.drawn or [hand.card]), may_hesitate and worse(hand.drawn))
    return None if sound and cards.isdisjoint(dealt.beside) else "hands"


def _fired(fired: Fired) -> str | None:
    sides = {pool.sides for pool in fired.pools if pool.name == "trait"}
    if len(sides) != 1 or not {vars(fired).get("sides", *sides)} == sides <= set(TRAIT_DICE):
        return "pools"
    if (caught := vars(fired).get("caught")) and (fired.results[1:] or caught[MOST_IN_A_BLAST:]):
        return "caught"
    first = Shot(total=fired.total, outcome=fired.outcome)
    return None if fired.results[:1] == (first,) and len(fired.results) <= 20 else "results"


def _damage(rolled: DamageThrown) -> str | None:
    dice = vars(rolled).get("dice", {pool.sides for pool in rolled.pools})
    if not (rolled.pools and 0 < len(dice) <= 20 and set(dice) <= set(TRAIT_DICE)):
        return "dice"
    return None if (rolled.outcome == "wounded") == bool(rolled.wounds) else "wounds"


def _weapon(weapon: Weapon) -> str | None:
    try:
        return None if str(parse_damage(weapon.damage)) == weapon.damage else "damage"
    except Invalid:
        return "damage"


def _defences(given: DefencesSet) -> str | None:
    return "defences" if given.defences.get("armor", 0) is None else None


_WHOLES: dict[type[Value], Callable[[Any], str | None]] = {
    Pool: _pool,
    Modifier: _modifier,
    Army: _army,
    Weapon: _weapon,
    Spending: lambda spending: None if 1 <= spending.by <= 100 else "by",
    RoundDealt: _round,
    **dict.fromkeys((AttackMade, AttackRerolled), _fired),
    **dict.fromkeys((DamageRolled, DamageRerolled), _damage),
    DefencesSet: _defences,
    Opponent: lambda opponent: None if opponent.sides in TRAIT_DICE else "sides",
    CharacterEnlisted: lambda hero: "wounds" if hero.wounds > MOST_WOUNDS + 1 else None,
    CasualtiesTaken: lambda taken: "went" if len(taken.casualties) > taken.went else None,
    TraitRolled: _trait_roll,
    TraitRerolled: _trait_roll,
    DiceRolled: _expression,
    RulesDefined: _definitions,
    WordsCorrected: _correction,
}


def _is_change(change: SheetChange) -> bool:
    """Its two sides are untyped, yet a page lays out each field in its own way."""
    shape = _SIDES.get(change.field, _is_scalar)
    named = _is_name(change.target) and _is_name(change.field)
    return named and shape(change.before) and shape(change.after)


def _is_scalar(side: object) -> bool:
    return side is None or type(side) in (bool, int) or _is_word(side)


def _is_word(side: object) -> bool:
    return type(side) is str and _is_name(side)


def _is_word_or_none(side: object) -> bool:
    return side is None or _is_word(side)


def _is_number(side: object) -> bool:
    return type(side) is int


def _table_of(is_value: Callable[[object], bool]) -> Callable[[object], bool]:
    return lambda side: (
        type(side) is dict and all(map(_is_name, side)) and all(map(is_value, side.values()))
    )


def _record_of(is_word: Callable[[object], bool], *words: str) -> Callable[[object], bool]:
    return lambda side: (
        side is None
        or (
            type(side) is dict
            and _is_number(side.get("entry"))
            and all(is_word(side.get(word, 0)) for word in words)
        )
    )


def _is_weapon(side: object) -> bool:
    if type(side) is not dict or not side.keys() >= {"ap", "shots"}:
        return False
    try:
        return not fault(Weapon.model_validate(side, strict=True))
    except ValueError:
        return False


def _is_bonus(side: object) -> bool:
    return type(side) is dict and _is_word(side.get("to")) and _is_number(side.get("value"))


_SIDES: dict[str, Callable[[object], bool]] = {
    **_each("name rank status side vigor", _is_word),
    **_each("unit verdict mission_status", _is_word_or_none),
    **_each("traits crew named_extras", _table_of(_is_word)),
    **_each("stats bonds extras", _table_of(_is_number)),
    **_each(
        "edges conditions injuries medals tags hindrances gear",
        lambda side: type(side) is list and all(map(_is_word, side)),
    ),
    "weapons": lambda side: type(side) is list and all(map(_is_weapon, side)),
    "bonuses": lambda side: type(side) is list and all(map(_is_bonus, side)),
    "biography": lambda side: side is None or (type(side) is str and _is_text(side)),
    "award": _record_of(_is_word_or_none, "medal", "rank"),  # An old promotion may have neither.
    "deed": _record_of(_is_word, "mission"),
}
