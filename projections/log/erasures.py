"""The gaps that erasures have left in an entry, and what an erasure would take and leave."""

from collections.abc import Iterable, Iterator
from itertools import islice

from typing_extensions import TypedDict

from domain.engine.entries import Header, canonical
from domain.engine.erasable import BLANK
from domain.engine.erasures import WordsKind
from domain.erasures.erasures import MOST_POINTED_TO, Plan
from projections.base.reading import Reading
from projections.base.translator import Translator

MOST_SHOWN = 100
_MOST_SOUGHT = 10  # Each search passes over a whole log.
_INHERITED = ("title", "story", "briefing", "citation", "date_in_game", "biography", "text")


class Gap(TypedDict):
    entry: int
    """The erasure."""
    actor: str
    time: str
    words: bool
    """Whether it took words or a secret from this entry."""
    name: bool
    """Whether it took the name of whoever made this entry."""


class Going(TypedDict):
    entry: int
    field: WordsKind
    text: str


class ErasurePreview(TypedDict):
    goes: list[Going]
    """The first hundred texts, each with the entry that it was typed in."""
    more: int
    entries: list[int]
    """All that lose words or a secret, copies included."""
    signed: int
    """How many entries lose the member's name."""
    secrets: list[int]
    """The seals whose secrets go whole."""
    elsewhere: list[int]
    """Entries whose words stay: another version of a biography, or what is repeated from them."""
    stays: list[str]
    out_of_reach: list[str]
    warning: str


def gaps_in(r: Reading, header: Header) -> list[Gap]:
    """They show at every moment, even at one before the erasure."""
    docket, number = r.docket, header["number"]
    if not docket.erasures:
        return []
    worded = docket.lost_words(number)
    forgettings = docket.forgettings(header["member"]) if header["actor"] == BLANK else []
    named = [n for n in forgettings if n >= number][:1]  # A later entry never had the name.
    erasures = (r.header_of_erasure(n) for n in sorted({*worded, *named}))
    return [
        Gap(entry=n, actor=each["actor"], time=each["time"], words=n in worded, name=n in named)
        for each in erasures
        for n in [each["number"]]
    ]


def preview(
    plan: Plan, translator: Translator, kin: Iterable[Reading], *, of_a_member: bool
) -> ErasurePreview:
    """`kin` are the campaign's sequels, and those that it is a sequel of."""
    say = translator.say
    texts = [(words, entry) for words, entry in plan.typed.items() if words.kind != "secret"]
    offered = [say("Any heroes of theirs who wait for the GM are thrown away.")] * plan.drafts
    return {
        "goes": [Going(entry=n, field=w.kind, text=w.text) for w, n in texts[:MOST_SHOWN]],
        "more": len(texts[MOST_SHOWN:]),
        "entries": plan.erased,
        "signed": len(plan.signed),
        "secrets": plan.secrets,
        "elsewhere": plan.elsewhere[-MOST_POINTED_TO:],
        "stays": list(_staying(plan, translator, of_a_member=of_a_member)),
        "out_of_reach": [
            say("Backups and exports that were made before now."),
            say("Messages that webhooks have sent, and whatever anyone has copied or printed."),
            *filter(None, (_copies_in(r, plan, translator, of_a_member=of_a_member) for r in kin)),
        ],
        "warning": " ".join([*offered, say("This cannot be undone.")]),
    }


def _copies_in(other: Reading, plan: Plan, translator: Translator, *, of_a_member: bool) -> str:
    """A sequel has copies of its veterans' biographies, missions and citations, and the members."""
    say, name = translator.say, other.state.name
    texts = [words.text for words in plan.typed if words.kind in _INHERITED]
    if of_a_member or len(texts) > _MOST_SOUGHT:
        return say(
            "Any copies in the linked campaign “{name}”, such as its list of members.", name=name
        )
    found = {n for text in texts for n in other.containing(canonical(text)[1:-1], 1)}
    if not found:
        return ""
    entries = translator.listed(say("#{number}", number=n) for n in sorted(found)[:MOST_POINTED_TO])
    return say(
        "The copies in the linked campaign “{name}”: {entries}. Its GM can erase them.",
        name=name,
        entries=entries,
    )


def _staying(plan: Plan, translator: Translator, *, of_a_member: bool) -> Iterator[str]:
    say = translator.say
    yield say("The dice, their salts, and all that came of them. Rulings can still be made.")
    yield say("The names of heroes, units, weapons, injuries and the like.")
    yield say("The words of the rulebook, and their copies in moves and rolls on tables.")
    titled = (w.of for w in plan.typed if w.kind == "title" and isinstance(w.of, str))
    if ids := list(islice(titled, 10)):
        yield say("Ids, which may have been made from a title: {ids}.", ids=translator.listed(ids))
    if any(words.kind != "biography" for words in plan.typed):
        yield say("The same words, wherever someone has typed them again.")
    yield say("The GM's drafts and private notes. They can be thrown away on the desk.")
    if plan.secrets:
        yield say("A secret's seal, which can then never be checked. Nor can its dice.")
    if of_a_member:
        yield say("Their name, wherever it is in words that are not erased.")
        yield say(
            "Their link, which works until the GM removes them. They go on as {blank}.", blank=BLANK
        )
