"""From a file to past missions. What is not read is named, and what is unclear is refused."""

import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import date
from functools import partial
from typing import Any, NamedTuple

from api.importers.fields import cells
from api.importers.files import delimited, workbook
from api.importers.files.grid import Row, in_cell, in_row, letters
from api.importers.files.text import text_of
from api.importers.past import columns
from api.importers.past.awards import Award, AwardCell
from api.importers.past.days import Days, are_days_of_play
from api.importers.past.names import Party
from api.importers.past.verdicts import verdict
from api.importers.reading import Found, require_rows
from domain.base.refusals import Invalid, Listed
from domain.base.text import excerpt
from domain.model.state import State
from domain.roster.row_problems import RowProblems
from projections.base.dates import DateOrder

_DATES = ("played_on", "date_in_game")
_READ_FIRST = ("recipient", "heroes", "fallen", "awards")  # Whatever the order of the columns.


class Wishes(NamedTuple):
    today: date
    encoding: str | None = None
    skip: Collection[int] = ()
    dates: DateOrder | None = None


@dataclass(slots=True)
class PastFile:
    format: str
    days: Days
    missions: list[Found] = field(default_factory=list)  # As `POST /past-missions` takes them.
    unused: list[str] = field(default_factory=list)
    warnings: list[Invalid] = field(default_factory=list)
    problems: RowProblems = field(default_factory=RowProblems)
    encoding: str | None = None


def read(data: bytes, state: State, wishes: Wishes) -> PastFile:
    if not workbook.is_workbook(data):
        text, encoding, doubts = text_of(data, wishes.encoding)
        file = _Table("csv", delimited.rows_of(text, columns.worth), state, wishes).read()
        file.encoding, file.warnings = encoding, [*doubts, *file.warnings]
        return file
    sheets = workbook.sheets_of(data, with_dates=True)
    tables = [sheet for sheet in sheets if columns.unmistakable_header(sheet.rows)]
    tables = tables or [sheet for sheet in sheets if columns.find_header(sheet.rows)][:1]
    if len(tables) > 1 or any(sheet.hidden for sheet in tables):
        raise Invalid(
            "bad-roster",
            "Missions are on a hidden sheet, or on several: {names}. Keep only the sheet to read, "
            "in sight.",
            names=Listed(excerpt(sheet.name) for sheet in tables),
        )
    chosen = next(iter(tables or sheets), None)
    file = _Table("xlsx", chosen.rows if chosen else [], state, wishes).read()
    file.unused += [f"[{excerpt(sheet.name)}]" for sheet in sheets if sheet is not chosen]
    return file


def _no_header(rows: Sequence[Row]) -> Invalid:
    return Invalid(
        "bad-roster",
        'No header was found: the file starts with "{text}". Above the missions, put a row of '
        "headings with Mission and Heroes among them.",
        text=excerpt(", ".join(map(cells.line, rows[0].texts().values())) if rows else ""),
    )


class _Table:
    def __init__(self, format: str, rows: Sequence[Row], state: State, wishes: Wishes) -> None:
        if not (header := columns.find_header(rows)):
            raise _no_header(rows)
        require_rows(wishes.skip, rows[-1].number)
        self._header, self._state = header, state
        self._headings = {n: " ".join(text.split()) for n, text in header.texts().items()}
        self._party = party = Party(state.party.values(), state.army)
        self._awards = AwardCell(party, state.army)
        self._promotions = AwardCell(party, state.army, promoting=True)
        below = [row for row in rows if row.number > header.number and self._says_anything(row)]
        self._rows = [row for row in below if row.number not in wishes.skip]
        self._ticks: dict[int, str] = {}  # The columns that are each a hero's, with that one's id.
        # Rows that are left out count too, so that leaving one out changes no other's dates.
        self._places = self._meanings(below, wishes.today)
        if not (self._places.get("heroes") or self._ticks):
            raise _no_header(rows)
        dated = (n for name in _DATES for n in self._places.get(name, ()))
        days = Days([text for place in dated for text in _values(below, place)], wishes.dates)
        self._file = PastFile(
            format, days, unused=[_quoted(r) for r in rows if r.number < header.number]
        )

    def _says_anything(self, row: Row) -> bool:
        """A printed table repeats its header on each page."""
        is_blank = all(isinstance(cell, str) and cells.says_nothing(cell) for cell in row.cells)
        return not is_blank and row.texts() != self._header.texts()

    def _meanings(self, rows: Sequence[Row], today: date) -> dict[str, list[int]]:
        meant = {place: columns.meaning(text) for place, text in self._headings.items()}
        taken, places = set(meant.values()), dict[str, list[int]]()
        titles = self._titles(meant, rows)
        for place in meant:
            name, values = meant[place], _values(rows, place)
            if name in ("mission", "caption"):
                name = "title" if place in titles else None
            elif name == "date":
                likely = _DATES[not are_days_of_play(values, today)]
                name = next(
                    (each for each in (likely, *_DATES) if each not in {*taken, *places}), None
                )
            elif name is None and (hero := self._ticked(place, values)):
                self._ticks[place] = hero
            elif name not in _DATES and _are_numbers(values):
                name = None  # It numbers the rows, or counts the dead.
            if name in places and name not in columns.LISTS:
                raise self._twice(places[name][0], place)
            if name:
                places.setdefault(name, []).append(place)
        return places

    def _titles(self, meant: dict[int, str | None], rows: Sequence[Row]) -> list[int]:
        own = [place for place, name in meant.items() if name == "mission"]
        worded = [place for place in own if not _are_numbers(_values(rows, place))]
        return worded or [place for place, name in meant.items() if name == "caption"][:1] or own

    def _ticked(self, place: int, values: Sequence[str]) -> str | None:
        heroes = self._party.fitting(self._headings[place])
        is_ticked = values and all(text.lower() in (*cells.TICKS, "1", "†") for text in values)
        return next(iter(heroes)) if is_ticked and len(heroes) == 1 else None

    def _twice(self, first: int, second: int) -> Invalid:
        cause = Invalid(
            "bad-roster",
            "Columns {first} and {second} are for the same thing. Remove or rename one.",
            first=self._label(first),
            second=self._label(second),
        )
        return in_row(self._header.number, cause)

    def _label(self, place: int) -> str:
        return f"{letters(place)} ({excerpt(self._headings[place])})"

    def read(self) -> PastFile:
        file, width = self._file, len(self._header.cells)
        for row in self._rows:
            if len(row.texts()) == 1 and len(self._headings) > 2:  # A subheading, or a remark.
                file.unused.append(_quoted(row))
                continue
            with file.problems.at(row.number):
                if any(row.cells[width:]):
                    raise Invalid(
                        "bad-roster",
                        "It has {cells} cells, but the header has {headings}. Keep the separator "
                        "of each empty cell, and put quotation marks around a cell that holds a "
                        "separator.",
                        cells=len(row.cells),
                        headings=width,
                    )
                if mission := self._mission(row):
                    file.missions.append(Found(row.number, mission))
        file.warnings += self._party.guesses()
        read = {*self._ticks, *(place for places in self._places.values() for place in places)}
        unread = (n for n in range(width) if n not in read and _values(self._rows, n))
        file.unused += [excerpt(self._headings.get(place, letters(place))) for place in unread]
        return file

    def _mission(self, row: Row) -> dict[str, Any] | None:
        """None if any of its cells has a problem."""
        fields: dict[str, Any] = {"heroes": [], "fallen": [], "awards": [], "story": []}
        given: dict[str, list[str]] = {"recipient": [], "citation": []}
        for name in dict.fromkeys((*_READ_FIRST, *self._places)):
            for place in self._places.get(name, ()):
                with self._reading(row, place):
                    if text := _text(row, place):
                        self._enter(fields, given, name, text, row.number)
        for place, hero in self._ticks.items():
            fields["heroes"] += [hero] * bool(text := row.texts().get(place, "").strip("-"))
            fields["fallen"] += [hero] * (text == "†")
        if row.number in self._file.problems.rows:
            return None
        _cite(fields["awards"], given["citation"])
        went = (*fields["heroes"], *fields["fallen"], *(a["character"] for a in fields["awards"]))
        if not went or "title" not in fields:
            raise Invalid("bad-roster", "A mission needs a title, and at least one hero who went.")
        for sheet in (self._state.characters[id] for id in fields["fallen"]):
            if sheet.fate != "dead":
                doubt = Invalid(
                    "bad-roster",
                    "{name} is said to have fallen, but is not dead on the roster. The sheet stays "
                    "as it is.",
                    name=sheet.name,
                )
                self._doubt(row.number, doubt)
        story = "\n\n".join(fields["story"]) or None
        return fields | {"heroes": list(dict.fromkeys(went)), "story": story}

    def _doubt(self, row: int, doubt: Invalid) -> None:
        self._file.warnings.append(in_row(row, doubt))

    @contextmanager
    def _reading(self, row: Row, place: int) -> Iterator[None]:
        try:
            yield
        except Invalid as fault:
            self._file.problems.add(in_cell(row.number, self._label(place), fault))

    def _enter(
        self, fields: dict[str, Any], given: dict[str, list[str]], name: str, text: str, row: int
    ) -> None:
        match name:
            case "heroes" | "fallen":
                for id, fell in self._party.listed(text):
                    fields["heroes"].append(id)
                    fields["fallen"] += [id] * (fell or name == "fallen")
            case "recipient":
                given[name] += (each.id for each in self._party.listed(text))
            case "awards" | "promotions":
                cell = self._awards if name == "awards" else self._promotions
                fields["awards"] += cell.read(text, given["recipient"], partial(self._doubt, row))
            case "citation":
                given[name].append(text)
            case "story":
                cells.line(text)  # For its check of lost letters.
                fields[name].append(text.replace("\r\n", "\n"))
            case "verdict":
                fields[name] = verdict(text)
                if fields[name] == "aborted":
                    fields |= {name: None, "aborted": True}
                elif not fields[name]:
                    fields["story"].insert(0, text)
                    doubt = Invalid(
                        "bad-roster",
                        '"{text}" is none of the three verdicts, and is put in the story.',
                        text=excerpt(text),
                    )
                    self._doubt(row, doubt)
            case "played_on":
                fields[name], is_exact = self._file.days.played_on(text)
                if not is_exact:
                    doubt = Invalid(
                        "bad-roster",
                        '"{text}" names no day, and is read as {day}.',
                        text=excerpt(text),
                        day=fields[name],
                    )
                    self._doubt(row, doubt)
            case "date_in_game":
                fields[name] = self._file.days.in_game(cells.line(text))
            case _:
                fields[name] = cells.line(text)


def _cite(awards: list[Award], citations: list[str]) -> None:
    """Give the citations from columns of their own to the awards that have none."""
    uncited = [award for award in awards if "citation" not in award]
    if len(citations) == 1 and len(uncited) > 1:
        apart = [text.strip() for text in re.split(r"[;\r\n]+", citations[0]) if text.strip()]
        citations = apart * len(uncited) if len(apart) == 1 else apart
    if citations and len(citations) != len(uncited):
        raise Invalid(
            "bad-roster",
            "Citations: {citations}. Awards that lack one: {awards}. Write each citation in "
            "brackets after its award.",
            citations=len(citations),
            awards=len(uncited),
        )
    for award, citation in zip(uncited, citations, strict=False):
        award["citation"] = citation


def _text(row: Row, place: int) -> str:
    if isinstance(cell := row.at(place), Invalid):
        raise cell
    return "" if cells.says_nothing(cell) else cells.unguarded(cells.tidied(cell))


def _values(rows: Sequence[Row], place: int) -> list[str]:
    return [text for row in rows if not cells.says_nothing(text := str(row.at(place)))]


def _are_numbers(values: Sequence[str]) -> bool:
    return bool(values) and all(map(cells.is_number, values))


def _quoted(row: Row) -> str:
    return '"{}"'.format(excerpt(", ".join(row.texts().values())))
