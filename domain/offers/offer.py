"""An offer: one step of play that a person may take now."""

from typing import Literal, NamedTuple

Step = Literal[
    # A mission.
    "briefing", "deal", "assignment", "turn", "casualties", "withdrawal", "conclusion", "award",
    "promotion",
    # A fight.
    "round", "deal_in", "attack", "pass", "damage", "spread", "forgo", "recovery", "shake_off",
    "incapacitation", "bleeding", "hold", "release", "newcomers",
    # At any time.
    "roll", "reroll", "free_reroll", "soak", "healing", "natural_healing", "repair", "move",
    "choice", "sit_out",
    # On a sheet.
    "spending", "raising", "lowering", "edit", "fate", "decoration", "return_of_extras",
]  # fmt: skip


class Offer(NamedTuple):
    """What the command for a step is to be given. A step leaves out what it has no use for."""

    step: Step
    character: str | None = None  # The character, unit or vehicle that takes or undergoes the step.
    entry: int | None = None  # The roll, hit, attack, move or deed that the step answers.
    mission: str | None = None
    targets: tuple[str, ...] = ()  # The sheets that the step may be aimed at.
    options: tuple[str, ...] = ()  # The moves, medals, ranks, tracks or statuses to pick from.
    needs_force: bool = False  # The command takes the step only with `force`, so only from a GM.
