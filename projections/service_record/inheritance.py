"""What veterans take to a sequel: their missions, fights and awards, in the form of reports."""

from collections.abc import Iterator, Sequence
from datetime import tzinfo

from domain.engine.erasable import BLANK
from domain.housekeeping.sequels import Inheritance, LoneAward, veterans_of
from domain.missions.past import ReportMission
from domain.roster.old_awards import GivenOldAward
from projections.base.days import date_of
from projections.base.paging import batches
from projections.base.reading import Reading
from projections.base.translator import ENGLISH
from projections.log.chronology import Chronology
from projections.missions.missions import MissionHistory, entries_beside, histories
from projections.service_record.dossier import Dossier
from projections.service_record.rows import AwardOnRecord, MissionServed

_LONGEST_STORY = 10_000


def inheritance(r: Reading, chosen: Sequence[str] | None, zone: tzinfo) -> Inheritance:
    """`zone` says on which day each was played."""
    veterans = veterans_of(r.state, chosen)
    served: dict[int, MissionServed] = {}
    went: dict[str, list[str]] = {}
    deaths: set[tuple[str, str | None]] = set()  # Each hero with where they fell.
    awards: list[AwardOnRecord] = []
    for hero in veterans:
        dossier = Dossier(r, hero.id)
        for row in (*dossier.missions(), *dossier.fights()):
            if not row["withdrawal"]:
                served[row["entry"]] = row
                went.setdefault(row["id"], []).append(hero.id)
        if hero.fate == "dead":
            fates = dossier.fate(dossier.career())
            deaths |= {(hero.id, each["occasion"]) for each in fates if each["fate"] == "dead"}
        awards += (each for each in dossier.awards() if each["basis"] != "carried_over")

    def day(row: MissionServed | AwardOnRecord) -> str | None:
        return row["played_on"] if row["reported"] else date_of(row["time"], zone).isoformat()

    given: dict[str, list[GivenOldAward]] = {}
    lone = []
    for award in awards:
        occasion = award["mission"] or award["occasion"] or ""
        if award["character"] in went.get(occasion, ()):
            given.setdefault(occasion, []).append(_as_given(award))
        else:
            lone.append(LoneAward(_as_given(award), day(award), _kept(award["date_in_game"])))
    rows = [served[number] for number in sorted(served, key=Chronology(r).place)]
    told = {history["id"]: history for history in _histories(r, rows)}
    missions = []
    for row in rows:
        heroes, history = went[row["id"]], told.get(row["id"])
        reported = history["fallen"] if history else ()
        report = ReportMission.model_construct(  # Play may have gone past an input's limits.
            id=row["id"],
            title=row["title"],
            heroes=heroes,
            verdict=row["verdict"],
            aborted=row["kind"] == "mission" and row["status"] != "concluded",
            played_on=day(row),
            date_in_game=_kept(row["date_in_game"]),
            story=_story(history, heroes) if history else None,
            fallen=[hero for hero in heroes if hero in reported or (hero, row["id"]) in deaths],
            awards=given.get(row["id"], []),
        )
        missions.append((report, row["kind"] == "engagement"))
    return Inheritance(r.id, r.state, veterans, missions, lone)


def _histories(r: Reading, rows: Sequence[MissionServed]) -> Iterator[MissionHistory]:
    missions = (row["entry"] for row in rows if row["kind"] == "mission" or row["reported"])
    for batch in batches(missions, 20):
        yield from histories(r, [entries_beside(r, number) for number in batch], ENGLISH)


def _story(history: MissionHistory, heroes: Sequence[str]) -> str | None:
    """The briefing and what the veterans told, as far as whole texts fit."""
    turns = (turn["story"] for turn in history["turns"] if turn["character"] in heroes)
    story = ""
    for text in filter(None, map(_kept, (history["story"], history["briefing"], *turns))):
        if len(longer := f"{story}\n\n{text}" if story else text) <= _LONGEST_STORY:
            story = longer
    return story or None


def _as_given(award: AwardOnRecord) -> GivenOldAward:
    return GivenOldAward.model_construct(
        character=award["character"],
        medal=award["medal"],
        rank=award["rank"],
        citation=_kept(award["citation"]),
    )


def _kept(text: str | None) -> str | None:
    return None if text == BLANK else text
