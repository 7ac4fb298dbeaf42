"""The odds as they are read over HTTP, against icepool's."""

from fractions import Fraction

import icepool
import pytest

from domain.missions.cards import skills
from domain.model.rulebook import NO_RULES_OF_ITS_OWN as BUILT_IN
from domain.model.traits import ATTRIBUTES
from tests.projections.play import patrol, set_out
from tests.table import problem

# icepool stops acing at a depth; what it leaves out is less likely than this.
ACES, CUT_OFF = 20, 1e-11


def higher(sides, wild=True):
    trait = icepool.d(sides).explode(depth=ACES)
    return icepool.highest(trait, icepool.d6.explode(depth=ACES)) if wild else trait


def trait_roll(sides, bonus, opponent=None):
    def outcome(shown, to_beat, to_raise):
        if shown == 1:
            return "critical_failure"
        total = shown + bonus
        return "raise" if total >= to_raise else "success" if total > to_beat else "failure"

    if opponent is None:
        return higher(sides).map(lambda shown: outcome(shown, 3, 8))
    return icepool.map(
        lambda ours, theirs: outcome(ours, theirs, theirs + 4), higher(sides), opponent
    )


def success(die):
    return float(sum(die.probability(name) for name in ("success", "raise", "partial", "full")))


def assert_agrees(odds, die):
    assert sum(Fraction(chance["exact"]) for chance in odds["outcomes"].values()) == 1
    for outcome, chance in odds["outcomes"].items():
        assert chance["probability"] == float(Fraction(chance["exact"]))
        assert abs(chance["probability"] - die.probability(outcome)) < CUT_OFF, outcome
    assert abs(odds["success"]["probability"] - success(die)) < CUT_OFF


def lines(odds):
    return [(line["value"], line["reason"]) for line in odds["modifiers"]]


def test_a_trait_with_the_modifiers_of_the_moment_and_of_the_past(party):
    party.post("/characters", name="Ivan", traits={"shooting": "d8+1"})
    hit = party.post("/hits", target="ivan", wounds=1, reason="Shell")["number"]
    asked = {"character": "ivan", "trait": "Стрельба", "card": "9♦", "modifier": 3}
    odds = party.member("viewer").get("/odds", **asked)
    assert (odds["trait"], odds["dice"], odds["modifier"]) == ("shooting", "d8", 1)
    assert lines(odds) == [(-1, "wounds"), (1, "the trait's bonus"), (-2, "9♦"), (3, "")]
    assert_agrees(odds, trait_roll(8, 1))
    unhurt = party.get("/odds", at=hit - 1, **asked)
    assert unhurt["success"]["exact"] == "47/48"
    assert party.head == hit


def test_a_skill_that_is_on_no_list(party):
    odds = party.get("/odds", character="lucas", trait="juggling", unskilled=True)
    assert_agrees(odds, trait_roll(4, -2))


@pytest.mark.parametrize("wild_card", [False, True])
def test_an_opposed_roll(party, wild_card):
    odds = party.get("/odds", character="lucas", trait="notice", opposed="d8", wild_card=wild_card)
    assert_agrees(odds, trait_roll(6, 0, higher(8, wild_card)))


def test_a_mission_brings_the_card_that_the_hero_holds(party):
    set_out(party, "raid", {"harold": "2C"})
    asked = {"character": "harold", "trait": "repair", "mission": "raid"}
    assert_agrees(party.get("/odds", **asked), trait_roll(6, -6))
    assert_agrees(party.get("/odds", card="RJ", **asked), trait_roll(6, 2))


@pytest.mark.parametrize("own", [-12, 0, 9])
def test_a_move_counts_its_help_without_using_it(party, own):
    party.post("/characters/lucas/changes", stats={"smart": 2})
    dice = {"move": [5, 5]}
    party.post("/moves", move="help", character="harold", stat="agile", target="lucas", dice=dice)
    asked = {"character": "lucas", "move": "contact", "factors": "support, shaken,shelled"}
    odds = party.get("/odds", modifier=own, **asked)
    assert lines(odds)[:5] == [
        (2, "smart"),
        (1, "helped by Harold"),
        (1, "support"),
        (-1, "shaken"),
        (-1, "shelled"),
    ]
    total = 2 @ icepool.d6 + 2 + own
    assert_agrees(odds, total.map(lambda n: "full" if n > 9 else "partial" if n > 6 else "miss"))
    assert party.get("/characters/lucas")["next_move"] == 1


@pytest.mark.parametrize(
    ("query", "advice"),
    [
        ("trait=notice", "`character` is missing"),
        ("character=lucas", "either `trait` or `move`"),
        ("character=lucas&trait=notice&move=escape", "either `trait` or `move`"),
        ("character=lucas&move=escape&card=2C", "leave out `card`"),
        ("character=lucas&trait=notice&stat=smart", "leave out `stat`"),
        ("character=lucas&trait=notice&wild_card=true", "`opposed`"),
        ("character=lukas&trait=notice", "lucas"),
        ("character=lucas&trait=notise", "notice"),
        ("character=lucas&trait=notice&card=1X", "not a card"),
        ("character=lucas&trait=notice&opposed=d7", "not a trait die"),
        ("character=lucas&trait=notice&mission=nowhere", "nowhere"),
        ("character=lucas&trait=notice&modifier=101", "`modifier`"),
        ("character=lucas&move=act", "say which"),
        ("character=lucas&move=contact&factors=suport", "support"),
        ("character=lucas&move=contact&factors=support,,", "`factors"),
        ("character=lucas&move=contact&factors=support" + ",x" * 20, "`factors`"),
    ],
)
def test_a_slip_is_refused_with_advice(party, query, advice):
    assert advice in problem(party.request("GET", f"/odds?{query}"), 422)["detail"]


def test_each_heros_best_trait_on_each_card(table):
    dice = {"notice": (8, 0), "stealth": (6, 0), "repair": (10, 0), "riding": (10, 1)}
    traits = {name: f"d{sides}{bonus:+}" for name, (sides, bonus) in dice.items()}
    table.post("/characters", name="Scout", traits=traits)
    for name in ("Cook", "Clerk"):
        table.post("/characters", name=name)
    heroes = ["scout", "cook", "clerk"]
    table.post("/missions", id="raid", title="Raid", heroes=heroes, modifiers=[{"value": 2}])
    assert table.get("/missions/raid/odds")["cards"] == []
    table.post("/missions/raid/deal", cards=["4S", "RJ", "KH"])

    odds = table.member("viewer").get("/missions/raid/odds")
    assert odds["cards"] == ["RJ", "KH", "4S"]
    assert [hero["character"] for hero in odds["heroes"]] == heroes
    for hero, skilled in zip(odds["heroes"], (dice, {}, {}), strict=True):
        sheet = dict.fromkeys(ATTRIBUTES, (6, 0)) | skilled
        assert [on["card"] for on in hero["cards"]] == odds["cards"]
        for on in hero["cards"]:
            suited = skills(on["card"]) or tuple(sheet)
            chances = {}
            for name in (*sheet, *suited):
                sides, bonus = sheet.get(name, (4, -2))
                chances[name] = success(
                    trait_roll(sides, bonus + 2 + BUILT_IN.mission_card(on["card"]).modifier)
                )
            for shown, among in ((on["suited"], suited), (on["best"], chances)):
                most = pytest.approx(max(chances[name] for name in among))
                assert shown["trait"] in among
                assert shown["success"]["probability"] == most
                assert chances[shown["trait"]] == most


def test_a_bigger_die_is_not_always_the_best(table):
    table.post("/characters", name="Scout", traits={"notice": "d8", "stealth": "d6"})
    set_out(table, "raid", {"scout": "7S"})
    [hero] = table.get("/missions/raid/odds")["heroes"]
    assert (hero["holds"], hero["cards"][0]["suited"]["trait"]) == ("7S", "notice")
    table.post("/characters/scout/changes", traits={"notice": "d6", "stealth": "d4"})
    [hero] = table.get("/missions/raid/odds")["heroes"]
    assert hero["cards"][0]["suited"]["trait"] == "stealth"  # A d4 reaches 6 oftener than a d6.


def test_the_odds_of_a_mission_that_is_over_are_in_the_past(party):
    patrol(party)
    problem(party.request("GET", "/missions/patrol/odds"), 409)
    problem(party.request("GET", "/missions/nowhere/odds"), 404)
    assert party.get("/missions/patrol/odds", at=8)["cards"] == ["QH", "JH", "9D", "7S"]
