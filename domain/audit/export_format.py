"""Reading an export: JSON Lines, one entry to a line, chained by hashes and closed by a trailer."""

import json
import re
from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import Annotated, Any, NamedTuple, NotRequired

import orjson
from pydantic import ConfigDict, FailFast, Field, TypeAdapter, ValidationError, with_config
from typing_extensions import TypedDict

from domain.audit.drafts import draft_in
from domain.audit.erasures import Blanks
from domain.audit.place import PlaceInFile
from domain.audit.weight import roughly, weight
from domain.base.refusals import Invalid
from domain.engine.entries import (
    FORMAT,
    GENESIS,
    Header,
    StoredEvents,
    WrittenEvent,
    canonical,
    digest,
)
from domain.engine.secrets import Secret

LONGEST_LINE = 32 * 2**20  # bytes
MOST_EVENTS = 2**20 - 1  # in one entry
LONG_LINE = 2**20  # bytes, past which a line is weighed before it is parsed
# The most that a command other than a ruling records: a whole roster, or an army's casualties.
# A ruling can add to that in proportion to the log above it, which is all that it can rewrite.
_HEAVIEST, _MOST_UNRULED_EVENTS = 192 * 2**20, 20_000
_RULED_TIMES = 4

_TIME = re.compile(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d{1,6})?(Z|\+00:00)")

_EXACT = ConfigDict(strict=True, extra="forbid")


@with_config(_EXACT)
class Trailer(TypedDict):
    campaign: str
    entries: int
    format: int
    hash: str
    secrets: NotRequired[int]  # How many came with it, if the GM asked for them.
    drafts: NotRequired[int]


@with_config(_EXACT)
class KeptLine(TypedDict):
    """A secret's content. It comes just before the entry that seals it, outside the chain."""

    secret: int
    nonce: Annotated[str, Field(pattern="^[0-9a-f]{64}$")]
    content: Annotated[str, Field(min_length=1)]


@with_config(_EXACT)
class _WrittenEntry(Header):
    events: Annotated[list[WrittenEvent], FailFast()]


_TRAILER = TypeAdapter(Trailer)
_KEPT = TypeAdapter(KeptLine)
_ENTRY = TypeAdapter(_WrittenEntry)


class Written(NamedTuple):
    place: PlaceInFile
    header: Header
    events: StoredEvents
    kept: Secret | None = None  # What came with it as the content of its seal.
    is_blanked: bool = False  # It does not match its hash, and an erasure must vouch for it.


def read_export(lines: Iterable[bytes]) -> Iterator[Written]:
    """The entries, checked for their form, their order, their hashes and the trailer.

    Nothing that is given before the trailer is sure to be sound.
    """
    place, previous, campaign, closed = PlaceInFile(0, 1), GENESIS, "", False
    heaviest, most_events = _HEAVIEST, _MOST_UNRULED_EVENTS
    kept, secrets, blanks, drafts = None, 0, Blanks(), set[str]()
    for number, line in enumerate(lines, start=1):
        if len(line) <= LONGEST_LINE and (not line or line.isspace()):
            continue
        place = PlaceInFile(number, place.entry)
        if closed:
            raise _unclosed(place)
        form = _parse(line, place, heaviest)
        if "campaign" in form:
            due = Trailer(campaign=campaign, entries=place.entry - 1, format=FORMAT, hash=previous)
            if secrets or "secrets" in form:
                due["secrets"] = secrets
            if drafts or "drafts" in form:
                due["drafts"] = len(drafts)
            _check_trailer(form, due, place)
            blanks.end()
            closed = True
            if kept:
                raise place.malformed("secret")
            continue
        if "draft" in form:
            drafts.add(draft_in(form, drafts, place).draft)
            continue
        if "secret" in form and not kept:
            kept, secrets = _kept(form, place), secrets + 1
            continue
        if isinstance(form.get("events"), list) and len(form["events"]) > most_events:
            raise _too_much(place)
        written, kept = _entry(form, previous, place, kept, blanks), None
        if place.entry == 1:
            campaign = form["events"][0]["data"].get("id")
        heaviest += _RULED_TIMES * roughly(line)
        most_events += _RULED_TIMES * len(written.events)
        del form, line  # Parsed, a long line is many times its size.
        yield written
        place, previous = PlaceInFile(number, place.entry + 1), written.header["hash"]
    if not place.line:
        raise Invalid("bad-export", "The file is empty. Give a campaign's export.")
    if not closed:
        raise _unclosed(place)


def _parse(line: bytes, place: PlaceInFile, heaviest: int) -> dict[str, Any]:
    if len(line) > LONGEST_LINE:
        raise place.invalid(
            "bad-export",
            "Line {line} (entry #{entry}) is over {limit} MB long. Give a campaign's export.",
            limit=LONGEST_LINE // 2**20,
        )
    if len(line) > LONG_LINE and weight(line) > heaviest:
        raise _too_much(place)
    try:
        # orjson first sets aside twelve times the line.
        form = json.loads(line.decode()) if len(line) > LONG_LINE else orjson.loads(line)
    except (ValueError, RecursionError):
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


def _kept(form: dict[str, Any], place: PlaceInFile) -> Secret:
    _require_shape(_KEPT, form, place)
    if form["secret"] != place.entry:
        raise place.malformed("secret")
    return Secret(bytes.fromhex(form["nonce"]), form["content"])


def _entry(
    form: dict[str, Any], previous: str, place: PlaceInFile, kept: Secret | None, blanks: Blanks
) -> Written:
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
    header: Any = {field: value for field, value in form.items() if field != "events"}
    # Copied, since what orjson returns keeps the whole of its buffer, however little it wrote.
    events = [(e["type"], bytes(memoryview(canonical(e["data"])))) for e in form["events"]]
    if hash != form["hash"]:
        blanks.admit(header, events, place)
    if form["previous"] != previous:
        raise place.invalid(
            "broken-chain",
            "Line {line}: entry #{entry} does not follow from the entry before it, so one of "
            "the two has been replaced.",
        )
    if not 1 <= form["count"] == len(form["events"]) <= MOST_EVENTS:
        raise place.malformed("count")
    if not _is_time(form["time"]):
        raise place.malformed("time")
    if kept and form["kind"] != "secret":
        raise place.malformed("secret")
    blanks.follow(header, events, place)
    return Written(place, header, events, kept, hash != form["hash"])


def _is_time(text: str) -> bool:
    """Any time in UTC: a clock may have been wrong, so it says nothing of the entries' order."""
    try:
        return bool(_TIME.fullmatch(text) and datetime.fromisoformat(text))
    except ValueError:
        return False


def _check_trailer(form: dict[str, Any], expected: Trailer, place: PlaceInFile) -> None:
    _require_shape(_TRAILER, form, place)
    if not expected["entries"] or {**form, "format": FORMAT} != expected:
        raise place.invalid(
            "broken-chain",
            "Line {line} closes the export before entry #{entry}, but does not match the "
            "entries above it: the log has been cut short or changed.",
        )


def _require_shape(shape: TypeAdapter[Any], form: dict[str, Any], place: PlaceInFile) -> None:
    try:
        shape.validate_python(form)
    except ValidationError as error:
        raise place.malformed(".".join(map(str, error.errors()[0]["loc"]))) from None


def _too_much(place: PlaceInFile) -> Invalid:
    return place.invalid(
        "bad-export",
        "Line {line} (entry #{entry}) holds more than any command could record there. Export "
        "the campaign again.",
    )


def _unclosed(place: PlaceInFile) -> Invalid:
    return place.invalid(
        "broken-chain",
        "Line {line} is not the export's closing line, yet the log ends before entry #{entry}: "
        "the file has been cut off or added to.",
    )


def newer(place: PlaceInFile) -> Invalid:
    return place.invalid(
        "newer-format",
        "Line {line} (entry #{entry}) was written by a newer Wardiary. Upgrade Wardiary to "
        "read this export.",
    )
