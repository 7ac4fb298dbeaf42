"""A campaign's rulebook: its new definitions, and then the built-in ones that it uses."""

from collections.abc import Iterator, Mapping
from typing import Any, cast

from typing_extensions import TypedDict

from domain.model.definitions import KINDS, Definition, OwnTrack, RuleSet
from domain.model.state import State
from domain.model.tracks import EXTRA_TRACKS, TRACKS, is_in_use
from domain.rulebook.defining import built_in_of
from projections.base.reading import Reading
from projections.base.translator import ENGLISH, Translator

Shown = dict[str, Any]

_OF_A_SET: dict[str, tuple[RuleSet, ...]] = {
    "moves": ("moves",),
    "edges": ("missions", "combat"),
    "mission_cards": ("missions",),
    "usual_modifiers": ("combat",),
}


class RulebookShown(TypedDict):
    """Each definition is as `POST /rulebook` takes it, with `built_in`."""

    stats: list[Shown]
    tracks: list[Shown]
    moves: list[Shown]
    tables: list[Shown]
    conditions: list[Shown]
    edges: list[Shown]
    mission_cards: list[Shown]
    usual_modifiers: list[Shown]


def rulebook(r: Reading, translator: Translator = ENGLISH) -> RulebookShown:
    return cast(RulebookShown, {kind: [*listed(r.state, kind, translator)] for kind in KINDS})


def listed(state: State, kind: str, translator: Translator) -> Iterator[Shown]:
    own: Mapping[str, Definition] = getattr(state.rulebook, kind)
    built_in = [*_built_in(state, kind)]
    changed = {each.id for each in built_in}.intersection(own)  # They keep their places.
    yield from (
        as_sent(each) | {"built_in": False} for id, each in own.items() if id not in changed
    )
    for each in built_in:
        if (mine := own.get(each.id)) and not (mine.retired and kind == "mission_cards"):
            yield as_sent(mine) | {"built_in": False}
        else:
            yield _translated(as_sent(each), kind, translator) | {"built_in": True}


def as_sent(definition: Definition) -> Shown:
    return definition.model_dump(mode="json", exclude_none=True)


def _built_in(state: State, kind: str) -> Iterator[Definition]:
    book = state.rulebook
    if kind == "tracks":
        every = ((s, id, track) for s, tracks in TRACKS.items() for id, track in tracks.items())
        for sheet, id, track in every:
            if id not in EXTRA_TRACKS and is_in_use(state, id):
                ends = {"on": sheet.__name__.lower(), "min": track.lowest, "max": track.highest}
                yield OwnTrack.model_validate({"id": id, **ends})
    elif kind == "stats":
        yield from (
            each for id, each in built_in_of(state, kind).items() if id in book.stats_in_use
        )
    elif book.uses(*_OF_A_SET.get(kind, book.rule_sets)):
        yield from built_in_of(state, kind).values()


def _translated(shown: Shown, kind: str, translator: Translator) -> Shown:
    """A built-in definition's English, and its id, in the reader's language."""

    def said(part: Shown) -> Shown:
        english = ((field, part.get(field)) for field in ("name", "text", "owed"))
        words = {field: str(translator.say(declared)) for field, declared in english if declared}
        lists = {f: [*map(said, part[f])] for f in ("outcomes", "options", "factors") if f in part}
        return part | words | lists

    shown = said(shown)
    if kind != "mission_cards" and not shown["name"]:
        word = translator.term(shown["id"].replace("_", " "))
        shown["name"] = word[:1].upper() + word[1:]
    return shown
