import pytest

from tests.domain.firefight import cause, hero, lines, verified
from tests.domain.skirmish import (
    FUMBLE,
    HIT,
    MISS,
    after,
    attack,
    deal,
    harmed,
    shoot,
    take_the_field,
    turn,
)

RECOVERY, BLEEDING = "/characters/officer/recovery", "/characters/ada/bleeding"


def test_a_success_at_spirit_ends_shaken_and_leaves_the_turn_to_them(either):
    deal(take_the_field(either), "AS", "2S", "KS")
    shoot(either, 5)
    failed = either.post(RECOVERY, dice=MISS)
    assert (harmed(either), turn(either)) == ((0, True), "bo")
    assert cause(either.refused(409, RECOVERY)) == "already-rolled"
    again = either.post(after(failed, "reroll"), dice=HIT)
    assert again["summary"].endswith("(success, 5 against 4); Officer is no longer Shaken.")
    assert (harmed(either), turn(either)) == ((0, False), "officer")
    assert not attack(either, HIT, "officer", "ada")["forced"]
    assert cause(either.refused(409, RECOVERY)) == "not-shaken"


def test_the_roll_waits_for_their_turn_and_a_benny_does_not(either):
    deal(take_the_field(either), "AS", "KS", "2S")
    shoot(either, 5)
    assert cause(either.refused(409, RECOVERY)) == "out-of-turn"
    either.refused(422, RECOVERY, benny=True, dice=HIT)
    paid = either.post(RECOVERY, benny=True, story="He grits his teeth.")
    assert paid["summary"] == "Officer spends a benny and is no longer Shaken."
    assert (hero(either, "officer", "bennies", "conditions"), turn(either)) == ((2, []), "bo")
    verified(either)


def test_a_critical_failure_on_the_reroll_shakes_them_again(table):
    field = take_the_field(table.another(edition="adventure"))
    shoot(field, 5)
    field.post(after(field.post(RECOVERY, dice=HIT), "reroll"), dice=FUMBLE)
    assert harmed(field) == (0, True)


def test_closing_the_engagement_ends_shaken(field):
    shoot(field, 9)
    field.post("/engagements/raid/conclusion")
    assert harmed(field) == (1, False)


def bleed_out(table):
    take_the_field(table, ada={"wounds": 4})
    table.post("/characters/ada/incapacitation", dice={"trait": [5], "wild": [2]})
    assert hero(table, "ada", "conditions") == ["bleeding"]
    return table


@pytest.mark.parametrize(
    ("faces", "status", "conditions"),
    [
        ([5], "dead", ["bleeding"]),
        ([6, 1], "incapacitated", ["bleeding"]),
        ([6, 4], "incapacitated", ["bleeding"]),
        ([6, 5], "incapacitated", ["stable"]),
    ],
)
def test_bleeding_out(either, faces, status, conditions):
    roll = bleed_out(either).member("gm").post(BLEEDING, dice={"trait": faces, "wild": [2]})
    assert lines(roll) == [(-3, "wounds")]
    assert hero(either, "ada", "status", "conditions") == (status, conditions)


def test_the_bleeding_roll_comes_once_a_round_and_a_benny_buys_it_again(table):
    deal(bleed_out(table), fighters=["bo"])
    fatal = table.post(BLEEDING, dice=MISS)
    assert fatal["summary"].endswith("; Ada dies.")
    assert cause(table.refused(409, BLEEDING)) == "not-bleeding"
    table.post(after(fatal, "reroll"), dice={"trait": [6, 1], "wild": [2]})
    assert hero(table, "ada", "status", "conditions") == ("incapacitated", ["bleeding"])
    assert cause(table.refused(409, BLEEDING)) == "already-rolled"
    deal(table)
    table.member("player", ["bo"]).refused(403, BLEEDING)
    assert table.member("player", ["ada"]).post(BLEEDING)["kind"] == "bleeding"
    verified(table)


def test_no_benny_is_taken_for_a_recovery_that_has_nothing_left_to_end(field):
    shoot(field, 5)
    failed = field.post(RECOVERY, dice=MISS)
    field.post("/engagements/raid/conclusion")
    assert hero(field, "officer", "reroll") is None
    assert cause(field.refused(409, after(failed, "reroll"))) == "too-late"


def test_a_prisoner_makes_no_bleeding_roll(table):
    assert bleed_out(table).get(f"/entries/{table.head}")["summary"].endswith("; Ada is bleeding.")
    table.post("/characters/ada/changes", status="captured")
    assert cause(table.refused(409, BLEEDING)) == "not-bleeding"
