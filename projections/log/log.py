"""The log as it is read: each entry in its current version, with what was ruled on it."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NotRequired, cast

from typing_extensions import TypedDict

from domain.combat.rounds import RoundDealt
from domain.engine import revisions
from domain.engine.entries import Draw, Entry, Follow
from domain.engine.erasures import WordsErased
from domain.engine.events import Event
from domain.engine.revisions import Ruled, Ruling, Status, Version, WordsCorrected
from domain.moves.choices import offered, picks_due
from domain.moves.waiting import has_lapsed
from domain.rulebook.tables import TableRolled
from projections.base.reading import Reading, is_hero, picked
from projections.base.translator import ENGLISH, Translator
from projections.base.wording import as_read
from projections.indexes.scopes import basis_of, changed_sheets, scope_of
from projections.log.corrections import Correction, corrections_of
from projections.log.disputes import Dispute, dispute
from projections.log.erasures import Gap, gaps_in
from projections.log.weighing import Keeping, Redecided, Weighed, Weighing
from projections.text import throws
from projections.text.expressions import Remarks, remarks
from projections.text.order import Place, order_of
from projections.text.summaries import owed, summary


class DiceAndCards(TypedDict, total=False):
    roll: throws.Roll
    cards: list[str]
    source: throws.Source


class EntryContent(DiceAndCards):
    status: Status
    summary: str
    owed: str | None
    events: list[dict[str, Any]]


class EarlierVersion(EntryContent, Remarks):
    ruling: int | None


class RulingOn(TypedDict):
    entry: int
    about: int
    ruling: Ruling
    reason: str | None
    actor: str
    time: str
    status: Status


class _Entry(EntryContent, Weighed):
    number: int
    hash: str
    kind: str
    time: str
    actor: str
    forced: bool
    characters: list[str]
    mission: str | None
    follows: Sequence[Follow]
    draws: list[Draw]
    versions: list[EarlierVersion]
    rulings: list[RulingOn]
    disputes: list[Dispute]
    options: NotRequired[list[str]]
    picks: NotRequired[int]
    about: NotRequired[int]
    ruling: NotRequired[Ruling]
    reason: NotRequired[str | None]


class _Authorship(TypedDict):
    member: str | None
    """The id of whoever made the entry; null for the admin."""
    corrections: list[Correction]


class _Dealt(TypedDict, total=False):
    order: list[Place]
    """A round's fighters, as they act."""


class _Proof(TypedDict):
    erasures: list[Gap]
    play: str | None
    """The hash of all play up to here, which no erasure changes. Null in format 1."""


class _Row(TypedDict, total=False):
    row_text: str
    """That of the row that a roll on a table came to."""


class LogEntry(_Entry, Redecided, Remarks, _Authorship, Keeping, _Dealt, _Proof, _Row):
    pass  # The order of the fields is that of the CSV's columns, where new ones go last.


def entry(r: Reading, number: int, translator: Translator = ENGLISH) -> LogEntry:
    return shown(r, r.entry(number), translator)


def numbered(r: Reading, numbers: Iterable[int], translator: Translator) -> list[LogEntry]:
    """These entries, in the order of the log."""
    return list(together(r, sorted(set(numbers)), translator))


def together(r: Reading, numbers: list[int], translator: Translator) -> Iterator[LogEntry]:
    """What they answer and what was ruled on them is mostly among them, or else in one fetch."""
    at_hand = picked(r, numbers)
    cited = {basis_of(entry.header["follows"]) for entry in at_hand.values()}
    cited.update(other for number in numbers for other in r.docket.about(number, r.head))
    cited.update(other for number in numbers for other in r.docket.mendings(number, r.head))
    at_hand |= picked(r, cited - at_hand.keys() - {0})
    return (shown(r, at_hand[number], translator, at_hand) for number in numbers)


def shown(
    r: Reading, entry: Entry, translator: Translator, at_hand: Mapping[int, Entry] | None = None
) -> LogEntry:
    def other(number: int) -> Entry:
        return at_hand[number] if at_hand and number in at_hand else r.entry(number)

    number, header, events = entry
    version = as_read(r, entry)
    sheets, mission = scope_of(other, version.events, version.follows)
    view: LogEntry = {
        "number": number,
        "hash": header["hash"],
        "kind": header["kind"],
        "time": header["time"],
        "actor": header["actor"],
        **_content(r, version, translator),  # type: ignore[typeddict-item]  # Lacks only optional keys.
        "forced": header["forced"],
        "characters": sorted(id for id in sheets | changed_sheets(events) if is_hero(r, id)),
        "mission": mission,
        "follows": version.follows,
        "draws": header["draws"],
        "versions": [],
        "rulings": [],
        "disputes": [],
        "member": header["member"],
        "corrections": corrections_of(r, entry, other),
        "erasures": gaps_in(r, header),
        "play": header.get("play"),
    }
    view.update(cast(Any, remarks(version.events[0], translator)))
    if (choice := r.state.choices.get(number)) and not has_lapsed(r.state, choice):
        view["options"] = options = offered(r.state, choice)
        view["picks"] = picks_due(r.state, choice, options)
    if about := r.docket.about(number, r.head):
        _add_docket(r, view, [other(each) for each in about] if at_hand else r.pick(about))
        view["versions"] = _earlier_versions(r, entry, translator)
    if type(lead := version.events[0]) is Ruled:
        _add_ruling(r, view, entry, lead, translator)
    elif type(lead) in (WordsCorrected, WordsErased) and (subject := lead.answers()):
        view["about"] = subject
    elif type(lead) is RoundDealt:
        view["order"] = order_of(lead.hands)
    elif type(lead) is TableRolled:
        view["row_text"] = lead.row_text
    return view


def _content(r: Reading, version: Version, translator: Translator) -> EntryContent:
    return {
        "status": version.status,
        "summary": summary(r, version.events, translator),
        "owed": owed(r, version.events, translator) if version.stands else None,
        "events": [{"type": type(e).__name__, **e.model_dump()} for e in version.events],
        **_thrown(r, version.events[0], translator),
    }


def _thrown(r: Reading, lead: Event, translator: Translator) -> DiceAndCards:
    roll = throws.roll(r, lead, translator)
    thrown: DiceAndCards = {"roll": roll, "source": roll["source"]} if roll else {}
    if (cards := lead.cards_dealt()) is not None:
        thrown["cards"], thrown["source"] = list(cards), throws.source(lead)
    return thrown


def _earlier_versions(r: Reading, entry: Entry, translator: Translator) -> list[EarlierVersion]:
    since = [pair for pair in r.docket.revisions.get(entry.number, ()) if pair[0] <= r.head]
    earlier: list[Any] = []
    for ruling, revision in [(None, None), *since][:-1]:
        version = revisions.revised(r.entry, entry, revision)
        told = {**_content(r, version, translator), **remarks(version.events[0], translator)}
        earlier.append({"ruling": ruling, **told})
    return earlier


def _add_docket(r: Reading, view: LogEntry, about: list[Entry]) -> None:
    for other in about:
        if ruled := r.docket.rulings.get(other.number):
            view["rulings"].append(
                {
                    "entry": other.number,
                    "about": ruled.entry,
                    "ruling": ruled.ruling,
                    "reason": r.docket.words(other.number, r.head).get("reason", ruled.reason),
                    "actor": other.header["actor"],
                    "time": other.header["time"],
                    "status": r.docket.status(other.number, r.head),
                }
            )
        else:
            view["disputes"].append(dispute(r, other))


def _add_ruling(
    r: Reading, view: LogEntry, entry: Entry, ruled: Ruled, translator: Translator
) -> None:
    view["about"], view["ruling"], view["reason"] = ruled.entry, ruled.ruling, ruled.reason
    told: Any = Weighing(r, entry.number, entry.events).told(translator)
    # The new throw is shown here too, beside the draws that made it.
    for rewritten, events in revisions.rewrites(entry.events):
        if rewritten.entry == ruled.entry:
            told |= {**_thrown(r, events[0], translator), **remarks(events[0], translator)}
    view.update(told)
