"""What the pages of play have in common."""

from collections.abc import Iterable
from typing import cast

from api.web.page import PageContext
from domain.engine.revisions import current
from domain.housekeeping.game_nights import GameNightStarted
from domain.model.state import Sheet
from domain.model.traits import ATTRIBUTES, SKILLS
from projections import log, sheets
from projections.base.reading import picked
from projections.indexes.labels import bearing
from projections.log import LogEntry
from projections.sheets import CharacterSheet


def _pairs(listed: Iterable[Sheet | CharacterSheet]) -> list[tuple[str, str]]:
    """Sheets as the options of a select."""
    return [(s["id"], s["name"]) if isinstance(s, dict) else (s.id, s.name) for s in listed]


FOR_FORMS = {"pairs": _pairs, "standard_traits": (*ATTRIBUTES, *SKILLS)}


def shown(p: PageContext, numbers: Iterable[int]) -> list[LogEntry]:
    return [log.shown(p.r, entry, p.translator) for entry in picked(p.r, numbers).values()]


def stands(p: PageContext, number: int) -> bool:
    return p.r.docket.status(number, p.r.head) != "struck"


def night_of(p: PageContext, number: int) -> GameNightStarted | None:
    """The game night on which an entry was made."""
    nights = bearing(p.r, ("kind", "game_night"), last=number, falling=True)
    latest = next((night for night in nights if stands(p, night)), None)
    return cast(GameNightStarted, current(p.r, p.r.entry(latest)).events[0]) if latest else None


def heroes_in_sight(p: PageContext) -> list[CharacterSheet]:
    """A player's own living heroes. Whoever has none sees them all."""
    living = [hero.id for hero in p.state.characters.values() if not hero.fate]
    own = [] if p.actor.is_gm else [id for id in living if id in p.actor.characters]
    return [sheets.character(p.r, id) for id in own or living]
