"""A fight in the lists, the story, the service record, a medal's evidence and what waits."""

import html
import re
from fractions import Fraction

import pytest

from tests.api.web.reading import html_of
from tests.domain.skirmish import (
    HIT,
    MISS,
    RAISE,
    after,
    attack,
    damage,
    deal,
    shoot,
    take_the_field,
)
from tests.projections.play import numbers
from tests.projections.story.test_book import chapters, page_of, text_of

FAILS, SUCCEEDS = {"trait": [2], "wild": [3]}, {"trait": [5], "wild": [2]}
BLEEDS = {"trait": [5], "wild": [2]}  # Less three wounds: a failure, but above 1.


@pytest.fixture
def field(table):
    return take_the_field(table)


def words_of(table, path):
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", page_of(table, path))).split())


def awaited(seat):
    return [(row["kind"], row["character"]) for row in seat.get("/me")["waiting"]]


def test_an_attack_its_reroll_and_its_damage_are_rows_of_rolls(field):
    first = attack(field, MISS)["number"]
    again = field.post(f"/entries/{first}/reroll", dice=RAISE, modifiers=[{"value": 1}])
    damage(field, again, 3, 4, bonus=[2])
    attack(field, {"trait": [5, 2, 1], "wild": [4]}, "bo", "squad")
    field.post("/rolls", character="ada", trait="spirit", against=6, dice=SUCCEEDS)
    columns = ("kind", "trait", "total", "outcome", "target_name", "weapon", "against")
    columns += ("shots", "hits", "reroll_of", "damage_of", "wounds")
    assert [tuple(row[c] for c in columns) for row in field.items("/rolls")] == [
        ("attack", "shooting", 3, "failure", "Officer", "Rifle", 4, 1, 0, None, None, None),
        ("reroll", "shooting", 10, "raise", "Officer", "Rifle", 4, 1, 1, first, None, None),
        ("damage", None, 9, "wounded", "Officer", "Rifle", 5, None, None, None, first, 1),
        ("attack", "shooting", 5, "success", "Squad", "Lewis gun", 4, 3, 2, None, None, None),
        ("roll", "spirit", 5, "failure", None, None, 6, None, None, None, None, None),
    ]
    heading = field.request("GET", "/rolls?format=csv").text.splitlines()[0]
    assert heading.endswith(
        "label,target,target_name,weapon,against,shots,hits,damage_of,wounds,side"
    )


def test_the_totals_follow_rerolls_soaks_and_rulings(field):
    def totals():
        row = field.items("/totals/characters")[0]
        return row["attacks"], row["hits"], row["wounds_dealt"], row["wounds"]

    first = attack(field, MISS)
    assert totals() == (1, 0, 0, 0)
    again = field.post(after(first, "reroll"), dice=HIT)
    hit = damage(field, again, 7, 6)
    assert totals() == (1, 1, 2, 0)
    field.post(after(hit, "soak"), dice=SUCCEEDS)
    assert totals() == (1, 1, 1, 0)
    field.rule(again["number"], cascade=True)
    shoot(field, 9, "officer", "ada")
    assert totals() == (1, 0, 0, 1)


def test_luck_is_measured_against_the_odds_of_each_target_number(field):
    deal(field, fighters=["ada", "bo"])  # The server's cards are no dice.
    field.post("/engagements/raid/conclusion")
    assert field.get("/dice/stats")["server"]["dice"] == []
    field.post("/rolls", character="ada", trait="spirit", against=6, dice=SUCCEEDS)
    hit = attack(field, {"trait": [7], "wild": [1]}, weapon="Bayonet")  # Against Parry 6.
    damage(field, hit, 1, 1)
    attack(field, {"trait": [5, 2, 1], "wild": [2]}, "bo")
    attack(field, {"trait": [2]}, "squad", "bo")
    stats = field.get("/dice/stats")["table"]
    six = 1 - Fraction(5, 8) * Fraction(5, 6)
    # Any of three d8 or the Wild Die shows 4, unless two of the d8 and the Wild Die show 1.
    burst = 1 - Fraction(3, 8) ** 3 / 2 - 3 * Fraction(1, 8) ** 2 * Fraction(5, 8) / 6
    assert [(h["id"], h["rolls"], h["successes"], h["expected"]) for h in stats["heroes"]] == [
        ("ada", 2, 1, round(float(2 * six), 4)),
        ("bo", 1, 1, round(float(burst), 4)),
    ]
    assert [(each["id"], each["expected"]) for each in stats["enemies"]] == [("squad", 0.5)]
    assert {die["sides"]: die["thrown"] for die in stats["dice"]} == {4: 1, 6: 4, 8: 6}


def test_a_search_finds_weapons_a_rerolls_reason_and_shaken(field):
    first = attack(field, MISS, weapon="Bayonet")["number"]
    reason = [{"value": 3, "reason": "gang up"}]
    again = field.post(f"/entries/{first}/reroll", dice=HIT, modifiers=reason)
    hit = damage(field, again, 3, 2)["number"]
    recovery = field.post("/characters/officer/recovery", dice=FAILS)["number"]
    fists = attack(field, MISS, weapon="Unarmed")["number"]
    assert numbers(field, q="bayonet") == [2, 4, first, again["number"], hit]
    assert numbers(field, q="gang") == [again["number"]]
    for word in ("shaken", "шоке", "המום"):
        assert numbers(field, q=word) == [hit, recovery]
    assert numbers(field, q="bare hands") == [fists]
    assert numbers(field, kind="damage", character="officer") == [hit]


def test_a_fight_is_told_round_by_round_and_a_death_has_its_cause(field):
    deal(field, "KS", "QS", "JS", "9S")
    hit = damage(field, field.post(after(attack(field, MISS), "reroll"), dice=HIT), 7, 6)
    field.post(after(hit, "soak"), dice=SUCCEEDS)
    field.post("/engagements/raid/passes")
    field.post("/characters/officer/recovery", benny=True)
    field.post("/engagements/raid/passes")
    damage(field, attack(field, {"trait": [5]}, "squad", "bo"), 8, 7, 6)
    field.post("/characters/bo/incapacitation", dice=BLEEDS)
    field.post("/engagements/raid/conclusion")
    death = field.post("/characters/bo/bleeding", dice=FAILS)["number"]

    (_, fight), (_, later), *_, (_, fallen) = chapters(text_of(field))[-4:]
    assert fight[1:5] == [
        "**Round 1: Ada K♠, Bo Q♠, Officer J♠ and Squad 9♠.**",
        (
            "Ada attacks Officer with Rifle (a miss). Ada spends a benny to reroll the attack on "
            "Officer (a hit). Officer is Shaken and takes 2 wounds. Officer spends a benny to soak "
            "(success, 5 against 4) and shrugs off a wound."
        ),
        "Officer spends a benny and is no longer Shaken.",
        fight[4],
    ]
    assert "takes 4 wounds. Bo goes down. Bo rolls Vigor to stay alive" in fight[4]
    assert later[0].endswith("Bo dies. The wound was dealt by Squad (Rifle), in “The raid”.")
    assert fallen == [f"- Private Bo, killed by Squad (Rifle), in “The raid” ([\\#{death}])"]
    assert "Bo killed by Squad (Rifle), in “The raid”" in words_of(field, "/honours")

    record = field.get("/characters/bo/record")
    for row in (record["wounds"][0], record["fate"][0]):
        assert (row["by"], row["weapon"], row["occasion"]) == ("squad", "Rifle", "raid")
    assert "The raid · Squad · Rifle" in words_of(field, "/characters/bo/record")


def test_nobody_goes_down_whom_a_soak_keeps_up(field):
    def told():
        return "Officer goes down." in text_of(field), put_down(field)

    hit = shoot(field, 21)
    assert told() == (True, ["officer"])
    soak = field.post(after(hit, "soak"), dice=SUCCEEDS)
    assert told() == (False, [])
    field.rule(soak["number"], "amend", modifiers=[{"value": -2}])
    assert told() == (True, ["officer"])
    assert "takes the whole hit. Officer goes down." in text_of(field)
    shoot(field, 9)
    assert (text_of(field).count("goes down"), put_down(field)) == (1, ["officer"])


def put_down(table):
    return [row["target"] for row in table.get("/characters/ada/record")["put_down"]]


def test_a_service_record_has_each_fight_and_whom_the_hero_put_down(table):
    field = take_the_field(table, squad={"extras": 1})
    field.post("/characters", name="Sentry", side="enemy", wild_card=False)
    field.post("/vehicles", name="Lorry", side="enemy", toughness=6, wrecked_at=2)
    deal(field, "KS", "QS")
    for target, total in (
        ("sentry", 9),
        ("squad", 9),
        ("lorry", 10),
        ("lorry", 10),
        ("officer", 9),
    ):
        shoot(field, total, target=target)
    attack(field, MISS)
    assert put_down(field) == ["sentry", "squad", "lorry"]
    parts = (field.get(f"/characters/{id}/record")["missions"] for id in ("ada", "bo"))
    assert [(row["id"], row["rounds"], row["attacks"], row["hits"]) for [row] in parts] == [
        ("raid", 1, 6, 5),
        ("raid", 1, 0, 0),
    ]
    for ending in ("Sentry goes down.", "Squad has nobody left to fight.", "Lorry is knocked out."):
        assert text_of(field).count(ending) == 1
    page = words_of(field, "/characters/ada/record")
    assert "1 round Attacks that hit: 5 of 6" in page
    assert "Squad (one Extra) Rifle · The raid" in page


def test_a_medal_for_a_fight_has_the_heros_own_dice_as_ruled(table):
    field = take_the_field(table)
    field.post("/engagements/raid/conclusion")
    attack(field, MISS)
    field.post("/engagements", id="ford", title="The ford")
    assert '<option value="ford">The ford</option>' in html_of(
        field, "/characters/bo", "edit-honours"
    )
    first = attack(field, MISS)
    again = field.post(after(first, "reroll"), dice=HIT)
    hit = damage(field, again, 7, 6)
    soak = field.post(after(hit, "soak"), dice=FAILS)
    attack(field, {"trait": [2]}, "squad", "ada")
    field.post(after(field.post("/rolls", character="ada", trait="spirit"), "reroll"))
    second = attack(field, HIT)
    fallen = damage(field, second, 2, 2)
    award = field.post(
        "/awards", character="ada", medal="Military Medal", occasion="ford", citation="First over."
    )["number"]
    attack(field, MISS)
    ruling = field.rule(second["number"], "amend", modifiers=[{"value": -2}], cascade=True)

    evidence = field.member("viewer").get(f"/awards/{award}")["evidence"]
    assert [e["number"] for e in evidence] == [
        e["number"] for e in (first, again, hit, soak, second, fallen, ruling)
    ]
    assert [(e["status"], e["roll"]["total"]) for e in evidence[2:6]] == [
        ("standing", 13),
        ("standing", 3),
        ("amended", 3),
        ("struck", 4),
    ]
    assert evidence[2]["roll"]["dice"] == {"damage": [7, 6]}
    page = words_of(field, f"/awards/{award}")
    assert "Ada deals 13 damage" in page
    assert "No roll stands behind it" not in page


def test_a_medals_evidence_has_what_came_of_each_hit(field):
    soaked = shoot(field, 9)
    soak = field.post(after(soaked, "soak"), dice=FAILS)
    better = field.post(after(soak, "reroll"), dice=SUCCEEDS)
    other = damage(field, attack(field, HIT, "bo", shots=1), 5, 4)
    field.post(after(other, "soak"), dice=SUCCEEDS)
    extra, felling = shoot(field, 9, target="squad"), shoot(field, 21)
    field.post(
        "/awards", character="ada", medal="Military Medal", occasion="raid", citation="Bold."
    )
    path = f"/awards/{field.head}"
    assert words_of(field, path).count("This hit put the target down.") == 1
    down = field.post("/characters/officer/incapacitation", dice=BLEEDS)
    death = field.post("/characters/officer/bleeding", dice=FAILS)

    found = field.get(path)
    assert [e["number"] for e in found["evidence"] if e["kind"] != "attack"] == [
        e["number"] for e in (soaked, soak, better, extra, felling, down, death)
    ]
    assert found["put_down"] == [extra["number"], felling["number"]]
    assert found["fatal"] == [felling["number"]]
    assert words_of(field, path).count("The target died of this hit.") == 1
    field.rule(death["number"])
    assert field.get(path)["fatal"] == []


def test_a_fight_waits_for_turns_damage_soaks_and_bleeding(field):
    ada, bo = (field.member("player", [id]) for id in ("ada", "bo"))
    deal(field, "KS", "9S", "QS", "JS")
    assert (awaited(ada), awaited(bo), awaited(field)) == ([("action", "ada")], [], [])
    assert "To act: Ada" in words_of(ada, "")
    hit = attack(field)
    assert (awaited(ada), awaited(field)) == ([("damage", "ada")], [("action", "officer")])
    damage(field, hit, 5, 4)
    assert [row["summary"] for row in field.get("/me")["waiting"]] == [
        "Officer is Shaken, and has the turn to recover in round 1 of “The raid”.",
        f"Officer may spend a benny to soak the hit in #{field.head}.",
    ]
    field.post("/characters/officer/recovery", dice=FAILS)
    assert awaited(field) == [("action", "squad")]
    hit = damage(field, attack(field, {"trait": [5]}, "squad", "bo"), 8, 7, 6)
    assert (awaited(bo), awaited(field)) == ([("soak", "bo")], [("round", None)])
    field.post(after(hit, "soak"), dice=FAILS)
    assert field.get("/me")["waiting"][0]["summary"] == "The GM is to roll for Bo, who is down."
    field.post("/characters/bo/incapacitation", dice=BLEEDS)
    deal(field, cards=["2S", "RJ", "AS"])
    assert awaited(bo) == [("bleeding", "bo")]
    assert awaited(field) == [("action", "officer"), ("action", "squad")]
    field.post("/characters/bo/bleeding", dice={"trait": [6, 2], "wild": [1]})
    assert awaited(bo) == []
    field.post("/engagements/raid/conclusion")
    assert awaited(field) == []


def test_a_crew_is_told_of_its_vehicles_turn_and_no_hit_waits_on_the_dead(field):
    field.post("/vehicles", name="Car", crew={"ada": "driver"})
    field.post("/engagements/raid/rounds", fighters=["car", "officer"], cards=["AS", "2S"])
    ada = field.member("player", ["ada"])
    assert awaited(ada) == [("action", "ada")]
    attack(field)
    field.post("/characters/officer/changes", status="dead")
    assert (awaited(ada), awaited(field)) == ([], [("round", None)])


def test_damage_to_one_who_is_down_from_fatigue_puts_nobody_down(table):
    take_the_field(table)
    table.post("/adjustments", target="officer", track="fatigue", to=3, reason="Thirst")
    shoot(table, 21)
    medal = table.post("/awards", character="ada", medal="MM", occasion="raid", citation="Bravery")
    assert table.get("/characters/ada/record")["put_down"] == []
    assert table.get(f"/awards/{medal['number']}")["put_down"] == []
    assert "goes down" not in table.request("GET", "/book").text
