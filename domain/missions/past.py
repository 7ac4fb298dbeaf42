"""Past missions: what was played elsewhere, and is only reported. None of it moves a track."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Annotated, ClassVar, Literal, Self

from pydantic import Field, StrictBool, model_validator

from domain.base.inputs import Command, Day, Line, Name, Names, NewId, Text
from domain.base.refusals import Conflict, Invalid
from domain.base.text import excerpt, normalise
from domain.engine.context import Table, order
from domain.engine.entries import Entry
from domain.engine.events import Event, OccasionKind, SheetKinds, Words
from domain.engine.revisions import Past
from domain.engine.scores import Score
from domain.missions.conclusions import Verdict
from domain.model.limits import require_room_for_past_mission
from domain.model.sheets import Character
from domain.model.state import State
from domain.roster.arms import require_ally
from domain.roster.old_awards import GivenOldAward, OldAward, old_award, require_among
from domain.roster.row_problems import RowProblems

PAST_MISSION = "past_mission"  # The kind of entry.


class MissionReported(Event):
    reported: ClassVar[bool] = True
    afield: ClassVar[bool] = False
    opens: ClassVar[OccasionKind | None] = "mission"
    leads: ClassVar[str | None] = PAST_MISSION
    words: ClassVar[Words] = ("title", "story", "date_in_game")
    names_a: ClassVar[dict[str, SheetKinds]] = {"fallen": Character}
    id: str
    title: str
    heroes: tuple[str, ...]
    verdict: Verdict | None = None
    played_on: str | None = None
    date_in_game: str | None = None
    story: str | None = None
    fallen: tuple[str, ...] = ()
    fight: bool = False  # An engagement that veterans bring to a sequel. It counts as no mission.
    aborted: bool = False  # It was never concluded.
    instead_of: str | None = None  # The id of the struck report that this one puts right.

    @property
    def status(self) -> Literal["concluded", "aborted"]:
        return "aborted" if self.aborted else "concluded"

    def touches(self) -> Iterable[str | None]:
        return self.heroes

    def creates(self) -> str | None:
        return self.id

    def mission_id(self) -> str | None:
        return self.id

    def ending(self) -> str | None:
        return self.verdict or self.status

    def happenings(self) -> Iterable[str | None]:
        return ("dead",) if self.fallen else ()

    def score(self) -> Score | None:
        return Score("report", () if self.fight else self.heroes)

    def unsound(self, state: State) -> Iterable[str]:
        if not 0 < len(self.heroes) == len(set(self.heroes)):
            yield "heroes"
        if not set(self.fallen) <= set(self.heroes):
            yield "fallen"


class AwardInReport(OldAward):
    comes_after: ClassVar[type[Event] | None] = MissionReported
    is_a_part: ClassVar[bool] = True
    words: ClassVar[Words] = ("citation",)


class PastImported(Event):
    """Each of a file's missions is one of the next entries, and follows from this one."""

    told: ClassVar[bool] = False
    afield: ClassVar[bool] = False
    leads: ClassVar[str | None] = "past_import"
    format: str
    count: int


class ReportMission(Command):
    id: NewId | None = None
    title: Line
    heroes: Annotated[Names, Field(min_length=1)]
    """Who went. They may be dead by now."""
    verdict: Verdict | None = None
    aborted: StrictBool = False
    """It was called off, and so has no verdict."""
    date_in_game: Name | None = None
    played_on: Day | None = None
    story: Text | None = None
    fallen: Names = Field(default_factory=list)
    """Those of the heroes who died there. Their sheets stay as they are."""
    awards: Annotated[list[GivenOldAward], Field(max_length=200)] = Field(default_factory=list)
    instead_of: Name | None = None
    """The id of an undone report. This one takes its place in the order, and its private notes."""

    @model_validator(mode="after")
    def _one_end(self) -> Self:
        if self.aborted and self.verdict:
            raise ValueError("give either a `verdict` or `aborted`")
        return self


class ListedMission(ReportMission):
    row: int = 0


class ImportPast(Command):
    format: Name
    missions: list[ListedMission]


def report(table: Table, command: ReportMission, *, fight: bool = False) -> list[Event]:
    heroes = [require_ally(table.hero(id)).id for id in command.heroes]
    if twice := [id for id, times in Counter(heroes).items() if times > 1]:
        raise Invalid("invalid", "{id} is listed twice. List each once.", id=twice[0])
    awards = [AwardInReport.model_validate(old_award(table, given)) for given in command.awards]
    for id in (*command.fallen, *(award.character for award in awards)):
        require_among(table.hero(id), heroes, "heroes")
    reported = MissionReported(
        **command.model_dump(include={"title", "verdict", "played_on", "date_in_game", "story"}),
        id=table.new_id(command.id, command.title, "mission"),
        heroes=tuple(heroes),
        fallen=tuple(dict.fromkeys(command.fallen)),
        fight=fight,
        aborted=command.aborted,
        instead_of=command.instead_of,
    )
    return [reported, *awards]


@order(PAST_MISSION, "gm")
def report_mission(table: Table, command: ReportMission) -> list[Event]:
    require_room_for_past_mission(len(table.past.landmarks(MissionReported)))
    if command.instead_of and command.instead_of not in _struck(table.past):
        raise Invalid(
            "unknown-mission",
            "{id} is no past mission that has been undone. Undo its report first.",
            id=command.instead_of,
        ).about("instead_of")
    if anew := reported_anew(table.past).get(command.instead_of or ""):
        raise Conflict(
            "already-reported",
            "That mission has been reported anew already, as “{title}”. Change that report.",
            title=excerpt(anew.title),
        )
    return report(table, command)


@order("past_import", "gm")
def import_past(table: Table, command: ImportPast) -> list[Event]:
    problems = RowProblems()
    events = take_in(table, command, problems)
    problems.require_none()
    return events


def take_in(table: Table, command: ImportPast, problems: RowProblems) -> list[Event]:
    """Leave a further entry on the table for each row that is sound. The others are noted."""
    earlier, there = table.past.landmarks(MissionReported), Counter(_on_record(table.past))
    require_room_for_past_mission(len(earlier) + len(command.missions) - 1)
    imported: list[Event] = [PastImported(format=command.format, count=len(command.missions))]
    following = table.after(imported)
    for mission in command.missions:
        with problems.at(mission.row):
            if there[_likeness(mission)]:
                there[_likeness(mission)] -= 1
                raise Conflict(
                    "already-reported",
                    "“{title}” is on record already, with the same dates and heroes. Leave this "
                    "row out.",
                    title=excerpt(mission.title),
                )
            events = report(following, mission)
            following.follow(table.number, "step")
            following.record(PAST_MISSION, events)
    return imported


def import_of(entry: Entry) -> int | None:
    """The entry of the import that brought this one in, if any did."""
    follows = entry.header["follows"] if entry.header["kind"] == PAST_MISSION else ()
    return next((each["entry"] for each in follows if each["how"] == "step"), None)


def former_ids(past: Past, id: str) -> Iterator[str]:
    """Those under which a past mission was reported before it was put right."""
    for _, reported in reversed(past.landmarks(MissionReported)):
        if reported.id == id and reported.instead_of:
            yield (id := reported.instead_of)


def reported_anew(past: Past) -> dict[str, MissionReported]:
    """By the id of each undone report: the one that now stands in its place, if any does."""
    found: dict[str, MissionReported] = {}
    for number, reported in reversed(past.landmarks(MissionReported)):
        stands = past.docket.status(number, past.head) != "struck"
        if reported.instead_of and (anew := reported if stands else found.get(reported.id)):
            found[reported.instead_of] = anew
    return found


def _struck(past: Past) -> set[str]:
    reports = past.landmarks(MissionReported)
    return {each.id for n, each in reports if past.docket.status(n, past.head) == "struck"}


def _on_record(past: Past) -> Iterator[object]:
    """A file may still tell of a mission as it was before its report was put right."""
    anew, struck = reported_anew(past), _struck(past)
    for _, reported in past.landmarks(MissionReported):
        if reported.id not in struck or reported.id in anew:
            yield _likeness(reported)


def _likeness(mission: MissionReported | ReportMission) -> object:
    dates = mission.played_on, mission.date_in_game
    return normalise(mission.title), dates, frozenset(mission.heroes)
