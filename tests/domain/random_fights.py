"""What a random table does in combat, and the rulings that it asks for there."""

from domain.combat import attacks, damage, fighters, recovery, rounds
from domain.missions import cards
from domain.model.sheets import Character, Vehicle
from domain.model.weapons import weapons_at_hand
from domain.moves import engagements
from domain.rerolls import rerolls
from domain.rolls import incapacitation, soaks
from domain.roster import characters, units, vehicles
from tests.domain.random_scene import Pass, Plays, propose

FIGHTS = Plays()
often = FIGHTS.often

WEAPONS = [
    {"name": "Rifle", "damage": "2d6", "ap": 1},
    {"name": "Sabre", "damage": "str+d6+1"},
    {"name": "Maxim", "damage": "2d6", "shots": 3},
]
EDGES = ["Quick", "Level Headed", "Elan", "Nerves of Steel", "Improved Nerves of Steel"]
TRAITS = {"shooting": "d8", "fighting": "d8", "vigor": "d8"}
PURPOSES = ("soak", "recovery", "bleeding")


def is_of_combat(lead):
    fought = ".combat." in type(lead).__module__ or isinstance(lead, attacks.Fired)
    return fought or getattr(lead, "purpose", None) in PURPOSES


def _arms(s):
    return {"weapons": s.some(WEAPONS, 1), "armor": s.maybe(2), "toughness": s.maybe(6, 0.3)}


@often(2)
def field_a_fighter(s):
    if sum(hero.can_act for hero in s.state.characters.values()) > s.one([3, 6]):
        raise Pass
    wild = s.one([True, True, False])
    return propose(
        characters.enlist,
        name="Raider",
        side=s.one(["enemy", "allied"]),
        wild_card=wild,
        bennies=9 * wild,
        traits=TRAITS,
        edges=s.some(EDGES),
        **_arms(s),
    )


@often(3)
def arm(s):
    sheet, change = s.one(s.state.sheets().values()), _arms(s)
    change["side"] = s.maybe(s.one(["allied", "enemy"]), 0.3)
    if isinstance(sheet, Vehicle):
        return propose(vehicles.change_vehicle, sheet.id, **change | {"toughness": s.one([4, 8])})
    change |= {"traits": TRAITS, "parry": s.maybe(3, 0.3)}
    if isinstance(sheet, Character):
        return propose(characters.change_character, sheet.id, edges=s.some(EDGES), **change)
    return propose(units.change_unit, sheet.id, **change)


@often(6)
def deal_round(s):
    if not (fight := s.state.engagement):
        return propose(engagements.open_engagement, title="Raid")
    if s.state.round and s.maybe(True):
        return propose(rounds.deal_round, fight.id)
    able = s.some((id for id, each in s.state.sheets().items() if fighters.can_fight(each)), 3)[:6]
    if not able:
        raise Pass
    return propose(rounds.deal_round, fight.id, fighters=able, cards=s.maybe(some_cards(s, able)))


def some_cards(s, holders):
    return s.luck.sample(["RJ", "BJ", *cards.DECK[:8]], len(holders))


@often(2)
def pass_turn(s):
    s.one(fighters.yet_to_act(s.state))
    return propose(rounds.pass_turn, s.state.engagement.id)


@often(14)
def attack(s):
    sheets = s.state.sheets().values()
    fighter = s.one(f for f in sheets if fighters.can_fight(f) and not isinstance(f, Vehicle))
    weapon = s.one(weapons_at_hand(s.state, fighter)[:2])
    shots = s.maybe(s.one([1, 2]), 0.3)
    return propose(
        attacks.attack,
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
    return propose(soaks.soak, soaks.open_to_soak(s.state, hero), **s.throw())


@often(8)
def shake_off(s):
    hero = s.hero(lambda hero: hero.can_act and fighters.is_shaken(hero))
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
