"""POST /roster: what each kind of file becomes, and that it is all of it or nothing."""

import copy
import json
import random
import socket
import tracemalloc

import pytest

from api.importers import recognise
from api.routes.roster import LARGEST_ROSTER
from domain.audit.verify import verify
from domain.base.refusals import Refusal
from tests.api.importers.character_files import DICE, actor, savaged, vehicle, written
from tests.api.serving import serving
from tests.table import Server, answered, problem

ATTRIBUTES = {name: f"d{sides}" for name, sides in DICE.items()}
TRACKS = ("wounds", "fatigue", "bennies", "starting_bennies", "power_points", "full_power_points")
COMPANY = """name,rank,unit,medals,bonds
Lucas,Lt.,ESCORT,Military Cross,Bell: 2
Bell,,Camel Corps,Military Medal; Military Medal,Escort: 1
Ali,,camel corps,,
"""


def send(table, file, query="", **headers):
    return table.request("POST", f"/roster{query}", content=written(file), headers=headers)


def previewed(table, file):
    return answered(send(table, file, "?preview=true"), 200)


def refused(table, file, status=422):
    head = table.head
    refusal = problem(send(table, file), status)
    assert refusal == problem(send(table, file, "?preview=true"), status)
    assert table.head == head
    return refusal


def test_a_savaged_us_export(table):
    found = previewed(table, savaged())
    (hero,) = found["characters"]
    skills = {"healing": "d10+2", "riding": "d4-1", "language (arabic)": "d6"}
    assert (found["format"], hero["traits"]) == ("savaged.us", ATTRIBUTES | skills)
    assert (hero["name"], hero["rank"]) == ("Edith Marsh", "Private")
    assert hero["edges"] == ["Healer", "Desert Born"]
    assert [hero[track] for track in TRACKS] == [2, 1, 1, 4, 7, 15]
    assert found["unused"] == [
        "rank", "rankName", "attributes[].mod", "attributes[].dieValue", "skills[]: (Unskilled)",
        "skills[].mod", "edges[].id", "hindrances[].id", "abs[].name",
    ]  # fmt: skip


@pytest.mark.parametrize("under", ["data", "system"])
def test_a_foundry_actor(table, under):
    found = previewed(table, actor(under))
    (hero,) = found["characters"]
    assert (found["format"], hero["id"], hero["edges"]) == (
        "foundry",
        "юрий-орлов",
        ["Level Headed"],
    )
    assert hero["traits"] == ATTRIBUTES | {"shooting": "d12+1", "stealth": "d6-1"}
    assert [hero[track] for track in TRACKS] == [1, 2, 5, 2, 4, 10]
    assert found["unused"] == ["items[]: Untrained (skill)", "flags"]


def test_foundrys_flags_and_pools(table):
    pools = {"Magic": {"value": 3, "max": 9}, "general": {"value": 0, "max": 0}, "Gift": {"max": 5}}
    down = actor(status={"isIncapacitated": True}, powerPoints=pools)
    found = previewed(table, [down, vehicle(), vehicle(3, wrecked=True) | {"name": "Hulk"}])
    (hero,) = found["characters"]
    assert (hero["status"], hero["power_points"]) == ("incapacitated", 3)
    assert [(v["wounds"], v["status"]) for v in found["vehicles"]] == [
        (2, "damaged"),
        (4, "wrecked"),
    ]
    assert {"system.powerPoints.Gift", "system.handling"} <= set(found["unused"])


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "utf-16-le"])
def test_json_that_passed_through_windows(table, encoding):
    text = "\r\n" + json.dumps(actor(), ensure_ascii=False, indent=2).replace("\n", "\r\n")
    expected = previewed(table, actor()) | {"encoding": encoding.removesuffix("-sig")}
    assert previewed(table, text.encode(encoding)) == expected


@pytest.mark.parametrize("gap", ["\u00a0", "\t", "\r\n"])
def test_any_gap_in_a_name_is_a_space(table, gap):
    found = previewed(table, [actor(name=f"Tom{gap}Hale"), savaged(name=f"Ann{gap}Lee")])
    assert [hero["name"] for hero in found["characters"]] == ["Tom Hale", "Ann Lee"]


@pytest.mark.parametrize("label", ["jsonl", "ndjson"])
def test_a_pack_that_was_pasted_from_a_chat(table, label):
    pack = "\n".join(json.dumps(actor(name=name)) for name in ("Ann", "Bob"))
    assert previewed(table, f"```{label}\n{pack}\n```\n") == previewed(table, pack)


def test_the_preview_is_what_the_one_entry_records_and_one_undo_removes(any_table):
    table = any_table
    escort = table.post("/units", name="Escort")["number"]
    found = previewed(table, COMPANY)
    assert table.head == escort
    entry = answered(send(table, COMPANY), 201)
    assert entry["summary"] == "The roster takes in Lucas, Bell, Ali and Camel Corps from a file."
    assert found["characters"] == table.items("/characters")
    assert found["units"] == [table.get("/units/camel-corps")]
    assert [(hero["unit"], hero["bonds"]) for hero in found["characters"]] == [
        ("escort", {"bell": 2}), ("camel-corps", {"escort": 1}), ("camel-corps", {}),
    ]  # fmt: skip
    awards = [(a["character"], a["entry"], a["basis"]) for a in table.items("/awards", limit=1)]
    assert awards == [(id, entry["number"], "carried_over") for id in ("lucas", "bell", "bell")]
    assert table.preview(escort)["falls"]

    table.rule(entry["number"])
    assert table.items("/characters") == []
    assert [unit["id"] for unit in table.items("/units")] == ["escort"]


def test_ids_are_kept_where_free_and_bonds_follow_the_rest(table):
    table.rule(table.post("/characters", name="Bell")["number"])
    file = "id,name,bonds\n,Sam,Bell: 3\nbell,Bell,sam: 1\nsam,Smith,bell: 2\nsmith-2,Smith,\n"
    assert [(hero["id"], hero["bonds"]) for hero in previewed(table, file)["characters"]] == [
        ("sam-2", {"bell-2": 3}), ("bell-2", {"sam": 1}), ("sam", {"bell-2": 2}), ("smith-2", {}),
    ]  # fmt: skip


def test_the_rosters_own_csv_imports_again(table):
    table.post("/units", name="Escort")
    for file in (COMPANY, [savaged(name="=Edith"), actor()]):
        answered(send(table, file), 201)
    other = table.another()
    other.post("/units", name="Escort")
    answered(send(other, table.request("GET", "/characters?format=csv").content), 201)
    assert other.items("/characters") == table.items("/characters")


def test_a_campaign_with_an_import_is_exported_verified_and_imported(table, tmp_path):
    crowd = [actor(name=f"Hero {n}") for n in range(8)]
    entry = answered(send(table, [*crowd, vehicle()]), 201)
    assert entry["summary"].endswith("Hero 4 and 4 others from a file.")
    export = table.request("GET", "/export").content
    assert verify(export.splitlines).entries == table.head
    assert "whole campaign" in refused(table, export)["detail"]
    with Server(f"sqlite:///{tmp_path / 'other.sqlite'}") as other:
        taken = other.client.post("/api/v1/imports", content=export, headers=table.headers)
        again = other.table(answered(taken, 201)["id"])
        for kind in ("/characters", "/vehicles"):
            assert again.items(kind) == table.items(kind)


@pytest.mark.parametrize(
    ("rows", "status", "code"),
    [
        (",LUCAS ,fit,,,", 409, "already-on-roster"),
        ("lucas,Another,,,,", 409, "already-on-roster"),
        (",bell,fit,,,", 422, "listed-twice"),
        ("b,Another,,,,", 422, "listed-twice"),
        (",Ali,fit,3,,", 422, "invalid"),
        (",Ali,,,Twins,", 422, "invalid"),
        (",Ali,,,,Ali: 1", 422, "invalid"),
        (",Ali,,,,Nobody: 1", 422, "unknown-target"),
    ],
)
def test_one_bad_row_refuses_the_file(table, rows, status, code):
    table.post("/characters", name="Lucas")
    for _ in range(2):
        table.post("/units", name="Twins", id=f"t{table.head}")
    refusal = refused(table, f"id,name,status,fatigue,unit,bonds\nb,Bell,,,,\n{rows}\n", status)
    assert (refusal["type"].rpartition(":")[2], refusal["row"]) == (code, 3)
    assert refusal["detail"].startswith("Row 3")


@pytest.mark.parametrize(
    ("file", "cause"),
    [
        (actor() | {"flags": {"exportSource": {"system": "dnd5e"}}}, "game system dnd5e"),
        (vehicle() | {"_stats": {"systemId": "pf2e"}}, "game system pf2e"),
        ({"name": "Ork", "type": "npc", "system": {"hp": 3}}, "Ork: This Foundry actor has no"),
        (actor()["items"][3], "of the type edge"),
        (savaged(edges=[12, 40]), "Generic JSON"),
        (savaged(wounds=7), "Edith Marsh: That track runs from 0 to 4"),
        (savaged(bennies=True), "Edith Marsh: `bennies` must be a whole number"),
        (savaged(skills=[{"name": "Vigor", "value": "d4"}]), "Vigor is given twice"),
        (savaged(skills=[{"name": "Notice", "value": "d7"}]), '"d7" is not a trait die'),
        ([actor(), actor("data")], "Юрий Орлов: The file has this name or id twice"),
        ([actor(), 3], "#2: This JSON is neither"),
        ('{"name": "A", "name": "B"}', "name is given twice"),
        (written(actor())[:-9], "cannot be read"),
        ([], "no hero or vehicle"),
        (b"%PDF-1.7\n", "This is a PDF"),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "",
)
def test_a_refusal_names_its_cause(table, file, cause):
    assert cause in refused(table, file)["detail"]


@pytest.mark.parametrize(
    ("file", "code"),
    [
        (b"[" * 10_000 + b"]" * 10_000, "bad-json"),
        (b'{"a":' * 10_000 + b"1" + b"}" * 10_000, "bad-json"),
        (b"[" + b"[]," * 1_000_000 + b"[]]", "too-large"),
        (b"[" + b"{}," * 1000 + b"{}]", "too-large"),
    ],
    ids=["lists", "objects", "values", "sheets"],
)
def test_monstrous_json_is_refused_in_little_memory(file, code):
    tracemalloc.start()
    try:
        with pytest.raises(Refusal) as refusal:
            recognise.read(file, army=None)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert refusal.value.problem == code
    assert peak < 2 * len(file) + 2**20


def test_it_keeps_the_conventions_of_a_command(table):
    problem(send(table.member("player"), actor()), 403)
    problem(send(table, b" " * (LARGEST_ROSTER + 1)), 413)
    seen = {"If-Match": send(table, actor(), "?preview=true").headers["ETag"]}
    once = {"Idempotency-Key": "once"}
    first = answered(send(table, actor(), **seen, **once), 201)
    assert answered(send(table, actor(), **seen, **once), 201) == first
    problem(send(table, savaged(), **once), 422)
    problem(send(table, savaged(), **seen), 412)
    assert table.head == first["number"]


def places(value):
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from places(value[key])


def test_a_wrong_value_anywhere_is_read_or_refused(table):
    luck, statuses = random.Random(6), set()
    odd = [None, True, -1, 1.5, 10**30, "", " ", "{x}\x00", "x" * 500, [], [[]], [1], {}, {"a": {}}]
    for file in (savaged(), actor(), actor("data"), vehicle()):
        for place in range(len(list(places(file)))):
            changed = copy.deepcopy(file)
            holder, key = list(places(changed))[place]
            holder[key] = luck.choice(odd)
            statuses.add(send(table, changed, "?preview=true").status_code)
    assert statuses == {200, 422}


@pytest.mark.parametrize(
    "path",
    [
        "/api/v1/campaigns/{}/roster",
        "/api/v1/campaigns/{}/roster?preview=true",
        "/c/{}/roster/preview",
    ],
)
def test_a_token_that_is_revoked_during_its_upload_is_refused(table, path):
    gm, head = table.post("/members", name="Dana", role="gm"), table.head
    with serving(table.server) as origin:
        address = "127.0.0.1", int(origin.rpartition(":")[2])
        with socket.create_connection(address, 60) as line, line.makefile("rb") as answer:
            line.sendall(
                f"POST {path.format(table.id)} HTTP/1.1\r\nHost: here\r\nExpect: 100-continue\r\n"
                f"Authorization: Bearer {gm['token']}\r\nContent-Length: 8\r\n\r\n".encode()
            )
            assert (answer.readline().split()[1], answer.readline()) == (b"100", b"\r\n")
            assert table.request("DELETE", f"/members/{gm['id']}").status_code == 204
            line.sendall(b"name\nAda")
            assert answer.readline().split()[1] == b"401"
    assert table.head == head
