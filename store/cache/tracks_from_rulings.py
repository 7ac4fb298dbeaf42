"""The tracks after a ruling, from what it told the GM, with no fold of the log behind it.

A ruling records all that it changed on the face of a sheet. That is enough to fold later entries'
tracks from, but it is no whole state: it must never be kept, or shown for anything else.
"""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from domain.base.refusals import Damaged
from domain.campaign import state_after
from domain.engine.definitions import RulesDefined
from domain.engine.entries import Entry
from domain.engine.events import Event
from domain.engine.revisions import Past, Ruled, RulingWeighed, SheetChange, revised
from domain.model.own_tracks import move_own, own_readings, own_tracks
from domain.model.sheets import Unit
from domain.model.state import State
from domain.model.tracks import EXTRA_STATUSES, Track
from domain.rerolls.of_damage import DamageRerolled
from domain.rerolls.of_traits import TraitRerolled
from domain.rolls.soaks import WoundsSoaked
from domain.roster.sheet_diff import OWN_TRACK
from domain.roster.units import ExtrasNamed
from store.streams.snapshots import changes_the_past

# The tracks, and the numbers that a fold sets them from.
_NUMBERS = {
    **dict.fromkeys(("wounds", "fatigue", "bennies", "starting_bennies", "readiness"), Track()),
    **dict.fromkeys(("supplies", "full_supplies", "power_points", "full_power_points"), Track()),
    "morale": Track(-3, 3),
}


class TracksFromRulings:
    """Goes on from a true state, for as long as the rulings' own word is enough."""

    def __init__(self, past: Past) -> None:
        self._past = past
        self._stirred: dict[str | None, int] = {}  # By sheet: the latest ruling on its entries.

    def after(self, state: State, entry: Entry) -> State | None:
        """None if only a fold can tell."""
        if changes_the_past(entry):
            return self._ruled(state.copy(), entry)
        if not any(map(self._reaches_behind_a_ruling, entry.events)):
            with suppress(Damaged):  # The entry needs more of the state than the tracks.
                return state_after(state, entry)
        return None

    def _reaches_behind_a_ruling(self, event: Event) -> bool:
        """A soak or a reroll works on a sheet's latest blow, of which a ruling tells nothing."""
        if type(event) is WoundsSoaked:
            basis = event.hit
        elif (type(event) is DamageRerolled and event.counts) or (
            type(event) is TraitRerolled and event.counts and event.purpose != "trait"
        ):
            basis = event.of
        else:
            return False
        return any(self._stirred.get(id, 0) > basis for id in event.touches() if id)

    def _ruled(self, state: State, entry: Entry) -> State | None:
        ruled, weighed, *_ = (*entry.events, None)
        if type(ruled) is not Ruled or type(weighed) is not RulingWeighed:
            return None
        for event in self._revised_events(entry.number, ruled):
            # The Extras' order decides who falls, and is not told. Nor is a rulebook.
            if type(event) in (ExtrasNamed, RulesDefined):
                return None
            self._stirred.update(dict.fromkeys(event.touches(), entry.number))
        return state if all(_take(state, change) for change in weighed.changes) else None

    def _revised_events(self, number: int, ruled: Ruled) -> Iterator[Event]:
        past = self._past
        for revision in ruled.revisions:
            entry = past.entry(revision.entry)
            for each in (past.docket.revision(entry.number, number - 1), revision):
                yield from revised(past.entry, entry, each).events


def _take(state: State, change: SheetChange) -> bool:
    id, field, now = change.target, change.field, change.after
    if field == "exists":
        for sheets in (state.characters, state.vehicles, state.units):
            sheets.pop(id, None)
        return not now  # A sheet that comes back is not described.
    # An import is checked for the shape of each change, and not for whether it is true.
    sheet = state.find(id)  # None also for a mission, whose verdict is no track.
    if field.startswith(OWN_TRACK):
        track = own_tracks(state, id).get(field.removeprefix(OWN_TRACK))
        if not (track and type(now) is int and own_readings(state, id)[track.id] == change.before):
            return False
        move_own(state, id, track.id, track.scale, to=now)
    if field in _NUMBERS:
        if (held := getattr(sheet, field, None)) is None:
            return False
        state.change(id, **{field: now})
        return bool(held == change.before and _fits(now, _NUMBERS[field]))
    if field == "wound_limit":  # It is the end of a track, and only its sum is told.
        return False
    if field == "status" and id in state.characters:
        state.change(id, fate=None if now in ("fit", "wounded", "incapacitated") else now)
    elif field == "wild_card" and id in state.characters:  # Only a Wild Card's bennies move.
        state.change(id, wild_card=bool(now))
    elif field == "extras":
        return isinstance(sheet, Unit) and _recount(state, sheet, now)
    elif field == "named_extras":
        if not isinstance(sheet, Unit):
            return False
        counts = {status: sheet.headcount(status) for status in EXTRA_STATUSES}
        named = {name: now[name] for name in sheet.named if name in now}
        return len(named) == len(now) and _recount(state, sheet._replace(named=named), counts)
    return True


def _recount(state: State, unit: Unit, counts: Any) -> bool:
    if counts.keys() != set(EXTRA_STATUSES):
        return False
    unnamed = {status: counts[status] - len(unit.names(status)) for status in EXTRA_STATUSES}
    state.units[unit.id] = unit._replace(unnamed=unnamed)
    return all(_fits(counts[status], Track()) for status in EXTRA_STATUSES)


def _fits(value: object, track: Track) -> bool:
    return type(value) is int and track.hold(value) == value
