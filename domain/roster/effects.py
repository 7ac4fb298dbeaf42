"""What a rulebook's effects do. Each becomes the events that a GM's own hand would have made."""

from collections.abc import Iterable, Iterator

from domain.base.refusals import Conflict
from domain.engine.dice import Cup, Shape
from domain.engine.events import Event
from domain.engine.throws import DamageDealt
from domain.model.definitions import DamagePool, Effect, OwnTrack
from domain.model.limits import MOST_AID, require_room_for_aid
from domain.model.own_tracks import own_readings, own_tracks
from domain.model.sheets import Aid, Character, Sheet, Unit, Vehicle
from domain.model.state import State
from domain.model.tracks import TRACKS
from domain.model.values import unless_set
from domain.roster.characters import ConditionsChanged
from domain.roster.own_tracks import own_change
from domain.roster.tracks import Targeted, change_of, require_held, wound


class AidGiven(Targeted):
    giver: str
    value: int
    source: str = unless_set("")  # The name of the table's own rule.

    def evolve(self, state: State, entry: int) -> None:
        sheet = state.trooper(self.target)
        state.change(sheet.id, aid=(*sheet.aid, Aid(self.giver, self.value, self.source)))


class Consequences:
    """The events of one entry's effects. Each effect meets the state that the earlier ones leave.

    An effect that has nobody to fall on does nothing. So none refuses, and they can follow a draw.
    `own` is the id of whoever rolls, and `source` the name of the table's own rule, if it is one.
    """

    def __init__(
        self, state: State, own: str | None, target: str | None = None, source: str = ""
    ) -> None:
        self._state, self._unfolded, self._is_a_copy = state, 0, False
        self.own, self.target, self._source = own, target, source
        self.events: list[Event] = []
        self.dealt: DamageDealt | None = None
        self._set_off: set[tuple[str, str, str]] = set()

    @property
    def state(self) -> State:
        """As the events so far leave it."""
        for event in self.events[self._unfolded :]:
            if not self._is_a_copy:
                self._state, self._is_a_copy = self._state.copy(), True
            event.evolve(self._state, 0)
        self._unfolded = len(self.events)
        return self._state

    def sheet(self, whom: str) -> Sheet | None:
        state = self.state
        if whom in ("self", "target"):
            return state.find(self.own if whom == "self" else self.target)
        return _along_with(state, state.find(self.own), whom)

    def near(self) -> tuple[str, ...]:
        """Every sheet that an effect can fall on."""
        sheets = [self.sheet("self"), self.sheet("target")]
        sheets += [_along_with(self.state, s, whom) for s in sheets for whom in ("unit", "vehicle")]
        return tuple({sheet.id: None for sheet in sheets if sheet})

    def holder(self, effect: Effect) -> str | None:
        """Whose track it moves. For one that a hero lacks, that is their unit's or vehicle's."""
        state, track, sheet = self.state, effect.track or "", self.sheet(effect.on)
        if track in own_tracks(state, state.id):
            return state.id
        near = (sheet, *(_along_with(state, sheet, whom) for whom in ("unit", "vehicle")))
        having = (s for s in near if s and track in (*TRACKS[type(s)], *own_tracks(state, s.id)))
        return next((each.id for each in having), None)

    def require_payable(self, effect: Effect) -> None:
        """Refuse an effect that would take a track below its lower end."""
        if not effect.track or (by := effect.by or 0) >= 0:
            return
        state, track = self.state, effect.track
        if not (holder := self.holder(effect)):
            own = state.rulebook.tracks.get(track)
            raise Conflict(
                "cannot-pay",
                "That costs {track}, and nobody here has any. The GM can give a seat or a unit.",
                track=own.name if own else track.replace("_", " "),
            )
        sheet = state.find(holder)
        if own := own_tracks(state, holder).get(track):
            require_own(state, holder, own, -by)
        elif sheet:
            require_held(sheet, track, TRACKS[type(sheet)][track].lowest - by)

    def require_room(self, effects: Iterable[Effect]) -> None:
        for sheet in (self.sheet(effect.on) for effect in effects if effect.next_move):
            if isinstance(sheet, Character | Unit):
                require_room_for_aid(sheet)

    def apply(self, effect: Effect, *, paid: bool = False) -> None:
        """Any but damage, and the named rules of moves."""
        if effect.track:
            if holder := self.holder(effect):
                self.move(holder, effect.track, effect.by or 0, effect.to, paid=paid)
        elif isinstance(sheet := self.sheet(effect.on), Character | Unit):
            self.events += self._on_a_sheet(effect, sheet)

    def _on_a_sheet(self, effect: Effect, sheet: Character | Unit) -> Iterator[Event]:
        book = self.state.rulebook
        if effect.next_move and len(sheet.aid) < MOST_AID:
            giver = self.own if self.own in self.state.characters else ""
            yield AidGiven(
                target=sheet.id, giver=giver or "", value=effect.next_move, source=self._source
            )
        elif effect.condition:
            yield ConditionsChanged(target=sheet.id, gained=(effect.condition,))
        elif lost := [name for name in sheet.conditions if book.condition_id(name) == effect.lifts]:
            yield ConditionsChanged(target=sheet.id, lost=tuple(lost))

    def move(self, holder: str, track: str, by: int, to: int | None, *, paid: bool = False) -> None:
        """Each end of each holder's track is set off once in an entry, so effects cannot loop."""
        state = self.state
        if not (own := own_tracks(state, holder).get(track)):
            self.events.append(change_of(state.sheet(holder), track, by, to))
            return
        self.events.append(changed := own_change(state, holder, own, by, to, paid=paid))
        if changed.reached and (holder, track, changed.reached) not in self._set_off:
            self._set_off.add((holder, track, changed.reached))
            outer = self.own, self.target, self._source
            self.own, self.target, self._source = holder, None, own.name
            for effect in own.when_full if changed.reached == "full" else own.when_empty:
                self.apply(effect)
            self.own, self.target, self._source = outer

    def deal(self, cup: Cup, damage: DamagePool, whom: str) -> None:
        faces = cup.roll("damage", Shape(6, damage.dice))
        wounds = sum(face >= damage.wounding_on for (face,) in faces)
        self.dealt = DamageDealt(dice=damage.dice, wounding_on=damage.wounding_on, wounds=wounds)
        if wounds and (sheet := self.sheet(whom)):
            self.events.append(wound(sheet, wounds))


def damage_shapes(possible: Iterable[DamagePool]) -> dict[str, list[Shape]]:
    """For a cup. Real dice are counted only if their number cannot depend on another throw."""
    counts = {damage.dice for damage in possible}
    return {"damage": [Shape(6, counts.pop())]} if len(counts) == 1 else {}


def require_own(state: State, holder: str, track: OwnTrack, amount: int) -> None:
    if (held := own_readings(state, holder)[track.id]) - amount < track.min:
        sheet = state.find(holder)
        raise Conflict(
            "cannot-pay",
            "{name} has too little {own}: {held} left, {amount} needed. The GM can adjust that.",
            name=sheet.name if sheet else state.name,
            own=track.name,
            held=held - track.min,
            amount=amount,
        )


def _along_with(state: State, sheet: Sheet | None, whom: str) -> Sheet | None:
    if isinstance(sheet, Character):
        seat = state.seat_of(sheet) if whom == "vehicle" else None
        return state.find(sheet.posting if whom == "unit" else seat and seat[0])
    return sheet if whom == ("vehicle" if isinstance(sheet, Vehicle) else "unit") else None
