"""Medals and promotions, for a deed or at the GM's discretion."""

from collections.abc import Iterable
from typing import ClassVar, NamedTuple, Self, cast

from pydantic import StrictBool, model_validator

from domain.base.inputs import Command, Corrections, Day, Name, Text
from domain.base.refusals import Conflict, Invalid
from domain.base.text import unknown
from domain.engine.context import Table, order
from domain.engine.events import EVENT_TYPES, Event, Heading, Words
from domain.engine.revisions import Past
from domain.engine.scores import Score
from domain.model.limits import require_room_for_medal
from domain.model.sheets import Character
from domain.model.state import State
from domain.model.values import Reason
from domain.roster.arms import as_enemy, require_ally
from domain.roster.changes import no_change
from domain.roster.characters import CharacterEnlisted
from domain.roster.old_awards import (
    AwardReported,
    GivenOldAward,
    OldAward,
    old_award,
    require_among,
)


class Given(NamedTuple):
    medal: str | None = None
    rank: str | None = None


class Awarded(Event, abstract=True):
    leads: ClassVar[str | None] = "award"
    afield: ClassVar[bool] = False
    words: ClassVar[Words] = ("citation",)
    character: str
    deed: int | None = None  # The turn whose deed this settles.
    mission: str | None = None
    citation: str | None = None

    def touches(self) -> Iterable[str | None]:
        return (self.character,)

    def evolve(self, state: State, entry: int) -> None:
        if self.deed:
            state.deeds.pop(self.deed, None)
            latest = state.rolls.get(self.character)
            if latest and latest.attempt.entry == self.deed:
                del state.rolls[self.character]

    def obstacle(self, state: State) -> Reason | None:
        if self.deed and self.deed not in state.deeds:
            return Reason("no_deed", self.character)
        return None

    def doubt(self, state: State) -> Reason | None:
        return as_enemy(state, self.character)

    def might_fall(self, unsettled: dict[str, int]) -> bool:
        return f"#{self.deed}" in unsettled

    def who(self) -> str | None:
        return self.character

    def mission_id(self) -> str | None:
        return self.mission

    @property
    def given(self) -> Given:
        raise NotImplementedError

    def terms(self) -> Iterable[str | None]:
        return self.given

    def filed_under(self) -> Heading | None:
        return "award"

    def unsound(self, state: State) -> Iterable[str]:
        army, hero, (medal, rank) = state.army, state.characters[self.character], self.given
        if self.deed and state.deeds[self.deed] != (hero.id, self.mission):
            yield "deed"
        if medal is not None:
            if army.precedence(medal) >= len(army.medals):
                yield "medal"
        # A ruling can leave a hero on a rank that was since removed.
        elif army.seniority(rank or "") < 0 and rank != hero.rank:
            yield "rank"


class MedalAwarded(Awarded):
    medal: str
    eligible: bool = True

    def evolve(self, state: State, entry: int) -> None:
        super().evolve(state, entry)
        state.change(self.character, medals=(*state.characters[self.character].medals, self.medal))

    def doubt(self, state: State) -> Reason | None:
        eligible = state.army.eligible(state.characters[self.character].rank, self.medal)
        if self.eligible and not eligible:
            return Reason("not_eligible", self.character)
        return super().doubt(state)

    @property
    def given(self) -> Given:
        return Given(medal=self.medal)

    def score(self) -> Score | None:
        return Score(heroes=(self.character,), figures=(("medals", 1),))


class Promoted(Awarded):
    """One step up from wherever the hero stands. `rank` only records where that led."""

    rank: str

    def _next(self, state: State) -> str:
        return state.army.step(state.characters[self.character].rank, 1)

    def evolve(self, state: State, entry: int) -> None:
        super().evolve(state, entry)
        state.change(self.character, rank=self._next(state))

    def stale(self, state: State) -> bool:
        return self.rank != self._next(state)

    def again(self, table: Table, corrections: Corrections) -> list[Event]:
        _, *occasion = table.past.entry(table.number).events
        return [self.model_copy(update={"rank": self._next(table.state)}), *occasion]

    @property
    def given(self) -> Given:
        return Given(rank=self.rank)


class RankSet(Awarded):
    rank: str

    def evolve(self, state: State, entry: int) -> None:
        state.change(self.character, rank=self.rank)

    @property
    def given(self) -> Given:
        return Given(rank=self.rank)


class OccasionNamed(Event):
    """The mission or engagement that the discretionary award before it is for."""

    comes_after: ClassVar[type[Event] | None] = Awarded
    occasion: str

    def cites(self) -> str | None:
        return self.occasion


class GiveAward(Command):
    character: Name
    medal: Name | None = None
    promotion: StrictBool = False
    """One step up the ladder."""
    rank: Name | None = None
    """A rank by name, higher or lower."""
    mission: Name | None = None
    """The mission whose deed this settles. Without one the award needs a citation."""
    citation: Text | None = None
    occasion: Name | None = None
    """The mission or engagement that an award with no deed is for."""
    played_on: Day | None = None
    """With this, `date_in_game` or a past mission, it is an award from before the log."""
    date_in_game: Name | None = None
    reported: StrictBool = False
    """It is an award from before the log, though none of those three is known."""

    @model_validator(mode="after")
    def _one_reward(self) -> Self:
        if [bool(self.medal), self.promotion, bool(self.rank)].count(True) != 1:
            raise ValueError("give exactly one of `medal`, `promotion: true` and `rank`")
        if self.mission and self.occasion not in (None, self.mission):
            raise ValueError("leave out `occasion`: an award for a deed is for its own mission")
        return self


def names_held(past: Past) -> set[str]:
    """Every rank and medal that anyone has held, even in an entry that is struck for now."""
    in_reports = cast(type[OldAward], EVENT_TYPES["AwardInReport"])  # Its folder comes later.
    old = [*past.landmarks(AwardReported), *past.landmarks(in_reports)]
    return {
        *(name for _, award in old if (name := award.medal or award.rank)),
        *(n for _, hero in past.landmarks(CharacterEnlisted) for n in (hero.rank, *hero.medals)),
        *(award.medal for _, award in past.landmarks(MedalAwarded)),
        *(award.rank for _, award in past.landmarks(Promoted)),
        *(award.rank for _, award in past.landmarks(RankSet)),
    }


def _deed(table: Table, hero: Character, mission: str) -> int:
    for turn, deed in table.state.deeds.items():
        if deed == (hero.id, mission):
            table.follow(turn, "deed")
            return turn
    if not table.past.is_taken(mission):
        raise Invalid("unknown-mission", "There is no mission {id}. Check the id.", id=mission)
    raise Conflict(
        "no-deed",
        "{name} has no unrewarded deed in that mission. Leave the mission out, and give a "
        "citation, to make the award at your discretion.",
        name=hero.name,
    )


def _occasion(table: Table, id: str) -> Event:
    """It is only the award's subject: the GM's word stands even if the mission is struck."""
    past = table.past
    openings = {
        opened.creates() or "": number
        for kind in ("MissionBriefed", "EngagementOpened")  # By name, as their folders come later.
        for number, opened in past.landmarks(EVENT_TYPES[kind])
        if past.docket.status(number, past.head) != "struck"
    }
    if id not in openings:
        raise unknown("unknown-mission", id, reversed(openings)).about("occasion")
    table.follow(openings[id], "subject")
    return OccasionNamed(occasion=id)


def _past_mission(table: Table, id: str | None) -> int | None:
    """The entry that reports it, if it is one."""
    reports = table.past.landmarks(EVENT_TYPES["MissionReported"]) if id else ()
    return next((number for number, report in reports if report.creates() == id), None)


def _from_before_the_log(table: Table, command: GiveAward, report: int | None) -> Event:
    mission = command.mission or command.occasion
    if report:
        went = set(table.standing(report).events[0].touches())
        require_among(table.hero(command.character), went, "character")
        table.follow(report, "step")
    elif mission:
        raise Invalid(
            "unknown-mission",
            "An award from before the log can only be for a past mission, and {id} is none.",
            id=mission,
        ).about("occasion")
    given = GivenOldAward(**command.model_dump(include=set(GivenOldAward.model_fields)))
    dates = command.model_dump(include={"played_on", "date_in_game"})
    return AwardReported.model_validate(old_award(table, given) | dates | {"mission": mission})


@order("award", "gm")
def award(table: Table, command: GiveAward) -> list[Event]:
    report = _past_mission(table, command.mission or command.occasion)
    if report or command.reported or command.played_on or command.date_in_game:
        return [_from_before_the_log(table, command, report)]
    given = _given(table, command)
    if command.occasion and not command.mission:
        return [given, _occasion(table, command.occasion)]
    return [given]


def _given(table: Table, command: GiveAward) -> Awarded:
    army, hero = table.state.army, require_ally(table.hero(command.character))
    medal = army.find_medal(command.medal) if command.medal else None
    rank = army.find_rank(command.rank) if command.rank else None
    if not command.mission and not command.citation:
        raise Invalid(
            "reason-needed", "Name the mission whose deed this rewards, or give a citation."
        ).about("citation")
    grounds = {
        "character": hero.id,
        "deed": _deed(table, hero, command.mission) if command.mission else None,
        "mission": command.mission,
        "citation": command.citation,
    }
    if medal:
        require_room_for_medal(hero)
        if not (eligible := army.eligible(hero.rank, medal)):
            table.manners(
                Conflict(
                    "not-eligible",
                    "The {medal} is not given to a {rank}. Pick another medal, or force it.",
                    medal=medal,
                    rank=hero.rank,
                )
            )
        return MedalAwarded.model_validate(grounds | {"medal": medal, "eligible": eligible})
    if rank == hero.rank:
        raise no_change()
    if rank and not command.mission:
        return RankSet.model_validate(grounds | {"rank": rank})
    above = army.step(hero.rank, 1)
    if above == hero.rank:
        raise Conflict(
            "no-such-step", "{name} holds the highest rank. Give a medal instead.", name=hero.name
        )
    if rank not in (None, above):
        raise Conflict("no-such-step", "A deed earns one step of rank: to {rank}.", rank=above)
    return Promoted.model_validate(grounds | {"rank": above})
