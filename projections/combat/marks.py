"""What bears on a fighter, besides wounds."""

from domain.combat.fighters import is_shaken
from domain.combat.recovery import is_bleeding
from domain.model.sheets import Character, Sheet, Unit, can_fight


def marks(sheet: Sheet) -> list[str]:
    """As words of the game, such as `shaken`."""
    if isinstance(sheet, Unit):
        return ["panicking"] * sheet.panicking
    if can_fight(sheet):
        return ["shaken"] * is_shaken(sheet)
    return [sheet.status, *["bleeding"] * (isinstance(sheet, Character) and is_bleeding(sheet))]
