"""What valid commands add to, one after another, stops at its limit and can be made room in."""

import pytest

from domain.model import limits
from domain.roster import units
from tests.table import problem

FULL_HIT, PARTIAL_HIT = {"move": [6, 6]}, {"move": [4, 4]}


@pytest.fixture
def pair(table):
    for name in ("Ada", "Ben"):
        table.post("/characters", name=name)
    return table


def no_room(table, path, /, **body):
    refusal = table.refused(409, path, **body)
    assert refusal["type"].endswith("no-more-room")
    return refusal["detail"]


def test_traits_can_be_changed_and_swapped_at_their_limit(pair):
    path = "/characters/ada/changes"
    pair.post(path, traits={f"lore {n}": "d4" for n in range(limits.MOST_TRAITS)})
    assert "Ada can have at most 200 in `traits`" in no_room(pair, path, traits={"notice": "d6"})
    pair.post(path, traits={"notice": "d6", "lore 0": None, "lore 1": "d8"})


def test_bonds(pair):
    names = [f"h{n}" for n in range(limits.MOST_BONDS)]
    pair.request("POST", "/roster", content="\n".join(["name,rank", *names]))
    pair.post("/characters/ada/changes", bonds=dict.fromkeys(names, 1))
    no_room(pair, "/characters/ada/changes", bonds={"ben": 1})
    pair.post("/characters/ada/changes", bonds={"ben": 1, "h0": 0})


def test_injuries_from_a_roll_or_a_choice(pair):
    injuries = [f"Scar {n}" for n in range(limits.MOST_INJURIES)]
    pair.post("/characters", name="Cy", injuries=injuries, wounds=2)
    move = pair.post("/moves", move="bandage", character="ada", target="cy", dice=PARTIAL_HIT)
    no_room(pair, f"/entries/{move['number']}/choices", choices=["lasting_injury"], injury="Limp")
    pair.post("/hits", target="cy", wounds=2, reason="A shell")
    no_room(pair, "/characters/cy/incapacitation")
    pair.post("/characters/cy/changes", injuries=injuries[1:])
    pair.post("/characters/cy/incapacitation")


def test_aid_is_refused_whatever_the_dice_would_say(pair):
    help = {"move": "help", "character": "ada", "stat": "smart", "target": "ben"}
    for _ in range(limits.MOST_AID):
        pair.post("/moves", **help, dice=FULL_HIT)
    no_room(pair, "/moves", **help, dice={"move": [1, 1]})
    pair.post("/moves", move="act", character="ben", stat="smart")
    pair.post("/moves", **help)


def test_force_does_not_pile_up_choices_without_end(pair):
    fog = {"move": "fog_of_war", "dice": PARTIAL_HIT, "force": True}
    for _ in range(limits.MOST_CHOICES):
        last = pair.post("/moves", character="ada", **fog)["number"]
    no_room(pair, "/moves", character="ada", **fog)
    pair.post("/moves", character="ben", **fog)
    pair.post(f"/entries/{last}/choices", choices=["tail"])
    pair.post("/moves", character="ada", **fog)


def test_the_roster_by_every_way_in(pair, monkeypatch):
    monkeypatch.setattr(limits, "MOST_SHEETS", 4)
    for query in ("", "?preview=true"):
        file = "name,unit\nCy,Scouts\nDee,Scouts"
        refusal = problem(pair.request("POST", f"/roster{query}", content=file), 409)
        assert refusal["type"].endswith("no-more-room")
    assert pair.request("POST", "/roster", content="name,unit\nCy,Scouts").status_code == 201
    for path in ("/characters", "/vehicles", "/units"):
        no_room(pair, path, name="One more")


def test_the_dead_count_among_named_extras(table, monkeypatch):
    monkeypatch.setattr(units, "MOST_NAMED_EXTRAS", 2)
    table.post("/units", name="Scouts", extras=["Al", "Bo"])
    no_room(table, "/units/scouts/changes", extras=["Al", "Bo", "Cy"])
    table.post("/units/scouts/changes", extras=["Al", "Cy"])


@pytest.mark.parametrize(
    ("limit", "path", "body"),
    [
        ("MOST_MEMBERS", "/members", {"name": "Dana", "role": "viewer"}),
        ("MOST_OPEN_MISSIONS", "/missions", {"title": "Raid", "heroes": ["ada"], "force": True}),
        ("MOST_MEDALS", "/awards", {"character": "ada", "medal": "VC", "citation": "Valour."}),
    ],
)
def test_members_missions_and_medals(pair, monkeypatch, limit, path, body):
    monkeypatch.setattr(limits, limit, 2)
    for _ in range(2):
        pair.post(path, **body)
    assert "most 2 " in no_room(pair, path, **body)
