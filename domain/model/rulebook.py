"""A campaign's own definitions as they stand, and finding a rule among those and the built-in."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

from domain.base.text import Vocabulary, normalise
from domain.model.built_in import BUILT_IN_CONDITIONS, BUILT_IN_EDGES, BUILT_IN_STATS, MISSION_CARDS
from domain.model.built_in_moves import MOVE_SPELLINGS, MOVES
from domain.model.conditions import condition_name
from domain.model.definitions import (
    KINDS,
    RULE_SETS,
    Condition,
    Definition,
    Definitions,
    Edge,
    Ending,
    MissionCard,
    Move,
    OwnTrack,
    RollTable,
    RuleSet,
    Stat,
    UsualModifier,
    effects_of,
)
from domain.model.traits import STAT_SPELLINGS, edge_name

D = TypeVar("D", bound=Definition)


class CardFigures(NamedTuple):
    modifier: int  # What the card adds to its hero's roll.
    casualties: int  # The percentage of the Extras who fall when it is theirs.


def in_force(definitions: Mapping[str, D]) -> dict[str, D]:
    return {id: each for id, each in definitions.items() if not each.retired}


def names_of(
    definitions: Mapping[str, Definition], spellings: Mapping[str, Iterable[str]] | None = None
) -> Vocabulary:
    """Each is typed as its id or its name, and a built-in one in any language."""
    others = spellings or {}
    return Vocabulary({id: (each.name, *others.get(id, ())) for id, each in definitions.items()})


@dataclass(frozen=True)
class Rulebook:
    """It is never changed, so what is worked out from it is kept. Retired definitions stay."""

    rule_sets: tuple[RuleSet, ...] = RULE_SETS
    stats: dict[str, Stat] = field(default_factory=dict)
    tracks: dict[str, OwnTrack] = field(default_factory=dict)
    moves: dict[str, Move] = field(default_factory=dict)
    tables: dict[str, RollTable] = field(default_factory=dict)
    conditions: dict[str, Condition] = field(default_factory=dict)
    edges: dict[str, Edge] = field(default_factory=dict)
    mission_cards: dict[str, MissionCard] = field(default_factory=dict)
    usual_modifiers: dict[str, UsualModifier] = field(default_factory=dict)
    entries: dict[str, int] = field(default_factory=dict)  # By "moves/id": where it was defined.
    edges_named: dict[str, str] = field(default_factory=dict)  # Every name that each has had.

    def adding(self, definitions: Definitions, entry: int) -> "Rulebook":
        lists: dict[str, Any] = {
            kind: getattr(self, kind) | {each.id: each for each in getattr(definitions, kind)}
            for kind in KINDS
        }
        entries = {f"{kind}/{each.id}": entry for kind, _, each in definitions.each()}
        named = self.edges_named | {edge.name: edge.id for edge in definitions.edges}
        return replace(self, **lists, entries=self.entries | entries, edges_named=named)

    def defined_in(self, kind: str, id: str) -> int:
        """The entry of the definition, or 0 for a built-in one."""
        return self.entries.get(f"{kind}/{id}", 0)

    @cached_property
    def own(self) -> Definitions:
        """All that another campaign needs, to play by these rules."""
        gone = {*MOVES, *BUILT_IN_CONDITIONS}
        lists = {
            kind: tuple(d for d in getattr(self, kind).values() if not d.retired or d.id in gone)
            for kind in KINDS
        }
        return Definitions.model_validate(
            lists | {"usual_modifiers": (*self.usual_modifiers.values(),)}
        )

    def uses(self, *sets: RuleSet) -> bool:
        return any(each in self.rule_sets for each in sets)

    @property
    def is_savage(self) -> bool:
        """Whether sheets have the traits and bennies of Savage Worlds."""
        return self.uses("missions", "combat")

    @cached_property
    def playable(self) -> dict[str, Move]:
        """The table's own moves come first."""
        built_in = MOVES if self.uses("moves") else {}
        return in_force(self.moves | {id: m for id, m in built_in.items() if id not in self.moves})

    @cached_property
    def uses_weapons(self) -> bool:
        """Whether any move throws the damage dice on a hero's sheet."""
        return any(e.rule == "weapon" for move in self.playable.values() for e in move.effects)

    @property
    def uses_bonds(self) -> bool:
        return any(move.rule == "bonds" for move in self.playable.values())

    @cached_property
    def move_names(self) -> Vocabulary:
        return names_of(self.playable, MOVE_SPELLINGS)

    @cached_property
    def stat_names(self) -> Vocabulary:
        return names_of(BUILT_IN_STATS | in_force(self.stats), STAT_SPELLINGS)

    @cached_property
    def stats_in_use(self) -> tuple[str, ...]:
        named = {stat for move in self.playable.values() for stat in move.stats}
        built_in = (id for id in BUILT_IN_STATS if self.uses("moves") or id in named)
        return (*built_in, *in_force(self.stats))

    @cached_property
    def tracks_on(self) -> dict[str, dict[str, OwnTrack]]:
        """By the kind of their holder."""
        tracks = in_force(self.tracks).items()
        kinds = ("character", "unit", "vehicle", "campaign")
        return {kind: {id: each for id, each in tracks if each.on == kind} for kind in kinds}

    @cached_property
    def tracks_moved(self) -> frozenset[str]:
        """Those that an effect in the table's own rules can move."""
        effects = [e for _, _, each in self.own.each() for e in effects_of(each)]
        hurts = ("wounds",) if any(e.damage or e.rule for e in effects) else ()
        return frozenset((*hurts, *(effect.track for effect in effects if effect.track)))

    @cached_property
    def _conditions(self) -> dict[str, Condition]:
        """An id wins over a name, since that is what a sheet holds."""
        named = [(each.name, each) for each in in_force(self.conditions).values()]
        spelt = (*named, *self.all_conditions.items())
        return {normalise(condition_name(text)): each for text, each in spelt}

    def condition(self, held: str) -> Condition | None:
        """What a condition on a sheet means, however it is written there."""
        return self._conditions.get(normalise(condition_name(held)))

    def condition_id(self, text: str) -> str:
        found = self.condition(text)
        return found.id if found else condition_name(text)

    def ending_with(self, held: Iterable[str], *endings: Ending) -> tuple[str, ...]:
        """Those of a sheet's conditions that end so."""
        return tuple(name for name in held if (c := self.condition(name)) and c.ends in endings)

    @cached_property
    def all_conditions(self) -> dict[str, Condition]:
        return BUILT_IN_CONDITIONS | in_force(self.conditions)

    @cached_property
    def _edges(self) -> dict[str, Edge]:
        """A sheet holds an edge as it was typed, which may be a name that it had earlier."""
        own = in_force(self.edges)
        spelt = (*self.edges_named.items(), *((id, id) for id in own))
        spelt += tuple((edge.name, id) for id, edge in own.items())
        return {normalise(edge_name(text)): own[id] for text, id in spelt if id in own}

    def edge(self, held: str) -> Edge | None:
        """The table's own definition of an edge on a sheet."""
        return self._edges.get(normalise(edge_name(held))) if self.edges else None

    def applied(self, edges: Iterable[str]) -> list[str]:
        """Those that apply by themselves. Any other edge is given as a modifier."""
        return [
            e for e in edges if edge_name(e) in BUILT_IN_EDGES or (self.edge(e) or Edge()).bonuses
        ]

    def mission_card(self, card: str) -> CardFigures:
        rank = card[:-1] if card[:-1] in MISSION_CARDS else "joker"
        own = self.mission_cards.get(rank)
        row = own if own and not own.retired else MISSION_CARDS[rank]
        return CardFigures(row.modifier or 0, row.casualties or 0)


NO_RULES_OF_ITS_OWN = Rulebook()
