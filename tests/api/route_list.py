"""Every route as FastAPI has it, for the tests that walk them all."""

from typing import Any, NamedTuple

from api.app import ROUTERS
from api.http.addresses import PAGES

THREADS = 40  # That FastAPI runs routes in.
PUBLIC = {"/", "/sign-in", "/sign-in/switch", "/sign-out", "/language", "/healthz"}


class Listed(NamedTuple):
    method: str
    path: str
    summary: str
    query: Any
    body: Any
    example: dict
    returns: Any
    pattern: Any


def listed(route):
    [method], [query] = route.methods, route.dependant.query_params
    body = route.body_field and route.body_field.field_info
    return Listed(
        method,
        route.path,
        route.summary,
        query.field_info.annotation,
        body and body.annotation,
        body.examples[0] if body and body.examples else {},
        route.response_model,
        route.path_regex,
    )


_GUARDED = [listed(r) for router in ROUTERS for r in router.routes if r.path not in PUBLIC]
CLUB_PAGES = [route for route in _GUARDED if route.path.startswith("/club")]
ROUTES = [route for route in _GUARDED if not route.path.startswith((PAGES + "/", "/club"))]
PAGE_ROUTES = [route for route in _GUARDED if route.path.startswith(PAGES + "/")]
[STREAM] = [route for route in ROUTES if route.path.endswith("/stream")]


def route_at(method, path):
    return next(r for r in _GUARDED if r.method == method and r.pattern.match(path))


def least_role(page):
    """Who may open one of a campaign's pages, or post to it."""
    if page.path.endswith(("/pad", "/desk", "/desk/{id}", "/roster/preview")):
        return "player"
    if page.path.endswith(
        ("/settings", "/secrets", "/erasure", "/past-missions/{n}", "/rulebook/{id}")
    ):
        return "gm"
    if page.method == "GET" or page.path.endswith(("/seen", "/checked")):  # They set a cookie.
        return "viewer"
    return "player" if page.path.endswith("/sequels/{id}") else "gm"
