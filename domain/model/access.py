"""Who may do what in a campaign."""

from typing import Literal, NamedTuple

from domain.base.refusals import Forbidden
from domain.model.sheets import Character, Sheet
from domain.model.state import State

Role = Literal["viewer", "player", "gm", "admin"]
ROLES: tuple[Role, ...] = ("viewer", "player", "gm", "admin")  # Each may do all that those before.


class Actor(NamedTuple):
    name: str
    role: Role
    member: str | None = None
    characters: tuple[str, ...] = ()

    def is_at_least(self, role: Role) -> bool:
        return ROLES.index(self.role) >= ROLES.index(role)

    @property
    def is_gm(self) -> bool:
        return self.is_at_least("gm")

    def plays(self, hero: str) -> bool:
        return self.is_gm or (self.role == "player" and hero in self.characters)

    def acts_for(self, sheet: Sheet) -> bool:
        """Whether the sheet is theirs to play. Enemies, units and vehicles are the GM's alone."""
        hero = isinstance(sheet, Character) and sheet.side == "allied"
        return self.plays(sheet.id) if hero else self.is_gm

    def may_correct(self, author: str | None) -> bool:
        return self.is_gm or (self.role == "player" and self.member == author)

    def may_erase(self, author: str | None) -> bool:
        """Their own name and words stay theirs to erase, even if they now only read."""
        return self.is_gm or (author is not None and self.member == author)

    def may_enter_dice(self, state: State) -> bool:
        return self.is_gm or state.table_dice == "everyone"

    def require(self, role: Role) -> None:
        if self.is_at_least(role):
            return
        if role == "admin":
            raise Forbidden("forbidden", "Only the server's admin may do this.")
        if role == "gm":
            raise Forbidden("forbidden", "Only the GM may do this. Ask the GM.")
        raise Forbidden("forbidden", "A viewer only reads. Ask the GM for a player's link.")

    def require_hero(self, hero: Character) -> None:
        if self.acts_for(hero):
            return
        if hero.side == "enemy":
            raise Forbidden(
                "not-your-hero", "{name} is an enemy, whom only the GM plays.", name=hero.name
            )
        raise Forbidden(
            "not-your-hero", "{name} is not your hero. Ask their player or the GM.", name=hero.name
        )


ADMIN = Actor("Admin", "admin")
