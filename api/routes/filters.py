"""A filter's value has to name something. What the campaign has ever had will do, at any `?at=`."""

from collections.abc import Collection

from api.http.dependencies import Caller
from api.http.language import LANGUAGES, translator_for
from api.http.queries import AsOf
from api.routes.commands import COMMANDS
from domain.base.refusals import Invalid, Listed
from domain.base.text import excerpt, unknown
from projections.base.reading import Reading, creations
from projections.base.translator import Translator
from projections.indexes import nights
from projections.indexes.index import bearing, index_of
from projections.indexes.members import THE_ADMIN

KINDS = sorted(
    {"campaign", "roster", "erasure", "past_import", *(each.order.kind for each in COMMANDS)}
)
_MOST_COMPARED = 300  # with a slip, for the nearest


def every_language() -> list[Translator]:
    """`q` finds the game's words in any of them, whichever the reader is answered in."""
    return [translator_for(language) for language in LANGUAGES.values()]


def require_known(caller: Caller, r: Reading, query: AsOf) -> None:
    """`r` is the moment that is asked for."""
    present, given = caller.view, vars(query)
    if (sheet := given.get("character")) and not present.state.find(sheet):
        _require("unknown-character", sheet, [event.id for _, event in creations(present)])
    if (mission := given.get("mission")) and not any(bearing(present, ("mission", mission))):
        openings = index_of(present).openings.all.rows(present.head, falling=True)
        _require("unknown-mission", mission, [o.id for o in openings if o.kind == "mission"])
    if (kind := given.get("kind")) and kind not in KINDS:
        raise Invalid(
            "unknown-kind",
            '"{text}" is not known here. Choose from: {names}.',
            text=excerpt(kind),
            names=Listed(KINDS),
        )
    if member := given.get("member"):
        authors = {**index_of(present).members.at(present.head), THE_ADMIN: ""}
        if member not in authors:
            members = [each.id for each in caller.diary.members.list(present.id)]
            if member not in members:  # Only the GM may learn of those who have made no entry.
                offered = members if caller.actor.is_at_least("gm") else []
                _require("unknown-member", member, [*authors, *offered])
    if (night := given.get("night")) is not None and not _followed(present, night, query):
        nights.span(max(present, r, key=lambda each: len(nights.starts(each))), night)


def _followed(r: Reading, night: int, query: AsOf) -> bool:
    """For a copy struck nights count too, or it could not be told that its rows have left."""
    syncing = vars(query).get("changed_since") is not None
    return syncing and night <= len(list(bearing(r, ("kind", "game_night"))))


def _require(problem: str, value: str, known: Collection[str]) -> None:
    if value not in known:
        raise unknown(problem, value, list(known)[:_MOST_COMPARED])
