"""Writing in a campaign's rulebook: adding, redefining and retiring, all in one entry."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Annotated, Any

from pydantic import Field, ValidationError, model_validator

from domain.base.inputs import Command
from domain.base.refusals import Conflict, Invalid, Refusal, TooLarge
from domain.base.text import excerpt, normalise, slug, unknown
from domain.engine.context import Table, order
from domain.engine.definitions import RULEBOOK, RulesDefined, loose_ends
from domain.engine.events import Event
from domain.missions import cards
from domain.model import built_in
from domain.model.built_in_moves import MOVE_NAMES, MOVES
from domain.model.conditions import CONDITIONS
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
)
from domain.model.limits import LARGEST_RULEBOOK, MOST_DEFINITIONS, MOST_STATS, MOST_TRACKS
from domain.model.rulebook import Rulebook, in_force, names_of
from domain.model.state import State
from domain.roster.changes import no_change
from domain.rulebook.checks import Reader, at, changed, free_id, is_reserved, worded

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
            read = each if each.retired else _readable(reader.read(each))
        if read != (getattr(book, kind).get(each.id) or built_in_of(state, kind).get(each.id)):
            lists[kind].append(read)
    found = Definitions.model_validate(lists)
    after = book.adding(found, 0)
    _require_room(after)
    _require_unused(after, found)
    return found


def _readable(read: Definition) -> Definition:
    """As it will be read back. Writing dice or a name in their usual form can lengthen them."""
    try:
        return type(read).model_validate_json(read.model_dump_json())
    except ValidationError:
        raise Invalid("invalid", "Its dice or a name are too long. Shorten them.") from None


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
    id = _id(state.rulebook, kind, given, [*there, *(each.id for each in earlier)])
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
    _require_free(given, was, [*there.values(), *earlier])
    if isinstance(given, UsualModifier):
        if not given.value:
            raise Invalid("invalid", "Give a number other than 0.").about("value")
        group = slug(given.group) or given.id  # A form takes a number for a place in its list.
        return changed(given, group=f"group-{group}" if group.isdecimal() else group)
    return given


def _id(book: Rulebook, kind: str, given: Definition, there: Sequence[str]) -> str:
    if kind == "mission_cards":
        if not (rank := cards.find_rank(given.id)):
            raise unknown("unknown-card", given.id, cards.RANKS, of="name").about("id")
        return rank
    if given.id:
        return next((id for id in there if normalise(id) == normalise(given.id)), given.id)
    if not given.name:
        raise Invalid("invalid", "Give it a name.").about("name")
    if (id := _built_in_named(kind, given.name)) and id not in getattr(book, kind):
        return id
    return free_id(given.name, set(map(normalise, there)), "rule")


def _built_in_named(kind: str, name: str) -> str | None:
    """A new definition with the name of a built-in one takes its place."""
    spelt = {
        "moves": MOVE_NAMES,
        "conditions": CONDITIONS,
        "usual_modifiers": names_of(built_in.USUAL_MODIFIERS["adventure"]),
    }
    return spelt[kind].find(name) if kind in spelt else None


def _require_own(state: State, kind: str, id: str) -> None:
    if id not in getattr(state.rulebook, kind):
        raise _built_in()


def _built_in() -> Invalid:
    return Invalid("invalid", "That is built in, and stays as it is. Choose another name.")


def _require_free(given: Definition, was: Definition | None, others: list[Definition]) -> None:
    if is_reserved(given):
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


def too_large() -> TooLarge:
    return TooLarge(
        "too-large",
        "A rulebook holds at most {most} kB. Shorten its texts.",
        most=LARGEST_RULEBOOK // 1000,
    )


def _require_room(book: Rulebook) -> None:
    stats, tracks = len(in_force(book.stats)), len(in_force(book.tracks))
    if len(book.entries) > MOST_DEFINITIONS or stats > MOST_STATS or tracks > MOST_TRACKS:
        raise _too_many()
    every = Definitions.model_validate({kind: (*getattr(book, kind).values(),) for kind in KINDS})
    if len(every.model_dump_json(exclude_defaults=True).encode()) > LARGEST_RULEBOOK:
        raise too_large()


def _require_unused(book: Rulebook, new: Definitions) -> None:
    """Nothing is retired while a rule in force names it."""
    for user, gone in loose_ends(book, new):
        raise Conflict(
            "still-held",
            "“{name}” is still used by “{user}”. Change that first.",
            name=gone,
            user=user.name,
        )
