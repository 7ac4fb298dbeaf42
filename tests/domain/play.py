"""What a random table can do. To teach it a new order, add one function with its weight.

Each function looks at the state and proposes a command that will probably be accepted, so that
play gets somewhere. With nothing to propose it raises `Pass`.
"""

from domain.housekeeping import army_changes, corrections, dice_keys, game_nights, notes, settings
from domain.missions import briefings, cards, casualties, conclusions, turns
from domain.model.built_in_moves import MOVES
from domain.moves import engagements, making
from domain.rerolls import rerolls
from domain.rolls import expressions, healing, incapacitation, soaks
from domain.roster import (
    adjustments,
    awards,
    bulk_import,
    enlisting,
    tracks,
    units,
    vehicles,
)
from domain.rulings import rulings
from tests.domain.random_fights import FIGHTS
from tests.domain.random_reports import REPORTS
from tests.domain.random_rules import RULES, a_move, choose
from tests.domain.random_scene import SKILLS, WHY, Pass, Plays, propose
from tests.domain.random_secrets import SECRETS

TRAITS = {"shooting": "d6", "notice": "d6", "driving": "d8", "healing": "d6", "vigor": "d8"}


PLAYS = Plays()
often = PLAYS.often


# The roster


@often(1)
def enlist(s):
    return propose(
        enlisting.enlist,
        name="Hero",
        traits=TRAITS,
        bennies=s.one([1, 9, 9]),
        power_points=s.maybe(5),
        edges=s.maybe(["Tactician"], 0.2),
        stats={"brutal": 1, "agile": 1, "smart": 1, "ardent": 1},
        unit=s.maybe(next(iter(s.state.units), None), 0.3),
    )


def _crew(s):
    living = [id for id, hero in s.state.characters.items() if not hero.fate]
    return dict(zip(s.some(living, 2), ("driver", "commander", "crew"), strict=False))


@often(0.5)
def add_vehicle(s):
    return propose(vehicles.add_vehicle, name="Car", crew=_crew(s), wounds=s.one([0, 3]))


@often(0.5)
def form_unit(s):
    extras = s.one([8, ["Ali", "Bert", "Col", "Dai"]])
    return propose(units.form_unit, name="Escort", extras=extras, morale=-1, tags=["Lewis gun"])


@often(0.4)
def import_roster(s):
    one, other = f"Draftee {s.view.head}", f"Volunteer {s.view.head}"
    heroes = [
        {"name": one, "traits": TRAITS, "unit": s.one(["Draft", "escort"]), "bonds": {other: 1}},
        {"name": other, "traits": TRAITS, "medals": ["Military Medal"]},
    ]
    vehicles = s.maybe([{"name": f"Lorry {s.view.head}"}])
    return propose(bulk_import.import_roster, format="csv", characters=heroes, vehicles=vehicles)


@often(2.5)
def change_character(s):
    hero = s.hero(lambda hero: True)
    change = s.one(
        [
            {"traits": {s.one(SKILLS): s.one(["d4", "d8", "d12+1"])}},
            {"edges": s.some(["Tactician", "Luck"])},
            {"name": s.one(["Ada", "Ben"])},
            {"conditions": s.some(["exhausted", "pinned"])},
            {"bonds": {s.one(s.state.characters): 1}},
            {"unit": s.one(s.state.units)},
            {"status": s.one(["dead", "retired", "missing", "captured"])},
            {"biography": s.words(), "gear": s.some(["Rope", "Map"]), "hindrances": ["Loyal"]},
        ]
    )
    return propose(
        enlisting.change_character, hero.id, **{"status": "fit"} if hero.fate else change
    )


@often(1)
def change_vehicle(s):
    change = s.one([{"crew": _crew(s)}, {"status": s.one(["destroyed", "operational"])}])
    return propose(vehicles.change_vehicle, s.one(s.state.vehicles), **change)


@often(1)
def change_unit(s):
    change = s.one([{"extras": 6}, {"extras": ["Ali", "Eli"]}, {"size": s.one([0, 2])}])
    return propose(units.change_unit, s.one(s.state.units), **change)


@often(2)
def tell_a_fate(s):
    unit = s.one(unit for unit in s.state.units.values() if unit.named)
    fates = {s.one(unit.named): s.one(["fit", "wounded", "dead", None])}
    return propose(units.change_unit, unit.id, fates=fates)


@often(1)
def recover(s):
    return propose(units.recover, s.one(s.state.units), count=s.maybe(1))


# Tracks


@often(6)
def adjust(s):
    sheet = s.one(s.state.sheets().values())
    track = s.one(tracks.TRACKS[type(sheet)])
    way = s.one([{"by": -1}, {"by": -2}, {"by": 1}, {"to": s.one([0, 1, 3])}])
    return propose(
        adjustments.adjust, target=sheet.id, track=track, reason=WHY, because=s.cause(), **way
    )


@often(4)
def deal_hit(s):
    target, wounds = s.one(s.state.sheets()), s.one([1, 1, 2, 4])
    return propose(
        adjustments.deal_hit, target=target, wounds=wounds, reason=WHY, because=s.cause()
    )


@often(3)
def tend(s):
    """It may change nothing today, and something after a ruling."""
    hero = s.hero(lambda hero: hero.id in s.state.rolls)
    way = s.one([{"by": -1}, {"to": hero.wounds}])
    return propose(adjustments.adjust, target=hero.id, track="wounds", reason=WHY, **way)


@often(4)
def patch_up(s):
    hero = s.hero(lambda hero: not hero.can_act and not hero.fate)
    track = "fatigue" if hero.fatigue == 3 else "wounds"
    return propose(adjustments.adjust, target=hero.id, track=track, to=0, reason=WHY)


# Missions


@often(6)
def brief(s):
    if len(s.state.missions) > s.one([0, 0, 0, 1]):
        raise Pass
    able = [id for id, hero in s.state.party.items() if hero.can_act]
    manned = [id for id, unit in s.state.units.items() if unit.headcount("fit")]
    return propose(
        briefings.brief,
        title="Patrol",
        briefing=s.maybe(s.words()),
        heroes=s.some(able, 1)[:3] or [s.hero().id],
        extras=s.some(manned)[:1],
        modifiers=s.maybe([{"value": 4, "reason": "mopping up"}]),
        medic=s.maybe(False, 0.2),
    )


def heroic_cards(s, count):
    """Twos above all, for the deeds."""
    return s.luck.sample(["2S", "2H", "2D", "2C", *cards.DECK[5:50:15]], count)


@often(36)
def next_step(s):
    mission = s.mission()
    if not mission.deal:
        dealt = heroic_cards(s, turns.cards_due(s.state, mission))
        return propose(turns.deal, mission.id, cards=s.maybe(dealt, 0.7))
    if not mission.assignment:
        hands = dict(zip(turns.holders(mission), s.some(mission.cards, 54), strict=False))
        return propose(turns.assign, mission.id, cards=hands)
    if waiting := turns.waiting(mission):
        if not s.state.characters[hero := s.one(waiting)].can_act:
            if len(mission.heroes) == 1:
                return propose(conclusions.abort, mission.id, reason=WHY)
            return propose(briefings.withdraw, mission.id, character=hero, reason=WHY)
        roll = {"character": hero, "trait": s.one(SKILLS), **s.throw()}
        roll["force"] = hero not in turns.up_next(s.state, mission)
        if cards.is_heroic(mission.hands[hero]) and s.maybe(True, 0.6):
            roll["modifiers"] = [{"value": 8, "reason": "inspired"}]
        return propose(turns.take_turn, mission.id, opposed=s.maybe({"die": 6}, 0.2), **roll)
    if mission.extras and not mission.casualties:
        return propose(casualties.take_casualties, mission.id, count=s.maybe(1, 0.2))
    went = dict.fromkeys(vehicle for vehicle, _ in mission.seats.values())
    return propose(
        conclusions.conclude,
        mission.id,
        verdict=s.maybe("partial", 0.2),
        reason=WHY,
        resupply=s.maybe(False),
        destroyed=s.some(id for id in went if s.state.vehicles[id].wounds >= 4),
    )


@often(2)
def withdraw(s):
    mission = s.mission()
    return propose(briefings.withdraw, mission.id, character=s.one(mission.heroes), reason=WHY)


@often(0.7)
def abort(s):
    return propose(conclusions.abort, s.mission().id, reason=WHY)


@often(9)
def reward_a_deed(s):
    hero, mission = s.one(s.state.deeds.values())
    reward = s.one([{"promotion": True}, {"medal": "Military Medal", "force": True}])
    return propose(
        awards.award, character=hero, mission=mission, citation=s.maybe(s.words()), **reward
    )


@often(2)
def decorate(s):
    reward = s.one([{"promotion": True}, {"rank": "Captain"}, {"medal": "Military Cross"}])
    fight = s.state.engagement
    reward["occasion"] = s.maybe(fight.id if fight else next(iter(s.state.missions), None))
    return propose(awards.award, character=s.hero().id, citation=s.words(), **reward)


# Rolls


@often(3)
def roll(s):
    throw = s.throw() | {"against": s.maybe(6, 0.3)}
    return propose(expressions.roll, character=s.hero().id, trait=s.one(SKILLS), **throw)


@often(1)
def roll_expression(s):
    return propose(expressions.roll, expression=s.one(["2d6+1", "3d6kh2", "d4!", "s8", "e6"]))


@often(14)
def reroll(s):
    hero = s.hero(lambda hero: hero.bennies and rerolls.open_to_reroll(s.state, hero))
    return propose(rerolls.reroll, rerolls.open_to_reroll(s.state, hero), dice=s.dice())


@often(6)
def soak(s):
    hero = s.hero(lambda hero: hero.bennies and soaks.open_to_soak(s.state, hero))
    return propose(soaks.soak, s.one(soaks.open_to_soak(s.state, hero)), **s.throw())


@often(3)
def heal(s):
    patient = s.hero(healing.mendable)
    return propose(healing.heal, target=patient.id, character=s.maybe(s.hero().id), **s.throw())


@often(1.5)
def repair(s):
    return propose(
        healing.repair, target=s.one(s.state.vehicles), character=s.hero().id, **s.throw()
    )


@often(12)
def stay_down(s):
    hero = s.hero(lambda hero: hero.status == "incapacitated")
    return propose(incapacitation.roll_incapacitation, hero.id, **s.throw())


# Moves


@often(9)
def make_move(s):
    return a_move(s, MOVES[s.one([*MOVES, "strike", "strike", "rally", "bandage"])])


often(8)(choose)


@often(4)
def play_by_house_rules(s):
    """Among the rest. The test also plays runs of these alone."""
    return RULES.pick(s)


@often(4)
def sit_out(s):
    return propose(making.sit_out, s.hero(lambda hero: "pinned" in hero.conditions).id)


@often(2)
def engage(s):
    if fight := s.state.engagement:
        return propose(engagements.close_engagement, fight.id, lift_exhaustion=s.maybe(True))
    return propose(engagements.open_engagement, title="Ambush")


@often(15)
def fight(s):
    """Among the rest. The test also plays runs of combat alone."""
    return FIGHTS.pick(s)


# The campaign


@often(7)
def behind_the_screen(s):
    return SECRETS.pick(s)


@often(2)
def report_the_past(s):
    return REPORTS.pick(s)


@often(4)
def write_note(s):
    return propose(notes.write_note, text=s.words(), because=s.maybe(s.entry().number))


@often(4)
def correct(s):
    version = s.entry(lambda lead: corrections.correctable_words([lead]))
    field = s.one(corrections.correctable_words(version.events))
    return propose(corrections.correct, version.number, field=field, text=s.words())


@often(1.5)
def start_game_night(s):
    return propose(game_nights.start_game_night)


@often(0.5)
def change_key(s):
    return propose(s.one([dice_keys.reveal_key, dice_keys.abandon_key]))


@often(0.3)
def change_edition(s):
    return propose(settings.change_settings, edition=s.one(["deluxe", "adventure"]))


@often(0.4)
def change_turn_order(s):
    return propose(settings.change_settings, turn_order=s.one(["cards", "free"]))


@often(0.5)
def change_kind(s):
    hero = s.hero(lambda hero: True)
    return propose(enlisting.change_character, hero.id, wild_card=not hero.wild_card)


@often(0.3)
def change_wrecked_at(s):
    return propose(vehicles.change_vehicle, s.one(s.state.vehicles), wrecked_at=s.one([1, 2, 7]))


@often(0.5)
def roll_in_another_notation(s):
    typed = s.one(["2s8w10t6+1 # shots", "d66", "{d8!,d6!,3}kh1", "+d20", "1d8!+1d6!kh1"])
    return propose(expressions.roll, expression=typed)


@often(0.3)
def change_rank(s):
    was, after = (s.one(s.state.army.ranks).name for _ in range(2))
    return propose(army_changes.change_rank, was=was, after=after, remove=s.maybe(True))


@often(0.3)
def change_medal(s):
    was, lowest = s.one(s.state.army.medals).name, s.one(s.state.army.ranks).name
    return propose(army_changes.change_medal, was=was, lowest=lowest)


@often(1)
def dispute(s):
    return propose(rulings.dispute, s.entry().number, reason=WHY)


OPENING = (form_unit, enlist, enlist, enlist, add_vehicle)
