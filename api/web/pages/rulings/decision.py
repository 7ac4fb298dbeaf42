"""What the GM is shown before confirming a ruling."""

from time import monotonic
from typing import NamedTuple

from api.web.page import PageContext
from api.web.wording import PageWording
from domain.base.refusals import Conflict, Refusal
from domain.engine.decide import trial
from domain.engine.sweeps import Unfinished
from domain.rulings import rulings
from projections.log import weighing
from projections.log.weighing import RulingPreview, Weighing
from projections.story.diary import of_an_earlier_night

WORK_FOR = 0.7  # Seconds, before a long preview answers with its progress.


class Decision(NamedTuple):
    """A preview, a refusal or the progress so far. With none, it waits for the corrections."""

    deep: bool = False
    preview: RulingPreview | None = None
    tried: Weighing | None = None
    keeping: RulingPreview | None = None  # With the tracks kept, if that is worth offering.
    keeps: bool = False  # The GM has ticked that.
    refusal: str | None = None
    progress: float | None = None


def is_deep(p: PageContext, number: int) -> bool:
    return p.r.workings.is_deep(p.r.docket.subject(number), p.r.head)


def refused(p: PageContext, refusal: Refusal) -> Decision:
    return Decision(refusal=PageWording(p.translator, p.r)(refusal))


def decide(p: PageContext, number: int, rule: rulings.Rule) -> Decision:
    deadline = monotonic() + WORK_FOR
    while True:
        try:
            return _weighed(p, number, rule)
        except Conflict as refusal:
            return refused(p, refusal)
        except Unfinished as so_far:
            if monotonic() > deadline:
                return Decision(deep=True, keeps=rule.keep_tracks, progress=so_far.share)


def _weighed(p: PageContext, number: int, rule: rulings.Rule) -> Decision:
    """Of an earlier night's entry, the tracks are also shown as they could be kept."""

    def tried(*, keep_tracks: bool) -> rulings.Preview:
        table = trial(p.r, p.actor, p.r.workings)
        return rulings.preview(table, rule.model_copy(update={"keep_tracks": keep_tracks}), number)

    keeping = None
    if rule.ruling != "uphold" and of_an_earlier_night(p.r, p.r.docket.subject(number)):
        # This comes first, since it takes the other along in the same reading of the log.
        keeping = weighing.preview(p.r, tried(keep_tracks=True), p.translator)
    found = tried(keep_tracks=False)
    preview = weighing.preview(p.r, found, p.translator)
    worth_offering = keeping and (
        rule.keep_tracks
        or keeping["could"]
        or keeping["changes"] != preview["changes"]
        or keeping["falls"] != preview["falls"]
        or keeping["affected"] != preview["affected"]
    )
    weighed = Weighing(p.r, p.r.head + 1, found.events)
    keeping = keeping if worth_offering else None
    return Decision(is_deep(p, number), preview, weighed, keeping, rule.keep_tracks)
