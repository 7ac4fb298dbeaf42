"""A task: something that the viewer may do. `templates/table/tasks.html` finds its form."""

from typing import NamedTuple

# These forms fit under a phone's thumb. Any other is shown in a dialog.
_SHORT = frozenset(
    {"action", "damage", "soak", "fall", "bleed", "round", "moves"}
    | {"deal", "turn", "casualties", "conclude", "came_of"}
)


class Task(NamedTuple):
    kind: str  # The name of the macro that draws its form.
    key: object  # What tells it from other tasks of its kind, if there can be others.
    label: str
    about: object = None  # What the macro is given.
    hero: str | None = None  # Whose task it is, or None for the GM's own.
    pressing: bool = True  # If so, it comes under the thumb by itself when its time comes.
    hint: str = ""  # What stands under the thumb, if the form itself does not fit there.

    @property
    def id(self) -> str:
        return f"{self.kind}-{self.key}" if self.key else self.kind

    @property
    def is_short(self) -> bool:
        return self.kind in _SHORT
