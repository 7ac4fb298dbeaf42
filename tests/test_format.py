"""What stored campaigns rely on. A failure here means that a change would alter their history.

docs/develop/architecture.md, under "Changing what is stored", says what to do instead.
"""

import json
import re
import sys
from pathlib import Path
from types import CodeType
from typing import ClassVar, Literal, get_args
from uuid import UUID

import pytest
from pydantic import BaseModel

from api.http.addresses import CAMPAIGN
from api.http.csv_cells import columns_of
from api.http.lists import item_of
from domain.audit.verify import verify
from domain.base.refusals import Damaged
from domain.combat.errata import ADDITIONS_FROM
from domain.engine.entries import Follow
from domain.engine.erasable import BLANK
from domain.engine.events import Event
from domain.engine.revisions import current
from domain.missions import cards
from domain.model import play, sheets, state
from domain.model.definitions import Part
from domain.model.tracks import TRACKS
from domain.registry import EVENT_TYPES, decoder
from store.application import Diary
from tests.api.route_list import ROUTES
from tests.faults.test_damage import sql
from tests.table import ADMIN_TOKEN, Server, Table, answered, bearer, problem

FIXTURES = Path(__file__).parent / "fixtures"
EXPORTS = sorted(FIXTURES.glob("*.jsonl"))


def stored_types():
    """Every event by its topic, and every value inside one by its name."""
    found = {}

    def visit(annotation):
        if isinstance(annotation, type) and issubclass(annotation, BaseModel):
            is_event = issubclass(annotation, Event)
            found[annotation.topic() if is_event else annotation.__name__] = annotation
            parts = [field.annotation for field in annotation.model_fields.values()]
        else:
            parts = get_args(annotation)
        for part in parts:
            visit(part)

    for kind in EVENT_TYPES.values():
        visit(kind)
    return found


def described(kind):
    """Each field's type, bounds and default. Modules are left out: they are free to move."""
    fields = {}
    for name, field in kind.model_fields.items():
        type_ = field.annotation.__name__ if type(field.annotation) is type else field.annotation
        text = re.sub(r"(?:\w+\.)+|<class '|'>", "", " ".join(map(str, [type_, *field.metadata])))
        text = re.sub(r"Optional\[(.*)\]", r"\1 | None", text)  # As later Pythons write it.
        default = None if field.is_required() else field.get_default(call_default_factory=True)
        fields[field.alias or name] = text if field.is_required() else f"{text} = {default!r}"
    return fields


def test_every_stored_type_has_the_fields_and_defaults_that_it_was_released_with():
    pinned = json.loads((FIXTURES / "stored-types.json").read_text())
    assert {name: described(kind) for name, kind in stored_types().items()} == pinned


def test_a_list_has_its_released_columns_in_their_places_and_new_ones_after_them():
    lists = {r.path.removeprefix(CAMPAIGN): item_of(r.returns) for r in ROUTES if r.method == "GET"}
    for path, released in json.loads((FIXTURES / "csv-columns.json").read_text()).items():
        columns = [".".join(column.path) for column in columns_of(lists[path])]
        assert columns[: released.count(",") + 1] == released.split(","), path


def test_what_an_entry_follows_is_stored_as_it_was_released():
    ways = Literal["creation", "step", "deal", "roll", "hit", "cause", "deed", "subject"]
    assert Follow.__annotations__ == {"entry": int, "how": ways, "mark": str}


@pytest.mark.parametrize("kind", stored_types().values(), ids=stored_types())
def test_no_validator_stands_between_a_stored_type_and_its_bytes(kind):
    assert "'function-" not in str(kind.__pydantic_core_schema__)
    # A definition has a field `from`, which Python needs an alias for.
    of_names = Part.model_config if issubclass(kind, Part) else {}
    assert kind.model_config == {"frozen": True, "extra": "forbid"} | of_names


def test_the_fixtures_use_every_event():
    lines = [json.loads(line) for file in EXPORTS for line in file.read_bytes().splitlines()]
    used = {event["type"] for line in lines for event in line.get("events", ())}
    assert {kind.topic() for kind in EVENT_TYPES.values()} <= used


def test_the_constants_of_the_format():
    ends = {
        f"{sheet.__name__}.{name}": (track.lowest, track.highest)
        for sheet, tracks in TRACKS.items()
        for name, track in tracks.items()
    }
    counters = ("Character.bennies", "Character.supplies", "Character.power_points")
    assert ends == {
        "Character.wounds": (0, 4),
        "Character.fatigue": (0, 3),
        "Unit.morale": (-3, 3),
        **dict.fromkeys(
            (*counters, "Vehicle.wounds", "Unit.readiness", "Unit.supplies"), (0, 9999)
        ),
        **{f"Unit.extras.{status}": (0, 2000) for status in ("fit", "out", "wounded", "dead")},
    }
    assert sheets.VITALS == ("bleeding", "stable")
    assert (sheets.INCAPACITATED_AT, sheets.EXHAUSTED_AT) == (4, 3)
    assert (sheets.WRECKED_AT, sheets.PANIC_AT) == (4, -3)
    assert play.OPEN_ATTACKS == 10
    assert ADDITIONS_FROM == 2
    faces = ("2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A")
    assert list(cards.DECK) == [*(face + suit for suit in "SHDC" for face in faces), "RJ", "BJ"]


@pytest.fixture
def campaigns(table):
    def imported(file):
        sent = {"content": file.read_bytes(), "headers": table.headers}
        return answered(table.client.post("/api/v1/imports", **sent), 201)["id"]

    return [table.server.diary.open(imported(file)) for file in EXPORTS]


def names_in(code):
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from names_in(constant)


def test_the_fold_consults_no_rule(campaigns):
    run = {}

    def note(frame, *_):
        if frame.f_globals.get("__name__", "").startswith("domain."):
            run[frame.f_code] = frame.f_globals["__name__"]

    for view in campaigns:
        versions = [current(view, entry) for entry in view.entries(1, view.head)]
        folded = state.State()
        sys.setprofile(note)
        try:
            for version in versions:
                version.fold(folded)
        finally:
            sys.setprofile(None)
        assert folded == view.state
    evolves = {kind.evolve.__code__ for kind in EVENT_TYPES.values()}
    assert evolves <= run.keys(), "The fixtures must fold every event."
    constants = {name for code in run for name in names_in(code) if name.isupper()}
    pinned_above = {"TRACKS", "EXTRA_TRACKS", "VITALS", "INCAPACITATED_AT", "EXHAUSTED_AT"}
    pinned_above |= {"OPEN_ATTACKS", "ADDITIONS_FROM"}
    assert constants == {*pinned_above, "STAKES", "_PLACES", "KINDS"}
    assert "domain.base.text" not in run.values()


def test_what_an_entry_relied_on_is_still_marked_alike(campaigns):
    """A ruling compares a stored mark with today's, and fells the entry if they differ."""
    marks = [
        (follow, view.at(entry.number))
        for view in campaigns
        for entry in view.entries(1, view.head)
        for follow in entry.header["follows"]
        if follow["mark"]
    ]
    assert {follow["how"] for follow, _ in marks} == {"roll", "deal", "cause"}
    for follow, then in marks:
        assert current(then, then.entry(follow["entry"])).mark(follow["how"]) == follow["mark"]


def test_a_database_of_the_first_format_keeps_its_members_keys_and_receipts(database_url):
    kept = json.loads((FIXTURES / "format-1.database.json").read_text())
    Diary(database_url).close()
    for stream, version, topic, data in kept["rows"]:
        row = UUID(stream), version, topic, data.encode("latin-1")
        sql(database_url, "INSERT INTO {events} VALUES (?, ?, ?, ?)", *row)
    with Server(database_url) as server:
        dana = Table(server, kept["campaign"], kept["token"])
        problem(Table(server, dana.id, kept["revoked"]).request("GET", ""), 401)

        roll = {"character": "ann", "trait": "vigor"}
        again = dana.request("POST", "/rolls", json=roll, headers={"Idempotency-Key": "once"})
        assert answered(again, 201)["hash"] == kept["roll"]
        draws = dana.post("/rolls", expression="4d20")["draws"]
        assert [draw["face"] for draw in draws] == kept["next_faces"]

        headers = bearer(ADMIN_TOKEN) | {"Idempotency-Key": "founding"}
        founding = {"name": "Siwa", "army": {"ranks": ["Private"]}}
        server.client.post("/api/v1/campaigns", json=founding, headers=headers)
        assert server.diary.campaigns() == [dana.id]

        dana.post(f"/members/{again.json()['member']}/erasure", words=True)
        export = dana.request("GET", "/export").content
        assert b"Dana" not in export
        assert verify(export.splitlines).entries == dana.head
        again = dana.request("POST", "/rolls", json=roll, headers={"Idempotency-Key": "once"})
        assert (again.json()["hash"], again.json()["actor"]) == (kept["roll"], BLANK)


def test_a_second_event_of_one_name_fails_at_import():
    first = EVENT_TYPES["NoteWritten"]
    with pytest.raises(TypeError, match="already has an event called NoteWritten"):

        class NoteWritten(Event):
            pass

    assert EVENT_TYPES["NoteWritten"] is first


def test_an_earlier_revision_is_upcast_and_is_exported_as_it_was_written(table, monkeypatch):
    table.post("/game-nights", title="Siwa")
    written = table.request("GET", "/export").content
    released = EVENT_TYPES["GameNightStarted"]
    monkeypatch.delitem(EVENT_TYPES, "GameNightStarted")

    class GameNightStarted(released):
        revision: ClassVar[int] = 2
        place: str

        @classmethod
        def upcast(cls, data, revision):
            return data | {"place": f"unknown in revision {revision}"}

    decoder.cache_clear()
    try:
        table.restart()
        [night, *_] = table.server.diary.open(table.id).entry(2).events
        assert night == GameNightStarted(title="Siwa", place="unknown in revision 1")
        assert table.request("GET", "/export").content == written
        with pytest.raises(Damaged, match="Upgrade Wardiary"):
            decoder("GameNightStarted.v3")
    finally:
        decoder.cache_clear()
