"""What an erasure takes, what it leaves, and who may make one."""

import json
from pathlib import Path

import pytest

from domain.audit.verify import verify
from domain.engine.erasable import BLANK
from domain.erasures.copies import found_in
from domain.housekeeping import notes
from tests.domain.skirmish import HIT, MISS, fall_in
from tests.table import Server, answered, problem

FIXTURES = Path(__file__).parents[2] / "fixtures"
DUSK = [{"value": -1, "reason": "dusk"}]


def erase(seat, entry):
    return seat.post(f"/entries/{entry['number']}/erasure")


def again(seat, entry, **query):
    return seat.get(f"/entries/{entry['number']}", **query)


def reasons(entry):
    return [line["reason"] for line in entry["roll"]["modifiers"]]


def test_a_gap_says_who_erased_and_when_at_every_moment(table):
    dana = table.member("player", name="Dana")
    note = dana.post("/notes", text="12 Baker Street")
    before = table.request("GET", "/entries/2?at=2")
    erasure = erase(dana, note)
    assert (erasure["summary"], erasure["about"]) == ("The words of #2 are erased.", 2)
    gap = {"entry": 3, "actor": "Dana", "time": erasure["time"], "words": True, "name": False}
    for shown in (again(table, note), again(table, note, at=2)):
        assert (shown["summary"], shown["erasures"]) == (f"A note: “{BLANK}”.", [gap])
        assert (shown["hash"], shown["play"]) == (note["hash"], note["play"])
    cached = {"If-None-Match": before.headers["etag"]}
    assert table.request("GET", "/entries/2?at=2", headers=cached).status_code == 200


def test_only_the_gm_or_its_author_erases_an_entry_and_only_once(table):
    dana, eli, viewer = table.member("player"), table.member("player"), table.member("viewer")
    path = f"/entries/{dana.post('/notes', text='Sand')['number']}/erasure"
    for seat in (eli, viewer):
        seat.refused(403, path)
        seat.refused(403, path + "?preview=true")
    table.request("PATCH", f"/members/{dana.member_id}", json={"role": "viewer"})
    problem(table.client.post(table.url + path, params={"token": dana.token}), 403)
    number = dana.post(path)["number"]
    assert table.refused(409, path)["type"].endswith("nothing-to-erase")
    table.refused(409, "/entries/1/erasure")
    table.refused(404, "/entries/99/erasure")
    assert table.refused(409, f"/entries/{number}/rulings", ruling="undo")["type"].endswith(
        "upheld"
    )


def test_the_preview_tells_every_version_and_changes_nothing(table):
    fall_in(table)
    briefing = table.post("/missions", title="Meet Jane", heroes=["ada"], briefing="At her flat")
    table.post(f"/entries/{briefing['number']}/corrections", field="title", text="Meet J.")
    table.post("/missions/meet-jane/abort", reason="Rain")
    told = answered(table.request("POST", "/entries/6/erasure?preview=true"), 200)
    assert [(each["entry"], each["field"], each["text"]) for each in told["goes"]] == [
        (6, "title", "Meet Jane"), (6, "briefing", "At her flat"), (7, "text", "Meet J."),
    ]  # fmt: skip
    assert (told["entries"], told["warning"]) == ([6, 7, 8], "This cannot be undone.")
    assert "meet-jane" in " ".join(told["stays"])
    assert "Backups" in told["out_of_reach"][0]
    assert (table.head, table.get("/missions/meet-jane")["title"]) == (8, "Meet J.")
    erase(table, briefing)
    assert table.get("/entries/8")["summary"] == f"The mission “{BLANK}” is called off (Rain)."


def test_a_roll_keeps_its_dice_and_can_still_be_rerolled_and_ruled_on(table):
    fall_in(table)
    other = table.post("/rolls", character="bo", trait="shooting", dice=MISS, modifiers=DUSK)
    roll = table.post("/rolls", character="ada", trait="shooting", dice=MISS, modifiers=DUSK)
    erase(table, roll)
    assert again(table, roll)["roll"] == roll["roll"] | {
        "modifiers": [{**DUSK[0], "reason": BLANK, "kind": "own"}]
    }
    reroll = table.post(f"/entries/{roll['number']}/reroll", dice=HIT)
    assert (reasons(reroll), reasons(again(table, other))) == ([BLANK], ["dusk"])
    table.rule(roll["number"], "amend", modifiers=[{"value": 2, "reason": "aimed"}], cascade=True)
    assert again(table, roll)["roll"]["total"] == 5


def test_erasing_a_copy_leaves_the_words_that_another_entry_brought(table):
    fall_in(table)
    roll = table.post("/rolls", character="ada", trait="shooting", dice=MISS, modifiers=DUSK)
    own = [{"value": 1, "reason": "luck"}]
    reroll = table.post(f"/entries/{roll['number']}/reroll", dice=HIT, modifiers=own)
    erase(table, reroll)
    assert reasons(again(table, reroll)) == ["dusk", BLANK]


def test_erasing_an_amend_takes_only_the_reasons_that_came_with_it(table):
    fall_in(table)
    roll = table.post("/rolls", character="ada", trait="shooting", modifiers=DUSK, story="She aims")
    amend = table.rule(roll["number"], "amend", modifiers=[*DUSK, {"value": 1, "reason": "Jane"}])
    erase(table, amend)
    shown = again(table, roll)
    assert (reasons(shown), shown["events"][0]["story"]) == (["dusk", BLANK], "She aims")
    assert shown["rulings"][0]["reason"] == BLANK


def test_a_new_reason_alone_does_not_decide_a_reroll_again(table):
    fall_in(table)
    roll = table.post("/rolls", character="ada", trait="shooting", dice=MISS, modifiers=DUSK)
    table.post(f"/entries/{roll['number']}/reroll", dice=HIT)
    assert table.rule(roll["number"], "amend", modifiers=[{"value": -1}])["reworked"] == []


def previewed(seat, entry):
    return answered(seat.request("POST", f"/entries/{entry['number']}/erasure?preview=true"), 200)


def test_an_entry_that_only_repeats_words_points_to_where_they_were_typed(table):
    fall_in(table)
    roll = table.post("/rolls", character="ada", trait="shooting", dice=MISS, modifiers=DUSK)
    reroll = table.post(f"/entries/{roll['number']}/reroll", dice=HIT)
    briefing = table.post("/missions", title="Meet Jane", heroes=["ada"])
    ending = table.post("/missions/meet-jane/abort", reason="Rain")
    refusal = table.refused(409, f"/entries/{reroll['number']}/erasure")
    assert f"typed in #{roll['number']}." in refusal["detail"]
    assert previewed(table, ending)["elsewhere"] == [briefing["number"]]
    correction = table.post(f"/entries/{ending['number']}/corrections", field="reason", text="Fog")
    assert previewed(table, correction)["elsewhere"] == [ending["number"]]


def test_the_other_biographies_are_pointed_to_and_nobody_erases_anothers_by_typing_it(table):
    def write(seat, biography):
        return seat.post("/characters/ada/changes", biography=biography)

    table.post("/characters", name="Ada", biography="A spy")
    dana = table.member("player", ["ada"])
    slip, retyped = write(dana, "12 Baker Street"), write(dana, "A spy")
    assert previewed(dana, slip)["elsewhere"] == [2, retyped["number"]]
    assert "typed in #2." in dana.refused(409, f"/entries/{retyped['number']}/erasure")["detail"]
    dana.post(f"/members/{dana.member_id}/erasure", words=True)
    assert "Baker" not in json.dumps(table.items("/entries"))
    assert table.get("/characters/ada", at=2)["biography"] == "A spy"


def test_erasing_a_correction_of_a_revealed_secret_leaves_the_secret(table):
    table.post("/secrets", note={"text": "The guide is a spy"})
    table.post("/entries/2/reveal")
    erase(table, table.post("/entries/3/corrections", field="text", text="Jane is a spy"))
    assert [shown["erased"] for shown in table.items("/secrets")] == [False]
    report = verify(table.request("GET", "/export").content.splitlines)
    assert (report.revealed, report.erased_secrets) == (1, 0)


def test_erased_words_can_be_corrected_and_erased_again(table):
    note = table.post("/notes", text="12 Baker Street")
    erase(table, note)
    table.post("/entries/2/corrections", field="text", text="The well is dry")
    assert [each["number"] for each in table.items("/entries", q="well")] == [2, 4]
    erase(table, note)
    assert [gap["entry"] for gap in again(table, note)["erasures"]] == [3, 5]
    assert table.items("/entries", q="well") == []


def test_a_sealed_secret_goes_whole_and_no_import_brings_it_back(any_table):
    table = any_table
    seal = table.post("/secrets", note={"text": "The guide is a spy"})
    export = table.request("GET", "/export?secrets=true").content
    erase(table, seal)
    [shown] = table.items("/secrets")
    assert (shown["erased"], shown["content"], shown["summary"]) == (True, None, None)
    assert "erased in #3" in table.refused(409, "/entries/2/reveal")["detail"]
    problem(table.client.post("/api/v1/imports", content=export, headers=table.headers), 409)
    assert b"spy" not in table.request("GET", "/export?secrets=true").content


def test_a_copy_that_is_kept_by_a_search_is_told_to_drop_the_entry(table):
    note = table.post("/notes", text="12 Baker Street")
    table.post("/notes", text="Sand")
    mark = table.get("/entries", q="baker", changed_since=0)["mark"]
    erase(table, note)
    assert table.get("/entries", q="baker", changed_since=mark)["left"] == [2]
    assert [row["number"] for row in table.items("/entries", changed_since=mark)] == [2, 4]


@pytest.mark.parametrize("words", [False, True])
def test_a_member_has_themselves_forgotten(table, words):
    dana, eli = table.member("player", name="Dana"), table.member("player", name="Eli")
    note = dana.post("/notes", text="Sand")
    table.request("PATCH", f"/members/{dana.member_id}", json={"name": "Dana Levi"})
    dana.post(f"/entries/{eli.post('/notes', text='Wind')['number']}/disputes", reason="No wind")
    path = f"/members/{dana.member_id}/erasure"
    eli.refused(403, path)
    told = answered(dana.request("POST", path + "?preview=true", json={"words": words}), 200)
    assert (told["signed"], told["entries"]) == (2, [2, 4] * words)

    assert dana.post(path, words=words)["actor"] == BLANK
    said = json.dumps(
        [table.items(p) for p in ("/entries", "/members")] + [table.get("/dice/stats")]
    )
    assert ("Dana" in said, "Sand" in said, "No wind" in said) == (False, not words, not words)
    assert [(gap["name"], gap["words"]) for gap in again(table, note)["erasures"]] == [
        (True, words)
    ]
    assert table.get("/entries/3")["summary"] == "A note: “Wind”."
    assert dana.post("/rolls", expression="d6")["actor"] == BLANK
    dana.refused(409, path, words=words)


def test_one_who_was_removed_or_made_no_entry_is_forgotten_too(table):
    dana = table.member("player", name="Dana")
    table.request("DELETE", f"/members/{dana.member_id}")
    table.post(f"/members/{dana.member_id}/erasure")
    assert table.server.diary.members.former(table.id) == {dana.member_id: BLANK}
    assert table.items("/members") == []
    table.refused(404, "/members/nobody/erasure")


def test_a_command_that_is_on_its_way_does_not_sign_the_forgotten_name(table):
    dana, diary = table.member("player", name="Dana"), table.server.diary
    actor, view = diary.admit(dana.token, table.id)
    table.post(f"/members/{dana.member_id}/erasure")
    assert (
        diary.submit(view, actor, notes.write_note, notes.WriteNote(text="Hi")).header["actor"]
        == BLANK
    )


@pytest.mark.parametrize("name", ["every-event", "secrets", "combat", "by-post"])
def test_an_export_of_format_1_is_erased_entry_by_entry_and_moves_on(table, name, tmp_path):
    def imported(server, export):
        sent = server.client.post("/api/v1/imports", content=export, headers=table.headers)
        return server.table(answered(sent, 201)["id"])

    old = imported(table.server, (FIXTURES / f"format-1-{name}.jsonl").read_bytes())
    diary, head = table.server.diary, old.head
    tracks = old.items("/changes")
    erased = [old.request("POST", f"/entries/{n}/erasure").status_code for n in range(1, head + 1)]
    assert set(erased) == {201, 409}
    view = diary.open(old.id)
    assert [found for entry in view.written() for found in found_in(*entry)] == []
    assert view.state == view.replay()
    with Server(f"sqlite:///{tmp_path / 'elsewhere'}") as elsewhere:
        moved = imported(elsewhere, old.request("GET", "/export?secrets=true").content)
        assert moved.items("/entries", at=old.head) == old.items("/entries")
        assert [c["after"] for c in moved.items("/changes")] == [c["after"] for c in tracks]
