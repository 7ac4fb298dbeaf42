"""The `wardiary` command, and the settings that it reads."""

import re
import signal
import socket
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from importlib.metadata import version
from pathlib import Path
from uuid import UUID

import httpx2
import psycopg
import pytest

from api.settings import Settings, admin_token, admin_token_file
from tests.api.test_erased_is_gone import stored
from tests.table import bearer

WARDIARY = Path(sys.executable).with_name("wardiary")

pytestmark = pytest.mark.usefixtures("own_home")


@pytest.fixture
def export(table, run, sqlite_url, tmp_path):
    table.post("/characters", name="Lucas")
    table.post("/rolls", character="lucas", trait="vigor")
    table.post("/dice/reveal")
    file = tmp_path / "siwa.jsonl"
    file.write_text(run("export", table.id, database=sqlite_url).out, encoding="utf-8")
    return file


def test_version(run):
    assert run("--version") == (0, f"wardiary {version('wardiary')}\n", "")


@pytest.mark.parametrize("call", ["fly", "export", "serve --port 70000", "serve --workers 0"])
def test_a_wrong_call_exits_2(run, call):
    assert run(*call.split()).code == 2


def test_a_campaign_is_exported_by_id_or_by_a_name_that_only_it_has(table, export, run, sqlite_url):
    assert export.read_bytes() == table.request("GET", "/export").content
    assert run("export", "SIWA", database=sqlite_url).out.encode() == export.read_bytes()
    assert table.id in run("export", "Gaza", database=sqlite_url).refusal
    assert table.another().id in run("export", "Siwa", database=sqlite_url).refusal


def test_output_gets_the_exports_own_bytes(table, run, sqlite_url, tmp_path):
    table.post("/characters", name="Иван בן־דוד")
    file, link = tmp_path / "סיווה.jsonl", tmp_path / "latest"
    link.symlink_to(file)
    for name in (file, link):
        table.post("/notes", text="One more.")
        assert run("export", "Siwa", "--output", name, database=sqlite_url) == (0, "", "")
        assert file.read_bytes() == table.request("GET", "/export").content
    assert run("export", "Siwa", "--output", "-", database=sqlite_url).out == file.read_text()


def test_an_export_that_fails_leaves_every_file_as_it_was(table, export, run, sqlite_url, tmp_path):
    def refusal(campaign, file):
        return run("export", campaign, "--output", file, database=sqlite_url).refusal

    before, database = export.read_bytes(), sqlite_url.removeprefix("sqlite:///")
    assert "Gaza" in refusal("Gaza", export)
    assert "is a database" in refusal("Siwa", database)
    assert refusal("Siwa", tmp_path) == f"wardiary: {tmp_path}: Is a directory"
    assert f"{tmp_path}/none/x: No such file" in refusal("Siwa", tmp_path / "none/x")
    for _ in range(100):  # Opening it then starts from a snapshot, past the damage.
        table.post("/notes", text="Sand.")
    with closing(sqlite3.connect(database)) as connection, connection:
        connection.execute("DELETE FROM stored_events WHERE topic LIKE 'TraitRolled%'")
    assert "#3" in refusal(table.id, export)
    assert export.read_bytes() == before
    assert not list(tmp_path.glob(".wardiary-*"))


def test_an_export_is_imported_once_and_rebuilt(table, export, run):
    assert run("import", export) == (0, f"Imported Siwa as {table.id}, with 5 entries.\n", "")
    assert "already" in run("import", export).refusal
    assert run("rebuild") == (0, f"Rebuilt Siwa ({table.id}): 5 entries.\n", "")


def test_verify_opens_no_database(table, export, run, tmp_path):
    kept = table.get("/entries/2")["hash"]
    verified = run("verify", export, "--includes", kept)
    assert verified.code == 0
    assert table.get("/entries/4")["hash"] in verified.out
    draws = table.get("/entries/3")["draws"]
    assert f"Draws checked against a revealed key: {len(draws)}\n" in verified.out
    assert not (tmp_path / "data").exists()
    assert "f" * 64 in run("verify", export, "--includes", "f" * 64).refusal


def test_verify_names_a_changed_entry_or_a_missing_file(export, run):
    export.write_bytes(export.read_bytes().replace(b"Lucas", b"Lukas"))
    assert "#2" in run("verify", export).refusal
    assert "No such file" in run("verify", export.with_name("none")).refusal


def test_verify_says_what_was_erased_and_what_a_kept_hash_still_proves(table, run, tmp_path):
    dana = table.member("player", name="Dana")
    first, second = (dana.post("/notes", text=text) for text in ("Jane", "Baker Street"))
    table.post("/entries/3/erasure")
    table.post(f"/members/{dana.member_id}/erasure", words=True)
    file = tmp_path / "siwa.jsonl"
    file.write_bytes(table.request("GET", "/export").content)
    told = run("verify", file, "--includes", second["play"]).out
    assert "Erased in #4: words in #3\nErased in #5: a member's name in #3; words in #2\n" in told
    assert "proves nothing" not in told
    told = run("verify", file, "--includes", first["hash"]).out
    assert "proves nothing up to entry #2" in told


def test_a_closed_campaign_is_deleted_and_its_files_are_scrubbed(table, run, sqlite_url):
    table.post("/notes", text="Zq1x")
    assert "Close it first" in run("delete", "Siwa", database=sqlite_url).refusal
    table.post("/closing")
    assert run("delete", "Siwa", database=sqlite_url) == (0, f"Deleted Siwa ({table.id}).\n", "")
    assert table.request("GET", "").status_code == 404
    assert b"Zq1x" not in stored(sqlite_url)


def test_an_export_can_come_down_a_pipe(table, export, monkeypatch):
    monkeypatch.delenv("WARDIARY_DATABASE_URL")
    for command in ("verify", "import"):
        piped = subprocess.run(
            [WARDIARY, command, "-"], input=export.read_bytes(), capture_output=True, check=True
        )
        assert table.id.encode() in piped.stdout


def test_a_damaged_campaign_is_listed_as_such_and_spares_the_rest(table, run, sqlite_url):
    table.post("/characters", name="Lucas")
    sound = table.another(name="Gaza")
    with closing(sqlite3.connect(sqlite_url.removeprefix("sqlite:///"))) as database, database:
        database.execute(
            "UPDATE stored_events SET state = x'7b' "
            "WHERE originator_id = ? AND topic LIKE 'CharacterEnlisted%'",
            [UUID(table.id).hex],
        )
    table.restart()

    damaged, whole = table.client.get("/api/v1/campaigns", headers=table.headers).json()["items"]
    assert (damaged["id"], whole["id"], whole["name"]) == (table.id, sound.id, "Gaza")
    assert "#2" in damaged["damaged"]
    assert run("export", "Gaza", database=sqlite_url).code == 0
    rebuilt = run("rebuild", database=sqlite_url)
    assert table.id in rebuilt.refusal
    assert sound.id in rebuilt.out


def test_a_busy_port_is_one_line(run):
    with socket.create_server(("127.0.0.1", 0)) as busy:
        assert "--port" in run("serve", "--port", busy.getsockname()[1]).refusal


def test_a_database_that_cannot_be_reached_is_one_line(run, postgres):
    url = postgres.url("absent").replace("@", ":hunter2@")
    refusal = run("serve", "--port", 0, database=url).refusal
    assert "WARDIARY_DATABASE_URL" in refusal
    assert "hunter2" not in refusal
    assert "sqlite:///" in run("rebuild", database="mysql://diary").refusal


def test_a_bad_setting_is_named(run, monkeypatch):
    monkeypatch.setenv("WARDIARY_ACCESS_LOG", "perhaps")
    assert "WARDIARY_ACCESS_LOG" in run("rebuild").refusal


def test_servers_that_start_together_make_one_private_admin_token():
    with ThreadPoolExecutor(8) as servers:
        [token] = set(servers.map(admin_token, [Settings()] * 8))
    file = admin_token_file()
    assert file.read_text() == f"{token}\n"
    assert file.stat().st_mode & 0o777 == 0o600
    assert list(file.parent.iterdir()) == [file]


@pytest.mark.parametrize(("workers", "token"), [(1, None), (2, "set-by-the-owner")])
def test_serve_with_the_demo(monkeypatch, workers, token):
    monkeypatch.setenv("WARDIARY_ADMIN_TOKEN", token or "")
    call = [WARDIARY, "serve", "--demo", "--port=0", f"--workers={workers}"]
    server = subprocess.Popen(call, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    try:
        said = ""
        for line in server.stdout:
            said += line
            if said.count("startup complete") == workers:
                break
        address = re.search(r"Wardiary is at (\S+)", said)[1]
        campaign = re.search(r"demo campaign is (\S+)", said)[1]
        admin = token or re.search(rf"{address}/sign-in#(\S+)", said)[1]
        assert (str(admin_token_file()) in said) == (token is None)

        transport = httpx2.HTTPTransport(retries=5)
        with httpx2.Client(base_url=f"{address}/api/v1/campaigns", transport=transport) as client:
            body = {"name": "Board", "role": "viewer"}
            viewer = client.post(f"/{campaign}/members", json=body, headers=bearer(admin)).json()
            patrol = client.get(f"/{campaign}/missions/patrol", params={"token": viewer["token"]})
            assert patrol.json()["verdict"] == "success"
    finally:
        server.send_signal(signal.SIGINT)
        said += server.communicate(timeout=60)[0]
    assert server.returncode == 0
    assert "/missions/{id}" in said
    for unwanted in (viewer["token"], "set-by-the-owner", "Traceback"):
        assert unwanted not in said


@pytest.mark.parametrize("setting", ["WARDIARY_DATABASE_URL", "WARDIARY_REPORTS_URL"])
def test_no_server_starts_on_a_database_that_is_not_utf8(setting, postgres, run, monkeypatch):
    with psycopg.connect(postgres.url(), autocommit=True) as connection:
        connection.execute("CREATE DATABASE western ENCODING WIN1252 TEMPLATE template0")
    monkeypatch.setenv(setting, url := postgres.url("western"))
    ran = run("serve", "--port", "0", database=url if "DATABASE" in setting else None)
    postgres.drop_database(url)
    assert '"western" is encoded in WIN1252' in ran.refusal
