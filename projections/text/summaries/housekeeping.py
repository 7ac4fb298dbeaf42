"""Clauses about the campaign itself: settings, dice keys, game nights and notes."""

from domain.housekeeping.dice_keys import KeyAbandoned, KeyCommitted, KeyRevealed
from domain.housekeeping.game_nights import GameNightStarted
from domain.housekeeping.notes import NoteWritten
from domain.housekeeping.settings import CampaignFounded, SettingsChanged
from projections.text.summaries.telling import Telling, brief, tells


@tells(CampaignFounded, alone=True)
def _founded(event: CampaignFounded, telling: Telling) -> str:
    return telling.say("The campaign “{name}” begins", name=event.name)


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
    return telling.say("The settings change: {changes}", changes=telling.series(changes))


@tells(KeyRevealed)
def _revealed(event: KeyRevealed, telling: Telling) -> str:
    return telling.say("Dice key {number} is revealed", number=event.number)


@tells(KeyAbandoned)
def _abandoned(event: KeyAbandoned, telling: Telling) -> str:
    return telling.say("Dice key {number} is given up unrevealed", number=event.number)


@tells(KeyCommitted)
def _committed(event: KeyCommitted, telling: Telling) -> str:
    if event is telling.events[0]:
        return telling.say("Dice key {number} comes into use", number=event.number)
    return telling.say("key {number} takes its place", number=event.number)


@tells(GameNightStarted, alone=True)
def _game_night(event: GameNightStarted, telling: Telling) -> str:
    title, date = event.title, event.date_in_game
    if title and date:
        return telling.say("The game night “{title}” begins ({date})", title=title, date=date)
    if title:
        return telling.say("The game night “{title}” begins", title=title)
    if date:
        return telling.say("A game night begins ({date})", date=date)
    return telling.say("A game night begins")


@tells(NoteWritten)
def _note(event: NoteWritten, telling: Telling) -> str:
    if event.because:
        return telling.say(
            "A note on #{entry}: “{text}”", entry=event.because, text=brief(event.text)
        )
    return telling.say("A note: “{text}”", text=brief(event.text))
