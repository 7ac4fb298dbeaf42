"""The enemies of fights gone by. There are ever more of them, so the pages leave them out."""

from domain.combat.fighters import can_fight
from domain.model.sheets import Sheet, Unit
from domain.model.state import State

LATELY = 5  # Entries. With no engagement open, they stand in for one.


def beaten(state: State, head: int) -> set[str]:
    """Those who cannot fight, and have had no part in this engagement."""
    since = state.engagement.born if state.engagement else head - LATELY
    attacks = (attack for made in state.attacks.values() for attack in made if attack.entry > since)
    involved = {id for attack in attacks for id in (attack.character, attack.target)}
    if round := state.round:
        involved.update(round.sidelined, (hand.fighter for hand in round.hands))

    def had_a_part(sheet: Sheet) -> bool:
        hurt = 0 if isinstance(sheet, Unit) else sheet.blow.at
        return sheet.id in involved or max(sheet.born, hurt) > since

    enemies = (sheet for sheet in state.sheets().values() if sheet.side == "enemy")
    return {sheet.id for sheet in enemies if not (can_fight(sheet) or had_a_part(sheet))}
