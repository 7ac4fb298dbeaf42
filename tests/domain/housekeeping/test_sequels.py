"""A sequel, and what its veterans bring."""

import pytest

from domain.audit.verify import verify
from tests.domain.skirmish import HIT, fall_in
from tests.past_play import muster
from tests.table import Table, answered, problem

STAR = {"character": "malone", "medal": "Silver Star", "citation": "He held the bridge."}
OWN_PAGE = {"X-Wardiary-Page": "1"}


def sequel_of(table, **body):
    return table.another(name="Korea", sequel_of=table.id, **body)


def delete(table):
    table.post("/closing")
    assert table.request("DELETE", "", params={"name": table.get("")["name"]}).status_code == 204


def record(table, hero):
    found = table.get(f"/characters/{hero}/record")
    return (
        [(row["kind"], row["id"], row["title"], row["verdict"]) for row in found["missions"]],
        [
            (a["medal"], a["rank"], a["citation"], a["mission"] or a["occasion"])
            for a in found["awards"]
        ],
    )


@pytest.fixture
def war(any_table):
    table = muster(any_table)
    table.post("/settings", edition="adventure", table_dice="everyone", turn_order="free")
    table.post(
        "/past-missions",
        title="Carentan",
        heroes=["malone", "russo"],
        fallen=["russo"],
        played_on="2020-03-14",
        awards=[STAR],
    )
    table.post("/game-nights", date_in_game="May 1945")
    table.post("/missions", id="elbe", title="The Elbe", heroes=["malone"], briefing="Cross it.")
    table.post("/missions/elbe/deal", cards=["2S"])
    table.post("/missions/elbe/assignment", cards={"malone": "2S"})
    table.post(
        "/missions/elbe/rolls",
        character="malone",
        trait="vigor",
        story="He swims.",
        dice={"trait": [6, 6, 5], "wild": [1]},
    )
    table.post("/missions/elbe/conclusion")
    table.post("/awards", character="malone", promotion=True, mission="elbe")
    table.post("/awards", character="malone", medal="Bronze Star", citation="For it all.")
    return table


def test_veterans_keep_their_sheets_record_medals_and_citations(war):
    rifle = {"name": "Garand", "damage": "2d8"}
    war.post(
        "/characters/malone/changes",
        biography="Boston",
        weapons=[rifle],
        armor=2,
        bonds={"doyle": 1, "russo": 2},
        injuries=["A limp"],
    )
    sequel = sequel_of(war)
    was, now = war.get(""), sequel.get("")
    settings = ("army", "edition", "table_dice", "turn_order")
    assert [now[name] for name in (*settings, "sequel_of")] == [*map(was.get, settings), war.id]
    assert [hero["id"] for hero in sequel.items("/characters")] == ["malone", "doyle"]
    sheet = war.get("/characters/malone") | {"bonds": {"doyle": 1}}
    assert sequel.get("/characters/malone") == sheet
    (missions, awards), kept = record(war, "malone"), record(sequel, "malone")
    assert (kept[0], sorted(kept[1], key=str)) == (missions, sorted(awards, key=str))
    elbe = sequel.get("/missions/elbe")
    assert (elbe["story"], elbe["date_in_game"]) == ("Cross it.\n\nHe swims.", "May 1945")
    assert [row["missions"] for row in sequel.items("/totals/characters")] == [2, 0]
    assert verify(sequel.request("GET", "/export").content.splitlines).entries == now["head"]
    assert record(sequel_of(sequel), "malone") == kept


def test_a_fight_stays_on_the_record_and_counts_as_no_mission(table):
    fall_in(table)
    table.post("/engagements", id="raid", title="The raid")
    table.post("/attacks", character="ada", target="officer", dice=HIT)
    table.post("/awards", character="ada", medal="MM", citation="Steady.", occasion="raid")
    sequel = sequel_of(table)
    assert record(sequel, "ada") == record(table, "ada")
    assert sequel.items("/missions") == sequel.items("/missions", changed_since=1) == []
    assert sequel.items("/totals/characters")[0]["missions"] == 0


def test_the_veterans_are_chosen_and_the_dead_may_be_among_them(war):
    assert sequel_of(war, characters=["russo"]).get("/missions/carentan")["fallen"] == ["russo"]
    assert sequel_of(war, characters=[]).head == 1
    for status, body in [
        (422, {"sequel_of": war.id, "characters": ["smith"]}),
        (422, {"characters": ["malone"]}),
        (422, {"sequel_of": war.id, "army": "soviet-ww2"}),
        (404, {"sequel_of": "siwa"}),
    ]:
        sent = war.client.post("/api/v1/campaigns", json={"name": "K", **body}, headers=war.headers)
        problem(sent, status)
    assert len(war.server.diary.campaigns()) == 3


def test_members_go_on_and_each_player_is_let_in_once(table):
    muster(table)
    dana, board = table.member("player", ["malone", "russo"], "Dana"), table.member("viewer")
    sequel = sequel_of(table)
    assert [(m["name"], m["role"], m["characters"]) for m in sequel.items("/members")] == [
        ("Dana", "player", ["malone"]), ("Viewer", "viewer", []),
    ]  # fmt: skip
    problem(Table(table.server, sequel.id, dana.token).request("GET", ""), 404)

    def go_on(seat):
        return table.client.post(
            f"/c/{table.id}/sequels/{sequel.id}", json={}, headers=seat.headers | OWN_PAGE
        )

    problem(go_on(board), 403)
    [token] = go_on(dana).cookies.values()
    assert Table(table.server, sequel.id, token).get("/me")["characters"] == ["malone"]
    problem(go_on(dana), 409)


@pytest.mark.parametrize("first", [0, 1])
def test_each_links_to_the_other_and_either_is_deleted_alone(war, first):
    both = [war, sequel_of(war)]
    kept = record(both[1], "malone")

    def links(table, other):
        return other.id in table.client.get(f"/c/{table.id}/log", headers=table.headers).text

    assert (links(*both), links(*both[::-1])) == (True, True)
    assert war.items("/sequels") == [{"id": both[1].id}]
    export = both[first].request("GET", "/export").content
    delete(gone := both.pop(first))
    assert not links(both[0], gone)
    assert first or record(both[0], "malone") == kept
    answered(war.client.post("/api/v1/imports", content=export, headers=war.headers), 201)
    assert (links(both[0], gone), links(gone, both[0])) == (True, True)


def test_an_erasures_preview_names_the_sequels_copies(war):
    sequel = sequel_of(war)
    copy = sequel.get("/missions/elbe")["entry"]
    turn = war.get("/missions/elbe")["turns"][0]["entry"]
    told = answered(war.request("POST", f"/entries/{turn}/erasure?preview=true"), 200)
    assert (
        told["out_of_reach"][-1]
        == f"The copies in the linked campaign “Korea”: #{copy}. Its GM can erase them."
    )


def test_a_mission_that_was_never_concluded_is_not_concluded_in_the_sequel(table):
    muster(table)
    table.post("/missions", id="ford", title="The ford", heroes=["malone"])
    table.post("/missions/ford/abort", reason="Fog.")
    table.post("/missions", id="hill", title="The hill", heroes=["doyle"])
    table.post("/characters/doyle/changes", status="dead")
    sequel = sequel_of(table, characters=["malone", "doyle"])
    for path in ("/missions", "/totals/missions"):
        assert [row["status"] for row in sequel.items(path)] == ["aborted", "aborted"]
    assert sequel.get("/characters/malone/record")["missions"][0]["status"] == "aborted"
    assert [row["fallen"] for row in sequel.items("/missions")] == [[], ["doyle"]]
    assert "reported as unfinished" in sequel.get("/entries/3")["summary"]
