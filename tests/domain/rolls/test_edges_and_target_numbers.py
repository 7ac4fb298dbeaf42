from pathlib import Path

import pytest

from tests.domain.firefight import cause, hero, hit, lines, now, result, verified
from tests.domain.skirmish import HIT, MISS, RAISE, after, attack, take_the_field
from tests.table import answered

BEFORE = Path(__file__).parents[2] / "fixtures" / "format-1-unapplied-edges.jsonl"


@pytest.fixture(params=["deluxe", "adventure"])
def either(request, table):
    return table.another(edition=request.param)


def roll(table, dice=HIT, **body):
    return table.post("/rolls", character="ada", trait="shooting", dice=dice, **body)


def test_a_plain_roll_takes_a_target_number_which_its_reroll_and_its_rulings_keep(either):
    take_the_field(either)
    assert [result(roll(either, RAISE, against=n))[1] for n in (5, 6, 9, 10)] == [
        *("raise", "success", "success", "failure")
    ]
    assert result(roll(either, MISS, against=3)) == (3, "success")
    hard = roll(either, against=7)
    assert (hard["summary"], hard["roll"]["against"]) == ("Ada fails Shooting (5 against 7).", 7)
    again = either.post(after(hard, "reroll"), dice={"trait": [6], "wild": [2]})
    assert result(again) == (6, "failure")
    either.rule(hard["number"], "amend", against=6)
    assert (result(now(either, hard)), result(now(either, again))) == (
        (5, "failure"),
        (6, "success"),
    )
    verified(either)


def test_a_target_number_goes_only_with_a_plain_trait_roll(table):
    take_the_field(table)
    table.refused(422, "/rolls", character="ada", trait="notice", against=6, opposed={"die": 6})
    table.refused(422, "/rolls", expression="s8", against=6)
    soak = table.post(after(hit(table, "ada", 1), "soak"))
    table.refused(422, after(soak, "rulings"), ruling="amend", reason="No.", against=2)


def test_a_rerolls_modifiers_are_its_own(table):
    first = roll(take_the_field(table), MISS, modifiers=[{"value": -1, "reason": "dusk"}])
    again = table.post(after(first, "reroll"), dice=MISS, modifiers=[{"value": 3, "reason": "aim"}])
    assert (result(again), lines(again)) == ((5, "success"), [(-1, "dusk"), (3, "aim")])
    assert lines(table.post(after(first, "reroll"))) == [(-1, "dusk")]
    table.rule(first["number"], "amend", modifiers=[])
    assert lines(now(table, again)) == [(3, "aim")]
    table.rule(again["number"], "amend", modifiers=[{"value": 1, "reason": "aim"}])
    assert result(now(table, again)) == (4, "success")


def test_only_the_gm_gives_a_free_reroll_and_it_needs_no_benny(table):
    first = roll(take_the_field(table, ada={"bennies": 0}), MISS)
    table.member("player", ["ada"]).refused(403, after(first, "reroll"), free=True)
    assert cause(table.refused(409, after(first, "reroll"))) == "cannot-pay"
    free = table.post(after(first, "reroll"), free=True, dice=HIT)
    assert free["summary"] == "Ada gets a free reroll of Shooting (success, 5 against 4)."
    table.post("/adjustments", target="ada", track="bennies", to=2, reason="Luck")
    assert table.rule(free["number"], "replay")["changes"] == []
    assert [event["type"] for event in now(table, free)["events"]] == ["TraitRerolled"]


@pytest.mark.parametrize("throw", [roll, attack])
def test_elan_adds_two_to_a_roll_bought_with_a_benny(either, throw):
    first = throw(take_the_field(either, ada={"edges": ["élan"]}), MISS)
    assert lines(first) == lines(either.post(after(first, "reroll"), free=True, dice=MISS)) == []
    for _ in range(2):
        again = either.post(after(first, "reroll"), dice=MISS)
        assert (result(again), lines(again)) == ((5, "success"), [(2, "Elan")])
    again = either.post(after(first, "reroll"), modifiers=[{"value": 2, "reason": "aim"}])
    either.rule(again["number"], "amend", modifiers=[{"value": 1, "reason": "aim"}])
    assert lines(now(either, again)) == [(2, "Elan"), (1, "aim")]


@pytest.mark.parametrize(
    ("edges", "penalties"),
    [
        ([], [0, -1, -2, -3]),
        (["Nerves of Steel"], [0, 0, -1, -2]),
        (["Improved Nerves of Steel"], [0, 0, 0, -1]),
        (["Nerves of Steel", "Nerves of Steel (Imp)"], [0, 0, 0, -1]),
    ],
)
def test_nerves_of_steel_ignores_some_of_the_wound_penalty(either, edges, penalties):
    take_the_field(either, ada={"edges": edges})
    for penalty in penalties:
        assert [result(throw(either))[0] for throw in (roll, attack)] == [5 + penalty] * 2
        assert either.get("/odds", character="ada", trait="shooting")["modifier"] == penalty
        hit(either, "ada", 1)


def test_the_sheet_marks_the_edges_that_apply_by_themselves(table):
    applied = ["Tactician", "Quick", "Level Headed", "Elan", "Improved Nerves of Steel"]
    table.post("/characters", name="Ada", edges=["Marksman", *applied, "Own"])
    assert hero(table, "ada", "applied_edges") == applied


def test_a_ruling_gives_an_older_roll_no_edge_that_it_was_made_without(table):
    """Its GM gave Nerves of Steel and Elan by hand, and wrote `shaken` on the sheet."""
    sent = table.client.post("/api/v1/imports", content=BEFORE.read_bytes(), headers=table.headers)
    old = table.server.table(answered(sent, 201)["id"])
    entries = {entry["kind"]: entry for entry in old.items("/entries")}
    for kind in ("roll", "reroll", "soak"):
        ruling = old.rule(entries[kind]["number"], "amend")
        assert (ruling["changes"], ruling["affected"], ruling["reworked"]) == ([], [], [])
        assert now(old, entries[kind])["roll"] == entries[kind]["roll"]
    body = {"ruling": "amend", "reason": "No.", "modifiers": []}
    assert cause(old.refused(422, after(entries["reroll"], "rulings"), **body)) == "invalid"
    assert old.rule(entries["note"]["number"])["affected"] == []
    assert hero(old, "ada", "conditions", "applied_edges") == (
        ["shaken"],
        ["Nerves of Steel", "elan"],
    )
    new = roll(old)
    assert lines(new) == [(-2, "wounds"), (1, "Nerves of Steel")]
    assert lines(old.post(after(new, "reroll")))[-1] == (2, "Elan")
