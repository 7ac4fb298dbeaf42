"""An engagement: a named firefight, which gathers the moves made while it is open."""

from typing import ClassVar

from pydantic import StrictBool

from domain.base.inputs import Command, Corrections, Line, NewId
from domain.base.refusals import Conflict
from domain.engine.context import Table, absent, order
from domain.engine.events import Event, Heading, OccasionKind, Words
from domain.engine.revisions import title_of
from domain.model.conditions import held_as
from domain.model.play import Engagement
from domain.model.state import State
from domain.model.values import STEP_TAKEN, Reason
from domain.roster.changes import distinct


class EngagementOpened(Event):
    opens: ClassVar[OccasionKind | None] = "engagement"
    leads: ClassVar[str | None] = "engagement"
    afield: ClassVar[bool] = False
    words: ClassVar[Words] = ("title",)
    id: str
    title: str

    def evolve(self, state: State, entry: int) -> None:
        state.engagement = Engagement(self.id, entry, self.title)

    def obstacle(self, state: State) -> Reason | None:
        return STEP_TAKEN if state.engagement else None

    def creates(self) -> str | None:
        return self.id


class EngagementClosed(Event):
    closes: ClassVar[OccasionKind | None] = "engagement"
    leads: ClassVar[str | None] = "conclusion"
    afield: ClassVar[bool] = False
    engagement: str
    title: str
    lifted: tuple[str, ...]  # Conditions, cleared from whoever has them when this is folded.

    @staticmethod
    def ends_choice_of(move: str) -> bool:
        """A constant of the format: the event does not store it, and the fold may ask no move."""
        return move == "contact"

    def evolve(self, state: State, entry: int) -> None:
        state.engagement, state.attacks = None, {}
        state.choices = {n: c for n, c in state.choices.items() if not self.ends_choice_of(c.move)}
        state.lift(self.lifted)
        for sheet in state.troops():
            if sheet.aid:
                state.change(sheet.id, aid=())

    def obstacle(self, state: State) -> Reason | None:
        return None if state.engagement and state.engagement.id == self.engagement else STEP_TAKEN

    def stale(self, state: State) -> bool:
        """A ruling may bring back the attacks of a fight that was closed without any."""
        return bool(state.attacks) and "shaken" not in self.lifted

    def again(self, table: Table, corrections: Corrections) -> list[Event]:
        return [self.model_copy(update={"lifted": (*self.lifted, "shaken")})]

    def cites(self) -> str | None:
        return self.engagement

    def filed_under(self) -> Heading | None:
        return "ceasefire"

    def ending(self) -> str | None:
        return "concluded"


class Engage(Command):
    id: NewId | None = None
    title: Line


class Disengage(Command):
    lift_exhaustion: StrictBool = False


@order("engagement", "gm")
def open_engagement(table: Table, command: Engage) -> list[Event]:
    if fight := table.state.engagement:
        title = title_of(table.past, fight.born, fight.title)
        raise Conflict("step-taken", "{title} is still open. Conclude it first.", title=title)
    id = table.new_id(command.id, command.title, "engagement")
    return [EngagementOpened(id=id, title=command.title)]


def under_way(table: Table, id: str) -> Engagement:
    """The open engagement that the path names."""
    fight = table.state.engagement
    if fight is None or fight.id != id:
        if any(opened.id == id for _, opened in table.past.landmarks(EngagementOpened)):
            raise Conflict("step-taken", "The engagement {id} is not open.", id=id)
        raise absent(id)
    table.follow(fight.born, "step")
    return fight


@order("conclusion", "gm")
def close_engagement(table: Table, command: Disengage, id: str) -> list[Event]:
    state, fight = table.state, under_way(table, id)
    held = [name for sheet in state.troops() for name in sheet.conditions]
    ending = state.conditions_ending("fight", "turn")
    ids = (name for name in ending if name in state.rulebook.all_conditions)
    lifted = (*ids, *(["exhausted"] if command.lift_exhaustion else []))
    if state.attacks or held_as(held, "shaken"):  # A ruling on an attack may yet shake someone.
        lifted += ("shaken",)
    lifted = distinct(lifted + held_as(held, *lifted))
    lifted += tuple(name for name in ending if name not in lifted)
    return [EngagementClosed(engagement=id, title=fight.title, lifted=lifted)]
