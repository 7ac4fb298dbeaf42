"""From rows under a header to heroes. What is not read is named, and what is unclear is refused."""

import re
from collections.abc import Sequence
from typing import Any

from api.rosters import cells
from api.rosters.columns import NAME_PARTS, Meaning, meaning, recognised
from api.rosters.grid import Row, in_cell, letters
from api.rosters.reading import Found, RosterFile
from domain.armies import Army
from domain.names import excerpt, fold, plain
from domain.refusals import Invalid
from domain.traits import trait_key

_REMARK = re.compile(
    r"(?:(?:grand |sub ?)?totals?|итого?|всего|סה(?:\"|'')?כ|סך הכו?ל)\b.*"
    r"|(?:sum|average|notes?|сумма|среднее|примечани[ея]|ממוצע|הערה|הערות)\s*(?::.*)?"
    r"|(?:#|//) .*",
    re.DOTALL,
)
_ONLY_IN_EXPORTS = {"id", "next move", "starting bennies"}
_NAMES = [part.field for part in NAME_PARTS]


class HeroTable:
    """One table of heroes, read under its header."""

    def __init__(self, format: str, header: Row, body: Sequence[Row], army: Army) -> None:
        self._roster = RosterFile(format)
        self._header, self._army = header, army
        self._headings = {n: " ".join(text.split()) for n, text in header.texts().items()}
        self._exported = set(map(fold, self._headings.values())) >= _ONLY_IN_EXPORTS
        self._remarks: list[Row] = []
        self._rows = [row for row in body if self._may_be_hero(row)]
        self._columns = self._meanings()
        self._unread = set(self._headings) - set(self._columns)

    def read(self) -> RosterFile:
        heroes = self._roster.characters
        for row in self._rows:
            self._check_length(row)
            if fields := self._hero(row):
                heroes.append(Found(row.number, fields))
            else:
                self._remarks.append(row)
        if not heroes:
            raise Invalid(
                "bad-roster",
                "There are no heroes under the header in row {row}. Add a row for each.",
                row=self._header.number,
            )
        _check_lone_names(heroes)
        self._roster.unused += [excerpt(self._headings[place]) for place in sorted(self._unread)]
        self._roster.unused += [*self._unheaded(), *map(quoted, self._remarks)]
        return self._roster

    def _may_be_hero(self, row: Row) -> bool:
        texts = row.texts()
        if list(map(fold, texts.values())) == list(map(fold, self._headings.values())) and (
            texts.keys() == self._headings.keys()
        ):
            return False  # The header again, at the top of a printed page.
        if recognised(row) > 2 or (recognised(row) == len(texts) == 2):
            raise _in_row(
                row.number,
                Invalid(
                    "bad-roster",
                    "This is a second header, unlike the first. Keep all heroes under one header.",
                ),
            )
        if all(isinstance(cell, str) and cells.says_nothing(cell) for cell in row.cells):
            return False
        named = [t for n, t in texts.items() if meaning(self._headings.get(n, "")) in NAME_PARTS]
        opening = plain(next(iter(named or texts.values()), ""))
        if not self._exported and _REMARK.fullmatch(opening):
            self._remarks.append(row)
            return False
        return True

    def _meanings(self) -> dict[int, Meaning]:
        for place, cell in enumerate(self._header.cells):
            if isinstance(cell, Invalid) and any(row.at(place) for row in self._rows):
                self._headings[place] = f"{letters(place)}{self._header.number}"
        places: dict[Meaning, int] = {}
        for place, heading in self._headings.items():
            meant = meaning(heading) or self._own_trait(place)
            if meant and places.setdefault(meant, place) != place:
                raise self._twice(places[meant], place)
        first, name = NAME_PARTS[:2]
        if first in places and name in places:
            raise self._twice(*sorted((places[first], places[name])))
        if Meaning("id") in places and Meaning("bonds") not in places:
            place = places[Meaning("id")]
            if all(text.isdecimal() for text in self._values(place)):
                del places[Meaning("id")]  # It only numbers the rows.
        return {place: meant for meant, place in places.items()}

    def _values(self, place: int) -> list[str]:
        values = (str(row.at(place)) for row in self._rows)
        return [value for value in values if not cells.says_nothing(value)]

    def _own_trait(self, place: int) -> Meaning | None:
        values = self._values(place)
        if values and all(map(cells.is_die, values)) and not self._exported:
            if isinstance(fault := self._header.at(place), Invalid):
                raise in_cell(self._header.number, letters(place), fault)
            return Meaning("traits", trait_key(self._headings[place].removeprefix("traits.")))
        return None

    def _label(self, place: int) -> str:
        return f"{letters(place)} ({excerpt(self._headings[place])})"

    def _twice(self, first: int, second: int) -> Invalid:
        cause = Invalid(
            "bad-roster",
            "Columns {first} and {second} are for the same thing. Remove or rename one.",
            first=self._label(first),
            second=self._label(second),
        )
        return _in_row(self._header.number, cause)

    def _check_length(self, row: Row) -> None:
        """In a CSV row of another length, any value may have slipped into the wrong column."""
        width = len(self._header.cells)
        short = 1 < len(row.cells) <= max(self._columns)
        if short or any(row.cells[width:]):
            cause = Invalid(
                "bad-roster",
                "It has {cells} cells, but the header has {headings}. Keep the separator of each "
                "empty cell, and put quotation marks around a cell that holds a separator.",
                cells=len(row.cells),
                headings=width,
            )
            raise _in_row(row.number, cause)

    def _hero(self, row: Row) -> dict[str, Any]:
        fields: dict[str, Any] = {}
        for place, meant in self._columns.items():
            cell = row.at(place)
            if isinstance(cell, Invalid):
                raise in_cell(row.number, self._label(place), cell)
            if cell and (self._exported or not cells.says_nothing(cell)):
                try:
                    self._enter(fields, meant, self._as_meant(cell))
                except Invalid as fault:
                    raise in_cell(row.number, self._label(place), fault) from None
        if not fields:
            return fields
        name = " ".join(fields.pop(part) for part in _NAMES if part in fields)
        if not name or (name.isdecimal() and not self._exported):  # A count, in a row of totals.
            cause = Invalid(
                "bad-roster", "It has no name. Name the hero, or delete the row if it is not one."
            )
            raise _in_row(row.number, cause)
        if "wounds" in fields and fields.get("status") in ("fit", "wounded", "incapacitated"):
            del fields["status"]  # It follows from the wounds.
            self._unread |= {n for n, meant in self._columns.items() if meant.field == "status"}
        return {"name": name, **fields}

    def _as_meant(self, text: str) -> str:
        # No-break spaces come unasked with text copied from a page; an export's are the hero's own.
        return cells.unguarded(text if self._exported else text.replace("\u00a0", " "))

    def _enter(self, fields: dict[str, Any], meant: Meaning, text: str) -> None:
        field, exported = meant.field, self._exported
        match meant:
            case ("traits", str(trait)):
                _put(fields, "traits", trait, cells.die(text))
            case ("stats", str(stat)):
                _put(fields, "stats", stat, cells.number(text, "stats"))
            case ("traits" | "attributes" | "skills", _):
                for trait, die in cells.pairs(text, exported=exported):
                    _put(fields, "traits", trait_key(trait), cells.die(die))
            case ("bonds", _):
                for other, count in cells.pairs(text, exported=exported):
                    _put(fields, "bonds", other, cells.number(count, "bonds"))
            case ("edges" | "conditions" | "injuries", _):
                fields[field] = cells.items(text, exported=exported)
            case ("medals", _):
                fields[field] = [*map(self._army.find_medal, cells.items(text, exported=exported))]
            case ("rank", _):
                fields[field] = self._army.find_rank(cells.line(text))
            case ("status", _):
                fields[field] = cells.status(text)
            case _ if field in ("id", "unit", *_NAMES):
                fields[field] = cells.line(text)
            case _:
                fields[field] = cells.number(text, field)

    def _unheaded(self) -> list[str]:
        """Each filled column that has no heading, by its first cell."""
        first: dict[int, str] = {}
        for row in self._rows:
            for place, cell in enumerate(row.cells):
                if cell and place not in self._headings and place not in first:
                    shown = excerpt(cell) if isinstance(cell, str) else "…"
                    first[place] = f"{letters(place)}{row.number}: {shown}"
        return [first[place] for place in sorted(first)]


def quoted(row: Row) -> str:
    """A row that is not read, by its first cell."""
    place, text = next(iter(row.texts().items()), (0, "…"))
    return f"{letters(place)}{row.number}: {excerpt(text)}"


def _put(fields: dict[str, Any], field: str, key: str, value: object) -> None:
    if fields.setdefault(field, {}).setdefault(key, value) != value:
        raise Invalid("invalid", "{name} is given twice. Keep one of the values.", name=key)


def _in_row(row: int | None, cause: Invalid) -> Invalid:
    return Invalid(cause.problem, "Row {row}: {cause}", row=row, cause=cause).adding(row=row)


def _check_lone_names(heroes: Sequence[Found]) -> None:
    """Among fuller rows, a lone cell is as likely a note or a subheading as a hero."""
    lone = [hero for hero in heroes if len(hero.fields) == 1]
    if lone and len(lone) < len(heroes):
        cause = Invalid(
            "bad-roster",
            '"{text}" stands alone, and may be a note. Delete the row, '
            "or fill in another of its cells if it is a hero.",
            text=excerpt(lone[0].fields["name"]),
        )
        raise _in_row(lone[0].row, cause)
