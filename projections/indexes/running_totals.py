"""Running totals for each hero and each mission, of what stands.

Entries that bear on one another make a thread: a roll or a hit with its rerolls and soaks, or a
briefing with its withdrawals, casualties and end. A new entry or a ruling has only its own threads
counted again, and the difference is booked under its number. So any moment is a bisection away.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache, partial
from operator import add, attrgetter
from typing import Literal, NamedTuple

from pydantic import TypeAdapter

from domain.base.series import Shelf
from domain.engine.entries import Entry
from domain.engine.events import Event
from domain.engine.revisions import Docket, Ruled, rewrites
from domain.engine.scores import Score
from domain.model.state import State
from projections.indexes.lookups import ByEarlierEntry, ByEntry
from projections.indexes.openings import Openings
from projections.indexes.threads import Threads

# A bystander is hurt in a mission, which comes first, that they were not sent on. Those wounds are
# kept apart, since only a reading can tell whose side they are on.
Holder = tuple[Literal["hero", "mission"], str] | tuple[Literal["bystander"], str, str]
Credit = tuple[Holder, str, int]  # To whom, under which of the figures, and how much.


class Counts(NamedTuple):
    """One holder's figures, after an entry that changed them."""

    entry: int = 0
    missions: int = 0
    heroes: int = 0
    turns: int = 0
    successes: int = 0
    wounds: int = 0
    deeds: int = 0
    medals: int = 0
    casualties: int = 0
    killed: int = 0
    attacks: int = 0
    hits: int = 0
    wounds_dealt: int = 0
    closed_by: int = 0  # The entry that concluded or aborted a mission.


_PLACES = {name: place for place, name in enumerate(Counts._fields)}
_NOTHING = Counts()


class Scored(NamedTuple):
    """What entry `of` does in its thread, as written or as a ruling rewrote it."""

    entry: int
    root: int
    of: int
    score: str  # As JSON.


class ScoreRoot(NamedTuple):
    entry: int
    root: int  # The first entry of its thread.


class Bystander(NamedTuple):
    entry: int
    briefing: int
    hero: str


_SCORE = TypeAdapter(Score)
_NO_SCORE = Score()
# Most scores are repeats.
_as_text = lru_cache(maxsize=4096)(lambda score: _SCORE.dump_json(score).decode())
_from_text = lru_cache(maxsize=4096)(_SCORE.validate_json)


class RunningTotals:
    def __init__(self, shelf: Shelf, docket: Docket, threads: Threads, openings: Openings) -> None:
        self._shelf, self._docket, self._threads, self._openings = shelf, docket, threads, openings
        self._root_rows = shelf.series(ScoreRoot)
        self._roots = ByEntry(self._root_rows, 1)
        self._scores, self._bystanders = (
            ByEarlierEntry(shelf, Scored),
            ByEarlierEntry(shelf, Bystander),
        )

    def of(self, holder: Holder, head: int) -> Counts:
        return self._shelf.series(Counts, *holder).latest(head) or _NOTHING

    def bystanders(self, briefing: int, head: int) -> list[str]:
        return [row.hero for row in self._bystanders.of(briefing, head)]

    def add(self, entry: Entry, state: State) -> None:
        number, _, events = entry
        lead = events[0]
        self._root_rows.add(ScoreRoot(number, root := self._root(number, lead)))
        if type(lead) is Ruled:
            roots = sorted({self._roots[revision.entry] for revision in lead.revisions})
            was = self._credits(roots, number - 1)
            for rewritten, version in rewrites(events):
                self._note(number, rewritten.entry, _score_of(version, state))
            self._book(number, was, self._credits(roots, number))
        elif score := _score_of(events, state):
            was = self._credits([root], number) if root != number else []
            self._note(number, number, score)
            self._book(number, was, self._credits([root], number))

    def _root(self, number: int, lead: Event) -> int:
        role = (lead.score() or _NO_SCORE).role
        if first := lead.rethrows() or (lead.answers() if role == "soak" else None):
            return self._roots[first]
        return (
            self._threads.missions[number] if role in ("leaving", "losses", "closing") else number
        )

    def _note(self, now: int, number: int, score: Score | None) -> None:
        if score:
            self._scores.add(Scored(now, self._roots[number], number, _as_text(score)))

    def _credits(self, roots: Iterable[int], at: int) -> list[Credit]:
        credits: list[Credit] = []
        for root in roots:
            opened = self._openings.all.of(self._threads.missions[root])
            sent = partial(self._sent, opened.entry if opened else 0)
            credits += _counted(self._standing(root, at), opened.id if opened else None, sent)
        return credits

    def _sent(self, briefing: int) -> Sequence[str]:
        score: Score = _from_text(next(self._scores.of(briefing, briefing)).score)
        return score.heroes

    def _standing(self, root: int, at: int) -> Iterator[tuple[int, Score]]:
        for noted, _, number, score in sorted(self._scores.of(root, at), key=attrgetter("of")):
            if self._docket.source(number, at) == (0 if noted == number else noted):
                yield number, _from_text(score)

    def _book(self, number: int, was: list[Credit], now: list[Credit]) -> None:
        changes: dict[Holder, list[int]] = {}
        for sign, lines in ((-1, was), (1, now)):
            for holder, figure, amount in lines:
                if amount:
                    changes.setdefault(holder, [*_NOTHING])[_PLACES[figure]] += sign * amount
        for holder, changed in changes.items():
            if any(changed):
                account = self._shelf.series(Counts, *holder)
                if holder[0] == "bystander" and not len(account):
                    briefing = self._openings.entry_of(holder[1], number)
                    self._bystanders.add(Bystander(number, briefing, holder[2]))
                _, *figures = map(add, self.of(holder, number), changed)
                account.add(Counts(number, *figures))


def _score_of(events: Sequence[Event], state: State) -> Score | None:
    """The score of a whole entry, if it has any. Only a character's wounds are counted as taken."""
    lead, scores = events[0], [score for event in events if (score := event.score())]
    # A reroll that wounds nobody still takes the place of a roll that did.
    if lead.is_outdone() or not (scores or lead.rethrows()):
        return None
    whole, hits = lead.score() or _NO_SCORE, (hit for score in scores for hit in score.wounds)
    wounds = (hit for hit in hits if whole.role == "soak" or hit[0] in state.characters)
    figures = (figure for score in scores for figure in score.figures)
    spared = next((score.spared for score in scores if score.spared), None)
    most = max((score.most for score in scores), default=whole.most)
    return whole._replace(figures=tuple(figures), wounds=tuple(wounds), spared=spared, most=most)


def _counted(
    thread: Iterable[tuple[int, Score]], mission: str | None, sent: Callable[[], Sequence[str]]
) -> Iterator[Credit]:
    """What a thread comes to. Of its results, and of a hero's soaks, the latest counts."""
    party: list[str] = []
    result = losses = _NO_SCORE
    soaked: dict[str, int] = {}
    spared = None
    for number, part in thread:
        match part.role:
            case "joining":
                party = list(part.heroes)
            case "report":
                party, result = list(part.heroes), Score(figures=part.figures)
            case "leaving":
                party = [hero for hero in party if hero not in part.heroes]
            case "losses":
                losses = part
            case "soak":
                soaked.update(part.wounds)
                spared = part.spared
            case "closing":
                result = Score(figures=(("closed_by", number),))
            case "result":
                result, soaked = part, {}

    def credit(heroes: Iterable[str], figure: str, amount: int) -> list[Credit]:
        lines: list[Credit] = [(("hero", hero), figure, amount) for hero in heroes]
        return [*lines, (("mission", mission), figure, amount)] if mission else lines

    if party:
        yield from ((("hero", hero), "missions", 1) for hero in party)
        yield from credit((), "heroes", len(party))
    for figure, amount in losses.figures:
        yield from credit(party, figure, amount)
    for figure, amount in result.figures:
        left = _felt(amount - sum(soaked.values()), result) - bool(spared)
        yield from credit(result.heroes, figure, left if figure == "wounds_dealt" else amount)
    for hero, wounds in result.wounds:
        felt = _felt(wounds - soaked.get(hero, 0), result) - (hero == spared)
        if mission and hero not in sent():
            yield ("hero", hero), "wounds", felt
            yield ("bystander", mission, hero), "wounds", felt
        else:
            yield from credit([hero], "wounds", felt)


def _felt(wounds: int, hit: Score) -> int:
    return max(0, min(wounds, hit.most))
