"""What every reader of a file of rules gives back."""

from dataclasses import dataclass, field
from typing import Any

from domain.base.refusals import Invalid


@dataclass(slots=True)
class RulesFile:
    format: str  # wardiary, foundry, csv or xlsx
    lists: dict[str, Any] = field(default_factory=dict)  # As `POST /rulebook` takes them.
    warnings: list[Invalid] = field(default_factory=list)
    encoding: str | None = None
