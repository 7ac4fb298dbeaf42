"""How much a campaign may hold of what valid commands can add to, one after another.

Only growth is refused, and before any die is drawn, so that a refusal tells nothing of a roll.
Folding never looks here: what a ruling brings back, or an export brings in, is kept.
"""

from domain.base.refusals import Conflict
from domain.model.sheets import Character, Unit

MOST_SHEETS = 10_000
MOST_MEMBERS = 1000
MOST_OPEN_MISSIONS = 1000
MOST_TRAITS = 200
MOST_BONDS = 200
MOST_INJURIES = 200
MOST_MEDALS = 2000
MOST_CHOICES = 50
MOST_AID = 100
MOST_NAMED_EXTRAS = 5000
MOST_WEAPONS = 50
MOST_IN_A_BLAST = 50
MOST_BONUSES = 20  # On one sheet.
MOST_WOUNDS = 20  # That a sheet can take and stand.
MOST_PAST_MISSIONS = 10_000
MOST_DRAFTS = 2000
MOST_OFFERED_HEROES = 10  # By one player.
MOST_DEFINITIONS = 500  # With those that are retired.
MOST_TRACKS = MOST_STATS = 30  # Of a table's own.
LARGEST_RULEBOOK = 500_000  # Bytes of JSON.
LARGEST_DRAFT = 64_000  # Bytes of JSON.


def _require_room(held: int, most: int, template: str, **values: object) -> None:
    if held >= most:
        raise Conflict("no-more-room", template, most=most, **values)


def require_room_for_sheet(sheets: int) -> None:
    _require_room(
        sheets,
        MOST_SHEETS,
        "A campaign has at most {most} heroes, vehicles and units. Carry the roster over to a "
        "new campaign.",
    )


def require_room_for_member(members: int) -> None:
    _require_room(members, MOST_MEMBERS, "A campaign has at most {most} members. Remove one first.")


def require_room_for_mission(open_missions: int) -> None:
    _require_room(
        open_missions,
        MOST_OPEN_MISSIONS,
        "At most {most} missions are open at once. Conclude or abort one first.",
    )


def require_room_for_past_mission(reported: int) -> None:
    _require_room(
        reported,
        MOST_PAST_MISSIONS,
        "A campaign has at most {most} past missions. Tell several of them as one.",
    )


def require_room_for_draft(drafts: int) -> None:
    _require_room(
        drafts, MOST_DRAFTS, "A desk holds at most {most} drafts and notes. Throw some away first."
    )


def require_room_for_offer(offered: int) -> None:
    _require_room(
        offered,
        MOST_OFFERED_HEROES,
        "A player can have at most {most} heroes waiting for the GM. Withdraw one first.",
    )


def require_room_on(sheet: Character | Unit, field: str, held: int, wanted: int, most: int) -> None:
    """For a field of a sheet that would go from `held` items to `wanted`."""
    if wanted > max(held, most):
        raise Conflict(
            "no-more-room",
            "{name} can have at most {most} in `{field}`. Remove some first.",
            name=sheet.name,
            most=most,
            field=field,
        ).about(field)


def require_room_for_injury(hero: Character) -> None:
    require_room_on(hero, "injuries", len(hero.injuries), len(hero.injuries) + 1, MOST_INJURIES)


def require_room_for_medal(hero: Character) -> None:
    _require_room(
        len(hero.medals),
        MOST_MEDALS,
        "{name} can hold at most {most} medals. Undo an award first.",
        name=hero.name,
    )


def require_room_for_choice(hero: Character, waiting: int) -> None:
    _require_room(
        waiting,
        MOST_CHOICES,
        "{name} has {most} moves that wait for a choice. Choose for one of them first.",
        name=hero.name,
    )


def require_room_for_aid(sheet: Character | Unit) -> None:
    _require_room(
        len(sheet.aid),
        MOST_AID,
        "{name} has been helped or hindered {most} times without moving. Let them move first.",
        name=sheet.name,
    )
