"""Sealing and revealing, and what rulings and corrections make of both."""

import hmac
import json
from hashlib import sha256

import pytest

from domain.audit.verify import verify
from tests.secret_play import BODIES, exported, reveal, seal, seal_each

ROUTES = {kind: f"/{kind}s" for kind in BODIES}
NOTICE = {"character": "ada", "trait": "notice"}
LOADED = {"dice": {"trait": [5], "wild": [2]}}


@pytest.fixture
def gm(table):
    """Entry 2 enlists Ada. Whatever a test does, the log verifies."""
    table.post("/characters", name="Ada", traits={"notice": "d8"})
    yield table
    verify(exported(table, secrets="true").copy)


def code(refusal):
    return refusal["type"].rpartition(":")[2]


def test_every_seal_looks_alike_and_changes_nothing(gm):
    before = gm.server.diary.open(gm.id)
    seal_each(gm)
    seal(gm, roll=NOTICE)
    seal(gm, note={"text": "Long. " * 1000, "because": 2, "force": True})
    seals = [json.loads(line) for line in exported(gm)[2:-1]]
    assert len(seals) == 7
    its_own = {"number", "time", "hash", "previous", "play", "nonce"}
    for form in seals:
        [event] = form.pop("events")
        assert (event["type"], len(event["data"].pop("seal")), event["data"]) == (
            "SecretSealed.v1", 64, {},
        )  # fmt: skip
        assert {field: form[field] for field in form.keys() - its_own} == {
            "format": 2, "kind": "secret", "actor": "Admin", "member": None, "forced": False,
            "count": 1, "follows": [], "draws": [], "key": 1, "drawn": 0,
        }  # fmt: skip
    assert gm.server.diary.open(gm.id).state == before.state
    assert gm.get("/entries/3")["summary"] == "The GM seals a secret."
    assert gm.post("/characters", name="Major Vexholm")["events"][0]["id"] == "major-vexholm"


@pytest.mark.parametrize("kind", BODIES)
def test_a_reveal_records_what_the_open_command_would_and_opens_its_seal(gm, kind):
    body = BODIES[kind] | ({"dice": {"expression": [1, 2, 6]}} if kind == "roll" else {})
    sealed = gm.post("/secrets", **{kind: body})
    revealed = reveal(gm, sealed["number"])
    *events, proof = revealed["events"]
    in_the_open = gm.another().post(ROUTES[kind], **body)
    assert (revealed["kind"], events) == ("reveal", in_the_open["events"])
    assert (
        revealed["summary"] == in_the_open["summary"][:-1] + "; this was the secret sealed in #3."
    )
    hashed = sha256(bytes.fromhex(proof["nonce"]) + proof["content"].encode()).hexdigest()
    assert (hashed, json.loads(proof["content"])["body"]) == (sealed["events"][0]["seal"], body)


def test_the_gm_lists_the_secrets_as_of_any_moment(gm):
    numbers = seal_each(gm)
    revealed = reveal(gm, numbers["note"])["number"]
    gm.rule(numbers["unit"])
    listed = gm.items("/secrets", limit=2)
    assert [(s["entry"], s["kind"], s["content"]) for s in listed] == [
        (numbers[kind], kind, body) for kind, body in BODIES.items()
    ]
    assert [(s["revealed"], s["revealed_in"]) for s in listed[:2]] == [
        (True, revealed),
        (False, None),
    ]
    assert [s["entry"] for s in listed if s["status"] == "struck"] == [numbers["unit"]]
    assert listed[1]["roll"]["total"] == sum(listed[1]["roll"]["dice"]["expression"])
    assert listed[2]["summary"] == "Major Vexholm takes the field for the enemy."
    assert [s["revealed"] for s in gm.items("/secrets", at=numbers["roll"])] == [False, False]
    assert "Quillfeather" in gm.request("GET", "/secrets", params={"format": "csv"}).text


@pytest.mark.parametrize(
    ("body", "status", "said"),
    [
        ({}, 422, "give one of"),
        ({"note": {"text": "a"}, "unit": {"name": "b"}}, 422, "give one of"),
        ({"note": {"txet": "a"}}, 422, "Did you mean `text`?"),
        ({"note": {"text": "a", "because": 9}}, 422, "There is no entry #9"),
        ({"roll": {"character": "adda", "trait": "notice"}}, 422, "ada"),
        ({"roll": NOTICE | {"dice": {"trait": [9]}}}, 422, "a d8 cannot show 9"),
        ({"character": {"name": "Bo", "rank": "Pope"}}, 422, "Pope"),
        ({"vehicle": {"name": "Car", "id": "ada"}}, 409, "has been used"),
    ],
)
def test_what_the_open_command_would_refuse_is_not_sealed(gm, body, status, said):
    assert said in gm.refused(status, "/secrets", **body)["detail"]
    assert gm.items("/secrets") == []


def test_a_secret_roll_has_draws_of_its_own_under_the_key_in_force(gm):
    gm.post("/rolls", expression="2d6")
    number = seal(gm, roll={"expression": "12d20", "salt": "mine"})
    faces = gm.items("/secrets")[0]["roll"]["dice"]["expression"]
    assert gm.post("/rolls", expression="d6")["draws"][0]["index"] == 2
    key = bytes.fromhex(gm.post("/dice/reveal")["events"][0]["key"])
    revealed = reveal(gm, number)
    nonce = revealed["events"][-1]["nonce"]
    macs = (hmac.digest(key, f"{nonce}\0mine:{n}".encode(), "sha256") for n in range(12))
    assert faces == [int.from_bytes(mac, "big") % 20 + 1 for mac in macs]
    assert (revealed["roll"]["dice"]["expression"], revealed["draws"]) == (faces, [])
    # Otherwise a player could foresee a roll by salting it as a revealed one was.
    gm.refused(422, "/rolls", expression="12d20", salt=f"{nonce}\0mine")


def test_a_revealed_roll_is_as_it_fell_and_leaves_play_as_it_is(gm):
    number = seal(gm, roll=NOTICE | LOADED | {"against": 6})
    gm.post("/characters/ada/changes", traits={"notice": "d4"})
    hit = gm.post("/hits", target="ada", wounds=2, reason="A shell")["number"]
    own = gm.post("/rolls", **NOTICE, dice={"trait": [1], "wild": [2]})["number"]
    stats = gm.get("/dice/stats")
    revealed = reveal(gm, number)
    roll, shown = revealed["roll"], revealed["number"]
    assert (roll["sides"]["trait"], roll["modifiers"], roll["total"]) == (8, [], 5)
    assert roll["outcome"] == "failure"
    assert [(row["entry"], row["total"]) for row in gm.items("/rolls")][-1] == (shown, 5)
    assert gm.get("/dice/stats") == stats
    assert [each["entry"] for each in gm.preview(hit)["affected"]] == [own]
    assert code(gm.refused(409, f"/entries/{shown}/reroll")) == "secret-roll"
    for ruling in ("amend", "replay"):
        refusal = gm.refused(409, f"/entries/{shown}/rulings", ruling=ruling, reason="No.")
        assert code(refusal) == "secret-roll"
    gm.restart()
    assert gm.post(f"/entries/{own}/reroll")["kind"] == "reroll"


def test_a_roll_waits_while_its_hero_is_struck_but_not_while_they_are_dead(gm):
    number = seal(gm, roll=NOTICE)
    assert gm.preview(2)["falls"] == []
    struck = gm.rule(2)["number"]
    assert code(gm.refused(409, f"/entries/{number}/reveal")) == "cannot-reveal"
    gm.rule(struck)
    gm.post("/characters/ada/changes", status="dead")
    revealed = reveal(gm, number)["number"]
    assert revealed in gm.preview(2)["falls"]


def test_a_sheet_whose_id_is_taken_by_then_gets_another(gm):
    spy = {"name": "Spy", "gear": ["Poison"], "wild_card": False}
    numbers = [seal(gm, character=spy | given) for given in ({}, {"id": "spy"}, {"id": "mole"})]
    gm.post("/units", name="Spy")
    assert [reveal(gm, n)["events"][0]["id"] for n in numbers] == ["spy-2", "spy-3", "mole"]
    assert gm.get("/characters/spy-3")["gear"] == ["Poison"]


def test_a_sheet_joins_only_as_it_was_sealed(gm):
    unit = gm.post("/units", name="Escort")["number"]
    posted = seal(gm, character={"name": "Bo", "unit": "escort"})
    crewed = seal(gm, vehicle={"name": "Car", "crew": {"ada": "driver"}})
    ranked = seal(gm, character={"name": "Cy", "rank": "Maj"})
    plain = seal(gm, character={"name": "Dov"})
    gm.rule(unit)
    gm.post("/characters/ada/changes", status="retired")
    gm.post("/settings/ranks", was="Major", name="Commandant")
    gm.post("/settings/ranks", was="Private", after="Corporal")
    for number, why in ((posted, "escort"), (crewed, "Ada is dead or retired"), (ranked, "rank")):
        refusal = gm.refused(409, f"/entries/{number}/reveal")
        assert (code(refusal), why in refusal["detail"]) == ("cannot-reveal", True), refusal
    assert (
        reveal(gm, plain)["events"][0]["rank"]
        == gm.get("")["army"]["ranks"][0]["name"]
        != "Private"
    )


def test_a_revealed_vehicle_is_in_the_record_of_its_crew(gm):
    reveal(gm, seal(gm, vehicle={"name": "Car"}))
    gm.post("/vehicles/car/changes", crew={"ada": "driver"})
    [posting] = gm.get("/characters/ada/record")["postings"]
    assert (posting["vehicle"], posting["seat"]) == ("car", "driver")


def test_a_secret_is_revealed_once_and_undoing_that_hides_nothing(gm):
    number = seal(gm, unit=BODIES["unit"])
    assert "warnings" not in gm.preview(number)
    revealed = reveal(gm, number)["number"]
    assert code(gm.refused(409, f"/entries/{number}/reveal")) == "already-revealed"
    assert gm.preview(number)["falls"] == [revealed]
    for undone in (number, revealed):
        [warning] = gm.preview(undone)["warnings"]
        assert warning.startswith(f"Striking #{revealed} does not make it secret again")
    ruling = gm.rule(revealed)["number"]
    assert gm.items("/units") == []
    assert "Thrupwich" in gm.member("viewer").get(f"/entries/{revealed}")["summary"]
    assert code(gm.refused(409, f"/entries/{number}/reveal")) == "already-revealed"
    gm.rule(ruling)
    assert len(gm.items("/units")) == 1


def test_only_a_standing_seal_is_revealed(gm):
    number = seal(gm, note=BODIES["note"])
    ruling = gm.rule(number)["number"]
    assert code(gm.refused(409, f"/entries/{number}/reveal")) == "entry-struck"
    assert code(gm.refused(409, "/entries/2/reveal")) == "not-a-secret"
    gm.refused(404, "/entries/99/reveal")
    gm.rule(ruling)
    assert reveal(gm, number)["events"][0]["text"] == BODIES["note"]["text"]


def test_a_revealed_note_is_searched_corrected_and_told_like_any_other(gm):
    def found(q, **params):
        return [entry["number"] for entry in gm.items("/entries", q=q, kind="reveal", **params)]

    def book():
        return gm.request("GET", "/book").text

    number = seal(gm, note=BODIES["note"])
    gm.refused(422, f"/entries/{number}/corrections", field="text", text="Another.")
    assert "secret" not in book()
    revealed = reveal(gm, number)["number"]
    assert (found("quillfeather"), found("quillfeather", at=number)) == ([revealed], [])
    assert (book().count("Quillfeather"), "sealed in" in book()) == (1, True)
    gm.post(f"/entries/{revealed}/corrections", field="text", text="The guide is honest.")
    assert (found("quillfeather"), found("honest")) == ([], [revealed])
    assert "The guide is honest." in book()


def test_a_note_follows_its_cause_only_if_that_stands_when_it_is_revealed(gm):
    cause = gm.post("/rolls", expression="d6")["number"]
    first, second = (seal(gm, note={"text": "So.", "because": cause}) for _ in range(2))
    revealed = reveal(gm, first)["number"]
    assert gm.rule(cause, cascade=True)["falls"] == [revealed]
    assert [follow["entry"] for follow in reveal(gm, second)["follows"]] == [second]
