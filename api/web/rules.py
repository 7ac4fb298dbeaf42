"""A campaign's rules as a page shows them: their names, and the tracks that a sheet has."""

from typing import NamedTuple

from domain.model.access import Actor
from domain.model.definitions import OwnTrack
from domain.model.own_tracks import own_readings, own_tracks
from domain.model.rulebook import in_force
from domain.model.sheets import Sheet, Vehicle
from domain.model.state import State
from domain.model.tracks import is_in_use
from domain.roster.adjustments import may_adjust, tracks_of
from projections.base.rule_names import RuleNames
from projections.base.translator import Translator

AT_A_TAP = ("distracted", "vulnerable", "stunned")
_MOST_AT_A_TAP = 12


class Gauge(NamedTuple):
    """One of the table's own tracks, on one holder."""

    track: OwnTrack
    value: int
    may_lower: bool
    may_raise: bool


class PageRules(RuleNames):
    """`player` is the viewer, if they may play."""

    def __init__(self, state: State, translator: Translator, player: Actor | None) -> None:
        super().__init__(state.rulebook, translator)
        self._state, self._player = state, player

    def shows(self, track: str) -> bool:
        return is_in_use(self._state, track)

    def built_in_tracks(self, sheet: Sheet) -> list[str]:
        return [track for track in tracks_of(sheet) if self.shows(track)]

    def gauges(self, holder: str) -> list[Gauge]:
        state, player, tracks = self._state, self._player, own_tracks(self._state, holder)
        return [
            Gauge(track, value, may and value > track.min, may and value < track.max)
            for id, value in own_readings(state, holder).items()
            for track in [tracks[id]]
            for may in [bool(player and may_adjust(player, state.find(holder), track))]
        ]

    def notable(self, holder: str) -> list[Gauge]:
        """An enemy has the party's tracks too, which are shown only once they have moved."""
        sheet = self._state.find(holder)
        is_ours = not sheet or sheet.side == "allied"
        return [each for each in self.gauges(holder) if is_ours or each.value != each.track.start]

    def may_move(self, holder: str) -> bool:
        return any(each.may_lower or each.may_raise for each in self.gauges(holder))

    def conditions_at_a_tap(self, sheet: Sheet, *, own: bool = True) -> dict[str, str | None]:
        """Each with the name that the sheet has for it, if it has it. `own` adds the table's."""
        if isinstance(sheet, Vehicle):
            return {}
        book, held = self.book, {self.book.condition_id(name): name for name in sheet.conditions}
        ids = (
            *(AT_A_TAP if book.uses("combat") else ()),
            *(in_force(book.conditions) if own else ()),
        )
        return {id: held.get(id) for id in ids[:_MOST_AT_A_TAP]}

    def conditions_to_give(self) -> list[str]:
        book = self.book
        savage = (*AT_A_TAP, "shaken", "bleeding", "stable") if book.is_savage else ()
        moves = ("exhausted", "pinned", "spotted") if book.uses("moves") else ()
        return [*dict.fromkeys((*in_force(book.conditions), *savage, *moves))]
