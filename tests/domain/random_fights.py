"""What a random table does in combat, and the rulings that it asks for there."""

from domain.combat import attacks, damage, fighters, passes, recovery, rounds
from domain.missions import cards
from domain.model.sheets import Character, Vehicle, can_fight
from domain.model.weapons import weapons_at_hand
from domain.moves import engagements
from domain.rerolls import rerolls
from domain.rolls import expressions, incapacitation, soaks
from domain.roster import enlisting, units, vehicles
from tests.domain.random_scene import Pass, Plays, propose

FIGHTS = Plays()
often = FIGHTS.often

WEAPONS = [
    {"name": "Rifle", "damage": "2d6", "ap": 1},
    {"name": "Sabre", "damage": "str+d6+1"},
    {"name": "Maxim", "damage": "2d6", "shots": 3},
    {"name": "Curse", "damage": "spirit+d6", "to_hit": 1, "raise_die": "d10"},
    {"name": "Sten", "damage": "2d6+2", "shots": 2, "to_hit": 4},
    {"name": "Bomb", "damage": "2d6", "spends": {"track": "supplies", "by": 1}},
]
EDGES = ["Quick", "Level Headed", "Elan", "Nerves of Steel", "Improved Nerves of Steel"]
EDGES += ["Hardy", "Unstoppable", "Resilient", "Iron Jaw", "Combat Reflexes", "Ace"]
TRAITS = {"shooting": "d8", "fighting": "d8", "vigor": "d8"}
PURPOSES = ("soak", "recovery", "bleeding", "stun")


def is_of_combat(lead):
    fought = ".combat." in type(lead).__module__ or isinstance(
        lead, attacks.Fired | damage.DamageThrown
    )
    return fought or getattr(lead, "purpose", None) in PURPOSES


def _arms(s):
    return {"weapons": s.some(WEAPONS, 1), "armor": s.maybe(2), "toughness": s.maybe(6, 0.3)}


def _hardiness(s):
    return {
        "wound_limit": s.maybe(s.one([1, 5]), 0.2),
        "ignores_wounds": s.maybe(1, 0.2),
        "bonuses": s.maybe([{"to": s.one(["attacks", "damage", "soak"]), "value": 1}], 0.2),
    }


@often(2)
def field_a_fighter(s):
    if sum(hero.can_act for hero in s.state.characters.values()) > s.one([3, 6]):
        raise Pass
    wild = s.one([True, True, False])
    return propose(
        enlisting.enlist,
        name="Raider",
        side=s.one(["enemy", "allied"]),
        wild_card=wild,
        bennies=9 * wild,
        traits=TRAITS,
        edges=s.some(EDGES),
        hindrances=s.maybe(["Hesitant"], 0.3),
        **_hardiness(s),
        **_arms(s),
    )


@often(3)
def arm(s):
    sheet, change = s.one(s.state.sheets().values()), _arms(s)
    change["side"] = s.maybe(s.one(["allied", "enemy"]), 0.3)
    if isinstance(sheet, Vehicle):
        change |= {"toughness": s.one([4, 8]), "strength": s.maybe("d12+1")}
        return propose(vehicles.change_vehicle, sheet.id, **change)
    change |= {"traits": TRAITS, "parry": s.maybe(3, 0.3)}
    if isinstance(sheet, Character):
        change |= _hardiness(s)
        return propose(enlisting.change_character, sheet.id, edges=s.some(EDGES), **change)
    return propose(units.change_unit, sheet.id, **change)


@often(6)
def deal_round(s):
    if not (fight := s.state.engagement):
        return propose(engagements.open_engagement, title="Raid")
    if s.state.round and s.maybe(True):
        return propose(rounds.deal_round, fight.id)
    able = s.some((id for id, each in s.state.sheets().items() if can_fight(each)), 3)[:6]
    if not able:
        raise Pass
    return propose(rounds.deal_round, fight.id, fighters=able, cards=s.maybe(some_cards(s, able)))


def some_cards(s, holders):
    return s.luck.sample(["RJ", "BJ", *cards.DECK[:8]], len(holders))


@often(3)
def pass_turn(s):
    s.one(fighters.yet_to_act(s.state))
    return propose(passes.pass_turn, s.state.engagement.id, hold=s.maybe(True))


@often(1.5)
def deal_newcomers(s):
    late = [s.one(rounds.newcomers(s.state)).id]
    real = s.maybe(some_cards(s, late), 0.3)
    return propose(rounds.deal_newcomers, s.state.engagement.id, fighters=late, cards=real)


@often(3)
def hamper(s):
    sheet = s.one(s.state.troops())
    given = [*sheet.conditions, s.one(["distracted", "vulnerable", "stunned"])]
    change = enlisting.change_character if isinstance(sheet, Character) else units.change_unit
    return propose(change, sheet.id, conditions=given)


@often(1)
def roll_for_a_unit(s):
    return propose(expressions.roll, character=s.one(s.state.units), trait=s.one(TRAITS))


@often(5)
def reroll_damage(s):
    rolled = sorted(d.entry for made in s.state.attacks.values() for a in made for d in a.damages)
    better = s.maybe([{"value": 4, "reason": "luck"}])
    return propose(rerolls.reroll, s.one(rolled[-2:]), free=s.maybe(True), modifiers=better)


@often(5)
def soak_for_a_vehicle(s):
    vehicle = s.one(each for each in s.state.vehicles.values() if soaks.open_to_soak(s.state, each))
    if not soaks.ace_of(s.state, vehicle):
        driver = s.one(id for id, seat in vehicle.crew.items() if seat == "driver")
        return propose(enlisting.change_character, driver, edges=["Ace"])
    hit = s.one(soaks.open_to_soak(s.state, vehicle))
    return propose(soaks.soak, hit, target=vehicle.id, **s.throw())


@often(14)
def attack(s):
    sheets = s.state.sheets().values()
    fighter = s.one(f for f in sheets if can_fight(f) and not isinstance(f, Vehicle))
    weapon = s.one(weapons_at_hand(s.state, fighter)[:2])
    shots = s.maybe(s.one([1, 2]), 0.3)
    others = [sheet.id for sheet in s.some(filter(fighters.can_be_hit, sheets), 1)[:2]]
    return propose(
        attacks.attack,
        caught=s.maybe(others, 0.2) if not shots else None,
        character=fighter.id,
        target=s.one(filter(fighters.can_be_hit, sheets)).id,
        weapon=weapon.name,
        shots=shots,
        against=s.maybe(2, 0.2),
        modifiers=s.maybe(s.modifiers()),
        dice=s.dice() if (shots or weapon.shots) == 1 else None,
        force=True,
    )


@often(7)
def reroll(s):
    latest = s.one(sorted(made[-1].entry for made in s.state.attacks.values())[-2:])
    return propose(
        rerolls.reroll, latest, free=s.maybe(True, 0.3), modifiers=s.maybe(s.modifiers(), 0.3)
    )


@often(24)
def roll_damage(s):
    hit = s.one(damage.awaiting_damage(s.state)[-2:])
    which = s.maybe(s.one(hit.hits_left) + 1)
    if s.maybe(True, 0.1):
        return propose(damage.roll_damage, hit.entry, hit=which, forgo=True)
    return propose(
        damage.roll_damage,
        hit.entry,
        hit=which,
        target=s.maybe(s.hero().id, 0.2),
        modifiers=s.maybe(s.modifiers(), 0.3),
    )


@often(12)
def soak(s):
    hero = s.hero(lambda hero: hero.bennies and soaks.open_to_soak(s.state, hero))
    return propose(soaks.soak, s.one(soaks.open_to_soak(s.state, hero)), **s.throw())


@often(8)
def shake_off(s):
    hero = s.hero(lambda hero: hero.can_act and recovery.recovery_due(hero))
    way = {"benny": True} if s.maybe(True, 0.3) else s.throw()
    return propose(recovery.shake_off, hero.id, force=True, **way)


@often(6)
def reroll_a_recovery(s):
    latest = s.one(
        roll.attempt for roll in s.state.rolls.values() if roll.attempt.purpose in PURPOSES
    )
    return propose(rerolls.reroll, latest.entry, dice=s.dice(), free=s.maybe(True))


@often(8)
def stay_down(s):
    hero = s.hero(lambda hero: hero.status == "incapacitated" and not hero.stayed_down)
    return propose(incapacitation.roll_incapacitation, hero.id, dice={"trait": [1], "wild": [5]})


@often(8)
def bleed(s):
    return propose(recovery.bleed, s.hero(recovery.is_bleeding).id, force=True, **s.throw())
