"""The step that an open mission has come to."""

from typing import Literal

from domain.missions.turns import waiting
from domain.model.play import Mission

NextStep = Literal["deal", "assignment", "turn", "casualties", "conclusion"]


def casualties_are_due(mission: Mission) -> bool:
    return bool(mission.extras) and not mission.casualties


def next_step(mission: Mission) -> NextStep:
    if not mission.deal:
        return "deal"
    if not mission.assignment:
        return "assignment"
    if waiting(mission):
        return "turn"
    return "casualties" if casualties_are_due(mission) else "conclusion"
