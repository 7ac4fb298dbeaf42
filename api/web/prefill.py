"""A form that is drawn with a draft, or any other body, already in its fields."""

from collections.abc import Iterator
from copy import deepcopy
from typing import Any


class Prefill:
    """Each field takes its own value out, by its name. What no field takes is sent back hidden."""

    def __init__(self, body: dict[str, Any] | None = None) -> None:
        self.body, self._left = body or {}, deepcopy(body or {})

    def take(self, name: str, between: str | None = None) -> str | None:
        """The value as a field shows it. A list needs what stands `between` its items."""
        holder, key = self._place(name)
        value = holder.get(key)
        if isinstance(value, list) and between and all(isinstance(v, str) for v in value):
            return between.join(holder.pop(key))
        if isinstance(value, bool):
            return str(holder.pop(key)).lower()
        if isinstance(value, str | int) and not (between == "\n" and isinstance(value, int)):
            return str(holder.pop(key))
        return None

    def ticks(self, name: str, value: str | None, usual: bool) -> bool:
        """Whether a box is ticked. Of a list's boxes, those that are drawn are the whole list."""
        if not self.body:
            return usual
        if name.endswith("[]"):
            self._left.pop(name[:-2], None)
            return value in self.body.get(name[:-2], ())
        taken = self.take(name)
        return usual if taken is None else taken == ("true" if value is None else value)

    def drop(self, field: str) -> Any:
        """For a field that the form draws in its own way."""
        return self._left.pop(field, None)

    def rest(self) -> Iterator[tuple[str, Any]]:
        """As the names and values of hidden fields, which must come before the others."""
        for field, value in self._left.items():
            if isinstance(value, list) and value and all(isinstance(v, dict) for v in value):
                yield from ((f"{field}.#{n}", item) for n, item in enumerate(value) if item)
            elif value not in (None, {}):
                yield field, value

    def _place(self, name: str) -> tuple[dict[str, Any], str]:
        holder: Any = self._left
        *steps, key = name.split(".")
        for step in steps:
            if step[1:].isdecimal() and isinstance(holder, list):
                holder = next(iter(holder[int(step[1:]) :]), None)
            else:
                holder = holder.get(step) if isinstance(holder, dict) else None
        return holder if isinstance(holder, dict) else {}, key
