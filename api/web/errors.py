"""A refusal, for someone who asked for a page or sent one of its forms."""

from contextlib import suppress

import orjson
from fastapi import Request, Response
from fastapi.concurrency import run_in_threadpool

from api.http.addresses import PAGES
from api.http.language import language_of, translator_for
from api.http.problems import answer_problem
from api.web.rendering import render
from api.web.wording import PageWording
from domain.base.refusals import Damaged, Missing, Refusal, Unavailable
from store.application import Diary
from store.streams.member_records import is_waiting


async def answer_error(request: Request, error: Exception) -> Response:
    view = getattr(request.state, "view", None)
    if view and isinstance(error, Damaged):
        error = await run_in_threadpool(_unless_deleted, request.app.state.diary, view.id, error)
    path = f"{request.scope['path']}/"
    wants_page = request.method == "GET" and path.startswith((f"{PAGES}/", "/club/", "//"))
    if not wants_page and "x-wardiary-page" not in request.headers:
        return answer_problem(request, error)
    language = language_of(request)
    wording = PageWording(translator_for(language, isolate=True), view)
    problem = answer_problem(request, error, wording)
    if not wants_page:
        return problem
    status, detail = problem.status_code, orjson.loads(problem.body)["detail"]
    waits = isinstance(error, Refusal) and is_waiting(error) and detail
    template = "sign_in/sign_in.html" if status == 401 else "layout/error.html"
    page = render(template, language, status, detail=detail, waits=waits)
    if wait := problem.headers.get("retry-after"):
        page.headers["Retry-After"] = wait
    return page


def _unless_deleted(diary: Diary, id: str, damage: Damaged) -> Refusal:
    """A request that a deletion overtakes finds rows missing, which is no damage."""
    with suppress(Damaged, Unavailable):
        try:
            diary.open(id)
        except Missing as gone:
            return gone
    return damage
