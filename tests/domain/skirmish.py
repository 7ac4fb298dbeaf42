"""Two heroes against an officer and his squad, and the short words of the tests of combat."""

RIFLE = {"name": "Rifle", "trait": "shooting", "damage": "2d8", "ap": 2}
BAYONET = {"name": "Bayonet", "trait": "fighting", "damage": "str+d4"}
LEWIS = {"name": "Lewis gun", "trait": "shooting", "damage": "2d8", "ap": 2, "shots": 3}
GRENADE = {"name": "Grenade", "trait": "athletics", "damage": "3d6"}
SOLDIER = {"shooting": "d8", "fighting": "d8", "strength": "d8", "vigor": "d6", "spirit": "d8"}
FIGHTERS = ["ada", "bo", "officer", "squad"]
# A d8 and the Wild Die, against 4.
MISS, HIT = {"trait": [2], "wild": [3]}, {"trait": [5], "wild": [2]}
RAISE, FUMBLE = {"trait": [8, 1], "wild": [2]}, {"trait": [1], "wild": [1]}
ALL_HIT = {"trait": [5, 5, 5], "wild": [1]}  # The three shots of a burst.


def fall_in(table, ada=(), bo=(), officer=(), squad=()):
    """Every character has Parry 6 and Toughness 5, and the squad's six Extras Parry 5."""
    armed = {"traits": SOLDIER, "weapons": [RIFLE, BAYONET]}
    table.post("/characters", **armed | {"name": "Ada", "rank": "Sergeant"} | dict(ada))
    table.post("/characters", **armed | {"name": "Bo", "weapons": [LEWIS]} | dict(bo))
    table.post("/characters", **armed | {"name": "Officer", "side": "enemy"} | dict(officer))
    extras = {"name": "Squad", "side": "enemy", "extras": 6, "weapons": [RIFLE]}
    table.post("/units", **extras | {"traits": {"shooting": "d6", "fighting": "d6"}} | dict(squad))
    return table


def take_the_field(table, **sheets):
    fall_in(table, **sheets).post("/engagements", id="raid", title="The raid")
    return table


def deal(table, *cards, **body):
    """With cards, to the first so many fighters."""
    given = {"fighters": FIGHTERS[: len(cards)], "cards": cards} if cards else {}
    return table.post("/engagements/raid/rounds", **given | body)


def attack(table, dice=HIT, character="ada", target="officer", **body):
    return table.post("/attacks", character=character, target=target, dice=dice, **body)


def after(entry, step):
    return f"/entries/{entry['number']}/{step}"


def damage(table, entry, *faces, bonus=None, **body):
    dice = {"damage": faces} | ({"bonus": bonus} if bonus else {})
    return table.post(after(entry, "damage"), dice=dice if faces else {}, **body)


def dealing(table, entry, total):
    return damage(table, entry, 1, 1, modifiers=[{"value": total - 2}])


def shoot(table, total, character="ada", target="officer", **body):
    """A rifle's hit that does so much damage. Gives the damage's entry."""
    hit = attack(table, HIT, character, target, weapon="Rifle", **body)
    return dealing(table, hit, total)


def harmed(table, id="officer"):
    sheet = table.get(f"/characters/{id}")
    return sheet["wounds"], "shaken" in sheet["conditions"]


def fit(table):
    return table.get("/units/squad")["extras"]["fit"]


def turn(table):
    return table.get("/engagements/raid")["turn"]
