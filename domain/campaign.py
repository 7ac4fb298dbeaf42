"""The campaign itself: its founding, settings, dice keys, game nights and notes."""

from collections.abc import Iterable
from typing import Any, ClassVar

from pydantic import field_validator

from domain.adjustments import cite
from domain.armies import Army
from domain.army_inputs import GivenArmy
from domain.awards import names_held
from domain.characters import no_change
from domain.dice import commitment
from domain.events import Event
from domain.fields import Command, EntryNumber, Line, Name, Text
from domain.names import unknown
from domain.presets import PRESETS
from domain.refusals import Conflict
from domain.state import Edition, State, TableDice
from domain.table import Table, order


class SettingsChanged(Event):
    permanent: ClassVar[bool] = True
    name: str | None = None
    edition: Edition | None = None
    army: Army | None = None  # Stored whole, so that a corrected preset changes no campaign.
    table_dice: TableDice | None = None

    def evolve(self, state: State, entry: int) -> None:
        state.name = self.name or state.name
        state.edition = self.edition or state.edition
        state.army = self.army or state.army
        state.table_dice = self.table_dice or state.table_dice


class CampaignFounded(SettingsChanged):
    id: str


class KeyCommitted(Event):
    permanent: ClassVar[bool] = True
    number: int
    commitment: str


class KeyRevealed(Event):
    permanent: ClassVar[bool] = True
    number: int
    key: str


class KeyAbandoned(Event):
    """The key is given up unrevealed: another copy of the campaign may still be using it."""

    permanent: ClassVar[bool] = True
    number: int


class GameNightStarted(Event):
    title: str | None = None
    date_in_game: str | None = None

    def evolve(self, state: State, entry: int) -> None:
        for hero in list(state.characters.values()):
            if not hero.fate and (hero.injuries or hero.bennies != hero.starting_bennies):
                injuries = tuple(injury for injury in hero.injuries if injury.kind != "passing")
                state.change(hero.id, bennies=hero.starting_bennies, injuries=injuries)


class NoteWritten(Event):
    text: str
    because: int | None = None


class ChangeSettings(Command):
    name: Name | None = None
    edition: Edition | None = None
    army: Name | GivenArmy | None = None
    """A preset (`british-ww1`, `us-ww2`, `soviet-ww2`), or ranks and medals of your own."""
    table_dice: TableDice | None = None
    """Who may enter real dice and cards."""

    @field_validator("army", mode="before")
    @classmethod
    def _own_army(cls, value: Any) -> Any:
        # Left to the union, a slip in a ladder would be reported as "not a string".
        return GivenArmy.model_validate(value) if isinstance(value, dict) else value


class FoundCampaign(ChangeSettings):
    name: Name


class StartGameNight(Command):
    title: Line | None = None
    date_in_game: Name | None = None


class WriteNote(Command):
    text: Text
    because: EntryNumber | None = None


def _army(given: str | GivenArmy) -> Army:
    if isinstance(given, GivenArmy):
        return given.stored()
    if given.lower() not in PRESETS:
        raise unknown("unknown-name", given, PRESETS)
    return PRESETS[given.lower()]


def _next_key(table: Table, *, reveal: bool) -> Iterable[Event]:
    key = table.key
    assert key is not None
    if reveal:
        yield KeyRevealed(number=key.number, key=key.secret.hex())
    elif key.number:
        yield KeyAbandoned(number=key.number)
    key.change(table.new_secret())
    yield KeyCommitted(number=key.number, commitment=commitment(key.secret))


@order("campaign", "admin")
def found(table: Table, command: FoundCampaign, id: str) -> list[Event]:
    founded = CampaignFounded(
        id=id,
        name=command.name,
        edition=command.edition or "deluxe",
        army=_army(command.army or "british-ww1"),
        table_dice=command.table_dice or "gm",
    )
    return [founded, *_next_key(table, reveal=False)]


@order("settings", "gm")
def change_settings(table: Table, command: ChangeSettings) -> list[Event]:
    army = _army(command.army) if command.army else None
    if army:
        kept = {item.name for items in (army.ranks, army.medals) for item in items}
        if lost := sorted(names_held(table.past) - kept):
            raise Conflict(
                "still-held",
                "Someone has held {names}. Keep them in the list, and add to it.",
                names=", ".join(lost),
            )
    changed = SettingsChanged(
        name=command.name, edition=command.edition, army=army, table_dice=command.table_dice
    )
    if changed == SettingsChanged():
        raise no_change()
    return [changed]


@order("game_night", "gm")
def start_game_night(table: Table, command: StartGameNight) -> list[Event]:
    started = GameNightStarted(title=command.title, date_in_game=command.date_in_game)
    return [started, *_next_key(table, reveal=True)]


@order("dice_key", "gm")
def reveal_key(table: Table, command: Command) -> list[Event]:
    return [*_next_key(table, reveal=True)]


@order("dice_key", "admin")
def abandon_key(table: Table, command: Command) -> list[Event]:
    return [*_next_key(table, reveal=False)]


@order("note", "player")
def write_note(table: Table, command: WriteNote) -> list[Event]:
    cite(table, command.because)
    return [NoteWritten(text=command.text, because=command.because)]
