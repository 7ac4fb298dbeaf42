"""A secret of each kind, each with a word that nothing else in a campaign has."""

BODIES = {
    "note": {"text": "The guide is in the pay of Quillfeather."},
    "roll": {"expression": "3d6 # Zanzibarite", "story": "Marrowgate listens at the door."},
    "character": {
        "name": "Major Vexholm",
        "traits": {"notice": "d8"},
        "biography": "Born at Ombersley.",
        "side": "enemy",
        "parry": 7,
        "armor": 2,
        "weapons": [{"name": "A sabre of Wolverhythe", "damage": "str+d6"}],
    },
    "unit": {
        "name": "The Thrupwich Guard",
        "side": "enemy",
        "extras": ["Yusupha", "Ali"],
        "traits": {"shooting": "d6"},
    },
    "vehicle": {"name": "The Juggernautilus", "wrecked_at": 6, "side": "enemy", "toughness": 14},
}
DRAFTS = (
    {"character": {"name": "Orc", "side": "enemy", "biography": "Fears Pyrewick."}},
    {"note": {"text": "Ada is of Hollowmere."}, "about": "ada"},
    {"mission": {"title": "To Dunmarrow", "heroes": ["ada"]}},
    {"unit": {"name": "The Ashgrovian Foot"}},
    {"vehicle": {"name": "The Ironquill"}},
)
ON_THE_DESK = ("pyrewick", "hollowmere", "dunmarrow", "ashgrovian", "ironquill", "lanthornby")
MARKED = (
    *("quillfeather", "zanzibarite", "marrowgate", "vexholm"),
    *("ombersley", "thrupwich", "yusupha", "juggernautilus", "wolverhythe"),
)


def marked_in(text, words=MARKED):
    return {word for word in words if word in text.lower()}


def seal(gm, **secret):
    return gm.post("/secrets", **secret)["number"]


def seal_each(gm):
    return {kind: seal(gm, **{kind: body}) for kind, body in BODIES.items()}


def reveal(gm, number):
    return gm.post(f"/entries/{number}/reveal")


def exported(seat, **params):
    response = seat.request("GET", "/export", params=params)
    assert response.status_code == 200, response.text
    return response.content.splitlines(keepends=True)
