"""The steps of the open missions, and the awards for their deeds."""

from collections.abc import Iterator

from domain.missions import turns
from domain.missions.steps import casualties_are_due, next_step
from domain.model.access import Actor
from domain.model.limits import require_room_for_medal, require_room_for_mission
from domain.model.play import Mission
from domain.model.sheets import Sheet
from domain.model.state import State
from domain.offers.checks import passes
from domain.offers.offer import Offer


def _run_by(state: State, viewer: Actor) -> list[Mission]:
    """The missions in which the viewer takes the GM's steps."""
    return list(state.missions.values()) if viewer.is_gm else []


def briefing(state: State, viewer: Actor) -> Iterator[Offer]:
    """Its targets are the heroes, units and vehicles that can go."""
    heroes = [id for id, hero in state.party.items() if hero.can_act]
    is_played = state.rulebook.uses("missions")
    if (
        viewer.is_gm
        and is_played
        and heroes
        and passes(require_room_for_mission, len(state.missions))
    ):
        units = (unit for unit in state.units.values() if unit.headcount("fit"))
        vehicles = (vehicle for vehicle in state.vehicles.values() if not vehicle.destroyed)
        others: list[Sheet] = [*units, *vehicles]
        yield Offer("briefing", targets=(*heroes, *(s.id for s in others if s.side == "allied")))


def deal(state: State, viewer: Actor) -> Iterator[Offer]:
    due = (mission for mission in _run_by(state, viewer) if next_step(mission) == "deal")
    return (Offer("deal", mission=mission.id) for mission in due)


def assignment(state: State, viewer: Actor) -> Iterator[Offer]:
    """Any of the senior heroes hands out the cards."""
    for mission in state.missions.values():
        if next_step(mission) == "assignment":
            for id in state.seniors(mission.heroes):
                if viewer.acts_for(state.characters[id]):
                    yield Offer("assignment", id, mission=mission.id)


def turn(state: State, viewer: Actor) -> Iterator[Offer]:
    """A hero who has yet to roll needs force until their card comes up."""
    for mission in (each for each in state.missions.values() if each.assignment):
        due = turns.up_next(state, mission)
        for hero in (state.characters[id] for id in turns.waiting(mission)):
            if hero.can_act and viewer.acts_for(hero):
                yield Offer("turn", hero.id, mission=mission.id, needs_force=hero.id not in due)


def casualties(state: State, viewer: Actor) -> Iterator[Offer]:
    for mission in _run_by(state, viewer):
        if mission.assignment and casualties_are_due(mission):
            yield Offer("casualties", mission=mission.id)


def withdrawal(state: State, viewer: Actor) -> Iterator[Offer]:
    """A hero who has yet to roll can be withdrawn, unless they are the last on the mission."""
    for mission in _run_by(state, viewer):
        if len(mission.heroes) > 1:
            yield from (
                Offer("withdrawal", id, mission=mission.id) for id in turns.waiting(mission)
            )


def conclusion(state: State, viewer: Actor) -> Iterator[Offer]:
    for mission in _run_by(state, viewer):
        if next_step(mission) == "conclusion":
            yield Offer("conclusion", mission=mission.id)


def award(state: State, viewer: Actor) -> Iterator[Offer]:
    """Each deed has an offer of the medals for its hero's rank, and the others need force."""
    for entry, deed in state.party_deeds.items() if viewer.is_gm else ():
        hero, army = state.characters[deed.character], state.army
        medals = [each.name for each in army.medals if passes(require_room_for_medal, hero)]
        fitting = tuple(medal for medal in medals if army.eligible(hero.rank, medal))
        yield (offer := Offer("award", hero.id, entry, deed.mission, options=fitting))
        if others := tuple(medal for medal in medals if medal not in fitting):
            yield offer._replace(options=others, needs_force=True)


def promotion(state: State, viewer: Actor) -> Iterator[Offer]:
    """A deed can earn one step of rank in place of a medal."""
    for entry, deed in state.party_deeds.items() if viewer.is_gm else ():
        rank = state.characters[deed.character].rank
        if (above := state.army.step(rank, 1)) != rank:
            yield Offer("promotion", deed.character, entry, deed.mission, options=(above,))
