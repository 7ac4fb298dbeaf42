"""The report tables' columns, which come from the types of the HTTP lists' items."""

from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin

from typing_extensions import get_type_hints

from projections.club.reports import REPORTS
from store.reports.tables import Kind, ReportTable

_KINDS: dict[Any, Kind] = {str: "text", int: "integer", bool: "boolean"}


def _kind(annotation: Any) -> Kind:
    origin, parts = get_origin(annotation), get_args(annotation)
    if origin in (Union, UnionType):
        [kind] = {_kind(part) for part in parts if part is not NoneType}
        return kind
    return _KINDS.get(type(parts[0]) if origin is Literal else annotation, "json")


def _columns(item: type) -> dict[str, Kind]:
    fields = {"campaign": str} | get_type_hints(item)
    return {name: "time" if name == "time" else _kind(each) for name, each in fields.items()}


TABLES = [
    ReportTable(name, _columns(report.item), ("campaign", *report.key), report.unique)
    for name, report in REPORTS.items()
]
