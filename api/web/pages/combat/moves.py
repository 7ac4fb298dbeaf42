"""The 2d6 moves as one viewer's tasks: a move, the choice that it leaves, and the GM's answer."""

from collections.abc import Iterator
from typing import NamedTuple

from api.web.page import PageContext
from api.web.pages.task import Task
from domain.model.definitions import Option
from domain.model.sheets import Sheet
from domain.moves.choices import asking, offered, options_of, picks_due
from domain.moves.named_rules import OfAnEffect, Scene
from domain.moves.waiting import scene_of
from projections.combat.engagements import debts
from projections.table.waiting_in_a_fight import FRESH

MOST_CHOICES = 6
MOST_DEBTS = 4  # Most are answered aloud and never written down, so the older ones drop off.


class OpenChoice(NamedTuple):
    entry: int
    picks: int
    options: list[tuple[Option, OfAnEffect | None]]  # Each with any rule that asks for a detail.
    scene: Scene
    is_own: bool


def choices(p: PageContext, hero: str | None = None) -> Iterator[Task]:
    for offer in p.offers.all("choice", hero)[:MOST_CHOICES]:
        c = p.state.choices[number := offer.entry or 0]
        ids = offered(p.state, c)
        options = [(option, asking(option)) for option in map(options_of(c).__getitem__, ids)]
        label = p.translator.count(
            "{name} has {n} option to choose",
            "{name} has {n} options to choose",
            c.picks,
            name=p.name(c.character),
        )
        about = OpenChoice(
            number, picks_due(p.state, c, ids), options, scene_of(p.state, c), bool(c.options)
        )
        yield Task("choice", number, label, about, c.character, hint=p.entry(number)["summary"])


def moves(p: PageContext, hero: Sheet, label: str) -> Iterator[Task]:
    if p.offers.get("move", hero.id, force=True):
        yield Task("moves", hero.id, label, hero, hero.id)


def answers(p: PageContext) -> Iterator[Task]:
    """What the GM owes the table, such as a hard move after a miss."""
    for e in debts(p.r, p.translator)[:MOST_DEBTS] if p.may("gm") else ():
        label = p.translator.say("Answer #{number}", number=e["number"])
        fresh = e["number"] > p.head - FRESH
        yield Task("debt", e["number"], label, e, pressing=fresh, hint=e["summary"])
