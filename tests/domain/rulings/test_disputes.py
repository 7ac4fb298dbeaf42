"""A dispute marks an entry and waits for a ruling. Play goes on."""

import pytest

from tests.domain.company import FAIR, HIGH, LOW, plus


def dispute(seat, number):
    return seat.post(f"/entries/{number}/disputes", reason="That is not how it went.")["number"]


def settled_by(co, **params):
    return [found["ruling"] for found in co.table.items("/disputes", **params)]


def test_a_player_disputes_anyones_entry_and_play_goes_on(co):
    roll = co.roll(LOW)
    number = dispute(co.table.member("player", ["bo"], name="Dana"), roll)
    co.reroll(roll, FAIR)
    (found,) = co.table.items("/disputes")
    assert (found["entry"], found["about"]) == (number, roll)
    assert (found["actor"], found["status"]) == ("Dana", "open")
    assert (co.entry(roll)["disputes"], co.status(roll)) == ([found], "standing")


def test_a_dispute_needs_a_player_a_reason_and_an_entry(co):
    path = f"/entries/{co.ada}/disputes"
    co.table.member("viewer").refused(403, path, reason="No.")
    co.table.refused(422, path)
    co.table.refused(422, path, reason=" ")
    co.table.refused(404, "/entries/99/disputes", reason="No.")


@pytest.mark.parametrize("ruling", ["uphold", "undo", "amend", "replay"])
def test_any_ruling_settles_every_dispute_on_the_entry_until_it_is_undone(co, ruling):
    roll = co.roll(LOW)
    disputes = [dispute(co.table, roll) for _ in range(2)]
    made = co.rule(roll, ruling)
    assert settled_by(co) == [made, made]
    assert [co.status(number) for number in disputes] == ["standing", "standing"]
    assert settled_by(co, at=made - 1) == [None, None]
    co.rule(made)
    assert settled_by(co) == [None, None]


def test_an_uphold_changes_nothing_and_does_not_settle_a_later_dispute(co):
    hit = co.hit(1)
    dispute(co.table, hit)
    sheets, ruling = co.sheets(), co.table.rule(hit, "uphold")
    assert (ruling["falls"], ruling["changes"], co.sheets()) == ([], [], sheets)
    dispute(co.table, hit)
    assert (settled_by(co), co.status(hit)) == ([ruling["number"], None], "standing")


def test_a_dispute_is_settled_when_its_entry_falls(co):
    dispute(co.table, co.hit(1))
    ruling = co.rule(co.ada, cascade=True)
    assert settled_by(co) == [ruling]


def test_a_dispute_stays_open_when_its_entry_is_only_worked_out_again(co):
    roll = co.roll(LOW)
    dispute(co.table, co.reroll(roll, FAIR))
    co.rule(roll, "amend", modifiers=plus(1))
    assert settled_by(co) == [None]


def test_a_ruling_can_be_disputed(co):
    ruling = co.rule(co.hit(1))
    dispute(co.table, ruling)
    redo = co.rule(ruling)
    assert (settled_by(co), co.wounds()) == ([redo], 1)


def test_the_evidence_for_a_medal_holds_its_disputes_and_rulings(co):
    _, deal, assignment = co.set_out(ada="2S")
    turn = co.turn(LOW)
    reroll, medal = co.reroll(turn, HIGH), co.decorate()
    co.note()
    contested = [dispute(co.table, reroll), co.rule(reroll, "uphold")]
    evidence = co.table.get(f"/awards/{medal}")["evidence"]
    assert [entry["number"] for entry in evidence] == [deal, assignment, turn, reroll, *contested]
    assert evidence[3]["source"] == "table"
