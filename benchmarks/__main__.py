"""Measure the figures and print them. Exits 1 if a target is missed or a database is missing."""

import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Iterator
from contextlib import ExitStack

from benchmarks.bench import Bench
from benchmarks.databases import DATABASES
from benchmarks.figures import FIGURES
from benchmarks.ratios import Ratio, table
from tests.postgres import NotInstalled


def main() -> int:
    asked = _arguments()
    results: list[tuple[str, Ratio]] = []
    complete = True
    for database in asked.databases:
        try:
            results += [(database, ratio) for ratio in _measure(database, asked)]
        except NotInstalled as lack:
            print(lack, file=sys.stderr)
            complete = False
    print(table(results))
    return 0 if complete and all(ratio.met for _, ratio in results) else 1


def _measure(database: str, asked: Namespace) -> Iterator[Ratio]:
    with DATABASES[database]() as new_database:
        for figure in asked.figures:
            print(f"Measuring {figure} on {database}", file=sys.stderr)
            with ExitStack() as cleanup:
                sizes = asked.small, asked.large, asked.rounds
                yield from FIGURES[figure](Bench(database, *sizes, new_database, cleanup))


def _arguments() -> Namespace:
    parser = ArgumentParser(prog="python -m benchmarks", description=__doc__)
    add = parser.add_argument
    add("--figures", nargs="+", choices=FIGURES, default=list(FIGURES))
    add("--databases", nargs="+", choices=DATABASES, default=list(DATABASES))
    add("--small", type=_count, default=1000, help="events in the young campaign (%(default)s)")
    add("--large", type=_count, default=100_000, help="events in the old one (%(default)s)")
    add("--rounds", type=_count, default=300, help="timings behind each median (%(default)s)")
    return parser.parse_args()


def _count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise ArgumentTypeError("give a whole number, 1 or more")
    return int(text)


if __name__ == "__main__":
    sys.exit(main())
