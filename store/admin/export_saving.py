"""Writing an export to a file: whole, or not at all."""

import os
import shutil
from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory

from domain.base.refusals import Conflict

_SQLITE = b"SQLite format 3\0"


def save(lines: Iterable[bytes], path: Path, *, private: bool = False) -> None:
    """A file that is there is replaced only once the new one is on the disk.

    A `private` one is for its owner's eyes alone.
    """
    try:
        if path.exists() and not path.is_file():  # A pipe or a device cannot be replaced.
            with path.open("wb") as stream:
                stream.writelines(lines)
        else:
            _spare_a_database(path)
            _replace(lines, Path(os.path.realpath(path)), private=private)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error  # Not the draft's name.


def _spare_a_database(path: Path) -> None:
    if path.exists():
        with path.open("rb") as file:
            if file.read(len(_SQLITE)) == _SQLITE:
                raise Conflict(
                    "file-exists", "{path} is a database. Name another file.", path=str(path)
                )


def _replace(lines: Iterable[bytes], path: Path, *, private: bool) -> None:
    with TemporaryDirectory(prefix=".wardiary-export-", dir=path.parent) as folder:
        draft = Path(folder, "unfinished")
        with draft.open("wb") as file:
            file.writelines(lines)
            file.flush()
            os.fsync(file.fileno())
        if private:
            draft.chmod(0o600)
        elif path.exists():
            shutil.copymode(path, draft)
        draft.replace(path)
