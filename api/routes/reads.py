"""The reads of a campaign: each shows one projection, of the present or of any moment before."""

from collections.abc import Callable
from functools import partial
from inspect import signature
from typing import Annotated, Any, get_type_hints

from fastapi import Query

from api.http import queries
from api.http.addresses import CAMPAIGN, Subject, subject_in
from api.http.dependencies import TOKEN_IN_ADDRESS, Caller, Viewer
from api.http.etags import Cache, Validator
from api.http.lists import list_answer, read_returning
from api.http.routing import new_router, topic_of
from api.routes.filters import every_language, require_known
from api.routes.syncing import changes
from projections import awards, service_record
from projections.combat import engagements
from projections.dice import dice_keys, dice_stats, odds, rolls
from projections.log import disputes, log
from projections.missions import missions
from projections.roster import rulebook, sheets, totals, track_history
from projections.search import search
from projections.story import game_nights

# Two, so that the commands can be tried after the sheets and before the rarer reads.
sheets_router = new_router(CAMPAIGN, dependencies=[TOKEN_IN_ADDRESS])
other_router = new_router(CAMPAIGN, dependencies=[TOKEN_IN_ADDRESS])


def read(
    path: str,
    projection: Callable[..., Any],
    operation_id: str,
    summary: str,
    parameters: type[queries.AsOf] = queries.AsOf,
    *,
    of: tuple[str, ...] = (),
) -> None:
    """Add a route. The projection is given the view, `of`, what the path names, and its query."""
    speaks = "translator" in signature(projection).parameters
    returned = get_type_hints(projection)["return"]
    router = sheets_router if projection.__module__ == sheets.__name__ else other_router

    def answer(caller: Caller, subject: Subject, query: queries.AsOf, cache: Validator) -> Any:
        view = caller.view_at(query)
        wishes = query.wishes() | ({"translator": caller.translator} if speaks else {})
        if isinstance(query, queries.Filtered):
            require_known(caller, view, query)
        if wishes.get("q"):
            wishes["languages"] = every_language()

        def fetch(limit: int, cursor: str | None) -> Any:
            return projection(view, *of, *subject, **wishes | {"limit": limit, "cursor": cursor})

        tag = view.etag, caller.language
        if isinstance(query, queries.Syncing) and query.changed_since is not None:
            lacked = changes(partial(projection, **wishes), caller.view, view, query.changed_since)
            return list_answer(caller.request, query, cache, tag, lacked)
        if isinstance(query, queries.Paging):
            return list_answer(caller.request, query, cache, tag, fetch)
        cache.tag(*tag)
        return projection(view, *of, *subject, **wishes)

    # Async, since FastAPI would visit a thread for a plain function, and again to check its answer.
    @router.get(
        path,
        operation_id=operation_id,
        summary=summary,
        tags=[topic_of(path)],
        **read_returning(returned),
    )
    async def route(
        caller: Viewer,
        subject: subject_in(path),  # type: ignore[valid-type]
        query: Annotated[parameters, Query()],  # type: ignore[valid-type]
        cache: Cache,
    ) -> Any:
        return await caller.reading(lambda: answer(caller, subject, query, cache))


def _history(kind: str, operation_id: str, summary: str) -> None:
    read(
        f"/{kind}/{{id}}/history",
        track_history.history,
        operation_id,
        summary,
        queries.ListQuery,
        of=(kind,),
    )


# fmt: off
read("", sheets.campaign, "read_a_campaign",
     "Read a campaign")
read("/characters", sheets.characters, "list_the_heroes",
     "List the heroes", queries.PartyListing)
read("/characters/{id}", sheets.character, "read_a_heros_sheet",
     "Read a hero's sheet")
_history("characters", "list_the_changes_to_a_heros_tracks",
         "List the changes to a hero's tracks")
read("/characters/{id}/record", service_record.service_record, "read_a_heros_service_record",
     "Read a hero's service record")
read("/vehicles", sheets.vehicles, "list_the_vehicles",
     "List the vehicles", queries.PartyListing)
read("/vehicles/{id}", sheets.vehicle, "read_a_vehicles_sheet",
     "Read a vehicle's sheet")
_history("vehicles", "list_the_changes_to_a_vehicles_tracks",
         "List the changes to a vehicle's tracks")
read("/units", sheets.units, "list_the_units",
     "List the units", queries.BothSides)
read("/units/{id}", sheets.unit, "read_a_units_sheet",
     "Read a unit's sheet")
_history("units", "list_the_changes_to_a_units_tracks",
         "List the changes to a unit's tracks")
read("/missions", missions.missions, "list_the_missions",
     "List the missions", queries.Syncing)
read("/missions/{id}", missions.mission, "read_a_missions_history",
     "Read a mission's history")
read("/missions/{id}/odds", odds.mission_odds, "read_each_heros_chances_on_each_dealt_card",
     "Read each hero's chances on each dealt card")
read("/engagements", engagements.engagements, "list_the_engagements",
     "List the engagements", queries.ListQuery)
read("/engagements/{id}", engagements.engagement, "read_an_engagements_history",
     "Read an engagement's history")
read("/odds", odds.odds, "read_the_exact_chances_of_a_roll_or_a_move",
     "Read the exact chances of a roll or a move", queries.Chances)
read("/rulebook", rulebook.rulebook, "read_the_rulebook",
     "Read the rulebook")
read("/deeds", awards.deeds, "list_the_deeds_settled_and_not",
     "List the deeds, settled and not", queries.BothSides)
read("/awards", awards.awards, "list_the_medals_and_promotions",
     "List the medals and promotions", queries.AwardListing)
read("/awards/{n}", awards.award, "read_an_award_with_its_evidence",
     "Read an award with its evidence", queries.OneAward)
read("/changes", track_history.changes, "list_the_changes_to_every_track",
     "List the changes to every track", queries.ChangeListing)
read("/rolls", rolls.rolls, "list_the_rolls_rerolls_and_moves",
     "List the rolls, rerolls and moves", queries.RollListing)
read("/totals/characters", totals.characters, "list_the_totals_by_hero",
     "List the totals by hero", queries.ListQuery)
read("/totals/missions", totals.missions, "list_the_totals_by_mission",
     "List the totals by mission", queries.ListQuery)
read("/entries", search.entries, "list_the_entries_of_the_log",
     "List the entries of the log", queries.EntryListing)
read("/entries/{n}", log.entry, "read_an_entry",
     "Read an entry")
read("/game-nights", game_nights.game_nights, "list_the_game_nights",
     "List the game nights", queries.ListQuery)
read("/disputes", disputes.disputes, "list_the_disputes_open_and_settled",
     "List the disputes, open and settled", queries.ListQuery)
read("/dice/keys", dice_keys.keys, "list_the_dice_keys_and_their_commitments",
     "List the dice keys and their commitments", queries.ListQuery)
read("/dice/stats", dice_stats.stats, "compare_the_faces_thrown_and_luck_with_the_odds",
     "Compare the faces thrown, and luck, with the odds")
# fmt: on
