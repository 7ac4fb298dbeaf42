"""Clauses about the campaign itself: settings, dice keys, game nights and notes."""

from domain.housekeeping.army_changes import ArmyEdited
from domain.housekeeping.closing import CampaignClosed, CampaignReopened
from domain.housekeeping.dice_keys import KeyAbandoned, KeyCommitted, KeyRevealed
from domain.housekeeping.game_nights import GameNightStarted
from domain.housekeeping.notes import NoteWritten
from domain.housekeeping.settings import (
    CampaignFounded,
    RuleSetsChosen,
    SettingsChanged,
    TurnOrderSet,
)
from projections.base.translator import Sentence
from projections.text.summaries.telling import Telling, says, tells

says(CampaignFounded, "The campaign “{name}” begins", alone=True)
says(CampaignClosed, "The campaign is closed", alone=True)
says(CampaignReopened, "The campaign is reopened")
says(KeyRevealed, "Dice key {number} is revealed")
says(KeyAbandoned, "Dice key {number} is given up unrevealed")
says(NoteWritten, "A note on #{because}: “{text}”", "A note: “{text}”")
says(
    GameNightStarted,
    "The game night “{title}” begins ({date_in_game})",
    "The game night “{title}” begins",
    "A game night begins ({date_in_game})",
    "A game night begins",
    alone=True,
)

RULE_SET_NAMES = {
    "missions": Sentence("narrative missions"),
    "combat": Sentence("combat in rounds"),
    "moves": Sentence("the 2d6 war moves"),
}
_TURN_ORDERS = {
    "cards": Sentence("turns go by the cards"),
    "free": Sentence("turns are taken in any order"),
}


@tells(SettingsChanged)
def _settings(event: SettingsChanged, telling: Telling) -> str:
    changes = []
    if event.name:
        changes.append(telling.say("the campaign is now called “{name}”", name=event.name))
    if event.edition == "deluxe":
        changes.append(telling.say("the Deluxe edition applies"))
    if event.edition == "adventure":
        changes.append(telling.say("the Adventure edition applies"))
    if event.army:
        changes.append(telling.say("there is a new list of ranks and medals"))
    if event.table_dice == "everyone":
        changes.append(telling.say("everyone may enter real dice"))
    if event.table_dice == "gm":
        changes.append(telling.say("only the GM enters real dice"))
    changes += (
        _TURN_ORDERS[e.turn_order](telling.translator)
        for e in telling.events
        if type(e) is TurnOrderSet
    )
    for chosen in telling.events:
        if type(chosen) is RuleSetsChosen:
            sets = telling.series(
                RULE_SET_NAMES[each](telling.translator) for each in chosen.rule_sets
            )
            changes.append(
                telling.say("the built-in rules are {sets}", sets=sets)
                if sets
                else telling.say("no built-in rules are used")
            )
    return telling.say("The settings change: {changes}", changes=telling.series(changes))


@tells(TurnOrderSet, RuleSetsChosen)
def _untold(event: TurnOrderSet | RuleSetsChosen, telling: Telling) -> str:
    return ""  # It is among the changes of the settings.


_ARMY_EDITS = {
    ("rank", "added"): Sentence("the rank {now} is added"),
    ("rank", "removed"): Sentence("the rank {was} is removed"),
    ("rank", "edited"): Sentence("the rank {now} is edited"),
    ("rank", "renamed"): Sentence("the rank {was} is renamed {now}"),
    ("medal", "added"): Sentence("the medal {now} is added"),
    ("medal", "removed"): Sentence("the medal {was} is removed"),
    ("medal", "edited"): Sentence("the medal {now} is edited"),
    ("medal", "renamed"): Sentence("the medal {was} is renamed {now}"),
}


@tells(ArmyEdited)
def _army_edited(event: ArmyEdited, telling: Telling) -> str:
    was, now = telling.term(event.was or ""), telling.term(event.now or "")
    how = "added" if not was else "removed" if not now else "edited" if was == now else "renamed"
    return _ARMY_EDITS[event.item, how](telling.translator, was=was, now=now)


@tells(KeyCommitted)
def _committed(event: KeyCommitted, telling: Telling) -> str:
    if event is telling.events[0]:
        return telling.say("Dice key {number} comes into use", number=event.number)
    return telling.say("key {number} takes its place", number=event.number)
