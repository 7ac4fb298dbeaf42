"""Closing a campaign that has ended, and opening it again."""

from typing import ClassVar

from domain.base.inputs import Command, Text
from domain.base.refusals import Conflict
from domain.engine.context import Table, order
from domain.engine.events import Event, Words
from domain.housekeeping.dice_keys import next_key
from domain.model.state import State


class CampaignClosed(Event):
    leads: ClassVar[str | None] = "closing"
    permanent: ClassVar[bool] = True
    words: ClassVar[Words] = ("epilogue",)
    epilogue: str | None = None

    def evolve(self, state: State, entry: int) -> None:
        state.closed = entry


class CampaignReopened(Event):
    leads: ClassVar[str | None] = "reopening"
    permanent: ClassVar[bool] = True

    def evolve(self, state: State, entry: int) -> None:
        state.closed = 0


class CloseCampaign(Command):
    epilogue: Text | None = None
    """The last words of the book."""


@order("closing", "gm")
def close_campaign(table: Table, command: CloseCampaign) -> list[Event]:
    return [CampaignClosed(epilogue=command.epilogue), *next_key(table, reveal=True)]


@order("reopening", "gm", when_closed=True)
def reopen_campaign(table: Table, command: Command) -> list[Event]:
    if not table.state.closed:
        raise Conflict("campaign-open", "This campaign is open already.")
    return [CampaignReopened()]
