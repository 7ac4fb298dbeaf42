"""Spending a supply to take a wound off a hero."""

from collections.abc import Iterable, Sequence

from domain.base.refusals import Invalid
from domain.base.text import unknown
from domain.engine.events import Event
from domain.model.conditions import held_as
from domain.model.limits import require_room_for_injury
from domain.model.sheets import Character, Sheet
from domain.model.state import State
from domain.model.values import Reason
from domain.moves.declaration import Detail, Hit, Move, Option, Scene
from domain.rolls.healing import mendable, require_mendable
from domain.roster.characters import ConditionsChanged, InjuriesChanged
from domain.roster.tracks import SuppliesChanged, WoundsChanged, spend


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


class Bandage(Move):
    name = "bandage"
    spellings = ("Перевязка", "חבישה")
    place = 80
    stat = "agile"
    aims = (Character,)
    aims_at_self = True
    changes_wounds = True
    lasting_conditions = ("stable",)

    label = "Spend a supply to take a wound off a hero."
    told = {
        "full": "{name} bandages {target} ({score})",
        "partial": "{name} struggles to bandage {target} ({score})",
        "miss": "{name} fails to bandage {target} ({score})",
    }

    picks = {"partial": 1}
    options = {
        "more_bandages": Option(
            label="One more supply, and one wound less.",
            told="{name} uses more bandages on {target}",
            effect=_more_bandages,
            payable=lambda s: mendable(s.patient) and (s.hero.supplies or s.patient.supplies),
            detail=Detail(
                "payer",
                "Whose supply",
                among=_payers,
                blank="The medic's, if there is one left",
                about="The medic, if they can, or the patient.",
            ),
        ),
        "stabilise": Option(
            label="The patient is no better, but stable.",
            told="{name} leaves {target} no better, but stable",
            effect=_stabilise,
        ),
        "lasting_injury": Option(
            label="One wound less, but it leaves a mark.",
            told="{name} patches {target} up, but it leaves a mark",
            effect=_lasting_injury,
            payable=lambda s: mendable(s.patient),
            detail=Detail("injury", "The injury"),
        ),
    }

    def targets(self, state: State, hero: Character) -> Sequence[Sheet]:
        return [each for each in state.party.values() if not each.fate and mendable(each)]

    def check(self, scene: Scene) -> None:
        require_mendable(scene.patient)
        spend(scene.hero, "supplies")

    def doubt(self, scene: Scene) -> Reason | None:
        return None if mendable(scene.patient) else Reason("nothing_to_heal", scene.patient.id)

    def cost(self, scene: Scene) -> Iterable[Event]:
        return [SuppliesChanged(target=scene.hero.id, by=-1)]

    def effects(self, scene: Scene, hit: Hit) -> Iterable[Event]:
        return [_one_wound_less(scene)] if hit == "full" else []
