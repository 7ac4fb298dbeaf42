"""A roll on one of the table's own tables, by dice or by a card."""

from collections.abc import Iterable, Sequence
from typing import Annotated, ClassVar, cast

from pydantic import Field

from domain.base.inputs import Corrections, Faces, Modifiers, Name, Narrated
from domain.base.refusals import Invalid
from domain.engine.context import Table, addressed, order
from domain.engine.definitions import as_defined
from domain.engine.dice import Shape
from domain.engine.events import Event, Rolled
from domain.engine.throws import DamageDealt, Throw
from domain.missions import cards
from domain.missions.turns import server_dealt
from domain.model.definitions import RollTable, effects_of
from domain.model.rulebook import in_force
from domain.model.values import Modifier, own_modifiers, total_of
from domain.rolls.notation import MAX_WRITTEN, parse_expression
from domain.roster.effects import Consequences, damage_shapes


class TableRolled(Rolled):
    leads: ClassVar[str | None] = "table"
    defined: int
    table_id: str
    name: str
    character: str | None = None
    formula: str | None = None  # With none, a card was drawn: a face of the pool `cards`.
    modifiers: tuple[Modifier, ...] = ()
    total: int = 0
    row: int  # From 1.
    row_text: str
    damage: DamageDealt | None = None
    deals_damage: bool = False  # Any row does.
    near: tuple[str, ...] = ()  # The sheets that the table's effects can fall on.

    @property
    def card(self) -> str | None:
        drawn = (pool.faces[0] for pool in self.pools if pool.name == "cards")
        return next((cards.DECK[face - 1] for face in drawn), None)

    def touches(self) -> Iterable[str | None]:
        return (self.character,)

    def defined_in(self) -> int:
        return self.defined

    def at_stake(self) -> Iterable[str | None]:
        return self.near

    def who(self) -> str | None:
        return self.character

    def mark(self, how: str) -> str:
        return str(self.row)

    def typed(self) -> Iterable[str | None]:
        return (*super().typed(), self.name, self.row_text)

    def cards_dealt(self) -> tuple[str, ...] | None:
        return (self.card,) if self.card else None

    def throw(self) -> Throw | None:
        if not self.formula:
            return None
        return Throw(
            "table", self.total, None, self.modifiers,
            formula=self.formula, label=self.name, mixed_sizes=("expression",),
        )  # fmt: skip

    def damage_dealt(self) -> DamageDealt | None:
        return self.damage

    def further_pools(self) -> Iterable[str]:
        return ("damage",) if self.deals_damage else ()

    def correctable(self) -> frozenset[str] | None:
        return frozenset({"dice", "modifiers" if self.formula else "cards"})

    def again(self, table: Table, corrections: Corrections) -> list[Event]:
        given = corrections.modifiers
        own = self.modifiers if given is None else own_modifiers(given)
        if corrections.cards and not all(each.table for each in table.known.get("cards", ())):
            raise server_dealt()
        rule = as_defined(table.past, self.defined, "tables", self.table_id)
        return _roll(table, rule, self.defined, self.character, own, corrections)

    def misfit(self, rule: RollTable) -> str | None:
        """For `verify`: the first field that this definition could not have given it."""
        deck = [len(deck_of(rule))] if rule.cards else []
        if [pool.sides for pool in self.pools if pool.name == "cards"] != deck:
            return "pools"
        if rule.dice and not any(pool.name == "expression" for pool in self.pools):
            return "pools"
        place = place_of_card(rule, self.card) if self.card else rule.place_of(self.total)
        told = self.name, self.formula or "", self.row - 1, self.row_text
        fits = place is not None and told == (rule.name, rule.dice, place, rule.rows[place].text)
        return None if fits else "row"


class RollOnTable(Narrated):
    character: Name | None = None
    """Whom the row's effects fall on."""
    modifiers: Modifiers = Field(default_factory=list)
    cards: Annotated[list[Name], Field(max_length=1)] | None = None
    """The card, if it was drawn at the table."""


def place_of_card(rule: RollTable, card: str) -> int | None:
    """The first row that the card fits."""
    rank, suit = cards.rank(card), cards.suit(card)
    for place, row in enumerate(rule.rows):
        if (not row.ranks or rank in row.ranks) and (not row.suits or suit in row.suits):
            return place
    return None


def deck_of(rule: RollTable) -> Sequence[str]:
    """The jokers are left out if no row is for them."""
    return cards.DECK if place_of_card(rule, "RJ") is not None else cards.DECK[:-2]


def _real_card(rule: RollTable, given: Sequence[str] | None) -> Faces:
    if not given:
        return {}
    deck = deck_of(rule) if rule.cards and not given[1:] else ()
    if (card := cards.parse_card(given[0])) not in deck:
        raise Invalid(
            "wrong-cards", "This table has no row for that. Give one card that it has, or none."
        ).about("cards")
    return cast(Faces, {"cards": [deck.index(card) + 1]})


def _roll(
    table: Table,
    rule: RollTable,
    defined: int,
    character: str | None,
    own: tuple[Modifier, ...],
    command: RollOnTable | Corrections,
) -> list[Event]:
    if rule.cards and own:
        raise Invalid("invalid", "A card takes no modifier. Leave it out.").about("modifiers")
    dice = None if rule.cards else parse_expression(rule.dice, MAX_WRITTEN)
    shapes = [shape for _, shape in dice.throws()] if dice else [Shape(len(deck_of(rule)))]
    pool, effects = "expression" if dice else "cards", effects_of(rule)
    given = command.model_copy(update={"dice": command.dice | _real_card(rule, command.cards)})
    cup = table.cup(given, {pool: shapes} | damage_shapes(e.damage for e in effects if e.damage))
    shown = [sum(die) for _ in shapes for die in cup.roll(pool)]
    total = dice.value(iter(shown)) + total_of(own) if dice else 0
    place = rule.place_of(total) if dice else place_of_card(rule, cards.DECK[shown[0] - 1]) or 0
    row, done = rule.rows[place], Consequences(table.state, character, source=rule.name)
    for effect in row.effects:
        done.apply(effect)
    for effect in row.effects:
        if effect.damage:
            done.deal(cup, effect.damage, effect.on)
    rolled = TableRolled(
        defined=defined,
        table_id=rule.id,
        name=rule.name,
        character=character,
        formula=rule.dice or None,
        modifiers=own,
        pools=cup.pools,
        total=total,
        row=place + 1,
        row_text=row.text,
        damage=done.dealt,
        deals_damage=any(effect.damage for effect in effects),
        near=done.near() if effects else (),
    )
    return [rolled, *done.events]


@order("table", "player")
def roll_on_table(table: Table, command: RollOnTable, id: str) -> list[Event]:
    book = table.state.rulebook
    rule = addressed(in_force(book.tables), id)
    if command.character:
        table.actor.require_hero(table.hero(command.character))
    own = own_modifiers(command.modifiers)
    return _roll(table, rule, book.defined_in("tables", id), command.character, own, command)
