"""A spreadsheet of past missions, as GMs keep one."""

import io
from datetime import date

import pytest
from openpyxl import Workbook

from domain.audit.verify import verify
from tests.past_play import as_csv, muster, roster, send, two_years
from tests.table import answered, problem

STAR, HEART = ("malone", "Silver Star"), ("russo", "Purple Heart")


@pytest.fixture
def squad(table):
    return muster(table)


def previewed(table, *rows, **query):
    return send(table, as_csv(rows), 200, preview="true", **query)


def one(table, **cells):
    cells = {"Mission": "Carentan", "Heroes": "Malone", **cells}
    [mission] = previewed(table, cells, cells.values())["missions"]
    return mission


def refusal(table, **cells):
    cells = {"Mission": "Carentan", "Heroes": "Malone", **cells}
    head, found = table.head, send(table, as_csv([cells, cells.values()]), 422)
    assert table.head == head
    return found


def test_two_years_come_in_whole_and_one_undo_takes_them_back(any_table):
    table = any_table
    table.post("/settings", army="us-ww2")
    table.request("POST", "/roster", content=roster())
    sheets, rows = table.items("/characters"), two_years()
    entry = send(table, as_csv([rows[0], *rows[:0:-1]]))
    assert (entry["summary"], table.head) == ("50 past missions are brought in from a file.", 54)
    assert [mission["title"] for mission in table.items("/missions")] == [
        row[1] for row in rows[1:]
    ]
    assert table.items("/characters") == sheets
    assert {(a["basis"], a["citation"]) for a in table.items("/awards")} == {
        ("reported", "He held the line alone.")
    }
    table.restart()
    assert len(send(table, as_csv(rows), 409)["errors"]) == 50
    table.rule(entry["number"], cascade=True)
    assert (table.items("/missions"), table.items("/characters")) == ([], sheets)
    assert verify(table.request("GET", "/export").content.splitlines).entries == 55


def test_a_repeat_gets_the_first_answer(squad):
    sent = {"content": "Mission,Heroes\nA,Malone\nB,Doyle", "headers": {"Idempotency-Key": "k"}}
    first, again = (
        answered(squad.request("POST", "/past-missions/imports", **sent), 201) for _ in "12"
    )
    assert (again, squad.head) == (first, first["number"] + 2)


@pytest.mark.parametrize(
    "text",
    [
        (
            "Награды;Кто ходил;Итог;Задание;Дата игры\n"
            "Malone: Серебряная звезда;Malone и Russo;Успех;Мост;14 марта 2025 г."
        ),
        (
            "עיטורים\tמשתתפים\tתוצאה\tמשימה\tתאריך\n"
            "Malone - כוכב הכסף\tMalone, Russo\tהצלחה\tМост\t14 במרץ 2025"
        ),
        (
            "B Company\n\n#,Name,When?,Hero 1,Hero 2,Outcome,Medal,Awarded to\n"
            "1,Мост,March 14th 2025,Sgt Malone,Sal,Won,Silver Star,malone"
        ),
        (
            "Mission,Title,Played,Malone,Russo,Doyle,Result,Awards\n"
            "1,Мост,45730,x,x,,win,Silver Star to J. Malone"
        ),
    ],
)
def test_any_language_and_any_order_of_columns(squad, text):
    [m] = send(squad, text, 200, preview="true")["missions"]
    told = m["title"], m["heroes"], m["verdict"], m["played_on"], m["awards"][0]["medal"]
    assert told == ("Мост", ["malone", "russo"], "success", "2025-03-14", "Silver Star")


@pytest.mark.parametrize(
    ("cell", "heroes"),
    [
        ("Jack Malone; Sal Russo", ["malone", "russo"]),
        ("Malone, Jack; russo", ["malone", "russo"]),
        ("Doyle, Sal and Pvt. Malone", ["doyle", "russo", "malone"]),
        ("Jack D / Jack M", ["doyle", "malone"]),
        ("Mal\nRUSSO (KIA)", ["malone", "russo"]),
    ],
)
def test_a_hero_is_known_by_any_part_of_their_name_that_fits_no_other(squad, cell, heroes):
    mission = one(squad, Heroes=cell)
    assert (mission["heroes"], mission["fallen"]) == (heroes, ["russo"] * ("KIA" in cell))


def test_a_name_that_fits_two_or_none_is_refused_with_its_cell(squad):
    assert refusal(squad, Heroes="Jack")["detail"] == (
        'Row 2, column B (Heroes): "Jack" could be any of these: Jack Doyle (doyle), Jack Malone '
        "(malone). Write more of the name, or the id."
    )
    assert "Did you mean Jack Malone?" in refusal(squad, Heroes="Jack Melone")["detail"]


@pytest.mark.parametrize(
    ("cell", "awards"),
    [
        ("Malone: Silver Star (held; then ran)", [(*STAR, "held; then ran")]),
        ("Jack Malone - Silver Star - for the bridge", [(*STAR, "for the bridge")]),
        ("Malone: Silver Star: held; then ran", [(*STAR, "held; then ran")]),
        ('Malone won the Silver Star "Above and beyond"', [(*STAR, "Above and beyond")]),
        ("Silver Star (Malone)", [(*STAR, None)]),
        ("Silver Star: Malone, Purple Heart: Russo", [(*STAR, None), (*HEART, None)]),
        ("Malone: Silver Star, Russo: Purple Heart", [(*STAR, None), (*HEART, None)]),
        ("Malone Silver Star\nRusso Purple Heart (a leg)", [(*STAR, None), (*HEART, "a leg")]),
        ("Malone: Silver Star, Russo owes him his life", [(*STAR, "Russo owes him his life")]),
        ("Malone and Russo: Purple Heart", [("malone", HEART[1], None), (*HEART, None)]),
        ("Purple Heart: Malone, Russo", [("malone", HEART[1], None), (*HEART, None)]),
        ("Malone: Silver Star and Purple Heart", [(*STAR, None), ("malone", HEART[1], None)]),
        ("Sgt Malone promoted to Staff Sergeant", [("malone", "Staff Sergeant", None)]),
        ("Doyle promoted for the bridge", [("doyle", None, "for the bridge")]),
        ("Doyle promoted", [("doyle", None, None)]),
    ],
)
def test_an_award_as_people_write_one(squad, cell, awards):
    read = one(squad, Awards=cell)["awards"]
    assert [(a["character"], a["medal"] or a["rank"], a["citation"]) for a in read] == awards


def test_a_citation_that_runs_past_a_semicolon_is_whole_for_all_who_share_it(squad):
    cell = "Malone and Russo: Purple Heart: held; then ran"
    found = previewed(squad, ("Mission", "Heroes", "Awards"), ("A", "Malone", cell))
    assert [award["citation"] for award in found["missions"][0]["awards"]] == ["held; then ran"] * 2
    assert found["warnings"] == ['Row 2: "then ran" is read as a part of the citation before it.']


def test_a_name_that_may_mean_someone_else_is_never_taken_in_silence(squad):
    for name in ("Allen Ward", "Anna Lee", "Lee Marvin"):
        squad.post("/characters", name=name)
    assert "Write their names" in refusal(squad, Heroes="All")["detail"]
    rows = [("A", "Anna, Lee"), ("B", "Mal"), ("C", "Mal; J. Doyle; Sgt Russo; Marvin, Lee")]
    assert previewed(squad, ("Mission", "Heroes"), *rows)["warnings"] == [
        '"Anna, Lee" is read as Anna Lee.',
        '"Mal" is read as Jack Malone.',
        '"Marvin, Lee" is read as Lee Marvin.',
    ]


def test_citations_may_have_a_column_of_their_own(squad):
    cells = {"Awards": "Malone: Silver Star; Russo: Purple Heart"}
    read = one(squad, **cells, Citation="The bridge\nA leg")["awards"]
    assert [(a["citation"], a["new"]) for a in read] == [("The bridge", False), ("A leg", True)]
    assert "Citations: 3" in refusal(squad, **cells, Citation="One; two; three")["detail"]


@pytest.mark.parametrize(
    ("cell", "kind", "name"),
    [
        ("Malone: Croix de Guerre (the bridge)", "unknown-medal", "Croix de Guerre"),
        ("Croix de Guerre to Malone", "unknown-medal", "Croix de Guerre"),
        ("Malone: Silver Star Cluster", "unknown-medal", "Silver Star Cluster"),
        ("Malone: Silver Star (held); Russo: Iron Cross", "unknown-medal", "Iron Cross"),
        ("Malone promoted to Gunny", "unknown-rank", "Gunny"),
        ("Smith: Silver Star", "unknown-character", None),
        ("Malone: Silver Star (held); Smith: Purple Heart", "unknown-character", None),
        ("Malone: Silver Star (held); Navy Cross to Doyle", "unknown-medal", "Navy Cross"),
        ("Malone: Silver Star: held\nRuso promoted to Sergeant", "unknown-character", None),
        ('Malone: Croix de Guerre "Saved the mayor"', "unknown-medal", "Croix de Guerre"),
        ("Smith: Croix de Guerre", "unknown-character", None),
        ("Silver Star", "invalid", None),
        ("Malone", "invalid", None),
    ],
)
def test_an_award_that_is_not_understood_names_what_is_unknown(squad, cell, kind, name):
    found = refusal(squad, Awards=cell)
    assert (found["type"].rpartition(":")[2], found.get("name")) == (kind, name)


def days(table, *dates, heading="Date", **query):
    rows = [(date, f"M{n}", "Malone") for n, date in enumerate(dates)]
    found = previewed(table, (heading, "Mission", "Heroes"), *rows, **query)["missions"]
    return [mission["played_on"] or mission["date_in_game"] for mission in found]


def test_the_order_of_day_and_month_is_asked_for_unless_the_file_shows_it(squad):
    assert days(squad, "3/4/2025", "13/4/25") == ["2025-04-03", "2025-04-13"]
    assert days(squad, "3/4/2025", "4/13/2025") == ["2025-03-04", "2025-04-13"]
    assert days(squad, "03.04.2025", "4/4/2025") == ["2025-04-03", "2025-04-04"]
    assert days(squad, "3/4/2025", dates="month_first") == ["2025-03-04"]
    assert days(squad, "6/7/1944", dates="month_first") == ["1944-06-07"]
    for dates in (["3/4/2025"], ["3/4/2025", "13/4/2025", "4/13/2025"]):
        rows = as_csv([("Date", "Mission", "Heroes"), *((day, "A", "Malone") for day in dates)])
        for query in ({}, {"preview": "true"}):
            assert send(squad, rows, 422, **query)["type"].endswith("ambiguous-dates")


def test_a_date_of_the_war_is_not_taken_for_the_day_of_play(squad):
    [mission] = previewed(squad, ("Date", "Mission", "Who"), ("6 June 1944", "A", "Sal"))[
        "missions"
    ]
    assert (mission["played_on"], mission["date_in_game"]) == (None, "6 June 1944")
    assert days(squad, "Sat, 14 Mar 2025 19:30", "2025/3/15") == ["2025-03-14", "2025-03-15"]
    assert "is not a date" in refusal(squad, Played="last spring")["detail"]


def test_what_is_not_read_is_named_and_nothing_that_is_read_is_lost(squad):
    header = ("Mission", "Heroes", "Result", "Fallen", "Notes")
    rows = [("1944",), ("A", "Malone", "Bridge blown", "Doyle", "He is a spy")]
    found = previewed(squad, header, *rows)
    [mission] = found["missions"]
    assert (mission["story"], mission["heroes"]) == ("Bridge blown", ["malone", "doyle"])
    assert (found["unused"], len(found["warnings"])) == (['"1944"', "Notes"], 2)
    assert "Did you mean" in refusal(squad, Result="Sucess")["detail"]


def test_a_row_with_a_slip_holds_up_the_file_until_it_is_left_out(squad):
    rows = "Mission,Heroes\nA,Malone\nB,Smith\nC,Doyle"
    assert [error["row"] for error in send(squad, rows, 422)["errors"]] == [3]
    send(squad, rows, skip="3")
    assert [mission["title"] for mission in squad.items("/missions")] == ["A", "C"]


def test_a_workbook_may_hold_real_dates_and_the_roster_too(table):
    book, file = Workbook(), io.BytesIO()
    book.active.append(["Name", "Rank"]), book.active.append(["Jack Malone", "Sergeant"])
    missions = book.create_sheet("Missions")
    missions.append(["Date", "Mission", "Heroes"]), missions.append([date(2025, 4, 3), "A", "Jack"])
    book.save(file)
    answered(table.request("POST", "/roster", content=file.getvalue()), 201)
    send(table, file.getvalue())
    assert table.get("/missions/a")["played_on"] == "2025-04-03"


@pytest.mark.parametrize(
    "text",
    [
        as_csv(two_years(3)),
        "Mission,Heroes\nA,Jack Malone; Sal Russo",
        "Миссия;Герои;Итог\nМост;Ада;Успех",
    ],
)
def test_the_rosters_import_knows_such_a_file(table, text):
    found = problem(table.request("POST", "/roster", content=text), 422)
    assert found["type"].endswith("past-missions-file")


@pytest.mark.parametrize(
    "text", ["Hero,Title,Story\nAda,The Brave,Born", "Hero,Mission,Date,Vigor\nAda,Siwa,1916,d8"]
)
def test_a_roster_is_not_taken_for_one(table, text):
    answered(table.request("POST", "/roster", content=text), 201)


@pytest.mark.parametrize("text", ["", "Name,Rank\nAda,Major", "Mission,Heroes\n", "%PDF-1.4"])
def test_a_file_with_no_missions_is_refused(squad, text):
    assert send(squad, text, 422)["type"].endswith("bad-roster")


def test_the_order_of_the_columns_changes_nothing(squad):
    cells = {"Mission": "Carentan", "Heroes": "Doyle", "Fallen": "Russo"}
    cells |= {"Awards": "Malone: Silver Star", "Promotions": "Doyle"}
    backwards = dict(reversed(cells.items()))
    [one_way], [other_way] = (
        previewed(squad, each, each.values())["missions"] for each in (cells, backwards)
    )
    assert one_way == other_way
    assert one_way["heroes"] == ["doyle", "russo", "malone"]


def test_accents_remarks_and_a_mission_that_was_called_off(squad):
    squad.post("/characters", name="José García")
    mission = one(squad, Heroes="Garcia, Doyle (wounded)", Result="Called off")
    assert (mission["heroes"], mission["aborted"]) == (["josé-garcía", "doyle"], True)


def test_a_row_whose_report_has_been_put_right_does_not_come_in_again(squad):
    send(squad, rows := "Mission,Heroes\nA,Malone")
    squad.rule(squad.head)
    squad.post("/past-missions", title="A", heroes=["malone", "doyle"], instead_of="a")
    send(squad, rows, 409)
