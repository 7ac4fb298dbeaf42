"""Clauses about what is reported from before the log."""

from domain.housekeeping.sequels import SequelBegun
from domain.missions.past import AwardInReport, MissionReported, PastImported
from domain.roster.old_awards import AwardReported, OldAward
from projections.base.translator import Sentence
from projections.base.wording import title_by_id
from projections.text.summaries.telling import Telling, says, tells

_MISSIONS = {
    "success": Sentence("The mission “{title}” is reported as a success for {heroes}"),
    "partial": Sentence("The mission “{title}” is reported as a narrow success for {heroes}"),
    "failure": Sentence("The mission “{title}” is reported as a failure for {heroes}"),
    None: Sentence("The mission “{title}” is reported for {heroes}"),
}

says(SequelBegun, "it is a sequel")


@tells(PastImported)
def _imported(event: PastImported, telling: Telling) -> str:
    return telling.count(
        "{n} past mission is brought in from a file",
        "{n} past missions are brought in from a file",
        event.count,
    )


@tells(MissionReported)
def _reported(event: MissionReported, telling: Telling) -> str:
    gaps = {"title": event.title, "heroes": telling.names(event.heroes)}
    if event.fight:
        told = telling.say("The engagement “{title}” is reported for {heroes}", **gaps)
    elif event.aborted:
        told = telling.say("The mission “{title}” is reported as unfinished for {heroes}", **gaps)
    else:
        told = _MISSIONS[event.verdict](telling.translator, **gaps)
    if not event.fallen:
        return told
    return telling.say("{told}; {names} fell there", told=told, names=telling.names(event.fallen))


@tells(AwardInReport)
def _awarded(event: OldAward, telling: Telling) -> str:
    name = telling.name(event.character)
    if event.medal:
        return telling.say(
            "{name} was awarded the {medal}", name=name, medal=telling.term(event.medal)
        )
    if event.rank:
        return telling.say(
            "{name} was given the rank of {rank}", name=name, rank=telling.term(event.rank)
        )
    return telling.say("{name} was promoted", name=name)


@tells(AwardReported)
def _reported_alone(event: AwardReported, telling: Telling) -> str:
    told = _awarded(event, telling)
    if event.mission:
        told = telling.say(
            "{what}, in “{title}”", what=told, title=title_by_id(telling.r, event.mission)
        )
    if event.citation:
        return telling.say(
            "Reported: {told} ({citation})", told=told, citation=telling.quote(event.citation)
        )
    return telling.say("Reported: {told}", told=told)
