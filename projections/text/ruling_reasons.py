"""Why a ruling fells or affects a later entry, in words."""

from collections.abc import Callable, Iterable

from typing_extensions import TypedDict

from domain.engine.revisions import Finding
from projections.base.reading import Reading, name_of
from projections.base.translator import Translator


class Explained(TypedDict):
    entry: int
    reason: str
    code: str


# Each is given the finding's subject as `name`, and its `was` and `now`.
WORDINGS: dict[str, Callable[..., str]] = {
    "basis_changed": lambda t, **g: t.say(
        "It relies on #{was}, which is no longer as it was.", **g
    ),
    "basis_struck": lambda t, **g: t.say("It follows from #{was}, which is struck.", **g),
    "sheet_gone": lambda t, **g: t.say("It needs the sheet made in #{was}, which is struck.", **g),
    "hit_gone": lambda t, **g: t.say("The hit that it soaks is gone."),
    "no_deed": lambda t, **g: t.say("There is no longer a deed for it to reward."),
    "step_taken": lambda t, **g: t.say("That step is already taken, or no longer open."),
    "too_late": lambda t, **g: t.say("It would now come too late."),
    "mission_closed": lambda t, **g: t.say("The mission is not open at that point."),
    "party_changed": lambda t, **g: t.say("Other heroes are on the mission at that point."),
    "last_hero": lambda t, **g: t.say("{name} would be the last hero on the mission.", **g),
    "could_fall": lambda t, **g: t.say("It could fall, depending on the new dice."),
    "cannot_act": lambda t, **g: t.say("{name} would not have been able to act.", **g),
    "critical_stands": lambda t, **g: t.say("The critical failure of {name} would stand.", **g),
    "nothing_to_heal": lambda t, **g: t.say("{name} would have had no wound to mend.", **g),
    "not_eligible": lambda t, **g: t.say("{name} would not have had the rank for it.", **g),
    "other_die": lambda t, **g: t.say("{name} would have rolled a d{now}, not a d{was}.", **g),
    "other_modifiers": lambda t, **g: t.say(
        "{name} would have had other modifiers: {now} in all, where it was {was}.", **g
    ),
    "other_deal": lambda t, **g: t.say("The number of cards would be {now}, not {was}.", **g),
    "other_strength": lambda t, **g: t.say("The fit Extras would number {now}, not {was}.", **g),
    "too_few_extras": lambda t, **g: t.say("{name} would have had too few fit Extras.", **g),
    "vehicle_destroyed": lambda t, **g: t.say("{name} would already have been destroyed.", **g),
    "not_down": lambda t, **g: t.say("{name} is no longer down.", **g),
    "not_offered": lambda t, **g: t.say("{name} could not have paid for that choice.", **g),
    "not_senior": lambda t, **g: t.say("{name} would not have been the senior hero.", **g),
    "choice_pending": lambda t, **g: t.say("{name} would have had a choice to make first.", **g),
    "no_need_to_rally": lambda t, **g: t.say("{name} would not have needed rallying.", **g),
    "not_pinned": lambda t, **g: t.say("{name} would not have been pinned.", **g),
    "no_medic": lambda t, **g: t.say("No medic would have been within reach of {name}.", **g),
    "too_few_of_them": lambda t, **g: t.say("{name} would have had too few such Extras.", **g),
    "no_bennies": lambda t, **g: t.say("{name} would not have had the bennies.", **g),
    "no_supplies": lambda t, **g: t.say("{name} would not have had the supplies.", **g),
    "no_power_points": lambda t, **g: t.say("{name} would not have had the power points.", **g),
    "no_readiness": lambda t, **g: t.say("{name} would not have had the readiness.", **g),
}


def explained(r: Reading, findings: Iterable[Finding], translator: Translator) -> list[Explained]:
    return [
        {"entry": finding.entry, "reason": _words(r, finding, translator), "code": finding.code}
        for finding in findings
    ]


def _words(r: Reading, finding: Finding, translator: Translator) -> str:
    name = finding.subject and name_of(r, finding.subject)
    return WORDINGS[finding.code](translator, name=name, was=finding.was, now=finding.now)
