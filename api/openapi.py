"""The OpenAPI document, written from the same routes that answer."""

import re
from collections.abc import Sequence
from http import HTTPStatus
from typing import Any

from pydantic import TypeAdapter
from pydantic.json_schema import JsonSchemaMode

from api.http import csv_cells, problems
from api.http.dependencies import CAMPAIGN, CSV, JSON, LONGEST_KEY, Route
from api.http.lists import item_of

Json = dict[str, Any]

_TEXT = {"type": "string"}
_IN_PATH: dict[str, Json] = {
    "campaign": {"description": "The campaign's id.", "schema": _TEXT | {"format": "uuid"}},
    "n": {"description": "An entry's number.", "schema": {"type": "integer", "minimum": 1}},
    "id": {"description": "An id, in any script.", "schema": _TEXT},
}
_HEADERS = {
    "Idempotency-Key": f"Up to {LONGEST_KEY} characters. A repeat gets the first answer.",
    "If-Match": "The ETag of any read: go ahead only if nothing has happened since.",
    "If-None-Match": "The ETag of the last answer: 304 if it still holds.",
}
_ANY_PROBLEMS = {
    401: "No valid token.",
    403: "Not this role's to do.",
    404: "Unknown in the path, or a campaign that is not the caller's.",
    409: "The rules or the state of the campaign forbid it.",
    422: "Malformed, an unknown field, or an unknown name.",
    429: "Too many wrong tokens or open streams. See Retry-After.",
    500: "What is stored cannot be read.",
    503: "The database is away. See Retry-After.",
}
_WRITE_PROBLEMS = {
    412: "Something has happened since the ETag in If-Match.",
    413: "The body is too large.",
}
_SCHEMES = {
    "bearer": {"type": "http", "scheme": "bearer", "description": "The admin's or a member's."},
    "viewer": {"type": "apiKey", "in": "query", "name": "token", "description": "A viewer's."},
}


def describe(routes: Sequence[Route], document: Json) -> Json:
    """Add the routes to what FastAPI has written of its own."""
    wanted: dict[tuple[Any, JsonSchemaMode], None] = {(problems.Problem, "serialization"): None}
    for route in routes:
        if route.body:
            wanted[route.body, "validation"] = None
        for returned in route.returns.values():
            if returned is not None and not isinstance(returned, str):
                wanted[returned, "serialization"] = None
    found, definitions = TypeAdapter.json_schemas(
        [(kind, mode, TypeAdapter(kind)) for kind, mode in wanted],
        ref_template="#/components/schemas/{model}",
    )
    schemas = {kind: schema for (kind, _), schema in found.items()}

    for route in routes:
        path = document["paths"].setdefault(route.path, {})
        path[route.method.lower()] = _operation(route, schemas)
    components = document.setdefault("components", {})
    components["schemas"] = components.get("schemas", {}) | definitions["$defs"]
    components["securitySchemes"] = _SCHEMES
    components["responses"] = {
        f"Problem{status}": {
            "description": meaning,
            "content": {problems.MEDIA_TYPE: {"schema": schemas[problems.Problem]}},
        }
        for status, meaning in (_ANY_PROBLEMS | _WRITE_PROBLEMS).items()
    }
    return document


def _operation(route: Route, schemas: dict[Any, Json]) -> Json:
    reads = route.method == "GET"
    responses = {status: _response(status, kind, schemas) for status, kind in route.returns.items()}
    if reads:
        responses[304] = {"description": "Not Modified"}
    for status in _ANY_PROBLEMS if reads else _ANY_PROBLEMS | _WRITE_PROBLEMS:
        responses[status] = {"$ref": f"#/components/responses/Problem{status}"}
    operation: Json = {
        "operationId": re.sub(r"\W+", "_", route.summary.lower().replace("'", "")),
        "summary": route.summary,
        "description": f"Needs at least the role `{route.role}`.",
        "tags": [_topic(route.path)],
        "security": [{"bearer": []}, *([{"viewer": []}] if route.role == "viewer" else [])],
        "parameters": _parameters(route),
        "responses": {str(status): responses[status] for status in sorted(responses)},
    }
    if route.body:
        operation["requestBody"] = {
            "required": any(field.is_required() for field in route.body.model_fields.values()),
            "content": {JSON: {"schema": schemas[route.body], "example": route.example}},
        }
    elif route.largest_upload:
        file = {"application/octet-stream": {"schema": _TEXT | {"format": "binary"}}}
        operation["requestBody"] = {"required": True, "content": file}
    return operation


def _response(status: int, returned: Any, schemas: dict[Any, Json]) -> Json:
    response: Json = {"description": HTTPStatus(status).phrase}
    if isinstance(returned, str):
        response["content"] = {returned: {"schema": _TEXT}}
    elif returned is not None:
        response["content"] = {JSON: {"schema": schemas[returned]}}
        if item := item_of(returned):
            heading = csv_cells.heading(csv_cells.columns_of(item)).decode("utf-8-sig")
            response["content"][CSV] = {"schema": _TEXT, "example": heading}
    return response


def _topic(path: str) -> str:
    if not path.startswith("/api/"):
        return "server"
    within = path.removeprefix(CAMPAIGN + "/")
    return "campaigns" if within == path else within.partition("/")[0]


def _parameters(route: Route) -> list[Json]:
    parameters = [
        {"name": name, "in": "path", "required": True, **_IN_PATH[name]}
        for name in re.findall(r"{(\w+)}", route.path)
    ]
    query = route.query.model_json_schema()
    for name, schema in query["properties"].items():
        # An address has no way to say null: a parameter is there or is not.
        given = schema["anyOf"][0] if "anyOf" in schema else schema
        meaning = schema.get("description", "")
        parameters.append({"name": name, "in": "query", "description": meaning, "schema": given})
        if name in query.get("required", ()):
            parameters[-1]["required"] = True
    headers = {"GET": ["If-None-Match"], "POST": ["Idempotency-Key"]}.get(route.method, [])
    if route.method != "GET" and route.path.startswith(CAMPAIGN):
        headers.append("If-Match")
    return parameters + [
        {"name": name, "in": "header", "description": _HEADERS[name], "schema": _TEXT}
        for name in headers
    ]
