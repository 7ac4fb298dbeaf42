"""The medal audit: deeds, awards with their basis, and the evidence for each."""

from collections import Counter
from collections.abc import Iterator
from typing import Literal, NamedTuple

from typing_extensions import TypedDict

from domain.base.refusals import Missing
from domain.combat.damage import DamageRolled
from domain.engine.entries import Entry
from domain.engine.revisions import Status
from domain.missions.past import reported_anew
from domain.missions.turns import CardsAssigned, CardsDealt
from domain.model.play import Outcome
from domain.model.sheets import Character, Side
from domain.roster.awards import Awarded
from domain.roster.characters import CharacterEnlisted
from domain.roster.old_awards import OldAward
from projections.base.paging import TWINS, Page, among_twins, batches, page_of, position
from projections.base.reading import Reading, picked
from projections.base.sides import OnSide, Sides, side_of
from projections.base.translator import ENGLISH, Translator
from projections.base.wording import as_read
from projections.combat.fighting import put_down_by, resisted, throws_by
from projections.indexes.firefights import Firefights
from projections.indexes.index import bearing
from projections.indexes.labels import AWARDS, DEEDS, Label
from projections.log.chronology import Chronology
from projections.log.log import LogEntry, numbered
from projections.log.occasions import opening_of, standing_with_id
from projections.log.since import Since
from projections.missions.missions import entries_beside
from projections.missions.turns import turns_in
from projections.roster.fates import death_in_a_fight

_ENTRIES_A_FETCH = 500


class Award(TypedDict):
    entry: int
    character: str
    medal: str | None
    rank: str | None
    basis: Literal["deed", "discretionary", "carried_over", "reported"]
    """A medal that a hero came with is `carried_over`, until a report gives its history."""
    status: Status
    mission: str | None
    deed: int | None
    citation: str | None
    time: str
    actor: str
    occasion: str | None
    """The mission or engagement that a discretionary award is for."""
    side: Side
    """The holder's, as it is now: a hero may have gone over since."""
    reported: bool
    """Whether it is from before the log. Only such an award has the two dates."""
    played_on: str | None
    date_in_game: str | None
    part: int | None
    """Its place among the awards of a past mission's entry, from 1."""


class AuditedAward(Award):
    evidence: list[LogEntry]
    put_down: list[int]
    """The damage in the evidence that, after any soak, took its target or an Extra out."""
    fatal: list[int]
    """The damage in the evidence that its target has died of."""


class Deed(TypedDict):
    character: str
    mission: str | None
    entry: int
    award: int | None
    card: str | None
    trait: str
    total: int
    outcome: Outcome
    side: Side


class Honoured(NamedTuple):
    hero: Character
    medals: Counter[str]  # In order of precedence. Each repeat is a bar.
    awards: list[Award]


class _Toll(NamedTuple):
    entries: set[int]  # The targets' soaks, rolls to stay alive, and deaths.
    put_down: list[int]  # Both are entries of damage.
    fatal: list[int]


def awards(
    r: Reading,
    limit: int,
    cursor: str | None,
    *,
    character: str | None = None,
    changed_since: Since | None = None,
    side: Sides = "all",
) -> Page[Award]:
    """With `changed_since`, a row that has left the side comes too, so that a copy can drop it."""
    theirs = OnSide(side, r, changed_since.then if changed_since else None)
    keyed = _keyed(r, position(cursor), limit + 2, character, changed_since)
    return page_of((row for row in keyed if row[1]["character"] in theirs), limit)


def _keyed(
    r: Reading, after: int, at_a_time: int, character: str | None, since: Since | None = None
) -> Iterator[tuple[int, Award]]:
    labels: list[Label] = [AWARDS, ("sheet", character)] if character else [AWARDS]
    first, chronology = after // TWINS, Chronology(r)

    def rows(at: Reading, some: list[int]) -> Iterator[list[Award]]:
        told = chronology if at is r else Chronology(at)
        return ([*awards_in(at, entry, told)] for entry in at.pick(some))

    if since:
        numbers = bearing(r, *labels, after=max(first - 1, since.last_untouched))
        numbers = since.changed(numbers, rows)
    else:
        reports = set(bearing(r, *labels)) if chronology.places else ()
        numbers = chronology.from_entry(first, reports, *labels)
    for batch in batches(numbers, at_a_time):
        for entry in map(picked(r, batch).__getitem__, batch):
            held = list(awards_in(r, entry, chronology))
            if not held and since and entry.number <= since.entry:  # A copy is to drop them.
                held = [each | {"status": "struck"} for each in _all_carried_over(r, entry)]
            for place, award in enumerate(held):
                key = among_twins(entry.number, place)
                if (entry.number != first or key > after) and character in (
                    None,
                    award["character"],
                ):
                    yield key, award


def award_title(medal: str | None, rank: str | None, translator: Translator) -> str:
    if medal:
        return translator.term(medal)
    if rank:
        return translator.say("New rank: {rank}", rank=translator.term(rank))
    return translator.say("A promotion")


def roll_of_honour(r: Reading) -> tuple[list[Honoured], list[int]]:
    """The party's holders of awards, the most distinguished first; and the entries struck."""
    army, heroes = r.state.army, r.state.characters
    holders: dict[str, list[Award]] = {}
    struck, anew = [], reported_anew(r)
    for _, each in _keyed(r, 0, _ENTRIES_A_FETCH, None):
        if each["side"] == "enemy":
            continue
        if each["status"] == "struck":
            if each["mission"] not in anew:
                struck.append(each["entry"])
        else:
            holders.setdefault(each["character"], []).append(each)

    def distinction(honoured: Honoured) -> list[int]:
        return [*map(army.precedence, honoured.medals.elements()), len(army.medals) + 1]

    roll = (
        Honoured(heroes[id], Counter(sorted(heroes[id].medals, key=army.precedence)), held)
        for id, held in holders.items()
    )
    return sorted(roll, key=distinction), list(dict.fromkeys(struck))


def award(
    r: Reading,
    number: int,
    translator: Translator = ENGLISH,
    *,
    character: str | None = None,
    medal: str | None = None,
    award: int | None = None,
) -> AuditedAward:
    """Of several in one entry, the first that is this hero's and of this name, or at that place."""
    held = list(awards_in(r, r.entry(number)))
    if not held:
        raise Missing(
            "not-found", "Entry #{number} is no award. Look in the list of awards.", number=number
        )
    if medal and all(each["medal"] != medal for each in held):  # The army may have dropped it.
        medal = r.state.army.find_medal(medal)
    held = held[award - 1 : award] if award else held
    theirs = (each for each in held if character in (None, each["character"]))
    found = next((each for each in theirs if medal in (None, each["medal"])), None)
    if found is None:
        raise Missing(
            "not-found",
            "Entry #{number} holds no such award. Look in the list of awards.",
            number=number,
        )
    fought = [] if found["deed"] else _part_in_the_fight(r, found)
    toll = _toll(r, found["character"], fought)
    grounds = _grounds(r, found["deed"]) if found["deed"] else [*fought, *toll.entries]
    if found["reported"] and found["mission"]:
        grounds.append(opening_of(r, found["mission"]))
    evidence = {*grounds, *_contested(r, [*grounds, number])}
    if found["basis"] in ("carried_over", "reported"):
        evidence.add(number)
    entries = numbered(r, evidence, translator)
    return {**found, "evidence": entries, "put_down": toll.put_down, "fatal": toll.fatal}


def deeds(r: Reading, limit: int, cursor: str | None, side: Sides = "all") -> Page[Deed]:
    theirs = OnSide(side, r)

    def keyed() -> Iterator[tuple[int, Deed]]:
        for number in bearing(r, DEEDS, after=position(cursor)):
            since = r.pick(other for other in entries_beside(r, number) if other >= number)
            turn = turns_in(as_read(r, entry) for entry in since).get(number)
            if turn and turn.deed and turn.roll.character in theirs:
                deed = Deed(
                    character=turn.roll.character,
                    mission=turn.roll.mission,
                    entry=number,
                    award=turn.award,
                    card=turn.roll.card,
                    trait=turn.roll.trait,
                    total=turn.best.total,
                    outcome=turn.best.outcome,
                    side=side_of(r, turn.roll.character),
                )
                yield number, deed

    return page_of(keyed(), limit)


def awards_in(r: Reading, entry: Entry, chronology: Chronology | None = None) -> Iterator[Award]:
    """Whoever asks about many entries gives the `chronology`, so that it is made only once."""
    version = as_read(r, entry)
    if entry.number in r.docket.rulings:  # What it rewrites is listed at its own place.
        return
    for place, event in enumerate(version.events):
        if isinstance(event, Awarded):
            yield _award(r, entry, event.character, *event.given) | {
                "basis": "deed" if event.deed else "discretionary",
                "mission": event.mission,
                "deed": event.deed,
                "citation": event.citation,
                "occasion": version.events[-1].cites(),
            }
        elif isinstance(event, OldAward):
            played_on, date_in_game = (chronology := chronology or Chronology(r)).dates[
                entry.number
            ]
            yield _award(r, entry, event.character, event.medal, event.rank) | {
                "basis": "reported",
                "mission": version.events[0].mission_id(),
                "citation": event.citation,
                "reported": True,
                "played_on": played_on,
                "date_in_game": date_in_game,
                "part": place or None,
            }
        elif isinstance(event, CharacterEnlisted):
            medals = r.state.characters[event.id].untold if version.stands else event.medals
            yield from (_award(r, entry, event.id, medal) for medal in medals)


def _all_carried_over(r: Reading, entry: Entry) -> Iterator[Award]:
    enlisted = (event for event in entry.events if isinstance(event, CharacterEnlisted))
    return (_award(r, entry, hero.id, medal) for hero in enlisted for medal in hero.medals)


def _award(
    r: Reading, entry: Entry, hero: str, medal: str | None, rank: str | None = None
) -> Award:
    """As one that was carried over, of which nothing else is known."""
    return Award(
        entry=entry.number,
        character=hero,
        medal=medal,
        rank=rank,
        basis="carried_over",
        status=r.docket.status(entry.number, r.head),
        mission=None,
        deed=None,
        citation=None,
        time=entry.header["time"],
        actor=entry.header["actor"],
        occasion=None,
        side=side_of(r, hero),
        reported=False,
        played_on=None,
        date_in_game=None,
        part=None,
    )


def _grounds(r: Reading, turn: int) -> list[int]:
    """The turn, its rerolls, and the very deal and assignment that it was made on."""
    entries = {entry.number: entry for entry in r.pick(entries_beside(r, turn))}
    grounds = [turn]
    for kind in (CardsAssigned, CardsDealt):
        followed = (follow["entry"] for follow in entries[grounds[-1]].header["follows"])
        grounds += [n for n in followed if n in entries and type(entries[n].events[0]) is kind]
    for number, entry in entries.items():
        if entry.events[0].rethrows() == turn:
            grounds.append(number)
    return grounds


def _part_in_the_fight(r: Reading, award: Award) -> list[int]:
    """The holder's attacks and damage in the engagement that it is for, until it was given."""
    if not award["occasion"]:
        return []
    fight = standing_with_id(r, award["occasion"])
    if not fight or fight.kind != "engagement":
        return []
    end = Firefights(r).conclusion(fight.entry) or r.head
    return throws_by(r, award["character"], fight.entry, min(end, award["entry"]))


def _toll(r: Reading, id: str, throws: list[int]) -> _Toll:
    """What came of the damage among these throws of theirs, however much later."""
    versions = [as_read(r, entry) for entry in picked(r, throws).values()]
    hits = {v.number: hit for v in versions if type(hit := v.events[0]) is DamageRolled}
    deaths = (death_in_a_fight(r, target) for target in {hit.target for hit in hits.values()})
    fatal = {hit.entry: death for death, hit in filter(None, deaths) if hit.entry in hits}
    down = put_down_by(r, id, (version for version in versions if version.stands))
    return _Toll({*resisted(r, hits), *fatal.values()}, sorted(dict(down)), sorted(fatal))


def _contested(r: Reading, numbers: list[int]) -> set[int]:
    """The disputes and rulings on these entries, and on those in turn."""
    found: set[int] = set()
    while numbers:
        later = {other for number in numbers for other in r.docket.about(number, r.head)}
        numbers = list(later - found)
        found |= later
    return found
