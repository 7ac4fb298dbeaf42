"""The columns for a table's own tracks and stats, and those that could become tracks."""

from collections.abc import Mapping, Sequence
from typing import Any

from api.importers.fields import cells
from api.importers.files.grid import Row
from api.importers.reading import Numbers, put_once
from domain.base.refusals import Invalid
from domain.base.text import excerpt, normalise
from domain.model.rulebook import Rulebook, in_force, names_of
from domain.model.tracks import BUILT_IN_TRACKS

_IN_PAIRS = {"tracks": "tracks", "own stats": "stats"}  # As the roster's own CSV has them.
_LONGEST_NAME = 100


class OwnColumns:
    def __init__(self, headings: Mapping[int, str], book: Rulebook) -> None:
        self._names = {
            "tracks": names_of(book.tracks_on["character"]),
            "stats": names_of(in_force(book.stats)),
        }
        self.places: dict[int, tuple[str, str | None]] = {}  # Each with a field, and its key.
        self.unknown: dict[str, None] = {}  # Names in pairs that this campaign has no rule for.
        for place, heading in headings.items():
            for field, names in self._names.items():
                if id := names.find(heading):
                    self.places.setdefault(place, (field, id))
            if field_of_pairs := _IN_PAIRS.get(normalise(heading)):
                self.places.setdefault(place, (field_of_pairs, None))

    def enter(self, place: int, text: str, fields: dict[str, Any], *, exported: bool) -> None:
        field, id = self.places[place]
        for name, value in [(id, text)] if id else cells.pairs(text, exported=exported):
            if key := self._names[field].find(name):
                put_once(fields.setdefault(field, {}), key, _held(value, field), name)
            else:
                self.unknown[excerpt(name)] = None


def _held(text: str, field: str = "tracks") -> int:
    """`3/10` is three, out of ten."""
    return cells.number(text.partition("/")[0].strip() if cells.is_number(text) else text, field)


def numbers_under(heading: str, values: Sequence[str], rows: Sequence[Row]) -> Numbers | None:
    """If a column that is not read could be a track. One that numbers the rows cannot."""
    try:
        numbers = [*map(_held, values)]
    except Invalid:
        return None
    counts_the_rows = len(rows) > 2 and numbers == [*range(1, len(rows) + 1)]
    is_a_name = len(heading) <= _LONGEST_NAME and any(map(str.isalpha, heading))
    if counts_the_rows or not is_a_name or normalise(heading) in BUILT_IN_TRACKS:
        return None
    return Numbers(heading, min(0, *numbers))
