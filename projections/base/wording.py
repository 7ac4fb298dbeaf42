"""An entry as it is read: in the version that the rulings left, and with its words as corrected.

The corrections are laid over it here and never stored in a ruling's replacement events, so they
outlast an amend or a replay, and can still be undone after one.
"""

from collections.abc import Mapping

from domain.engine.entries import Entry
from domain.engine.events import Event, Worded
from domain.engine.revisions import Ruled, Version, current, title_of
from domain.engine.stories import StoryTold, story_of, takes_story_told
from domain.missions.briefings import MissionBriefed
from domain.missions.past import MissionReported
from domain.moves.engagements import EngagementOpened
from projections.base.reading import Reading


def as_read(r: Reading, entry: Entry) -> Version:
    return corrected(r, current(r, entry))


def corrected(r: Reading, version: Version) -> Version:
    if not r.docket.corrections:
        return version
    words, (lead, *rest) = r.docket.words(version.number, r.head), version.events
    if lead.closes:
        opening = next((f["entry"] for f in version.follows if f["how"] == "step"), 0)
        lead = lead.model_copy(update={"title": title_of(r, opening, vars(lead)["title"])})
    elif version.number not in r.docket.corrections:
        return version
    if type(lead) is not Ruled:  # Its other events are those of other entries.
        rest = [
            _reworded(e, r.docket.words(version.number, r.head, place) if e.is_a_part else words)
            for place, e in enumerate(rest, start=1)
        ]
    if "story" in words and takes_story_told(type(lead)) and not story_of(version.events):
        rest.insert(0, StoryTold(story=words["story"]))
    return version._replace(events=(_reworded(lead, words), *rest))


def title_by_id(r: Reading, id: str) -> str:
    """The title of a mission or an engagement, for a sentence.

    A command is answered with its sentence and must not wait for the index, so this does without.
    """
    openings: list[tuple[int, MissionBriefed | MissionReported | EngagementOpened]] = [
        *r.landmarks(MissionReported),
        *r.landmarks(MissionBriefed),
        *r.landmarks(EngagementOpened),
    ]
    return next((title_of(r, n, each.title) for n, each in openings if each.id == id), id)


def _reworded(event: Event, words: Mapping[Worded, str]) -> Event:
    own: dict[str, str] = {field: words[field] for field in event.words if field in words}
    return event.model_copy(update=own) if own else event
