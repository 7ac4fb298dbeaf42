"""The stripes of each medal's ribbon."""

from hashlib import sha256
from typing import NamedTuple

CRIMSON, RED, CLARET, ORANGE, GOLD = "#8e1b2e", "#c8202a", "#7a1f2b", "#ee8a1c", "#e3bb3c"
GREEN, SKY, BLUE, NAVY, PURPLE = "#2f7442", "#8fc1e6", "#23409a", "#1a2550", "#58287f"
WHITE, GREY, BLACK = "#f7f4ea", "#a9abad", "#1d1b19"

Half = tuple[tuple[str, float], ...]  # Colours and widths, from the edge to the middle.

_REAL: dict[str, Half] = {
    "Victoria Cross": ((CRIMSON, 1),),
    "Distinguished Service Order": ((BLUE, 1), (RED, 3.5)),
    "Military Cross": ((WHITE, 2), (PURPLE, 1)),
    "Distinguished Conduct Medal": ((CRIMSON, 2), (NAVY, 1)),
    "Military Medal": ((NAVY, 8), (WHITE, 3), (RED, 3), (WHITE, 1.5)),
    # It has no ribbon of its own: its oak leaves were worn on the Victory Medal's.
    "Mention in Despatches": ((PURPLE, 1), (BLUE, 1), (GREEN, 1), (GOLD, 1), (ORANGE, 1), (RED, 1)),
    "Medal of Honor": ((SKY, 1),),
    "Distinguished Service Cross": ((RED, 4), (WHITE, 2), (NAVY, 16)),
    "Silver Star": ((BLUE, 3), (WHITE, 1.5), (BLUE, 7), (WHITE, 7), (RED, 3.5)),
    "Distinguished Flying Cross": ((BLUE, 3), (WHITE, 4.5), (BLUE, 11), (WHITE, 1.5), (RED, 1.5)),
    "Bronze Star": ((WHITE, 1), (RED, 18), (WHITE, 1), (BLUE, 2)),
    "Air Medal": ((BLUE, 4), (ORANGE, 8), (BLUE, 10)),
    "Purple Heart": ((WHITE, 4), (PURPLE, 18)),
    "Hero of the Soviet Union": ((RED, 1),),
    "Order of the Red Banner": ((WHITE, 1), (RED, 7), (WHITE, 4)),
    "Order of the Patriotic War": ((CLARET, 9.5), (RED, 2.5)),
    "Order of the Red Star": ((CLARET, 9.5), (GREY, 2.5)),
    "Order of Glory": ((ORANGE, 1), (BLACK, 4.4), (ORANGE, 4.4), (BLACK, 2.2)),
    "Medal for Courage": ((BLUE, 2), (GREY, 10)),
    "Medal for Battle Merit": ((GOLD, 2), (GREY, 10)),
}
_DARK = (CRIMSON, GREEN, BLUE, NAVY, PURPLE, BLACK)
_LIGHT = (WHITE, GOLD, SKY, ORANGE, GREY)


class Stripe(NamedTuple):
    """Centred on a ribbon 100 wide, and painted over the stripes before it."""

    colour: str
    start: float
    width: float


def ribbon(medal: str) -> list[Stripe]:
    half = _REAL.get(medal) or _invented(medal)
    scale = 50 / sum(width for _, width in half)
    stripes, start = [], 0.0
    for colour, width in half:
        stripes.append(Stripe(colour, round(start, 1), round(100 - 2 * start, 1)))
        start += width * scale
    return stripes


def _invented(medal: str) -> Half:
    """A GM's own medal gets the same ribbon wherever its name is the same."""
    lots = iter(sha256(medal.encode()).digest())
    dyes = (_DARK, _LIGHT, _DARK, _LIGHT)[: 3 + next(lots) % 2]
    return tuple((dye[next(lots) % len(dye)], 1 + next(lots) % 4) for dye in dyes)
