"""No room to write. `make stress` fills a real disk, where it may mount a small one."""

import resource
import shutil
import subprocess
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import psycopg
import pytest

from tests.faults.load import CAMPAIGNS, STRESS, Campaign, assert_refused_in_time, health
from tests.faults.servers import Server, until
from tests.postgres import Postgres


@contextmanager
def no_file_grows(server, beyond=2**16):
    [process] = server.processes()
    if not hasattr(process, "rlimit"):
        pytest.skip("Limiting the files of a running process takes Linux.")
    usual = process.rlimit(resource.RLIMIT_FSIZE)
    process.rlimit(resource.RLIMIT_FSIZE, (beyond, usual[1]))
    yield
    process.rlimit(resource.RLIMIT_FSIZE, usual)


@contextmanager
def no_row_fits(server):
    """PostgreSQL's own error for a table that cannot grow, raised where it would be."""
    with psycopg.connect(server.url, autocommit=True) as database:
        database.execute(
            "CREATE FUNCTION no_room() RETURNS trigger LANGUAGE plpgsql"
            " AS 'BEGIN RAISE disk_full; END';"
            "CREATE TRIGGER no_room BEFORE INSERT ON wardiary_events"
            " FOR EACH ROW EXECUTE FUNCTION no_room()"
        )
        yield
        database.execute("DROP FUNCTION no_room CASCADE")


def outlast(server, full_disk):
    campaign = Campaign(server)
    with campaign.under_load(server):
        campaign.await_entries(10)
        with full_disk:
            until(lambda: len(campaign.refusals) >= 20)
            assert [health(server) for _ in range(3)] == [503] * 3
            assert server.get(f"{campaign.path}/entries").status == 200
            assert server.get(f"{campaign.path}/export").status == 200
        assert health(server) == 200
        campaign.await_entries(10)
    assert_refused_in_time(campaign.refusals)
    campaign.check(server)


def test_a_database_that_cannot_grow_is_still_read_and_loses_nothing(server):
    outlast(server, (no_file_grows if server.url.startswith("sqlite") else no_row_fits)(server))


def test_an_import_that_finds_no_room_at_any_step_leaves_nothing(server, tmp_path):
    with Server(f"sqlite:///{tmp_path / 'source.sqlite'}", tmp_path) as source:
        export = source.get(f"{Campaign(source).path}/export").body
    for room in (0, len(export) // 2, len(export), 2**14):
        with no_file_grows(server, beyond=room):
            assert_refused_in_time([server.post("/api/v1/imports", export, key="import")])
        assert server.get(CAMPAIGNS).json()["items"] == []
    assert server.post("/api/v1/imports", export, key="import").status == 201


@pytest.fixture
def small_disk():
    with TemporaryDirectory(prefix="wardiary-disk-") as folder:
        mount = ["mount", "-t", "tmpfs", "-o", "size=32m,mode=1777", "tmpfs", folder]
        if subprocess.run(mount, capture_output=True, check=False).returncode:
            pytest.skip("Mounting a small disk to fill takes root, on Linux.")
        yield Path(folder)
        subprocess.run(["umount", "--lazy", folder], check=True)


@contextmanager
def filled(disk):
    with suppress(OSError):
        (disk / "ballast").write_bytes(bytes(32 * 2**20))
    yield
    (disk / "ballast").unlink()


class TestOnARealDisk:
    __test__ = STRESS

    def test_sqlite(self, small_disk, tmp_path):
        with Server(f"sqlite:///{small_disk / 'diary.sqlite'}", tmp_path) as server:
            with filled(small_disk):
                assert health(server) == 503  # Before any write has been refused.
            outlast(server, filled(small_disk))

    def test_postgresql(self, small_disk, tmp_path):
        with Postgres() as postgres, psycopg.connect(postgres.url(), autocommit=True) as admin:
            data = Path(admin.execute("SHOW data_directory").fetchone()[0])
            shutil.chown(small_disk, data.owner())
            admin.execute(f"CREATE TABLESPACE small LOCATION '{small_disk}'")
            admin.execute("CREATE DATABASE cramped TABLESPACE small")
            with Server(postgres.url("cramped"), tmp_path) as server:
                outlast(server, filled(small_disk))
