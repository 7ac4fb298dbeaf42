"""Healing by a medic, natural healing and repair."""

import pytest

from tests.domain.patrol import (
    adjust,
    car,
    enlist,
    hero,
    hit,
    modifiers,
    refusal,
    reroll,
    set_out,
    showing,
    take_turn,
)


@pytest.fixture
def ward(table):
    """Harold and the car have three wounds each, and Doc can mend both."""
    enlist(table, wounds=3)
    enlist(table, name="Doc", traits={"healing": "d6", "repair": "d6"})
    table.post("/vehicles", name="Car", wounds=3)
    return table


def treat(table, total):
    return table.post("/healings", target="harold", character="doc", dice=showing(total))


def repair(table, total):
    return table.post("/repairs", target="car", character="doc", dice=showing(total))


@pytest.mark.parametrize(
    ("edition", "penalty", "wounds_left"),
    [
        ("deluxe", [-3], {1: 3, 5: 3, 7: 2, 11: 1, 23: 1}),
        ("adventure", [], {1: 4, 3: 3, 4: 2, 8: 1, 23: 1}),
    ],
)
def test_a_medics_success_removes_one_wound_and_a_raise_two(ward, edition, penalty, wounds_left):
    ward.post("/settings", edition=edition)
    for total, left in wounds_left.items():
        assert modifiers(treat(ward, total)) == penalty
        assert hero(ward, "harold", "wounds") == left
        adjust(ward, "harold", "wounds", to=3)


def test_a_medics_own_wounds_count_too(ward):
    hit(ward, "doc", 1)
    assert modifiers(treat(ward, 5)) == [-3, -1]


def test_natural_healing_is_the_patients_vigor_even_when_they_are_down(ward):
    hit(ward, "harold", 1)
    assert modifiers(ward.post("/healings", target="harold", dice=showing(7))) == [-3]
    assert hero(ward, "harold", "wounds", "status") == (3, "wounded")


def test_a_rerolled_healing_replaces_the_first_and_does_not_add_to_it(ward):
    first = treat(ward, 7)
    reroll(ward, first, 11)
    assert (hero(ward, "harold", "wounds"), hero(ward, "doc", "bennies")) == (1, 2)
    hit(ward, "harold", 1)
    assert refusal(ward, 409, f"/entries/{first['number']}/reroll") == "too-late"


def test_there_is_no_healing_the_unhurt_or_the_dead_nor_by_a_medic_who_is_down(ward):
    assert refusal(ward, 409, "/healings", target="doc") == "nothing-to-heal"
    ward.refused(422, "/healings", target="car", character="doc")
    hit(ward, "doc", 4)
    assert refusal(ward, 409, "/healings", target="harold", character="doc") == "cannot-act"
    ward.post("/characters/harold/changes", status="dead")
    assert refusal(ward, 409, "/healings", target="harold") == "nothing-to-heal"


def test_healing_works_on_a_mission_unless_no_medic_is_within_reach(ward):
    set_out(ward, {"harold": "AS"}, "drive")
    treat(ward, 7)
    ward.post("/missions/drive/abort", reason="Sand")
    set_out(ward, {"harold": "AS"}, medic=False)
    take_turn(ward, "harold", 7)
    assert refusal(ward, 409, "/healings", target="harold", character="doc") == "no-medic"
    ward.post("/missions/patrol/conclusion")
    treat(ward, 7)
    assert hero(ward, "harold", "wounds") == 1


def test_whoever_rolls_must_be_the_players_own_hero(ward):
    medic = ward.member("player", ["doc"])
    medic.refused(403, "/healings", target="harold")
    medic.refused(403, "/repairs", target="car", character="harold")
    assert medic.post("/healings", target="harold", character="doc")["actor"] == "Player"


@pytest.mark.parametrize("edition", ["deluxe", "adventure"])
def test_a_wreck_can_be_repaired_by_one_wound_or_two(ward, edition):
    ward.post("/settings", edition=edition)
    hit(ward, "car", 1)
    for total, left in ((1, 4), (3, 4), (4, 3), (17, 1), (8, 0)):
        repair(ward, total)
        assert car(ward, "wounds") == left
    assert refusal(ward, 409, "/repairs", target="car", character="doc") == "nothing-to-heal"


def test_a_destroyed_vehicle_cannot_be_repaired(ward):
    ward.post("/vehicles/car/changes", status="destroyed")
    assert refusal(ward, 409, "/repairs", target="car", character="doc") == "nothing-to-heal"
