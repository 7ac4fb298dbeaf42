"""A closed campaign is read, corrected and erased, and nothing else until it is reopened."""

import re

from api.routes.commands import COMMANDS
from tests.domain.skirmish import deal, take_the_field
from tests.table import Server, answered


def test_it_takes_only_corrections_erasures_and_a_reopening(table):
    deal(take_the_field(table), "AS", "KS")
    note = table.post("/notes", text="Sand")["number"]
    ada = table.member("player", ["ada"])
    assert ada.get("/me")["waiting"]
    ada.refused(403, "/closing")
    table.refused(409, "/reopening")
    table.post("/closing")
    assert (table.get("")["closed"], table.get("", at=note)["closed"]) == (True, False)
    assert (ada.get("/me")["waiting"], table.get("/me")["waiting"]) == ([], [])
    assert [key["status"] for key in table.items("/dice/keys")] == ["revealed", "open"]
    for route in COMMANDS:
        if route.order.kind not in ("correction", "reopening"):
            path = route.path.format(id="ada", n=note)
            assert table.refused(409, path, **route.example)["type"].endswith("campaign-closed")
    table.refused(409, f"/entries/{note}/rulings?preview=true", ruling="undo")
    table.post(f"/entries/{note}/corrections", field="text", text="Wind")
    table.post(f"/entries/{note}/erasure")
    table.post("/reopening")
    table.rule(note)
    assert ada.get("/me")["waiting"]


def test_the_book_has_the_epilogue_of_the_closing_that_holds(table):
    def epilogue():
        return re.findall(r"## Epilogue\n\n> (.*)", table.request("GET", "/book").text)

    table.post("/closing", epilogue="They went *home*.")
    assert epilogue() == [r"They went \*home\*."]
    table.post("/reopening")
    assert epilogue() == []
    closing = table.post("/closing")["number"]
    assert epilogue() == []
    table.post(f"/entries/{closing}/corrections", field="epilogue", text="Some went home.")
    assert epilogue() == ["Some went home."]


def test_a_closed_campaign_is_imported_closed(table, tmp_path):
    table.post("/closing")
    export = table.request("GET", "/export").content
    with Server(f"sqlite:///{tmp_path / 'other'}") as other:
        sent = other.client.post("/api/v1/imports", content=export, headers=table.headers)
        assert answered(sent, 201)["closed"]
        other.table(table.id).post("/reopening")


def test_the_front_page_has_those_in_play_first_and_the_latest_played_first(table):
    gaza, aqaba, kut = (table.another(name=name) for name in ("Gaza", "Aqaba", "Kut"))
    aqaba.post("/closing")
    gaza.post("/closing"), gaza.post("/reopening")
    table.post("/notes", text="Sand")
    kut.post("/closing", epilogue="Jane"), kut.post("/entries/2/erasure")
    page = table.client.get("/", headers={"Cookie": f"wardiary_token_admin={table.token}"}).text
    shown = re.findall("Siwa|Gaza|Aqaba|Kut|Finished campaigns", page)
    assert shown == ["Siwa", "Gaza", "Finished campaigns", "Kut", "Aqaba"]
