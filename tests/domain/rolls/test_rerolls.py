"""What a benny buys: a reroll or a soak."""

import pytest

from tests.domain.patrol import (
    adjust,
    car,
    enlist,
    hero,
    hit,
    modifiers,
    muster,
    refusal,
    reroll,
    result,
    roll,
    set_out,
    showing,
    soak,
    take_turn,
)


def refused(table, entry, purchase):
    return refusal(table, 409, f"/entries/{entry['number']}/{purchase}")


def harold_drives(table, total, card="AS", **pools):
    muster(table)
    set_out(table, {"harold": card})
    return take_turn(table, "harold", total, pools=pools)


def damage(table):
    return hero(table, "harold", "wounds"), car(table, "wounds")


def counted(table):
    return table.get("/missions/patrol")["turns"][0]["outcome"]


def test_a_better_rolls_consequences_replace_the_earlier_ones(table):
    turn = harold_drives(table, 1, wounds=[3], vehicle=[2])
    assert damage(table) == (3, 2)
    for total, outcome, wounds, bennies in (
        (3, "failure", 1, 2),
        (4, "success", 0, 1),
        (8, "raise", 0, 1),
        (13, "raise", 0, 0),
    ):
        assert result(reroll(table, turn, total)) == (total, outcome)
        assert (counted(table), damage(table)) == (outcome, (wounds, wounds))
        assert hero(table, "harold", "bennies") == bennies
    assert refused(table, turn, "reroll") == "cannot-pay"


def test_a_worse_reroll_costs_the_benny_and_changes_nothing(table):
    turn = harold_drives(table, 3)
    worse = reroll(table, turn, 2)
    assert result(reroll(table, worse, 1)) == (1, "critical_failure")
    assert (counted(table), damage(table)) == ("failure", (1, 1))
    assert hero(table, "harold", "bennies") == 1


def test_a_reroll_keeps_the_modifiers_and_the_opposing_total(table):
    enlist(table)
    first = table.post(
        "/rolls",
        character="harold",
        trait="agility",
        modifiers=[{"value": -1}],
        opposed={"die": "d8"},
        dice=showing(2, opponent=[7]),
    )
    adjust(table, "harold", "fatigue", by=1)
    assert result(reroll(table, first, 8)) == (7, "failure")
    assert result(reroll(table, first, 9)) == (8, "success")


def test_in_the_adventure_edition_a_critical_failure_cannot_be_rerolled(table):
    table.post("/settings", edition="adventure")
    assert refused(table, harold_drives(table, 1), "reroll") == "critical-stands"


def test_in_the_adventure_edition_a_critical_failure_on_a_reroll_stands(table):
    table.post("/settings", edition="adventure")
    turn = harold_drives(table, 14, "2C")
    assert (hero(table, "harold", "bennies"), len(table.items("/deeds"))) == (4, 1)
    reroll(table, turn, 1, wounds=[2], vehicle=[3])
    assert (counted(table), damage(table)) == ("critical_failure", (2, 3))
    assert (hero(table, "harold", "bennies"), table.items("/deeds")) == (2, [])
    assert refused(table, turn, "reroll") == "critical-stands"


TOO_LATE = {
    "another roll": lambda table, turn: roll(table, "harold", 4),
    "a soak": lambda table, turn: soak(table, turn, 2),
    "a hit": lambda table, turn: hit(table, "harold", 1),
    "a hit on the car": lambda table, turn: hit(table, "car", 1),
    "a wound less": lambda table, turn: adjust(table, "harold", "wounds", by=-1),
    "the conclusion": lambda table, turn: table.post("/missions/patrol/conclusion"),
    "an abort": lambda table, turn: table.post("/missions/patrol/abort", reason="Sand"),
}


@pytest.mark.parametrize("since", TOO_LATE)
def test_it_is_too_late_to_reroll_after(table, since):
    turn = harold_drives(table, 3)
    TOO_LATE[since](table, turn)
    assert refused(table, turn, "reroll") == "too-late"


def test_it_is_too_late_to_reroll_once_the_deed_is_rewarded(table):
    turn = harold_drives(table, 10, "2C")
    table.post("/awards", character="harold", promotion=True, mission="patrol")
    assert refused(table, turn, "reroll") == "too-late"


def test_another_heros_turn_ends_the_rerolls_only_if_it_damages_their_vehicle(table):
    muster(table)
    set_out(table, {"harold": "AS", "gunner": "KS", "lucas": "QS"})
    turn = take_turn(table, "harold", 2)
    take_turn(table, "gunner", 3)
    reroll(table, turn, 3)
    assert damage(table) == (1, 1)
    take_turn(table, "lucas", 3)
    assert refused(table, turn, "reroll") == "too-late"


def test_a_reroll_that_leaves_the_car_as_it_was_does_not_end_the_others_rerolls(table):
    muster(table)
    set_out(table, {"lucas": "AS", "gunner": "KS"})
    commanders, gunners = take_turn(table, "lucas", 1), take_turn(table, "gunner", 2)
    for total in (2, 3):
        reroll(table, commanders, total)
        reroll(table, gunners, total)
        assert car(table, "wounds") == 1
    reroll(table, commanders, 4)
    assert refused(table, gunners, "reroll") == "too-late"


def test_a_benny_buys_only_a_roll_or_a_hit_of_ones_own_hero(table):
    turn = harold_drives(table, 3)
    stranger = table.member("player", ["lucas"])
    for purchase in ("reroll", "soak"):
        stranger.refused(403, f"/entries/{turn['number']}/{purchase}")
        table.refused(404, f"/entries/999/{purchase}")
    on_the_car = hit(table, "car", 1)
    assert refused(table, on_the_car, "reroll") == "not-rerollable"
    assert refused(table, on_the_car, "soak") == "nothing-to-soak"
    assert refused(table, roll(table, "lucas", 2), "soak") == "nothing-to-soak"


def test_the_success_and_each_raise_of_a_soak_cancel_one_wound(table):
    enlist(table, bennies=6)
    for total, left in ((1, 3), (3, 3), (4, 2), (8, 1), (13, 0), (17, 0)):
        soak(table, hit(table, "harold", 3), total)
        assert hero(table, "harold", "wounds") == left
        adjust(table, "harold", "wounds", to=0)
    assert refused(table, hit(table, "harold", 1), "soak") == "cannot-pay"


def test_earlier_wounds_count_against_a_soak_and_are_not_healed_by_it(table):
    enlist(table, wounds=2)
    assert modifiers(soak(table, hit(table, "harold", 1), 17)) == [-2]
    assert hero(table, "harold", "wounds") == 2


def test_a_soak_ignores_the_card_and_does_not_help_the_vehicle(table):
    turn = harold_drives(table, 5, "3C")
    assert result(soak(table, turn, 4)) == (4, "success")
    assert (counted(table), damage(table)) == ("failure", (0, 1))


def test_a_soak_works_against_the_whole_hit_and_can_itself_be_rerolled(table):
    enlist(table, wounds=2)
    soaked = soak(table, hit(table, "harold", 3), 7)
    assert hero(table, "harold", "status") == "incapacitated"
    reroll(table, soaked, 10)
    assert hero(table, "harold", "wounds", "bennies") == (3, 1)


def test_only_the_latest_hit_can_be_soaked_once_until_the_wounds_change(table):
    enlist(table)
    first, second = hit(table, "harold", 1), hit(table, "harold", 1)
    assert refused(table, first, "soak") == "too-late"
    soak(table, second, 2)
    assert refused(table, second, "soak") == "too-late"
    third = hit(table, "harold", 1)
    adjust(table, "harold", "wounds", by=-1)
    assert refused(table, third, "soak") == "too-late"


def test_after_a_reroll_it_is_the_new_hit_that_is_soaked(table):
    turn = harold_drives(table, 1, wounds=[3])
    soak(table, reroll(table, turn, 3), 4)
    assert damage(table) == (0, 1)


def test_an_incapacitated_hero_may_reroll_what_put_them_down_but_soak_no_further_hit(table):
    enlist(table, wounds=3)
    set_out(table, {"harold": "AS"})
    turn = take_turn(table, "harold", 3)
    assert hero(table, "harold", "status") == "incapacitated"
    reroll(table, turn, 7)
    assert hero(table, "harold", "wounds") == 3
    hit(table, "harold", 1)
    assert refused(table, hit(table, "harold", 1), "soak") == "cannot-act"
