"""Whether an entry's events fit the state that they come after, and the sheets that they name."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from domain.engine.entries import Follow
from domain.engine.events import Event, SheetKinds
from domain.engine.revisions import Version
from domain.housekeeping.settings import SettingsChanged
from domain.missions.briefings import MissionBriefed
from domain.missions.casualties import CasualtiesTaken
from domain.missions.turns import CardsAssigned, CardsDealt, DeedDone, holders
from domain.model.sheets import Character, Sheet, Unit, Vehicle
from domain.model.state import State
from domain.moves.choices import ChoiceMade
from domain.moves.moves import MoveMade
from domain.moves.playbook import MOVES
from domain.rerolls.of_traits import TraitRerolled
from domain.rolls.trait_rolls import TraitRolled
from domain.roster.awards import Awarded, MedalAwarded, Promoted, RankSet
from domain.roster.characters import CharacterEnlisted

Sound = dict[str, bool]  # By field.

# The kind of sheet that a field names, in whichever event.
_NAMES: dict[str, SheetKinds] = {
    **dict.fromkeys(("character", "commander", "giver", "heroes", "crew"), Character),
    **dict.fromkeys(("seats", "outcomes", "spent"), Character),
    "unit": Unit,
    **dict.fromkeys(("wrecks", "condemned"), Vehicle),
}
_PATIENTS: dict[str, type[Sheet]] = {
    "healing": Character,
    "natural_healing": Character,
    "repair": Vehicle,
    "turn": Vehicle,
}
_EARLIER = ("of", "hit", "because", "deed", "roll")


def fold_checked(version: Version, state: State, follows: Sequence[Follow] | None) -> str | None:
    """Fold an entry into `state`. If it cannot stand there, give the name of what is wrong.

    Without `follows` it is only folded again after a ruling, which may leave it in doubt.
    """
    number, _, events, _ = version
    event = lead = events[0]
    new = follows is not None
    try:
        if lead.obstacle(state):
            return lead.topic()
        for event in events if new else ():
            for field in _misfits(event, lead, state, number):
                return f"{event.topic()}.{field}"
        event = lead
        if follows is not None and not _grounded(events, state, follows):
            return "follows"
        version.fold(state)
        for event in events:
            if not all(state.find(id) for id in event.touches() if id is not None):
                return event.topic()
            for field in _misnamed(event, state) if new else ():
                return f"{event.topic()}.{field}"
    except (LookupError, AttributeError):  # It names what is not there, or a sheet of another kind.
        return event.topic()
    return None


def _grounded(events: Sequence[Event], state: State, follows: Sequence[Follow]) -> bool:
    """Whether it would fall with the sheets and cards that it needs, as a ruling counts on."""
    sheets = (state.find(id) for event in events for id in event.touches())
    grounds, lead = {sheet.born for sheet in sheets if sheet}, events[0]
    if type(lead) is CardsAssigned:
        grounds.add(state.missions[lead.mission].deal)
    elif type(lead) in (TraitRolled, CasualtiesTaken) and (mission := lead.mission_id()):
        grounds.add(state.missions[mission].assignment)
    return grounds <= {follow["entry"] for follow in follows if follow["how"] != "subject"}


def _misnamed(event: Event, state: State) -> Iterator[str]:
    def are(kind: SheetKinds, *ids: str) -> bool:
        return all(isinstance(state.find(id), kind) for id in ids)

    fields = vars(event)
    kinds = _NAMES | event.names_a
    for field in kinds.keys() & fields.keys():
        held = fields[field] or ()
        if not are(kinds[field], *([held] if type(held) is str else held)):
            yield field
    kind = _PATIENTS.get(fields.get("purpose", ""))
    if kind and fields.get("target") and not are(kind, fields["target"]):
        yield "target"
    if type(event) is MoveMade and event.sheet and (aims := MOVES[event.move].aims):
        if not are(aims, event.sheet):
            yield "target"
    elif type(event) is MissionBriefed:
        if not are(Unit, *(escort.unit for escort in event.extras)):
            yield "extras"
        if not are(Vehicle, *(berth.vehicle for berth in event.seats.values())):
            yield "seats"
    elif type(event) is CasualtiesTaken and not are(Unit, *(c.unit for c in event.casualties)):
        yield "casualties"


def _misfits(event: Event, lead: Event, state: State, number: int) -> Iterator[str]:
    fields = vars(event)
    yield from (f for f in _EARLIER if type(fields.get(f)) is int and fields[f] >= number)
    if check := _CHECKS.get(type(event)):
        yield from (field for field, sound in check(event, state).items() if not sound)
    if type(event) is DeedDone:
        turn = lead.answers() or number, lead.who(), lead.mission_id()
        if (event.turn, event.character, event.mission) != turn:
            yield "turn"


def _enlisted(hero: CharacterEnlisted, state: State) -> Sound:
    medals = {medal.name for medal in state.army.medals}
    return {"rank": state.army.seniority(hero.rank) >= 0, "medals": medals >= set(hero.medals)}


def _settings(changed: SettingsChanged, state: State) -> Sound:
    if not (army := changed.army):
        return {}
    kept = {each.name for named in (army.ranks, army.medals) for each in named}
    return {"army": all(kept >= {hero.rank, *hero.medals} for hero in state.characters.values())}


def _awarded(award: Awarded, state: State) -> Sound:
    army, hero = state.army, state.characters[award.character]
    sound = {"deed": not award.deed or state.deeds[award.deed] == (hero.id, award.mission)}
    if isinstance(award, MedalAwarded):
        return sound | {"medal": army.precedence(award.medal) < len(army.medals)}
    rank = award.given.rank or ""  # A ruling can leave a hero on a rank that was since removed.
    return sound | {"rank": army.seniority(rank) >= 0 or rank == hero.rank}


def _briefed(briefed: MissionBriefed, _: State) -> Sound:
    return {
        "heroes": len(set(briefed.heroes)) == len(briefed.heroes),
        "commander": briefed.commander in briefed.heroes,
    }


def _dealt(dealt: CardsDealt, state: State) -> Sound:
    return {"cards": len(dealt.cards) >= len(holders(state.missions[dealt.mission]))}


def _assigned(assigned: CardsAssigned, state: State) -> Sound:
    dealt = state.missions[assigned.mission].cards
    return {"hands": sorted((*assigned.hands.values(), *assigned.discards)) == sorted(dealt)}


def _rolled(rolled: TraitRolled, state: State) -> Sound:
    hands = state.missions[rolled.mission].hands if rolled.mission else {}
    return {"card": rolled.card == hands.get(rolled.character)}


def _rerolled(again: TraitRerolled, state: State) -> Sound:
    first = state.rolls[again.character].attempt
    return {name: getattr(again, name) == getattr(first, name) for name in ("purpose", "mission")}


def _chosen(chosen: ChoiceMade, state: State) -> Sound:
    choice = state.choices[chosen.of]
    return {"character": chosen.character == choice.character, "move": chosen.move == choice.move}


_CHECKS: dict[type[Event], Callable[[Any, State], Sound]] = {
    CharacterEnlisted: _enlisted,
    SettingsChanged: _settings,
    **dict.fromkeys((MedalAwarded, Promoted, RankSet), _awarded),
    MissionBriefed: _briefed,
    CardsDealt: _dealt,
    CardsAssigned: _assigned,
    TraitRolled: _rolled,
    TraitRerolled: _rerolled,
    ChoiceMade: _chosen,
}
