"""The book and the recaps, read against the log."""

import re
from collections import Counter

from domain.engine.erasable import BLANK
from projections.base.translator import ENGLISH
from projections.indexes import nights
from projections.search import search
from projections.story import markdown
from projections.story.book import Book, Recap
from projections.story.chapters import Outline

TEXT = re.compile(r"Text\d+x\d+x")
PROSE = ("text", "story", "citation", "briefing")


def standing_texts(view):
    """From the entries as first written, with the corrections applied by hand."""
    texts, anywhere_else = {}, set()
    for number, header, events in view.entries(1, view.head):
        lead = vars(events[0])
        if view.docket.status(number, view.head) == "struck" or header["kind"] == "ruling":
            continue
        if header["kind"] != "correction":
            for place, event in enumerate(events):
                own = vars(event).keys() & PROSE
                texts |= {
                    (number, field, place * event.is_a_part): vars(event)[field] for field in own
                }
        elif (corrected := (lead["entry"], lead["field"], lead["part"])) in texts or (
            lead["field"] == "story" and view.docket.status(lead["entry"], view.head) != "struck"
        ):
            texts[corrected] = lead["text"]
        elif lead["field"] not in PROSE:
            anywhere_else.add(lead["text"])  # A title or a reason, which may well be repeated.
    return {
        place: text for place, text in texts.items() if text not in (None, "", BLANK)
    }, anywhere_else


def assert_each_text_is_told_once(view):
    texts, others = standing_texts(view)

    def told(pieces):
        return Counter(text for text in TEXT.findall("".join(pieces)) if text not in others)

    assert told(markdown.of_book(Book(view, ENGLISH), str)) == Counter(texts.values())
    outline = Outline(view)
    reports = outline.chronology.places  # A recap tells only what was played that night.
    for night in range(len(nights.starts(view))):
        first, last = nights.span(view, night)
        played = (n for n in range(first, last + 1) if (outline.home(n) or n) not in reports)
        own = Counter(text for n in played for (of, *_), text in texts.items() if of == n)
        recap = Recap(view, ENGLISH, night)
        recap.listings = []  # A late ruling quotes whatever it was about.
        assert told(markdown.of_recap(recap, str)) == own

    parts = Book(view, ENGLISH).parts()
    every = [p for part in parts for section in part.sections for p in section.passages]
    passages = [p.number for p in every if p.kind != "struck" and not p.part]
    untold = {"campaign", "settings", "dice_key", "dispute", "ruling", "correction", "game_night"}
    untold |= {"past_import", "erasure", "closing", "reopening", "rulebook"}
    entries = search.entries(view, ENGLISH, view.head, None)["items"]
    standing = {
        e["number"]: e["kind"]
        for e in entries
        if e["status"] != "struck" and e["events"][0]["type"] not in ("DiceRolled", "HitForgone")
    }
    assert len(passages) == len(set(passages))
    assert all(entries[n - 1]["status"] != "struck" for n in passages)
    assert {standing[n] for n in standing.keys() - set(passages)} <= {
        *untold,
        "deal",
        "change",
        "pass",
        "secret",
    }
