"""Schemathesis against the OpenAPI document: no 500, and no answer that it does not describe.

WARDIARY_TEST_STRESS makes the run long, and takes it to both databases.
"""

import os
from collections import Counter
from random import Random

import pytest
import requests
import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import (
    content_type_conformance,
    response_headers_conformance,
    response_schema_conformance,
    status_code_conformance,
)

from api.demo import add_demo
from api.http.addresses import CAMPAIGN
from domain.model.built_in_moves import FACTORS, MOVES
from domain.model.traits import STATS
from domain.roster.tracks import CHANGES
from tests.api.route_list import ROUTES, STREAM
from tests.api.serving import serving
from tests.rulebooks import HORROR
from tests.table import Server

LONG = bool(os.environ.get("WARDIARY_TEST_STRESS"))
EXAMPLES = {GenerationMode.POSITIVE: 60 if LONG else 4, GenerationMode.NEGATIVE: 20 if LONG else 2}
CHECKS = [
    not_a_server_error,
    status_code_conformance,
    content_type_conformance,
    response_headers_conformance,
    response_schema_conformance,
]


def set_scene(server):
    """The demo, with something open at each step of play, and something of each kind ruled on."""
    table = server.table(add_demo(server.diary).id)
    for id in ("briefed", "dealt", "assigned"):
        table.post("/missions", id=id, title=id, heroes=["lucas", "harold"], force=True)
    for id in ("dealt", "assigned"):
        table.post(f"/missions/{id}/deal", cards=["QH", "5S"])
    table.post("/missions/assigned/assignment", cards={"lucas": "QH", "harold": "5S"})
    for ruling in ("undo", "replay", "uphold"):
        roll = table.post("/rolls", character="lucas", trait="notice")["number"]
        table.post(f"/entries/{roll}/disputes", reason="Cocked die.")
        table.rule(roll, ruling)
    table.post("/rulebook", **HORROR)
    table.post("/engagements", id="ridge", title="The ridge")
    table.post("/moves", move="contact", character="lucas", dice={"move": [4, 4]})
    return table


def real_words(table):
    """By the name of a field, or of the list in a path: values that get past the first checks."""
    lists = ("characters", "vehicles", "units", "missions", "engagements", "members")
    words = {name: [item["id"] for item in table.items(f"/{name}")] for name in lists}
    heroes, numbers = words["characters"], range(1, table.head + 1)
    return words | {
        **dict.fromkeys(("character", "commander", "payer", "heroes", "crew", "bonds"), heroes),
        **dict.fromkeys(("entries", "because", "at", "cursor"), numbers),
        **dict.fromkeys(("die", "vigor", "opposed"), ("d4", "d8", "d12+2")),
        **dict.fromkeys(("card", "cards"), ("2C", "9D", "KH", "RJ")),
        **dict.fromkeys(("stat", "stats"), STATS.names),
        **dict.fromkeys(("from", "to"), ("0", "2026-03-06T19:04:11Z", "9999-12-31")),
        "webhooks": ["none"],  # No host is listed, so that nothing made up is ever posted to.
        "awards": [award["entry"] for award in table.items("/awards")],
        "readers": [table.server.diary.readers.add("Club")[0].id],
        "waiting-links": ["none"],
        "tables": ["fright", "omens"],
        "drafts": [table.post("/drafts", character={"name": "Raider", "side": "enemy"})["id"]],
        "target": heroes + words["vehicles"] + words["units"],
        **dict.fromkeys(("game-nights", "night"), (0, 1)),
        "occasion": words["missions"] + words["engagements"],
        "unit": words["units"],
        "destroyed": words["vehicles"],
        "mission": words["missions"],
        "trait": ["notice", "shooting", "vigor"],
        "track": [*CHANGES, "sanity"],
        "move": list(MOVES),
        "factors": list(FACTORS),
        "choices": [option for move in MOVES.values() for option in move.options],
        "rank": ["Corporal", "Captain"],
        "medal": ["Military Medal", "VC"],
        "expression": ["2d6+1", "4d6kh3"],
    }


def list_in(path):
    return path.removeprefix(CAMPAIGN).removeprefix("/api/v1").split("/")[1]


def grounded(fields, words, random):
    """Made-up names would all be refused as unknown, so most give way to the campaign's own."""

    def real(value, pool):
        if isinstance(value, list):
            return [real(item, pool) for item in value]
        if isinstance(value, dict):
            return {str(random.choice(pool)): item for item in value.values()}
        return random.choice(pool) if type(value) in (str, type(pool[0])) else value

    return {
        name: real(value, words[name]) if words.get(name) and random.random() < 0.9 else value
        for name, value in fields.items()
    }


@pytest.mark.timeout(3600 if LONG else 120)
@pytest.mark.parametrize("database", ["sqlite", "postgresql"] if LONG else ["sqlite"])
def test_every_answer_is_one_that_the_document_describes(database, request):
    url = request.getfixturevalue(f"{database}_url")
    with Server(url) as server, serving(server) as origin, requests.Session() as session:
        session.trust_env = False  # No proxy: these requests are for this server alone.
        table, random, statuses = set_scene(server), Random(7), Counter()
        table.member("viewer")
        words = real_words(table)
        schema = schemathesis.openapi.from_dict(table.client.get("/openapi.json").json())

        def ask(route, case):
            named = case.path_parameters or {}
            if "campaign" in named:
                named["campaign"] = table.id
            for name in sorted(named.keys() - {"campaign"}):
                if random.random() < 0.9:
                    named[name] = random.choice(words[list_in(route.path)])
            for part in ("query", "body"):
                if isinstance(getattr(case, part), dict):
                    setattr(case, part, grounded(getattr(case, part), words, random))
            if random.random() < 0.9:  # Or few commands would be anything but stale.
                case.headers.pop("If-Match", None)
            if route.body and isinstance(case.body, dict) and random.random() < 0.3:
                case.body = grounded(route.example, words, random)
            response = case.call(origin, session, table.headers, allow_redirects=False)
            statuses[route.method, response.status_code] += 1
            case.validate_response(response, CHECKS)

        # A stream has no end to check. Reads come again, to show what the commands have made.
        reads = [route for route in ROUTES if route.method == "GET" and route is not STREAM]
        writes = [route for route in ROUTES if route.method != "GET"]
        for route in (*reads, *writes, *reads) if LONG else (*writes, *reads):
            for mode, examples in EXAMPLES.items():
                cases = schema[route.path][route.method].as_strategy(mode)
                for case in drawn(cases, examples):
                    ask(route, case)
    print(sorted(statuses.items()))
    assert statuses["GET", 200] > len(reads)
    assert statuses["POST", 201] > len(writes) / 2


def drawn(strategy, count):
    """Drawn beforehand: each request changes the campaign, so there could be no shrinking."""
    cases = []

    @settings(max_examples=count, phases=[Phase.generate], suppress_health_check=list(HealthCheck))
    @given(strategy)
    def draw(case):
        cases.append(case)

    draw()
    return cases
