"""Measure the figures and print them. Exits 1 if one misses its target or cannot be measured."""

import logging
import signal
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Iterator
from contextlib import ExitStack
from time import monotonic

from benchmarks import machine
from benchmarks.bench import Bench
from benchmarks.databases import DATABASES
from benchmarks.figures import FIGURES
from benchmarks.ratios import Result, table
from tests.postgres import NotInstalled


def main() -> int:
    asked, measured_on = _arguments(), machine.describe()
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # Either way, clear up.
    results: list[tuple[str, Result]] = []
    failures: list[str] = []
    for database in asked.databases:
        try:
            results += [(database, result) for result in _measure(database, asked, failures)]
        except NotInstalled as lack:
            failures.append(str(lack))
    print(measured_on, table(results), *failures, sep="\n\n")
    return 0 if not failures and all(result.met for _, result in results) else 1


def _measure(database: str, asked: Namespace, failures: list[str]) -> Iterator[Result]:
    sizes = asked.small, asked.large, asked.huge, asked.campaigns, asked.rounds
    with DATABASES[database]() as new_database:
        for place, figure in enumerate(asked.figures, start=1):
            _tell(f"Measuring {figure} on {database} ({place} of {len(asked.figures)})")
            start = monotonic()
            try:
                with ExitStack() as cleanup:
                    for result in FIGURES[figure](Bench(database, *sizes, new_database, cleanup)):
                        _tell(f"  {result.figure}: {result}")
                        yield result
            except Exception:  # The other figures are still worth having.
                logging.getLogger(__name__).exception("The figure failed.")
                failures.append(f"Could not measure {figure} on {database}.")
            _tell(f"  That took {monotonic() - start:.0f} s.")


def _tell(progress: str) -> None:
    print(progress, file=sys.stderr)


def _arguments() -> Namespace:
    parser = ArgumentParser(prog="python -m benchmarks", description=__doc__)
    add = parser.add_argument
    add("--figures", nargs="+", choices=FIGURES, default=list(FIGURES))
    add("--databases", nargs="+", choices=DATABASES, default=list(DATABASES))
    add("--small", type=_count, default=1000, help="events in the young campaign (%(default)s)")
    add("--large", type=_count, default=100_000, help="events in the old one (%(default)s)")
    add("--huge", type=_count, default=1_000_000, help="events in the oldest (%(default)s)")
    add("--campaigns", type=_count, default=100, help="campaigns in the club (%(default)s)")
    add("--rounds", type=_count, default=300, help="timings behind each median (%(default)s)")
    return parser.parse_args()


def _count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise ArgumentTypeError("give a whole number, 1 or more")
    return int(text)


if __name__ == "__main__":
    sys.exit(main())
