"""A section under fire, and the short words in which the tests of the moves speak."""

from domain.audit.verify import verify

TARGETS = {
    "strike": "a sniper", "rally": "section", "help": "bo", "hinder": "bo", "bandage": "bo",
}  # fmt: skip
STAT_IS_FREE = ("act", "help", "hinder")


def muster(table, ada=(), bo=(), section=()):
    """Sergeant Ada, wounded Private Bo, and their section, whose morale has suffered."""
    unit = {"name": "Section", "extras": 6, "morale": -1, "tags": ["Lewis gun"]}
    table.post("/units", **unit | dict(section))
    table.post("/characters", **{"name": "Ada", "rank": "Sergeant", "unit": "section"} | dict(ada))
    table.post("/characters", **{"name": "Bo", "wounds": 2, "unit": "section"} | dict(bo))
    return table


def throw(name, total, character="ada", damage=None, **body):
    """The body of a move whose two dice show `total`."""
    dice = {"move": [total // 2, total - total // 2]} | ({"damage": damage} if damage else {})
    usual = {"target": TARGETS.get(name), "stat": "steadfast" if name in STAT_IS_FREE else None}
    return {"move": name, "character": character, "dice": dice} | usual | body


def move(table, *args, **body):
    return table.post("/moves", **throw(*args, **body))


def choices(entry):
    return f"/entries/{entry['number']}/choices"


def choose(table, entry, *picked, **body):
    return table.post(choices(entry), choices=picked, **body)


def adjust(table, target, track, **how):
    return table.post("/adjustments", target=target, track=track, reason="War.", **how)


def hit(table, target, wounds):
    return table.post("/hits", target=target, wounds=wounds, reason="A shell.")


def hero(table, id, *fields):
    return _picked(table.get(f"/characters/{id}"), fields)


def unit(table, id, *fields):
    return _picked(table.get(f"/units/{id}"), fields)


def _picked(sheet, fields):
    return tuple(sheet[field] for field in fields) if len(fields) > 1 else sheet[fields[0]]


def now(table, entry):
    return table.get(f"/entries/{entry['number']}")


def result(entry):
    return entry["roll"]["total"], entry["roll"]["outcome"]


def lines(entry):
    return [(line["value"], line["reason"]) for line in entry["roll"]["modifiers"]]


def cause(refusal):
    return refusal["type"].removeprefix("urn:wardiary:problem:")


def verified(table):
    """The report on the export, every draw checked, after the sheets have survived a restart."""
    sheets = table.items("/characters"), table.items("/units")
    table.post("/dice/reveal")
    table.restart()
    assert (table.items("/characters"), table.items("/units")) == sheets
    export = table.request("GET", "/export").content
    report = verify(lambda: export.splitlines(keepends=True))
    assert (report.entries, report.unrevealed) == (table.head, 0)
    return report
