"""A page of one campaign: who looks at it, at which moment, and what they may do there."""

from collections.abc import Callable, Mapping
from typing import Any
from urllib.parse import quote, urlencode

from fastapi import Response
from pydantic import BaseModel

from api.http.dependencies import CAMPAIGNS, Call, Route
from api.http.language import translator_for
from api.http.queries import AsOf
from api.routes.reads import view_asked_for
from api.web.rendering import render
from domain.model.access import Role
from projections.base.names import name_of

PAGES = "/c"

Gather = Callable[..., Mapping[str, object]]


class Page:
    """What every template is given, as `p`."""

    def __init__(self, call: Call) -> None:
        self.call, self.actor, self.query = call, call.actor, call.query
        self.r = view_asked_for(call)
        self.state = self.r.state
        self.head = call.view.head
        self.past = self.query.at is not None  # The past is only looked at: it has no controls.
        self.translator = translator_for(call.language, isolate=True)
        self.path: str = call.request.scope["path"].removeprefix(f"{PAGES}/{self.r.id}")

    def may(self, role: Role) -> bool:
        return not self.past and self.actor.is_at_least(role)

    def plays(self, hero: str) -> bool:
        return not self.past and self.actor.plays(hero)

    @property
    def enters_dice(self) -> bool:
        return self.actor.may_enter_dice(self.state)

    def name(self, id: str) -> str:
        return name_of(self.r, id)

    def api(self, *segments: object) -> str:
        return _address(CAMPAIGNS, self.r.id, segments)

    def csv(self, *segments: object, **query: object) -> str:
        """A whole list for a spreadsheet, at the page's moment and in its language."""
        query = {"format": "csv", "lang": self.call.language, **query}
        return self.api(*segments) + self._asking(query)

    def link(self, *segments: object, **query: object) -> str:
        """Another page of this campaign, at the same moment unless `at` is given."""
        return _address(PAGES, self.r.id, segments) + self._asking(query)

    def _asking(self, query: dict[str, object]) -> str:
        query = {"at": self.r.head if self.past else None} | query
        given = urlencode({name: value for name, value in query.items() if value is not None})
        return f"?{given}" if given else ""

    def here(self, **query: object) -> str:
        return self.link(*filter(None, self.path.split("/")), **query)

    def sheet_link(self, id: str) -> str | None:
        for kind in ("characters", "vehicles", "units"):
            if id in getattr(self.state, kind):
                return self.link(kind, id)
        return None


def _address(root: str, campaign: str, segments: tuple[object, ...]) -> str:
    return "/".join((root, campaign, *(quote(str(segment), safe="") for segment in segments)))


def page(
    path: str,
    template: str,
    *,
    role: Role = "viewer",
    query: type[AsOf] = AsOf,
    body: type[BaseModel] | None = None,
    **more: Any,
) -> Callable[[Gather], Route]:
    """A route that shows `template`, with what the function gathers from a `Page` and the path.

    With a `body` or an upload it answers a form's POST with a fragment to show beside it.
    """

    def route(gather: Gather) -> Route:
        def answer(call: Call) -> Response:
            p = Page(call)
            return render(template, call.language, 200, p=p, **gather(p, *call.subject))

        return Route(
            method="POST" if body or more.get("largest_upload") else "GET",
            path=f"{PAGES}/{{campaign}}{path}",
            role=role,
            summary=gather.__name__,
            answer=answer,
            returns={200: "text/html"},
            query=query,
            body=body,
            queued=False,
            **more,
        )

    return route
