"""Checking an export with no server: its chain, its dice and their keys, and that it could be."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple, TypeVar

from domain.audit import values
from domain.audit.export_format import Written, newer, read_export
from domain.audit.kept_hashes import KeptHashes
from domain.audit.place import PlaceInFile
from domain.audit.replay import Replay, reach
from domain.audit.secrets import Opened, Seals
from domain.audit.structure import Structure
from domain.base.refusals import Damaged, Invalid
from domain.engine.dice import OWN_INDEXES, by_pool, commitment, face_drawn
from domain.engine.entries import Draw, Entry, canonical
from domain.engine.erasures import WordsErased
from domain.engine.events import Event
from domain.engine.revisions import EntryRewritten, Ruled, RulingWeighed, rewrites
from domain.engine.secrets import reveal_in
from domain.housekeeping.dice_keys import KeyAbandoned, KeyCommitted, KeyRevealed
from domain.housekeeping.settings import CampaignFounded
from domain.model.built_in_moves import MOVES
from domain.moves.choices import ChoiceMade
from domain.moves.moves import MoveMade
from domain.registry import decoder
from domain.rulings.reasons import REASONS

E = TypeVar("E", bound=Event)
Pools = dict[str, list[tuple[int, int]]]  # The sides and face of each pool's dice, in order.

_KEY_TOPICS = ("KeyCommitted.", "KeyRevealed.", "KeyAbandoned.")


class Report(NamedTuple):
    campaign: str
    entries: int
    hash: str  # Of the last entry.
    checked: int  # Draws recomputed from a revealed key.
    unrevealed: int  # Draws under the key still in use.
    abandoned: int  # Draws under a key that was given up.
    table: int  # Faces and cards typed in from the table.
    sealed: int  # Secrets of which the log has only the seal.
    revealed: int  # Secrets that were held against their seals.
    erased_secrets: int  # Their seals, and the dice of those that were rolls, cannot be checked.
    play: str | None  # The hash of all play, unless the last entry is of format 1.
    erasures: dict[int, WordsErased]  # By their entries.
    unproved: dict[str, int]  # By each kept hash that proves nothing up to an erased entry.


def verify(lines: Callable[[], Iterable[bytes]], includes: Sequence[str] = ()) -> Report:
    """Check an export, and that it holds an entry with each of the hashes in `includes`.

    `lines` is called twice, because a key is revealed only after the draws made under it.
    """
    kept = KeptHashes(includes)
    keys, rewritten, reaches = _survey(lines(), kept)
    erasures = {}
    structure, dice, replay, campaign = Structure(), _Dice(rewritten), Replay(reaches), ""
    seals = Seals(lambda written: _events(written, "", Event))
    for written in read_export(lines()):
        entry = Entry(written.place.entry, written.header, tuple(_events(written, "", Event)))
        if fault := values.header_fault(entry.header) or structure.fault(entry):
            raise written.place.malformed(fault)
        keys.recompute(entry.header["draws"], written.place)
        if opened := seals.follow(entry, written):
            _check_secret_dice(opened, keys, written.place)
        if not reveal_in(entry.events):
            dice.match(entry, entry.header["draws"], written.place)
        elif opened:
            keys.count(opened.draws)
            dice.match(entry, opened.draws, written.place)
        if fault := replay.fault(entry, written):
            raise written.place.impossible(fault)
        if isinstance(lead := entry.events[0], CampaignFounded):
            campaign = lead.id
        elif isinstance(lead, WordsErased):
            erasures[entry.number] = lead
    counts = {"table": dice.table, **keys.tally(), **seals.tally()}
    return Report(
        campaign,
        entry.number,
        entry.header["hash"],
        play=entry.header.get("play"),
        erasures=erasures,
        unproved=kept.unproved,
        **counts,
    )


def _check_secret_dice(opened: Opened, keys: "_Keys", place: PlaceInFile) -> None:
    keys.recompute(opened.draws, place, opened.nonce)
    if _server_faces(opened.events) != _pools(opened.draws):
        raise _other_dice(place)


def _survey(lines: Iterable[bytes], kept: KeptHashes) -> tuple["_Keys", set[int], list[int]]:
    """The keys, the entries that are ever rewritten, and how far back each ruling reaches."""
    keys, rewritten, reaches = _Keys(), set[int](), list[int]()
    for written in read_export(lines):
        keys.follow(written)
        rewritten |= {e.entry for e in _events(written, "EntryRewritten.", EntryRewritten)}
        reaches += filter(None, map(reach, _events(written, "Ruled.", Ruled)))
        kept.follow(written)
    kept.end()
    return keys, rewritten, reaches


def _events(written: Written, starting: str | tuple[str, ...], kind: type[E]) -> list[E]:
    """Decode the events whose topics start so."""
    events = []
    for topic, data in written.events:
        if topic.startswith(starting):
            try:
                event = decoder(topic)(data)
                # Decoding forgives "3" for 3, or a number too large to write back.
                again = canonical(event.model_dump(exclude_unset=True))
                exact = again == data or topic != event.topic()
                list(event.faces())  # A card that is in no deck shows here.
            except Damaged:
                raise newer(written.place) from None
            except (LookupError, TypeError, ValueError):
                raise written.place.malformed(topic) from None
            if not (exact and isinstance(event, kind)):
                raise written.place.malformed(topic)
            if not _has_known_names(event):
                raise newer(written.place)
            if field := values.fault(event):
                raise written.place.malformed(f"{topic}.{field}")
            events.append(event)
    return events


def _has_known_names(event: Event) -> bool:
    """Whether this server has each move, factor, option and reason that reads will look up."""
    match event:
        case MoveMade(own=None):
            factors = (
                {each.id for each in MOVES[event.move].factors} if event.move in MOVES else None
            )
            return factors is not None and factors >= set(event.factors)
        case ChoiceMade(own=None):
            return event.move in MOVES and MOVES[event.move].options.keys() >= set(event.choices)
        case RulingWeighed():
            return all(finding.code in REASONS for finding in event.falls + event.affected)
    return True


class _Keys:
    """The dice keys in turn: each committed to before its draws, which leave no index out."""

    def __init__(self) -> None:
        self._number = 0
        self._drawn: Counter[int] = Counter()  # Under this key, by the run of indexes.
        self._commitment: str | None = None  # None between one key's end and the next.
        self._revealed: dict[int, bytes] = {}
        self._draws: Counter[int] = Counter()

    def follow(self, written: Written) -> None:
        header, place = written.header, written.place
        run = self._run_of(written)
        for draw in header["draws"]:
            index = run * OWN_INDEXES + self._drawn[run]
            if not self._commitment or (draw["key"], draw["index"]) != (self._number, index):
                raise _skipped(place)
            if not 1 <= draw["face"] <= draw["sides"]:
                raise place.malformed("draws")
            self._drawn[run] += 1
            self._draws[self._number] += 1
        for event in _events(written, _KEY_TOPICS, Event):
            self._change(event, place)
        if not self._commitment or (header["key"], header["drawn"]) != (
            self._number,
            self._drawn[0],
        ):
            raise _skipped(place)

    def _run_of(self, written: Written) -> int:
        """0 for the open draws, or the entry of a deep ruling that draws from that entry's own."""
        draws = written.header["draws"]
        apart = (
            _events(written, "Ruled.", Ruled) if draws and draws[0]["index"] >= OWN_INDEXES else []
        )
        return apart[0].entry if apart else 0

    def _change(self, event: Event, place: PlaceInFile) -> None:
        match event:
            case KeyCommitted() if not self._commitment and event.number == self._number + 1:
                self._number, self._commitment = event.number, event.commitment
                self._drawn.clear()
            case KeyAbandoned() if self._commitment and event.number == self._number:
                self._commitment = None
            case KeyRevealed() if self._commitment and event.number == self._number:
                if not re.fullmatch("[0-9a-f]{64}", event.key):
                    raise place.malformed(event.topic())
                secret = bytes.fromhex(event.key)
                if commitment(secret) != self._commitment:
                    raise place.invalid(
                        "broken-chain",
                        "Line {line}: the key that entry #{entry} reveals is not the one that "
                        "the log committed to.",
                    )
                self._revealed[self._number], self._commitment = secret, None
            case _:
                raise _skipped(place)

    def count(self, draws: list[Draw]) -> None:
        """Those of a secret roll, which has indexes of its own."""
        self._draws.update(draw["key"] for draw in draws)

    def recompute(self, draws: list[Draw], place: PlaceInFile, nonce: bytes = b"") -> None:
        for draw in draws:
            secret = self._revealed.get(draw["key"])
            if secret is None:
                continue
            face = face_drawn(secret, draw["salt"], draw["index"], draw["sides"], nonce)
            if face != draw["face"]:
                raise place.invalid(
                    "broken-chain",
                    "Line {line}: entry #{entry} records {recorded} for draw {index}, but "
                    "its key gives {face}.",
                    recorded=draw["face"],
                    index=draw["index"],
                    face=face,
                )

    def tally(self) -> dict[str, int]:
        checked = sum(self._draws[number] for number in self._revealed)
        unrevealed = self._draws[self._number]
        abandoned = self._draws.total() - checked - unrevealed
        return {"checked": checked, "unrevealed": unrevealed, "abandoned": abandoned}


def _skipped(place: PlaceInFile) -> Invalid:
    return place.invalid(
        "broken-chain", "Line {line}: entry #{entry} skips or repeats a draw or a dice key."
    )


class _Dice:
    """That the faces and cards in the events are the draws: all of them, and no others."""

    def __init__(self, rewritten: set[int]) -> None:
        self._rewritten = rewritten  # Only their draws are needed again.
        self._thrown: dict[tuple[int, int], Pools] = {}  # By entry and `Revision.throw`.
        self._typed: dict[tuple[int, int], Counter[object]] = {}
        self.table = 0

    def match(self, entry: Entry, draws: list[Draw], place: PlaceInFile) -> None:
        drawn = _pools(draws)
        if isinstance(ruled := entry.events[0], Ruled):
            honest = self._match_ruling(entry, ruled, drawn)
        else:
            honest = _server_faces(entry.events) == drawn
            self._count_typed(entry.number, 0, entry.events)
            if entry.number in self._rewritten:
                self._thrown[entry.number, 0] = drawn
        if not honest:
            raise _other_dice(place)

    def _match_ruling(self, entry: Entry, ruled: Ruled, drawn: Pools) -> bool:
        if ruled.ruling == "replay":
            self._thrown[ruled.entry, entry.number] = {}
        throws = {revision.entry: revision.throw for revision in ruled.revisions}
        for rewrite, events in rewrites(entry.events):
            throw = throws[rewrite.entry]
            thrown, shown = self._thrown.get((rewrite.entry, throw)), _server_faces(events)
            if thrown is None:
                return False
            if rewrite.entry == ruled.entry:
                for pool, faces in drawn.items():
                    thrown.setdefault(pool, []).extend(faces)
                    if shown.get(pool) != thrown[pool]:
                        return False
                drawn = {}
            # An amend may need fewer dice than were thrown, but never others.
            if any(faces != thrown.get(pool, [])[: len(faces)] for pool, faces in shown.items()):
                return False
            self._count_typed(rewrite.entry, throw, events)
        return not drawn

    def _count_typed(self, number: int, throw: int, events: Sequence[Event]) -> None:
        typed = Counter[object](face for event in events for face in event.faces() if face.table)
        before = self._typed.get((number, throw), Counter())
        self.table += (typed - before).total()  # A face that a ruling carries over counts once.
        if number in self._rewritten:
            self._typed[number, throw] = typed | before


def _other_dice(place: PlaceInFile) -> Invalid:
    return place.invalid(
        "broken-chain",
        "Line {line}: the dice or cards of entry #{entry} are not those drawn for it.",
    )


def _pools(draws: list[Draw]) -> Pools:
    drawn: Pools = {}
    for draw in draws:
        drawn.setdefault(draw["pool"], []).append((draw["sides"], draw["face"]))
    return drawn


def _server_faces(events: Sequence[Event]) -> Pools:
    drawn = by_pool(thrown for event in events for thrown in event.faces() if not thrown.table)
    return {pool: [(each.sides, each.face) for each in faces] for pool, faces in drawn.items()}
