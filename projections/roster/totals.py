"""The party's totals by hero and by mission, a flat row each."""

from collections.abc import Iterator
from typing import Literal, cast

from typing_extensions import TypedDict

from domain.missions.briefings import MissionBriefed
from domain.missions.conclusions import MissionConcluded, Verdict
from domain.missions.past import MissionReported
from domain.model.sheets import Character
from domain.model.state import State
from projections.base.paging import Page, page, position
from projections.base.reading import Reading, picked
from projections.base.sides import side_of
from projections.base.wording import as_read
from projections.indexes.index import index_of
from projections.log.chronology import Chronology
from projections.roster.sheets import listed


class HeroTotals(TypedDict):
    id: str
    name: str
    rank: str
    status: str
    missions: int
    """Those that the hero was sent on and not withdrawn from."""
    turns: int
    successes: int
    """The turns whose best throw is a success or a raise."""
    wounds: int
    """From hits anywhere, less what was soaked, at most 4 a hit. Healing takes none away."""
    deeds: int
    medals: int
    """Those carried over too."""
    casualties: int
    """Among the Extras on the hero's missions."""
    killed: int
    """Those of the casualties who died."""
    attacks: int
    hits: int
    """The attacks in which a shot hit, by the throw that counts."""
    wounds_dealt: int
    """By their damage, less what was soaked, at most 4 a hit. An Extra of a unit is one."""


class MissionTotals(TypedDict):
    id: str
    title: str
    entry: int
    time: str
    status: Literal["open", "concluded", "aborted"]
    verdict: Verdict | None
    heroes: int
    turns: int
    successes: int
    wounds: int
    """The heroes', from their turns and from hits `because` of one of the mission's entries."""
    deeds: int
    medals: int
    casualties: int
    killed: int
    reported: bool
    played_on: str | None
    date_in_game: str | None


def characters(r: Reading, limit: int, cursor: str | None) -> Page[HeroTotals]:
    accounts = index_of(r).totals

    def show(_: State, hero: Character) -> HeroTotals:
        figures = accounts.of(("hero", hero.id), r.head)
        return {
            "id": hero.id,
            "name": hero.name,
            "rank": hero.rank,
            "status": hero.status,
            "missions": figures.missions,
            "turns": figures.turns,
            "successes": figures.successes,
            "wounds": figures.wounds,
            "deeds": figures.deeds,
            "medals": len(hero.medals),
            "casualties": figures.casualties,
            "killed": figures.killed,
            "attacks": figures.attacks,
            "hits": figures.hits,
            "wounds_dealt": figures.wounds_dealt,
        }

    return listed(r.state, r.state.characters, show, limit, cursor, lambda h: h.side == "allied")


def missions(r: Reading, limit: int, cursor: str | None) -> Page[MissionTotals]:
    return page(
        Chronology(r).all_missions(position(cursor)), limit, lambda found: _missions(r, found)
    )


def _missions(r: Reading, numbers: list[int]) -> Iterator[MissionTotals]:
    accounts, briefings = index_of(r).totals, [*map(picked(r, numbers).__getitem__, numbers)]
    briefed = [
        cast(MissionBriefed | MissionReported, as_read(r, entry).events[0]) for entry in briefings
    ]
    totals = [accounts.of(("mission", mission.id), r.head) for mission in briefed]
    ends = picked(r, (figures.closed_by for figures in totals if figures.closed_by))
    for entry, mission, figures in zip(briefings, briefed, totals, strict=True):
        end = as_read(r, ends[figures.closed_by]).events[0] if figures.closed_by else None
        report = mission if type(mission) is MissionReported else None
        concluded = end if type(end) is MissionConcluded else report
        aborted = report.aborted if report else bool(end) and not concluded
        others = (
            id for id in accounts.bystanders(entry.number, r.head) if side_of(r, id) == "allied"
        )
        their_wounds = sum(
            accounts.of(("bystander", mission.id, id), r.head).wounds for id in others
        )
        yield {
            "id": mission.id,
            "title": mission.title,
            "entry": entry.number,
            "time": entry.header["time"],
            "status": "aborted" if aborted else "concluded" if concluded else "open",
            "verdict": concluded.verdict if concluded else None,
            "heroes": figures.heroes,
            "turns": figures.turns,
            "successes": figures.successes,
            "wounds": figures.wounds + their_wounds,
            "deeds": figures.deeds,
            "medals": figures.medals,
            "casualties": figures.casualties,
            "killed": figures.killed,
            "reported": bool(report),
            "played_on": report.played_on if report else None,
            "date_in_game": report.date_in_game if report else None,
        }
