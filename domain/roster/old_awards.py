"""Medals and promotions from before the log. They explain a sheet, and move no rank."""

from collections.abc import Collection, Iterable
from typing import ClassVar, Self

from pydantic import StrictBool, model_validator

from domain.base.inputs import Form, Name, Text
from domain.base.refusals import Invalid, Listed
from domain.engine.context import Table
from domain.engine.events import Event, Heading, Words
from domain.engine.scores import Score
from domain.model.limits import require_room_for_medal
from domain.model.sheets import Character
from domain.model.state import State
from domain.roster.arms import require_ally


class OldAward(Event, abstract=True):
    """With neither a medal nor a rank, it is a promotion whose rank nobody remembers."""

    reported: ClassVar[bool] = True
    afield: ClassVar[bool] = False
    character: str
    medal: str | None = None
    rank: str | None = None
    citation: str | None = None

    def touches(self) -> Iterable[str | None]:
        return (self.character,)

    def evolve(self, state: State, entry: int) -> None:
        """It is the history of a medal that the hero came with. Failing that, it is one more."""
        hero = state.characters[self.character]
        if self.medal in hero.untold:
            place = hero.untold.index(self.medal)
            state.change(hero.id, untold=hero.untold[:place] + hero.untold[place + 1 :])
        elif self.medal:
            state.change(hero.id, medals=(*hero.medals, self.medal))

    def is_new(self, state: State) -> bool:
        """Whether it would add a medal to the hero's sheet."""
        return bool(self.medal) and self.medal not in state.characters[self.character].untold

    def who(self) -> str | None:
        return self.character

    def terms(self) -> Iterable[str | None]:
        return self.medal, self.rank

    def filed_under(self) -> Heading | None:
        return "award"

    def score(self) -> Score | None:
        return Score(heroes=(self.character,), figures=(("medals", 1),)) if self.medal else None

    def unsound(self, state: State) -> Iterable[str]:
        army = state.army
        if self.medal is not None and (
            self.rank or army.precedence(self.medal) >= len(army.medals)
        ):
            yield "medal"
        if self.rank is not None and army.seniority(self.rank) < 0:
            yield "rank"


class AwardReported(OldAward):
    """One that is an entry of its own. With no date, it has its mission's."""

    leads: ClassVar[str | None] = "award"
    words: ClassVar[Words] = ("citation", "date_in_game")
    mission: str | None = None
    played_on: str | None = None
    date_in_game: str | None = None

    def mission_id(self) -> str | None:
        return self.mission

    def cites(self) -> str | None:
        return self.mission


class GivenOldAward(Form):
    character: Name
    medal: Name | None = None
    rank: Name | None = None
    """The rank that the hero was given then. Today's stays as it is."""
    promotion: StrictBool = False
    """In place of `rank`, if nobody remembers it."""
    citation: Text | None = None

    @model_validator(mode="after")
    def _one_reward(self) -> Self:
        if [bool(self.medal), self.promotion, bool(self.rank)].count(True) != 1:
            raise ValueError("give exactly one of `medal`, `promotion: true` and `rank`")
        return self


def old_award(table: Table, given: GivenOldAward) -> dict[str, str | None]:
    """The fields of its event. Nobody asks whether the hero had the rank for a medal then."""
    army, hero = table.state.army, require_ally(table.hero(given.character))
    medal = army.find_medal(given.medal) if given.medal else None
    if medal and medal not in hero.untold:
        require_room_for_medal(hero)
    rank = army.find_rank(given.rank) if given.rank else None
    return {"character": hero.id, "medal": medal, "rank": rank, "citation": given.citation}


def require_among(hero: Character, went: Collection[str | None], field: str) -> None:
    """Nobody falls or is decorated on a past mission that they were not on."""
    if hero.id not in went:
        raise Invalid(
            "invalid",
            "{id} is not among the heroes who went. Add them.",
            id=Listed([hero.id], "character"),
        ).about(field)
