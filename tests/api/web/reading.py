"""Reading a page with no browser."""

import re
from zlib import crc32


def plain(text):
    return re.sub("[\u2068\u2069]", "", text)


def unfolding(*ids):
    """The header by which a page's script asks for lazy dialogs and folds."""
    return {"X-Wardiary-Unfolded": " ".join(f"{crc32(id.encode()):x}" for id in ids)}


def html_of(seat, path="", *opened):
    """Without marks of direction. `opened` are the ids of the dialogs and folds to fetch too."""
    answer = seat.client.get(f"/c/{seat.id}{path}", headers=seat.headers | unfolding(*opened))
    assert answer.status_code == 200, answer.text
    return plain(answer.text)


def laid_open(seat, path=""):
    """With all of its dialogs, and those within them."""
    opened = set()
    while True:
        html = html_of(seat, path, *opened)
        found = set(re.findall(r'<dialog id="([^"]+)" data-lazy', html))
        if found <= opened:
            return html
        opened |= found


def to_do(seat):
    """The task under the thumb, and those beside it, without their entries' numbers."""
    dock = re.sub(r"-\d+", "", html_of(seat).partition('id="action"')[2])
    beside, *rest = re.split(r'<div id="(?:now-([^"]+)|idle)"', dock)
    return rest[0] if rest else None, re.findall(r'(?:<form id="|data-opens="open-)([^"]+)', beside)
