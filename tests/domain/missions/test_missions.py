"""A narrative mission from the briefing to the last turn."""

import pytest

from tests.domain.patrol import (
    CREW,
    car,
    enlist,
    hero,
    hit,
    modifiers,
    muster,
    refusal,
    result,
    set_out,
    take_turn,
)

DEAL, ASSIGN, ROLLS = (f"/missions/patrol/{step}" for step in ("deal", "assignment", "rolls"))
HANDS = {"lucas": "AS", "harold": "KH", "gunner": "QD"}


def brief(table, **briefing):
    return table.post("/missions", **{"id": "patrol", "title": "Go", "heroes": [*CREW], **briefing})


def test_turns_go_from_the_jokers_down_and_each_card_has_its_modifier(table):
    rows = {
        +2: ["RJ", "BJ"],
        0: ["AS", "AH", "AD", "AC", "KC", "QS", "JH"],
        -2: ["10D", "9C", "8S", "7H", "6D"],
        -4: ["5C", "4S", "3H"],
        -6: ["2D"],
    }
    turns = [(card.lower(), card, value) for value, cards in rows.items() for card in cards]
    for id, card, _ in turns:
        enlist(table, id=id, name=card)
    set_out(table, {id: card for id, card, _ in sorted(turns)})
    for id, _, value in turns:
        assert result(take_turn(table, id, 11))[0] == 11 + value


@pytest.mark.parametrize(
    ("total", "outcome", "wounds", "bennies", "to_the_car"),
    [
        (1, "critical_failure", 2, 3, {"driver": 3, "commander": 1, "crew": 1}),
        (3, "failure", 1, 3, {"driver": 1, "commander": 1, "crew": 0}),
        (4, "success", 0, 3, {"driver": 0, "commander": 0, "crew": 0}),
        (8, "raise", 0, 4, {"driver": 0, "commander": 0, "crew": 0}),
        (17, "raise", 0, 4, {"driver": 0, "commander": 0, "crew": 0}),
    ],
)
def test_the_outcome_table_for_every_seat(table, total, outcome, wounds, bennies, to_the_car):
    muster(table)
    enlist(table, name="Scout")
    set_out(table, HANDS | {"scout": "JC"})
    for id in (*CREW, "scout"):
        before = car(table, "wounds")
        turn = take_turn(table, id, total, pools={"wounds": [2], "vehicle": [3]})
        assert result(turn) == (total, outcome)
        assert hero(table, id, "wounds", "bennies") == (wounds, bennies)
        assert car(table, "wounds") - before == (to_the_car[CREW[id]] if id in CREW else 0)


def test_the_briefing_can_change_seats_or_send_everyone_on_foot(table):
    muster(table)
    set_out(table, HANDS, "on-foot", seats={})
    take_turn(table, "lucas", 3, "on-foot")
    assert car(table, "wounds") == 0
    table.post("/missions/on-foot/abort", reason="Recalled")
    set_out(table, HANDS, seats={"harold": None, "gunner": "driver"})
    for id, wounds in (("lucas", 1), ("harold", 1), ("gunner", 2)):
        take_turn(table, id, 3)
        assert car(table, "wounds") == wounds


def test_the_missions_modifiers_add_to_every_heros_roll(table):
    muster(table)
    set_out(table, {"lucas": "9S", "harold": "4S"}, modifiers=[{"value": -1, "reason": "tired"}])
    assert modifiers(take_turn(table, "lucas", 5)) == [-2, -1]
    assert modifiers(take_turn(table, "harold", 5, modifiers=[{"value": 2}])) == [-4, -1, 2]


def test_a_hero_who_set_out_unwounded_is_never_taken_past_three_wounds_by_their_turn(table):
    muster(table)
    hit(table, "gunner", 1)
    set_out(table, HANDS)
    hit(table, "lucas", 3)
    hit(table, "harold", 2)
    for id in CREW:
        take_turn(table, id, 1, pools={"wounds": [3]})
    assert [hero(table, id, "wounds") for id in CREW] == [3, 3, 4]


def test_a_briefing_takes_only_those_who_can_go(table):
    muster(table, wounds=4)
    for status, slip, problem in (
        (422, {"heroes": ["harry"]}, "unknown-character"),
        (422, {"heroes": ["harold", "harold"]}, "invalid"),
        (422, {"commander": "gunner"}, "invalid"),
        (422, {"extras": ["cavalry"]}, "unknown-unit"),
        (409, {"heroes": ["lucas"]}, "cannot-act"),
        (409, {"extras": [{"unit": "escort", "count": 7}]}, "too-few-extras"),
        (409, {"id": "car"}, "id-taken"),
    ):
        briefing = {"title": "Go", "heroes": ["harold"], **slip}
        assert refusal(table, status, "/missions", **briefing) == problem


def test_a_card_for_each_hero_one_for_all_the_extras_and_one_for_a_commanding_tactician(table):
    muster(table, edges=["tactician"])
    table.post("/units", name="Camels", extras=20)
    for id, briefing, cards in (
        ("senior-commands", {}, 4),
        ("another-commands", {"commander": "harold"}, 3),
        ("with-extras", {"commander": "harold", "extras": ["escort", "camels"]}, 4),
        ("both", {"extras": ["escort"]}, 5),
    ):
        brief(table, id=id, **briefing)
        assert len(set(table.post(f"/missions/{id}/deal")["cards"])) == cards


def test_the_tacticians_discard_is_the_card_left_over(table):
    muster(table, edges=["Tactician"])
    brief(table)
    table.post(DEAL, cards=["2C", "A♠", "king of hearts", "qd"])
    table.post(ASSIGN, cards=HANDS)
    for id in CREW:
        take_turn(table, id, 4)
    turns = table.get("/missions/patrol")["turns"]
    assert {turn["character"]: turn["card"] for turn in turns} == HANDS


def test_a_deal_from_the_table_must_be_one_that_the_deck_could_give(table):
    muster(table)
    brief(table)
    assert "1X" in table.refused(422, DEAL, cards=["AS", "KH", "1X"])["detail"]
    assert refusal(table, 422, DEAL, cards=["AS", "10H", "T♥"]) == "duplicate-card"
    assert refusal(table, 422, DEAL, cards=["AS", "KH"]) == "wrong-cards"
    table.post(DEAL, cards=[*HANDS.values()])
    assert refusal(table, 409, DEAL) == "step-taken"


def test_the_assignment_gives_everyone_one_of_the_cards_dealt(table):
    muster(table)
    brief(table)
    assert refusal(table, 409, ASSIGN, cards=HANDS) == "step-missing"
    table.post(DEAL, cards=[*HANDS.values()])
    assert refusal(table, 409, ROLLS, character="lucas", trait="vigor") == "step-missing"
    for status, cards, problem in (
        (409, HANDS | {"gunner": "2C"}, "wrong-cards"),
        (409, {"lucas": "AS", "harold": "KH"}, "wrong-cards"),
        (409, {"lucas": "AS", "harold": "KH", "extras": "QD"}, "wrong-cards"),
        (422, HANDS | {"gunner": "AS"}, "duplicate-card"),
        (422, {"lucas": "AS", "harold": "KH", "tom": "QD"}, "unknown-character"),
    ):
        assert refusal(table, status, ASSIGN, cards=cards) == problem
    table.post(ASSIGN, cards=HANDS)
    assert refusal(table, 409, ASSIGN, cards=HANDS) == "step-taken"


def test_the_senior_heros_player_hands_out_the_cards_whoever_commands(table):
    muster(table)
    brief(table, commander="harold")
    table.post(DEAL, cards=[*HANDS.values()])
    table.member("player", ["harold"]).refused(403, ASSIGN, cards=HANDS)
    table.member("player", ["lucas"], "Dana").post(ASSIGN, cards=HANDS)


def test_where_ranks_tie_any_of_their_players_hands_out_the_cards(table):
    muster(table, rank="Corporal")
    brief(table)
    table.post(DEAL, cards=[*HANDS.values()])
    table.member("player", ["gunner"]).refused(403, ASSIGN, cards=HANDS)
    table.member("player", ["harold"], "Dana").post(ASSIGN, cards=HANDS)


def test_only_the_gm_can_force_a_turn_out_of_order(table):
    muster(table)
    set_out(table, HANDS)
    player, turn = table.member("player", ["harold"]), {"character": "harold", "trait": "vigor"}
    assert refusal(player, 409, ROLLS, **turn) == "out-of-turn"
    player.refused(403, ROLLS, force=True, **turn)
    player.refused(403, ROLLS, character="lucas", trait="vigor")
    assert table.post(ROLLS, force=True, **turn)["forced"]
    assert not take_turn(table, "lucas", 4, force=True)["forced"]


def test_each_hero_on_the_mission_takes_one_turn(table):
    muster(table)
    set_out(table, {"lucas": "AS"})
    take_turn(table, "lucas", 3)
    assert refusal(table, 409, ROLLS, character="lucas", trait="vigor", force=True) == "step-taken"
    assert refusal(table, 409, ROLLS, character="harold", trait="vigor") == "not-on-mission"
    assert refusal(table, 422, ROLLS, character="tom", trait="vigor") == "unknown-character"
    table.refused(404, "/missions/raid/rolls", character="lucas", trait="vigor")


def test_a_hero_who_is_down_does_not_hold_up_the_rest(table):
    muster(table)
    set_out(table, HANDS)
    hit(table, "lucas", 4)
    assert refusal(table, 409, ROLLS, character="lucas", trait="vigor") == "cannot-act"
    assert result(take_turn(table, "harold", 4)) == (4, "success")


def test_the_gm_may_withdraw_a_hero_who_has_not_rolled(table):
    muster(table)
    set_out(table, HANDS)
    take_turn(table, "lucas", 4)
    path = "/missions/patrol/withdrawals"
    assert refusal(table, 409, path, character="lucas", reason="Ill") == "step-taken"
    table.refused(422, path, character="harold")
    table.post(path, character="harold", reason="Ill")
    assert refusal(table, 409, ROLLS, character="harold", trait="vigor") == "not-on-mission"
    take_turn(table, "gunner", 3)
    table.post("/missions/patrol/conclusion")
    assert table.get("/missions/patrol")["verdict"] == "partial"


def test_the_last_hero_cannot_be_withdrawn(table):
    muster(table)
    brief(table)
    path = "/missions/patrol/withdrawals"
    for id in ("lucas", "harold"):
        table.post(path, character=id, reason="Ill")
    assert refusal(table, 409, path, character="gunner", reason="Ill") == "last-hero"
    assert len(table.post(DEAL)["cards"]) == 1
