"""Fresh databases for every test, and the rules of a run."""

import gc
import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from store.db import sqlite_pool
from tests.postgres import NotInstalled, Postgres

pytest_plugins = ["tests.table"]
pytest.register_assert_rewrite("tests.faults.load", "tests.api.web.checking")

IN_CI = os.environ.get("CI", "").lower() in ("true", "1")
FAULTS = Path(__file__).parent / "faults"
DURABLE = (FAULTS, Path(__file__).parent / "store" / "db")

settings.register_profile(
    "wardiary",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("wardiary")


@pytest.hookimpl(wrapper=True)
def pytest_collection():
    """What is imported stays for the whole run, so the garbage collector need not look at it."""
    gc.disable()
    try:
        return (yield)
    finally:
        gc.freeze()
        gc.enable()


def pytest_itemcollected(item):
    if "browser" in item.fixturenames:
        item.add_marker(pytest.mark.browser)
    if item.path.is_relative_to(FAULTS):
        item.add_marker(pytest.mark.fault)


@pytest.fixture(autouse=True)
def _no_waiting_for_the_disk(request):
    """SQLite skips fsync, as the tests' PostgreSQL does. A server in its own process does not."""
    connect = sqlite_pool._connect

    def hasty(*arguments):
        connection = connect(*arguments)
        connection.execute("PRAGMA synchronous = OFF")
        return connection

    with pytest.MonkeyPatch.context() as patch:
        if not any(map(request.path.is_relative_to, DURABLE)):
            patch.setattr(sqlite_pool, "_connect", hasty)
        yield


@pytest.fixture(scope="session")
def postgres():
    try:
        server = Postgres()
    except NotInstalled as missing:
        pytest.skip(str(missing))
    with server:
        yield server


@pytest.fixture
def sqlite_url(tmp_path):
    return f"sqlite:///{tmp_path / 'wardiary.sqlite'}"


@pytest.fixture
def postgresql_url(postgres):
    url = postgres.new_database()
    yield url
    postgres.start()  # a test of faults may have left it stopped
    postgres.drop_database(url)


@pytest.fixture(params=["sqlite", "postgresql"])
def database_url(request):
    return request.getfixturevalue(f"{request.param}_url")


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_runtest_makereport():
    return _no_skipping_in_ci((yield))


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_make_collect_report():
    return _no_skipping_in_ci((yield))


def _no_skipping_in_ci(report):
    """A green run in CI means that every test ran."""
    if IN_CI and report.skipped and not hasattr(report, "wasxfail"):
        report.outcome = "failed"
        report.longrepr = f"Nothing may be skipped in CI. {report.longrepr[-1]}"
    return report
