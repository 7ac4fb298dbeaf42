"""A game in which every erasable field of every command holds a word of its own, to be hunted."""

import re
from itertools import count
from typing import Literal, get_args, get_origin

from pydantic import BaseModel

from tests.api.route_list import route_at
from tests.domain.skirmish import HIT, MISS, fall_in
from tests.table import answered

MARK = re.compile(r"zq\d+x", re.IGNORECASE)
# Every text field of a command is in one of these two, by its own name.
ERASABLE = {
    "text", "story", "citation", "title", "reason", "question", "date_in_game", "briefing",
    "biography", "epilogue", "expression",
}  # fmt: skip
STAYING = {
    # Ids, and what is picked by its name.
    "id", "ids", "character", "characters", "commander", "crew", "fighters", "heroes", "mission",
    "occasion", "payer", "seats", "spent", "target", "unit", "vehicle", "destroyed", "bonds",
    "after", "was", "lowest", "highest", "army", "choices", "factors", "move", "stat", "stats",
    "fallen", "about", "sequel_of", "instead_of", "played_on", "track", "trait",
    "weapon", "caught", "cards", "tracks", "condition", "lifts", "to", "group", "ranks", "suits",
    # The game's names, which the rules compare.
    "name", "names", "abbreviations", "conditions", "edges", "extras", "fates", "gear",
    "hindrances", "injuries", "injury", "medal", "medals", "rank", "tag", "tags", "traits",
    # Dice, and a webhook's address, which is never in the log.
    "damage", "die", "raise_die", "strength", "vigor", "salt", "url", "dice",
    # With all else in a rulebook, since later play is held to its definitions.
    "owed",
}  # fmt: skip


def text_fields(kind, path=()):
    """The path of each field of a body that takes text."""
    if kind is str:
        yield path
    elif isinstance(kind, type) and issubclass(kind, BaseModel):
        for name, field in kind.model_fields.items():
            yield from text_fields(field.annotation, (*path, name))
    elif get_origin(kind) is not Literal:
        for part in get_args(kind):
            yield from text_fields(part, path)


def erasable_fields(route):
    if route.path.endswith("/rulebook"):
        return set()
    return {path for path in text_fields(route.body) if path[-1] in ERASABLE}


class Marker:
    """It gives commands with a marked word in every erasable field, and notes where each went."""

    def __init__(self, seat):
        self.seat, self._numbers = seat, count(100)
        self.filled, self.sent = set(), []  # Each route with a field, and each request.

    def word(self):
        return f"Zq{next(self._numbers)}x"

    def __call__(self, path, /, leave=(), **body):
        route = route_at("POST", self.seat.url + path)
        for field in sorted(erasable_fields(route)):
            if field[0] not in leave and self._fill(body, field):
                self.filled.add((route.path, field))
        key = {"Idempotency-Key": f"marked-{len(self.sent)}"}
        entry = answered(self.seat.request("POST", path, json=body, headers=key), 201)
        self.sent.append((path, body, key, entry["number"]))
        return entry["number"]

    def _fill(self, body, field):
        name, *rest = field
        if name == "modifiers":
            body[name] = [{"value": 0, "reason": self.word()}, *body.get(name, ())]
        elif name == "awards":
            return self._fill(body[name][0], rest)
        elif rest:
            return name in body and self._fill(body[name], rest)
        elif name != "expression":
            body[name] = self.word()
        elif name in body:
            body[name] += f" # {self.word()}"
        return name in body


def play_marked(seat):
    """With rerolls, turns, endings, rulings and corrections, which hold copies of the words."""
    fall_in(seat, bo={"bennies": 9}, ada={"bennies": 9})
    give, post = Marker(seat), seat.post
    post("/units", name="Escort", extras=4)
    post("/vehicles", name="Car", wounds=1)
    give("/game-nights")
    give("/characters", name="Cy")
    give(f"/entries/{give('/characters/cy/changes')}/rulings", ruling="undo", leave=["modifiers"])
    note = give("/notes")
    give(f"/entries/{note}/corrections", field="text")
    give(f"/entries/{note}/disputes")
    give("/rolls", expression="2d6")
    post("/rulebook", tables=[{"id": "luck", "dice": "d6", "rows": [{"text": "Rain."}]}])
    give("/tables/luck/rolls")

    give("/missions", id="m", heroes=["ada", "bo", "cy"], extras=["escort"])
    give(f"/entries/{seat.head}/corrections", field="title")
    give("/missions/m/withdrawals", character="cy")
    post("/missions/m/deal", cards=["AS", "2S", "3H"])
    post("/missions/m/assignment", cards={"ada": "AS", "bo": "2S", "extras": "3H"})
    turn = give("/missions/m/rolls", character="ada", trait="shooting", dice=MISS)
    give(f"/entries/{turn}/reroll", dice=HIT)
    give("/missions/m/casualties", count=0)
    give("/missions/m/rolls", character="bo", trait="shooting", dice={"trait": [8, 7], "wild": [1]})
    give("/missions/m/conclusion", verdict="partial")
    give("/awards", character="bo", medal="MM", mission="m", leave=["date_in_game"])
    old = give(
        "/past-missions", id="old", heroes=["bo"], awards=[{"character": "bo", "medal": "MM"}]
    )
    give(f"/entries/{old}/corrections", field="citation")
    give("/awards", character="bo", medal="MM", occasion="old")
    give(f"/entries/{turn}/rulings", ruling="amend", modifiers=[{"value": -1}], cascade=True)
    give("/missions", id="n", heroes=["cy"])
    give("/missions/n/abort")

    give("/adjustments", target="ada", track="wounds", to=1)
    give("/healings", target="ada", character="bo", dice={"trait": [3], "wild": [5]})
    give("/repairs", target="car", character="bo")
    give("/engagements", id="raid")
    strike = give(
        "/moves", move="strike", character="ada", dice={"move": [4, 4]}, leave=["question"]
    )
    give(f"/entries/{strike}/choices", choices=["ammo"])
    give("/moves", move="assess", character="bo", dice={"move": [1, 2]})
    shot = give("/attacks", character="ada", target="officer", dice=MISS)
    give(f"/entries/{shot}/reroll", dice=HIT)
    give(f"/entries/{shot}/damage", dice={"damage": [2, 4]})
    give("/characters/officer/recovery", dice=HIT)
    give(f"/entries/{give('/hits', target='bo', wounds=5)}/soak", dice=MISS)
    give("/characters/bo/incapacitation", dice={"trait": [5], "wild": [1]})
    give("/characters/bo/bleeding", dice={"trait": [6, 6, 2], "wild": [1]})
    post("/engagements/raid/conclusion")

    for secret in ({"note": {}}, {"roll": {"expression": "d20"}}, {"character": {"name": "Spy"}}):
        post(f"/entries/{give('/secrets', **secret)}/reveal")
    give("/secrets", note={})
    # These stay in the campaign's state, as a biography does.
    give("/missions", id="open", heroes=["ada"])
    give("/engagements", id="ambush")
    give("/attacks", character="ada", target="officer", dice=HIT)
    give("/rolls", character="cy", trait="vigor")
    give("/closing")
    return give
