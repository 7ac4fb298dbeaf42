"""What an event adds to the totals of heroes and missions."""

from typing import Literal, NamedTuple

USUAL_MOST_OF_A_HIT = 4


class Score(NamedTuple):
    """An entry's score has the `role` and `heroes` of its first event, and the sums of them all.

    A "result" takes the place of any earlier throw of the same roll, and a "soak" lessens the hit
    that it answers. A "report" is a whole past mission. The others are a mission's steps.
    """

    role: Literal["result", "soak", "joining", "leaving", "losses", "closing", "report"] = "result"
    heroes: tuple[str, ...] = ()
    figures: tuple[tuple[str, int], ...] = ()  # By name, such as `turns` or `medals`.
    wounds: tuple[tuple[str, int], ...] = ()  # By sheet: those taken, or for a soak cancelled.
    spared: str | None = None  # The sheet that a soak also saves from one wound of a later hit.
    most: int = USUAL_MOST_OF_A_HIT  # The wounds that one of its hits can count for.
