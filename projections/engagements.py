"""Each engagement's history: whatever lies between its opening and its standing conclusion.

A move does not name its engagement, so that undoing the opening fells none of them.
"""

from typing import Literal

from typing_extensions import TypedDict

from domain.engine.context import absent
from domain.engine.revisions import current
from domain.moves.choices import ChoiceMade
from domain.moves.declaration import Hit
from domain.moves.engagements import EngagementClosed, EngagementOpened
from domain.moves.moves import MoveMade
from projections.base.paging import Page, page, position
from projections.base.reading import Reading, picked, unstruck
from projections.base.translator import ENGLISH, Translator
from projections.indexes.labels import bearing
from projections.text.summaries import summary


class MoveInFight(TypedDict):
    entry: int
    character: str
    move: str
    target: str | None
    outcome: Hit
    total: int
    choices: list[str]
    summary: str


class EngagementHistory(TypedDict):
    id: str
    title: str
    status: Literal["open", "concluded"]
    entry: int
    conclusion: int | None
    moves: list[MoveInFight]
    entries: list[int]


def engagement(r: Reading, id: str, translator: Translator = ENGLISH) -> EngagementHistory:
    for number, opened in _openings(r).items():
        if opened.id == id:
            return _history(r, number, opened, translator)
    raise absent(id)


def engagements(
    r: Reading, translator: Translator, limit: int, cursor: str | None
) -> Page[EngagementHistory]:
    openings, after = _openings(r), position(cursor)
    return page(
        (number for number in openings if number > after),
        limit,
        lambda found: (_history(r, number, openings[number], translator) for number in found),
    )


def _openings(r: Reading) -> dict[int, EngagementOpened]:
    openings = dict(r.landmarks(EngagementOpened))
    return {number: openings[number] for number in unstruck(r, openings)}


def _conclusion(r: Reading, opening: int) -> int | None:
    """Engagements that stand never overlap, so the next one to be closed is this one."""
    later = unstruck(r, bearing(r, ("kind", "conclusion"), after=opening))
    return next((n for n in later if type(r.entry(n).events[0]) is EngagementClosed), None)


def _choices(r: Reading, moves: dict[int, MoveMade], first: int, last: int) -> dict[int, list[str]]:
    """What was picked after each move. Most options may be picked once the fight is over."""
    during = picked(r, unstruck(r, bearing(r, ("kind", "choice"), after=first, last=last)))
    leads = (current(r, entry).events[0] for entry in during.values())
    made = {lead.of: list(lead.choices) for lead in leads if type(lead) is ChoiceMade}
    late = {n for n, m in moves.items() if m.picks and not EngagementClosed.ends_choice_of(m.move)}
    late -= made.keys() | r.state.choices.keys()
    later = unstruck(r, bearing(r, ("kind", "choice"), after=last))
    while late and (number := next(later, None)):
        if type(lead := current(r, r.entry(number)).events[0]) is ChoiceMade:
            made[lead.of] = list(lead.choices)
            late.discard(lead.of)
    return made


def _history(
    r: Reading, opening: int, opened: EngagementOpened, translator: Translator
) -> EngagementHistory:
    conclusion = _conclusion(r, opening)
    last = conclusion or r.head
    numbers = unstruck(r, bearing(r, ("kind", "move"), after=opening, last=last))
    events = {number: current(r, entry).events for number, entry in picked(r, numbers).items()}
    moves = {n: lead for n, (lead, *_) in events.items() if type(lead) is MoveMade}
    choices = _choices(r, moves, opening, last)
    return {
        "id": opened.id,
        "title": opened.title,
        "status": "concluded" if conclusion else "open",
        "entry": opening,
        "conclusion": conclusion,
        "moves": [
            {
                "entry": number,
                "character": move.character,
                "move": move.move,
                "target": move.target,
                "outcome": move.outcome,
                "total": move.total,
                "choices": choices.get(number, []),
                "summary": summary(r, events[number], translator),
            }
            for number, move in moves.items()
        ],
        "entries": list(range(opening, last + 1)),
    }
