"""What the figures were measured on."""

import os
import platform
import sqlite3
import subprocess
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path

import psutil

from tests.postgres import find_programs

LIBRARIES = ("eventsourcing", "fastapi", "pydantic", "psycopg")


def describe() -> str:
    memory = psutil.virtual_memory().total / 2**30
    programs = [f"Python {platform.python_version()}", f"SQLite {sqlite3.sqlite_version}"]
    if folder := find_programs():
        said = subprocess.check_output([folder / "pg_ctl", "--version"], text=True)
        programs.append(f"PostgreSQL {said.split()[2]}")
    programs += [f"{name} {version(name)}" for name in LIBRARIES]
    return (
        f"{_processor()}, {os.cpu_count()} cores, {memory:.0f} GiB, {platform.system()}; "
        f"load average {psutil.getloadavg()[0]:.1f} at the start.\n{', '.join(programs)}."
    )


def _processor() -> str:
    with suppress(OSError):
        for line in Path("/proc/cpuinfo").read_text().splitlines():
            if line.startswith("model name"):
                return line.partition(":")[2].strip()
    return platform.machine()
