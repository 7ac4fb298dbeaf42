"""A game night begins, with fresh bennies and a new dice key."""

from typing import ClassVar

from domain.base.inputs import Command, Line, Name
from domain.engine.context import Table, order
from domain.engine.events import Event, Words
from domain.housekeeping.dice_keys import next_key
from domain.model.state import State
from domain.model.values import unless_set


class GameNightStarted(Event):
    leads: ClassVar[str | None] = "game_night"
    told: ClassVar[bool] = False
    resets_all: ClassVar[bool] = True
    words: ClassVar[Words] = ("title", "date_in_game")
    title: str | None = None
    date_in_game: str | None = None
    lifted: tuple[str, ...] = unless_set(())  # Conditions, cleared from whoever has them then.

    def evolve(self, state: State, entry: int) -> None:
        state.night = entry
        if self.lifted:
            state.lift(self.lifted)
        for hero in list(state.characters.values()):
            if not hero.fate and (hero.injuries or hero.bennies != hero.starting_bennies):
                injuries = tuple(injury for injury in hero.injuries if injury.kind != "passing")
                state.change(hero.id, bennies=hero.starting_bennies, injuries=injuries)


class StartGameNight(Command):
    title: Line | None = None
    date_in_game: Name | None = None


@order("game_night", "gm")
def start_game_night(table: Table, command: StartGameNight) -> list[Event]:
    lifted = table.state.conditions_ending("night")
    started = GameNightStarted(
        title=command.title, date_in_game=command.date_in_game, lifted=lifted
    )
    return [started, *next_key(table, reveal=True)]
