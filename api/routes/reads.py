"""The reads of a campaign: each shows one projection, of the present or of any moment before."""

from collections.abc import Callable
from inspect import signature
from typing import Any, get_type_hints

from fastapi import Response

from api.http import etags
from api.http.dependencies import CAMPAIGN, Call, Route, json_answer, unless_cached
from api.http.lists import item_of, list_answer
from api.http.queries import (
    AsOf,
    AwardListing,
    Chances,
    EntryListing,
    Listing,
    OneAward,
    TimedListing,
)
from projections import (
    awards,
    dice_keys,
    dice_stats,
    disputes,
    engagements,
    log,
    missions,
    odds,
    rolls,
    sheets,
    totals,
    track_history,
)
from store.cache.view import View


def read(
    path: str,
    projection: Callable[..., Any],
    summary: str,
    query: type[AsOf] = AsOf,
    *,
    of: tuple[str, ...] = (),
) -> Route:
    """The projection is given the view, `of`, what the path names, and then its query."""
    speaks = "translator" in signature(projection).parameters
    returned = get_type_hints(projection)["return"]
    is_list = item_of(returned) is not None

    def answer(call: Call) -> Response:
        view = view_asked_for(call)

        def shown(**paging: object) -> Any:
            wishes = (
                call.query.wishes() | paging | ({"translator": call.translator} if speaks else {})
            )
            return projection(view, *of, *call.subject, **wishes)

        def fetch(limit: int, cursor: str | None) -> Any:
            return shown(limit=limit, cursor=cursor)

        def build(headers: dict[str, str]) -> Response:
            return json_answer(shown(), headers=headers)

        if is_list:
            return list_answer(call, view.etag, call.language, fetch)
        return unless_cached(call, etags.tag(view.etag, call.language), build)

    return Route(
        method="GET",
        path=CAMPAIGN + path,
        role="viewer",
        summary=summary,
        answer=answer,
        returns={200: returned},
        query=query,
    )


def view_asked_for(call: Call) -> View:
    at = call.query.at
    if at is None:
        return call.view
    return call.view.at(at) if isinstance(at, int) else call.view.at_time(at)


def _history(kind: str, summary: str) -> Route:
    return read(f"/{kind}/{{id}}/history", track_history.history, summary, Listing, of=(kind,))


READS = (
    read("", sheets.campaign, "Read a campaign"),
    read("/characters", sheets.characters, "List the heroes", Listing),
    read("/characters/{id}", sheets.character, "Read a hero's sheet"),
    _history("characters", "List the changes to a hero's tracks"),
    read("/vehicles", sheets.vehicles, "List the vehicles", Listing),
    read("/vehicles/{id}", sheets.vehicle, "Read a vehicle's sheet"),
    _history("vehicles", "List the changes to a vehicle's tracks"),
    read("/units", sheets.units, "List the units", Listing),
    read("/units/{id}", sheets.unit, "Read a unit's sheet"),
    _history("units", "List the changes to a unit's tracks"),
    read("/missions", missions.missions, "List the missions", Listing),
    read("/missions/{id}", missions.mission, "Read a mission's history"),
    read("/missions/{id}/odds", odds.mission_odds, "Read each hero's chances on each dealt card"),
    read("/engagements", engagements.engagements, "List the engagements", Listing),
    read("/engagements/{id}", engagements.engagement, "Read an engagement's history"),
    read("/odds", odds.odds, "Read the exact chances of a roll or a move", Chances),
    read("/deeds", awards.deeds, "List the deeds, settled and not", Listing),
    read("/awards", awards.awards, "List the medals and promotions", AwardListing),
    read("/awards/{n}", awards.award, "Read an award with its evidence", OneAward),
    read("/changes", track_history.changes, "List the changes to every track", TimedListing),
    read("/rolls", rolls.rolls, "List the rolls, rerolls and moves", TimedListing),
    read("/totals/characters", totals.characters, "List the totals by hero", Listing),
    read("/totals/missions", totals.missions, "List the totals by mission", Listing),
    read("/entries", log.entries, "List the entries of the log", EntryListing),
    read("/entries/{n}", log.entry, "Read an entry"),
    read("/disputes", disputes.disputes, "List the disputes, open and settled", Listing),
    read("/dice/keys", dice_keys.keys, "List the dice keys and their commitments", Listing),
    read("/dice/stats", dice_stats.stats, "Compare the faces thrown, and luck, with the odds"),
)
