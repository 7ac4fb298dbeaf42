"""An export that no play could have written is refused by its entry, however well it is chained."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from domain.audit.verify import verify
from domain.base.refusals import Invalid
from domain.missions.cards import DECK
from tests.store.play import forged
from tests.table import ADMIN_TOKEN, Server, answered, bearer, problem

ROOT = Path(__file__).parents[3]
HONEST = (ROOT / "tests" / "fixtures" / "format-1-every-event.jsonl").read_bytes().splitlines()


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(f"sqlite:///{tmp_path_factory.mktemp('impossible') / 'diary.sqlite'}") as server:
        yield server


def send(server, lines):
    content = b"".join(lines)
    return server.client.post("/api/v1/imports", content=content, headers=bearer(ADMIN_TOKEN))


def first_with(name):
    return next(n for n, line in enumerate(HONEST, 1) if f'"{name}.v1"'.encode() in line)


def data(form, name):
    return next(event["data"] for event in form["events"] if event["type"] == f"{name}.v1")


def id_of(name):
    return data(json.loads(HONEST[first_with(name) - 1]), name)["id"]


def assert_refused(server, lines, number):
    refusal = problem(send(server, lines), 422)
    assert (refusal["type"].rpartition(":")[2], refusal["entry"]) == ("bad-export", number)
    assert server.diary.campaigns() == []
    with pytest.raises(Invalid, match=f"#{number}"):
        verify(lambda: lines)


HERO, UNIT = id_of("CharacterEnlisted"), id_of("UnitFormed")
BRIEFING = {"type": "BriefingWritten.v1", "data": {"briefing": "Go."}}


@pytest.mark.parametrize(
    ("name", "fields"),
    [
        ("CampaignFounded", {"army": None}),
        ("CharacterEnlisted", {"rank": "Admiral"}),
        ("CharacterEnlisted", {"medals": ["Iron Cross"]}),
        ("CharacterEnlisted", {"traits": {"notice": "good"}}),
        ("CharacterEnlisted", {"stats": {"lucky": 1}}),
        ("CharacterEnlisted", {"bennies": -4}),
        ("CharacterEnlisted", {"wounds": 5}),
        ("CharacterEnlisted", {"name": "A\0da"}),
        ("CharacterEnlisted", {"id": "a/b"}),
        ("CharacterChanged", {"target": UNIT}),
        ("Transferred", {"unit": HERO}),
        ("UnitFormed", {"vigor": "d7"}),
        ("VehicleAdded", {"crew": {"nobody": "driver"}}),
        ("MissionBriefed", {"id": HERO}),
        ("MissionBriefed", {"commander": UNIT}),
        ("CardsAssigned", {"discards": ["ZZ"]}),
        ("CardsAssigned", {"hands": {}}),
        ("CasualtiesTaken", {"card": "ZZ"}),
        ("TraitRolled", {"modifiers": [{"kind": "card", "value": 0, "detail": "ZZ"}]}),
        ("TraitRolled", {"sides": 7}),
        ("TraitRerolled", {"of": 2}),
        ("MoveMade", {"pools": [{"name": "good", "sides": 6, "faces": [1], "table": True}]}),
        ("DiceRolled", {"expression": "good"}),
        ("MoveMade", {"stat": "lucky"}),
        ("MedalAwarded", {"medal": "Iron Cross"}),
        ("MedalAwarded", {"mission": "nowhere"}),
        ("RankSet", {"rank": "Admiral"}),
        ("NoteWritten", {"because": 9999}),
        (
            "RulingWeighed",
            {"changes": [{"target": HERO, "field": "award", "before": 1, "after": 2}]},
        ),
    ],
)
def test_an_impossible_event_is_refused_by_its_entry(server, name, fields):
    number = first_with(name)
    assert_refused(
        server, forged(HONEST, lambda log: data(log[number], name).update(fields)), number
    )


@pytest.mark.parametrize("fields", [{"kind": "briefing"}, {"actor": "\0"}, {"time": "2026-W10-5"}])
def test_an_impossible_header_is_refused_by_its_entry(server, fields):
    number = first_with("NoteWritten")
    assert_refused(server, forged(HONEST, lambda log: log[number].update(fields)), number)


@pytest.mark.parametrize("name", ["HitDealt", "CardsAssigned", "CasualtiesTaken"])
def test_an_entry_must_follow_what_it_needs(server, name):
    number = first_with(name)
    assert_refused(server, forged(HONEST, lambda log: log[number].update(follows=[])), number)


def test_a_ruling_cannot_strike_a_hero_and_leave_what_they_did(server):
    number = first_with("RulingWeighed")
    struck = {"entry": first_with("CharacterEnlisted"), "status": "struck", "by": number}
    lines = forged(HONEST, lambda log: data(log[number], "Ruled")["revisions"].append(struck))
    assert_refused(server, lines, number)


def test_a_rank_that_a_ruling_left_off_the_ladder_imports(table, tmp_path):
    table.post("/settings", army={"ranks": ["Low", "Middle", "High"]})
    table.post("/characters", name="Ada", rank="High")
    table.post("/awards", character="ada", rank="Low", citation="Broken")
    raised = table.post("/awards", character="ada", rank="High", citation="Restored")["number"]
    table.post("/settings", army={"ranks": ["Low", "Middle", "High", "Top"]})
    table.post("/awards", character="ada", promotion=True, citation="Brave")
    table.post("/settings", army={"ranks": ["Low", "High", "Top"]})
    table.rule(raised)
    with Server(f"sqlite:///{tmp_path / 'copy.sqlite'}") as other:
        answered(send(other, [table.request("GET", "/export").content]), 201)
        assert other.table(table.id).get("/characters/ada")["rank"] == "Middle"


def with_notes(table, texts):
    table.post("/notes", text="Sand.")
    events = [{"type": "NoteWritten.v1", "data": {"text": text}} for text in texts]
    lines = table.request("GET", "/export").content.splitlines()
    return forged(lines, lambda log: log[2].update(events=events, count=len(events)))


@pytest.mark.parametrize("texts", [[[{}] * 10**6], ["x"] * 30_000], ids=["values", "events"])
def test_a_line_that_holds_too_much_is_refused(table, server, texts):
    refusal = problem(send(server, with_notes(table, texts)), 422)
    assert "(entry #2) holds more" in refusal["detail"]


def test_punctuation_in_a_long_lines_text_weighs_nothing(table, tmp_path):
    with Server(f"sqlite:///{tmp_path / 'copy.sqlite'}") as other:
        answered(send(other, with_notes(table, ['\\"' + "{[," * 3000 + "\\"] * 300)), 201)


CAPPED = """
import re, resource, sys
from api.cli import main
used = int(re.search(r"VmSize:\\s*(\\d+)", open("/proc/self/status").read())[1]) * 1024
resource.setrlimit(resource.RLIMIT_AS, (used + 200 * 2**20,) * 2)
main()
"""


@pytest.mark.skipif(sys.platform != "linux", reason="The cap is read from /proc.")
def test_a_line_past_a_cap_on_memory_is_refused(table, tmp_path, monkeypatch):
    (file := tmp_path / "long.jsonl").write_bytes(b"".join(with_notes(table, [["ab"] * 2 * 10**6])))
    monkeypatch.setenv("WARDIARY_DATABASE_URL", f"sqlite:///{tmp_path / 'copy.sqlite'}")
    command = [sys.executable, "-c", CAPPED, "import", file]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False)
    assert done.returncode == 1
    assert "Line 2 of the export needs more memory" in done.stderr


@pytest.mark.parametrize(
    ("name", "change"),
    [
        ("WordsCorrected", lambda form: data(form, "WordsCorrected").update(field="story")),
        ("WordsCorrected", lambda form: data(form, "WordsCorrected").update(entry=99)),
        ("OccasionNamed", lambda form: data(form, "OccasionNamed").update(occasion="ada")),
        ("TracksKept", lambda form: data(form, "TracksKept").update(blows={"nobody": 1})),
        ("BiographyWritten", lambda form: data(form, "BiographyWritten").update(target="escort")),
        ("HitDealt", lambda form: form["events"][1].update(BRIEFING)),
    ],
)
def test_impossible_words_occasions_and_kept_tracks_are_refused(server, name, change):
    lines = (ROOT / "tests" / "fixtures" / "format-1-archive.jsonl").read_bytes().splitlines()
    number = next(n for n, line in enumerate(lines, 1) if f'"{name}.v1"'.encode() in line)
    assert_refused(server, forged(lines, lambda log: change(log[number])), number)


FIGHT = (ROOT / "tests" / "fixtures" / "format-1-combat.jsonl").read_bytes().splitlines()
STICK = {"name": "Stick", "trait": "fighting", "damage": "a lot"}


@pytest.mark.parametrize(
    ("name", "fields"),
    [
        ("SideTaken", {"target": "nobody"}),
        ("DefencesSet", {"defences": {"armor": None}}),
        ("WeaponsChanged", {"weapons": [STICK]}),
        ("UnitTraitsChanged", {"target": "ada"}),
        ("RoundDealt", {"engagement": "other"}),
        ("RoundDealt", {"hands": []}),
        ("RoundDealt", {"hands": [{"fighter": "ada", "card": "2S", "drawn": ["2S", "AS"]}]}),
        ("RoundDealt", {"hands": [{"fighter": "ada", "card": card} for card in ("2S", "AS")]}),
        ("AttackMade", {"character": "танк"}),
        ("AttackMade", {"results": []}),
        ("AttackMade", {"sides": 12}),
        ("AttackRerolled", {"of": 9}),
        ("DamageRolled", {"shot": 1}),
        ("DamageRolled", {"outcome": "shaken"}),
        ("ShakenOff", {"character": "bo"}),
    ],
)
def test_an_impossible_fight_is_refused(server, name, fields):
    number = next(n for n, line in enumerate(FIGHT, 1) if f'"{name}.v1"'.encode() in line)
    lines = forged(FIGHT, lambda log: data(log[number], name).update(fields))
    assert_refused(server, lines, number)


def test_a_server_cannot_choose_what_the_action_deck_lacks(table, server):
    """Its one draw is honest, and with any key gives the only card that it has left in."""

    def stack_the_deck(log):
        dealt = data(log[4], "RoundDealt")
        dealt.update(hands=[{"fighter": "ada", "card": "RJ"}], gone=[c for c in DECK if c != "RJ"])
        log[4]["draws"][0].update(sides=1, face=1)

    table.post("/characters", name="Ada")
    table.post("/engagements", id="raid", title="The raid")
    table.post("/engagements/raid/rounds", fighters=["ada"])
    lines = table.request("GET", "/export").content.splitlines()
    assert_refused(server, forged(lines, stack_the_deck), 4)
