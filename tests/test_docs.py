"""The manual is true: its examples run, and it names all that a user can meet.

A fence marked `sh` is run, and must print what the `text` fence straight after it shows. One
marked `bash` starts servers or installs things, and is only read.
"""

import ast
import json
import os
import re
import subprocess
import sys
from contextlib import contextmanager
from hashlib import sha256
from pathlib import Path

import pytest

from api.http.addresses import CAMPAIGN
from api.settings import Settings
from domain.base import refusals
from domain.engine.entries import GENESIS, canonical, digest
from domain.model.built_in_moves import MOVES
from domain.registry import EVENT_TYPES
from tests.api.route_list import ROUTES
from tests.faults.servers import Server
from tests.reference import GENERATED

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
PACKAGES = ("api", "domain", "projections", "store")
TOKEN = "the-admin-token-of-the-manual"

EXAMPLE = re.compile(r"^```sh\n(.*?)^```\n(?:```text\n(.*?)^```\n)?", re.MULTILINE | re.DOTALL)
FENCE = re.compile(r"^```.*?^```\n", re.MULTILINE | re.DOTALL)
BETWEEN = "--- the next example ---\n"


def read(page):
    return (ROOT / page).read_text(encoding="utf-8")


def section(page, heading):
    return read(page).split(f"\n## {heading}\n")[1].split("\n## ")[0]


def quoted(text):
    return set(re.findall(r"`([^`\n]+)`", text))


def first_column(text):
    return quoted(" ".join(re.findall(r"^\|([^|]*)\|", text, re.MULTILINE)))


@contextmanager
def shell_beside_a_server(folder, **settings):
    """The environment of a reader who has started `wardiary serve --demo`."""
    environment = {k: v for k, v in os.environ.items() if not k.startswith("WARDIARY_")} | {
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
        "PYTHONUTF8": "1",
        "no_proxy": "127.0.0.1",
        "TOKEN": TOKEN,
        "WARDIARY_ADMIN_TOKEN": TOKEN,
        "WARDIARY_DATABASE_URL": f"sqlite:///{folder / 'manual.sqlite'}",
        "WARDIARY_ACCESS_LOG": "false",
        **settings,
    }
    url = environment["WARDIARY_DATABASE_URL"]
    with Server(url, folder, "--demo", settings=environment) as server:
        yield environment | {"SERVER": f"http://127.0.0.1:{server.port}"}


@pytest.fixture
def shell(tmp_path_factory):
    """Each page has a new server, since a reader may begin with any of them."""
    with shell_beside_a_server(tmp_path_factory.mktemp("manual")) as environment:
        yield environment


def printed(page, environment, folder):
    """What each of a page's examples prints, when all are pasted into one shell."""
    (folder / "docs").symlink_to(ROOT / "docs")
    script = f"printf %s '{BETWEEN}'\n".join(code for code, _ in EXAMPLE.findall(read(page)))
    run = subprocess.run(
        ["bash", "-euo", "pipefail", "-c", script],
        cwd=folder,
        env=environment,
        capture_output=True,
        encoding="utf-8",
        timeout=120,
        check=False,
    )
    assert (run.returncode, run.stderr) == (0, ""), run.stdout + run.stderr
    return run.stdout.split(BETWEEN)


@pytest.mark.parametrize("page", [p for p in PAGES if "```sh" in read(p)], ids=lambda p: p.name)
def test_the_examples_print_what_the_page_says(page, shell, tmp_path):
    assert printed(page, shell, tmp_path) == [said for _, said in EXAMPLE.findall(read(page))]


@pytest.fixture
def export(table):
    table.post("/characters", id="hero", name="Иван בן־דוד", traits={"notice": "d8"})
    table.post("/rolls", character="hero", trait="notice", salt='соль\t"\\')
    table.post("/missions", id="patrol", title="Patrol", heroes=["hero"])
    table.post("/missions/patrol/deal")
    table.post("/dice/reveal")
    return [json.loads(line) for line in table.request("GET", "/export").content.splitlines()]


def sceptic(lines, folder):
    [check] = re.findall(r"```python\n(.*?)```", read("docs/reference/exports.md"), re.DOTALL)
    assert len(check.splitlines()) <= 10
    file = folder / "export.jsonl"
    file.write_bytes(b"".join(canonical(line) + b"\n" for line in lines))
    command = [sys.executable, "-I", "-S", "-c", check, file]
    return subprocess.run(command, capture_output=True, encoding="utf-8", check=False)


def rechained(lines):
    """The export as a forger would leave it, with every hash made good."""
    previous = GENESIS
    for entry in lines[:-1]:
        entry["previous"] = previous
        previous = entry["hash"] = digest(entry)
    lines[-1]["hash"] = previous
    return lines


def with_another_actor(lines):
    lines[2]["actor"] = "Nobody"
    return lines


def with_another_face(lines):
    draw = lines[2]["draws"][0]
    draw["face"] = draw["face"] % draw["sides"] + 1
    return rechained(lines)


def with_another_key(lines):
    lines[-2]["events"][0]["data"]["key"] = sha256(b"another").hexdigest()
    return rechained(lines)


def test_the_ten_line_check_passes_a_real_export(export, tmp_path):
    draws = sum(len(entry["draws"]) for entry in export[:-1])
    assert draws >= 3
    assert sceptic(export, tmp_path).stdout == f"{draws} draws are right\n"


@pytest.mark.parametrize(
    ("tamper", "complaint"),
    [
        pytest.param(with_another_actor, "broken chain", id="changed"),
        pytest.param(lambda lines: lines[:2] + lines[3:], "broken chain", id="missing"),
        pytest.param(lambda lines: lines[:-2] + lines[-1:], "broken chain", id="cut short"),
        pytest.param(with_another_face, "wrong face", id="forged face"),
        pytest.param(with_another_key, "wrong key", id="forged key"),
    ],
)
def test_the_ten_line_check_fails_a_tampered_export(export, tamper, complaint, tmp_path):
    checked = sceptic(tamper(export), tmp_path)
    assert checked.returncode == 1
    assert checked.stderr.endswith(f"{complaint}\n")


def test_every_field_of_an_export_is_documented(export):
    assert first_column(section("docs/reference/exports.md", "The fields of an entry")) == set(
        export[0]
    )


def test_every_setting_is_documented():
    settings = {f"WARDIARY_{name}".upper() for name in Settings.model_fields}
    assert first_column(section("docs/reference/settings.md", "The environment")) == settings


def test_every_variable_of_the_compose_file_is_documented():
    variables = set(re.findall(r"\$\{(\w+)", read("docker-compose.yml")))
    assert first_column(section("docs/reference/settings.md", "Docker Compose")) == variables


@pytest.mark.parametrize("file", GENERATED)
def test_a_page_that_is_made_from_the_code_is_up_to_date(file):
    assert read(f"docs/reference/{file}") == GENERATED[file](), "Run `python -m tests.reference`."


def cited(route):
    return f"{route.method} {route.path.removeprefix(CAMPAIGN) or '/'}"


def test_every_route_is_documented():
    assert first_column(read("docs/reference/routes.md")) == {*map(cited, ROUTES), "GET /healthz"}


def test_every_field_of_a_body_is_documented():
    rows = read("docs/reference/routes.md").splitlines()
    everywhere = {"force", "dice", "salt"}
    for route in (route for route in ROUTES if route.body):
        row = next(row for row in rows if cited(route) in first_column(row))
        missing = route.body.model_fields.keys() - everywhere - set(re.findall(r"\w+", row))
        assert not missing, cited(route)


def test_every_event_type_is_documented():
    assert first_column(read("docs/reference/events.md")) == set(EVENT_TYPES)


def test_every_move_and_option_is_documented():
    names = {name for move, rules in MOVES.items() for name in (move, *rules.options)}
    assert not names - quoted(section("docs/reference/rules.md", "Moves"))


def problem_types():
    """The codes that the source gives to a refusal, or to a function that makes one."""
    places = {name: 0 for name, kind in vars(refusals).items() if isinstance(kind, type)}
    places |= {"unknown": 0, "known": 0, "invalid": 0, "_require": 0, "_named": 2, "_listed": 0}
    for file in (file for package in PACKAGES for file in (ROOT / package).rglob("*.py")):
        for node in ast.walk(ast.parse(read(file))):
            if isinstance(node, ast.Call):
                place = places.get(ast.unparse(node.func).rpartition(".")[2])
                given = [] if place is None else node.args[place : place + 1]
                yield from (code.value for code in given if isinstance(code, ast.Constant))


def test_every_problem_type_is_documented():
    assert first_column(read("docs/reference/problems.md")) == set(problem_types())


def anchors(page):
    headings = re.findall(r"^#+ (.*)", FENCE.sub("", read(page)), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_no_relative_link_is_broken(page):
    for link in re.findall(r"\]\((?!\w+:)([^)\s]+)\)", FENCE.sub("", read(page))):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        assert target.exists(), link
        assert not anchor or anchor in anchors(target), link


def test_the_readme_lists_every_page():
    listed = set(re.findall(r"\((docs/[\w/-]+\.md)\)", section("README.md", "The manual")))
    assert {ROOT / path for path in listed} == set(PAGES[1:])


def test_every_page_that_the_source_names_is_there():
    folders = (*PACKAGES, "benchmarks", "tests")
    sources = [file for folder in folders for file in (ROOT / folder).rglob("*.py")]
    for file in (*sources, *PAGES, *ROOT.glob("api/locales/*.po"), ROOT / "CHANGELOG.md"):
        for path in re.findall(r"(?<![\w/])docs/[\w/-]+\.md", read(file)):
            assert (ROOT / path).exists(), f"{file} names {path}"


def test_no_page_has_the_markers_of_a_merge():
    markers = re.compile(r"^(<{7}|>{7}) ", re.MULTILINE)
    assert not [page.name for page in (*PAGES, ROOT / "CHANGELOG.md") if markers.search(read(page))]
