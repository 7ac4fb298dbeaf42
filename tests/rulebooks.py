"""The manual's two rulebooks, and a party to play each."""

import json
from pathlib import Path

from tests.table import answered

FOLDER = Path(__file__).parents[1] / "docs" / "rulebooks"
HORROR, AIR_WAR = (
    json.loads((FOLDER / f"{name}.json").read_text()) for name in ("horror", "air-war")
)


def haunt(table):
    table.post("/rulebook", **HORROR)
    table.post("/characters", name="Ada", traits={"spirit": "d6", "shooting": "d6"})
    return table


def scramble(table):
    """Ada flies a Spitfire, and Bo has no aircraft."""
    table.post("/settings", rule_sets=[])
    table.post("/rulebook", **AIR_WAR)
    table.post("/characters", name="Ada", stats={"Flying": 2, "nerve": -1})
    table.post("/characters", name="Bo")
    table.post("/vehicles", name="Spitfire", crew={"ada": "driver"})
    return table


def dogfight(table, *faces, **body):
    body = {"move": "dogfight", "character": "ada", "stat": "flying", **body}
    return table.post("/moves", **body, dice={"move": faces})


def fright(table, face, **body):
    return table.post("/tables/fright/rolls", character="ada", dice={"expression": [face]}, **body)


def send(seat, content, status=201, **query):
    content = content if isinstance(content, str | bytes) else json.dumps(content)
    return answered(
        seat.request("POST", "/rulebook/imports", content=content, params=query), status
    )


def reasons(entry):
    return [(line["reason"], line["value"]) for line in entry["roll"]["modifiers"]]
