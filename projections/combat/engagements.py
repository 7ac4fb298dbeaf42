"""Each engagement's history: whatever lies between its opening and its standing conclusion."""

from collections.abc import Iterator
from typing import Literal

from typing_extensions import TypedDict

from domain.combat.fighters import holders, yet_to_act
from domain.engine.context import absent
from domain.moves.choices import ChoiceMade
from domain.moves.engagements import EngagementClosed
from domain.moves.moves import MoveMade
from projections.base.paging import Page, page, position
from projections.base.reading import Reading, picked, unstruck
from projections.base.translator import ENGLISH, Translator
from projections.base.wording import as_read
from projections.combat import combat
from projections.indexes.firefights import Firefights
from projections.indexes.index import bearing
from projections.indexes.openings import Opening
from projections.indexes.scopes import basis_of
from projections.log import occasions
from projections.log.log import LogEntry, numbered
from projections.text.order import Place
from projections.text.summaries import summary

_LOOK_BACK = 40  # Entries searched for what the GM still owes.
_ANSWERS = ("note", "hit", "adjustment", "reveal")  # Only a note's reveal answers anything.


class MoveInFight(TypedDict):
    entry: int
    character: str
    move: str
    target: str | None
    outcome: str
    """`miss`, `partial` or `full`, or the id of an outcome of the table's own."""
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
    round: int
    """The latest; 0 before the first."""
    order: list[Place]
    """That round's fighters, as they act."""
    turn: str | None
    """Whose it is; null once all have acted."""
    rounds: list[combat.RoundInFight]
    attacks: list[combat.AttackInFight]
    holding: list[str]
    """Those who may act at any point, whether or not they have a card."""


def engagement(r: Reading, id: str, translator: Translator = ENGLISH) -> EngagementHistory:
    opened = occasions.standing_with_id(r, id)
    if not opened or opened.kind != "engagement":
        raise absent(id)
    return _history(r, opened, translator)


def engagements(
    r: Reading, translator: Translator, limit: int, cursor: str | None
) -> Page[EngagementHistory]:
    def histories(found: list[int]) -> Iterator[EngagementHistory]:
        openings = filter(None, (occasions.occasion(r, number) for number in found))
        return (_history(r, opened, translator) for opened in openings)

    openings = bearing(r, ("kind", "engagement"), after=position(cursor))
    return page(unstruck(r, openings), limit, histories)


def debts(r: Reading, translator: Translator) -> list[LogEntry]:
    """The entries for which the GM owes something that no entry has answered, newest first.

    They are the latest of the present fight, or of the lull since the last one.
    """
    first = max(r.head - _LOOK_BACK + 1, _since(r))
    standing = numbered(r, unstruck(r, range(first, r.head + 1)), translator)[::-1]
    answered = {basis_of(entry["follows"]) for entry in standing if entry["kind"] in _ANSWERS}
    return [entry for entry in standing if entry["owed"] and entry["number"] not in answered]


def _since(r: Reading) -> int:
    """The entry at which the fighting began, or else that at which the last fight ended."""
    if r.state.engagement:
        return r.state.engagement.born
    return Firefights(r).last_conclusion() or 1


def _choices(r: Reading, moves: dict[int, MoveMade], first: int, last: int) -> dict[int, list[str]]:
    """What was picked after each move. Most options may be picked once the fight is over."""
    during = picked(r, unstruck(r, bearing(r, ("kind", "choice"), after=first, last=last)))
    leads = (as_read(r, entry).events[0] for entry in during.values())
    made = {lead.of: list(lead.choices) for lead in leads if type(lead) is ChoiceMade}
    late = {n for n, m in moves.items() if m.picks and not EngagementClosed.ends_choice_of(m.move)}
    late -= made.keys() | r.state.choices.keys()
    later = unstruck(r, bearing(r, ("kind", "choice"), after=last))
    while late and (number := next(later, None)):
        if type(lead := as_read(r, r.entry(number)).events[0]) is ChoiceMade:
            made[lead.of] = list(lead.choices)
            late.discard(lead.of)
    return made


def _history(r: Reading, opened: Opening, translator: Translator) -> EngagementHistory:
    opening, conclusion = opened.entry, Firefights(r).conclusion(opened.entry)
    last = conclusion or r.head
    numbers = unstruck(r, bearing(r, ("kind", "move"), after=opening, last=last))
    events = {number: as_read(r, entry).events for number, entry in picked(r, numbers).items()}
    moves = {n: lead for n, (lead, *_) in events.items() if type(lead) is MoveMade}
    choices = _choices(r, moves, opening, last)
    rounds = combat.rounds(r, opening, last)
    waiting = [] if conclusion else yet_to_act(r.state)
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
        "round": rounds[-1]["round"] if rounds else 0,
        "order": rounds[-1]["order"] if rounds else [],
        "turn": waiting[0].fighter if waiting else None,
        "holding": [] if conclusion else [sheet.id for sheet in holders(r.state)],
        "rounds": rounds,
        "attacks": combat.attacks(r, opening, last, translator),
    }
