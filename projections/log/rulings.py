"""What a GM rules by: the disputes that wait, and the rulings and dice that an entry can take."""

from collections.abc import Iterator

from domain.engine.events import Event
from domain.engine.revisions import Ruling
from projections.base.reading import Reading
from projections.base.translator import Translator
from projections.base.wording import as_read
from projections.indexes.index import open_disputes
from projections.log import log
from projections.log.disputes import Dispute, dispute
from projections.log.weighing import Explained
from projections.text.summaries import summary


def waiting_disputes(
    r: Reading, translator: Translator, limit: int
) -> tuple[list[tuple[Dispute, log.LogEntry]], int]:
    """The oldest, each with the entry that it is about; and how many more there are."""
    waiting = open_disputes(r)
    oldest = [dispute(r, entry) for entry in r.pick(waiting[:limit])]
    return [(d, log.entry(r, d["about"], translator)) for d in oldest], len(waiting) - len(oldest)


def open_pools(lead: Event, ruling: Ruling | None) -> list[str]:
    """Those for which real dice can be given. An amend cannot touch what the server drew."""
    thrown = list(lead.faces())
    pools = [*(each.pool for each in thrown), *lead.further_pools()]
    drawn = {each.pool for each in thrown if ruling == "amend" and not each.table}
    return [pool for pool in dict.fromkeys(pools) if pool not in drawn]


def summarised(
    r: Reading, translator: Translator, findings: list[Explained]
) -> Iterator[tuple[Explained, str]]:
    """Each with the summary of the entry that it is about."""
    found = r.pick(finding["entry"] for finding in findings)
    for finding, each in zip(findings, found, strict=True):
        yield finding, summary(r, as_read(r, each).events, translator)
