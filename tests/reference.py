"""The pages of the manual that are made from the code. `python -m tests.reference` writes them."""

from pathlib import Path
from tempfile import TemporaryDirectory

import typer

from api.cli import cli
from api.followers.report_schema import TABLES
from api.http.addresses import CAMPAIGN
from api.routes.commands import COMMANDS
from tests.table import Server

FOLDER = Path(__file__).parent.parent / "docs/reference"
NOTICE = "<!-- Made from the code by `python -m tests.reference`. Do not edit it by hand. -->"
SHARED_FIELDS = {"force", "dice", "salt"}
SHARED_PARAMETERS = {"lang", "token", "at", "limit", "cursor", "format"}

ROUTES_PREFACE = f"""\
Required fields are in **bold**, and `{{n}}` is an entry's number. [The HTTP interface](api.md)
explains the roles, and the fields and parameters that many routes share, which are left out here.
The routes of the last section are at the server's root, and all others under `{CAMPAIGN}`."""

COMMANDS_PREFACE = """\
A command exits with 0 for success, 1 for a refusal or a failed check, and 2 for a wrong call. All
but `restore` and `rotate-keys` can run beside a live server. `wardiary --version` prints the
version, and `--help` explains each option."""

TABLES_PREFACE = """\
Each table of the [SQL reports](../integrate/sql.md) has the fields of the HTTP list of that name,
and `turns` has those of a mission's turns. A campaign's `head` is the entry that all its rows
reflect. `characters` and `vehicles` hold only the party, and the tables that start with `enemy_`
the rest. A later version may add columns, but drops none. The table `tracking` is Wardiary's own.

On PostgreSQL a column is `text`, `bigint`, `boolean`, `timestamptz` or `jsonb`. On SQLite it is
`TEXT`, `INTEGER` or `BOOLEAN` (1 or 0), with JSON and UTC times as text. Sentences are in
English."""


def page(title, *parts):
    return "\n\n".join([f"# {title}", NOTICE, *parts]) + "\n"


def table(headings, rows):
    lines = [f"| {' | '.join(cells)} |" for cells in (headings, *rows)]
    return "\n".join([lines[0], "|---" * len(headings) + "|", *lines[1:]])


def openapi():
    with TemporaryDirectory() as folder, Server(f"sqlite:///{folder}/empty.sqlite") as server:
        return server.client.get("/openapi.json").json()


def fields_of(operation, schemas):
    """The names in an operation's JSON body, and then those in its query."""
    content = operation.get("requestBody", {}).get("content", {})
    name = content.get("application/json", {}).get("schema", {}).get("$ref", "").split("/")[-1]
    body = schemas.get(name, {})
    required = body.get("required", [])
    optional = [n for n in body.get("properties", {}) if n not in {*required, *SHARED_FIELDS}]
    query = [p["name"] for p in operation.get("parameters", []) if p["in"] == "query"]
    names = ["(a file as the raw body)"] if content and not body else []
    names += [*(f"**{n}**" for n in required), *optional]
    return ", ".join([*names, *(f"?{n}" for n in query if n not in SHARED_PARAMETERS)])


def routes():
    document = openapi()
    roles = {CAMPAIGN + command.path: command.order.role for command in COMMANDS}
    reads, commands, others, outside = [], [], [], []
    for path, operations in sorted(document["paths"].items()):
        for method, operation in sorted(operations.items()):
            route = f"`{method.upper()} {path.removeprefix(CAMPAIGN) or '/'}`"
            fields = fields_of(operation, document["components"]["schemas"])
            row = [route, operation["summary"], fields]
            if not path.startswith(CAMPAIGN):
                outside.append(row)
            elif method == "get":
                reads.append(row)
            elif path in roles:
                commands.append([*row, roles[path]])
            else:
                others.append(row)
    headings = ["Route", "What it does", "Fields"]
    return page(
        "Routes",
        ROUTES_PREFACE,
        "## Reads",
        table(headings, reads),
        "## Commands",
        table([*headings, "Role"], commands),
        "## The GM's other routes",
        table(headings, others),
        "## Outside a campaign",
        table(headings, outside),
    )


def usage_of(parameter):
    if parameter.param_type_name == "argument":
        return parameter.name.upper()
    value = "" if parameter.is_flag else f" {parameter.metavar or parameter.default}"
    return f"[{parameter.opts[0]}{value}]"


def commands():
    rows = [
        [f"`{' '.join(['wardiary', name, *map(usage_of, command.params)])}`", command.help]
        for name, command in typer.main.get_command(cli).commands.items()
    ]
    return page("Commands", COMMANDS_PREFACE, table(["Command", "What it does"], rows))


def report_tables():
    rows = [
        [
            f"`{each.name}`",
            ", ".join(each.indexed) if each.unique else "None",
            ", ".join(each.columns),
        ]
        for each in TABLES
    ]
    return page("Report tables", TABLES_PREFACE, table(["Table", "Key", "Columns"], rows))


GENERATED = {"routes.md": routes, "commands.md": commands, "report-tables.md": report_tables}

if __name__ == "__main__":
    for file, make in GENERATED.items():
        (FOLDER / file).write_text(make(), encoding="utf-8")
