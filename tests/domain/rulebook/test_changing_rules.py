"""Rules that are renamed, retired and undone, and those whose names are alike."""

import pytest

from tests.domain.firefight import choices, verified
from tests.rulebooks import reasons

LONG = "Encounters in the Western Desert near Siwa oasis"


@pytest.fixture
def party(table):
    table.post("/characters", name="Ada", traits={"spirit": "d6"})
    return table


def plus(value):
    return [{"to": "traits", "value": value}]


def lines(table):
    return reasons(table.post("/rolls", character="ada", trait="spirit"))


def test_names_that_make_one_id_are_told_apart(party):
    for names in ([f"{LONG} by day"], [f"{LONG} by night"], ["☠", "⚔"]):
        party.post("/rulebook", stats=[{"name": name} for name in names])
    assert sum(not stat["built_in"] for stat in party.get("/rulebook")["stats"]) == 4
    options = [{"name": f"{LONG} {side}"} for side in ("left", "right")]
    extras = {"name": "Extras", "on": "campaign"}
    party.post(
        "/rulebook", moves=[{"id": "m", "outcomes": [{"options": options}]}], tracks=[extras]
    )
    assert len(party.post("/moves", move="m", character="ada")["options"]) == 2
    party.post("/adjustments", track="Extras", by=1)
    verified(party)


def test_a_rule_with_a_built_in_name_takes_its_place(party):
    party.post(
        "/rulebook",
        conditions=[{"name": "Shaken", "bonuses": plus(-1)}],
        moves=[{"name": "Assess", "outcomes": [{"text": "Mine"}]}],
    )
    party.post("/characters/ada/changes", conditions=["shaken"])
    assert (party.get("/characters/ada")["conditions"], lines(party)) == (
        ["shaken"],
        [("Shaken", -1)],
    )
    assert "Mine" in party.post("/moves", move="Assess", character="ada")["summary"]


def test_a_renamed_rule_stays_with_those_who_hold_it(party):
    def call_them(condition, edge):
        conditions = [{"id": "afraid", "name": condition, "bonuses": plus(-1)}]
        party.post(
            "/rulebook",
            conditions=conditions,
            edges=[{"id": "e", "name": edge, "bonuses": plus(2)}],
        )

    call_them("Afraid", "Brave")
    party.post("/characters/ada/changes", conditions=["Afraid"], edges=["Brave"])
    call_them("Uneasy", "Bold")
    party.post("/rulebook", conditions=[{"name": "Afraid", "bonuses": plus(-4)}])
    party.restart()
    assert lines(party) == lines(party.another(sequel_of=party.id)) == [("Uneasy", -1), ("Bold", 2)]


def test_a_track_never_reads_beyond_its_ends(party):
    party.post("/rulebook", tracks=[{"id": "s"}])
    party.post("/adjustments", target="ada", track="s", to=9)
    party.post("/rulebook", tracks=[{"id": "s", "retired": True}])
    narrowed = party.post("/rulebook", tracks=[{"id": "s", "max": 4}])
    assert party.get("/characters/ada")["tracks"] == {"s": 4}
    party.rule(narrowed["number"])
    party.post("/rulebook", tracks=[{"id": "s"}])
    undone = party.rule(party.post("/rulebook", tracks=[{"id": "s", "max": 3}])["number"])
    party.post("/adjustments", target="ada", track="s", by=9)
    party.rule(undone["number"])
    party.post("/adjustments", target="ada", track="s", by=-1)
    assert party.get("/characters/ada")["tracks"] == {"s": 2}


def test_a_move_falls_with_its_stat_and_a_retirement_with_the_change_that_allowed_it(party):
    stat = party.post("/rulebook", stats=[{"id": "guts"}])
    made = party.post("/moves", move="act", character="ada", stat="guts")
    assert party.rule(stat["number"], cascade=True)["falls"] == [made["number"]]

    moving = [{"id": "m", "outcomes": [{"effects": [{"track": "s", "by": 1}]}]}]
    party.post("/rulebook", tracks=[{"id": "s"}], moves=moving)
    change = party.post("/rulebook", moves=[{"id": "m", "outcomes": [{"text": "No more."}]}])
    retirement = party.post("/rulebook", tracks=[{"id": "s", "retired": True}])
    assert party.rule(change["number"], cascade=True)["falls"] == [retirement["number"]]
    verified(party.another(sequel_of=party.id))
    verified(party)


def test_a_roll_whose_bonus_is_undone_is_affected(party):
    party.post("/characters/ada/changes", conditions=["brave"])
    defined = party.post("/rulebook", conditions=[{"id": "brave", "bonuses": plus(2)}])
    assert lines(party) == [("brave", 2)]
    assert [each["entry"] for each in party.preview(defined["number"])["affected"]] == [party.head]


def test_options_that_want_the_same_last_thing(party):
    party.post("/units", name="Section", extras=3, tags=["Lewis gun"])
    player = party.member("player", ["ada"])

    def offering(effect):
        options = [{"id": id, "effects": [effect]} for id in "ab"]
        move = {"id": "m", "targets": ["unit"], "outcomes": [{"picks": 2, "options": options}]}
        party.post("/rulebook", moves=[move], tracks=[{"id": "pool", "on": "campaign", "start": 1}])
        return player.post("/moves", move="m", character="ada", target="section")

    made = offering({"track": "pool", "by": -1})
    assert made["picks"] == 1
    player.post(choices(made), choices=["b"])
    player.post(choices(offering({"rule": "lose_gear"})), choices=["a", "b"])
    assert party.get("/units/section")["tags"] == []


def test_dice_that_grow_too_long_when_they_are_written_out_are_refused(table):
    rule = {"id": "t", "dice": "+".join(["d%"] * 20), "rows": [{"text": "Rain."}]}
    assert "too long" in table.refused(422, "/rulebook", tables=[rule])["detail"]


def test_a_change_that_an_end_cuts_short_says_so(party):
    party.post("/rulebook", tracks=[{"name": "Dread", "on": "campaign", "max": 10, "start": 6}])
    told = party.post("/adjustments", track="dread", by=9)["summary"]
    assert told == "Dread goes up by 9, but stops at 10."
