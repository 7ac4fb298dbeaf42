"""The book and a recap as Markdown. Whatever was typed stays text."""

import re
from collections.abc import Callable, Iterable, Iterator

from projections.base.direction import isolated, runs_against
from projections.story.book import Appendix, Book, NightOfTheBook, Recap
from projections.story.passages import CrossReference, Passage

Address = Callable[[int], str]  # Of an entry's page.

# What means something anywhere in a line, to CommonMark, GitHub or a chat: emphasis, code, links
# written out or bare, HTML, entities, tables, mathematics and the end of a heading.
_INLINE = re.compile(r"[\\`*_\[\]<>|~$@]|&(?=#?\w+;)|:(?=//)|(?<=www)\.|#(?=#*$)", re.IGNORECASE)
# What does only at its start: a heading, a list, a rule or an underline.
_OPENING = re.compile(r"^(\d*)((?<=\d)[.)](?=\s|$)|(?<!\d)[#+=-])")


def escaped(text: str) -> str:
    """As one line. Markdown cannot say which way a line runs, so one that is in doubt is marked."""
    line = _OPENING.sub(r"\1\\\2", _INLINE.sub(r"\\\g<0>", " ".join(text.split())))
    return isolated(line) if runs_against("ltr", line) and runs_against("rtl", line) else line


def of_book(book: Book, address: Address) -> Iterator[str]:
    say = book.translator.say
    yield f"# {escaped(book.r.state.name)}\n\n## {escaped(say('Contents'))}\n\n"
    for part in book.contents():
        yield f"- {escaped(part.heading)}\n"
        yield from (f"  - {escaped(section.heading)}\n" for section in part.sections)
    if book.epilogue:
        yield f"- {escaped(say('Epilogue'))}\n"
    yield from (f"- {escaped(listing.heading)}\n" for listing in book.listings)
    yield "\n"
    for part in book.parts():
        yield from _part(part, "##", address)
    if book.epilogue:
        yield f"## {escaped(say('Epilogue'))}\n\n{_quoted(book.epilogue)}"
    for listing in book.listings:
        yield from _listing(listing, address)
        if not listing.groups:
            yield f"{escaped(say('No one.'))}\n\n"


def of_recap(recap: Recap, address: Address) -> Iterator[str]:
    for part in recap.parts():
        yield from _part(part, "#", address)
    for listing in recap.listings:
        yield from _listing(listing, address)


def _part(part: NightOfTheBook, level: str, address: Address) -> Iterator[str]:
    yield f"{level} {escaped(part.heading)}\n\n*{escaped(part.dateline)}*\n\n"
    for section in part.sections:
        yield f"{level}# {escaped(section.heading)}\n\n"
        if section.dateline:
            yield f"*{escaped(section.dateline)}*\n\n"
        for paragraph in _paragraphs(section.passages):
            told = ("".join(_passage(passage, address)).rstrip("\n") for passage in paragraph)
            yield " ".join(told) + "\n\n"


def _paragraphs(passages: Iterable[Passage]) -> Iterator[list[Passage]]:
    """An attack and what follows from it make one, until somebody's own words come between."""
    paragraph: list[Passage] = []
    fighting = False
    for passage in passages:
        runs_on = fighting and passage.answers and not (passage.story or passage.prose)
        if paragraph and (paragraph[-1].prose or not runs_on):
            yield paragraph
            paragraph = []
        paragraph.append(passage)
        fighting = passage.kind == "attack" or (fighting and passage.answers)
    if paragraph:
        yield paragraph


def _passage(passage: Passage, address: Address) -> Iterator[str]:
    marks = _marks(passage.marks, address)
    if passage.story:
        yield _quoted(passage.story)
    if passage.kind == "round":
        yield f"**{escaped(passage.told)}**{marks}\n\n"
    elif passage.told:
        yield f"{escaped(passage.told)}{marks}\n\n"
    if passage.prose:
        yield _quoted(passage.prose, "" if passage.told else f"— {escaped(passage.actor)}{marks}")


def _quoted(text: str, signature: str = "") -> str:
    """Two spaces end a line within a paragraph, and show nowhere else."""
    lines = [*map(escaped, text.splitlines()), *filter(None, [signature])]
    return "  \n".join(f"> {line}" for line in lines) + "\n\n"


def _marks(marks: Iterable[CrossReference], address: Address) -> str:
    told = (
        f"[{escaped(text)}]({address(entry)})" + (f": {escaped(reason)}" if reason else "")
        for text, entry, reason, _ in marks
    )
    return "".join(f" ({each})" for each in told)


def _listing(listing: Appendix, address: Address) -> Iterator[str]:
    yield f"## {escaped(listing.heading)}\n\n"
    for name, lines in listing.groups:
        if name:
            yield f"### {escaped(name)}\n\n"
        yield from (f"- {escaped(line.text)}{_marks(line.marks, address)}\n" for line in lines)
        yield "\n"
