"""What falls, or is left in doubt, among moves and engagements."""

import pytest

from tests.domain.company import FAIR, LOW, plus

MISS, PARTIAL, FULL = [1, 2], [3, 4], [5, 6]


def move(co, name, faces, character="ada", **body):
    dice = {"move": faces, **body.pop("dice", {})}
    return co.do("/moves", move=name, character=character, dice=dice, **body)


def strike_and_choose(co, choice):
    strike = move(co, "strike", PARTIAL, target="a shadow")
    return co.do(f"/entries/{strike}/choices", choices=[choice])


def test_a_move_falls_with_the_target_that_an_amend_gave_it(co):
    car = co.do("/vehicles", name="Car")
    strike = move(co, "strike", FULL, target="bo", dice={"damage": [6, 6, 1]})
    co.rule(strike, "amend", target="car")
    assert co.table.rule(co.bo)["falls"] == []
    assert co.fell(car) == {strike: "sheet_gone"}


@pytest.mark.parametrize("target", ["bo", "Bobby"])
def test_what_could_fall_is_sought_for_the_new_target_by_the_name_it_had_then(co, target):
    co.do("/characters/bo/changes", name="Bobby")
    roll = co.roll(LOW, "bo")
    missed = move(co, "strike", MISS, target="a shadow")
    reroll = co.reroll(roll, FAIR)
    co.do("/characters/bo/changes", name="Boaz")
    assert co.refusal(409, missed, "amend", target=target, modifiers=plus(7))["falls"] == [reroll]


def test_help_is_used_up_by_whichever_move_now_comes_next(co):
    move(co, "help", FULL, "bo", target="ada", stat="smart")
    first, second = move(co, "escape", PARTIAL), move(co, "escape", PARTIAL)
    assert co.affected(first) == {second: "other_modifiers"}
    assert co.entry(move(co, "escape", PARTIAL))["roll"]["total"] == 7


def test_sitting_out_is_affected_when_the_hero_was_never_pinned(co):
    choice = strike_and_choose(co, "pinned")
    sat_out = co.do("/characters/ada/sit-out")
    assert co.affected(choice) == {sat_out: "not_pinned"}


def test_moves_outlive_their_engagement_and_its_conclusion_does_not(co):
    opened = co.do("/engagements", id="ambush", title="Ambush")
    strike_and_choose(co, "spotted")
    closed = co.do("/engagements/ambush/conclusion")
    assert co.fell(opened) == {closed: "basis_struck"}
    assert co.sheet()["conditions"] == ["spotted"]


def test_an_engagement_falls_when_the_one_before_it_is_open_again(co):
    co.do("/engagements", id="ambush", title="Ambush")
    closed = co.do("/engagements/ambush/conclusion")
    second = co.do("/engagements", title="Rearguard")
    assert co.fell(closed) == {second: "step_taken"}
