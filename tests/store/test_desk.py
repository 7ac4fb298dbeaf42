"""Drafts: written, changed and thrown away with no entry, and played with one."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from domain.audit.verify import verify
from domain.base.refusals import Invalid
from domain.engine.entries import canonical
from store.admin.backup import back_up, restore
from tests.api.test_erased_is_gone import marks_in, stored
from tests.table import Server, answered, problem

ORC = {"name": "Orc", "side": "enemy", "wild_card": False, "biography": "Fears fire."}


def draft(seat, **body):
    return seat.post("/drafts", **body)["id"]


def play(seat, id, **body):
    return seat.post(f"/drafts/{id}/play", **body)


def notes(table):
    return [(d["about"], d["note"]["text"]) for d in table.items("/drafts") if d["note"]]


def page(seat, path):
    return seat.client.get(f"/c/{seat.id}{path}", headers=seat.headers).text


def test_a_draft_is_changed_and_thrown_away_with_no_entry_and_no_trace(any_table):
    table = any_table
    first, second = (draft(table, note={"text": text}) for text in ("Zq1x", "Sand"))
    put = table.request("PUT", f"/drafts/{first}", json={"note": {"text": "Zq2x"}, "revision": 1})
    assert answered(put, 200) == table.get(f"/drafts/{first}")
    late = table.request("PUT", f"/drafts/{first}", json={"note": {"text": "x"}, "revision": 1})
    assert problem(late, 409)["type"].endswith("draft-changed")
    table.restart()
    assert [(d["id"], d["note"]) for d in table.items("/drafts", limit=1)] == [
        (first, {"text": "Zq2x"}), (second, {"text": "Sand"}),
    ]  # fmt: skip
    assert table.request("DELETE", f"/drafts/{first}").status_code == 204
    problem(table.request("GET", f"/drafts/{first}"), 404)
    assert table.head == 1
    assert table.server.diary.database.flush()
    assert marks_in(stored(table.server.database_url)) == set()


def test_a_mission_is_checked_when_it_is_played_and_its_notes_follow_it(any_table):
    table = any_table
    raid = draft(table, mission={"title": "The raid", "heroes": ["ada"], "briefing": "At dawn."})
    draft(table, note={"text": "It is a trap."}, about=raid)
    assert table.refused(422, f"/drafts/{raid}/play")["type"].endswith("unknown-character")
    assert "cannot be played" in page(table, "/desk")
    table.post("/characters", name="Ada")
    table.refused(422, f"/drafts/{raid}/play", count=2)
    once = {"headers": {"Idempotency-Key": "k"}}
    first, again = (
        answered(table.request("POST", f"/drafts/{raid}/play", **once), 201) for _ in "12"
    )
    assert (first["kind"], again) == ("briefing", first)
    table.refused(404, f"/drafts/{raid}/play")
    assert notes(table) == [("the-raid", "It is a trap.")]
    assert "It is a trap." in page(table, "/missions/the-raid")
    assert "It is a trap." not in page(table.member("player"), "/missions/the-raid")


def test_an_enemy_comes_again_and_again_numbered_and_keeps_its_secret(table):
    orc = draft(table, character=ORC | {"id": "grunt"})
    assert (play(table, orc, count=3)["number"], play(table, orc)["number"]) == (2, 3)
    orcs = table.items("/characters", side="enemy")
    assert [(each["id"], each["name"]) for each in orcs] == [
        ("grunt", "Orc"), ("orc-2", "Orc 2"), ("orc-3", "Orc 3"), ("orc-4", "Orc 4"),
    ]  # fmt: skip
    export = table.request("GET", "/export").content
    assert (b"Fears" in export, verify(export.splitlines).entries) == (False, 3)
    table.request("DELETE", f"/drafts/{orc}")
    assert notes(table) == [("grunt", "Fears fire.")]
    assert "Fears fire." in page(table, "/characters/orc-4")
    table.rule(2)
    assert [each["id"] for each in table.items("/characters", side="enemy")] == ["orc-4"]


def test_units_and_vehicles_too_and_only_the_first_has_the_crew(table):
    table.post("/characters", name="Ada")
    play(table, draft(table, vehicle={"name": "Car", "crew": {"ada": "driver"}}), count=2)
    play(table, draft(table, unit={"name": "Raiders", "extras": 6}), count=2)
    assert [each["crew"] for each in table.items("/vehicles")] == [{"ada": "driver"}, {}]
    assert [each["name"] for each in table.items("/units")] == ["Raiders", "Raiders 2"]


def test_a_player_offers_a_hero_and_reaches_nothing_else(any_table):
    table = any_table
    dana, eli = table.member("player"), table.member("player")
    tag = dana.request("GET", "/drafts").headers["etag"]
    orc = draft(table, character=ORC)
    assert dana.request("GET", "/drafts").headers["etag"] == tag
    for body in ({"note": {"text": "Hi"}}, {"character": ORC}, {"unit": {"name": "Mine"}}):
        dana.refused(403, "/drafts", **body)
    ada = draft(dana, character={"name": "Ada", "biography": "Leeds"})
    assert ([d["id"] for d in dana.items("/drafts")], eli.items("/drafts")) == ([ada], [])
    for seat, id in ((dana, orc), (eli, ada)):
        for method in ("GET", "PUT", "DELETE"):
            body = {"character": {"name": "Mine"}} if method == "PUT" else None
            problem(seat.request(method, f"/drafts/{id}", json=body), 404)
    dana.refused(403, f"/drafts/{ada}/play")

    dana.request("PUT", f"/drafts/{ada}", json={"character": {"name": "Ada", "bennies": 99}})
    table.refused(409, f"/drafts/{ada}/play", revision=1)
    table.request("PUT", f"/drafts/{ada}", json={"character": {"name": "Ada"}})
    play(table, ada)
    assert (dana.get("/me")["characters"], dana.items("/drafts")) == (["ada"], [])


def test_a_forgotten_players_heroes_go_with_their_words(table):
    dana = table.member("player")
    draft(dana, character={"name": "Ada", "biography": "12 Baker Street"})
    dana.post(f"/members/{dana.member_id}/erasure", words=True)
    assert table.items("/drafts") == []


@pytest.mark.parametrize("how", ["forgotten", "erased"])
def test_an_accepted_heros_biography_is_the_players_to_erase(table, how):
    dana, eli = table.member("player"), table.member("player")
    number = play(table, draft(dana, character={"name": "Ada", "biography": "Baker St"}))["number"]
    eli.refused(403, f"/entries/{number}/erasure")
    if how == "forgotten":
        dana.post(f"/members/{dana.member_id}/erasure", words=True)
    else:
        dana.post(f"/entries/{number}/erasure")
    export = table.request("GET", "/export").content
    assert (b"Baker" in export, verify(export.splitlines).entries) == (False, 3)
    assert table.get(f"/entries/{number}")["actor"] == "Admin"


def test_a_hero_whom_the_gm_turns_into_an_enemy_is_no_longer_the_players(table):
    dana = table.member("player")
    ada = draft(dana, character={"name": "Ada"})
    answered(table.request("PUT", f"/drafts/{ada}", json={"character": ORC}), 200)
    play(table, ada)
    assert (dana.items("/drafts"), dana.get("/me")["characters"]) == ([], [])


def test_each_enemy_has_the_biography_that_it_was_brought_in_with(table):
    play(table, orc := draft(table, character=ORC))
    table.request("PUT", f"/drafts/{orc}", json={"character": ORC | {"biography": "Fears salt."}})
    play(table, orc)
    pages = [page(table, f"/characters/{id}") for id in ("orc", "orc-2")]
    assert [("fire." in each, "salt." in each) for each in pages] == [(True, False), (False, True)]


def test_the_notes_about_a_draft_that_was_never_played_are_thrown_away_with_it(table):
    draft(table, note={"text": "A trap."}, about=(orc := draft(table, character=ORC)))
    table.request("DELETE", f"/drafts/{orc}")
    assert table.items("/drafts") == []


def test_an_export_does_not_bring_back_what_has_left_the_desk(table):
    note = draft(table, note={"text": "Hi"})
    export = table.request("GET", "/export?secrets=true").content
    play(table, note)
    problem(table.client.post("/api/v1/imports", content=export, headers=table.headers), 409)
    assert table.items("/drafts") == []


def test_a_file_goes_to_the_desk_and_an_enemys_biography_to_the_notes(any_table):
    table, file = any_table, "Name,Side,Unit,Biography\nGraf,Enemy,Guard,Fears silver\nAda,,,Leeds"
    sent = {"content": file, "params": {"drafts": "true"}, "headers": {"Idempotency-Key": "k"}}
    first, again = (answered(table.request("POST", "/roster", **sent), 201) for _ in "12")
    assert (again, table.head, len(table.items("/drafts"))) == (first, 1, 2)
    assert first["drafts"][0]["character"] == {
        "name": "Graf",
        "side": "enemy",
        "biography": "Fears silver",
        "armor": 0,
        "bonuses": [],
        "ignores_wounds": 0,
        "weapons": [],
    }
    assert "Guard is not on the roster" in first["warnings"][0]
    assert "shows their biographies to the table: Ada." in first["warnings"][1]

    answered(table.request("POST", "/roster", content=file), 201)
    assert notes(table) == [("graf", "Fears silver")]
    assert "silver" not in json.dumps(table.items("/entries"))


def test_a_player_brings_a_hero_from_a_file_and_only_as_a_draft(table):
    dana, file = table.member("player"), {"content": "Name,Vigor\nAda,d8"}
    for query in ({}, {"preview": "true"}, {"drafts": "true", "side": "enemy"}):
        problem(dana.request("POST", "/roster", params=query, **file), 403)
    [ada] = answered(dana.request("POST", "/roster?drafts=true", **file), 201)["drafts"]
    assert (ada["member"], ada["character"]["traits"]) == (dana.member_id, {"vigor": "d8"})


def test_the_limits(table, monkeypatch):
    monkeypatch.setattr("domain.model.limits.MOST_DRAFTS", 12)
    dana = table.member("player")
    for seat, room in ((dana, 10), (table, 2)):
        for _ in range(room):
            draft(seat, character={"name": "Ada"})
        assert seat.refused(409, "/drafts", character={"name": "Ada"})["type"].endswith(
            "no-more-room"
        )
    long = [f"{n} {'Ш' * 90}" for n in range(200)]
    table.refused(413, "/drafts", character={"name": "Ada", "gear": long, "hindrances": long})
    sent = table.request("POST", "/roster?side=enemy", content="Name,Biography\nGraf,Silver")
    assert (problem(sent, 409)["type"].endswith("no-more-room"), table.head) == (True, 1)


def test_a_note_is_about_something_and_a_closed_desk_is_only_cleared(table):
    table.refused(422, "/drafts", note={"text": "Hi"}, about="nobody")
    table.refused(422, "/drafts", unit={"name": "U"}, about="nobody")
    orc = draft(table, character=ORC)
    table.post("/closing")
    table.refused(409, "/drafts", character=ORC), table.refused(409, f"/drafts/{orc}/play")
    assert table.request("DELETE", f"/drafts/{orc}").status_code == 204


def test_of_two_workers_that_play_one_draft_one_does(any_table):
    table = any_table
    with Server(table.server.database_url) as other, ThreadPoolExecutor(2) as pool:
        seats = table, other.table(table.id)
        ids = [
            id
            for some in pool.map(lambda s: [draft(s, note={"text": "Hi"}) for _ in range(8)], seats)
            for id in some
        ]
        for id in ids:
            answers = pool.map(
                lambda seat, id=id: seat.request("POST", f"/drafts/{id}/play"), seats
            )
            assert sorted(answer.status_code for answer in answers) == [201, 404]
    assert (table.head, table.items("/drafts")) == (17, [])


def test_drafts_are_in_a_backup_and_move_with_the_secrets(any_table, tmp_path):
    table = any_table
    play(table, draft(table, character=ORC))
    drafts = table.items("/drafts")
    plain, whole = (
        table.request("GET", "/export", params={"secrets": s}).content for s in (False, True)
    )
    back_up(table.server.database_url, tmp_path / "backup")
    restore(tmp_path / "backup", url := f"sqlite:///{tmp_path / 'restored'}")
    with Server(url) as restored:
        assert restored.table(table.id).items("/drafts") == drafts

    def bring(export):
        return table.client.post("/api/v1/imports", content=export, headers=table.headers)

    for exports in ([whole], [plain, whole]):
        table.post("/closing"), table.request("DELETE", "", params={"name": "Siwa"})
        assert [bring(export).status_code for export in exports] == [201] * len(exports)
        assert table.items("/drafts") == drafts
        draft(table, note={"text": "One more"})
    problem(bring(whole), 409)


@pytest.mark.parametrize("change", [{"body": {"name": ""}}, {"kind": "roll"}, {"draft": "x"}, None])
def test_an_export_with_a_draft_that_no_desk_would_take_or_without_one_is_refused(table, change):
    draft(table, character=ORC)
    first, line, last = table.request("GET", "/export?secrets=true").content.splitlines()
    lines = [first, *([canonical(json.loads(line) | change)] if change else []), last]
    with pytest.raises(Invalid):
        verify(lambda: lines)
