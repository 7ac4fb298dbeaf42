"""What the entry of a move or a choice says happened, and what the GM owes for it."""

import pytest

from domain.model.built_in_moves import MOVES
from tests.domain.moves.test_moves import RULEBOOK

FACES = {"full": [5, 5], "partial": [3, 4], "miss": [3, 3]}
NEEDS = {
    "act": {"stat": "steadfast"},
    "rally": {"target": "escort"},
    "help": {"stat": "smart", "target": "harold"},
    "hinder": {"stat": "smart", "target": "harold"},
    "bandage": {"target": "harold"},
}
DEBTS = {
    ("act", "partial"): "price",
    ("escape", "partial"): "new danger",
    ("assess", "full"): "takes follow-up questions",
    ("assess", "partial"): "no follow-up questions",
    ("assess", "miss"): "only partly true",
    ("help", "partial"): "problem",
    ("hinder", "partial"): "problem",
}
CHOSEN = {
    "spotted": "Lucas is spotted by the enemy.",
    "ammo": "Lucas burns through ammunition; Lucas uses up a supply.",
    "pinned": "Lucas is pinned down, at -2 on the next move.",
    "return_fire": "Lucas draws return fire; the fire wounds nobody.",
    "desertion": (
        "Lucas lets the faint-hearted of The escort desert; "
        "The escort loses 1 readiness; The escort gains 1 morale."
    ),
    "bullet": "Lucas stands up in the line of fire; Lucas takes 2 wounds.",
    "lost_supplies": "Lucas lets The escort abandon stores; The escort uses up 2 supplies.",
    "lost_gear": "Lucas lets The escort abandon a special weapon; The escort loses mortar.",
    "own_supply": "Lucas shares personal stores with The escort; Lucas uses up a supply.",
    "oversight": (
        "Lucas overlooks something while rallying The escort. The GM tells what was overlooked."
    ),
    "more_bandages": (
        "Lucas uses more bandages on Harold; Lucas uses up a supply; Harold has one wound less."
    ),
    "stabilise": "Lucas leaves Harold no better, but stable.",
    "lasting_injury": (
        "Lucas patches Harold up, but it leaves a mark; "
        "Harold is injured (a limp); Harold has one wound less."
    ),
    "initiative": "Lucas seizes the initiative.",
    "coordination": "Lucas has the troops acting as one.",
    "advantage": "Lucas gains an advantage over the enemy.",
    "tail": (
        "Lucas is followed back, and does not know it. "
        "The GM decides who has followed, and when they show themselves."
    ),
    "lost_item": "Lucas loses something on the way back. The GM says what was lost.",
    "exhausted": "Lucas comes back exhausted, at -1 on all rolls.",
}
DETAILS = {
    "return_fire": {"dice": {"damage": [3]}},
    "bullet": {"dice": {"damage": [4, 6, 3]}},
    "lasting_injury": {"injury": "a limp"},
}


@pytest.fixture
def fight(party):
    party.post("/hits", target="harold", wounds=2, reason="Shell")
    party.post("/units/escort/changes", tags=["mortar"])
    party.post("/adjustments", target="escort", track="morale", by=-3, reason="Shell")
    return party


def make(table, move, hit, damage=(1, 1, 1), **more):
    dice = {"move": FACES[hit], "damage": list(damage)}
    return table.post("/moves", move=move, character="lucas", dice=dice, **NEEDS.get(move, more))


@pytest.mark.parametrize("move", RULEBOOK)
def test_each_result_has_its_own_words_and_says_what_is_owed(fight, move):
    openings = set()
    for hit in FACES:
        entry = make(fight, move, hit)
        told, owed = entry["summary"], entry["owed"]
        opening, _, score = told.partition(" (")
        openings.add(opening)
        assert opening.startswith("Lucas ")
        assert score.startswith(f"a {hit}")
        if hit == "miss" or (move, hit) in DEBTS:
            assert DEBTS.get((move, hit), "hard move") in owed
            assert ("hard move" in owed) == (hit == "miss" and move != "assess")
            assert told.endswith(f". {owed}")
        else:
            assert owed is None
        [picks] = (outcome.picks for outcome in MOVES[move].outcomes if outcome.id == hit)
        assert ("the player picks" in told) == ("options" in entry) == bool(picks)
        fight.rule(entry["number"])
        assert fight.get(f"/entries/{entry['number']}")["owed"] is None
    assert len(openings) == len(FACES)


@pytest.mark.parametrize("move", [name for name in RULEBOOK if MOVES[name].options])
def test_each_option(fight, move):
    number = make(fight, move, "partial")["number"]
    for option in MOVES[move].options:
        choice = fight.post(
            f"/entries/{number}/choices", choices=[option], **DETAILS.get(option, {})
        )
        assert choice["summary"] == CHOSEN[option]
        assert choice["owed"] == (CHOSEN[option].partition(". ")[2] or None)
        fight.rule(choice["number"])


def test_options_are_shown_only_while_the_choice_waits(fight):
    contact = make(fight, "contact", "full")
    path, options = f"/entries/{contact['number']}", ["initiative", "coordination", "advantage"]
    assert (contact["picks"], contact["options"]) == (2, options)
    choice = fight.post(f"{path}/choices", choices=options[:2])
    assert "options" not in fight.get(path)
    assert fight.get(path, at=contact["number"])["options"] == options
    fight.rule(choice["number"])
    assert fight.get(path)["options"] == options


def test_a_strike_shows_its_modifiers_and_damage(fight):
    make(fight, "help", "full")
    fight.post("/units", name="Raiders", side="enemy", extras=5)
    dice = {"move": [5, 4], "damage": [6, 5, 4, 1]}
    strike = fight.post("/moves", move="strike", character="harold", target="raiders", dice=dice)
    assert strike["summary"] == (
        "Harold strikes Raiders cleanly (a full hit, 10 with brutal); Raiders has 2 Extras wounded."
    )
    roll = strike["roll"]
    assert [(m["value"], m["reason"]) for m in roll["modifiers"]] == [
        (0, "brutal"),
        (1, "helped by Lucas"),
    ]
    assert (roll["dice"], roll["damage"]) == (dice, {"dice": 4, "wounding_on": 5, "wounds": 2})


def test_users_words_stay_as_typed(fight):
    assert make(fight, "strike", "full", (4, 1, 1), target="{name}")["summary"] == (
        "Lucas strikes {name} cleanly (a full hit, 10 with brutal); the fire deals a wound."
    )
    assert (
        "the question is “{Who} fired?”"
        in (make(fight, "assess", "full", question="{Who} fired?")["summary"])
    )


def test_an_engagement_help_and_sitting_out(fight):
    start = fight.head
    fight.post("/engagements", id="wells", title="The wells")
    make(fight, "hinder", "full")
    fight.post("/characters/gunner/changes", conditions=["pinned"])
    fight.post("/characters/gunner/sit-out")
    fight.post("/engagements/wells/conclusion", lift_exhaustion=True)
    assert [entry["summary"] for entry in fight.items("/entries", after=start)] == [
        "The engagement “The wells” begins.",
        "Lucas hinders Harold (a full hit, 10 with smart); Harold has -2 on the next move.",
        "Gunner is pinned.",
        "Gunner sits a turn out and is pinned no more.",
        "The engagement “The wells” ends, and exhaustion is lifted.",
    ]


def test_an_expression_shows_its_dice_by_size(fight):
    entry = fight.post("/rolls", expression="2к6+d20+d6−1", dice={"expression": [3, 4, 17, 2]})
    assert entry["summary"] == "A roll of 2d6+1d20+1d6-1 comes to 25."
    assert entry["roll"]["expression"] == "2d6+1d20+1d6-1"
    assert entry["roll"]["dice_by_size"] == {"d6": [3, 4, 2], "d20": [17]}
    dice = {"trait": [8, 1], "wild": [2]}
    entry = fight.post("/rolls", character="lucas", expression="s8", dice=dice)
    assert (entry["summary"], entry["owed"]) == ("Lucas rolls s8 and gets 9 (raise).", None)


def test_a_hit_on_a_unit_claims_no_more_extras_than_it_had(table):
    table.post("/characters", name="Ada")
    table.post("/units", name="Picket", side="enemy", extras=1)
    dice = {"move": [5, 5], "damage": [6, 6, 6, 6]}
    strike = table.post("/moves", move="strike", character="ada", target="picket", dice=dice)
    assert strike["summary"].endswith("; Picket has 1 Extra wounded.")
    shell = table.post("/hits", target="picket", wounds=2, reason="A shell")
    assert shell["summary"] == "Picket has no fit Extra left to lose (A shell)."
    assert table.get("/units/picket")["extras"]["wounded"] == 1


def test_the_casualties_that_are_told_follow_a_ruling_on_the_units_strength(table):
    table.post("/units", name="Picket", extras=6)
    sniper = table.post("/hits", target="picket", wounds=4, reason="A sniper")
    shell = table.post("/hits", target="picket", wounds=14, reason="A shell")
    assert shell["summary"] == "Picket has 2 Extras wounded (A shell)."
    ruling = table.rule(sniper["number"])
    assert ruling["reworked"] == [shell["number"]]
    told = table.get(f"/entries/{shell['number']}")
    assert (told["status"], told["summary"]) == (
        "standing",
        "Picket has 6 Extras wounded (A shell).",
    )
    assert table.get("/units/picket")["extras"]["wounded"] == 6
    table.rule(ruling["number"])
    assert table.get(f"/entries/{shell['number']}")["summary"] == shell["summary"]
