"""Campaigns exported by earlier versions, which every later one must open and read alike.

Any `NAME.jsonl` in tests/fixtures is tested. `NAME.answers.json`, if it is there, maps entry
numbers to paths and what they answered at that entry. Neither file is ever made again, and an
answer is edited only where it was a wrong result.
"""

import json
from collections import Counter
from pathlib import Path

import pytest

from domain.audit.verify import verify
from domain.missions.cards import DECK
from tests.table import ADMIN_TOKEN, Server, answered, bearer

EXPORTS = sorted((Path(__file__).parent / "fixtures").glob("*.jsonl"))
RANGES = {
    "characters": {
        "wounds": (0, 4),
        "fatigue": (0, 3),
        "bennies": (0, 9999),
        "supplies": (0, 9999),
        "power_points": (0, 9999),
    },
    "vehicles": {"wounds": (0, 9999)},
    "units": {"morale": (-3, 3), "readiness": (0, 9999), "supplies": (0, 9999)}
    | {f"extras.{status}": (0, 2000) for status in ("fit", "out", "wounded", "dead")},
}


@pytest.fixture(params=EXPORTS, ids=lambda export: export.stem)
def export(request):
    return request.param


@pytest.fixture
def imported(export, database_url):
    with Server(database_url) as server:
        response = server.client.post(
            "/api/v1/imports", content=export.read_bytes(), headers=bearer(ADMIN_TOKEN)
        )
        yield server.table(answered(response, 201)["id"])


def cut_to(expected, answer):
    """The answer without the fields that were added after `expected` was written."""
    if isinstance(expected, dict) and isinstance(answer, dict) and expected:
        return {key: cut_to(expected[key], answer[key]) for key in expected if key in answer}
    if isinstance(expected, list) and isinstance(answer, list) and len(expected) == len(answer):
        return list(map(cut_to, expected, answer))
    return answer


def test_there_is_an_export_in_the_first_format():
    assert 1 in {json.loads(export.read_bytes().splitlines()[-1])["format"] for export in EXPORTS}


def test_it_verifies(export):
    *entries, trailer = map(json.loads, export.read_bytes().splitlines())
    report = verify(export.read_bytes().splitlines)
    assert (report.entries, report.hash) == (trailer["entries"], trailer["hash"])
    draws = sum(len(entry["draws"]) for entry in entries)
    events = (event["data"] for entry in entries for event in entry["events"])
    draws += sum(len(json.loads(e["content"])["draws"]) for e in events if "nonce" in e)
    assert report.checked + report.unrevealed + report.abandoned == draws


def test_it_answers_as_it_did_and_exports_as_it_came(export, imported):
    lines = export.read_bytes().splitlines()
    assert imported.head == len(lines)  # One entry more, for the new dice key.
    again = imported.request("GET", "/export", params={"at": len(lines) - 1})
    assert again.content.splitlines() == lines
    assert all(entry["summary"] for entry in imported.items("/entries"))

    file = export.with_suffix(".answers.json")
    answers = json.loads(file.read_bytes()) if file.exists() else {}
    for rebuilt in (False, True):
        if rebuilt:
            imported.server.diary.rebuild(imported.id)
        for at, reads in answers.items():
            for path, expected in reads.items():
                read = imported.items if isinstance(expected, list) else imported.get
                assert cut_to(expected, read(path, at=at)) == expected, f"{path}?at={at}"


def test_its_cards_add_up(imported):
    assert len(set(DECK)) == 54
    for mission in imported.items("/missions"):
        dealt, hands = Counter(mission["cards"]), mission["assignment"]
        assert dealt <= Counter(DECK)
        if hands:
            assert Counter(filter(None, [*hands.values(), mission["discard"]])) <= dealt
            assert set(hands) >= set(mission["heroes"])
        for turn in mission["turns"]:
            assert turn["card"] == hands[turn["character"]]
    for entry in imported.items("/entries", kind="assignment", status="standing"):
        assigned = entry["events"][0]
        dealt = imported.get(f"/missions/{assigned['mission']}")["cards"]
        assert sorted([*assigned["hands"].values(), *assigned["discards"]]) == sorted(dealt)


def reading(sheet, track):
    kind, _, status = track.partition(".")
    return sheet[kind][status] if status else sheet[kind]


def test_its_tracks_add_up(imported):
    """From the sheet as it joined, each change starts where the last ended, up to today's."""
    joined = {
        event["id"]: entry["number"]
        for entry in imported.items("/entries")
        for event in entry["events"]
        if event["type"] in ("CharacterEnlisted", "VehicleAdded", "UnitFormed")
    }
    for kind, ranges in RANGES.items():
        for sheet in imported.items(f"/{kind}"):
            path = f"/{kind}/{sheet['id']}"
            first = imported.get(path, at=joined[sheet["id"]])
            held = {track: reading(first, track) for track in ranges}
            for change in imported.items(f"{path}/history"):
                if change["track"] in sheet["tracks"]:  # Its ends are the rulebook's.
                    continue
                lowest, highest = ranges[change["track"]]
                assert change["before"] == held[change["track"]], change
                assert lowest <= change["after"] <= highest, change
                held[change["track"]] = change["after"]
            assert held == {track: reading(sheet, track) for track in ranges}
