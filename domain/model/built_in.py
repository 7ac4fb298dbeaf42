"""The built-in definitions besides the moves. Stored entries rely on them, so a test pins them."""

from typing import Literal

from domain.base.inputs import Tactic
from domain.model.definitions import Bonus, Condition, Edge, MissionCard, Stat, UsualModifier
from domain.model.traits import STATS

BUILT_IN_STATS = {name: Stat(id=name) for name in STATS.names}

_CONDITIONS = (
    Condition(id="spotted", ends="fight"),
    Condition(
        id="pinned",
        ends="fight",
        bonuses=(Bonus(to="moves", value=-2),),
        text="The next move ends it too, and so does sitting a turn out.",
    ),
    Condition(id="initiative", ends="fight"),
    Condition(id="coordination", ends="fight"),
    Condition(id="advantage", ends="fight"),
    Condition(id="exhausted", bonuses=(Bonus(to="traits", value=-1), Bonus(to="moves", value=-1))),
    Condition(id="shaken", text="No attack until a Spirit roll or a benny ends it."),
    Condition(id="bleeding", text="A Vigor roll each round, until healed or stable."),
    Condition(id="stable", text="No longer bleeding out, until the next wound."),
    Condition(id="distracted", ends="turn", bonuses=(Bonus(to="traits", value=-2),)),
    Condition(id="vulnerable", ends="turn", bonuses=(Bonus(to="attacks_against", value=2),)),
    Condition(
        id="stunned",
        ends="fight",
        text="Distracted and Vulnerable, and no attack, until a Vigor roll succeeds.",
    ),
)
IMPLIED = {"stunned": ("distracted", "vulnerable")}
BUILT_IN_CONDITIONS = {condition.id: condition for condition in _CONDITIONS}

# One that is no plain bonus is asked for by name, by the rule that it bends.
_EDGES = (
    Edge(id="Ace", text="As its driver, spends a benny to soak for a vehicle."),
    Edge(id="Combat Reflexes", bonuses=(Bonus(to="recovery", value=2),)),
    Edge(id="Iron Jaw", bonuses=(Bonus(to="soak", value=2),)),
    Edge(id="Hardy", text="A second Shaken result is no wound."),
    Edge(id="Unstoppable", text="Takes at most one wound from a hit, unless it had a Joker."),
    Edge(id="Resilient", text="As an Extra, can take one wound and stand."),
    Edge(id="Very Resilient", text="As an Extra, can take two wounds and stand."),
    Edge(id="Elan", text="+2 on a reroll that a benny pays for."),
    Edge(id="Level Headed", text="Acts on the better of two cards."),
    Edge(id="Improved Level Headed", text="Acts on the best of three cards."),
    Edge(id="Nerves of Steel", text="Ignores one point of wound penalties."),
    Edge(id="Improved Nerves of Steel", text="Ignores two points of wound penalties."),
    Edge(id="Quick", text="Draws again on a card of 5 or lower."),
    Edge(id="Tactician", text="A mission under their command is dealt one more card."),
)
BUILT_IN_EDGES = {edge.id: edge for edge in _EDGES}

# Sheets could hold these before they applied, so a roll records which of them it heeds.
ADDITIONS = ("distracted", "vulnerable", "stunned", "Combat Reflexes", "Iron Jaw")

_CARDS = (
    (("2",), -6, 75),
    (("3", "4", "5"), -4, 50),
    (("6", "7", "8", "9", "10"), -2, 25),
    (("J", "Q", "K", "A"), 0, 10),
    (("joker",), 2, 0),
)
MISSION_CARDS = {
    rank: MissionCard(id=rank, modifier=modifier, casualties=casualties)
    for ranks, modifier, casualties in _CARDS
    for rank in ranks
}


def _usual(edition: str) -> dict[str, UsualModifier]:
    def usual(
        id: str,
        name: str,
        group: str,
        values: tuple[int, int],
        only: Literal["ranged", "melee", ""] = "",
        tactic: Tactic | None = None,
    ) -> UsualModifier:
        value = values[edition == "adventure"]
        return UsualModifier(id=id, name=name, group=group, value=value, only=only, tactic=tactic)

    listed = (
        UsualModifier(
            id="head_or_vitals", name="Head or vitals", group="vitals", value=4, to="damage"
        ),
        usual("medium_range", "Medium range", "range", (-2, -2), "ranged"),
        usual("long_range", "Long range", "range", (-4, -4), "ranged"),
        usual("extreme_range", "Extreme range", "range", (0, -8), "ranged"),
        usual("light_cover", "Light cover", "cover", (-1, -2)),
        usual("medium_cover", "Medium cover", "cover", (-2, -4)),
        usual("heavy_cover", "Heavy cover", "cover", (-4, -6)),
        usual("near_total_cover", "Near total cover", "cover", (-6, -8)),
        usual("dim_light", "Dim light", "light", (-1, -2)),
        usual("darkness", "Darkness", "light", (-2, -4)),
        usual("pitch_darkness", "Pitch darkness", "light", (-4, -6)),
        usual("aimed", "Aimed", "aim", (2, 2), "ranged"),
        usual("autofire", "Autofire", "recoil", (-2, -2), "ranged"),
        usual("ganging_up", "Ganging up", "gang", (1, 1), "melee"),
        usual("wild_attack", "Wild attack", "wild", (2, 2), "melee", "wild_attack"),
        usual("two_actions", "Two actions", "actions", (-2, -2)),
        usual("the_drop", "The Drop", "drop", (4, 4), tactic="the_drop"),
    )
    return {each.id: each for each in listed if each.value}


USUAL_MODIFIERS = {"deluxe": _usual("deluxe"), "adventure": _usual("adventure")}
