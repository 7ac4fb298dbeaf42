"""The figures of the book, which grows with the log and so must be sent as it is written."""

from collections.abc import Iterator
from functools import partial

from benchmarks.bench import Bench
from benchmarks.client import Answer
from benchmarks.crowds import PROMPT, waits_during
from benchmarks.ratios import SLOW_ROUNDS, Amount, Ratio, Result, medians, percentile

FORMS = {"Markdown": "gm", "a page": "pages"}  # With the client that asks for it.


def book(bench: Bench) -> Iterator[Result]:
    """Each server's first answer is the book, so its peak includes the indexes that it builds."""
    sizes = f"at {bench.large:,} events / at {bench.large // 10:,}"
    for form, client in FORMS.items():
        with bench.apart() as own:
            large, small = own.wardiary(bench.large), own.wardiary(bench.large // 10)
            whole, tenth = (partial(getattr(each, client).get, "/book") for each in (large, small))
            times = medians(partial(_seconds, whole), partial(_seconds, tenth), SLOW_ROUNDS)
            peaks = large.peak_memory(), small.peak_memory()
            yield Ratio(f"Peak memory of the book as {form} {sizes}", *peaks, 1.5, "MB")
            yield Ratio(f"Time of the book as {form} {sizes}", *times, 12)
            figure = f"The same campaign answers while its book is sent as {form}: 99% within"
            yield Amount(figure, percentile(waits_during(whole, large.player), 99), PROMPT)


def _seconds(read: partial[Answer]) -> float:
    return read().seconds
