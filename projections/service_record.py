"""A hero's service record, from those of their entries that stand."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from typing import Literal

from typing_extensions import TypedDict

from domain.engine.context import addressed
from domain.engine.revisions import Version
from domain.missions.briefings import HeroWithdrawn, MissionBriefed
from domain.missions.conclusions import MissionConcluded, Verdict
from domain.model.state import Outcome, Seat
from domain.moves.declaration import Hit
from domain.moves.moves import MoveMade
from domain.roster.vehicles import VehicleAdded, VehicleChanged
from projections.awards import Award, awards
from projections.base.paging import among_twins
from projections.base.reading import Reading, picked, unstruck
from projections.base.wording import as_read
from projections.career import Career, Cause, Turning
from projections.diary import night_of
from projections.indexes.labels import bearing
from projections.occasions import Occasion, standing
from projections.story.chapters import Outline
from projections.turns import Turn, turns_in

# The kinds of entry that can give or take a seat without naming the hero.
_OF_A_VEHICLE = ("vehicle", "roster", "change", "conclusion")


class Dated(TypedDict):
    entry: int
    time: str
    date_in_game: str | None
    """That of the game night on which the entry was made."""


class MissionServed(Dated):
    """A mission that the hero was sent on, or an engagement in which they made a move."""

    kind: Literal["mission", "engagement"]
    id: str
    title: str
    status: Literal["open", "concluded", "aborted"]
    verdict: Verdict | None
    turn: int | None
    """The entry of the hero's turn in a mission."""
    card: str | None
    trait: str | None
    outcome: Outcome | None
    """That of the throw that counts."""
    withdrawal: int | None
    """The entry that took the hero off the mission."""
    moves: dict[Hit, int]
    """In an engagement, how many of the hero's moves had each outcome."""


class WoundSuffered(Dated):
    cause: Cause
    """The wounds of the hits add up to the hero's total. `healing` is one that went wrong."""
    wounds: int
    """Less what was soaked, and at most 4. For a lasting injury, 0."""
    soaked: int
    injury: str | None
    reason: str | None
    occasion: str | None
    """The mission or engagement that the story tells it in."""


class DeedOnRecord(Dated):
    mission: str | None
    card: str | None
    trait: str
    total: int
    outcome: Outcome
    story: str | None
    award: int | None


class AwardOnRecord(Award):
    date_in_game: str | None


class Posting(Dated):
    """To a unit, or to a seat in a vehicle."""

    unit: str | None
    vehicle: str | None
    seat: Seat | None
    until: Dated | None


class FateOnRecord(Dated):
    fate: Turning


class ServiceRecord(TypedDict):
    id: str
    name: str
    rank: str
    status: str
    joined: Dated
    missions: list[MissionServed]
    wounds: list[WoundSuffered]
    deeds: list[DeedOnRecord]
    awards: list[AwardOnRecord]
    """Medals and changes of rank."""
    postings: list[Posting]
    fate: list[FateOnRecord]


def service_record(r: Reading, id: str) -> ServiceRecord:
    hero = addressed(r.state.characters, id)
    dossier = _Dossier(r, id)
    career = dossier.career()
    return {
        "id": id,
        "name": hero.name,
        "rank": hero.rank,
        "status": hero.status,
        "joined": dossier.dated(hero.born),
        "missions": sorted([*dossier.missions(), *dossier.fights()], key=lambda row: row["entry"]),
        "wounds": list(dossier.wounds(career)),
        "deeds": list(dossier.deeds()),
        "awards": list(dossier.awards()),
        "postings": list(dossier.postings(career)),
        "fate": [{**dossier.dated(number), "fate": fate} for number, fate in career.turnings],
    }


class _Dossier:
    def __init__(self, r: Reading, id: str) -> None:
        self._r, self._id, self._outline, self._occasions = r, id, Outline(r), standing(r)
        self._times: dict[int, str] = {}
        self._numbers = list(bearing(r, ("sheet", id)))
        self._own = self._standing(self._numbers)
        self._turns = [t for t in turns_in(self._own.values()).values() if t.roll.character == id]

    def _standing(self, numbers: Iterable[int]) -> dict[int, Version]:
        entries = picked(self._r, unstruck(self._r, numbers))
        self._times |= {number: entry.header["time"] for number, entry in entries.items()}
        return {number: as_read(self._r, entry) for number, entry in entries.items()}

    def dated(self, number: int) -> Dated:
        night = night_of(self._r, number)
        time = self._times.get(number) or self._r.entry(number).header["time"]
        return {
            "entry": number,
            "time": time,
            "date_in_game": night.date_in_game if night else None,
        }

    def career(self) -> Career:
        r = self._r
        vehicles = {
            event.id if isinstance(event, VehicleAdded) else event.target
            for version in self._own.values()
            if version.number not in r.docket.rulings
            for event in version.events
            if isinstance(event, VehicleAdded | VehicleChanged) and self._id in (event.crew or ())
        }
        others = {
            number
            for vehicle in vehicles
            for kind in _OF_A_VEHICLE
            for number in bearing(r, ("sheet", vehicle), ("kind", kind))
        }
        # A ruling that keeps the tracks need not name the hero, and yet moves their wounds.
        others.update(later for number in self._numbers for later in r.docket.about(number, r.head))
        versions = self._own | self._standing(others - self._own.keys())
        return Career(self._id, vehicles, map(versions.__getitem__, sorted(versions)))

    def missions(self) -> Iterator[MissionServed]:
        leads = {number: version.events[0] for number, version in self._own.items()}
        briefings = {n: lead for n, lead in leads.items() if type(lead) is MissionBriefed}
        withdrawals = {
            lead.mission: number
            for number, lead in leads.items()
            if type(lead) is HeroWithdrawn and lead.character == self._id
        }
        turns = {turn.roll.mission: turn for turn in self._turns}
        closings = self._standing(
            number
            for briefed in briefings.values()
            for kind in ("conclusion", "abort")
            for number in bearing(self._r, ("mission", briefed.id), ("kind", kind))
        )
        ends = {vars(end.events[0])["mission"]: end.events[0] for end in closings.values()}
        for number, briefed in briefings.items():
            end = ends.get(briefed.id)
            concluded = end if type(end) is MissionConcluded else None
            row = self._served(Occasion(number, briefed.id, briefed.title), turns.get(briefed.id))
            row["status"] = "concluded" if concluded else "aborted" if end else "open"
            row["verdict"] = concluded.verdict if concluded else None
            row["withdrawal"] = withdrawals.get(briefed.id)
            yield row

    def fights(self) -> Iterator[MissionServed]:
        moves: dict[Occasion, Counter[Hit]] = {}
        firefights = self._outline.firefights
        for number, version in self._own.items():
            move = version.events[0]
            theirs = type(move) is MoveMade and move.character == self._id
            if theirs and (fight := self._occasions.get(firefights.at(number))):
                moves.setdefault(fight, Counter())[vars(move)["outcome"]] += 1
        for fight, outcomes in moves.items():
            row = self._served(fight, None, outcomes)
            row["status"] = "concluded" if firefights.conclusions[fight.entry] else "open"
            yield row

    def _served(
        self, occasion: Occasion, turn: Turn | None, moves: Mapping[Hit, int] | None = None
    ) -> MissionServed:
        return {
            **self.dated(occasion.entry),
            "kind": "engagement" if moves else "mission",
            "id": occasion.id,
            "title": occasion.title,
            "status": "open",
            "verdict": None,
            "turn": turn.entry if turn else None,
            "card": turn.roll.card if turn else None,
            "trait": turn.roll.trait if turn else None,
            "outcome": turn.best.outcome if turn else None,
            "withdrawal": None,
            "moves": dict(moves or {}),
        }

    def wounds(self, career: Career) -> Iterator[WoundSuffered]:
        for harm in career.harms:
            carried_over = harm.entry == self._r.state.characters[self._id].born
            occasion = self._occasions.get(self._outline.home(harm.entry))
            yield {
                **self.dated(harm.entry),
                "cause": harm.cause,
                "wounds": harm.wounds,
                "soaked": harm.soaked,
                "injury": harm.injury,
                "reason": harm.reason,
                "occasion": occasion.id if occasion and not carried_over else None,
            }

    def deeds(self) -> Iterator[DeedOnRecord]:
        for turn in self._turns:
            if turn.deed:
                yield {
                    **self.dated(turn.entry),
                    "mission": turn.roll.mission,
                    "card": turn.roll.card,
                    "trait": turn.roll.trait,
                    "total": turn.best.total,
                    "outcome": turn.best.outcome,
                    "story": turn.roll.story,
                    "award": turn.award,
                }

    def awards(self) -> Iterator[AwardOnRecord]:
        every = among_twins(self._r.head, 0)
        for award in awards(self._r, every, None, character=self._id)["items"]:
            if award["status"] != "struck":
                yield {**award, "date_in_game": self.dated(award["entry"])["date_in_game"]}

    def postings(self, career: Career) -> Iterator[Posting]:
        for spell in career.spells:
            sheet, seat = spell.post
            yield {
                **self.dated(spell.entry),
                "unit": None if seat else sheet,
                "vehicle": sheet if seat else None,
                "seat": seat,
                "until": self.dated(spell.until) if spell.until else None,
            }
