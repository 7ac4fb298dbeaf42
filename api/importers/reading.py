"""What every reader of a character file gives back."""

from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from domain.base.refusals import Invalid
from domain.base.text import excerpt, normalise
from domain.model.state import State
from domain.roster.row_problems import RowProblems


class Found(NamedTuple):
    """One sheet of a file, as the body of `POST /characters` or `POST /vehicles` would give it."""

    row: int  # As a spreadsheet numbers it, or its place in a JSON file's list.
    fields: dict[str, Any]


class Numbers(NamedTuple):
    """A column that is not read, and could be a track."""

    name: str
    lowest: int


@dataclass(slots=True)
class RosterFile:
    format: str  # csv, xlsx, savaged.us or foundry
    characters: list[Found] = field(default_factory=list)
    vehicles: list[Found] = field(default_factory=list)
    unused: list[str] = field(default_factory=list)  # What has a value, and was not read.
    warnings: list[Invalid] = field(default_factory=list)  # What may not be read as meant.
    problems: RowProblems = field(default_factory=RowProblems)
    left_out: list[Found] = field(default_factory=list)  # With no more than a name and an id.
    encoding: str | None = None  # A workbook has none.
    maybe_enemies: set[int] = field(default_factory=set)  # Rows that hint at it, and do not say.
    private_notes: dict[int, str] = field(default_factory=dict)  # For the GM alone, by row.
    numbers: list[Numbers] = field(default_factory=list)

    def drop_bonds_with_those_left_out(self, state: State) -> None:
        """Drop bonds with heroes who are neither imported nor on the roster, so no row is lost."""
        gone = {normalise(text) for row in self.left_out for text in row.fields.values()}
        gone -= {normalise(text) for s in state.sheets().values() for text in (s.id, s.name)}
        gone -= {normalise(hero.fields["name"]) for hero in self.characters}
        for _, fields in self.characters:
            for other in [name for name in fields.get("bonds", ()) if normalise(name) in gone]:
                del fields["bonds"][other]
                lost = Invalid(
                    "bad-roster",
                    "{name} has no bond with {other}, whose row is left out.",
                    name=excerpt(fields["name"]),
                    other=excerpt(other),
                )
                self.warnings.append(lost)


def require_rows(skip: Collection[int], last: int) -> None:
    if stray := next((row for row in sorted(skip) if row > last), None):
        raise Invalid(
            "bad-roster",
            "Row {row} cannot be left out: the file ends at row {last}.",
            row=stray,
            last=last,
        )


def put_once(fields: dict[str, Any], key: str, value: object, written: str = "") -> None:
    """A file may repeat itself, but not contradict itself."""
    if fields.setdefault(key, value) != value:
        raise Invalid(
            "invalid",
            "{name} is given twice. Keep one of the values.",
            name=excerpt(written or key),
        )
