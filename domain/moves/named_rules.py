"""The few things about a move that data cannot say. A definition asks for each by its name."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

from domain.base.refusals import Conflict, Invalid, Listed
from domain.base.text import known, unknown
from domain.engine.events import Event
from domain.model.conditions import held_as
from domain.model.definitions import DamagePool, Effect, EffectRule, Move, MoveRule, SheetKind
from domain.model.limits import require_room_for_injury
from domain.model.sheets import Character, Sheet, Unit
from domain.model.state import State
from domain.model.values import Modifier, Reason
from domain.rolls.healing import mendable, require_mendable
from domain.roster.characters import ConditionsChanged, InjuriesChanged
from domain.roster.tracks import MoraleChanged, WoundsChanged, spend
from domain.roster.units import TagsChanged


class Scene(NamedTuple):
    """Who makes a move and at what, with the details that the player has given for an option."""

    state: State
    hero: Character
    target: Sheet | None
    details: Mapping[str, str] = {}

    @property
    def unit(self) -> Unit:
        assert isinstance(self.target, Unit)
        return self.target

    @property
    def patient(self) -> Character:
        assert isinstance(self.target, Character)
        return self.target


class OfAMove(NamedTuple):
    needs: SheetKind | None = None  # The one kind of target that the move must have.
    check: Callable[[Scene], None] = lambda scene: None  # It refuses what the rules forbid.
    breach: Callable[[Scene], Conflict | None] = lambda scene: None  # The GM can force this.
    doubt: Callable[[Scene], Reason | None] = lambda scene: None  # After a ruling.
    modifiers: Callable[[Scene], Iterable[Modifier]] = lambda scene: ()


class OfAnEffect(NamedTuple):
    needs: SheetKind | None = None
    events: Callable[[Scene], Iterable[Event]] = lambda scene: ()
    damage: Callable[[Scene], DamagePool] | None = None
    payable: Callable[[Scene], object] = lambda scene: True
    detail: str | None = None  # The field of a choice that it reads, so it is only for an option.
    among: Callable[[Scene], Sequence[tuple[str, str]]] | None = None  # The values of that.


def _outranked_by(scene: Scene) -> str | None:
    fit = (hero.id for hero in scene.state.party.values() if hero.can_act)
    seniors = scene.state.seniors((scene.hero.id, *fit))
    return None if scene.hero.id in seniors else seniors[0]


def _not_senior(scene: Scene) -> Conflict | None:
    if not (senior := _outranked_by(scene)):
        return None
    return Conflict(
        "not-senior",
        "The senior hero, {name}, rolls contact. Let them, or have the GM force it.",
        name=scene.state.characters[senior].name,
    )


def _is_steady(scene: Scene) -> bool:
    return not (scene.unit.panicking or scene.unit.rattled)


def _no_need_to_rally(scene: Scene) -> Conflict | None:
    if not _is_steady(scene):
        return None
    return Conflict(
        "no-need-to-rally",
        "{name} is not panicking, and has lost no morale since it was last rallied.",
        name=scene.unit.name,
    )


def _bonds(scene: Scene) -> Iterable[Modifier]:
    if scene.target and (bonds := scene.hero.bonds.get(scene.target.id)):
        yield Modifier(value=bonds, kind="bond", detail=scene.target.id)


def _weapon(scene: Scene) -> DamagePool:
    dice, wounding_on = scene.hero.damage_dice, scene.hero.wounding_on
    if isinstance(scene.target, Unit):
        return DamagePool(dice=dice + scene.target.size, wounding_on=min(6, wounding_on + 1))
    return DamagePool(dice=dice, wounding_on=wounding_on)


def _return_fire(scene: Scene) -> DamagePool:
    return DamagePool(dice=1 + (scene.target.size if isinstance(scene.target, Unit) else 0))


def _lose_gear(scene: Scene) -> Iterable[Event]:
    tags, named = scene.unit.tags, scene.details.get("tag")
    if not tags:  # An earlier effect of the entry has taken the last.
        return []
    if named is None and len(tags) > 1:
        refusal = Invalid("invalid", "Name the tag that is lost: {tags}.", tags=Listed(tags))
        raise refusal.about("tag")
    return [
        TagsChanged(target=scene.unit.id, lost=(known("unknown-name", named or tags[0], tags),))
    ]


def _one_wound_less(scene: Scene) -> Event:
    return WoundsChanged(target=scene.patient.id, by=-1)


def _more_bandages(scene: Scene) -> Iterable[Event]:
    payers = {hero.id: hero for hero in (scene.hero, scene.patient)}
    payer = scene.details.get("payer") or (scene.hero if scene.hero.supplies else scene.patient).id
    if payer not in payers:
        raise unknown("unknown-character", payer, payers)
    return [spend(payers[payer], "supplies"), _one_wound_less(scene)]


def _payers(scene: Scene) -> Sequence[tuple[str, str]]:
    heroes = () if scene.hero.id == scene.patient.id else (scene.hero, scene.patient)
    return [(hero.id, hero.name) for hero in heroes]


def _stabilise(scene: Scene) -> Iterable[Event]:
    bleeding = held_as(scene.patient.conditions, "bleeding") or ("bleeding",)
    return [ConditionsChanged(target=scene.patient.id, gained=("stable",), lost=bleeding)]


def _lasting_injury(scene: Scene) -> Iterable[Event]:
    if not (injury := scene.details.get("injury")):
        raise Invalid(
            "invalid", "The patient names the lasting injury: give it as `injury`."
        ).about("injury")
    require_room_for_injury(scene.patient)
    return [InjuriesChanged(target=scene.patient.id, gained=(injury,)), _one_wound_less(scene)]


MOVE_RULES: dict[MoveRule | None, OfAMove] = {
    None: OfAMove(),
    "senior": OfAMove(
        breach=_not_senior,
        doubt=lambda s: Reason("not_senior", s.hero.id) if _outranked_by(s) else None,
    ),
    "shaken_unit": OfAMove(
        "unit",
        breach=_no_need_to_rally,
        doubt=lambda s: Reason("no_need_to_rally", s.unit.id) if _is_steady(s) else None,
    ),
    "patient": OfAMove(
        "character",
        check=lambda s: require_mendable(s.patient),
        doubt=lambda s: None if mendable(s.patient) else Reason("nothing_to_heal", s.patient.id),
    ),
    "bonds": OfAMove(modifiers=_bonds),
}
EFFECT_RULES: dict[EffectRule | None, OfAnEffect] = {
    None: OfAnEffect(),
    "weapon": OfAnEffect(damage=_weapon),
    "return_fire": OfAnEffect(damage=_return_fire),
    "rally": OfAnEffect("unit", lambda s: [MoraleChanged(target=s.unit.id, by=2, rallied=True)]),
    "lose_gear": OfAnEffect(
        "unit",
        _lose_gear,
        payable=lambda s: s.unit.tags,
        detail="tag",
        among=lambda s: [(tag, tag) for tag in s.unit.tags],
    ),
    "more_bandages": OfAnEffect(
        "character",
        _more_bandages,
        payable=lambda s: mendable(s.patient) and (s.hero.supplies or s.patient.supplies),
        detail="payer",
        among=_payers,
    ),
    "stabilise": OfAnEffect("character", _stabilise),
    "lasting_injury": OfAnEffect(
        "character", _lasting_injury, payable=lambda s: mendable(s.patient), detail="injury"
    ),
}


def is_damage(effect: Effect) -> bool:
    return bool(effect.damage or EFFECT_RULES[effect.rule].damage)


def deals_damage(move: Move) -> bool:
    """With its own throw, and not with a choice."""
    return any(is_damage(effect) for outcome in move.outcomes for effect in outcome.effects)


def damage_in(effects: Iterable[Effect], scene: Scene) -> tuple[DamagePool, str] | None:
    """The damage among these, which is at most one, and whom it falls on."""
    for effect in effects:
        if rule := EFFECT_RULES[effect.rule].damage:
            return rule(scene), "target" if effect.rule == "weapon" else "self"
        if effect.damage:
            return effect.damage, effect.on
    return None
