"""What befell one hero: wounds, postings and fate, from folding their own entries alone.

The campaign's state before an entry would tell the same, at the cost of everyone else's entries.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple

from domain.combat.damage import DamageThrown
from domain.combat.recovery import BleedingOut
from domain.engine.events import Event
from domain.engine.revisions import Version, own
from domain.engine.scores import USUAL_MOST_OF_A_HIT
from domain.model.play import Attempt
from domain.model.sheets import Absence, Fate, Seat
from domain.model.state import State
from domain.rerolls.of_damage import DamageRerolled
from domain.rerolls.of_traits import TraitRerolled
from domain.rolls.incapacitation import StayingDown
from domain.rolls.soaks import WoundsSoaked
from domain.rolls.trait_rolls import Stake
from domain.rolls.wounding import Wounding, take_back_blow
from domain.roster.adjustments import TrackAdjusted
from domain.roster.characters import CharacterEnlisted, InjuriesChanged, Transferred, WildCardSet
from domain.roster.fates import FateMet, ReturnedToDuty, WentAbsent
from domain.roster.hardiness import HardinessSet
from domain.roster.tracks import FatigueChanged, Targeted, WoundsChanged, WoundsTaken
from domain.roster.vehicles import VehicleAdded, VehicleChanged, VehicleDestroyed
from domain.rulings.kept_tracks import TracksKept
from projections.base.reading import Reading

Cause = Literal["hit", "adjustment", "healing", "injury"]
Turning = Literal[Fate, Absence, "returned"]

_FOLDED = {
    *(CharacterEnlisted, WoundsTaken, WoundsSoaked, WoundsChanged, InjuriesChanged),
    *(FatigueChanged, WildCardSet, Transferred, FateMet, WentAbsent, ReturnedToDuty),
    *(VehicleAdded, VehicleChanged, VehicleDestroyed, HardinessSet),
}
_DEADLY: dict[str, Stake] = {"incapacitation": StayingDown(), "bleeding": BleedingOut()}


@dataclass(slots=True)
class HarmTaken:
    entry: int
    cause: Cause
    reason: str | None
    size: int = 0
    soaked: int = 0
    injury: str | None = None
    damage: DamageThrown | None = None
    most: int = USUAL_MOST_OF_A_HIT

    @property
    def wounds(self) -> int:
        return max(0, min(self.size - self.soaked, self.most))


class Post(NamedTuple):
    sheet: str
    seat: Seat | None = None  # A unit has none.


@dataclass(slots=True)
class Spell:
    entry: int
    post: Post
    until: int | None = None


def bearing_on_the_state(r: Reading, numbers: Iterable[int]) -> Iterator[int]:
    """Those of these entries that stand, or are struck and keep their effects on the tracks."""
    for number in numbers:
        revision = r.docket.revision(number, r.head)
        if not revision or revision.status != "struck" or revision.kept:
            yield number


class Career:
    """`versions` are the entries of the hero and of `vehicles` that bear on the state, in order."""

    def __init__(self, id: str, vehicles: Iterable[str], versions: Iterable[Version]) -> None:
        self.spells: list[Spell] = []
        self.turnings: list[tuple[int, Turning]] = []
        self._id, self._sheets, self._state = id, {id, *vehicles}, State()
        self._harms: dict[int, list[HarmTaken]] = {}  # By the entry that a reroll or a soak names.
        self._held: dict[Post, Spell] = {}
        self._spared: dict[int, int | None] = {}  # By the hit whose soak spared it.
        self._fate: Fate | Absence | None = None
        for version in versions:
            version.fold(self._state, self._evolve)

    @property
    def harms(self) -> list[HarmTaken]:
        felt = (h for harms in self._harms.values() for h in harms if h.wounds or h.injury)
        return sorted(felt, key=lambda harm: harm.entry)

    def _evolve(self, events: tuple[Event, ...], state: State, number: int) -> None:
        lead = events[0]
        first = lead.rethrows() or number
        if type(lead) is TraitRerolled and lead.counts and self._id in lead.touches():
            self._take_back(lead, number)
        elif type(lead) is DamageRerolled and lead.counts and lead.target == self._id:
            self._harms.pop(lead.of, None)
            take_back_blow(state, self._id, lead.of, number)
        for event in filter(self._concerns, own(events)):
            self._harms.setdefault(first, []).extend(self._harms_in(event, lead, number))
            if type(event) is WoundsSoaked and event.target == self._id:
                self._soak(event)
            event.evolve(state, number)
        if self._id in self._state.characters:
            self._note(number)

    def _soak(self, soak: WoundsSoaked) -> None:
        """A reroll of it takes the place of all that it did."""
        amounts = {
            self._spared.get(soak.hit): 0,
            soak.spares: 1,
            soak.hit: soak.wounds + soak.spare,
        }
        self._spared[soak.hit] = soak.spares
        for hit, amount in amounts.items():
            for harm in self._harms.get(hit or 0, ()):
                harm.soaked = amount

    def _concerns(self, event: Event) -> bool:
        if type(event) not in _FOLDED:
            return type(event) is TracksKept
        return next(iter(event.touches())) in self._sheets  # Its own sheet comes first.

    def _harms_in(self, event: Event, lead: Event, number: int) -> Iterator[HarmTaken]:
        reason = lead.worded().get("reason") or None
        if type(event) is CharacterEnlisted:
            yield from (HarmTaken(number, "injury", None, injury=name) for name in event.injuries)
        elif not isinstance(event, Targeted) or event.target != self._id:
            return
        elif type(event) is InjuriesChanged and event.kind == "lasting":
            yield from (HarmTaken(number, "injury", None, injury=name) for name in event.gained)
        elif type(event) is WoundsTaken:
            damage = lead if isinstance(lead, DamageThrown) else None
            yield HarmTaken(number, "hit", reason, event.wounds, damage=damage, most=event.most)
        elif type(event) is WoundsChanged:
            hero = self._state.characters[self._id]
            cause: Cause = "adjustment" if type(lead) is TrackAdjusted else "healing"
            size = event.result(hero, "wounds") - hero.wounds
            yield HarmTaken(number, cause, reason, size, most=size)

    def _take_back(self, reroll: TraitRerolled, number: int) -> None:
        """What came of the throw that it replaces never happened."""
        if reroll.purpose == "soak":  # The new soak just takes the place of the old.
            return
        self._harms.pop(reroll.of, None)
        # The hero alone is at stake here, be they the one who rolled or the patient.
        attempt = Attempt(reroll.of, self._id, reroll.trait, 0, reroll.purpose, ())
        _DEADLY.get(reroll.purpose, Wounding()).take_back(self._state, attempt, number)
        if self._fate and not self._state.characters[self._id].fate:
            (died, _), self._fate = self.turnings.pop(), None
            posts = self._posts()
            for spell in self.spells:
                if spell.until == died and spell.post in posts:
                    spell.until, self._held[spell.post] = None, spell

    def _posts(self) -> list[Post]:
        hero = self._state.characters[self._id]
        unit, seat = hero.posting, self._state.seat_of(hero)
        return [*([Post(unit)] if unit else []), *([Post(*seat)] if seat else [])]

    def _note(self, number: int) -> None:
        if (fate := self._state.characters[self._id].fate) != self._fate:
            self._fate = fate
            self.turnings.append((number, fate or "returned"))
        posts = self._posts()
        for post in self._held.keys() - posts:
            self._held.pop(post).until = number
        for post in posts:
            if post not in self._held:
                self._held[post] = Spell(number, post)
                self.spells.append(self._held[post])
