"""The demo's missions and firefight, against what the rules say must come of them."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from api import demo
from api.http.addresses import CAMPAIGN
from store.application import Diary
from tests.api.route_list import ROUTES
from tests.table import ADMIN_TOKEN, Server, answered, bearer, problem


def play(table, *parts):
    for part in parts:
        for path, body in part:
            table.post(path.format(last=table.head), **body)


def turns(table, mission):
    played = table.get(f"/missions/{mission}")["turns"]
    return [(turn["character"], turn["card"], turn["outcome"]) for turn in played]


def wounds(table):
    sheets = table.items("/characters") + table.items("/vehicles")
    return {sheet["id"]: sheet["wounds"] for sheet in sheets}


UNREADABLE = {"/members", "/webhooks", "/export", "/odds", "/stream", "/metrics", "/book"}
UNREADABLE |= {"/drafts", "/sequels"}  # These are not in the log.


def everything(table, **params):
    """The answer of every read that names nothing, and of some that do."""
    reads = [r.path.removeprefix(CAMPAIGN) for r in ROUTES if r.method == "GET"]
    paths = [path for path in reads if not ("{" in path or "/api" in path)]
    paths += ["/characters/gunner/history", "/vehicles/car/history", "/missions/patrol"]
    book = table.request("GET", "/book", params=params).raise_for_status().text
    return {path: table.get(path, **params) for path in set(paths) - UNREADABLE} | {"/book": book}


def test_the_patrol_and_the_raid(any_table):
    table = any_table
    play(table, demo.ROSTER, demo.PATROL)
    assert turns(table, "patrol") == [
        ("harold", "QH", "success"),
        ("gunner", "9D", "failure"),
        ("lucas", "7S", "success"),
    ]
    assert table.get("/missions/patrol")["verdict"] == "success"
    assert wounds(table) == {"lucas": 0, "harold": 0, "gunner": 1, "car": 0}
    assert table.get("/units/escort")["extras"] == {"fit": 5, "out": 0, "wounded": 1, "dead": 0}
    after_patrol, head = everything(table), table.head

    play(table, demo.RAID)
    assert turns(table, "raid") == [
        ("lucas", "KS", "success"),
        ("harold", "5D", "failure"),
        ("gunner", "2C", "success"),
    ]
    assert wounds(table) == {"lucas": 0, "harold": 1, "gunner": 1, "car": 1}
    assert table.get("/vehicles/car")["status"] == "damaged"
    assert table.get("/characters/gunner")["medals"] == ["Military Medal"]
    [deed], [award] = table.items("/deeds"), table.items("/awards")
    assert (deed["character"], deed["mission"], deed["award"]) == ("gunner", "raid", award["entry"])
    assert award["basis"] == "deed"
    evidence = table.get(f"/awards/{award['entry']}")["evidence"]
    assert [entry["kind"] for entry in evidence] == ["deal", "assignment", "roll"]
    assert table.get(f"/entries/{deed['entry']}")["roll"]["total"] == 8 + 5 - 6 - 1

    present = everything(table)
    table.restart()
    assert everything(table) == present
    table.server.diary.rebuild(table.id)
    assert everything(table) == present
    assert everything(table, at=head) == after_patrol


def test_the_firefight_at_the_wells(table):
    table = table.server.table(demo.add_demo(table.server.diary).id)
    moves = table.get("/engagements/wells")["moves"]
    assert [(move["move"], move["total"], move["choices"]) for move in moves] == [
        ("contact", 8, ["initiative"]),
        ("help", 10, []),
        ("strike", 8, ["return_fire"]),
        ("rally", 11, []),
        ("bandage", 11, []),
    ]
    before = {"lucas": 0, "harold": 1, "gunner": 1, "car": 1}
    assert wounds(table) == before | {"bell": 0, "orderly": 0, "pryce": 1, "ames": 4}
    assert table.get("/units/raiders")["extras"]["wounded"] == 2
    assert table.get("/units/yeomanry")["morale"] == 0
    assert table.get("/characters/orderly")["supplies"] == 2


def test_nothing_is_added_to_an_unfinished_demo_that_a_table_has_played_in(table, monkeypatch):
    with monkeypatch.context() as unfinished:
        unfinished.setattr(demo, "SCRIPT", demo.ROSTER)
        table = table.server.table(demo.add_demo(table.server.diary).id)
    note = table.post("/notes", text="A note of the table's own.")
    assert demo.add_demo(table.server.diary).id == table.id
    assert table.head == note["number"]


def test_the_fight_at_the_mast_ends_in_a_capture_and_a_medal(table):
    table = table.server.table(demo.add_demo(table.server.diary).id)
    fight, rifat = table.get("/engagements/mast"), table.get("/characters/rifat")
    assert (fight["round"], rifat["wounds"], rifat["status"]) == (3, 4, "captured")
    assert table.get("/units/guard")["extras"]["fit"] == 2
    [overruled] = [attack for attack in fight["attacks"] if attack["character"] == "guard"]
    assert (overruled["outcome"], overruled["damage"]) == ("failure", [])
    evidence = table.get(f"/awards/{table.items('/awards')[-1]['entry']}")["evidence"]
    assert [entry["roll"]["total"] for entry in evidence] == [2, 5, 7, 9, 15, 5, 15, 2]
    assert evidence[-1]["kind"] == "soak"


def test_it_opens_on_a_mission_in_play_and_most_of_its_dice_can_be_checked(table):
    table = table.server.table(demo.add_demo(table.server.diary).id)
    assert [(row["kind"], row["character"]) for row in table.get("/me")["waiting"]] == [
        ("turn", "harold")
    ]
    stats = table.get("/dice/stats")
    server, real = (
        sum(die["thrown"] for die in stats[each]["dice"]) for each in ("server", "table")
    )
    assert server > 10 * real > 0
    assert [key["status"] for key in table.items("/dice/keys")].count("open") == 1


def test_the_demo_is_added_once_by_servers_that_start_together(database_url):
    def start(_):
        with closing(Diary(database_url)) as diary:
            return demo.add_demo(diary).id

    with ThreadPoolExecutor(3) as servers:
        [id] = set(servers.map(start, range(3)))
    with Server(database_url) as server:
        table = server.table(id)
        table.rule(table.items("/awards")[0]["entry"])
        demo.add_demo(server.diary)
        assert server.diary.campaigns() == [id]
        assert table.head == len(demo.SCRIPT) + 2
        assert table.get("/characters/gunner")["medals"] == []


def test_a_start_that_was_cut_short_is_finished_by_the_next(sqlite_url):
    def interrupt(_campaign, head, _kind):
        if head == 9:
            raise KeyboardInterrupt

    with Server(sqlite_url) as server:
        server.diary.on_append.append(interrupt)
        with pytest.raises(KeyboardInterrupt):
            demo.add_demo(server.diary)
        server.restart()
        assert server.table(demo.add_demo(server.diary).id).head == len(demo.SCRIPT) + 1
        assert len(server.diary.campaigns()) == 1


def test_the_demo_moves_to_another_server_by_its_export(database_url, tmp_path):
    with Server(f"sqlite:///{tmp_path / 'home.sqlite'}") as home, Server(database_url) as away:
        table = home.table(demo.add_demo(home.diary).id)
        export = table.member("player").request("GET", "/export")
        assert export.headers["content-type"] == "application/x-ndjson"

        def upload(content, key):
            headers = bearer(ADMIN_TOKEN) | {"Idempotency-Key": key}
            return away.client.post("/api/v1/imports", content=content, headers=headers)

        problem(upload(export.content.replace(b"Harold", b"Gerald"), "forged"), 422)
        problem(upload(b"", "empty"), 422)
        assert away.diary.campaigns() == []

        imported = answered(upload(export.content, "first"), 201)
        assert (imported["id"], imported["head"]) == (table.id, table.head + 1)
        assert everything(away.table(table.id), at=table.head) == everything(table)
        assert answered(upload(export.content, "first"), 201) == imported
        problem(upload(export.content, "second"), 409)
