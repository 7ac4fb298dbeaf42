"""Running totals for each hero and each mission, of what stands.

Entries that bear on one another make a thread: a roll or a hit with its rerolls and soaks, or a
briefing with its withdrawals, casualties and end. A new entry or a ruling has only its own threads
counted again, and the difference is booked under its number. So any moment is a bisection away.
"""

from array import array
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from operator import add
from sys import intern
from typing import Literal, NamedTuple

from domain.combat.attacks import Fired
from domain.combat.damage import DamageRolled
from domain.engine.entries import Entry
from domain.engine.events import Event
from domain.engine.revisions import Docket, Ruled, rewrites
from domain.missions.briefings import HeroWithdrawn, MissionBriefed
from domain.missions.casualties import CasualtiesTaken
from domain.missions.conclusions import MissionAborted, MissionConcluded
from domain.missions.turns import DeedDone
from domain.model.play import SUCCEEDING
from domain.model.sheets import Character
from domain.model.tracks import TRACKS
from domain.rerolls.of_traits import TraitRerolled
from domain.rerolls.rerollable import Rerolled
from domain.rolls.soaks import WoundsSoaked
from domain.rolls.trait_rolls import TraitRolled, TraitThrown
from domain.roster.awards import MedalAwarded
from domain.roster.characters import CharacterEnlisted
from domain.roster.tracks import WoundsTaken
from projections.indexes.threads import Threads

# A bystander is hurt in a mission, which comes first, that they were not sent on. Those wounds are
# kept apart, since only a reading can tell whose side they are on.
Holder = tuple[Literal["hero", "mission"], str] | tuple[Literal["bystander"], str, str]
Credit = tuple[Holder, str, int]  # To whom, under which of the figures, and how much.

_BYTES_AN_ENTRY, _BYTES_A_PART, _BYTES_AN_ACCOUNT = 80, 200, 500


class Counts(NamedTuple):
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


class _Part(NamedTuple):
    """What one version of an entry does in its thread."""

    role: Literal["result", "soak", "joining", "leaving", "losses"]
    heroes: tuple[str, ...] = ()
    figures: tuple[tuple[str, int], ...] = ()
    wounds: tuple[tuple[str, int], ...] = ()  # By hero: taken, or for a soak cancelled.


_NO_PART = _Part("result")


class _Account:
    """One holder's figures after each entry that changed them."""

    __slots__ = ("_entries", "_figures")

    def __init__(self) -> None:
        self._entries = array("I")
        self._figures = array("I")

    def at(self, head: int) -> Counts:
        end = bisect_right(self._entries, head) * len(Counts._fields)
        return Counts(*self._figures[end - len(Counts._fields) : end]) if end else Counts()

    def book(self, number: int, changes: Sequence[int]) -> None:
        """Add a change to each of the figures, in their order."""
        was = self._figures[-len(changes) :] or _NOTHING
        self._figures.extend(map(add, was, changes))
        self._entries.append(number)  # Last, so that a reader never finds half a line.


class RunningTotals:
    def __init__(self, docket: Docket, threads: Threads) -> None:
        self._docket, self._threads = docket, threads
        self._accounts: dict[Holder, _Account] = {}
        self._heroes: set[str] = set()
        self._sent: dict[str, tuple[str, ...]] = {}  # By mission...
        self.bystanders: dict[str, tuple[str, ...]] = {}  # ...like these.
        self._roots = array("I", [0])  # By entry: the first of its thread.
        self._later: dict[int, list[int]] = {}  # By root: the rest of its thread.
        self._parts: list[_Part | None] = [None]  # By entry, as it was first written...
        self._rewritten: dict[tuple[int, int], _Part] = {}  # ...and by entry and `Revision.source`.
        self._alike: dict[_Part, _Part] = {}  # Most parts are repeats, and are held once.

    @property
    def weight(self) -> int:
        parts = len(self._alike) + len(self._rewritten) + len(self._later)
        held = _BYTES_A_PART * parts + _BYTES_AN_ACCOUNT * len(self._accounts)
        return _BYTES_AN_ENTRY * len(self._roots) + held

    def of(self, holder: Holder, head: int) -> Counts:
        account = self._accounts.get(holder)
        return account.at(head) if account else Counts()

    def add(self, entry: Entry) -> None:
        number, _, events = entry
        lead = events[0]
        self._heroes.update(event.id for event in events if type(event) is CharacterEnlisted)
        if type(lead) is MissionBriefed:
            self._sent[lead.id] = tuple(map(intern, lead.heroes))
        self._roots.append(root := self._root(number, lead))
        self._parts.append(self._part(number, events) if type(lead) is not Ruled else None)
        if type(lead) is Ruled:
            roots = {self._roots[revision.entry] for revision in lead.revisions}
            was = self._credits(roots, number - 1)
            for rewritten, version in rewrites(entry.events):
                if part := self._part(rewritten.entry, version):
                    self._rewritten[rewritten.entry, number] = part
            self._book(number, was, self._credits(roots, number))
        elif root != number:
            was = self._credits([root], number)
            self._later.setdefault(root, []).append(number)
            self._book(number, was, self._credits([root], number))
        elif self._parts[number]:
            self._book(number, [], self._credits([root], number))

    def _root(self, number: int, lead: Event) -> int:
        if isinstance(lead, Rerolled):
            return self._roots[lead.of]
        if type(lead) is TraitRolled and lead.hit:
            return self._roots[lead.hit]
        if type(lead) in (HeroWithdrawn, CasualtiesTaken, MissionConcluded, MissionAborted):
            return self._threads.missions[number]
        return number

    def _part(self, number: int, events: Sequence[Event]) -> _Part | None:
        part = _step(number, events[0]) or self._throw(events)
        return self._alike.setdefault(part, part) if part else None

    def _throw(self, events: Sequence[Event]) -> _Part | None:
        lead = events[0]
        if isinstance(lead, Rerolled) and not lead.counts:  # A reroll that did no better.
            return None
        if isinstance(lead, Fired):
            made = (("attacks", 1), ("hits", int(lead.results[0].hits)))
            return _Part("result", (lead.character,), made)
        rolled = lead if isinstance(lead, TraitThrown) else None
        if rolled and rolled.purpose == "soak":
            soaked = ((e.target, e.wounds + e.spare) for e in events if type(e) is WoundsSoaked)
            return _Part("soak", wounds=tuple(soaked))
        hits = (e for e in events if type(e) is WoundsTaken and e.target in self._heroes)
        wounds = tuple((hit.target, hit.wounds) for hit in hits)
        if type(lead) is DamageRolled and lead.wounds:
            return _Part("result", (lead.character,), (("wounds_dealt", lead.wounds),), wounds)
        if rolled and rolled.purpose == "turn":
            succeeded = rolled.outcome in SUCCEEDING
            deeds = sum(type(event) is DeedDone for event in events)
            figures = (("turns", 1), ("successes", int(succeeded)), ("deeds", deeds))
            return _Part("result", (rolled.character,), figures, wounds)
        # A reroll that wounds nobody still takes the place of a roll that did.
        return _Part("result", wounds=wounds) if wounds or type(lead) is TraitRerolled else None

    def _credits(self, roots: Iterable[int], at: int) -> list[Credit]:
        ids, missions = self._threads.ids, self._threads.missions
        return [
            credit
            for root in roots
            for credit in _counted(self._standing(root, at), ids.get(missions[root]), self._sent)
        ]

    def _standing(self, root: int, at: int) -> Iterator[_Part]:
        for number in (root, *self._later.get(root, ())):
            source = self._docket.source(number, at)
            part = self._rewritten.get((number, source)) if source else self._parts[number]
            if part and source is not None:
                yield part

    def _book(self, number: int, was: list[Credit], now: list[Credit]) -> None:
        changes: dict[Holder, list[int]] = {}
        for sign, lines in ((-1, was), (1, now)):
            for holder, figure, amount in lines:
                if amount:
                    changes.setdefault(holder, [*_NOTHING])[_PLACES[figure]] += sign * amount
        for holder, changed in changes.items():
            if any(changed):
                if holder[0] == "bystander" and holder not in self._accounts:
                    self.bystanders[holder[1]] = (*self.bystanders.get(holder[1], ()), holder[2])
                account = self._accounts.get(holder) or self._accounts.setdefault(
                    holder, _Account()
                )
                account.book(number, changed)


def _step(number: int, lead: Event) -> _Part | None:
    """The part of an entry that throws no hero's dice."""
    if type(lead) is MissionBriefed:
        return _Part("joining", tuple(map(intern, lead.heroes)))
    if type(lead) is HeroWithdrawn:
        return _Part("leaving", (lead.character,))
    if type(lead) is CasualtiesTaken:
        killed = sum(casualty.fate == "dead" for casualty in lead.casualties)
        return _Part("losses", figures=(("casualties", len(lead.casualties)), ("killed", killed)))
    if type(lead) in (MissionConcluded, MissionAborted):
        return _Part("result", figures=(("closed_by", number),))
    if type(lead) is MedalAwarded:
        return _Part("result", (lead.character,), (("medals", 1),))
    return None


def _counted(
    thread: Iterable[_Part], mission: str | None, sent: Mapping[str, Sequence[str]]
) -> Iterator[Credit]:
    """What a thread comes to. Of its results, and of a hero's soaks, the latest counts."""
    party: list[str] = []
    result = losses = _NO_PART
    soaked: dict[str, int] = {}
    for part in thread:
        match part.role:
            case "joining":
                party = list(part.heroes)
            case "leaving":
                party = [hero for hero in party if hero not in part.heroes]
            case "losses":
                losses = part
            case "soak":
                soaked.update(part.wounds)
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
        left = _felt(amount - sum(soaked.values())) if figure == "wounds_dealt" else amount
        yield from credit(result.heroes, figure, left)
    for hero, wounds in result.wounds:
        felt = _felt(wounds - soaked.get(hero, 0))
        if mission and hero not in sent[mission]:
            yield ("hero", hero), "wounds", felt
            yield ("bystander", mission, hero), "wounds", felt
        else:
            yield from credit([hero], "wounds", felt)


def _felt(wounds: int) -> int:
    return TRACKS[Character]["wounds"].hold(wounds)
