"""A sequel: a new campaign that starts with another's settings, and with its veterans."""

import re
from collections.abc import Iterable, Sequence
from typing import Any, ClassVar, NamedTuple

from domain.base.text import unknown
from domain.engine.context import Order, Table
from domain.engine.definitions import RULEBOOK, RulesDefined
from domain.engine.erasable import BLANK
from domain.engine.events import Event
from domain.housekeeping.settings import CampaignFounded, FoundCampaign, founding
from domain.missions.past import PAST_MISSION, ReportMission, report
from domain.model.limits import require_room_for_past_mission
from domain.model.own_tracks import own_readings
from domain.model.sheets import Character
from domain.model.state import State
from domain.roster.arms import WeaponsChanged, require_ally
from domain.roster.bulk_import import RosterImported
from domain.roster.enlisting import Enlist, enlisted, particulars
from domain.roster.old_awards import AwardReported, GivenOldAward, old_award

FROM_A_CAMPAIGN = "sequel"  # In place of a file's format.
_CAMPAIGN_ID = re.compile("[0-9a-f]{8}-[0-9a-f]{4}-4[0-9a-f]{3}-[89ab][0-9a-f]{3}-[0-9a-f]{12}")
_AS_THEY_ARE = (
    "name", "rank", "traits", "bennies", "starting_bennies", "wounds", "fatigue",
    "supplies", "full_supplies", "power_points", "full_power_points", "damage_dice", "wounding_on",
    "conditions", "medals", "wild_card", "hindrances", "gear", "armor", "wound_limit",
    "ignores_wounds", "bonuses",
)  # fmt: skip


class SequelBegun(Event):
    comes_after: ClassVar[type[Event] | None] = CampaignFounded
    permanent: ClassVar[bool] = True
    campaign: str  # The id of the earlier one, which may be on another server, or deleted.

    def evolve(self, state: State, entry: int) -> None:
        state.sequel_of = self.campaign

    def unsound(self, state: State) -> Iterable[str]:
        if not _CAMPAIGN_ID.fullmatch(self.campaign):
            yield "campaign"


class LoneAward(NamedTuple):
    """One that belongs to none of the missions that its holder was on."""

    given: GivenOldAward
    played_on: str | None
    date_in_game: str | None


class Inheritance(NamedTuple):
    """What a sequel takes from the earlier campaign."""

    campaign: str
    state: State
    veterans: Sequence[Character]
    missions: Sequence[tuple[ReportMission, bool]]  # Each with whether it was a fight.
    awards: Sequence[LoneAward]


def veterans_of(state: State, chosen: Sequence[str] | None) -> list[Character]:
    if chosen is None:
        return [hero for hero in state.party.values() if hero.fate != "dead"]
    for id in chosen:
        if id not in state.characters:
            raise unknown("unknown-character", id, state.party).about("characters")
    wanted = set(chosen)
    return [require_ally(hero) for hero in state.characters.values() if hero.id in wanted]


def founding_a_sequel(inherited: Inheritance) -> Order[FoundCampaign]:
    def decide(table: Table, command: FoundCampaign, id: str) -> list[Event]:
        require_room_for_past_mission(len(inherited.missions) - 1)
        events = founding(table, command, id, inherited.state)
        events.append(SequelBegun(campaign=inherited.campaign))
        following, rules = table.after(events), inherited.state.rulebook.own
        if rules.each():
            following.record(RULEBOOK, [RulesDefined(definitions=rules)])
        if inherited.veterans:
            _bring_in(following, inherited)
        return events

    return Order("campaign", "admin", FoundCampaign, decide)


def _bring_in(table: Table, inherited: Inheritance) -> None:
    ids = {table.new_sheet_id(hero.id, hero.name, "hero") for hero in inherited.veterans}
    joining = [
        event
        for hero in inherited.veterans
        for event in _joining(table, hero, inherited.state, ids)
    ]
    table.record("roster", [RosterImported(format=FROM_A_CAMPAIGN), *joining])
    for mission, fight in inherited.missions:
        table.record(PAST_MISSION, report(table, mission, fight=fight))
    for given, played_on, date_in_game in inherited.awards:
        dates = {"played_on": played_on, "date_in_game": date_in_game}
        award = AwardReported.model_validate(old_award(table, given) | dates)
        table.record("award", [award])


def _joining(table: Table, hero: Character, earlier: State, veterans: set[str]) -> list[Event]:
    """The sheet as it stands, without its unit. Play may have taken it past an input's limits."""
    fields: dict[str, Any] = {name: getattr(hero, name) for name in _AS_THEY_ARE}
    stats = table.state.rulebook.stat_names.names
    fields["stats"] = {stat: value for stat, value in hero.stats.items() if stat in stats}
    fields["edges"] = [
        e.name if (e := earlier.rulebook.edge(held)) else held for held in hero.edges
    ]
    fields["tracks"] = own_readings(earlier, hero.id)
    sheet = Enlist.model_construct(
        **fields if hero.wild_card else fields | {"bennies": 0, "starting_bennies": 0},
        bonds={other: count for other, count in hero.bonds.items() if other in veterans},
        injuries=[injury.name for injury in hero.injuries if injury.kind != "passing"],
        status=hero.fate,
        biography=None if hero.biography == BLANK else hero.biography,
        parry=hero.fixed_parry,
        toughness=hero.fixed_toughness,
    )
    armed = [WeaponsChanged(target=hero.id, weapons=hero.weapons)] if hero.weapons else []
    return [enlisted(table, sheet, hero.id), *particulars(table.state, sheet, hero.id), *armed]
