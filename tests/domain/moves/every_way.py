"""Makes a move in every way: each result and option, at each kind of target, fresh and worn."""

import json
from hashlib import sha256

from tests.domain.firefight import choices, move, muster, throw

TARGETS = (None, "ada", "bo", "section", "raiders", "car", "a sniper")


def every_way(table, name):
    """By case, the refusal or the sentence, with a digest of all that was recorded and is told."""
    muster(table, ada={"stats": {"brutal": 1, "agile": -1}}).post("/vehicles", name="Car")
    table.post("/units", name="Raiders", side="enemy", extras=8, size=1)
    cases = dict(_cases(table, name, "fresh", TARGETS))
    move(table, "help", 10, "bo", target="ada")
    move(table, "hinder", 10, "bo", target="section")
    worn = {"conditions": ["pinned", "exhausted"], "bonds": {"bo": 2}}
    table.post("/characters/ada/changes", **worn)
    table.post("/adjustments", target="ada", track="supplies", to=1)
    return cases | dict(_cases(table, name, "worn", ("bo", "section", "raiders")))


def _cases(table, name, scene, targets):
    more = {
        "contact": {"factors": ["support", "shelled", "shaken"]},
        "assess": {"question": "Who?"},
    }
    for target in targets:
        for total in (3, 6, 8, 12):
            case = f"{scene}, at {target}, {total}"
            body = throw(name, total, target=target, **more.get(name, {}))
            made, told = _tried(table, "/moves", body)
            yield case, told
            if not made:
                break
            offered = made.get("options", [])
            for first in range(len(offered)):
                picked = (offered * 2)[first : first + made["picks"]]
                detail = {"injury": "A limp"} if "lasting_injury" in picked else {}
                choice, told = _tried(table, choices(made), {"choices": picked, **detail})
                yield f"{case}, {' and '.join(picked)}", told
                table.rule(choice["number"])
            table.rule(made["number"])


def _tried(table, path, body):
    answer = table.request("POST", path, json=body)
    entry = answer.json()
    if answer.status_code != 201:
        return None, f"{answer.status_code} {entry['type'].rpartition(':')[2]}"
    kept = [entry.get(field) for field in ("events", "options", "picks", "owed")]
    kept += [
        table.get(f"/entries/{entry['number']}", lang=lang)["summary"] for lang in ("ru", "he")
    ]
    kept += [(line["value"], line["reason"]) for line in entry.get("roll", {}).get("modifiers", ())]
    digest = sha256(json.dumps(kept, sort_keys=True).encode()).hexdigest()[:8]
    return entry, f"{entry['summary']} {digest}"
