"""Mending words: who may, what then reads otherwise, and what stays as it was written."""

import pytest

DEED = {"trait": [8, 8, 2], "wild": [1]}


def correct(table, number, field, text):
    return table.post(f"/entries/{number}/corrections", field=field, text=text)


@pytest.fixture
def raid(any_table):
    """Gives the table, and the entries of the briefing, the turn and the medal."""
    post = any_table.post
    post("/characters", name="Ada", traits={"shooting": "d8"})
    briefing = post("/missions", id="raid", title="The pas", heroes=["ada"], briefing="Go est.")
    post("/missions/raid/deal", cards=["2C"])
    post("/missions/raid/assignment", cards={"ada": "2C"})
    turn = post("/missions/raid/rolls", character="ada", trait="shooting", dice=DEED, story="Bnag.")
    post("/missions/raid/conclusion")
    medal = post("/awards", character="ada", medal="MM", mission="raid", citation="Very brav.")
    return any_table, briefing["number"], turn["number"], medal["number"]


def test_a_citation_is_mended_and_nothing_else_changes(raid):
    table, _, _, medal = raid
    before, export = table.get(f"/entries/{medal}"), table.request("GET", "/export").content
    sheet = table.get("/characters/ada")
    made = correct(table, medal, "citation", "Very brave.")
    assert (made["kind"], made["about"], made["mission"]) == ("correction", medal, "raid")

    table.restart()
    now = table.get(f"/entries/{medal}")
    assert now["events"][0]["citation"] == "Very brave."
    assert now["corrections"] == [
        {
            "entry": made["number"], "field": "citation", "before": "Very brav.",
            "text": "Very brave.", "actor": "Admin", "time": made["time"], "award": None,
        }
    ]  # fmt: skip
    assert now | {"events": before["events"], "corrections": []} == before
    assert table.get("/characters/ada") == sheet
    assert [award["citation"] for award in table.items("/awards")] == ["Very brave."]
    assert table.get(f"/entries/{medal}", at=medal) == before
    written = export.splitlines()[medal - 1]
    assert b"Very brav." in written
    assert written in table.request("GET", "/export").content.splitlines()


def test_a_correction_outlasts_a_replay_and_can_be_undone_after_it(raid):
    table, _, turn, _ = raid

    def story():
        return table.get("/missions/raid")["turns"][0]["story"]

    first = correct(table, turn, "story", "Bang.")["number"]
    second = correct(table, turn, "story", "Bang!")["number"]
    assert table.rule(turn, "replay", dice=DEED)["falls"] == []
    assert story() == "Bang!"
    earlier = [each["before"] for each in table.get(f"/entries/{turn}")["corrections"]]
    assert earlier == ["Bnag.", "Bang."]
    table.rule(second)
    assert story() == "Bang."
    undone = table.rule(first)["number"]
    assert story() == "Bnag."
    table.rule(undone)
    assert story() == "Bang."


def test_a_correction_waits_for_an_entry_that_is_struck(table):
    note = table.post("/notes", text="Teh well")["number"]
    correct(table, note, "text", "The well")
    struck = table.rule(note)
    assert struck["falls"] == []
    refusal = table.refused(409, f"/entries/{note}/corrections", field="text", text="A well")
    assert refusal["type"].endswith(":entry-struck")
    table.rule(struck["number"])
    assert table.get(f"/entries/{note}")["summary"] == "A note: “The well”."


def test_a_title_is_mended_wherever_it_is_shown(raid):
    table, briefing, turn, _ = raid
    correct(table, briefing, "title", "Force the pass")
    correct(table, briefing, "briefing", "Go east.")
    mission = table.get("/missions/raid")
    assert (mission["title"], mission["briefing"]) == ("Force the pass", "Go east.")
    assert table.items("/totals/missions")[0]["title"] == "Force the pass"
    assert "“Force the pass” ends" in table.get(f"/entries/{turn + 1}")["summary"]

    fight = table.post("/engagements", id="wadi", title="Wdai")["number"]
    correct(table, fight, "title", "The wadi")
    assert table.get("")["engagement"]["title"] == "The wadi"
    assert "The wadi" in table.refused(409, "/engagements", title="Another")["detail"]
    for path in ("", "/diary", "/book", "/engagements/wadi", "/missions/raid"):
        page = table.client.get(f"/c/{table.id}{path}", headers=table.headers).text
        shown = page.replace("Wdai\u2069</p>", "").replace("Wdai</p>", "")  # The earlier words.
        assert "Wdai" not in shown, path
    assert "“The wadi” ends" in table.post("/engagements/wadi/conclusion")["summary"]
    assert table.get("/engagements/wadi")["title"] == "The wadi"


def test_reasons_questions_and_a_nights_date_are_mended(table):
    table.post("/characters", name="Ada")
    night = table.post("/game-nights")["number"]
    move = table.post("/moves", move="assess", character="ada", question="Were?")["number"]
    dispute = table.post(f"/entries/{move}/disputes", reason="Rong")["number"]
    ruling = table.rule(move, "uphold", reason="Rite")["number"]
    correct(table, night, "date_in_game", "1 May 1916")
    correct(table, move, "question", "Where?")
    correct(table, dispute, "reason", "Wrong")
    correct(table, ruling, "reason", "Right")
    shown = table.get(f"/entries/{move}")
    assert "“Where?”" in shown["summary"]
    assert (shown["disputes"][0]["reason"], shown["rulings"][0]["reason"]) == ("Wrong", "Right")
    assert table.get(f"/entries/{ruling}")["reason"] == "Right"
    assert table.items("/game-nights")[1]["date_in_game"] == "1 May 1916"


def test_only_the_gm_or_the_writer_corrects(table):
    dana, noa = table.member("player", name="Dana"), table.member("player", name="Noa")
    hers, admins = (seat.post("/notes", text="One")["number"] for seat in (dana, table))
    assert table.get(f"/entries/{hers}")["member"] == dana.member_id
    for seat, number in ((noa, hers), (dana, admins), (table.member("viewer"), hers)):
        seat.refused(403, f"/entries/{number}/corrections", field="text", text="Two")
    correct(dana, hers, "text", "Two")
    correct(table.member("gm"), hers, "text", "Three")
    assert [c["actor"] for c in table.get(f"/entries/{hers}")["corrections"]] == ["Dana", "Gm"]


def test_what_cannot_be_corrected_is_refused_with_the_way_on(raid):
    table, briefing, turn, _ = raid
    made = correct(table, turn, "story", "Bang.")["number"]
    for status, number, field, text, said in (
        (422, turn, "citation", "x", "Choose from: story"),
        (422, turn, "outcome", "raise", "field"),
        (422, turn - 1, "text", "x", "no words"),
        (422, turn + 1, "title", "x", "no words"),
        (422, made, "text", "x", f"Correct #{turn} again"),
        (422, briefing, "title", "Two\nlines", "one line"),
        (422, briefing, "title", "x" * 301, "300"),
        (422, turn, "story", " ", "text"),
        (409, turn, "story", "Bang.", "Change them"),
        (404, 999, "text", "x", "no entry"),
    ):
        refusal = table.refused(status, f"/entries/{number}/corrections", field=field, text=text)
        assert said in refusal["detail"], refusal
