"""The one check that runs over later play after every ruling, whatever the kind of entry."""

from collections.abc import Iterable, Mapping

from typing_extensions import TypedDict

from domain.base.inputs import Corrections
from domain.engine.context import Table, decide_again
from domain.engine.definitions import RulesDefined
from domain.engine.dice import by_pool
from domain.engine.events import Event
from domain.engine.revisions import Finding, Past, Ruled, Version, current, revision_of
from domain.engine.secrets import is_secret_roll
from domain.engine.sweeps import PENDING, SavedVersion, Sweep
from domain.model.kept_tracks import EffectsKept
from domain.model.state import State
from domain.model.values import Reason
from domain.rulings.kept_tracks import LettingGo, fold_keeping, keep_in_step

NOTHING_CORRECTED = Corrections()
# A ruling undercuts every snapshot since its entry. It leaves so many new ones on its way, and
# these behind itself, or what next needs an earlier state would have to fold from as far back.
_CHECKPOINTS, _FEWEST_BETWEEN = 48, 256
_CHECKPOINTS_BEHIND = frozenset({32, 128})
_COMPARED_EVERY = 8  # entries
GONE = {"creation": "sheet_gone", "hit": "hit_gone", "deed": "no_deed"}


def struck(version: Version) -> Version:
    return version.revised(status="struck", by=PENDING, incidental=False, kept=None)


def rewritten(table: Table, version: Version, events: list[Event]) -> Version:
    """`version` with other events. `table` holds the state at its place."""
    kept = [follow for follow in version.follows if follow["how"] != "creation"]
    return version._replace(events=tuple(events), follows=kept + table.creations(events))


def finding(entry: int, reason: Reason) -> Finding:
    return Finding(entry=entry, **reason._asdict())


class _Progress(TypedDict):
    changed: dict[int, SavedVersion]
    replaced: dict[int, SavedVersion]
    falls: list[Finding]
    affected: list[Finding]
    checkpoints: dict[int, State]
    state: State
    _was: State | None
    _letting_go: LettingGo


class Refold(Sweep, progress=_Progress):
    """Folds the log again from the earliest changed entry, beside the fold as it was.

    `changed` ends up with every entry that the ruling revises: those that it began with, those
    that fall, and those worked out again. `replaced` has each of them as it was. With `keeping`,
    the tracks are kept as the table saw them all along.

    Once play has made up the change, one fold does for both. With new dice that saving is not
    made, or the time that it takes would tell how they fell before they are recorded.
    """

    def __init__(
        self, table: Table, changed: Mapping[int, Version], start: State, *, keeping: bool = False
    ) -> None:
        super().__init__(dict(changed), keeping)
        self._actor, self._past, self._keeping = table.actor, table.past, keeping
        self._has_new_dice = bool(table.key and table.key.draws)
        self.changed = dict(changed)
        self.replaced: dict[int, Version] = {}
        self.falls: list[Finding] = []
        self.affected: list[Finding] = []
        self.checkpoints: dict[int, State] = {}
        self.state = start.copy()
        # The fold as it was. None while that is `state`, as it is once play has made up the change.
        self._was: State | None = None
        self._letting_go = LettingGo()
        self._between = max((table.past.head - self.first) // _CHECKPOINTS, _FEWEST_BETWEEN)

    def take(self, past: Past, version: Version) -> None:
        self._past, number, old = past, version.number, version
        version = self.changed.get(number, old)
        if checked := version.stands and type(version.events[0]) is not Ruled:
            version = self._check(version)
        if self._was is None and version is old and not old.kept:
            old.fold(self.state)
        else:
            was = self._was = self._was or self.state.copy()
            if checked and version.stands:
                self._note_doubt(version, old, was)
            if self._keeping:
                self._fold_keeping(version, old, was)
            else:
                self._let_go(version, old).fold(self.state)
                old.fold(was)
            if not (self._has_new_dice or number % _COMPARED_EVERY) and _are_the_same(
                was, self.state
            ):
                self._was = None
        if number in self.changed:
            self.replaced[number] = old
        if (
            not (number - self.first) % self._between
            or past.head + 1 - number in _CHECKPOINTS_BEHIND
        ):
            self.checkpoints[number] = self.state.copy()

    def _table_at(self, version: Version) -> Table:
        known = by_pool(version.events[0].faces())
        return Table(self.state, version.number, self._actor, self._past, None, bytes, known=known)

    def _fold_keeping(self, version: Version, old: Version, was: State) -> None:
        if version.number in self.changed:
            kept = fold_keeping(version, self.state, old, was)
            self.changed[version.number] = version.keeping(kept)
            return
        if version.kept:
            kept = fold_keeping(version, self.state, old, was)
            if (kept and kept.doing) != version.kept.doing:
                self._keep(version, kept)
            return
        version.fold(self.state)
        old.fold(was)
        if version.stands and (kept := keep_in_step(version, self.state, was)):
            self._keep(version, kept)

    def _let_go(self, version: Version, old: Version) -> Version:
        """The entry without the effects that earlier rulings kept for it, if this one ends them."""
        if (revision := version.revision) and revision.by == PENDING and not revision.incidental:
            self._letting_go.replace(self._past, old)
        elif version.kept:
            redone = revision_of(version).source == PENDING and version.events[1:] != old.events[1:]
            if redone or self._letting_go.takes(version):
                return self._keep(version, None)
        return version

    def _keep(self, version: Version, kept: EffectsKept | None) -> Version:
        if version.number not in self.changed:
            version = version.revised(incidental=True)
        version = self.changed[version.number] = version.keeping(kept)
        return version

    def _check(self, version: Version) -> Version:
        """The entry as it stands, falls or is worked out again, after all that has changed."""
        number, lead = version.number, version.events[0]
        if reason := self._orphaned(version) or lead.obstacle(self.state):
            self.falls.append(finding(number, reason))
            version = self.changed[number] = struck(version)
            return version
        if is_secret_roll(version.events):  # It was decided on the state at its seal.
            return version
        if lead.stale(self.state):
            version = self.changed[number] = self._work_out_again(version)
        elif (events := [e.recounted(self.state) for e in version.events]) != [*version.events]:
            version = self.changed[number] = self._reworked(version, events)
        return version

    def _note_doubt(self, version: Version, old: Version, was: State) -> None:
        """What an earlier ruling already left in doubt is not this one's doing."""
        reason = None if is_secret_roll(version.events) else _doubt(version.events, self.state)
        if reason and not (old.stands and reason == _doubt(old.events, was)):
            self.affected.append(finding(version.number, reason))

    def _orphaned(self, version: Version) -> Reason | None:
        # An entry that is brought back has missed every ruling since, not only this one.
        restored = version.number in self.changed
        for follow in version.follows:
            number, how = follow["entry"], follow["how"]
            basis = self.changed.get(number)
            if basis is None and restored:
                basis = current(self._past, self._past.entry(number))
            if basis is None or how == "subject":
                continue
            if not basis.stands:
                of_rules = type(basis.events[0]) is RulesDefined
                return Reason(
                    "rule_gone" if of_rules else GONE.get(how, "basis_struck"), was=number
                )
            if follow["mark"] and follow["mark"] != basis.mark(how):
                return Reason("basis_changed", was=number)
        return None

    def _work_out_again(self, version: Version) -> Version:
        table = self._table_at(version)
        return self._reworked(version, decide_again(table, version, NOTHING_CORRECTED))

    def _reworked(self, version: Version, events: list[Event]) -> Version:
        update: dict[str, object] = {"source": PENDING}
        if version.number not in self.changed:
            update |= {"by": PENDING, "incidental": True}
        return rewritten(self._table_at(version), version.revised(**update), events)


def _are_the_same(one: State, other: State) -> bool:
    """In the order of their dictionaries too, which can decide which of a unit's Extras falls."""
    return one == other and repr(one) == repr(other)


def _doubt(events: Iterable[Event], state: State) -> Reason | None:
    for event in events:
        if reason := event.doubt(state):
            return reason
    return None
