"""A refusal, for someone who asked for a page."""

import orjson
from fastapi import Request, Response

from api.http.language import language_of
from api.http.problems import answer_problem
from api.web.page import PAGES
from api.web.rendering import render


async def answer_error(request: Request, error: Exception) -> Response:
    problem = answer_problem(request, error)
    if request.method != "GET" or not f"{request.scope['path']}/".startswith((f"{PAGES}/", "//")):
        return problem
    language, status = language_of(request), problem.status_code
    detail = orjson.loads(problem.body)["detail"]
    page = render(
        "sign_in.html" if status == 401 else "error.html", language, status, detail=detail
    )
    if wait := problem.headers.get("retry-after"):
        page.headers["Retry-After"] = wait
    return page
