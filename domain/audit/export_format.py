"""Reading an export: JSON Lines, one entry to a line, chained by hashes and closed by a trailer."""

from collections.abc import Iterable, Iterator
from datetime import datetime, timedelta
from typing import Any, NamedTuple

import orjson
from pydantic import ConfigDict, TypeAdapter, ValidationError, with_config
from typing_extensions import TypedDict

from domain.base.refusals import Invalid
from domain.engine.entries import FORMAT, GENESIS, Header, StoredEvents, canonical, digest

LONGEST_LINE = 32 * 2**20  # bytes
MOST_EVENTS = 2**20 - 1  # in one entry

_EXACT = ConfigDict(strict=True, extra="forbid")


@with_config(_EXACT)
class Trailer(TypedDict):
    campaign: str
    entries: int
    format: int
    hash: str


@with_config(_EXACT)
class _WrittenEvent(TypedDict):
    type: str
    data: dict[str, Any]


@with_config(_EXACT)
class _WrittenEntry(Header):
    events: list[_WrittenEvent]


_TRAILER = TypeAdapter(Trailer)
_ENTRY = TypeAdapter(_WrittenEntry)


class Place(NamedTuple):
    """Where in the file something is wrong. `entry` is the one that belongs on that line."""

    line: int
    entry: int

    def invalid(self, problem: str, template: str, /, **values: object) -> Invalid:
        """The place fills the sentence's `line` and `entry` gaps, and is given to programs too."""
        return Invalid(problem, template, **values, **self._asdict()).adding(**self._asdict())

    def malformed(self, field: str) -> Invalid:
        return self.invalid(
            "bad-export",
            "Line {line} (entry #{entry}) is not as Wardiary writes it: see {field}. Export "
            "the campaign again.",
            field=repr(field[:100]),
        )


class Written(NamedTuple):
    place: Place
    header: Header
    events: StoredEvents


def read_export(lines: Iterable[bytes]) -> Iterator[Written]:
    """The entries, checked for their form, their order, their hashes and the trailer."""
    place, previous, campaign, closed = Place(0, 1), GENESIS, "", False
    latest: datetime | None = None
    for number, line in enumerate(lines, start=1):
        if len(line) <= LONGEST_LINE and not line.strip():
            continue
        place = Place(number, place.entry)
        if closed:
            raise _unclosed(place)
        form = _parse(line, place)
        if "campaign" in form:
            due = Trailer(campaign=campaign, entries=place.entry - 1, format=FORMAT, hash=previous)
            _check_trailer(form, due, place)
            closed = True
            continue
        written = _entry(form, previous, place)
        time = _time(written)
        if latest and time < latest:
            raise place.malformed("time")
        if place.entry == 1:
            campaign = form["events"][0]["data"].get("id")
        yield written
        place, previous, latest = Place(number, place.entry + 1), written.header["hash"], time
    if not place.line:
        raise Invalid("bad-export", "The file is empty. Give a campaign's export.")
    if not closed:
        raise _unclosed(place)


def _parse(line: bytes, place: Place) -> dict[str, Any]:
    if len(line) > LONGEST_LINE:
        raise place.invalid(
            "bad-export",
            "Line {line} (entry #{entry}) is over {limit} MB long. Give a campaign's export.",
            limit=LONGEST_LINE // 2**20,
        )
    try:
        form = orjson.loads(line)
    except orjson.JSONDecodeError:
        form = None
    if not isinstance(form, dict):
        raise place.invalid(
            "bad-export",
            "Line {line} (entry #{entry}) is not a whole JSON object: the file is cut off, "
            "damaged or no export. Export the campaign again.",
        )
    if isinstance(form.get("format"), int) and form["format"] > FORMAT:
        raise newer(place)
    return form


def _entry(form: dict[str, Any], previous: str, place: Place) -> Written:
    _require_shape(_ENTRY, form, place)
    if form["number"] != place.entry:
        raise place.invalid(
            "broken-chain",
            "Line {line} should hold entry #{entry}, but holds #{found}: entries are missing "
            "or out of order.",
            found=form["number"],
        )
    try:
        hash = digest(form)
    except orjson.JSONEncodeError:  # Nested more deeply than any event is.
        raise place.malformed("events") from None
    if hash != form["hash"]:
        raise place.invalid(
            "broken-chain",
            "Line {line}: entry #{entry} does not match its hash, so it has been changed.",
        )
    if form["previous"] != previous:
        raise place.invalid(
            "broken-chain",
            "Line {line}: entry #{entry} does not follow from the entry before it, so one of "
            "the two has been replaced.",
        )
    if form["format"] < 1:
        raise place.malformed("format")
    if not 1 <= form["count"] == len(form["events"]) <= MOST_EVENTS:
        raise place.malformed("count")
    header: Any = {field: value for field, value in form.items() if field != "events"}
    return Written(place, header, [(e["type"], canonical(e["data"])) for e in form["events"]])


def _time(written: Written) -> datetime:
    try:
        time = datetime.fromisoformat(written.header["time"])
    except ValueError:
        raise written.place.malformed("time") from None
    if time.utcoffset() != timedelta(0):
        raise written.place.malformed("time")
    return time


def _check_trailer(form: dict[str, Any], expected: Trailer, place: Place) -> None:
    _require_shape(_TRAILER, form, place)
    if not expected["entries"] or {**form, "format": FORMAT} != expected:
        raise place.invalid(
            "broken-chain",
            "Line {line} closes the export before entry #{entry}, but does not match the "
            "entries above it: the log has been cut short or changed.",
        )


def _require_shape(shape: TypeAdapter[Any], form: dict[str, Any], place: Place) -> None:
    try:
        shape.validate_python(form)
    except ValidationError as error:
        raise place.malformed(".".join(map(str, error.errors()[0]["loc"]))) from None


def _unclosed(place: Place) -> Invalid:
    return place.invalid(
        "broken-chain",
        "Line {line} is not the export's closing line, yet the log ends before entry #{entry}: "
        "the file has been cut off or added to.",
    )


def newer(place: Place) -> Invalid:
    return place.invalid(
        "newer-format",
        "Line {line} (entry #{entry}) was written by a newer Wardiary. Upgrade Wardiary to "
        "read this export.",
    )
