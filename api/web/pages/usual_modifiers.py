"""The modifiers that a table gives most often, to be added with a tap."""

from typing import Literal, NamedTuple

from api.http.language import LANGUAGES, translator_for
from domain.model.play import Attack
from domain.model.state import Edition
from projections.base.translator import Sentence


class Usual(NamedTuple):
    group: str  # Those of one group exclude each other.
    label: Sentence
    deluxe: int
    adventure: int
    only: Literal["ranged", "melee", ""] = ""

    def value(self, edition: Edition) -> int:
        return self.deluxe if edition == "deluxe" else self.adventure


TO_HIT = (
    Usual("range", Sentence("Medium range"), -2, -2, "ranged"),
    Usual("range", Sentence("Long range"), -4, -4, "ranged"),
    Usual("cover", Sentence("Light cover"), -1, -2),
    Usual("cover", Sentence("Medium cover"), -2, -4),
    Usual("cover", Sentence("Heavy cover"), -4, -6),
    Usual("light", Sentence("Dim light"), -1, -2),
    Usual("light", Sentence("Darkness"), -2, -4),
    Usual("aim", Sentence("Aimed"), 2, 2, "ranged"),
    Usual("recoil", Sentence("Autofire"), -2, -2, "ranged"),
    Usual("gang", Sentence("Ganging up"), 1, 1, "melee"),
    Usual("wild", Sentence("Wild attack"), 2, 2, "melee"),
    Usual("actions", Sentence("Two actions"), -2, -2),
    Usual("drop", Sentence("The Drop"), 4, 4),
)
TO_DAMAGE = (
    Usual("vitals", Sentence("Head or vitals"), 4, 4),
    Usual("wild", Sentence("Wild attack"), 2, 2, "melee"),
    Usual("drop", Sentence("The Drop"), 4, 4),
)


def carried_over(attack: Attack) -> list[Usual]:
    """Those of the attack that add to its damage too, in whichever language they were tapped."""
    reasons = {modifier.detail for modifier in attack.modifiers if modifier.kind == "own"}
    both = (usual for usual in TO_DAMAGE if usual in TO_HIT)
    return [
        usual
        for usual in both
        if reasons
        and any(usual.label(translator_for(code)) in reasons for code in LANGUAGES.values())
    ]
