"""The entries that a ruling itself changes, before anything follows from that."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from domain.base.inputs import Corrections
from domain.base.refusals import Conflict
from domain.engine.context import Table, decide_again
from domain.engine.dice import OWN_INDEXES, Key, by_pool
from domain.engine.revisions import Past, Ruled, Version, revised
from domain.engine.sweeps import PENDING
from domain.model.state import State
from domain.model.values import Thrown
from domain.rulings.cascade import rewritten, struck


def undone(table: Table, version: Version) -> dict[int, Version]:
    """The entry struck and, if it is a ruling, each entry that it changed as it was before."""
    lead = version.events[0]
    restored = dict(_before(table, version.number, lead)) if isinstance(lead, Ruled) else {}
    return restored | {version.number: struck(version)}


def _before(table: Table, number: int, ruled: Ruled) -> Iterator[tuple[int, Version]]:
    """Each entry that ruling `number` changed, as it was before."""
    past, docket = table.past, table.past.docket
    for revision in ruled.revisions:
        now = docket.revision(revision.entry, past.head)
        if now is None or now.by != revision.by:
            if revision.incidental:
                continue
            raise Conflict(
                "later-ruling",
                "A later ruling on #{entry} stands. Undo #{later} first.",
                entry=revision.entry,
                later=_last_word(table, revision.entry),
            )
        version = revised(
            past.entry, past.entry(revision.entry), docket.revision(revision.entry, number - 1)
        )
        yield revision.entry, version.revised(incidental=revision.incidental)


def _last_word(table: Table, entry: int) -> int:
    docket, head = table.past.docket, table.past.head
    rulings = [number for number, _ in docket.revisions[entry] if number <= head]
    revision = docket.revision(entry, head)
    return revision.by if revision and revision.by else rulings[-1]


def thrown_again(
    table: Table, command: Corrections, version: Version, state: State, *, replay: bool
) -> Version:
    """The entry as an amend or a replay decides it, after `state`."""
    known = {} if replay else _known_faces(table, version)
    at_its_place = replace(table, state=state, number=version.number, known=known)
    thrown = version.revised(
        status="replayed" if replay else "amended",
        by=PENDING,
        source=PENDING,
        throw=PENDING if replay else version.throw,
        incidental=False,
        kept=None,
    )
    return rewritten(at_its_place, thrown, decide_again(at_its_place, version, command))


def _known_faces(table: Table, version: Version) -> dict[str, list[Thrown]]:
    """Every face thrown for the entry since its last replay, in undone amends too.

    So amending back and forth finds no new dice.
    """
    past, entry = table.past, table.past.entry(version.number)
    known = by_pool(version.events[0].faces())
    history = [
        r for ruling, r in past.docket.revisions.get(entry.number, ()) if ruling <= past.head
    ]
    for other in (revised(past.entry, entry, revision) for revision in (None, *history)):
        if other.throw == version.throw:
            for pool, faces in by_pool(other.events[0].faces()).items():
                mine = known.get(pool, [])
                if faces[: len(mine)] == mine or _drawn(faces) > _drawn(mine):
                    known[pool] = faces
    return known


def _drawn(faces: Sequence[Thrown]) -> int:
    return sum(not thrown.table for thrown in faces)


def key_apart(key: Key, past: Past, number: int) -> Key:
    """The key for a deep ruling on that entry, with indexes that play meanwhile cannot take."""
    rulings = (n for n in past.docket.about(number, past.head) if n in past.docket.rulings)
    draws = (draw for ruling in rulings for draw in past.entry(ruling).header["draws"])
    made = sum(
        (draw["key"], draw["index"] // OWN_INDEXES) == (key.number, number) for draw in draws
    )
    return key.set_apart(number * OWN_INDEXES + made)
