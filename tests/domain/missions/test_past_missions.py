"""Missions and awards from before the log."""

import re
from datetime import UTC, datetime, timedelta

import pytest

from domain.audit.verify import verify
from domain.engine.erasable import BLANK
from tests.past_play import muster
from tests.table import Server

STAR = {"character": "malone", "medal": "Silver Star", "citation": "He held the bridge."}


@pytest.fixture
def squad(table):
    return muster(table)


def report(table, title="Carentan", **body):
    return table.post("/past-missions", **{"title": title, "heroes": ["malone", "russo"], **body})


def medals(table):
    rows = table.items("/awards")
    return [(a["medal"] or a["rank"], a["basis"]) for a in rows if a["status"] != "struck"]


def test_it_is_one_entry_that_moves_no_track_and_the_dead_can_have_gone(squad):
    sheets = squad.items("/characters")
    entry = report(
        squad, verdict="partial", played_on="2025-03-14", date_in_game="12 June 1944",
        story="The causeway.", fallen=["russo"],
        awards=[STAR, {"character": "malone", "rank": "Cpl"}],
    )  # fmt: skip
    assert entry["summary"] == (
        "The mission “Carentan” is reported as a narrow success for Jack Malone and Sal Russo; Sal "
        "Russo fell there; Jack Malone was awarded the Silver Star; Jack Malone was given the rank "
        "of Corporal."
    )
    assert (entry["number"], squad.head, squad.get("")["missions"]) == (6, 6, [])
    assert (squad.items("/characters"), squad.items("/changes")) == (sheets, [])
    told = {"reported": True, "played_on": "2025-03-14", "date_in_game": "12 June 1944"}
    mission = squad.get("/missions/carentan")
    assert mission == mission | told | {"verdict": "partial", "fallen": ["russo"], "turns": []}
    [totals] = squad.items("/totals/missions")
    assert totals == totals | told | {"heroes": 2, "medals": 1, "status": "concluded"}
    assert [row["missions"] for row in squad.items("/totals/characters")] == [1, 1, 0]
    [fate] = squad.get("/characters/russo/record")["fate"]
    assert fate == fate | told | {"fate": "dead", "occasion": "carentan"}
    book = squad.request("GET", "/book").text
    assert "*Reported · 12 June 1944 · played on March 14, 2025*" in book
    assert "Private Sal Russo, in “Carentan”, as reported" in book


def test_an_old_award_fills_in_a_medal_and_only_a_second_adds_one(squad):
    first = report(squad, awards=[STAR])
    assert medals(squad) == [("Silver Star", "reported"), ("Purple Heart", "carried_over")]
    audit = squad.get(f"/awards/{first['number']}")
    assert (audit["citation"], audit["mission"]) == (STAR["citation"], "carentan")
    assert [each["number"] for each in audit["evidence"]] == [first["number"]]

    report(squad, "Mortain", awards=[STAR])
    assert squad.get("/characters/malone")["medals"].count("Silver Star") == 2
    squad.rule(first["number"])
    assert squad.get("/characters/malone")["medals"] == ["Silver Star", "Purple Heart"]
    assert medals(squad) == [("Silver Star", "reported"), ("Purple Heart", "carried_over")]


def test_an_old_award_can_stand_alone_or_name_its_mission_later(squad):
    mission = report(squad, played_on="2025-03-14")["number"]
    heart = squad.post("/awards", character="malone", medal="Purple Heart", played_on="2024-01-01")
    star = squad.post("/awards", **STAR, occasion="carentan")["number"]
    squad.post("/awards", character="malone", rank="Corporal", date_in_game="1943")
    squad.post("/awards", character="doyle", promotion=True, reported=True)
    assert [hero["rank"] for hero in squad.items("/characters")] == [
        "Sergeant",
        "Private",
        "Private",
    ]
    assert heart["summary"] == "Reported: Jack Malone was awarded the Purple Heart."
    audit = squad.get(f"/awards/{star}")
    assert audit["played_on"] == "2025-03-14"
    assert [each["number"] for each in audit["evidence"]] == [mission, star]
    assert squad.preview(mission)["falls"] == [star]
    squad.post("/missions", id="live", title="Live", heroes=["malone"])
    squad.refused(422, "/awards", **STAR, occasion="live", played_on="2025-01-01")


def test_they_stand_by_their_dates_on_every_page_of_every_list(squad):
    squad.post("/missions", id="live", title="Live", heroes=["malone"])
    report(squad, "c", played_on="2025-03-01", date_in_game="2 июля 1944", awards=[STAR])
    report(squad, "b", played_on="2025-03-01", date_in_game="June 1944")
    report(squad, "a", played_on="2024-12-31", awards=[STAR | {"medal": "Purple Heart"}])
    report(squad, "a2")  # It has no date, and so stays after the one that was entered before it.
    order = ["a", "a2", "b", "c", "live"]
    for path in ("/missions", "/totals/missions"):
        assert [row["id"] for row in squad.items(path, limit=1)] == order
    assert [row["id"] for row in squad.get("/characters/malone/record")["missions"]] == order
    assert [row["mission"] for row in squad.items("/awards", limit=1)] == ["a", "c"]
    book = squad.request("GET", "/book").text
    assert re.findall(r"^### (\w+)$", book, re.MULTILINE)[:5] == [*order[:4], "Live"]


def test_what_was_played_elsewhere_in_mid_campaign_stands_between_its_nights(sqlite_url):
    now = [datetime(2026, 1, 1, tzinfo=UTC)]
    with Server(sqlite_url, clock=lambda: now[0]) as server:
        table = muster(server.found())
        for id in ("first", "second"):
            table.post("/game-nights")
            table.post("/missions", id=id, title=id, heroes=["malone"])
            now[0] += timedelta(days=14)
        report(table, "away", played_on="2026-01-08")
        assert [row["id"] for row in table.items("/missions", limit=1)] == [
            "first",
            "away",
            "second",
        ]
        headings = re.findall(r"^## (.*)", table.request("GET", "/book").text, re.MULTILINE)
        assert headings[2:5] == ["Game night 1", "Played elsewhere", "Game night 2"]


def test_its_words_and_each_citation_are_corrected_and_erased(squad):
    number = report(squad, story="Jane", awards=[STAR, STAR | {"medal": "Purple Heart"}])["number"]
    path = f"/entries/{number}/corrections"
    squad.refused(422, path, field="citation", text="Shrapnel.")
    squad.post(path, field="citation", award=2, text="Shrapnel.")
    squad.post(path, field="title", text="The causeway")
    assert [a["citation"] for a in squad.items("/awards")] == [STAR["citation"], "Shrapnel."]
    assert squad.get(f"/entries/{number}")["corrections"][0]["before"] == STAR["citation"]
    assert squad.get(f"/awards/{number}", award=2)["medal"] == "Purple Heart"
    assert [entry["number"] for entry in squad.items("/entries", q="shrapnel")] == [number, 7]
    squad.post(f"/entries/{number}/erasure")
    assert [a["citation"] for a in squad.items("/awards")] == [BLANK, BLANK]
    assert verify(squad.request("GET", "/export").content.splitlines).entries == squad.head


def test_a_copy_is_told_to_drop_the_medals_that_are_no_longer_carried_over(squad):
    mark = squad.get("/awards", changed_since=0)["mark"]
    report(squad, awards=[STAR, STAR | {"medal": "Purple Heart"}])
    sent = [(a["entry"], a["status"]) for a in squad.items("/awards", changed_since=mark)]
    assert sent == [(3, "struck"), (3, "struck"), (6, "standing"), (6, "standing")]


@pytest.mark.parametrize(
    ("status", "body"),
    [
        (422, {"fallen": ["doyle"]}),
        (422, {"awards": [STAR | {"character": "doyle"}]}),
        (422, {"awards": [STAR | {"rank": "Major"}]}),
        (422, {"awards": [STAR | {"medal": "Iron Cross"}]}),
        (422, {"heroes": ["malone", "malone"]}),
        (422, {"heroes": []}),
        (422, {"played_on": "2025-02-30"}),
        (422, {"played_on": "20250201"}),
        (409, {"id": "malone"}),
    ],
)
def test_a_slip_is_refused(squad, status, body):
    squad.refused(status, "/past-missions", **{"title": "A", "heroes": ["malone"], **body})


def test_a_rank_or_medal_that_a_report_names_stays_in_the_army(squad):
    report(squad, awards=[{"character": "malone", "rank": "Major"}])
    squad.refused(409, "/settings/ranks", was="Major", remove=True)


def test_an_old_award_names_only_a_mission_that_its_hero_was_on(squad):
    report(squad)
    refusal = squad.refused(422, "/awards", **STAR | {"character": "doyle"}, occasion="carentan")
    assert "not among the heroes who went" in refusal["detail"]


def test_a_year_of_two_digits_is_in_the_century_of_its_neighbours(squad):
    for title, date in (("c", "20/1/45"), ("a", "6 June 1944"), ("b", "25 Aug 44")):
        report(squad, title, date_in_game=date)
    assert [row["id"] for row in squad.items("/missions")] == ["a", "b", "c"]


def test_a_report_in_place_of_an_undone_one_takes_its_place_and_its_notes(squad):
    first, _ = report(squad, "a"), report(squad, "b")
    squad.post("/drafts", note={"text": "The mayor lied."}, about="a")
    squad.refused(422, "/past-missions", title="a", heroes=["doyle"], instead_of="a")
    squad.rule(first["number"])
    squad.rule(report(squad, "a", instead_of="a")["number"])
    report(squad, "a", instead_of="a-2")
    assert [row["id"] for row in squad.items("/missions")] == ["a-3", "b"]
    squad.refused(409, "/past-missions", title="a", heroes=["doyle"], instead_of="a")
    page = squad.client.get(f"/c/{squad.id}/missions/a", headers=squad.headers)
    assert "The mayor lied." in page.text


def test_an_old_award_that_is_entered_during_a_fight_is_told_once_and_apart(squad):
    squad.post("/engagements", title="The raid")
    squad.post("/awards", **STAR, reported=True)
    book = squad.request("GET", "/book").text
    assert (book.count(STAR["citation"]), "in “The raid”" in book) == (1, False)


def test_undoing_a_promotion_whose_rank_is_forgotten_can_be_read_and_verified(squad):
    squad.rule(report(squad, awards=[{"character": "malone", "promotion": True}])["number"])
    page = squad.client.get(f"/c/{squad.id}/entries/{squad.head}", headers=squad.headers)
    assert "A promotion" in page.text
    assert verify(squad.request("GET", "/export").content.splitlines).entries == squad.head
