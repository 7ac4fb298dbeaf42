"""The figures of searching a campaign whose stories and notes are all different."""

from collections.abc import Iterator
from functools import partial
from urllib.parse import urlencode

from benchmarks import campaigns, chronicle, databases
from benchmarks.bench import Bench
from benchmarks.chronicle import APART, COMMON, RARE
from benchmarks.play import HEROES
from benchmarks.ratios import Ratio, Result, medians

SEARCHES = {
    "a rare word": {"q": RARE},
    "a common word": {"q": COMMON},
    "a word that is not there": {"q": "zeppelin"},
    "two common words that never meet": {"q": " ".join(APART)},
    "a trait, in another language": {"q": "стрельба"},
    "a hero's name, with filters": {
        "q": HEROES[-1],
        "kind": "roll",
        "member": "admin",
        "from": "2020-01-01",
        "to": "2020-01-14",
    },
}


def search(bench: Bench) -> Iterator[Result]:
    url = bench.holding()
    campaigns.copy(campaigns.played(bench.large, chronicle.play), url)
    databases.settle(url)
    [served] = bench.serve(url)

    def shown(**query: str) -> float:
        return served.pages.get(f"/log?{urlencode(query)}").seconds

    shown()
    unsearched = served.peak_memory()
    for name, query in SEARCHES.items():
        times = medians(partial(shown, **query), shown, max(1, bench.rounds // 10))
        yield Ratio(f"Search for {name} / log page", *times, 10)
    yield Ratio(
        "Peak memory after those searches / before", served.peak_memory(), unsearched, 1.25, "MB"
    )
