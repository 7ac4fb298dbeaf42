import pytest

from tests.projections.play import FAILS, HEROIC, SUCCEEDS, muster, patrol, set_out, turn
from tests.projections.recount_records import LISTS, assert_records_agree
from tests.table import problem

LETHAL = {"trait": [2], "wild": [1]}


def rows(table, name, *fields, hero="gunner", **params):
    record = table.get(f"/characters/{hero}/record", **params)
    return [tuple(row[field] for field in fields) for row in record[name]]


def postings(table, **params):
    found = rows(table, "postings", "entry", "unit", "vehicle", "seat", "until", **params)
    return [(n, unit or f"{car} {seat}", end and end["entry"]) for n, unit, car, seat, end in found]


def change(table, **body):
    return table.post("/characters/gunner/changes", **body)["number"]


def hit(table, wounds):
    return table.post("/hits", target="gunner", wounds=wounds, reason="A mine")["number"]


def adjust(table, **how):
    return table.post("/adjustments", target="gunner", track="wounds", reason="Fever", **how)[
        "number"
    ]


def test_a_record_tells_a_war_with_its_dates_now_and_in_the_past(any_table):
    table = any_table
    muster(table)
    before = table.post("/game-nights", date_in_game="March 1916")["number"]
    failed = patrol(table)["number"]
    set_out(table, "raid", {"gunner": "2H"})
    deed = turn(table, "raid", "gunner", {"trait": [6, 5], "wild": [2]}, story="Alone.")["number"]
    medal = table.post("/awards", character="gunner", medal="MM", mission="raid")["number"]
    rank = table.post("/awards", character="gunner", promotion=True, citation="Steady")["number"]
    assert rows(
        table, "missions", "id", "status", "verdict", "turn", "outcome", "date_in_game"
    ) == [
        ("patrol", "concluded", "success", failed, "failure", "March 1916"),
        ("raid", "open", None, deed, "success", "March 1916"),
    ]
    assert rows(table, "wounds", "entry", "wounds", "occasion") == [(failed, 1, "patrol")]
    assert rows(table, "deeds", "entry", "story", "award") == [(deed, "Alone.", medal)]
    assert rows(table, "awards", "entry", "medal") == [(medal, "Military Medal"), (rank, None)]
    assert_records_agree(table.server.diary.open(table.id))

    then = table.member("viewer").get("/characters/gunner/record", at=before)
    assert [name for name in LISTS if then[name]] == ["postings"]
    problem(table.request("GET", "/characters/gunner/record?at=2"), 404)
    problem(table.request("GET", "/characters/car/record"), 404)


def test_rulings_and_corrected_words_count(party):
    briefing, *_ = set_out(party, "raid", {"gunner": "2H"})
    roll = turn(party, "raid", "gunner", HEROIC)["number"]
    party.post("/awards", character="gunner", medal="MM", mission="raid")
    party.post(f"/entries/{briefing}/corrections", field="title", text="The well")
    party.rule(roll, "amend", modifiers=[{"value": -1, "reason": "dusk"}], cascade=True)
    assert rows(party, "missions", "title", "outcome") == [("The well", "failure")]
    assert rows(party, "wounds", "entry") == [(roll,)]
    assert rows(party, "deeds") == rows(party, "awards") == []
    party.rule(briefing, cascade=True)
    assert rows(party, "missions") == rows(party, "wounds") == []


def test_a_withdrawal_an_abort_and_the_fights_with_a_move_of_theirs(party):
    party.post("/missions", title="Raid", heroes=["gunner", "harold"])
    left = party.post("/missions/raid/withdrawals", character="gunner", reason="Ill")["number"]
    party.post("/missions/raid/abort", reason="Sand")
    for title, hero in (("Wadi", "gunner"), ("Ridge", "harold")):
        fight = party.post("/engagements", title=title)["events"][0]["id"]
        for faces in ([1, 1], [6, 6]):
            party.post("/moves", move="escape", character=hero, dice={"move": faces})
        hit(party, 1)
        party.post(f"/engagements/{fight}/conclusion")
        party.post("/moves", move="escape", character="gunner", dice={"move": [4, 4]})
    hit(party, 1)
    assert rows(party, "missions", "kind", "status", "withdrawal", "moves") == [
        ("mission", "aborted", left, {}),
        ("engagement", "concluded", None, {"miss": 1, "full": 1}),
    ]
    assert rows(party, "wounds", "occasion") == [("wadi",), ("ridge",), (None,)]


def test_wounds_are_those_really_suffered(party):
    set_out(party, "raid", {"gunner": "QH"})
    roll = turn(party, "raid", "gunner", FAILS)["number"]
    party.post(f"/entries/{roll}/reroll", dice=SUCCEEDS)
    party.post(f"/entries/{hit(party, 1)}/soak", dice=SUCCEEDS)
    mine = hit(party, 3)
    party.post(f"/entries/{mine}/soak", dice=SUCCEEDS)
    fever = adjust(party, to=3)
    adjust(party, to=1)
    limp = change(party, injuries=["Limp"])
    assert rows(party, "wounds", "entry", "cause", "wounds", "soaked", "injury", "reason") == [
        (mine, "hit", 2, 1, None, "A mine"),
        (fever, "adjustment", 1, 0, None, "Fever"),
        (limp, "injury", 0, 0, "Limp", None),
    ]
    assert rows(party, "wounds", "entry", at=roll) == [(roll,)]
    assert_records_agree(party.server.diary.open(party.id))


def test_an_adjustment_counts_from_the_wounds_that_a_ruling_kept(party):
    party.rule(hit(party, 2), keep_tracks=True)
    fever = adjust(party, to=3)
    assert rows(party, "wounds", "entry", "wounds") == [(fever, 1)]


def test_a_death_that_a_reroll_took_back_never_happened(party):
    posted = change(party, unit="escort")
    hit(party, 4)
    died = party.post("/characters/gunner/incapacitation", dice=LETHAL, injury="Limp")["number"]
    assert rows(party, "fate", "entry", "fate") == [(died, "dead")]
    lame = party.post(f"/entries/{died}/reroll", dice={"trait": [5], "wild": [1]})["number"]
    assert rows(party, "fate") == []
    assert postings(party) == [(5, "car crew", None), (posted, "escort", None)]
    assert rows(party, "wounds", "entry", "injury")[1:] == [(lame, "Limp")]
    party.rule(lame)
    assert rows(party, "fate", "entry", "fate") == [(died, "dead")]
    assert postings(party) == [(5, "car crew", died), (posted, "escort", died)]


def test_fate_and_postings_follow_a_hero_out_and_back(party):
    posted = change(party, unit="escort")
    statuses = ("missing", "captured", "fit", "retired", "dead")
    lost, taken, back, retired, dead = (change(party, status=status) for status in statuses)
    assert rows(party, "fate", "entry", "fate") == [
        (lost, "missing"), (taken, "captured"), (back, "returned"), (retired, "retired"),
        (dead, "dead"),
    ]  # fmt: skip
    assert postings(party) == [(5, "car crew", lost), (posted, "escort", retired)]


@pytest.mark.parametrize("loss", [{"crew": {"harold": "driver"}}, {"status": "destroyed"}])
def test_a_seat_is_lost_by_an_entry_that_does_not_name_the_hero(party, loss):
    moved = party.post("/vehicles", name="Van", crew={"gunner": "driver"})["number"]
    lost = party.post("/vehicles/van/changes", **loss)["number"]
    assert postings(party) == [(5, "car crew", moved), (moved, "van driver", lost)]


def test_no_entry_of_another_hero_is_fetched(party, monkeypatch):
    others = {party.post("/rolls", character="lucas", trait="notice")["number"] for _ in range(5)}
    adjust(party, to=2)
    party.get("/characters/gunner/record")
    view, fetched = type(party.server.diary.open(party.id)), set()
    pick, entry = view.pick, view.entry
    monkeypatch.setattr(view, "pick", lambda v, ns: pick(v, fetched.update(ns := [*ns]) or ns))
    monkeypatch.setattr(view, "entry", lambda v, n: entry(v, fetched.add(n) or n))
    monkeypatch.delattr(view, "entries")
    assert rows(party, "wounds", "wounds") == [(2,)]
    assert fetched
    assert fetched.isdisjoint(others)
