"""One hero's entries that stand, and the rows that are made of them."""

from collections import Counter
from collections.abc import Iterable, Iterator

from domain.combat.attacks import AttackMade
from domain.combat.damage import DamageRolled, DamageThrown
from domain.combat.rounds import RoundDealt
from domain.engine.revisions import Version, own
from domain.missions.briefings import HeroWithdrawn, MissionBriefed
from domain.missions.conclusions import MissionConcluded
from domain.missions.past import MissionReported
from domain.model.built_in_moves import HITS, Hit
from domain.moves.moves import MoveMade
from domain.roster.postings import Crewed, posting_in
from projections.awards import awards
from projections.base.paging import among_twins
from projections.base.reading import Reading, picked, unstruck
from projections.base.wording import as_read
from projections.combat.fighting import attacks_by, put_down_by
from projections.indexes.index import bearing
from projections.indexes.openings import Opening
from projections.log.occasions import occasion
from projections.missions.turns import PlayedTurn, turns_in
from projections.roster.career import Career, bearing_on_the_state
from projections.roster.fates import fatal_hit
from projections.service_record.rows import (
    AwardOnRecord,
    Dated,
    DeedOnRecord,
    FateOnRecord,
    Inflicted,
    MissionServed,
    Posting,
    PutDown,
    WoundSuffered,
)
from projections.story.chapters import Outline
from projections.story.diary import night_of

# The kinds of entry that can give or take a seat without naming the hero.
_OF_A_VEHICLE = ("vehicle", "reveal", "roster", "change", "conclusion")


def _inflicted(damage: DamageThrown | None) -> Inflicted:
    return {
        "by": damage.character if damage else None,
        "weapon": damage.weapon.name if damage else None,
    }


def _hit(made: MoveMade) -> Hit:
    usual = next((hit for hit in HITS if hit == made.outcome), None)
    return usual or ("full" if made.throw().succeeded else "miss")


class Dossier:
    def __init__(self, r: Reading, id: str) -> None:
        self._r, self._id, self._outline = r, id, Outline(r)
        self.chronology = self._outline.chronology
        self._times: dict[int, str] = {}
        self._numbers = list(bearing(r, ("sheet", id)))
        self._own = self._standing(self._numbers)
        self._turns = [t for t in turns_in(self._own.values()).values() if t.roll.character == id]

    def _standing(self, numbers: Iterable[int]) -> dict[int, Version]:
        entries = picked(self._r, unstruck(self._r, numbers))
        self._times |= {number: entry.header["time"] for number, entry in entries.items()}
        return {number: as_read(self._r, entry) for number, entry in entries.items()}

    def dated(self, number: int) -> Dated:
        report = self.chronology.dates.get(number)
        dated = report or night_of(self._r, number)
        time = self._times.get(number) or self._r.entry(number).header["time"]
        return {
            "entry": number,
            "time": time,
            "date_in_game": dated.date_in_game if dated else None,
            "reported": bool(report),
            "played_on": report.played_on if report else None,
        }

    def _occasion(self, number: int) -> str | None:
        """What they brought to the roster is of none."""
        home = occasion(self._r, self._outline.home(number))
        carried_over = number == self._r.state.characters[self._id].born
        return home.id if home and not carried_over else None

    def career(self) -> Career:
        r = self._r
        postings = (posting_in(e) for version in self._own.values() for e in own(version.events))
        crews = (each for each in postings if isinstance(each, Crewed) and self._id in each.crew)
        vehicles = {each.vehicle for each in crews if each.vehicle}
        others = {
            number
            for vehicle in vehicles
            for kind in _OF_A_VEHICLE
            for number in bearing(r, ("sheet", vehicle), ("kind", kind))
        }
        # A ruling that keeps the tracks need not name the hero, and yet moves their wounds.
        others.update(later for number in self._numbers for later in r.docket.about(number, r.head))
        rest = picked(r, bearing_on_the_state(r, others.union(self._numbers) - self._own.keys()))
        versions = self._own | {number: as_read(r, entry) for number, entry in rest.items()}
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
        ends = {end.events[0].mission_id(): end.events[0] for end in closings.values()}
        for number, briefed in briefings.items():
            end = ends.get(briefed.id)
            concluded = end if type(end) is MissionConcluded else None
            row = self._served(
                Opening(number, briefed.id, briefed.title, "mission"), turns.get(briefed.id)
            )
            row["status"] = "concluded" if concluded else "aborted" if end else "open"
            row["verdict"] = concluded.verdict if concluded else None
            row["withdrawal"] = withdrawals.get(briefed.id)
            yield row
        for number, report in leads.items():
            if type(report) is MissionReported:
                row = self._served(Opening(number, report.id, report.title, "mission"), None)
                row["kind"] = "engagement" if report.fight else "mission"
                row["status"], row["verdict"] = report.status, report.verdict
                yield row

    def fights(self) -> Iterator[MissionServed]:
        parts: dict[int, list[Version]] = {}
        firefights = self._outline.firefights
        for number, version in self._own.items():
            began = version.events[0].answers() or number  # Damage goes with its attack.
            if self._is_in(version) and (opening := firefights.at(began)):
                parts.setdefault(opening, []).append(version)
        attacks = attacks_by(self._id, self._own.values())
        for opening, part in parts.items():
            leads = [version.events[0] for version in part]
            made = [attacks[version.number] for version in part if version.number in attacks]
            opened = occasion(self._r, opening)
            assert opened
            yield {
                **self._served(opened, None),
                "kind": "engagement",
                "status": "concluded" if firefights.conclusion(opening) else "open",
                "moves": dict(Counter(_hit(lead) for lead in leads if type(lead) is MoveMade)),
                "rounds": sum(type(lead) is RoundDealt for lead in leads),
                "attacks": len(made),
                "hits": sum(attack.shots[0].hits for attack in made),
            }

    def _is_in(self, version: Version) -> bool:
        """Whether they move, hold a card, attack or are attacked."""
        if type(lead := version.events[0]) is MoveMade:
            return lead.character == self._id
        return type(lead) in (RoundDealt, AttackMade, DamageRolled) and self._id in lead.touches()

    def _served(self, opened: Opening, turn: PlayedTurn | None) -> MissionServed:
        return {
            **self.dated(opened.entry),
            "kind": "mission",
            "id": opened.id,
            "title": opened.title,
            "status": "open",
            "verdict": None,
            "turn": turn.entry if turn else None,
            "card": turn.roll.card if turn else None,
            "trait": turn.roll.trait if turn else None,
            "outcome": turn.best.outcome if turn else None,
            "withdrawal": None,
            "moves": {},
            "rounds": 0,
            "attacks": 0,
            "hits": 0,
        }

    def wounds(self, career: Career) -> Iterator[WoundSuffered]:
        for harm in career.harms:
            yield {
                **self.dated(harm.entry),
                "cause": harm.cause,
                "wounds": harm.wounds,
                "soaked": harm.soaked,
                "injury": harm.injury,
                "reason": harm.reason,
                "occasion": self._occasion(harm.entry),
                **_inflicted(harm.damage),
            }

    def fate(self, career: Career) -> Iterator[FateOnRecord]:
        for number, fate in career.turnings:
            if fate == "dead" and (fall := self._reported_fall(number)):
                mission = self.chronology.missions[fall].id
                yield {**self.dated(fall), "fate": fate, "occasion": mission, **_inflicted(None)}
                continue
            hit = fatal_hit(self._r, self._id, number) if fate == "dead" else None
            yield {
                **self.dated(number),
                "fate": fate,
                "occasion": self._occasion(hit.entry if hit else number),
                **_inflicted(hit.damage if hit else None),
            }

    def _reported_fall(self, death: int) -> int | None:
        """The past mission that explains a death which play does not."""
        return None if self._outline.home(death) else self.chronology.falls().get(self._id)

    def put_down(self) -> Iterator[PutDown]:
        for number, damage in put_down_by(self._r, self._id, self._own.values()):
            yield {
                **self.dated(number),
                "target": damage.target,
                "weapon": damage.weapon.name,
                "occasion": self._occasion(number),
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
