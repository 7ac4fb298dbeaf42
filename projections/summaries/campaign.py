"""Clauses about the campaign itself: settings, dice keys, game nights and notes."""

from domain.housekeeping.dice_keys import KeyAbandoned, KeyCommitted, KeyRevealed
from domain.housekeeping.game_nights import GameNightStarted
from domain.housekeeping.notes import NoteWritten
from domain.housekeeping.settings import CampaignFounded, SettingsChanged
from projections.summaries.scene import Scene, brief, tells


@tells(CampaignFounded, alone=True)
def _founded(event: CampaignFounded, scene: Scene) -> str:
    return scene.say("The campaign “{name}” begins", name=event.name)


@tells(SettingsChanged)
def _settings(event: SettingsChanged, scene: Scene) -> str:
    changes = []
    if event.name:
        changes.append(scene.say("the campaign is now called “{name}”", name=event.name))
    if event.edition == "deluxe":
        changes.append(scene.say("the Deluxe edition applies"))
    if event.edition == "adventure":
        changes.append(scene.say("the Adventure edition applies"))
    if event.army:
        changes.append(scene.say("there is a new list of ranks and medals"))
    if event.table_dice == "everyone":
        changes.append(scene.say("everyone may enter real dice"))
    if event.table_dice == "gm":
        changes.append(scene.say("only the GM enters real dice"))
    return scene.say("The settings change: {changes}", changes=scene.series(changes))


@tells(KeyRevealed)
def _revealed(event: KeyRevealed, scene: Scene) -> str:
    return scene.say("Dice key {number} is revealed", number=event.number)


@tells(KeyAbandoned)
def _abandoned(event: KeyAbandoned, scene: Scene) -> str:
    return scene.say("Dice key {number} is given up unrevealed", number=event.number)


@tells(KeyCommitted)
def _committed(event: KeyCommitted, scene: Scene) -> str:
    if event is scene.events[0]:
        return scene.say("Dice key {number} comes into use", number=event.number)
    return scene.say("key {number} takes its place", number=event.number)


@tells(GameNightStarted, alone=True)
def _game_night(event: GameNightStarted, scene: Scene) -> str:
    title, date = event.title, event.date_in_game
    if title and date:
        return scene.say("The game night “{title}” begins ({date})", title=title, date=date)
    if title:
        return scene.say("The game night “{title}” begins", title=title)
    if date:
        return scene.say("A game night begins ({date})", date=date)
    return scene.say("A game night begins")


@tells(NoteWritten)
def _note(event: NoteWritten, scene: Scene) -> str:
    if event.because:
        return scene.say(
            "A note on #{entry}: “{text}”", entry=event.because, text=brief(event.text)
        )
    return scene.say("A note: “{text}”", text=brief(event.text))
