"""Which of the corrections to the rules of combat an entry was made under.

A ruling decides an entry again by the rules of its day, since the table may have made up for a
missing one by hand. So an attack, a damage roll and a round each record their `errata`.

0. None.
1. A driver gives a vehicle its Parry, a unit fires only with its fit Extras, a Strength weapon's
   die is at most the wielder's Strength die, a hard hit on a vehicle calls for a control roll,
   and an enemy's Joker gives the enemy bennies.
2. Distracted, Vulnerable, Stunned, Hardy, Unstoppable, Resilient and Hesitant apply, each hit of a
   burst can be soaked, and damage can be rerolled.
"""

from typing import Literal

Errata = Literal[0, 1, 2]
ERRATA: Errata = 2
ADDITIONS_FROM = 2
