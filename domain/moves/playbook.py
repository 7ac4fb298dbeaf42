"""The 2d6 moves, one after another as in the rulebook: what each does, and its options."""

from collections.abc import Callable, Iterable, Mapping
from typing import ClassVar, Literal, NamedTuple

from domain.base.refusals import Conflict, Invalid
from domain.base.text import Vocabulary, unknown
from domain.engine.context import Table
from domain.engine.dice import Shape
from domain.engine.events import Event
from domain.model.limits import require_room_for_aid, require_room_for_injury
from domain.model.state import Aid, Character, Sheet, State, Unit
from domain.model.values import Modifier, Reason
from domain.rolls.healing import mendable, require_mendable
from domain.roster.characters import ConditionsChanged, InjuriesChanged
from domain.roster.tracks import MoraleChanged, SuppliesChanged, Targeted, WoundsChanged, spend
from domain.roster.units import TagsChanged

Hit = Literal["full", "partial", "miss"]


def hit_of(total: int) -> Hit:
    return "full" if total >= 10 else "partial" if total >= 7 else "miss"


class Damage(NamedTuple):
    """`dice` d6, with one wound for each that shows `wounding_on` or more."""

    dice: int
    wounding_on: int

    @property
    def shape(self) -> Shape:
        return Shape(6, self.dice)


class Scene(NamedTuple):
    """Who makes a move and at what, with whatever else the player has said."""

    state: State
    hero: Character
    target: Sheet | None
    factors: tuple[str, ...] = ()
    tag: str | None = None
    payer: str | None = None
    injury: str | None = None

    @property
    def unit(self) -> Unit:
        assert isinstance(self.target, Unit)
        return self.target

    @property
    def patient(self) -> Character:
        assert isinstance(self.target, Character)
        return self.target


class Option(NamedTuple):
    """One pick after a move. With no effect, the GM tells what it means."""

    effect: Callable[[Scene], Iterable[Event]] = lambda scene: ()
    payable: Callable[[Scene], object] = lambda scene: True
    damage: Callable[[Scene], Damage] | None = None  # Taken by the hero.


class AidGiven(Targeted):
    giver: str
    value: int

    def evolve(self, state: State, entry: int) -> None:
        sheet = state.characters.get(self.target) or state.units[self.target]
        state.change(sheet.id, aid=(*sheet.aid, Aid(self.giver, self.value)))


def _condition(name: str) -> Option:
    return Option(lambda scene: [ConditionsChanged(target=scene.hero.id, gained=(name,))])


OWN_SUPPLY = Option(lambda s: [spend(s.hero, "supplies")], lambda s: s.hero.supplies)


class Move:
    """A move with any stat, no target and nothing to fold: the GM tells the rest."""

    stat: ClassVar[str | None] = None
    aims: ClassVar[tuple[type[Sheet], ...]] = ()  # What its target must be; () lets it be a name.
    picks: ClassVar[Mapping[Hit, int]] = {}
    options: ClassVar[Mapping[str, Option]] = {}

    def check(self, table: Table, scene: Scene) -> None:
        """Refuse what the rules forbid."""

    def doubt(self, scene: Scene) -> Reason | None:
        return None

    def modifiers(self, scene: Scene) -> Iterable[Modifier]:
        return ()

    def damage(self, scene: Scene) -> Damage | None:
        """Dealt to the target on a hit."""
        return None

    def cost(self, scene: Scene) -> Iterable[Event]:
        """Paid whatever is rolled."""
        return ()

    def effects(self, scene: Scene, hit: Hit) -> Iterable[Event]:
        """What a full or partial hit does."""
        return ()


def _return_fire(scene: Scene) -> Damage:
    return Damage(1 + (scene.target.size if isinstance(scene.target, Unit) else 0), 4)


class Strike(Move):
    stat = "brutal"
    picks: ClassVar = {"partial": 1}
    options: ClassVar = {
        "spotted": _condition("spotted"),
        "ammo": OWN_SUPPLY,
        "pinned": _condition("pinned"),
        "return_fire": Option(damage=_return_fire),
    }

    def damage(self, scene: Scene) -> Damage:
        dice, wounding_on = scene.hero.damage_dice, scene.hero.wounding_on
        if isinstance(scene.target, Unit):
            return Damage(dice + scene.target.size, min(6, wounding_on + 1))
        return Damage(dice, wounding_on)


class Escape(Move):
    stat = "agile"


def _lose_gear(scene: Scene) -> Iterable[Event]:
    tags = scene.unit.tags
    if scene.tag is None and len(tags) > 1:
        raise Invalid("invalid", "Name the tag that is lost: {tags}.", tags=", ".join(tags))
    tag = Vocabulary(dict.fromkeys(tags, ())).find(scene.tag or tags[0])
    if tag is None:
        raise unknown("unknown-name", scene.tag or "", tags)
    return [TagsChanged(target=scene.unit.id, lost=(tag,))]


class Rally(Move):
    stat = "ardent"
    aims = (Unit,)
    picks: ClassVar = {"partial": 1}
    options: ClassVar = {
        "desertion": Option(
            lambda s: [spend(s.unit, "readiness"), MoraleChanged(target=s.unit.id, by=1)],
            lambda s: s.unit.readiness,
        ),
        "bullet": Option(damage=lambda s: Damage(3, 4)),
        "lost_supplies": Option(
            lambda s: [spend(s.unit, "supplies", 2)], lambda s: s.unit.supplies >= 2
        ),
        "lost_gear": Option(_lose_gear, lambda s: s.unit.tags),
        "own_supply": OWN_SUPPLY,
        "oversight": Option(),
    }

    def check(self, table: Table, scene: Scene) -> None:
        if self.doubt(scene):
            table.manners(
                Conflict(
                    "no-need-to-rally",
                    "{name} is not panicking, and has lost no morale since it was last rallied.",
                    name=scene.unit.name,
                )
            )

    def doubt(self, scene: Scene) -> Reason | None:
        unit = scene.unit
        return None if unit.panicking or unit.rattled else Reason("no_need_to_rally", unit.id)

    def effects(self, scene: Scene, hit: Hit) -> Iterable[Event]:
        return [MoraleChanged(target=scene.unit.id, by=2, rallied=True)]


class Assess(Move):
    stat = "smart"


class Hinder(Move):
    aims = (Character, Unit)
    value = -2

    def check(self, table: Table, scene: Scene) -> None:
        if isinstance(scene.target, Character | Unit):
            require_room_for_aid(scene.target)

    def effects(self, scene: Scene, hit: Hit) -> Iterable[Event]:
        if scene.target:
            yield AidGiven(target=scene.target.id, giver=scene.hero.id, value=self.value)


class Help(Hinder):
    value = 1

    def modifiers(self, scene: Scene) -> Iterable[Modifier]:
        if scene.target and (bonds := scene.hero.bonds.get(scene.target.id)):
            yield Modifier(value=bonds, kind="bond", detail=scene.target.id)


def _one_wound_less(scene: Scene) -> Event:
    return WoundsChanged(target=scene.patient.id, by=-1)


def _more_bandages(scene: Scene) -> Iterable[Event]:
    payers = {hero.id: hero for hero in (scene.hero, scene.patient)}
    payer = scene.payer or (scene.hero if scene.hero.supplies else scene.patient).id
    if payer not in payers:
        raise unknown("unknown-character", payer, payers)
    return [spend(payers[payer], "supplies"), _one_wound_less(scene)]


def _stabilise(scene: Scene) -> Iterable[Event]:
    return [ConditionsChanged(target=scene.patient.id, gained=("stable",), lost=("bleeding",))]


def _lasting_injury(scene: Scene) -> Iterable[Event]:
    if not scene.injury:
        raise Invalid("invalid", "The patient names the lasting injury: give it as `injury`.")
    require_room_for_injury(scene.patient)
    return [
        InjuriesChanged(target=scene.patient.id, gained=(scene.injury,)),
        _one_wound_less(scene),
    ]


class Bandage(Move):
    stat = "agile"
    aims = (Character,)
    picks: ClassVar = {"partial": 1}
    options: ClassVar = {
        "more_bandages": Option(
            _more_bandages,
            lambda s: mendable(s.patient) and (s.hero.supplies or s.patient.supplies),
        ),
        "stabilise": Option(_stabilise),
        "lasting_injury": Option(_lasting_injury, lambda s: mendable(s.patient)),
    }

    def check(self, table: Table, scene: Scene) -> None:
        require_mendable(scene.patient)
        spend(scene.hero, "supplies")

    def doubt(self, scene: Scene) -> Reason | None:
        return None if mendable(scene.patient) else Reason("nothing_to_heal", scene.patient.id)

    def cost(self, scene: Scene) -> Iterable[Event]:
        return [SuppliesChanged(target=scene.hero.id, by=-1)]

    def effects(self, scene: Scene, hit: Hit) -> Iterable[Event]:
        return [_one_wound_less(scene)] if hit == "full" else []


FACTORS = {
    "support": 1, "intelligence": 1, "prepared": 1,
    "shortages": -1, "conditions": -1, "shaken": -1, "shelled": -1,
}  # fmt: skip


class Contact(Move):
    stat = "smart"
    picks: ClassVar = {"full": 2, "partial": 1}
    options: ClassVar = {n: _condition(n) for n in ("initiative", "coordination", "advantage")}

    def check(self, table: Table, scene: Scene) -> None:
        if senior := self._outranked_by(scene):
            table.manners(
                Conflict(
                    "not-senior",
                    "The senior hero, {name}, rolls contact. Let them, or have the GM force it.",
                    name=table.hero(senior).name,
                )
            )

    def doubt(self, scene: Scene) -> Reason | None:
        return Reason("not_senior", scene.hero.id) if self._outranked_by(scene) else None

    def _outranked_by(self, scene: Scene) -> str | None:
        fit = (hero.id for hero in scene.state.characters.values() if hero.can_act)
        seniors = scene.state.seniors((scene.hero.id, *fit))
        return None if scene.hero.id in seniors else seniors[0]

    def modifiers(self, scene: Scene) -> Iterable[Modifier]:
        return (Modifier(value=FACTORS[name], kind="factor", detail=name) for name in scene.factors)


class FogOfWar(Move):
    stat = "smart"
    picks: ClassVar = {"partial": 1}
    options: ClassVar = {
        "tail": Option(),
        "lost_item": Option(),
        "exhausted": _condition("exhausted"),
    }


MOVES: dict[str, Move] = {
    "act": Move(),
    "strike": Strike(),
    "escape": Escape(),
    "rally": Rally(),
    "assess": Assess(),
    "help": Help(),
    "hinder": Hinder(),
    "bandage": Bandage(),
    "contact": Contact(),
    "fog_of_war": FogOfWar(),
}
# The Hebrew names are model-made.
MOVE_NAMES = Vocabulary(
    {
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
)
