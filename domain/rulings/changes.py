"""All that a ruling changes: the sheets, how missions stand, awards, and deeds that await one."""

from collections.abc import Iterable, Iterator
from typing import Any

from domain.engine.context import Table
from domain.engine.events import Event
from domain.engine.revisions import SheetChange, Version
from domain.missions.conclusions import MissionAborted, MissionConcluded
from domain.model.state import State
from domain.roster.awards import Awarded
from domain.roster.old_awards import OldAward
from domain.roster.sheet_diff import differences
from domain.rulings.cascade import Refold

OF_A_MISSION = ("mission_status", "verdict")  # The fields whose target is no sheet.

Facts = dict[tuple[str, str, int, int], Any]  # By target and field, then by entry and event.


def changes(table: Table, refold: Refold) -> tuple[SheetChange, ...]:
    """A fact that is there on one side only is None on the other."""
    before = _facts(table.state, refold.replaced.values())
    after = _facts(refold.state, refold.changed.values())
    others = (
        SheetChange(target=key[0], field=key[1], before=before.get(key), after=after.get(key))
        for key in sorted(before | after, key=lambda key: (key[2:], key))
        if before.get(key) != after.get(key)
    )
    return (*differences(table.state, refold.state), *others)


def _facts(state: State, versions: Iterable[Version]) -> Facts:
    facts: Facts = {
        (deed.character, "deed", turn, 0): {"entry": turn, "mission": deed.mission}
        for turn, deed in state.deeds.items()
    }
    facts |= {(id, "mission_status", 0, 0): "open" for id in state.missions}
    for version in versions:
        if version.stands:
            telling = version.events if version.events[0].reported else version.events[:1]
            for part, event in enumerate(telling):
                facts |= {(*key, part): fact for key, fact in _told_by(event, version.number)}
    return facts


def _told_by(lead: Event, entry: int) -> Iterator[tuple[tuple[str, str, int], Any]]:
    if isinstance(lead, MissionConcluded):
        yield (lead.mission, "verdict", 0), lead.verdict
        yield (lead.mission, "mission_status", 0), "concluded"
    elif isinstance(lead, MissionAborted):
        yield (lead.mission, "mission_status", 0), "aborted"
    elif isinstance(lead, Awarded):
        given = {"entry": entry, "medal": lead.given.medal, "rank": lead.given.rank}
        yield (lead.character, "award", entry), given
    elif isinstance(lead, OldAward):
        given = {"entry": entry, "medal": lead.medal, "rank": lead.rank}
        yield (lead.character, "award", entry), given
