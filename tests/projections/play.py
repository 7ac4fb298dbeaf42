"""Short scenes that the tests of the projections read back."""

FAILS = {"trait": [3], "wild": [2]}
SUCCEEDS = {"trait": [5], "wild": [2]}
HEROIC = {"trait": [6, 4], "wild": [2]}  # 10 on a d6: just enough on a two.
TRAITS = {"repair": "d6", "notice": "d6", "persuasion": "d6"}


def muster(table):
    table.post("/characters", name="Lucas", rank="Lieutenant", traits=TRAITS)
    table.post("/characters", name="Harold", traits=TRAITS)
    table.post("/characters", name="Gunner", traits=TRAITS)
    crew = {"lucas": "commander", "harold": "driver", "gunner": "crew"}
    table.post("/vehicles", id="car", name="Rolls-Royce", crew=crew)
    table.post("/units", id="escort", name="The escort", extras=6)


def set_out(table, mission, hands):
    """Brief, deal and assign; returns the three entries' numbers."""
    briefing = table.post(
        "/missions",
        id=mission,
        title=mission.title(),
        heroes=[holder for holder in hands if holder != "extras"],
        extras=["escort"] if "extras" in hands else [],
    )
    deal = table.post(f"/missions/{mission}/deal", cards=list(hands.values()))
    assignment = table.post(f"/missions/{mission}/assignment", cards=hands)
    return [entry["number"] for entry in (briefing, deal, assignment)]


def turn(table, mission, hero, dice, trait="repair", **more):
    return table.post(f"/missions/{mission}/rolls", character=hero, trait=trait, dice=dice, **more)


def patrol(table):
    """The example patrol of the rules; returns the gunner's roll."""
    set_out(table, "patrol", {"harold": "QH", "extras": "JH", "gunner": "9D", "lucas": "7S"})
    turn(table, "patrol", "harold", SUCCEEDS, "persuasion", story="Barters for water.")
    table.post("/missions/patrol/casualties", dice={"aftermath": [4]})
    roll = turn(table, "patrol", "gunner", FAILS)
    dice = {"trait": [6, 1], "wild": [2], "opponent": [3]}
    turn(table, "patrol", "lucas", dice, "notice", opposed={"die": "d6"})
    table.post("/missions/patrol/conclusion")
    return roll


def numbers(table, path="/entries", key="number", **params):
    return [item[key] for item in table.items(path, **params)]
