"""The patrol near Siwa, and loaded dice for it: the set-up that the tests of the rules share."""

CREW = {"lucas": "commander", "harold": "driver", "gunner": "crew"}


def muster(table, **lucas):
    """Three heroes in an armoured car, and an escort of six."""
    table.post("/characters", **{"name": "Lucas", "rank": "Lieutenant", **lucas})
    table.post("/characters", name="Harold", rank="Corporal")
    table.post("/characters", name="Gunner")
    table.post("/vehicles", id="car", name="Rolls-Royce", crew=CREW)
    table.post("/units", name="Escort", extras=6)


def enlist(table, **sheet):
    return table.post("/characters", **{"name": "Harold", **sheet})


def set_out(table, hands, id="patrol", **briefing):
    """Brief a mission for those who hold `hands`, deal those cards and hand them out."""
    heroes = [holder for holder in hands if holder != "extras"]
    if "extras" in hands:
        briefing.setdefault("extras", ["escort"])
    table.post("/missions", id=id, title="Guard the railway", heroes=heroes, **briefing)
    return [
        table.post(f"/missions/{id}/deal", cards=list(hands.values())),
        table.post(f"/missions/{id}/assignment", cards=hands),
    ]


def showing(total, **pools):
    """A d6 trait die that comes to `total`, beside a Wild Die of 1: so 1 is a critical failure."""
    aces, last = divmod(total, 6)
    assert last, "an acing d6 never stops on a multiple of six"
    return {"trait": [6] * aces + [last], "wild": [1], **pools}


def take_turn(table, hero, total, mission="patrol", *, pools=None, **body):
    """A turn on Agility, which is a d6 for whoever's sheet does not say."""
    dice = showing(total, **pools or {})
    return table.post(
        f"/missions/{mission}/rolls", character=hero, trait="agility", dice=dice, **body
    )


def roll(table, hero, total, **body):
    return table.post("/rolls", character=hero, trait="agility", dice=showing(total), **body)


def reroll(table, entry, total, **pools):
    return table.post(f"/entries/{entry['number']}/reroll", dice=showing(total, **pools))


def soak(table, entry, total):
    return table.post(f"/entries/{entry['number']}/soak", dice=showing(total))


def hit(table, target, wounds):
    return table.post("/hits", target=target, wounds=wounds, reason="A sniper")


def adjust(table, target, track, **change):
    return table.post("/adjustments", target=target, track=track, reason="The GM says", **change)


def hero(table, id, *fields):
    return _pick(table.get(f"/characters/{id}"), fields)


def car(table, *fields):
    return _pick(table.get("/vehicles/car"), fields)


def extras(table, unit="escort"):
    """The unit's Extras by status, without the statuses that no one has."""
    return {status: n for status, n in table.get(f"/units/{unit}")["extras"].items() if n}


def result(entry):
    return entry["roll"]["total"], entry["roll"]["outcome"]


def modifiers(entry):
    return sorted(modifier["value"] for modifier in entry["roll"]["modifiers"])


def refusal(table, status, path, /, **body):
    """The code of the problem, from a command that must be refused and record nothing."""
    return table.refused(status, path, **body)["type"].rpartition(":")[2]


def _pick(sheet, fields):
    values = tuple(sheet[field] for field in fields)
    return values if len(values) > 1 else values[0]
