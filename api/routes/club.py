"""The club's lists: those of every campaign, end to end."""

from functools import partial
from typing import Annotated, Any

from fastapi import Query, Response

from api.http.dependencies import TOKEN_IN_ADDRESS, Caller, Reader
from api.http.etags import Cache, Validator, fingerprint
from api.http.lists import list_answer, read_returning
from api.http.queries import Paging
from api.http.routing import new_router
from domain.roster.fates import HeroStatus
from projections import awards
from projections.base.paging import Page
from projections.base.reading import Reading
from projections.club import club
from projections.club.club import ClubAward, ClubCharacter, ClubMission
from projections.missions import missions
from projections.roster import sheets

CLUB = "/api/v1/club"

router = new_router(CLUB, tags=["club"], dependencies=[TOKEN_IN_ADDRESS])


class HeroListing(Paging):
    status: HeroStatus | None = None
    """Only the heroes with this status: `dead` gives the fallen."""


@router.get(
    "/characters",
    operation_id="list_the_heroes_of_every_campaign",
    summary="List the heroes of every campaign",
    **read_returning(Page[ClubCharacter]),
)
def characters(
    caller: Reader, query: Annotated[HeroListing, Query()], cache: Cache
) -> Page[ClubCharacter] | Response:
    return _answer(caller, query, cache, partial(sheets.characters, status=query.status))


@router.get(
    "/missions",
    operation_id="list_the_missions_of_every_campaign",
    summary="List the missions of every campaign",
    **read_returning(Page[ClubMission]),
)
def missions_(
    caller: Reader, query: Annotated[Paging, Query()], cache: Cache
) -> Page[ClubMission] | Response:
    def listing(r: Reading, limit: int, cursor: str | None) -> Page[Any]:
        return missions.missions(r, caller.translator, limit, cursor)

    return _answer(caller, query, cache, listing)


@router.get(
    "/awards",
    operation_id="list_the_awards_of_every_campaign",
    summary="List the awards of every campaign",
    **read_returning(Page[ClubAward]),
)
def awards_(
    caller: Reader, query: Annotated[Paging, Query()], cache: Cache
) -> Page[ClubAward] | Response:
    return _answer(caller, query, cache, partial(awards.awards, side="allied"))


def _answer(
    caller: Caller, query: Paging, cache: Validator, listing: club.Listing
) -> Page[Any] | Response:
    diary, ids = caller.diary, caller.diary.listings()
    # One query, which opens no campaign. Every row is as of these heads, however long it takes.
    heads = {id: head for id, (head, _) in diary.heads(ids.values()).items()}

    def as_tagged(place: int) -> Reading | None:
        id = ids.get(place + 1, "")  # It may be deleted, or its whole log lost.
        return diary.open(id).at(heads[id]) if heads.get(id) else None

    tag = '"server"', fingerprint([caller.language, heads])
    fetch = partial(club.across, max(ids, default=0), as_tagged, listing)
    return list_answer(caller.request, query, cache, tag, fetch)
