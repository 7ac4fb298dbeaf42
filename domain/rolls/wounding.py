"""The stake of a roll that wounds or heals, which a better reroll has to take back."""

from domain.model.play import Attempt
from domain.model.state import State
from domain.rolls.trait_rolls import Stake
from domain.roster.tracks import restore_vitals


class Wounding(Stake):
    """A roll whose consequences are on wound tracks."""

    def take_back(self, state: State, attempt: Attempt, entry: int) -> None:
        for id in filter(None, (attempt.character, attempt.target)):
            take_back_blow(state, id, attempt.entry, entry)


def take_back_blow(state: State, id: str, roll: int, entry: int) -> None:
    """Fold away what that roll did to the sheet's wounds, for its reroll in `entry`."""
    sheet = state.wounded(id)
    blow = sheet.blow
    if blow.by != roll:
        return
    at = blow.at if sheet.wounds == blow.before else entry
    if blow.mended:
        injuries = (*blow.mended, *state.characters[id].injuries)
        state.change(id, injuries=tuple(sorted(injuries, key=lambda i: i.entry)))
    blow = blow._replace(at=at, hit=0, undone=(blow.at, sheet.wounds), mended=())
    state.change(id, wounds=blow.before, blow=blow)
    if blow.vitals:
        restore_vitals(state, id)
