"""The campaign that `serve --demo` adds, played through the real commands.

The story is always the same, and yet most of its dice are the server's own draws, which the check
of the dice works out again. For that, each roll is sent with a salt that gives the faces in the
script. Only the server can find such a salt, since it alone holds the key.
"""

from contextlib import suppress
from itertools import count
from typing import Any

from api.routes.commands import command_at
from domain.base.inputs import Throwing
from domain.base.refusals import Missing, Stale
from domain.engine import real_dice
from domain.engine.context import Order
from domain.engine.dice import face_drawn
from domain.housekeeping.settings import FoundCampaign
from domain.model.access import ADMIN
from store.application import Diary, Receipt
from store.cache.view import View

Step = tuple[str, dict[str, Any]]  # A path within the campaign, and the body posted to it.

MOST_FACES = 4  # A salt for more takes too long to find, so those are entered as real dice.
CAMPAIGN = {"name": "The Siwa Patrol (demo)", "army": "british-ww1"}

# fmt: off
ROSTER: tuple[Step, ...] = (
    ("/units", {"id": "escort", "name": "Light Car Patrol", "extras": 6}),
    ("/characters", {
        "id": "lucas", "name": "Lucas", "rank": "Lieutenant", "unit": "escort",
        "traits": {"smarts": "d8", "notice": "d8", "shooting": "d6", "persuasion": "d6"},
        "stats": {"smart": 2, "ardent": 1},
    }),
    ("/characters", {
        "id": "harold", "name": "Harold", "rank": "Corporal", "unit": "escort",
        "traits": {"agility": "d8", "driving": "d8", "persuasion": "d6", "repair": "d6"},
        "stats": {"agile": 2, "steadfast": 1},
    }),
    ("/characters", {
        "id": "gunner", "name": "Gunner", "rank": "Private", "unit": "escort",
        "traits": {"vigor": "d8", "shooting": "d8", "repair": "d6"},
        "stats": {"brutal": 2, "steadfast": 1},
    }),
    ("/vehicles", {
        "id": "car", "name": "Rolls-Royce armoured car",
        "crew": {"lucas": "commander", "harold": "driver", "gunner": "crew"},
    }),
)

PATROL: tuple[Step, ...] = (
    ("/game-nights", {"title": "The railway", "date_in_game": "24 February 1916"}),
    ("/missions", {
        "id": "patrol", "title": "Guard the railway against Senussi raiders",
        "heroes": ["lucas", "harold", "gunner"], "extras": ["escort"],
        "briefing": "Raiders have twice lifted the rails west of Dabaa. Drive the line until dawn.",
    }),
    ("/missions/patrol/deal", {"cards": ["QH", "JH", "9D", "7S"]}),
    ("/missions/patrol/assignment", {
        "cards": {"harold": "QH", "extras": "JH", "gunner": "9D", "lucas": "7S"},
    }),
    ("/missions/patrol/rolls", {
        "character": "harold", "trait": "persuasion", "dice": {"trait": [5], "wild": [3]},
        "story": "Harold barters tea and sugar for water at a well.",
    }),
    ("/missions/patrol/casualties", {"dice": {"aftermath": [4]}}),
    ("/missions/patrol/rolls", {
        "character": "gunner", "trait": "repair", "dice": {"trait": [3], "wild": [2]},
        "story": "A tyre bursts, and the gunner changes it under fire.",
    }),
    ("/missions/patrol/rolls", {
        "character": "lucas", "trait": "notice", "opposed": {"die": "d6"},
        "dice": {"trait": [7], "wild": [4], "opponent": [3]},
        "story": "Lucas watches the dunes for raiders creeping up on the line.",
    }),
    ("/missions/patrol/conclusion", {}),
)

RAID: tuple[Step, ...] = (
    ("/game-nights", {"title": "The pass", "date_in_game": "9 March 1916"}),
    ("/missions", {
        "id": "raid", "title": "Force the pass above the oasis",
        "heroes": ["lucas", "harold", "gunner"],
        "briefing": "The column cannot reach the wells while the pass is held. One car goes ahead.",
    }),
    ("/missions/raid/deal", {"cards": ["KS", "5D", "2C"]}),
    ("/missions/raid/assignment", {"cards": {"lucas": "KS", "harold": "5D", "gunner": "2C"}}),
    ("/missions/raid/rolls", {
        "character": "lucas", "trait": "notice", "dice": {"trait": [6], "wild": [2]},
        "story": "Lucas finds a camel track that leads round the sentries.",
    }),
    ("/missions/raid/rolls", {
        "character": "harold", "trait": "driving", "dice": {"trait": [5], "wild": [4]},
        "story": "Harold takes the scree at speed, and a spring gives way.",
    }),
    ("/missions/raid/rolls", {
        "character": "gunner", "trait": "shooting", "dice": {"trait": [8, 5], "wild": [3]},
        "story": "Still bandaged, the gunner holds the pass alone while the car is dug out.",
    }),
    ("/missions/raid/conclusion", {}),
    ("/awards", {
        "character": "gunner", "medal": "Military Medal", "mission": "raid",
        "citation": "Though wounded, he kept his gun in action until the car was free.",
    }),
)

# {last} is the entry of the step before, and {earlier} that of the one before it.
FIREFIGHT: tuple[Step, ...] = (
    ("/game-nights", {"title": "The wells", "date_in_game": "14 March 1916"}),
    ("/units", {"id": "yeomanry", "name": "Yeomanry troop", "extras": 8, "tags": ["Lewis gun"]}),
    ("/units", {"id": "raiders", "name": "Senussi rearguard", "side": "enemy", "extras": 10}),
    ("/characters", {
        "id": "bell", "name": "Bell", "rank": "Sergeant", "unit": "yeomanry",
        "stats": {"brutal": 1, "ardent": 2},
    }),
    ("/characters", {
        "id": "orderly", "name": "Orderly", "rank": "Private", "unit": "yeomanry",
        "stats": {"agile": 2, "smart": 1}, "bonds": {"bell": 1},
    }),
    ("/engagements", {"id": "wells", "title": "The fight at the wells"}),
    ("/moves", {
        "move": "contact", "character": "lucas", "factors": ["intelligence", "conditions"],
        "dice": {"move": [4, 2]},
    }),
    ("/entries/{last}/choices", {"choices": ["initiative"]}),
    ("/moves", {
        "move": "help", "character": "orderly", "stat": "smart", "target": "bell",
        "dice": {"move": [5, 3]},
    }),
    ("/moves", {
        "move": "strike", "character": "bell", "target": "raiders",
        "dice": {"move": [2, 4], "damage": [6, 5, 3, 1]},
    }),
    ("/entries/{last}/choices", {"choices": ["return_fire"], "dice": {"damage": [5, 2]}}),
    ("/adjustments", {
        "target": "yeomanry", "track": "morale", "by": -2, "reason": "They see their sergeant hit",
    }),
    ("/moves", {
        "move": "rally", "character": "bell", "target": "yeomanry", "dice": {"move": [5, 4]},
    }),
    ("/moves", {
        "move": "bandage", "character": "orderly", "target": "bell", "dice": {"move": [6, 3]},
    }),
    ("/engagements/wells/conclusion", {}),
)

RESCUE: tuple[Step, ...] = (
    ("/notes", {"text": "A letter is found at the wells. Shipwrecked sailors are held inland."}),
    ("/rolls", {"expression": "2d6 # days of water"}),
    ("/game-nights", {"title": "The prisoners", "date_in_game": "17 March 1916"}),
    ("/units", {"id": "riders", "name": "Despatch riders", "extras": ["Cole", "Dunn", "Evans"]}),
    ("/characters", {
        "id": "pryce", "name": "Pryce", "rank": "Second Lieutenant", "unit": "riders",
        "traits": {"notice": "d8", "driving": "d6"}, "gear": ["Sun compass", "Field glasses"],
        "biography": "A surveyor before the war, who trusts no map that he has not drawn.",
    }),
    ("/characters", {
        "id": "ames", "name": "Ames", "rank": "Lance Corporal", "unit": "riders",
        "traits": {"vigor": "d6", "shooting": "d8"}, "hindrances": ["Loyal", "Stubborn"],
    }),
    ("/missions", {
        "id": "rescue", "title": "Find the sailors' camp",
        "heroes": ["pryce", "ames"], "extras": ["riders"],
        "briefing": "The camp lies a hundred miles out. There is petrol for one attempt.",
    }),
    ("/missions/rescue/deal", {"cards": ["QS", "8D", "6C"]}),
    ("/missions/rescue/assignment", {"cards": {"pryce": "QS", "extras": "8D", "ames": "6C"}}),
    ("/missions/rescue/rolls", {
        "character": "pryce", "trait": "notice", "dice": {"trait": [2], "wild": [3]},
        "story": "The guide has lost the track. Pryce climbs a cairn to look for the fig tree.",
    }),
    ("/entries/{last}/reroll", {"dice": {"trait": [7], "wild": [1]}}),
    ("/missions/rescue/casualties", {"count": 2, "dice": {"aftermath": [2, 5]}}),
    ("/missions/rescue/rolls", {
        "character": "ames", "trait": "shooting", "dice": {"trait": [7], "wild": [2]},
        "story": "Ames lies out in the open, to keep the guards' heads down while the sailors run.",
    }),
    ("/entries/{last}/disputes", {"reason": "Was he not firing into the setting sun?"}),
    ("/entries/{earlier}/rulings", {
        "ruling": "amend", "reason": "The sun was in his eyes.",
        "modifiers": [{"value": -2, "reason": "low sun"}],
    }),
    ("/hits", {"target": "ames", "wounds": 3, "reason": "A rifleman on the well-head"}),
    ("/entries/{last}/soak", {"dice": {"trait": [3], "wild": [2]}}),
    ("/characters/ames/incapacitation", {"dice": {"trait": [2], "wild": [3]}}),
    ("/notes", {"text": "They bury him under the fig tree. Every sailor gets away."}),
    ("/missions/rescue/conclusion", {}),
    ("/awards", {
        "character": "ames", "medal": "Distinguished Conduct Medal", "occasion": "rescue",
        "citation": "He drew the guards' fire until the last prisoner was save.",
    }),
    ("/entries/{last}/corrections", {
        "field": "citation", "text": "He drew the guards' fire until the last prisoner was safe.",
    }),
)

MAST: tuple[Step, ...] = (
    ("/game-nights", {"title": "The wireless post", "date_in_game": "2 April 1916"}),
    ("/characters/pryce/changes", {
        "traits": {"shooting": "d8", "vigor": "d6"},
        "weapons": [{"name": "Webley revolver", "damage": "2d6+1"}],
    }),
    ("/characters/gunner/changes", {
        "weapons": [{"name": "Lewis gun", "damage": "2d8", "ap": 2, "shots": 3}],
    }),
    ("/engagements", {"id": "mast", "title": "The wireless mast"}),
    ("/characters", {
        "id": "rifat", "name": "Captain Rifat", "side": "enemy",
        "traits": {"shooting": "d8", "fighting": "d8", "vigor": "d8", "spirit": "d6"},
        "weapons": [{"name": "Mauser pistol", "damage": "2d6"}],
    }),
    ("/units", {
        "id": "guard", "name": "Ottoman guard", "side": "enemy", "extras": 4,
        "traits": {"shooting": "d6"}, "weapons": [{"name": "Mauser rifle", "damage": "2d8"}],
    }),
    ("/engagements/mast/rounds", {
        "fighters": ["pryce", "gunner", "rifat", "guard"], "cards": ["9H", "KD", "QS", "4C"],
    }),
    ("/attacks", {
        "character": "gunner", "target": "guard", "dice": {"trait": [7, 3, 2], "wild": [3]},
        "story": "At first light the gunner opens up on the tents below the mast.",
    }),
    ("/entries/{last}/damage", {"dice": {"damage": [6, 5]}}),
    ("/attacks", {"character": "rifat", "target": "pryce", "dice": {"trait": [6], "wild": [2]}}),
    ("/entries/{last}/damage", {"dice": {"damage": [6, 3, 5]}}),
    ("/entries/{last}/soak", {"dice": {"trait": [3], "wild": [5]}}),
    ("/characters/pryce/recovery", {"benny": True}),
    ("/attacks", {"character": "pryce", "target": "rifat", "dice": {"trait": [2], "wild": [3]}}),
    ("/entries/{last}/reroll", {"dice": {"trait": [6], "wild": [1]}}),
    ("/entries/{last}/damage", {"dice": {"damage": [4, 2]}}),
    ("/engagements/mast/passes", {}),
    ("/engagements/mast/rounds", {"cards": ["8C", "5H", "AS", "JD"]}),
    ("/characters/rifat/recovery", {"dice": {"trait": [2], "wild": [3]}}),
    ("/attacks", {"character": "guard", "target": "gunner", "dice": {"trait": [5]}}),
    ("/entries/{last}/damage", {"dice": {"damage": [7, 4]}}),
    ("/entries/{earlier}/rulings", {
        "ruling": "amend", "reason": "The gunner was behind the car's armour.", "cascade": True,
        "modifiers": [{"value": -4, "reason": "cover"}],
    }),
    ("/attacks", {
        "character": "pryce", "target": "rifat", "dice": {"trait": [8, 2], "wild": [2]},
        "story": "With one arm useless, Pryce runs at the door of the wireless hut.",
    }),
    ("/entries/{last}/damage", {"dice": {"damage": [5, 4], "bonus": [5]}}),
    ("/attacks", {
        "character": "gunner", "target": "guard", "dice": {"trait": [6, 4, 1], "wild": [2]},
    }),
    ("/entries/{last}/damage", {"dice": {"damage": [7, 3]}}),
    ("/engagements/mast/rounds", {"cards": ["RJ", "10S", "7D", "3H"]}),
    ("/attacks", {"character": "pryce", "target": "rifat", "dice": {"trait": [4], "wild": [3]}}),
    ("/entries/{last}/damage", {"dice": {"damage": [6, 2, 4]}}),
    ("/entries/{last}/soak", {"dice": {"trait": [3], "wild": [4]}}),
    ("/notes", {"text": "With their captain down, the last two lay down their rifles."}),
    ("/characters/rifat/changes", {"status": "captured"}),
    ("/engagements/mast/conclusion", {}),
    ("/awards", {
        "character": "pryce", "medal": "Military Cross", "occasion": "mast",
        "citation": "Shot through the arm, he went in alone and took the post with its code books.",
    }),
)

# It is left in play, for whoever opens the demo to go on with.
OASIS: tuple[Step, ...] = (
    ("/game-nights", {"title": "The oasis", "date_in_game": "3 February 1917"}),
    ("/missions", {
        "id": "oasis", "title": "Lead the column into Siwa",
        "heroes": ["lucas", "harold", "gunner"],
        "briefing": "Three cars go down the escarpment by night. The town must not hear them come.",
    }),
    ("/missions/oasis/deal", {"cards": ["KS", "10D", "6C"]}),
    ("/missions/oasis/assignment", {"cards": {"lucas": "KS", "harold": "10D", "gunner": "6C"}}),
    ("/missions/oasis/rolls", {
        "character": "lucas", "trait": "notice", "dice": {"trait": [6], "wild": [3]},
        "story": "Lucas walks ahead of the cars with a shaded lamp, and finds the caravan road.",
    }),
)
# fmt: on

SCRIPT = (*ROSTER, *PATROL, *RAID, *FIREFIGHT, *RESCUE, *MAST, *OASIS)


def add_demo(diary: Diary) -> View | None:
    """Play the script, or the rest of it. Nothing is added once someone else has made an entry.

    Each step has a fixed idempotency key, so a restart, a second server or a start that was
    killed halfway repeats nothing. A demo that was deleted stays so, and the answer is then None.
    """
    try:
        view = diary.found(ADMIN, FoundCampaign.model_validate(CAMPAIGN), _receipt(0))
    except Missing:
        return None
    with suppress(Stale):
        for number, (path, body) in enumerate(SCRIPT, 1):
            order, subject = command_at(path.format(last=view.head, earlier=view.head - 1))
            command, latest = order.body.model_validate(body), diary.open(view.id)
            if isinstance(command, Throwing) and latest.head == view.head:
                command = _for_the_server(diary, latest, order, command, subject)
            view = diary.submit(
                latest,
                ADMIN,
                order,
                command,
                subject,
                receipt=_receipt(number),
                expected={view.etag},
            )
    return view


def _for_the_server(
    diary: Diary, view: View, order: Order[Any], command: Throwing, subject: list[str | int]
) -> Throwing:
    """The command with a salt in place of its faces, by which the server draws just those."""
    if not 0 < sum(map(len, command.dice.values())) <= MOST_FACES:
        return command
    left: dict[str, list[int]] = {pool: list(faces) for pool, faces in command.dice.items()}
    bare, faces = command.model_copy(update={"dice": {}}), list[int]()
    while (dice := real_dice.so_far(view, ADMIN, order, bare, subject, faces)).next:
        faces.append(left[dice.next.pool].pop(0))
    key, wanted = diary.dice_key(view), list(enumerate(dice.thrown, view.header["drawn"]))
    salt = next(
        salt
        for salt in map(str, count())
        if all(face_drawn(key, salt, index, die.sides) == die.face for index, die in wanted)
    )
    return bare.model_copy(update={"salt": salt})


def _receipt(step: int) -> Receipt:
    return Receipt(f"wardiary-demo-{step}", "demo")
