"""The club's lists: those of every campaign, end to end."""

from functools import partial
from typing import Annotated, Any

from fastapi import Query, Response

from api.http.dependencies import TOKEN_IN_ADDRESS, Caller, Reader
from api.http.etags import Cache, Validator, fingerprint
from api.http.lists import list_answer, read_returning
from api.http.queries import Paging
from api.http.routing import new_router
from api.routes.campaigns import head_of
from domain.roster.fates import HeroStatus
from projections import awards, club, missions, sheets
from projections.base.paging import Page
from projections.base.reading import Reading
from projections.club import ClubAward, ClubCharacter, ClubMission

CLUB = "/api/v1/club"

router = new_router(CLUB, tags=["club"], dependencies=[TOKEN_IN_ADDRESS])


class HeroListing(Paging):
    status: HeroStatus | None = None
    """Only the heroes with this status: `dead` gives the fallen."""


@router.get(
    "/characters",
    summary="List the heroes of every campaign",
    **read_returning(Page[ClubCharacter]),
)
def characters(
    caller: Reader, query: Annotated[HeroListing, Query()], cache: Cache
) -> Page[ClubCharacter] | Response:
    return _answer(caller, query, cache, partial(sheets.characters, status=query.status))


@router.get(
    "/missions", summary="List the missions of every campaign", **read_returning(Page[ClubMission])
)
def missions_(
    caller: Reader, query: Annotated[Paging, Query()], cache: Cache
) -> Page[ClubMission] | Response:
    def listing(r: Reading, limit: int, cursor: str | None) -> Page[Any]:
        return missions.missions(r, caller.translator, limit, cursor)

    return _answer(caller, query, cache, listing)


@router.get(
    "/awards", summary="List the awards of every campaign", **read_returning(Page[ClubAward])
)
def awards_(
    caller: Reader, query: Annotated[Paging, Query()], cache: Cache
) -> Page[ClubAward] | Response:
    return _answer(caller, query, cache, awards.awards)


def _answer(
    caller: Caller, query: Paging, cache: Validator, listing: club.Listing
) -> Page[Any] | Response:
    diary, ids = caller.diary, caller.diary.campaigns()
    if query.format == "json":
        # Tagged by what it holds, since only making a page shows which campaigns it needs.
        found = club.across(
            len(ids), lambda place: diary.open(ids[place]), listing, query.limit, query.cursor
        )
        cache.tag('"server"', fingerprint([caller.language, found]))
        return found

    # Heads and not views, which would keep every campaign in memory until the last is sent.
    heads = [head_of(diary, id) for id in ids]

    def as_tagged(place: int) -> Reading | None:
        head = heads[place]
        return diary.open(ids[place]).at(head[0]) if isinstance(head, tuple) else None

    tag = '"server"', fingerprint([caller.language, heads])
    fetch = partial(club.across, len(ids), as_tagged, listing)
    return list_answer(caller.request, query, cache, tag, fetch)
