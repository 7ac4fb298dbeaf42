"""What every router of the service has in common."""

import re
from collections.abc import Callable, Coroutine
from typing import Any

from fastapi import APIRouter, Request, Response
from fastapi.routing import APIRoute

from api.http.bodies import JsonRequest
from api.http.problems import documented


class Route(APIRoute):
    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def with_json(request: Request) -> Response:
            return await handle(await JsonRequest.of(request))

        return with_json if self.body_field else handle


def new_router(prefix: str = "", **options: Any) -> APIRouter:
    return APIRouter(
        prefix=prefix,
        route_class=Route,
        generate_unique_id_function=_operation_id,
        responses=documented(401, 403, 404, 409, 413, 422, 429, 500, 503),
        **options,
    )


def _operation_id(route: APIRoute) -> str:
    """Generated clients name their functions by it, so a released summary cannot be reworded."""
    return re.sub(r"\W+", "_", (route.summary or route.name).lower().replace("'", ""))


def topic_of(path: str) -> str:
    """The heading in /docs of a path within a campaign."""
    return path.split("/")[1] if path else "campaigns"
