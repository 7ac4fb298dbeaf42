"""The `wardiary` command, run in this process and in a home of its own."""

import sys
from typing import NamedTuple

import pytest

from api import cli
from api.settings import Settings


class Ran(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def refusal(self):
        assert self.code == 1
        [line] = self.err.splitlines()
        return line


@pytest.fixture
def own_home(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    for setting in Settings.model_fields:
        monkeypatch.delenv(f"WARDIARY_{setting.upper()}", raising=False)


@pytest.fixture
def run(own_home, monkeypatch, capsys):
    def run(*arguments, database=None):
        monkeypatch.setattr(sys, "argv", ["wardiary", *map(str, arguments)])
        monkeypatch.setenv("WARDIARY_DATABASE_URL", database or "")
        with pytest.raises(SystemExit) as ended:
            cli.main()
        return Ran(ended.value.code, *capsys.readouterr())

    return run
