"""The events that move the tracks of a sheet."""

from collections.abc import Iterable
from typing import ClassVar, Self

from domain.base.refusals import Conflict
from domain.engine.events import Event
from domain.engine.scores import USUAL_MOST_OF_A_HIT, Score
from domain.model.sheets import Blow, Character, ExtraStatus, Sheet, Unit, Vehicle
from domain.model.state import State
from domain.model.tracks import EXTRA_TRACKS, TRACKS, get_up, reading, track_on
from domain.model.values import Reason, unless_set


class Targeted(Event, abstract=True):
    target: str

    def touches(self) -> Iterable[str | None]:
        return (self.target,)

    def sheet(self, state: State) -> Sheet:
        return state.sheet(self.target)


class TrackChanged(Targeted, abstract=True):
    """A track moves `by` an amount, or is set `to` a value where that is the meaning."""

    track: ClassVar[str]
    by: int = 0
    to: int | None = None

    def result(self, sheet: Sheet, track: str) -> int:
        wanted = reading(sheet, track) + self.by if self.to is None else self.to
        return track_on(sheet, track).hold(wanted)

    def evolve(self, state: State, entry: int) -> None:
        state.change(self.target, **{self.track: self.result(self.sheet(state), self.track)})

    def doubt(self, state: State) -> Reason | None:
        if self.by < 0:
            sheet = self.sheet(state)
            if TRACKS[type(sheet)][self.track].spent and reading(sheet, self.track) < -self.by:
                return Reason(f"no_{self.track}", self.target)
        return None


class BenniesChanged(TrackChanged):
    track: ClassVar[str] = "bennies"

    def evolve(self, state: State, entry: int) -> None:
        if state.characters[self.target].wild_card:  # A ruling may have left them none.
            super().evolve(state, entry)


class SuppliesChanged(TrackChanged):
    track: ClassVar[str] = "supplies"


class PowerPointsChanged(TrackChanged):
    track: ClassVar[str] = "power_points"


class FatigueChanged(TrackChanged):
    track: ClassVar[str] = "fatigue"

    def at_stake(self) -> Iterable[str | None]:
        return (self.target,)

    def evolve(self, state: State, entry: int) -> None:
        super().evolve(state, entry)
        get_up(state, self.target)

    def hurts(self) -> str | None:
        return self.target


class ReadinessChanged(TrackChanged):
    track: ClassVar[str] = "readiness"


class MoraleChanged(TrackChanged):
    track: ClassVar[str] = "morale"
    rallied: bool = False

    def evolve(self, state: State, entry: int) -> None:
        unit = state.units[self.target]
        morale = self.result(unit, "morale")
        rattled = not self.rallied and (unit.rattled or morale < unit.morale)
        state.change(unit.id, morale=morale, rattled=rattled)


class WoundsChanged(TrackChanged):
    """Healing, repair or an adjustment: no hit, so nothing to soak."""

    track: ClassVar[str] = "wounds"
    roll: int | None = None  # The roll whose reroll this comes of.

    def at_stake(self) -> Iterable[str | None]:
        return (self.target,)

    def spared_by_chance(self, state: State, entry: int) -> Iterable[str]:
        return () if state.wounded(self.target).blow.at == entry else (self.target,)

    def evolve(self, state: State, entry: int) -> None:
        sheet = state.wounded(self.target)
        wounds = self.result(sheet, "wounds")
        if wounds == sheet.wounds:
            return
        blow = Blow(entry, self.roll or entry, sheet.wounds, vitals=_vitals(sheet))
        state.change(sheet.id, wounds=wounds, blow=blow)
        get_up(state, sheet.id)
        healed = wounds < sheet.wounds
        if healed and isinstance(sheet, Character) and (sheet.conditions or sheet.injuries):
            mended = tuple(i for i in sheet.injuries if not wounds and i.kind == "until_healed")
            state.change(
                sheet.id,
                conditions=sheet.with_vitals(()).conditions,
                injuries=tuple(i for i in sheet.injuries if i not in mended),
                blow=blow._replace(mended=mended),
            )

    def hurts(self) -> str | None:
        return self.target


class WoundsTaken(Targeted):
    """A hit at its full size, so that a soak works against all of it whatever came before."""

    wounds: int
    cap: int | None = None
    roll: int | None = None
    burst: int = unless_set(0)  # As in a `Blow`.
    for_shaken: bool = unless_set(False)
    most: int = unless_set(USUAL_MOST_OF_A_HIT)  # Only a record of how many the totals can count.

    def at_stake(self) -> Iterable[str | None]:
        return (self.target,)

    def evolve(self, state: State, entry: int) -> None:
        sheet, hit = state.wounded(self.target), self.roll or entry
        blow = Blow(
            entry, hit, sheet.wounds, hit, self.wounds, self.cap,
            vitals=_vitals(sheet), occasion=_occasion_of_hit(state, sheet.id, hit),
        )  # fmt: skip
        if self.burst:
            earlier = sheet.blow.hits if sheet.blow.burst == self.burst else ()
            blow = blow._replace(burst=self.burst, earlier=earlier, for_shaken=self.for_shaken)
        wounds, undone = wounds_after(sheet, blow, 0), sheet.blow.undone
        if undone and (sheet.blow.at, undone[1]) == (entry, wounds):
            # A reroll put back just what it took, which must not end anyone else's rerolls.
            blow = blow._replace(at=undone[0])
        state.change(sheet.id, wounds=wounds, blow=blow)
        unsettle(state, sheet.id)

    def recounted(self, state: State) -> Self:
        sheet = state.find(self.target)
        most = most_of_a_hit(sheet) if isinstance(sheet, Character) else self.most
        return self if most == self.most else self.model_copy(update={"most": most})

    def happenings(self) -> Iterable[str | None]:
        return ("wounded",)

    def score(self) -> Score | None:
        return Score(wounds=((self.target, self.wounds),), most=self.most)

    def hurts(self) -> str | None:
        return self.target


def most_of_a_hit(sheet: Character | Vehicle) -> int:
    """One hit counts for as many wounds as put a Wild Card down, or this one if that takes more."""
    return max(USUAL_MOST_OF_A_HIT, sheet.out_at if isinstance(sheet, Character) else 0)


def _occasion_of_hit(state: State, target: str, hit: int) -> int:
    """A hit that comes of the hero's own roll belongs where that roll does."""
    roll = state.rolls.get(target)
    return roll.occasion if roll and roll.attempt.entry == hit else state.occasion_of(target)


def _vitals(sheet: Character | Vehicle) -> tuple[str, ...]:
    return sheet.vitals if isinstance(sheet, Character) else ()


def unsettle(state: State, id: str) -> None:
    """A hero who takes a new wound is stable no longer."""
    if (hero := state.characters.get(id)) and "stable" in hero.conditions:
        state.change(id, conditions=tuple(name for name in hero.conditions if name != "stable"))


def restore_vitals(state: State, id: str) -> None:
    """Leave a hero bleeding or stable as they were before the latest blow."""
    if hero := state.characters.get(id):
        state.characters[id] = hero.with_vitals(hero.blow.vitals)


def wounds_after(sheet: Character | Vehicle, blow: Blow, soaked: int) -> int:
    wounds = blow.before + max(0, blow.size - soaked) + blow.kept
    if blow.cap is not None:
        wounds = max(blow.before, min(wounds, blow.cap))
    return track_on(sheet, "wounds").hold(wounds)


class ExtrasCounted(Targeted):
    """The number of a unit's Extras of one status changes: the unnamed come and go first."""

    status: ExtraStatus
    by: int = 0
    to: int | None = None

    def doubt(self, state: State) -> Reason | None:
        unit = state.units[self.target]
        held = unit.headcount(self.status)
        leaving = -self.by if self.to is None else held - self.to
        if leaving > held:
            return Reason("too_few_of_them", unit.id)
        named_go = leaving > unit.unnamed.get(self.status, 0)
        return Reason("names_dropped", unit.id) if named_go else None

    def evolve(self, state: State, entry: int) -> None:
        unit = state.units[self.target]
        wanted = unit.headcount(self.status) + self.by if self.to is None else self.to
        wanted = TRACKS[Unit][f"extras.{self.status}"].hold(wanted)
        names = unit.names(self.status)
        gone = set(names[wanted:])
        state.change(
            unit.id,
            unnamed={**unit.unnamed, self.status: max(0, wanted - len(names))},
            named={name: status for name, status in unit.named.items() if name not in gone},
        )


class ExtrasMoved(Targeted):
    """Those named, and `others` more of whoever is there, pass from one status to another."""

    was: ExtraStatus
    now: ExtraStatus
    others: int = 0
    names: tuple[str, ...] = ()
    # A hit keeps its full size in `others`. This only records how many were there to take it.
    fell: int | None = None

    def recounted(self, state: State) -> Self:
        if self.fell is None:
            return self
        fell = min(self.others, state.units[self.target].headcount(self.was))
        return self if fell == self.fell else self.model_copy(update={"fell": fell})

    def evolve(self, state: State, entry: int) -> None:
        unit = state.units[self.target]
        unnamed = min(self.others, unit.unnamed.get(self.was, 0))
        there = unit.names(self.was)
        moved = [name for name in there if name in self.names]
        moved += [name for name in there if name not in self.names][: self.others - unnamed]
        counts = dict(unit.unnamed)
        counts[self.was] = counts.get(self.was, 0) - unnamed
        counts[self.now] = counts.get(self.now, 0) + unnamed
        state.change(unit.id, unnamed=counts, named=unit.named | dict.fromkeys(moved, self.now))

    def typed(self) -> Iterable[str | None]:
        return self.names

    def happenings(self) -> Iterable[str | None]:
        return (self.now,)


CHANGES: dict[str, type[TrackChanged]] = {
    kind.track: kind
    for kind in (
        BenniesChanged, SuppliesChanged, PowerPointsChanged, FatigueChanged,
        ReadinessChanged, MoraleChanged, WoundsChanged,
    )
}  # fmt: skip


def change_of(sheet: Sheet, track: str, by: int, to: int | None = None) -> Event:
    if track in EXTRA_TRACKS:
        return ExtrasCounted(target=sheet.id, status=EXTRA_TRACKS[track], by=by, to=to)
    return CHANGES[track](target=sheet.id, by=by, to=to)


def spend(sheet: Sheet, track: str, amount: int = 1) -> Event:
    require_held(sheet, track, amount)
    return change_of(sheet, track, -amount)


def require_held(sheet: Sheet, track: str, amount: int, field: str | None = None) -> None:
    if track == "bennies" and amount > 0 and isinstance(sheet, Character) and not sheet.wild_card:
        raise Conflict(
            "cannot-pay",
            "{name} is no Wild Card, and so has no bennies. Change that first.",
            name=sheet.name,
        )
    if (held := reading(sheet, track)) < amount:
        raise Conflict(
            "cannot-pay",
            "{name} has too few {track}: {held} left, {amount} needed. The GM can adjust that.",
            name=sheet.name,
            track=track.replace("_", " "),
            held=held,
            amount=amount,
        ).about(field)


def wound(sheet: Sheet, wounds: int) -> Event:
    """On a unit, each wound puts one fit Extra out of the fight."""
    if isinstance(sheet, Unit):
        fell = min(wounds, sheet.headcount("fit"))
        return ExtrasMoved(target=sheet.id, was="fit", now="wounded", others=wounds, fell=fell)
    return WoundsTaken(target=sheet.id, wounds=wounds, most=most_of_a_hit(sheet))
