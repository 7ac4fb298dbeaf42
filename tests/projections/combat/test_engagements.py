"""Engagements' histories, and what the sheets show of a firefight."""

from projections.base.translator import ENGLISH
from projections.combat.engagements import debts as owed
from tests.projections.play import HEROIC, numbers, patrol, set_out, turn
from tests.table import problem

FULL, PARTIAL = [5, 5], [3, 4]


def move(table, name, hero, faces, **more):
    dice = {"move": faces, "damage": [1, 1, 1]}
    return table.post("/moves", move=name, character=hero, dice=dice, **more)["number"]


def engage(table, id="wells"):
    return table.post("/engagements", id=id, title=id.title())["number"]


def conclude(table, id="wells"):
    return table.post(f"/engagements/{id}/conclusion")["number"]


def choose(table, number, *choices):
    return table.post(f"/entries/{number}/choices", choices=list(choices))["number"]


def gathered(table, id="wells", **params):
    fight = table.get(f"/engagements/{id}", **params)
    return fight["status"], [move["entry"] for move in fight["moves"]]


def choices(table, **params):
    return [move["choices"] for move in table.get("/engagements/wells", **params)["moves"]]


def test_it_gathers_the_moves_made_while_it_is_open(party):
    move(party, "escape", "lucas", FULL)
    opening = engage(party)
    strike = move(party, "strike", "gunner", PARTIAL, target="a sniper")
    choice, closing = choose(party, strike, "ammo"), conclude(party)
    move(party, "escape", "lucas", FULL)
    assert party.member("viewer").get("/engagements/wells") == {
        "id": "wells",
        "title": "Wells",
        "status": "concluded",
        "entry": opening,
        "conclusion": closing,
        "round": 0,
        "order": [],
        "turn": None,
        "holding": [],
        "rounds": [],
        "attacks": [],
        "moves": [
            {
                "entry": strike,
                "character": "gunner",
                "move": "strike",
                "target": "a sniper",
                "outcome": "partial",
                "total": 7,
                "choices": ["ammo"],
                "summary": party.get(f"/entries/{strike}")["summary"],
            }
        ],
        "entries": [opening, strike, choice, closing],
    }
    assert (gathered(party, at=strike), choices(party, at=strike)) == (("open", [strike]), [[]])
    problem(party.request("GET", "/engagements/wells", params={"at": opening - 1}), 404)


def test_a_mission_that_ends_meanwhile_does_not_end_it(party):
    engage(party)
    patrol(party)
    escape = move(party, "escape", "lucas", FULL)
    assert gathered(party) == ("open", [escape])


def test_undoing_and_redoing_the_conclusion(party):
    engage(party)
    during, closing = move(party, "escape", "lucas", FULL), conclude(party)
    after = move(party, "escape", "harold", FULL)
    undo = party.rule(closing)["number"]
    assert gathered(party) == ("open", [during, after])
    party.rule(undo)
    assert gathered(party) == ("concluded", [during])
    assert gathered(party, at=undo) == ("open", [during, after])


def test_a_second_conclusion_takes_the_place_of_a_struck_one(party):
    engage(party)
    party.rule(conclude(party))
    escape, closing = move(party, "escape", "lucas", FULL), conclude(party)
    assert gathered(party) == ("concluded", [escape])
    assert party.get("/engagements/wells")["entries"][-1] == closing


def test_undoing_and_redoing_the_opening_leaves_the_moves_standing(party):
    opening = engage(party)
    escape, closing = move(party, "escape", "lucas", FULL), conclude(party)
    undo = party.rule(opening, cascade=True)
    assert undo["falls"] == [closing]
    assert party.items("/engagements") == []
    problem(party.request("GET", "/engagements/wells"), 404)
    party.rule(undo["number"])
    assert gathered(party) == ("concluded", [escape])


def test_reopening_one_fells_the_next_and_takes_over_its_moves(party):
    engage(party)
    closing, ridge = conclude(party), engage(party, "ridge")
    escape = move(party, "escape", "lucas", FULL)
    assert numbers(party, "/engagements", "id", limit=1) == ["wells", "ridge"]
    assert (gathered(party), gathered(party, "ridge")) == (("concluded", []), ("open", [escape]))
    assert party.rule(closing, cascade=True)["falls"] == [ridge]
    assert numbers(party, "/engagements", "id") == ["wells"]
    assert gathered(party) == ("open", [escape])


def test_moves_are_shown_as_the_rulings_have_left_them(party):
    engage(party)
    struck, amended = move(party, "escape", "lucas", FULL), move(party, "escape", "harold", FULL)
    conclude(party)
    party.rule(struck)
    party.rule(amended, "amend", modifiers=[{"value": -4}])
    [shown] = party.get("/engagements/wells")["moves"]
    assert (shown["entry"], shown["outcome"], shown["total"]) == (amended, "miss", 6)


def test_a_choice_made_after_the_fight_still_belongs_to_its_move(party):
    engage(party)
    move(party, "contact", "lucas", PARTIAL)
    strike = move(party, "strike", "gunner", PARTIAL)
    conclude(party)
    choose(party, move(party, "strike", "harold", PARTIAL), "spotted")
    choice = choose(party, strike, "ammo")
    assert choices(party) == [[], ["ammo"]]
    party.rule(choice)
    assert choices(party) == [[], []]


def test_a_sheet_shows_the_choices_that_wait(party):
    party.post("/adjustments", target="gunner", track="supplies", to=0, reason="Lost")
    strike = move(party, "strike", "gunner", PARTIAL)
    options = ["spotted", "pinned", "return_fire"]
    assert party.get("/characters/gunner")["pending"] == [
        {"entry": strike, "move": "strike", "picks": 1, "options": options}
    ]
    assert party.get("/characters/lucas")["pending"] == []
    choose(party, strike, "spotted")
    assert party.get("/characters/gunner")["pending"] == []


def test_a_sheet_shows_its_own_help_and_its_units(party):
    party.post("/characters/gunner/changes", unit="escort")
    move(party, "help", "lucas", FULL, stat="smart", target="gunner")
    move(party, "hinder", "harold", FULL, stat="smart", target="escort")
    helped = {"value": 1, "giver": "lucas", "target": "gunner"}
    hindered = {"value": -2, "giver": "harold", "target": "escort"}
    assert party.get("/characters/gunner")["aid"] == [helped, hindered]
    assert party.get("/units/escort")["aid"] == [hindered]
    move(party, "escape", "gunner", FULL)
    assert party.get("/characters/gunner")["aid"] == []


def test_the_campaign_shows_what_is_open(party):
    def unfinished():
        campaign = party.get("")
        return campaign["engagement"], campaign["missions"], campaign["deeds"]

    set_out(party, "raid", {"harold": "2C"})
    deed, opening = turn(party, "raid", "harold", HEROIC)["number"], engage(party)
    assert unfinished() == (
        {"id": "wells", "title": "Wells", "entry": opening},
        ["raid"],
        [{"entry": deed, "character": "harold", "mission": "raid"}],
    )
    conclude(party)
    party.post("/missions/raid/conclusion")
    party.post("/awards", character="harold", promotion=True, mission="raid")
    assert unfinished() == (None, [], [])


def test_a_sealed_note_pays_the_gms_debt_once_it_is_revealed(party):
    def debts():
        return [e["number"] for e in owed(party.server.diary.open(party.id), ENGLISH)]

    miss = move(party, "escape", "lucas", [1, 2])
    seal = party.post("/secrets", note={"text": "A sniper.", "because": miss})["number"]
    assert debts() == [miss]
    party.post(f"/entries/{seal}/reveal")
    assert debts() == []
