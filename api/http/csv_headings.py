"""The order of a CSV's columns, for the lists whose items are nested or of several types.

Any other list's columns are its item's fields, in order. A field that is not named here comes
after those that are.
"""

from typing import Any

from projections.log.log import LogEntry
from projections.roster.sheets import Campaign

HEADINGS: dict[Any, str] = {
    Campaign: """
        id name head hash edition table_dice army.name army.ranks army.medals
        engagement.id engagement.title engagement.entry missions deeds damaged turn_order closed
    """,
    LogEntry: """
        roll.dice roll.sides roll.source roll.table_pools roll.modifiers roll.total roll.outcome
        roll.against roll.damage.dice roll.damage.wounding_on roll.damage.wounds roll.expression
        roll.dice_by_size cards source status summary owed events falls fallen affected changes
        number hash kind time actor forced characters mission follows draws versions rulings
        disputes options picks about ruling reason reworked restored becomes.total becomes.outcome
        label results warnings member corrections keep_tracks kept order roll.shots roll.wounds
    """,
}
