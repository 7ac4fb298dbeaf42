"""Two things timed turn about, so that whatever else the machine does falls on both alike."""

from collections.abc import Callable, Sequence
from statistics import median
from time import perf_counter
from typing import Literal, NamedTuple

Timed = Callable[[], float]  # Does a thing once, and says how many seconds it took.


class Ratio(NamedTuple):
    figure: str
    measured: float
    against: float
    target: float  # At most.
    unit: Literal["ms", "MB"] = "ms"  # As shown: it is measured in seconds or bytes.

    @property
    def value(self) -> float:
        return self.measured / self.against

    @property
    def met(self) -> bool:
        return self.value <= self.target

    def shown(self, amount: float) -> str:
        return f"{amount * (1000 if self.unit == 'ms' else 1e-6):,.2f} {self.unit}"


def medians(one: Timed, other: Timed, rounds: int) -> tuple[float, float]:
    """A tenth as many rounds again go first, uncounted, to warm both up."""
    pairs = [(one(), other()) for _ in range(rounds // 10 + rounds)][-rounds:]
    return median(pair[0] for pair in pairs), median(pair[1] for pair in pairs)


def timed(work: Callable[[], object]) -> Timed:
    def once() -> float:
        start = perf_counter()
        work()
        return perf_counter() - start

    return once


def table(results: Sequence[tuple[str, Ratio]]) -> str:
    rows = [("Database", "Figure", "Measured", "Against", "Ratio", "At most", "")]
    rows += [
        (
            database,
            ratio.figure,
            ratio.shown(ratio.measured),
            ratio.shown(ratio.against),
            f"{ratio.value:.2f}×",
            f"{ratio.target:g}×",
            "met" if ratio.met else "MISSED",
        )
        for database, ratio in results
    ]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    line = "  ".join(f"{{:{side}{width}}}" for side, width in zip("<<>>>><", widths, strict=True))
    return "\n".join(line.format(*row).rstrip() for row in rows)
