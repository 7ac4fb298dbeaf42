"""Who may call a route. Its first parameter says so: `caller: Gm`."""

from collections.abc import AsyncIterator, Awaitable, Callable
from dataclasses import dataclass
from typing import Annotated, TypeVar, cast

from fastapi import Depends, Request, Response, Security
from fastapi.security import APIKeyQuery, HTTPAuthorizationCredentials, HTTPBearer, SecurityScopes

from api.http.addresses import CAMPAIGNS, CampaignId
from api.http.auth import Authenticator, Credential, credential, require_same_person
from api.http.bodies import Upload
from api.http.language import language_of, translator_for
from api.http.queries import AsOf, Language, require_each_once
from api.http.queueing import Queues
from domain.base.refusals import Forbidden
from domain.model.access import Actor, Role
from projections.base.translator import Translator
from projections.indexes.index import index_of
from projections.log.moments import head_at_time
from store.application import Diary
from store.cache.growing_index import IndexBehindError, without_waiting_for_an_index
from store.cache.view import View

T = TypeVar("T")

_BEARER = HTTPBearer(
    scheme_name="bearer", description="The admin's, a member's or a reader's.", auto_error=False
)
Bearer = Annotated[HTTPAuthorizationCredentials | None, Depends(_BEARER)]

# For the routes that a viewer's link opens. `credential` looks for it on all, to say what is wrong.
TOKEN_IN_ADDRESS = Depends(
    APIKeyQuery(
        name="token",
        scheme_name="viewer",
        description="A viewer's or a reader's.",
        auto_error=False,
    )
)


@dataclass(slots=True)
class Caller:
    request: Request
    response: Response  # For the answer's headers.
    credential: Credential
    language: Language
    actor: Actor
    campaign: View | None  # Where the path names none: a member's own, and None for the others.

    @property
    def view(self) -> View:
        """The campaign as it was when the caller was let in."""
        assert self.campaign is not None, "only a route under a campaign has a view"
        return self.campaign

    def view_at(self, query: AsOf) -> View:
        if query.at is None:
            return self.view
        return self.view.at(
            query.at if isinstance(query.at, int) else head_at_time(self.view, query.at)
        )

    def created(self, view: View, path: str = "") -> None:
        """Say in the answer where the new thing is, within its campaign."""
        root = self.request.scope.get("root_path", "")
        self.response.headers["Location"] = f"{root}{CAMPAIGNS}/{view.id}{path}"

    @property
    def diary(self) -> Diary:
        return cast(Diary, self.request.app.state.diary)

    @property
    def queues(self) -> Queues:
        return cast(Queues, self.request.app.state.queues)

    async def reading(self, work: Callable[[], T]) -> T:
        """Read the campaign in a thread, when its turn comes.

        One that needs an index that is still to be built waits elsewhere, and holds up no other.
        """
        try:
            at_once = without_waiting_for_an_index()(work)
            return await self.queues.run_at_gate(self.view.id, "read", at_once)
        except IndexBehindError:
            await self.await_the_index()
            return await self.queues.run_at_gate(self.view.id, "read", work)

    async def await_the_index(self) -> None:
        await self.queues.run_at_gate(self.view.id, "index", lambda: index_of(self.view))

    @property
    def translator(self) -> Translator:
        return translator_for(self.language, isolate="x-wardiary-page" in self.request.headers)


async def _admit(
    request: Request, response: Response, role: SecurityScopes, bearer: Bearer
) -> Caller:
    state, campaign = request.app.state, request.path_params.get("campaign")
    authenticator: Authenticator = state.authenticator
    shown = credential(request, bearer.credentials if bearer else None)
    actor, view = await state.queues.run_at_gate(
        campaign or "", "enter", lambda: authenticator.admit(shown, campaign)
    )
    request.scope["admitted"] = (view.id if view else None, actor.role)  # For the log.
    request.state.view = view  # For a refusal to find names in.
    require_same_person(request, actor)
    actor.require(cast(Role, role.scope_str))
    require_each_once(request.query_params.multi_items())
    return Caller(request, response, shown, language_of(request), actor, view)


async def _admit_to(
    campaign: CampaignId, request: Request, response: Response, role: SecurityScopes, bearer: Bearer
) -> Caller:
    return await _admit(request, response, role, bearer)


# Under /campaigns/{campaign}, by the least role that will do...
Viewer = Annotated[Caller, Security(_admit_to, scopes=["viewer"])]
Player = Annotated[Caller, Security(_admit_to, scopes=["player"])]
Gm = Annotated[Caller, Security(_admit_to, scopes=["gm"])]
AdminOfOne = Annotated[Caller, Security(_admit_to, scopes=["admin"])]
# ...and outside any campaign.
AnyRole = Annotated[Caller, Security(_admit, scopes=["viewer"])]
Admin = Annotated[Caller, Security(_admit, scopes=["admin"])]


async def _wait_to_read(caller: Viewer) -> AsyncIterator[None]:
    if not caller.view.has_its_index:
        await caller.await_the_index()
    async with caller.queues.gate(caller.view.id, "read"):
        yield


# For the routes of a campaign that are plain functions, which FastAPI runs in threads.
READING_IN_TURN = Depends(_wait_to_read, scope="function")


def not_in_the_club() -> Forbidden:
    return Forbidden(
        "forbidden",
        "Only the server's admin and readers see every campaign. Ask for a reader's link.",
    )


async def _admit_to_club(caller: AnyRole) -> Caller:
    if caller.campaign is not None:
        raise not_in_the_club()
    return caller


Reader = Annotated[Caller, Depends(_admit_to_club)]  # Or the admin.


def _around_an_upload(role: Role) -> Callable[..., Awaitable[Caller]]:
    """An upload takes as long as its sender likes, and a token may be revoked meanwhile."""

    async def admit(
        _: Annotated[Caller, Security(_admit_to, scopes=[role])],
        file: Upload,
        now: Annotated[Caller, Security(_admit_to, scopes=[role], use_cache=False)],
    ) -> Caller:
        return now

    return admit


Uploader = Annotated[Caller, Depends(_around_an_upload("gm"))]
PlayerUploader = Annotated[Caller, Depends(_around_an_upload("player"))]
