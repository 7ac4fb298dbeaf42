"""Rebuilding a campaign whose GM keeps going back to its first nights."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import count
from random import Random
from typing import Any

from benchmarks import campaigns, databases
from benchmarks.bench import Bench
from benchmarks.play import Club
from benchmarks.ratios import SLOW_ROUNDS, Ratio, Timed, medians, timed
from domain.audit.verify import verify
from domain.base.refusals import Conflict
from domain.rolls.trait_rolls import TraitRolled
from domain.rulings import rulings
from projections.indexes.index import LogIndex
from store.admin.import_export import export
from store.application import Diary

FEW, MANY = 600, 6000  # entries
ENTRIES_A_RULING = 30
EARLY = 150  # Every ruling reaches one of this many entries at the start.


def growth(bench: Bench) -> Iterator[Ratio]:
    many, few = (_holding(bench, entries) for entries in (MANY, FEW))
    sizes = f"at {MANY:,} entries and {MANY // ENTRIES_A_RULING} deep rulings / at a tenth"
    for name, work in (
        ("Rebuild", _rebuild),
        ("The index after a rebuild,", _index),
        ("Verify", _verify),
    ):
        yield Ratio(f"{name} {sizes}", *medians(work(many), work(few), SLOW_ROUNDS), 12)


def _holding(bench: Bench, entries: int) -> Diary:
    url = bench.holding()
    campaigns.copy(campaigns.played(entries, _play), url)
    databases.settle(url)
    return bench.cleanup.enter_context(Diary(url))


def _rebuild(diary: Diary) -> Timed:
    return timed(lambda: diary.rebuild(*diary.campaigns()))


def _verify(diary: Diary) -> Timed:
    lines = list(export(diary.open(*diary.campaigns())))
    return timed(lambda: verify(lambda: lines))


def _index(diary: Diary) -> Timed:
    def once() -> float:
        [id] = diary.campaigns()
        diary.rebuild(id)
        return timed(lambda: diary.open(id).index(LogIndex))()

    return once


def _play(url: str, entries: int, progress: Callable[[int], None]) -> None:
    chance = Random(1916)
    with Diary(url, new_secret=lambda: chance.randbytes(32)) as diary:
        club = _Brooding(diary, chance)
        club.muster()
        for number in count():
            club.play_mission(f"mission-{number}")
            club.rest()
            head = club.brood()
            progress(head)
            if head >= entries:
                return


class _Brooding(Club):
    def brood(self) -> int:
        """Dispute and rule on early rolls until the rulings are their share, and give the head."""
        early = self._view.entries(1, EARLY)
        rolls = [entry.number for entry in early if type(entry.events[0]) is TraitRolled]
        while len(self._view.docket.rulings) < self._view.head // ENTRIES_A_RULING:
            roll = self._chance.choice(rolls)
            with suppress(Conflict):
                self.give(rulings.dispute, roll, reason="The light was failing.")
                self._rule(roll)
        return self._view.head

    def _rule(self, roll: int) -> None:
        ruling = self._chance.choice(("undo", "amend", "replay"))
        dusk = [{"value": self._chance.choice((-4, 4)), "reason": "dusk"}]
        body: dict[str, Any] = {"reason": "So it was.", "cascade": True}
        body |= {"modifiers": dusk} if ruling == "amend" else {}
        number = self.give(rulings.rule, roll, ruling=ruling, **body)
        if ruling == "undo":  # Thought better of, or there would soon be no roll left.
            self.give(rulings.rule, number, ruling="undo")
