"""The report tables as an outside program reads them, and as the HTTP lists say they should be."""

import json
import sqlite3
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from functools import partial

import orjson
import psycopg
from psycopg.rows import dict_row

from api.followers.report_schema import TABLES
from store.reports.connect import beside

LISTS = ("characters", "vehicles", "units", "missions", "rolls", "changes", "awards")


@contextmanager
def querying(url):
    """Yields what gives a statement's rows. In a statement, `{}` stands for the tables' prefix."""
    if url.startswith("sqlite:"):
        with closing(sqlite3.connect(url.removeprefix("sqlite:///"))) as connection, connection:
            connection.row_factory = sqlite3.Row
            yield partial(_rows, connection, "")
    else:
        with psycopg.connect(url, row_factory=dict_row) as connection:
            yield partial(_rows, connection, "report_")


def _rows(connection, prefix, statement):
    cursor = connection.execute(statement.format(prefix))
    return list(map(dict, cursor)) if cursor.description else []


def query(url, statement):
    with querying(url) as rows_of:
        return rows_of(statement)


def reported_head(log_url, campaign):
    try:
        rows = query(beside(log_url), "SELECT campaign, head FROM {}campaigns")
    except (sqlite3.Error, psycopg.Error):  # The tables are not there yet.
        return 0
    return {row["campaign"]: row["head"] for row in rows}.get(campaign, 0)


def reported(url, campaign):
    def as_in_json(value, kind):
        if isinstance(value, datetime):
            return value.astimezone(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")
        if url.startswith("sqlite:") and value is not None:
            return {"json": json.loads, "boolean": bool}.get(kind, lambda same: same)(value)
        return value

    tables = {}
    with querying(url) as rows_of:
        for name, kinds, *_ in TABLES:
            rows = rows_of(f"SELECT * FROM {{}}{name} WHERE campaign = '{campaign}'")
            tables[name] = in_order({c: as_in_json(row[c], kinds[c]) for c in row} for row in rows)
    return tables


def listed(campaign, items):
    """`items` gives a whole list by its name, and takes a `side`."""
    lists = {"campaigns": [campaign], **{name: items(name) for name in LISTS}}
    lists |= {f"enemy_{name}": items(name, side="enemy") for name in ("characters", "vehicles")}
    lists["turns"] = [t | {"mission": m["id"]} for m in lists["missions"] for t in m["turns"]]
    own = {"campaign": campaign["id"]}
    return {name: in_order(own | row for row in rows) for name, rows in lists.items()}


def in_order(rows):
    return sorted(orjson.dumps(row, option=orjson.OPT_SORT_KEYS).decode() for row in rows)
