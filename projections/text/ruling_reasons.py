"""Why a ruling fells or affects a later entry, in words."""

from collections.abc import Iterable

from typing_extensions import TypedDict

from domain.engine.revisions import Finding
from projections.base.reading import Reading, name_of
from projections.base.translator import Sentence, Translator


class Explained(TypedDict):
    entry: int
    reason: str
    code: str


# Each is given the finding's subject as `name`, and its `was` and `now`.
WORDINGS: dict[str, Sentence] = {
    "basis_changed": Sentence("It relies on #{was}, which is no longer as it was."),
    "basis_struck": Sentence("It follows from #{was}, which is struck."),
    "sheet_gone": Sentence("It needs the sheet made in #{was}, which is struck."),
    "hit_gone": Sentence("The hit that it soaks is gone."),
    "no_deed": Sentence("There is no longer a deed for it to reward."),
    "step_taken": Sentence("That step is already taken, or no longer open."),
    "too_late": Sentence("It would now come too late."),
    "mission_closed": Sentence("The mission is not open at that point."),
    "party_changed": Sentence("Other heroes are on the mission at that point."),
    "last_hero": Sentence("{name} would be the last hero on the mission."),
    "could_fall": Sentence("It could fall, depending on the new dice."),
    "cannot_act": Sentence("{name} would not have been able to act."),
    "critical_stands": Sentence("The critical failure of {name} would stand."),
    "nothing_to_heal": Sentence("{name} would have had no wound to mend."),
    "not_eligible": Sentence("{name} would not have had the rank for it."),
    "other_die": Sentence("{name} would have rolled a d{now}, not a d{was}."),
    "other_modifiers": Sentence(
        "{name} would have had other modifiers: {now} in all, where it was {was}."
    ),
    "other_deal": Sentence("The number of cards would be {now}, not {was}."),
    "other_strength": Sentence("The fit Extras would number {now}, not {was}."),
    "too_few_extras": Sentence("{name} would have had too few fit Extras."),
    "vehicle_destroyed": Sentence("{name} would already have been destroyed."),
    "not_down": Sentence("{name} is no longer down."),
    "not_offered": Sentence("{name} could not have paid for that choice."),
    "not_senior": Sentence("{name} would not have been the senior hero."),
    "choice_pending": Sentence("{name} would have had a choice to make first."),
    "no_need_to_rally": Sentence("{name} would not have needed rallying."),
    "not_pinned": Sentence("{name} would not have been pinned."),
    "no_medic": Sentence("No medic would have been within reach of {name}."),
    "too_few_of_them": Sentence("{name} would have had too few such Extras."),
    "no_bennies": Sentence("{name} would not have had the bennies."),
    "no_supplies": Sentence("{name} would not have had the supplies."),
    "no_power_points": Sentence("{name} would not have had the power points."),
    "no_readiness": Sentence("{name} would not have had the readiness."),
}


def explained(r: Reading, findings: Iterable[Finding], translator: Translator) -> list[Explained]:
    return [
        {"entry": finding.entry, "reason": _words(r, finding, translator), "code": finding.code}
        for finding in findings
    ]


def _words(r: Reading, finding: Finding, translator: Translator) -> str:
    name = finding.subject and name_of(r, finding.subject)
    return WORDINGS[finding.code](translator, name=name, was=finding.was, now=finding.now)
