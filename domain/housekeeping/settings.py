"""Founding a campaign, and changing its settings."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Annotated, Any, ClassVar, Self

from pydantic import Field, field_validator, model_validator

from domain.base.inputs import Command, Name
from domain.base.refusals import Conflict, Listed
from domain.base.text import unknown
from domain.engine.context import Table, order
from domain.engine.events import Event
from domain.housekeeping.dice_keys import next_key
from domain.model.armies import Army
from domain.model.army_inputs import GivenArmy
from domain.model.definitions import RULE_SETS, RuleSet
from domain.model.limits import MOST_SHEETS
from domain.model.presets import PRESETS
from domain.model.state import Edition, State, TableDice, TurnOrder
from domain.roster.awards import names_held
from domain.roster.changes import no_change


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

    def typed(self) -> Iterable[str | None]:
        return (self.name,)

    def unsound(self, state: State) -> Iterable[str]:
        if army := self.army:
            kept = {each.name for named in (army.ranks, army.medals) for each in named}
            if not all(kept >= {hero.rank, *hero.medals} for hero in state.characters.values()):
                yield "army"


class CampaignFounded(SettingsChanged):
    leads: ClassVar[str | None] = "campaign"
    id: str

    def evolve(self, state: State, entry: int) -> None:
        super().evolve(state, entry)
        state.id = self.id


class RuleSetsChosen(Event):
    comes_after: ClassVar[type[Event] | None] = SettingsChanged
    permanent: ClassVar[bool] = True
    rule_sets: tuple[RuleSet, ...]

    def evolve(self, state: State, entry: int) -> None:
        state.rulebook = replace(state.rulebook, rule_sets=self.rule_sets)


class TurnOrderSet(Event):
    """It follows a `SettingsChanged`, or the founding."""

    comes_after: ClassVar[type[Event] | None] = SettingsChanged
    permanent: ClassVar[bool] = True
    turn_order: TurnOrder

    def evolve(self, state: State, entry: int) -> None:
        state.turn_order = self.turn_order


class ChangeSettings(Command):
    name: Name | None = None
    edition: Edition | None = None
    army: Name | GivenArmy | None = None
    """A preset (`british-ww1`, `us-ww2`, `soviet-ww2`), or ranks and medals of your own."""
    table_dice: TableDice | None = None
    """Who may enter real dice and cards."""
    turn_order: TurnOrder | None = None
    """Whether a mission's turns go by the cards, or nobody waits for a higher card."""
    rule_sets: Annotated[list[RuleSet], Field(max_length=len(RULE_SETS))] | None = None
    """The built-in rules that the campaign uses. At first, all of them."""

    @field_validator("army", mode="before")
    @classmethod
    def _own_army(cls, value: Any) -> Any:
        # Left to the union, a slip in a ladder would be reported as "not a string".
        return GivenArmy.model_validate(value) if isinstance(value, dict) else value


class FoundCampaign(ChangeSettings):
    name: Name
    sequel_of: Name | None = None
    """The id of the campaign whose settings, members and veterans this one starts with."""
    characters: Annotated[list[Name], Field(max_length=MOST_SHEETS)] | None = None
    """The heroes who go on. Left out, all who are alive."""

    @model_validator(mode="after")
    def _veterans_of_a_campaign(self) -> Self:
        if self.characters is not None and not self.sequel_of:
            raise ValueError("give `sequel_of` too, or leave `characters` out")
        return self


def _army(given: str | GivenArmy) -> Army:
    if isinstance(given, GivenArmy):
        return given.stored()
    if given.lower() not in PRESETS:
        raise unknown("unknown-name", given, PRESETS)
    return PRESETS[given.lower()]


def require_all_held(table: Table, army: Army) -> None:
    kept = {item.name for items in (army.ranks, army.medals) for item in items}
    if lost := sorted(names_held(table.past) - kept):
        raise Conflict(
            "still-held",
            "Someone has held {names}. Keep them in the list, and add to it.",
            names=Listed(lost, "rank"),
        )


def _turn_order(given: TurnOrder | None) -> list[Event]:
    return [TurnOrderSet(turn_order=given)] if given else []


def _rule_sets(given: Sequence[RuleSet] | None, before: Sequence[RuleSet]) -> list[Event]:
    chosen = tuple(each for each in RULE_SETS if each in (before if given is None else given))
    return [] if chosen == tuple(before) else [RuleSetsChosen(rule_sets=chosen)]


@order("campaign", "admin")
def found(table: Table, command: FoundCampaign, id: str) -> list[Event]:
    return founding(table, command, id, State(army=PRESETS["british-ww1"]))


def founding(table: Table, command: FoundCampaign, id: str, usual: State) -> list[Event]:
    """`usual` has the settings that hold where the command gives none."""
    founded = CampaignFounded(
        id=id,
        name=command.name,
        edition=command.edition or usual.edition,
        army=_army(command.army) if command.army else usual.army,
        table_dice=command.table_dice or usual.table_dice,
    )
    turns = command.turn_order or ("free" if usual.turn_order == "free" else None)
    sets = usual.rulebook.rule_sets if command.rule_sets is None else command.rule_sets
    return [
        founded,
        *_turn_order(turns),
        *_rule_sets(sets, RULE_SETS),
        *next_key(table, reveal=False),
    ]


@order("settings", "gm")
def change_settings(table: Table, command: ChangeSettings) -> list[Event]:
    army = _army(command.army) if command.army else None
    if army:
        require_all_held(table, army)
    changed = SettingsChanged(
        name=command.name, edition=command.edition, army=army, table_dice=command.table_dice
    )
    sets = _rule_sets(command.rule_sets, table.state.rulebook.rule_sets)
    if sets and table.state.round and "combat" not in (command.rule_sets or ()):
        raise Conflict(
            "step-taken", "A fight in rounds is under way. Close the engagement first."
        ).about("rule_sets")
    if changed == SettingsChanged() and not (command.turn_order or sets):
        raise no_change()
    return [changed, *_turn_order(command.turn_order), *sets]
