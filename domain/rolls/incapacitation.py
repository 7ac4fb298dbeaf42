"""The Vigor roll of a hero who stays down: an injury, or death."""

from pydantic import Field

from domain.base.inputs import Modifiers, Name, Narrated
from domain.base.refusals import Conflict
from domain.engine.context import Table, addressed, order
from domain.engine.dice import Cup
from domain.engine.events import Event
from domain.model.limits import require_room_for_injury
from domain.model.play import Attempt, Outcome
from domain.model.sheets import Character, InjuryKind
from domain.model.state import Edition, State
from domain.model.values import Reason, own_modifiers
from domain.rolls.judging import Result
from domain.rolls.trait_rolls import STAKES, WORST_WOUND_PENALTY, Intent, Stake, TraitRolled, throw
from domain.roster.characters import ConditionsChanged, InjuriesChanged
from domain.roster.fates import FateMet
from domain.roster.tracks import restore_vitals

INJURIES: dict[Outcome, tuple[InjuryKind, str]] = {
    "raise": ("passing", "passing injury"),
    "success": ("until_healed", "injury until healed"),
    "failure": ("lasting", "lasting injury"),
    "critical_failure": ("lasting", "lasting injury"),
}


def is_lethal(edition: Edition, result: Result) -> bool:
    return result.total <= 1 if edition == "deluxe" else result.outcome == "critical_failure"


class StayingDown(Stake):
    corrections = frozenset({"dice", "modifiers"})

    def wounds_felt(self, hero: Character, intent: Intent) -> int:
        return WORST_WOUND_PENALTY if hero.wild_card else hero.wounds

    def consequences(
        self, state: State, attempt: Attempt, result: Result, cup: Cup, replaced: Result | None
    ) -> list[Event]:
        hero = attempt.character
        if is_lethal(state.edition, result):
            return [FateMet(target=hero, fate="dead", rolled=True)]
        kind, unnamed = INJURIES[result.outcome]
        injury = InjuriesChanged(
            target=hero,
            gained=(attempt.injury or unnamed,),
            kind=kind,
            roll=attempt.entry if replaced else None,
        )
        # A hero who was stabilised after a failure does not bleed again for a better one.
        bled = replaced and not replaced.succeeded and not is_lethal(state.edition, replaced)
        if result.succeeded or (bled and "bleeding" not in state.characters[hero].conditions):
            return [injury]
        return [injury, ConditionsChanged(target=hero, gained=("bleeding",), lost=("stable",))]

    def note(self, state: State, attempt: Attempt, outcome: Outcome) -> None:
        # The hero has stayed down, so the hit is past soaking.
        hero = state.characters[attempt.character]
        blow = hero.blow._replace(soaked=True, vitals=hero.vitals, earlier=())
        state.change(hero.id, blow=blow, stayed_down=hero.status == "incapacitated")

    def take_back(self, state: State, attempt: Attempt, entry: int) -> None:
        hero = state.characters[attempt.character]
        if "bleeding" in hero.conditions:
            restore_vitals(state, hero.id)
        state.change(
            hero.id,
            fate=None,
            injuries=tuple(injury for injury in hero.injuries if injury.entry != attempt.entry),
        )

    def obstacle(self, state: State, rolled: TraitRolled) -> Reason | None:
        down = state.characters[rolled.character].status == "incapacitated"
        return None if down else Reason("not_down", rolled.character)

    def doubt(self, state: State, rolled: TraitRolled) -> Reason | None:
        again = state.characters[rolled.character].stayed_down
        return Reason("rolled_for_fall", rolled.character) if again else None

    def might_fall(self, rolled: TraitRolled, unsettled: dict[str, int]) -> bool:
        return rolled.character in unsettled


STAKES["incapacitation"] = StayingDown()


class StayDown(Narrated):
    modifiers: Modifiers = Field(default_factory=list)
    injury: Name | None = None
    """What to call the injury, if the hero lives."""


@order("incapacitation", "gm")
def roll_incapacitation(table: Table, command: StayDown, id: str) -> list[Event]:
    hero = addressed(table.state.characters, id)
    if hero.status != "incapacitated":
        raise Conflict(
            "not-incapacitated",
            "{name} is not incapacitated, so there is no roll to make.",
            name=hero.name,
        )
    require_room_for_injury(hero)
    if hero.stayed_down:
        table.manners(
            Conflict(
                "already-rolled",
                "{name} has already rolled for this fall. Spend a benny to reroll, or have the GM "
                "force a second roll.",
                name=hero.name,
            )
        )
    own = own_modifiers(command.modifiers)
    return throw(table, Intent(id, "vigor", "incapacitation", own, injury=command.injury), command)
