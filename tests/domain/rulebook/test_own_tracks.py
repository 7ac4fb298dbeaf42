"""A table's own tracks, tables, conditions and edges."""

import csv
import io

import pytest

from domain.audit.verify import verify
from tests.projections.play import set_out
from tests.rulebooks import HORROR, fright, haunt, reasons


@pytest.fixture
def house(table):
    return haunt(table)


def ada(table, field="tracks"):
    return table.get("/characters/ada")[field]


def changes(table):
    return [
        (c["target_name"], c["track"], c["before"], c["after"]) for c in table.items("/changes")
    ]


def test_a_row_has_text_and_effects_and_an_end_sets_off_its_own(any_table):
    house = haunt(any_table)
    assert fright(house, 20)["row_text"] == "You will never forget this."
    entry = fright(house, 15, modifiers=[{"value": 2, "reason": "A terror"}])
    assert entry["summary"] == (
        "Ada gets 17 on the table “Fright”: “You will never forget this”; Ada's Sanity goes down "
        "by 3, to its lower end; Ada is Haunted; Ada's Sanity is set to 3; Dread goes up by 1."
    )
    assert (ada(house), house.get("")["tracks"]) == ({"sanity": 3, "experience": 0}, {"dread": 2})
    assert changes(house) == [
        ("Siwa", "dread", 0, 1),
        ("Ada", "sanity", 6, 3),
        ("Siwa", "dread", 1, 2),
    ]
    listed = house.request("GET", "/characters?format=csv").content.decode("utf-8-sig")
    assert next(csv.DictReader(io.StringIO(listed)))["tracks"] == "sanity: 3; experience: 0"
    assert [row["kind"] for row in house.items("/rolls")] == ["table", "table"]
    house.rule(entry["number"], "amend", dice={"expression": [1]})
    assert (ada(house, "conditions"), changes(house)[-1]) == (["keyed_up"], ("Siwa", "dread", 2, 1))
    assert verify(house.request("GET", "/export").content.splitlines).entries == house.head


def test_a_table_by_cards(house):
    assert house.post("/tables/omens/rolls", cards=["Q♠"])["row_text"] == "Something follows."
    entry = house.post("/tables/omens/rolls")
    assert (len(entry["cards"]), entry["draws"][0]["sides"], "roll" in entry) == (1, 54, False)
    house.refused(
        409, f"/entries/{entry['number']}/rulings", ruling="amend", reason="No", cards=["RJ"]
    )
    house.rule(entry["number"], "replay", cards=["RJ"])
    assert house.get("")["tracks"] == {"dread": 0}
    house.post(
        "/rulebook",
        tables=[{"id": "c", "cards": True, "rows": [{"suits": list("SHDC"), "text": "x"}]}],
    )
    assert house.post("/tables/c/rolls")["draws"][0]["sides"] == 52
    house.post("/dice/reveal")
    assert verify(house.request("GET", "/export").content.splitlines).checked == 2


def test_effects_that_set_one_another_off_stop(house):
    def track(id, other):
        ends = [{"track": id, "to": 0}, {"track": other, "by": 1}]
        return {"id": id, "max": 1, "when_full": ends, "when_empty": [{"track": id, "by": 1}]}

    house.post("/rulebook", tracks=[track("a", "b"), track("b", "a")])
    assert len(house.post("/adjustments", target="ada", track="a", by=1)["events"]) < 12


def test_who_may_move_a_track_and_how_far(house):
    dana = house.member("player", ["ada"])
    dana.post("/adjustments", target="ada", track="Experience", by=2)
    dana.refused(409, "/adjustments", target="ada", track="experience", by=-3)
    dana.refused(403, "/adjustments", target="ada", track="sanity", by=-1)
    dana.refused(403, "/adjustments", track="dread", by=1)
    house.refused(422, "/adjustments", track="dread", to=11)
    house.refused(422, "/adjustments", track="sanity", by=1)
    assert (
        house.post("/adjustments", track="dread", by=12)["summary"]
        == "Dread goes up by 12, but stops at 10."
    )
    assert (ada(house)["experience"], house.get("")["tracks"]) == (2, {"dread": 10})


def test_a_track_that_is_redefined_stays_where_it_is_within_its_new_ends(house):
    sanity = {"id": "sanity", "name": "Sanity"}
    house.post("/rulebook", tracks=[sanity | {"max": 10, "start": 10}])
    house.post("/characters", name="Bo")
    assert [hero["tracks"]["sanity"] for hero in house.items("/characters")] == [6, 10]
    narrowed = house.post("/rulebook", tracks=[sanity | {"max": 8}])["number"]
    assert changes(house) == [("Bo", "sanity", 10, 8)]
    house.rule(narrowed)
    assert changes(house)[-1] == ("Bo", "sanity", 8, 10)


def test_a_late_ruling_can_keep_own_tracks(house):
    scare = fright(house, 20)["number"]
    house.post("/game-nights")
    told = [(c["field"], c["before"], c["after"]) for c in house.preview(scare)["changes"]]
    assert told == [("tracks.dread", 1, 0), ("tracks.sanity", 3, 6)]
    house.rule(scare, keep_tracks=True)
    house.restart()
    assert (ada(house)["sanity"], house.get("")["tracks"]) == (3, {"dread": 1})
    assert (
        "Sanity"
        in house.client.get(f"/c/{house.id}/entries/{house.head}", headers=house.headers).text
    )
    assert verify(house.request("GET", "/export").content.splitlines).entries == house.head


def test_conditions_and_edges_count_by_name_and_end_when_they_should(house):
    def roll(trait="spirit"):
        return reasons(house.post("/rolls", character="ada", trait=trait))

    house.post("/characters/ada/changes", conditions=["Keyed up", "FROZEN", "haunted"])
    house.post("/secrets", roll={"character": "ada", "trait": "spirit"})
    assert roll() == [("Keyed up", 2), ("Frozen", -1), ("Haunted", -2)]
    assert roll("shooting") == [("Frozen", -1)]
    house.post("/characters", name="Ghoul", side="enemy", traits={"fighting": "d6"})
    house.post("/engagements", id="crypt", title="The crypt")
    assert reasons(house.post("/attacks", character="ghoul", target="ada")) == [("Frozen", 2)]
    house.post("/engagements/crypt/conclusion")
    assert ada(house, "conditions") == ["haunted"]
    house.post("/game-nights")
    house.post("/characters/ada/changes", edges=["Thick skull"])
    hit = house.post("/hits", target="ada", wounds=1, reason="A fall")["number"]
    assert reasons(house.post(f"/entries/{hit}/soak")) == [("Thick skull", 2)]
    assert (ada(house, "conditions"), ada(house, "applied_edges")) == ([], ["Thick skull"])


def test_in_a_round_a_turns_condition_ends_at_the_next_deal_and_its_damage_still_has_the_bonus(
    house,
):
    bonuses = [{"to": "attacks", "value": 1}, {"to": "damage", "value": 3}]
    house.post("/rulebook", conditions=[{"name": "Rage", "ends": "turn", "bonuses": bonuses}])
    house.post("/characters/ada/changes", conditions=["rage"], traits={"fighting": "d6"})
    house.post("/units", name="Ghouls", side="enemy", extras=3)
    house.post("/engagements", id="crypt", title="The crypt")
    house.post("/engagements/crypt/rounds", fighters=["ada"], cards=["KS"])
    house.post("/rolls", character="ada", trait="spirit")
    attack = house.post(
        "/attacks", character="ada", target="ghouls", dice={"trait": [5], "wild": [2]}
    )
    assert (reasons(attack), ada(house, "conditions")) == ([("Rage", 1)], ["rage"])
    house.post("/engagements/crypt/rounds")
    assert ada(house, "conditions") == []
    assert reasons(house.post(f"/entries/{attack['number']}/damage")) == [("Rage", 3)]


def test_an_old_turn_is_amended_by_the_card_table_of_its_day(house):
    set_out(house, "raid", {"ada": "QH"})
    dice = {"trait": [4], "wild": [1]}
    turn = house.post("/missions/raid/rolls", character="ada", trait="spirit", dice=dice)["number"]
    house.post("/rulebook", mission_cards=[{"id": "queen", "modifier": -3}])
    house.rule(turn, "amend", dice={"wild": [2]})
    assert house.get(f"/entries/{turn}")["roll"]["outcome"] == "success"
    assert house.get("/odds", character="ada", trait="spirit", card="QS")["modifier"] == -3
    queen = next(card for card in house.get("/rulebook")["mission_cards"] if card["id"] == "Q")
    assert (queen["casualties"], queen["built_in"]) == (10, False)


def test_a_sequel_keeps_the_rulebook_and_its_veterans_tracks(house):
    fright(house, 20)
    house.post("/settings", rule_sets=["missions", "combat"])
    sequel = house.another(name="Again", sequel_of=house.id)
    assert sequel.get("/rulebook") == house.get("/rulebook")
    assert (ada(sequel), sequel.get("")["tracks"]) == (ada(house), {"dread": 0})
    assert sequel.get("")["rule_sets"] == ["missions", "combat"]


ROWS = {"dice": "d6", "rows": [{"text": "x"}]}


def doing(**effect):
    return {"moves": [{"name": "M", "outcomes": [{"effects": [effect]}]}]}


@pytest.mark.parametrize(
    ("body", "field", "words"),
    [
        ({"tracks": [{"name": "Wounds"}]}, "tracks[0].name", "built in"),
        ({"tracks": [{"name": "X", "min": 3, "max": 3}]}, "tracks[0].max", "upper end"),
        ({"tracks": [{"name": "X", "max": 3, "start": 4}]}, "tracks[0].start", "from 0 to 3"),
        ({"tracks": [{"id": "sanity", "on": "unit"}]}, "tracks[0].on", "stays on"),
        ({"tracks": [{"id": "a b"}]}, "tracks[0].id", "only letters"),
        ({"stats": [{"name": "A\nB"}]}, "stats[0].name", "one line"),
        ({"stats": [{}]}, "stats[0].name", "Give it a name"),
        ({"stats": [{"id": "a"}, {"id": "A"}]}, "stats[1].id", "twice"),
        ({"moves": [{"name": "M"}]}, "moves[0].outcomes", "needs an outcome"),
        ({"moves": [{"name": "M", "dice": "d6!"}]}, "moves[0].dice", "do not ace"),
        ({"moves": [{"name": "M", "outcomes": [{}, {}]}]}, "moves[0].outcomes[1].from", "higher"),
        ({"moves": [{"id": "m", "outcomes": [{"picks": 1}]}]},
         "moves[0].outcomes[0].picks", "fewer"),
        (doing(track="sanitty", by=1), "moves[0].outcomes[0].effects[0].track", "mean sanity?"),
        (doing(track="sanity"), "moves[0].outcomes[0].effects[0].by", "other than 0"),
        (doing(track="sanity", by=1, on="unit"), "moves[0].outcomes[0].effects[0].on", "not kept"),
        (doing(condition="frozn"), "moves[0].outcomes[0].effects[0].condition", "mean Frozen?"),
        (doing(condition="frozen", next_move=1), "moves[0].outcomes[0].effects[0]", "one thing"),
        (doing(rule="rally"), "moves[0].targets", "needs a unit"),
        ({"tables": [{"name": "T", **ROWS, "dice": "s8"}]}, "tables[0].dice", "plain dice"),
        ({"tables": [{"name": "T", **ROWS, "cards": True}]}, "tables[0].dice", "either"),
        (
            {"tables": [{"name": "T", "cards": True, "rows": [{"suits": ["S"], "text": "x"}]}]},
            "tables[0].rows",
            "No row is for the 2♥",
        ),
        ({"edges": [{"name": "E", "bonuses": [{"to": "attaks", "value": 1}]}]},
         "edges[0].bonuses[0].to", "attacks"),
        ({"edges": [{"name": "Quick"}]}, "edges[0].name", "built in"),
        ({"mission_cards": [{"id": "1", "modifier": 1}]}, "mission_cards[0].id", "not known"),
    ],
)  # fmt: skip
def test_a_slip_is_pointed_to(house, body, field, words):
    refusal = house.refused(422, "/rulebook", **body)
    assert (refusal["field"], words in refusal["detail"]) == (field, True), refusal


def test_what_is_in_use_is_not_retired_and_the_limits_hold(house):
    refusal = house.refused(409, "/rulebook", conditions=[{"id": "frozen", "retired": True}])
    assert "still used by “Fright”" in refusal["detail"]
    house.refused(409, "/rulebook", **HORROR)
    house.refused(409, "/rulebook", tracks=[{"name": "sanity"}])
    house.refused(409, "/rulebook", tracks=[{"id": f"t{n}"} for n in range(28)])
    house.refused(409, "/rulebook", edges=[{"id": f"e{n}"} for n in range(495)])
    house.refused(413, "/rulebook", edges=[{"id": f"e{n}", "text": "x" * 9000} for n in range(60)])


def test_a_tables_text_stays_text(house):
    text = "<b>{name}</b> %s *x* Luck"
    rows = [{"text": text, "effects": [{"condition": "c"}]}]
    bonuses = [{"to": "traits", "value": 1}]
    house.post(
        "/rulebook",
        tables=[{"id": "t", "name": text, "dice": "d6", "rows": rows}],
        conditions=[{"id": "c", "name": "Luck", "bonuses": bonuses}],
    )
    number = house.post("/tables/t/rolls", character="ada")["number"]
    rolled = house.post("/rolls", character="ada", trait="spirit")["number"]
    assert house.get(f"/entries/{number}", lang="ru")["summary"].count(text) == 2
    assert reasons(house.get(f"/entries/{rolled}", lang="ru")) == [("Luck", 1)]
    for path in ("/log", "/rulebook", "/book", "/rulebook/tables?of=t"):
        page = house.client.get(f"/c/{house.id}{path}", headers=house.headers).text
        assert ("&lt;b&gt;{name}" in page, "<b>{name}" in page) == (True, False), path
    assert "\\*x\\*" in house.request("GET", "/book").text
