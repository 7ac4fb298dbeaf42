"""From rows under a header to heroes. What is not read is named, and what is unclear is refused."""

from collections.abc import Sequence
from typing import Any

from api.importers.fields import background, cells
from api.importers.files.grid import Row, in_cell, in_row, letters
from api.importers.reading import Found, RosterFile
from api.importers.spreadsheet.arms_columns import ArmsColumns
from api.importers.spreadsheet.columns import (
    LISTS,
    NAME_PARTS,
    Meaning,
    is_damage,
    is_loose,
    is_other_die,
    meaning,
    meaning_over,
    recognised,
)
from api.importers.spreadsheet.entering import NAMES, TEXTS, enter, incapacitated_at, settle_health
from api.importers.spreadsheet.own_columns import OwnColumns, numbers_under
from api.importers.spreadsheet.remarks import is_remark, may_be_remark
from domain.base.refusals import Invalid, Listed
from domain.base.text import excerpt, normalise
from domain.model.armies import Army
from domain.model.rulebook import Rulebook
from domain.model.sheets import INCAPACITATED_AT, Side
from domain.model.traits import trait_key

_ONLY_IN_EXPORTS = {"id", "next move", "starting bennies"}


class HeroTable:
    """One table of heroes, read under its header."""

    def __init__(
        self,
        format: str,
        header: Row,
        body: Sequence[Row],
        army: Army,
        side: Side | None,
        book: Rulebook,
    ) -> None:
        self._roster = RosterFile(format)
        self._header, self._army = header, army
        self._headings = {n: " ".join(text.split()) for n, text in header.texts().items()}
        self._plain_headings = {n: normalise(text) for n, text in self._headings.items()}
        self._exported = set(self._plain_headings.values()) >= _ONLY_IN_EXPORTS
        self._remarks: list[Row] = []
        self._rows = [row for row in body if self._may_be_hero(row)]
        self._own = OwnColumns(self._headings, book)
        self._columns = self._meanings()
        kinds = [n for n, meant in self._columns.items() if meant.field == "wild_card"]
        marks = {text.lower() for place in kinds for text in self._values(place)}
        self._ticked = bool(marks) and marks <= set(cells.TICKS)  # Then a blank is a no.
        read = {*self._columns, *self._own.places}
        others = {n: text for n, text in self._headings.items() if n not in read}
        self._arms = ArmsColumns(others, self._rows, self._roster, side)
        self._unread = set(others) - self._arms.places
        self._honours: set[int] = set()  # The columns in which an enemy has a rank or a medal.

    def read(self) -> RosterFile:
        self._check_upright()
        problems, found = self._roster.problems, []
        for row in self._rows:
            with problems.at(row.number):
                self._check_length(row)
                fields = self._hero(row)
                if fields:
                    self._arms.enter(row, fields)
                    found.append(Found(row.number, fields))
                elif row.number not in problems.rows:
                    self._remarks.append(row)
        if not found and not problems.found:
            raise Invalid(
                "bad-roster",
                "There are no heroes under the header in row {row}. Add a row for each.",
                row=self._header.number,
            )
        self._check_lone_names(found)
        self._warn_of_honours()
        self._roster.characters = [hero for hero in found if hero.row not in problems.rows]
        filled = [*filter(self._values, sorted(self._unread))]
        for place in () if self._exported else filled:
            numbers = numbers_under(self._headings[place], self._values(place), self._rows)
            self._roster.numbers += [numbers] if numbers else []
        self._roster.unused += self._own.unknown
        self._roster.unused += [excerpt(self._headings[place]) for place in filled]
        self._roster.unused += [*self._arms.unread, *self._unheaded(), *map(quoted, self._remarks)]
        return self._roster

    def identified(self, row: Row) -> Found:
        """A row that is not read, by what other rows could call it."""
        texts = {meant.field: row.texts().get(n, "") for n, meant in self._columns.items()}
        name = " ".join(filter(None, map(texts.get, NAMES)))
        return Found(row.number, {"name": name, "id": texts.get("id", "")})

    def _may_be_hero(self, row: Row) -> bool:
        texts = row.texts()
        if {n: normalise(text) for n, text in texts.items()} == self._plain_headings:
            return False  # The header again, at the top of a printed page.
        if recognised(row) > 2 or (recognised(row) == len(texts) == 2):
            cause = Invalid(
                "bad-roster",
                "This is a second header, unlike the first. Keep all heroes under one header.",
            )
            raise in_row(row.number, cause)
        if all(isinstance(cell, str) and cells.says_nothing(cell) for cell in row.cells):
            return False
        named = [t for n, t in texts.items() if meaning(self._headings.get(n, "")) in NAME_PARTS]
        banner = any(self._is_banner(span, alone=len(texts) == 1) for span in row.merged)
        if banner or (not self._exported and is_remark(next(iter(named or texts.values()), ""))):
            self._remarks.append(row)
            return False
        return True

    def _is_banner(self, span: range, *, alone: bool) -> bool:
        """A cell merged over other columns: the name's among them, or with nothing beside it."""
        names = [meaning(text) in NAME_PARTS for n, text in self._headings.items() if n in span]
        return len(names) > 1 and not all(names) and (alone or any(names))

    def _meanings(self) -> dict[int, Meaning]:
        for place, cell in enumerate(self._header.cells):
            if isinstance(cell, Invalid) and any(row.at(place) for row in self._rows):
                self._headings[place] = f"{letters(place)}{self._header.number}"
        places: dict[Meaning, int] = {}
        for place, heading in sorted(self._headings.items(), key=lambda each: is_loose(each[1])):
            if place in self._own.places:
                continue
            values = self._values(place)
            numbers = bool(values) and not self._exported and all(map(cells.is_number, values))
            meant = meaning_over(heading, values)
            if meant and meant.field in background.FIELDS:
                figures = numbers or self._own_trait(place)  # Such as the worth of the gear.
                meant = None if figures else meant._replace(key=letters(place))
            meant = meant or self._own_trait(place)
            if meant and is_loose(heading) and (meant in places or not self._fits(meant, values)):
                continue
            if meant and is_damage(heading):
                self._warn_of_damage(place)
            if numbers and meant and meant.field in LISTS:
                self._warn_of_counts(place)
                continue
            if meant == Meaning("rank") and self._holds_experience(place):
                continue
            if meant and places.setdefault(meant, place) != place:
                raise self._twice(places[meant], place)
        first, name = NAME_PARTS[:2]
        if first in places and name in places:
            raise self._twice(*sorted((places[first], places[name])))
        if Meaning("id") in places and Meaning("bonds") not in places:
            place = places[Meaning("id")]
            if all(text.isdecimal() for text in self._values(place)):
                del places[Meaning("id")]  # It only numbers the rows.
        return dict(sorted((place, meant) for meant, place in places.items()))

    def _fits(self, meant: Meaning, values: list[str]) -> bool:
        try:
            for text in values:
                enter({}, meant, text, self._army, exported=self._exported)
        except Invalid:
            return False
        return True

    def _warn_of_damage(self, place: int) -> None:
        doubt = Invalid(
            "bad-roster",
            "Column {column} is read as the weapon's number of damage dice. If it is not, "
            "rename it.",
            column=self._label(place),
        )
        self._roster.warnings.append(doubt)

    def _warn_of_counts(self, place: int) -> None:
        counts = Invalid(
            "bad-roster",
            "Column {column} holds numbers where names are due, and is not read. If they are "
            "wounds, head it Wounds.",
            column=self._label(place),
        )
        self._roster.warnings.append(counts)

    def _warn_of_honours(self) -> None:
        if self._honours:
            lost = Invalid(
                "bad-roster",
                "An enemy holds no rank or medal in the party's army, so these columns are not "
                "read for one: {columns}.",
                columns=Listed(map(self._label, sorted(self._honours))),
            )
            self._roster.warnings.append(lost)

    def _values(self, place: int) -> list[str]:
        values = (str(row.at(place)) for row in self._rows)
        return [value for value in values if not cells.says_nothing(value)]

    def _holds_experience(self, place: int) -> bool:
        values = self._values(place)
        return bool(values) and all(cells.is_experience(text, self._army) for text in values)

    def _own_trait(self, place: int) -> Meaning | None:
        if self._exported or is_other_die(self._headings[place]):
            return None
        values = self._values(place)
        if values and all(map(cells.is_die, values)):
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
        return in_row(self._header.number, cause)

    def _check_upright(self) -> None:
        """With a column for each hero, the names of the fields would pass for heroes."""
        if recognised(self._header) == 1 and len(self._headings) > 1:
            labels = self._values(min(self._headings))
            if sum(meaning(label) is not None for label in labels) >= max(2, len(labels) / 3):
                cause = Invalid(
                    "bad-roster",
                    "The headings run down the side. Turn the table, so that each hero has a row.",
                )
                raise in_row(self._header.number, cause)

    def _check_lone_names(self, heroes: Sequence[Found]) -> None:
        """Among fuller rows, a lone cell is a hero only if it reads like their names."""
        lone = {row.number for row in self._rows if len(row.texts()) == 1}
        names = [hero.fields["name"] for hero in heroes if hero.row not in lone]
        # A few are enough to compare with, and the longest are the most telling.
        names = sorted(names, key=len)[-20:]
        for row, fields in heroes if names else ():
            if row not in lone:
                continue
            text = excerpt(fields["name"])
            if may_be_remark(fields["name"], names):
                cause = Invalid(
                    "bad-roster",
                    '"{text}" stands alone, and may be a note. Delete the row, '
                    "or fill in another of its cells if it is a hero.",
                    text=text,
                )
                self._roster.problems.add(in_row(row, cause))
            else:
                doubt = Invalid(
                    "bad-roster",
                    '"{text}" stands alone, and is read as a hero. If it is a heading, leave the '
                    "row out.",
                    text=text,
                )
                self._roster.warnings.append(in_row(row, doubt))

    def _check_length(self, row: Row) -> None:
        """A CSV row may stop early, unless its last value could be meant for a later column."""
        width = len(self._header.cells)
        filled = (meant for n, meant in self._columns.items() if row.at(n))
        given = [_sort_of(meant) for meant in filled if meant not in NAME_PARTS]
        given = [sort for sort in given if sort not in background.FIELDS]
        missing = {_sort_of(meant) for n, meant in self._columns.items() if n >= len(row.cells)}
        short = bool(missing) if self._exported else not missing.isdisjoint(given[-1:])
        if short or any(row.cells[width:]):
            raise Invalid(
                "bad-roster",
                "It has {cells} cells, but the header has {headings}. Keep the separator of each "
                "empty cell, and put quotation marks around a cell that holds a separator.",
                cells=len(row.cells),
                headings=width,
            )

    def _hero(self, row: Row) -> dict[str, Any]:
        """A row's hero: empty if the row says nothing, or if any of its cells has a problem."""
        fields: dict[str, Any] = {}
        enemy = self._arms.side(row) == "enemy"
        for place, meant in self._columns.items():
            cell = row.at(place)
            if enemy and meant.field in ("rank", "medals"):
                self._honours.update(() if cells.says_nothing(str(cell)) else (place,))
            elif isinstance(cell, Invalid):
                self._note_fault(row, place, cell)
            elif cell and (self._exported or not cells.is_blank(cell, meant.field)):
                try:
                    text = self._as_meant(cell)
                    enter(fields, meant, text, self._army, exported=self._exported)
                except Invalid as fault:
                    self._note_fault(row, place, fault)
        for place in self._own.places:
            try:
                if isinstance(cell := row.at(place), Invalid):
                    raise cell
                if not cells.says_nothing(cell):
                    self._own.enter(place, self._as_meant(cell), fields, exported=self._exported)
            except Invalid as fault:
                self._roster.problems.add(in_cell(row.number, self._label(place), fault))
        self._check_wounds(row, fields)
        if fields.keys() <= set(background.FIELDS) or row.number in self._roster.problems.rows:
            return {}
        name = " ".join(fields.pop(part) for part in NAMES if part in fields)
        if not name or (name.isdecimal() and not self._exported):  # A count, in a row of totals.
            raise Invalid(
                "bad-roster", "It has no name. Name the hero, or delete the row if it is not one."
            )
        if self._ticked:
            fields.setdefault("wild_card", False)
        if doubt := settle_health(fields):
            self._roster.warnings.append(in_row(row.number, doubt))
        return {"name": name, **fields}

    def _check_wounds(self, row: Row, fields: dict[str, Any]) -> None:
        """How many wounds fit depends on other cells of the row."""
        most = max(INCAPACITATED_AT, incapacitated_at(fields))
        for place, meant in self._columns.items():
            if meant.field == "wounds" and fields.get("wounds", 0) > most:
                self._note_fault(row, place, cells.no_fit(str(row.at(place)), 0, most))

    def _note_fault(self, row: Row, place: int, fault: Invalid) -> None:
        if self._columns[place].field in background.FIELDS:
            doubt = Invalid("bad-roster", "The cell is not read. {cause}", cause=fault)
            self._roster.warnings.append(in_cell(row.number, self._label(place), doubt))
        else:
            self._roster.problems.add(in_cell(row.number, self._label(place), fault))

    def _as_meant(self, text: str) -> str:
        return cells.unguarded(text if self._exported else cells.tidied(text))

    def _unheaded(self) -> list[str]:
        """Each filled column that has no heading, by its first cell."""
        first: dict[int, str] = {}
        for row in self._rows:
            for place, cell in enumerate(row.cells):
                filled = not cells.says_nothing(str(cell))
                if filled and place not in self._headings and place not in first:
                    shown = excerpt(cell) if isinstance(cell, str) else "…"
                    first[place] = f"{letters(place)}{row.number}: {shown}"
        return [first[place] for place in sorted(first)]


def quoted(row: Row) -> str:
    """A row that is not read, by its first cell."""
    place, text = next(iter(row.texts().items()), (0, "…"))
    return f"{letters(place)}{row.number}: {excerpt(text)}"


def _sort_of(meant: Meaning) -> str:
    """Columns of one sort would each take the other's value without complaint."""
    apart = ("traits", "rank", "status", "bonds", "skills", "attributes", "biography", *LISTS)
    if meant.field in apart:
        return meant.field
    return "text" if meant.field in TEXTS else "number"
