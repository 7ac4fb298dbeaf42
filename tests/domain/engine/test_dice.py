"""The server's draws, which anyone can recompute, and faces from the table."""

import hashlib
import hmac

from tests.domain.patrol import CREW, enlist, muster, refusal, set_out

VIGOR = {"character": "harold", "trait": "vigor"}
FACES = [*map(str, range(2, 11)), *"JQKA"]


def recomputed(key, draw):
    message = f"{draw['salt']}:{draw['index']}".encode()
    mac = hmac.new(bytes.fromhex(key), message, hashlib.sha256)
    return int(mac.hexdigest(), 16) % draw["sides"] + 1


def test_every_draw_can_be_recomputed_from_the_revealed_key(table):
    muster(table)
    [promised] = table.items("/dice/keys")
    assert promised["key"] is None
    set_out(table, {"harold": "2C", "extras": "2S"})
    entries = [
        table.post("/missions/patrol/rolls", **VIGOR, opposed={"die": 8, "wild_card": True}),
        table.post("/missions/patrol/casualties", salt="соль"),
        *(table.post("/rolls", character="lucas", trait="notice", salt=str(n)) for n in range(12)),
    ]
    table.post("/dice/reveal")
    revealed, following = table.items("/dice/keys")
    assert hashlib.sha256(bytes.fromhex(revealed["key"])).hexdigest() == promised["commitment"]
    assert following["key"] is None
    draws = [draw for entry in entries for draw in entry["draws"]]
    assert [draw["index"] for draw in draws] == list(range(len(draws)))
    assert [draw["face"] for draw in draws] == [recomputed(revealed["key"], d) for d in draws]
    assert {draw["salt"] for draw in entries[1]["draws"]} == {"соль"}
    for entry in entries[2:]:
        dice = entry["roll"]["dice"]
        assert dice["trait"] + dice["wild"] == [draw["face"] for draw in entry["draws"]]
        for faces, sides in ((dice["trait"], 4), (dice["wild"], 6)):
            assert set(faces[:-1]) <= {sides}
            assert faces[-1] < sides
    assert any(len(entry["draws"]) > 2 for entry in entries[2:]), "no die aced: roll more"


def test_a_card_is_a_draw_among_those_left_in_a_full_deck(table):
    muster(table)
    deals = []
    for id in ("first", "second"):
        table.post("/missions", id=id, title="Go", heroes=[*CREW], extras=["escort"])
        deals.append(table.post(f"/missions/{id}/deal", salt="cut"))
    table.post("/dice/reveal")
    key = table.items("/dice/keys")[0]["key"]
    for deal in deals:
        deck = [face + suit for suit in "SHDC" for face in FACES] + ["RJ", "BJ"]
        assert [draw["sides"] for draw in deal["draws"]] == [54, 53, 52, 51]
        assert deal["cards"] == [deck.pop(recomputed(key, draw) - 1) for draw in deal["draws"]]


def test_a_game_night_reveals_the_key_and_the_next_counts_from_zero(table):
    enlist(table)
    table.post("/rolls", **VIGOR)
    table.post("/game-nights")
    old, new = table.items("/dice/keys")
    assert (bool(old["key"]), new["key"]) == (True, None)
    assert old["commitment"] != new["commitment"]
    draw = table.post("/rolls", **VIGOR)["draws"][0]
    assert (draw["key"], draw["index"]) == (new["number"], 0)


def test_the_server_rolls_only_the_needed_pools_that_the_table_does_not_give(table):
    enlist(table, traits={"vigor": "d8"})
    given = {"trait": [5], "wild": [2]}
    entry = table.post("/rolls", **VIGOR, dice=given | {"wounds": [3], "opponent": [9]})
    assert (entry["roll"]["dice"], entry["draws"]) == (given, [])
    entry = table.post("/rolls", **VIGOR, dice={"trait": [5]})
    assert {draw["sides"] for draw in entry["draws"]} == {6}


def test_impossible_faces_are_refused_by_pool_and_use_up_no_draw(table):
    enlist(table, traits={"vigor": "d8"})
    for pool, faces in (
        ("trait", [9]),
        ("trait", [0]),
        ("trait", [8]),
        ("trait", [8, 9]),
        ("trait", [3, 4]),
        ("trait", []),
        ("wild", [7]),
        ("wild", [6]),
        ("wounds", [4]),
    ):
        problem = table.refused(422, "/rolls", **VIGOR, dice={pool: faces})
        assert problem["type"].endswith(":impossible-dice")
        assert pool in problem["detail"]
    for dice in ({"luck": [3]}, {"trait": [2.5]}, {"trait": [True]}):
        table.refused(422, "/rolls", **VIGOR, dice=dice)
    assert table.post("/rolls", **VIGOR)["draws"][0]["index"] == 0


def test_players_enter_real_dice_only_where_the_campaign_lets_them(table):
    enlist(table)
    player, dice = table.member("player", ["harold"]), {"trait": [5], "wild": [2]}
    assert refusal(player, 403, "/rolls", **VIGOR, dice=dice) == "table-dice"
    assert player.post("/rolls", **VIGOR)["draws"]
    table.post("/settings", table_dice="everyone")
    assert player.post("/rolls", **VIGOR, dice=dice)["roll"]["total"] == 5
