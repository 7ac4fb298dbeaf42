"""Each service record as a person would piece it together from the other reads."""

from collections import Counter

from projections import awards, engagements, missions, sheets, totals
from projections.base.translator import ENGLISH
from projections.base.wording import as_read
from projections.service_record import service_record
from tests.projections.recount import ALL

LISTS = ("missions", "wounds", "deeds", "awards", "postings", "fate")


def assert_records_agree(view):
    histories = missions.missions(view, ENGLISH, ALL, None)["items"]
    fights = engagements.engagements(view, ENGLISH, ALL, None)["items"]
    deeds = awards.deeds(view, ALL, None)["items"]
    for total in totals.characters(view, ALL, None)["items"]:
        id = total["id"]
        record = service_record(view, id)
        for name in LISTS:
            numbers = [row["entry"] for row in record[name]]
            assert numbers == sorted(numbers)
            assert all(view.docket.status(n, view.head) != "struck" for n in numbers)
        assert_missions_agree(record, histories, fights)
        assert_wounds_agree(record, total, view)
        assert_ends_as_the_sheet(record, sheets.character(view, id))
        theirs = [(deed["entry"], deed["award"]) for deed in deeds if deed["character"] == id]
        assert [(deed["entry"], deed["award"]) for deed in record["deeds"]] == theirs


def assert_missions_agree(record, histories, fights):
    id, expected = record["id"], {}
    for mission in histories:
        withdrawal = next(
            (w["entry"] for w in mission["withdrawals"] if w["character"] == id), None
        )
        turn = next((turn for turn in mission["turns"] if turn["character"] == id), {})
        if withdrawal or id in mission["heroes"]:
            told = {name: mission[name] for name in ("entry", "title", "status", "verdict")}
            part = {"turn": turn.get("entry"), "outcome": turn.get("outcome")}
            expected[mission["id"]] = told | part | {"withdrawal": withdrawal}
    for fight in fights:
        if moves := Counter(move["outcome"] for move in fight["moves"] if move["character"] == id):
            told = {name: fight[name] for name in ("entry", "title", "status")}
            expected[fight["id"]] = told | {"moves": dict(moves)}
    assert sorted(row["id"] for row in record["missions"]) == sorted(expected)
    for row in record["missions"]:
        assert row == row | expected[row["id"]]


def assert_wounds_agree(record, total, view):
    id, rows = record["id"], record["wounds"]
    assert sum(row["wounds"] for row in rows if row["cause"] == "hit") == total["wounds"]
    for row in rows:
        if row["cause"] == "adjustment":
            state = view.state_before(row["entry"]).copy()
            before = state.characters[id].wounds
            as_read(view, view.entry(row["entry"])).fold(state)
            assert row["wounds"] == state.characters[id].wounds - before
    lasting = {i.name for i in view.state.characters[id].injuries if i.kind == "lasting"}
    assert lasting <= {row["injury"] for row in rows}


def assert_ends_as_the_sheet(record, sheet):
    assert Counter(a["medal"] for a in record["awards"] if a["medal"]) == Counter(sheet["medals"])
    held = [(p["unit"] or p["vehicle"], p["seat"]) for p in record["postings"] if not p["until"]]
    posts = [(sheet["unit"], None), (sheet["vehicle"], sheet["seat"])]
    assert Counter(held) == Counter(post for post in posts if post[0])
    last = record["fate"][-1]["fate"] if record["fate"] else "returned"
    serving = sheet["status"] in ("fit", "wounded", "incapacitated")
    assert last == ("returned" if serving else sheet["status"])
