"""The answer of every list: one page of it as JSON, or all of it as CSV."""

import re
from collections.abc import Callable, Iterator
from typing import Any, get_args, get_origin
from urllib.parse import quote

from fastapi import Response

from api.http import csv_cells, etags
from api.http.dependencies import CAMPAIGN, CSV, Call, json_answer, streamed, unless_cached
from projections.base.paging import Page

Fetch = Callable[[int, str | None], Page[Any]]  # From a limit and a cursor, always of one moment.

ROWS_AT_A_TIME = 200


def item_of(returned: Any) -> Any:
    """The type of a list's items; None for an answer that is no list."""
    return get_args(returned)[0] if get_origin(returned) is Page else None


def list_answer(call: Call, moment: str, variant: str, fetch: Fetch) -> Response:
    """Nothing is fetched for a caller who has the answer already."""
    query = call.query

    def one_page(headers: dict[str, str]) -> Response:
        return json_answer(fetch(query.limit, query.cursor), headers=headers)

    def whole(headers: dict[str, str]) -> Response:
        columns = csv_cells.columns_of(item_of(call.request.scope["route"].returns[200]))
        first = fetch(ROWS_AT_A_TIME, None)  # Now, while a refusal can still be the answer.
        headers["Content-Disposition"] = _attachment(call)
        return streamed(call, _chunks(columns, first, fetch), CSV, headers)

    if query.format == "csv":
        return unless_cached(call, etags.tag(moment, f"{variant}.csv"), whole)
    return unless_cached(call, etags.tag(moment, variant), one_page)


def _chunks(
    columns: tuple[csv_cells.Column, ...], found: Page[Any], fetch: Fetch
) -> Iterator[bytes]:
    yield csv_cells.heading(columns) + csv_cells.rows(columns, found["items"])
    while found["next"]:
        found = fetch(ROWS_AT_A_TIME, found["next"])
        yield csv_cells.rows(columns, found["items"])


def _attachment(call: Call) -> str:
    """Named after its path, with a plain name for a client that knows no other scripts."""
    path = call.request.scope["route"].path
    within = path.removeprefix(CAMPAIGN) if path.startswith(CAMPAIGN) else "/campaigns"
    name = "wardiary" + within.format_map(call.request.path_params).replace("/", "-") + ".csv"
    plain = re.sub(r"[^\w.-]", "_", name, flags=re.ASCII)
    return f"attachment; filename=\"{plain}\"; filename*=UTF-8''{quote(name, safe='')}"
