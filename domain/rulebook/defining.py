"""Writing in a campaign's rulebook: adding, redefining and retiring, all in one entry."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Annotated, Any

from pydantic import Field, model_validator

from domain.base.inputs import Command
from domain.base.refusals import Conflict, Invalid, Refusal, TooLarge
from domain.base.text import excerpt, normalise, numbered, slug, unknown
from domain.engine.context import Table, order
from domain.engine.definitions import RULEBOOK, RulesDefined
from domain.engine.events import Event
from domain.missions import cards
from domain.model import built_in
from domain.model.built_in_moves import MOVES
from domain.model.definitions import (
    KINDS,
    Condition,
    Definition,
    Definitions,
    Edge,
    MissionCard,
    Move,
    OwnTrack,
    RollTable,
    Stat,
    UsualModifier,
    effects_of,
)
from domain.model.limits import LARGEST_RULEBOOK, MOST_DEFINITIONS, MOST_STATS, MOST_TRACKS
from domain.model.rulebook import Rulebook, in_force
from domain.model.state import State
from domain.model.tracks import BUILT_IN_TRACKS
from domain.model.traits import STATS, edge_name
from domain.roster.changes import no_change
from domain.rulebook.checks import Reader, at, changed, worded

_SOME = Field(max_length=MOST_DEFINITIONS)
_CHANGED_IN_PART = ("mission_cards", "usual_modifiers")


class Define(Command):
    """Each definition is added, or takes the place of the one with its id."""

    stats: Annotated[tuple[Stat, ...], _SOME] = ()
    tracks: Annotated[tuple[OwnTrack, ...], _SOME] = ()
    moves: Annotated[tuple[Move, ...], _SOME] = ()
    tables: Annotated[tuple[RollTable, ...], _SOME] = ()
    conditions: Annotated[tuple[Condition, ...], _SOME] = ()
    edges: Annotated[tuple[Edge, ...], _SOME] = ()
    mission_cards: Annotated[tuple[MissionCard, ...], _SOME] = ()
    usual_modifiers: Annotated[tuple[UsualModifier, ...], _SOME] = ()

    @model_validator(mode="before")
    @classmethod
    def _as_it_was_read(cls, body: Any) -> Any:
        """A definition from `GET /rulebook` can be sent back with its `built_in`."""

        def bare(item: Any) -> Any:
            is_one = isinstance(item, dict)
            return {k: v for k, v in item.items() if k != "built_in"} if is_one else item

        if not isinstance(body, dict):
            return body
        return {k: [*map(bare, v)] if isinstance(v, list) else v for k, v in body.items()}


def built_in_of(state: State, kind: str) -> Mapping[str, Definition]:
    lists: dict[str, Mapping[str, Definition]] = {
        "stats": built_in.BUILT_IN_STATS,
        "moves": MOVES,
        "conditions": built_in.BUILT_IN_CONDITIONS,
        "edges": built_in.BUILT_IN_EDGES,
        "mission_cards": built_in.MISSION_CARDS,
        "usual_modifiers": built_in.USUAL_MODIFIERS[state.edition],
    }
    return lists.get(kind, {})


@order(RULEBOOK, "gm")
def define(table: Table, command: Define) -> list[Event]:
    if not (found := new_in(table.state, command)).each():
        raise no_change()
    return [RulesDefined(definitions=found)]


def new_in(state: State, command: Define | Definitions) -> Definitions:
    """The definitions as they will be stored, without any that the rulebook has as they are."""
    book, lists = state.rulebook, {kind: list[Definition]() for kind in KINDS}
    given = Definitions.model_construct(**{kind: getattr(command, kind) for kind in KINDS})
    if len(given.each()) > MOST_DEFINITIONS:
        raise _too_many()
    for kind, place, each in given.each():
        with _in(kind, place, each):
            lists[kind].append(_identified(state, kind, worded(each), lists[kind]))
    named = Definitions.model_validate(lists)
    reader, lists = Reader(book.adding(named, 0)), {kind: [] for kind in KINDS}
    for kind, place, each in named.each():
        with _in(kind, place, each):
            read = each if each.retired else reader.read(each)
        if read != (getattr(book, kind).get(each.id) or built_in_of(state, kind).get(each.id)):
            lists[kind].append(read)
    # Through JSON, so that what is stored is known to be readable.
    found = Definitions.model_validate_json(Definitions.model_validate(lists).model_dump_json())
    after = book.adding(found, 0)
    _require_room(after)
    _require_unused(after, found)
    return found


@contextmanager
def _in(kind: str, place: int, definition: Definition) -> Iterator[None]:
    """A refusal names the definition, for a file that has many."""
    try:
        with at(f"{kind}[{place}]"):
            yield
    except Refusal as refusal:
        name = excerpt(definition.name or definition.id) or f"#{place + 1}"
        kind_of = Conflict if isinstance(refusal, Conflict) else Invalid
        named = kind_of(refusal.problem, "“{name}”: {cause}", name=name, cause=refusal)
        raise named.about(refusal.field).adding(field=refusal.field) from None


def _identified(
    state: State, kind: str, given: Definition, earlier: list[Definition]
) -> Definition:
    """With its id and its name. One that is retired, or changed in part, keeps the rest."""
    there = {**built_in_of(state, kind), **getattr(state.rulebook, kind)}
    id = _id(kind, given, there)
    if any(normalise(each.id) == normalise(id) for each in earlier):
        raise Invalid("invalid", "{id} is listed twice. List each once.", id=id).about("id")
    was = there.get(id)
    if given.retired or (was and kind in _CHANGED_IN_PART):
        if not was:
            raise unknown("unknown-name", id, there).about("id")
        if given.retired and kind in ("conditions", "mission_cards"):
            _require_own(state, kind, id)
        kept = {name: getattr(given, name) for name in given.model_fields_set - {"id"}}
        kept = {} if given.retired else {k: v for k, v in kept.items() if v is not None}
        given = changed(was, **kept | {"retired": given.retired})
    elif kind != "mission_cards":
        given = changed(given, id=id, name=given.name or id.replace("_", " "))
    _require_free(kind, given, was, [*there.values(), *earlier])
    if isinstance(given, UsualModifier):
        if not given.value:
            raise Invalid("invalid", "Give a number other than 0.").about("value")
        group = slug(given.group) or given.id  # A form takes a number for a place in its list.
        return changed(given, group=f"group-{group}" if group.isdecimal() else group)
    return given


def _id(kind: str, given: Definition, there: Mapping[str, Definition]) -> str:
    if kind == "mission_cards":
        if not (rank := cards.find_rank(given.id)):
            raise unknown("unknown-card", given.id, cards.RANKS, of="name").about("id")
        return rank
    if given.id:
        return next((id for id in there if normalise(id) == normalise(given.id)), given.id)
    if not given.name:
        raise Invalid("invalid", "Give it a name.").about("name")
    return slug(numbered([slug(given.name) or "rule"], there)[0])


def _require_own(state: State, kind: str, id: str) -> None:
    if id not in getattr(state.rulebook, kind):
        raise _built_in()


def _built_in() -> Invalid:
    return Invalid("invalid", "That is built in, and stays as it is. Choose another name.")


def _require_free(
    kind: str, given: Definition, was: Definition | None, others: list[Definition]
) -> None:
    spellings = (given.id, given.name)
    taken = {
        "stats": any(map(STATS.find, spellings)),
        "tracks": not set(map(normalise, BUILT_IN_TRACKS)).isdisjoint(map(normalise, spellings)),
        "edges": any(edge_name(text) in built_in.BUILT_IN_EDGES for text in spellings),
    }
    if taken.get(kind):
        raise _built_in().about("name")
    for other in others if given.name and not given.retired else ():
        is_a_namesake = normalise(other.name) == normalise(given.name)
        if is_a_namesake and other.id != given.id and not other.retired:
            raise Conflict(
                "id-taken", "The rulebook has one of that name. Change that, or choose another."
            ).about("name")
    if isinstance(given, OwnTrack) and isinstance(was, OwnTrack) and given.on != was.on:
        raise Invalid(
            "invalid", "A track stays on the kind of sheet that it began on. Make a new one."
        ).about("on")


def _too_many() -> Conflict:
    return Conflict(
        "no-more-room",
        "A rulebook has at most {most} definitions, with those that are retired, and {few} stats "
        "and {few} tracks in force. Redefine one instead.",
        most=MOST_DEFINITIONS,
        few=MOST_TRACKS,
    )


def _require_room(book: Rulebook) -> None:
    stats, tracks = len(in_force(book.stats)), len(in_force(book.tracks))
    if len(book.entries) > MOST_DEFINITIONS or stats > MOST_STATS or tracks > MOST_TRACKS:
        raise _too_many()
    every = Definitions.model_validate({kind: (*getattr(book, kind).values(),) for kind in KINDS})
    if len(every.model_dump_json(exclude_defaults=True).encode()) > LARGEST_RULEBOOK:
        raise TooLarge(
            "too-large",
            "A rulebook holds at most {most} kB. Shorten its texts.",
            most=LARGEST_RULEBOOK // 1000,
        )


def _require_unused(book: Rulebook, new: Definitions) -> None:
    """Nothing is retired while a rule in force names it."""
    retired = {(kind, each.id): each for kind, _, each in new.each() if each.retired}
    for *_, user in book.own.each() if retired else ():
        effects = () if user.retired else effects_of(user)
        named = {("tracks", e.track) for e in effects}
        named |= {("conditions", e.condition or e.lifts) for e in effects}
        named -= {("conditions", id) for id in built_in.BUILT_IN_CONDITIONS}
        if isinstance(user, Move) and not user.retired:
            named |= {("stats", stat) for stat in user.stats}
        for key, gone in retired.items():
            if key in named:
                raise Conflict(
                    "still-held",
                    "“{name}” is still used by “{user}”. Change that first.",
                    name=gone.name,
                    user=user.name,
                )
