"""Blasts, bursts, rerolled damage, tough foes, and what a weapon adds or spends."""

import pytest

from tests.domain.firefight import cause, hero, lines, now, verified
from tests.domain.skirmish import (
    ALL_HIT,
    GRENADE,
    HIT,
    MISS,
    RAISE,
    after,
    attack,
    damage,
    deal,
    dealing,
    fit,
    harmed,
    shoot,
    take_the_field,
)

ONE, TWO = {"trait": [4], "wild": [1]}, {"trait": [6, 2], "wild": [1]}  # Wounds soaked.


def dealt_by(table, id):
    return next(row for row in table.items("/totals/characters") if row["id"] == id)["wounds_dealt"]


def test_a_blast_has_a_hit_for_each_who_is_caught(either):
    take_the_field(either, ada={"weapons": [GRENADE], "traits": {"athletics": "d8"}})
    body = {"character": "ada", "target": "squad"}
    assert either.refused(422, "/attacks", **body, caught=["squad"] * 6)["detail"].count("is 6")
    either.refused(422, "/attacks", **body, caught=["officer"] * 2)
    blast = attack(either, RAISE, target="squad", caught=["squad", "squad", "Officer"])
    assert blast["summary"].endswith("with a blast that also reaches Squad ×2 and Officer.")
    player = either.member("player", ["ada"])
    either.post("/settings", table_dice="everyone")
    hits = [damage(player, blast, n, n, n, bonus=[1]) for n in (4, 1, 4, 4)]
    assert (fit(either), harmed(either)) == (4, (2, True))
    assert cause(either.refused(409, after(blast, "damage"))) == "step-taken"
    either.post(after(hits[3], "soak"), dice=ONE)
    assert either.rule(hits[0]["number"])["falls"] == []
    assert (fit(either), harmed(either)) == (5, (1, True))
    moved = either.rule(blast["number"], "amend", target="bo", cascade=True)
    assert moved["falls"] == []
    miss = attack(either, MISS, target="squad", caught=["officer"])
    assert cause(either.refused(409, after(miss, "damage"))) == "no-hit"
    verified(either)


def test_the_hits_of_a_burst_are_soaked_in_order_after_all_are_rolled(either):
    take_the_field(either)
    burst = attack(either, ALL_HIT, "bo")
    first, second, third = (dealing(either, burst, total) for total in (13, 13, 9))
    assert hero(either, "officer", "status", "soak") == ("incapacitated", first["number"])
    failed = either.post(after(first, "soak"), dice=MISS)
    either.post(after(failed, "reroll"), dice=ONE)
    assert harmed(either) == (4, True)
    assert lines(either.post(after(second, "soak"), dice=TWO)) == [(-1, "wounds")]
    assert harmed(either) == (3, True)
    assert cause(either.refused(409, after(first, "soak"))) == "too-late"
    assert hero(either, "officer", "soak") is None  # No benny is left for the third.
    assert (dealt_by(either, "bo"), either.get("/characters/bo/record")["put_down"]) == (3, [])
    either.rule(third["number"])
    assert harmed(either)[0] == 2
    verified(either)


def test_a_soak_that_ends_shaken_makes_the_next_hit_of_the_burst_no_wound(either):
    take_the_field(either)
    burst = attack(either, ALL_HIT, "bo")
    first, second = dealing(either, burst, 9), dealing(either, burst, 5)
    assert harmed(either) == (2, True)
    soak = either.post(after(first, "soak"), dice=ONE)
    assert soak["summary"].endswith(f"so #{second['number']} is no wound.")
    assert (harmed(either), dealt_by(either, "bo")) == ((0, True), 0)
    either.rule(first["number"], "amend", modifiers=[{"value": 11}])
    assert (harmed(either), dealt_by(either, "bo")) == ((2, True), 2)
    verified(either)


def test_another_attack_still_ends_the_chance_to_soak(field):
    first, _ = shoot(field, 9), shoot(field, 9)
    assert cause(field.refused(409, after(first, "soak"))) == "too-late"


def test_a_benny_rerolls_damage_only_in_adventure_and_the_best_counts(table):
    deluxe = take_the_field(table)
    assert cause(deluxe.refused(409, after(shoot(deluxe, 5), "reroll"))) == "not-rerollable"
    fight = take_the_field(table.another(edition="adventure"), ada={"edges": ["Elan"]})
    first = damage(fight, attack(fight), 2, 3)
    assert (harmed(fight), hero(fight, "ada", "reroll")) == ((0, True), first["number"])
    fight.post(after(first, "reroll"), dice={"damage": [3, 4]})
    assert harmed(fight) == (0, True)  # It is the same hit, and no second Shaken.
    better = fight.post(after(first, "reroll"), dice={"damage": [7, 7]})
    assert better["summary"] == (
        "Ada spends a benny to reroll the damage (14 against 5); "
        "Officer is Shaken and takes 2 wounds."
    )
    worse = fight.post(after(first, "reroll"), dice={"damage": [5, 5]})
    assert "does no better" in worse["summary"]
    assert (harmed(fight), hero(fight, "ada", "bennies"), dealt_by(fight, "ada")) == (
        (2, True),
        0,
        2,
    )
    assert fight.get("/engagements/raid")["attacks"][0]["damage"][0]["total"] == 14
    soak = fight.post(after(first, "soak"), dice=ONE)
    assert (harmed(fight), dealt_by(fight, "ada")) == ((1, True), 1)
    assert cause(fight.refused(409, after(first, "reroll"), free=True)) == "too-late"
    fight.rule(better["number"])
    assert (now(fight, worse)["roll"]["wounds"], now(fight, soak)["status"]) == (1, "standing")

    graze = damage(fight, attack(fight, target="squad"), 1, 1)
    fight.post(after(graze, "reroll"), free=True, dice={"damage": [7, 7]})
    fight.refused(409, after(graze, "reroll"), free=True)
    assert fit(fight) == 5
    verified(fight)


def test_a_sheet_says_how_many_wounds_it_can_take(either):
    take_the_field(either, officer={"wound_limit": 5, "ignores_wounds": 1})
    shoot(either, 25)
    assert hero(either, "officer", "wounds", "status", "wound_limit") == (5, "wounded", 5)
    rolled = either.post("/rolls", character="officer", trait="vigor")
    assert lines(rolled) == [(-3, "wounds"), (1, "wounds that are ignored")]
    shoot(either, 25)
    assert hero(either, "officer", "wounds", "status") == (6, "incapacitated")
    either.post("/characters/officer/changes", wound_limit=None)
    assert hero(either, "officer", "wounds", "wound_limit") == (4, 3)
    either.refused(422, "/characters", name="Cy", wounds=5)
    either.member("player", ["ada"]).refused(403, "/characters/ada/changes", wound_limit=9)
    verified(either)


@pytest.mark.parametrize(("edges", "limit"), [([], 0), (["Resilient"], 1), (["Very Resilient"], 2)])
def test_a_resilient_extra(either, edges, limit):
    take_the_field(either, officer={"wild_card": False, "edges": edges})
    for wounds in range(1, limit + 2):
        shoot(either, 9)
        standing = "wounded" if wounds <= limit else "incapacitated"
        assert hero(either, "officer", "wounds", "status") == (wounds, standing)


def test_the_hardy_and_the_unstoppable(either):
    take_the_field(either, officer={"edges": ["Hardy", "Unstoppable"], "wound_limit": 9})
    for total, harm in ((5, (0, True)), (8, (0, True)), (25, (1, True))):
        shoot(either, total)
        assert harmed(either) == harm
    deal(either, "RJ")
    shoot(either, 11)
    assert harmed(either) == (3, True)


def test_iron_jaw_combat_reflexes_and_a_sheets_own_bonuses(either):
    bonuses = [{"to": "soak", "value": 1}, {"to": "damage", "value": 2}]
    take_the_field(either, ada={"edges": ["Iron Jaw", "Combat Reflexes"], "bonuses": bonuses})
    assert lines(damage(either, attack(either))) == [(2, "the sheet's bonus")]
    hit = damage(either, attack(either, HIT, "bo", "ada", shots=1), 7, 7)
    soak = either.post(after(hit, "soak"), dice=MISS)
    assert lines(soak) == [(2, "Iron Jaw"), (1, "the sheet's bonus")]
    assert lines(either.post("/characters/ada/recovery")) == [
        (-1, "wounds"),
        (2, "Combat Reflexes"),
    ]


def test_an_ace_soaks_for_the_vehicle_that_they_drive(either):
    take_the_field(either, ada={"traits": {"piloting": "d10"}, "edges": ["Iron Jaw"]})
    either.post("/vehicles", name="Camel", toughness=5, crew={"ada": "driver"})
    hit = shoot(either, 13, "officer", "camel")
    assert cause(either.refused(409, after(hit, "soak"))) == "nothing-to-soak"
    either.post("/characters/ada/changes", edges=["Iron Jaw", "Ace"])
    soak = either.member("player", ["ada"]).post(after(hit, "soak"))
    assert (soak["roll"]["sides"]["trait"], lines(soak)) == (10, [])
    either.rule(soak["number"], "replay", dice=ONE)
    assert (either.get("/vehicles/camel")["wounds"], hero(either, "ada", "bennies")) == (1, 2)
    verified(either)


def test_a_weapons_figures(either):
    curse = {"name": "Curse", "damage": "Spi+d6", "to_hit": 1, "raise_die": "d10"}
    lewis = {"name": "Lewis gun", "damage": "2d8", "shots": 3, "spends": {"track": "supplies"}}
    take_the_field(either, ada={"weapons": [curse]}, bo={"weapons": [lewis], "supplies": 4})
    cast = attack(either, {"trait": [7], "wild": [1]}, trait="spirit")
    assert (lines(cast), cast["roll"]["outcome"]) == ([(1, "Curse")], "raise")
    hurt = damage(either, cast, 7, 1, bonus=[9])
    assert (hurt["roll"]["dice_by_size"], hurt["roll"]["total"]) == ({"d8": [7], "d6": [1]}, 17)

    burst = attack(either, ALL_HIT, "bo", "squad")
    either.post(after(burst, "reroll"))
    either.rule(burst["number"], "amend", modifiers=[{"value": 1}])
    assert hero(either, "bo", "supplies") == 1
    assert cause(either.refused(409, "/attacks", character="bo", target="squad")) == "cannot-pay"
    verified(either)


def test_a_vehicles_weapon_has_its_strength_and_spends_its_track(either):
    take_the_field(either).post("/rulebook", tracks=[{"name": "Fuel", "on": "vehicle", "start": 5}])
    ram = {"name": "Ram", "damage": "str+d10", "spends": {"track": "Fuel", "by": 2}}
    either.post("/vehicles", name="Tank", strength="d12+2", weapons=[ram], crew={"ada": "driver"})
    hurt = damage(either, attack(either, HIT, weapon="Ram", against=4), 11, 9)
    assert (hurt["roll"]["total"], either.get("/vehicles/tank")["tracks"]) == (22, {"fuel": 3})
    verified(either)
