"""Telling apart the sheets that share a name."""

from domain.model.state import State


def namesakes(state: State) -> dict[str, str]:
    """By id, their names numbered in the order that they joined: `Guard (1)` and `Guard (2)`."""
    by_name: dict[str, list[str]] = {}
    for sheet in sorted(state.sheets().values(), key=lambda sheet: sheet.born):
        by_name.setdefault(sheet.name.casefold(), []).append(sheet.id)
    return {
        id: f"{state.sheet(id).name} ({place})"
        for ids in by_name.values()
        if ids[1:]
        for place, id in enumerate(ids, 1)
    }
