"""`changed_since` over HTTP. The random-play test holds it to every kind of ruling."""

import pytest

from api.demo import add_demo
from store.admin.backup import back_up, restore
from tests.table import Server, problem


@pytest.fixture
def demo(table):
    return table.server.table(add_demo(table.server.diary).id)


class Copy:
    """Kept by the manual's recipe, two rows at a time."""

    def __init__(self, table, **filters):
        self._table, self._filters, self._mark, self._rows = table, filters, 0, {}
        self.assert_catches_up()

    def assert_catches_up(self):
        asked, before = {"changed_since": self._mark, "limit": 2}, set(self._rows)
        while True:
            answer = self._table.get("/entries", **asked, **self._filters)
            self._rows |= {row["number"]: row for row in answer["items"]}
            for number in answer["left"]:
                assert number in before
                del self._rows[number]
            if not answer["next"]:
                break
            asked["cursor"] = answer["next"]
        self._mark = answer["mark"]
        listed = self._table.items("/entries", changed_since=0, **self._filters)
        assert self._rows == {row["number"]: row for row in listed}
        return sorted(self._rows)


def changed(table, path, since, *fields):
    return [tuple(map(row.get, fields)) for row in table.items(path, changed_since=since)]


def test_a_ruling_brings_the_old_rows_that_it_changed_and_no_others(demo):
    head, mark = map(demo.get("/rolls", changed_since=0).get, ("head", "mark"))
    nothing = {"items": [], "next": None, "head": head, "mark": mark}
    assert demo.get("/rolls", changed_since=head) == nothing
    award = demo.items("/awards")[0]
    turn, medal = award["deed"], award["entry"]
    demo.rule(turn, "amend", modifiers=[{"value": -4}], cascade=True)
    assert changed(demo, "/rolls", head, "entry", "outcome") == [(turn, "failure")]
    assert changed(demo, "/awards", head, "entry", "status") == [(medal, "struck")]
    assert changed(demo, "/missions", head, "id", "verdict") == [("raid", "failure")]
    assert changed(demo, "/entries", head, "number") == [
        (n,) for n in (turn, turn + 1, medal, head + 1)
    ]
    assert demo.items("/entries", changed_since=head, kind="award")[0]["number"] == medal


def test_a_mission_that_is_gone_comes_as_struck_and_again_when_it_is_back(demo):
    head, before = demo.head, demo.get("/missions/raid")
    struck = demo.rule(before["entry"], cascade=True)["number"]
    assert demo.items("/missions", changed_since=head) == [before | {"status": "struck"}]
    assert changed(demo, "/missions", 0, "id") == [("patrol",), ("rescue",), ("oasis",)]
    demo.rule(struck)
    assert changed(demo, "/missions", struck, "id", "status") == [("raid", "concluded")]


def test_a_new_name_or_title_brings_every_row_that_shows_it(demo):
    copy, head = {entry["number"]: entry for entry in demo.items("/entries")}, demo.head
    demo.post("/characters/orderly/changes", name="Хаим")
    demo.post(
        f"/entries/{demo.get('/missions/rescue')['entry']}/corrections", field="title", text="X"
    )
    copy |= {entry["number"]: entry for entry in demo.items("/entries", changed_since=head)}
    assert list(copy.values()) == demo.items("/entries")
    assert changed(demo, "/rolls", head, "character_name") == [("Хаим",), ("Хаим",)]


def test_the_pages_of_one_call_are_of_one_moment(table):
    notes = [table.post("/notes", text="One")["number"] for _ in range(2)]
    first = table.get("/entries", changed_since=1, limit=1)
    table.rule(notes[1])
    second = table.get("/entries", changed_since=1, limit=1, cursor=first["next"])
    assert (second["head"], second["next"]) == (first["head"], None)
    assert second["items"][0]["status"] == "standing"
    assert changed(table, "/entries", second["head"], "number", "status")[0] == (3, "struck")
    assert table.request("GET", "/entries?changed_since=3&format=csv").text.count("\r\n") == 3


@pytest.mark.parametrize(
    "query",
    ["changed_since=2", "changed_since=-1", "changed_since=1-abc", "changed_since=0&cursor=x"],
)
def test_a_place_outside_the_log_is_refused(table, query):
    problem(table.request("GET", f"/entries?{query}"), 422)


@pytest.mark.parametrize("path", ["/entries", "/rolls", "/missions", "/awards"])
def test_a_mark_does_what_its_number_does(demo, path):
    first = demo.get(path, changed_since=0, limit=1)
    demo.rule(demo.items("/awards")[0]["deed"], "amend", modifiers=[{"value": -4}], cascade=True)
    answer = demo.get(path, changed_since=first["mark"])
    assert answer == demo.get(path, changed_since=first["head"])
    assert answer["items"]
    assert answer["mark"] != first["mark"]


def test_a_mark_from_a_history_that_a_restore_replaced_is_refused(table, tmp_path):
    table.post("/notes", text="In the backup.")
    kept = table.get("/entries", changed_since=0)["mark"]
    back_up(table.server.database_url, backup := tmp_path / "backup.sqlite")
    for _ in range(3):
        table.post("/notes", text="Lost.")
    lost = table.get("/entries", changed_since=0, limit=1)
    restore(backup, url := f"sqlite:///{tmp_path / 'restored.sqlite'}")

    def assert_refused(restored):
        paths = ("/entries", "/rolls", "/missions", "/awards")
        between_pages = f"/entries?changed_since=0&cursor={lost['next']}"
        for path in (*(f"{path}?changed_since={lost['mark']}" for path in paths), between_pages):
            assert problem(restored.request("GET", path), 409)["type"].endswith("history-replaced")

    with Server(url) as server:
        restored = server.table(table.id)
        assert restored.head < lost["head"]
        assert_refused(restored)
        while restored.head <= lost["head"]:
            restored.post("/notes", text="Played since.")
        assert_refused(restored)
        assert restored.items("/entries", changed_since=kept) == restored.items("/entries", after=2)


@pytest.mark.parametrize("newest_first", [False, True])
def test_a_copy_by_status_is_told_of_the_rows_that_leave_it(table, newest_first):
    notes = [table.post("/notes", text="One")["number"] for _ in range(3)]
    standing, struck = (
        Copy(table, status=status, newest_first=newest_first) for status in ("standing", "struck")
    )
    rulings = [table.rule(note)["number"] for note in notes]
    assert (standing.assert_catches_up(), struck.assert_catches_up()) == ([1, *rulings], notes)
    table.rule(rulings[-1])
    assert notes[-1] in standing.assert_catches_up()
    assert notes[-1] not in struck.assert_catches_up()


def test_a_copy_by_words_is_told_of_a_correction_and_of_a_name_taken_back(table):
    table.post("/characters", name="Ada")
    roll = table.post("/rolls", character="ada", trait="notice")["number"]
    note = table.post("/notes", text="A spy.")["number"]
    aside = table.post("/notes", text="Well seen.", because=roll)["number"]
    copy = Copy(table, q="spy")
    table.post(f"/entries/{note}/corrections", field="text", text="A friend.")
    assert note not in copy.assert_catches_up()
    renamed = table.post("/characters/ada/changes", name="Spyros")["number"]
    assert {roll, aside} <= set(copy.assert_catches_up())
    table.rule(renamed)
    assert not {roll, aside} & set(copy.assert_catches_up())


def test_a_copy_of_a_night_follows_its_rows_when_a_night_is_struck(table):
    for _ in range(2):
        table.post("/game-nights")
        table.post("/notes", text="Dawn.")
    copies = [Copy(table, night=night) for night in range(3)]
    ruling = table.rule(2)["number"]
    assert [copy.assert_catches_up() for copy in copies] == [[1, 2, 3], [4, 5, ruling], []]
    table.rule(ruling)
    assert [copy.assert_catches_up() for copy in copies] == [[1], [2, 3], [4, 5, 6, 7]]
