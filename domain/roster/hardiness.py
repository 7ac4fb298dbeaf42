"""What sets a character apart in a fight: the wounds that they can take, and their own bonuses."""

from collections.abc import Iterable
from typing import Annotated, Any, Literal

from pydantic import Field

from domain.base.inputs import Form
from domain.base.refusals import Invalid
from domain.engine.events import Event
from domain.model.bonuses import read_bonus
from domain.model.definitions import Bonus
from domain.model.limits import MOST_BONUSES, MOST_WOUNDS
from domain.model.sheets import Character, usual_wound_limit
from domain.model.state import State
from domain.model.tracks import get_up, track_on
from domain.model.traits import has_edge
from domain.roster.tracks import Targeted

_RESILIENCE = {"Very Resilient": 2, "Resilient": 1}
Wounds = Annotated[int, Field(strict=True, ge=0, le=MOST_WOUNDS)]
Figure = Literal["wound_limit", "resilience", "ignores_wounds"]


class HardinessSet(Targeted):
    """Only what changed. `resilience` is what the edges give, since a fold asks no rule."""

    hardiness: dict[Figure, int | None]

    def at_stake(self) -> Iterable[str | None]:
        return (self.target,)

    def evolve(self, state: State, entry: int) -> None:
        figures: Any = self.hardiness
        state.change(self.target, **figures)
        hero = state.characters[self.target]
        state.change(hero.id, wounds=track_on(hero, "wounds").hold(hero.wounds))
        get_up(state, hero.id)

    def is_paperwork(self) -> bool:
        return True

    def unsound(self, state: State) -> Iterable[str]:
        if any(n is None and figure != "wound_limit" for figure, n in self.hardiness.items()):
            yield "hardiness"


class BonusesSet(Targeted):
    bonuses: tuple[Bonus, ...] = ()

    def evolve(self, state: State, entry: int) -> None:
        state.change(self.target, bonuses=self.bonuses)

    def is_paperwork(self) -> bool:
        return True


class Hardiness(Form):
    wound_limit: Wounds | None = None
    """The wounds that they can take and stand. Without it, or with null in a change, it is 3,
    and for an Extra 0, or what Resilient gives."""
    ignores_wounds: Wounds | None = None
    """So many points of the wound penalty."""
    bonuses: Annotated[list[Bonus], Field(max_length=MOST_BONUSES)] | None = None
    """As an edge of the rulebook has them. In a change, all of them."""


def resilience_of(edges: Iterable[str]) -> int:
    held = list(edges)
    return next((wounds for edge, wounds in _RESILIENCE.items() if has_edge(held, edge)), 0)


def wound_limit_by(edges: Iterable[str], *, wild: bool) -> int:
    """That of a sheet with these edges, if it gives none of its own."""
    return usual_wound_limit(resilience_of(edges), wild=wild)


def hardened(
    given: Hardiness, id: str, edges: Iterable[str], *, wild: bool, hero: Character | None = None
) -> list[Event]:
    """What makes a sheet so. `edges` and `wild` are as they will be. A new one has no `hero`."""
    held: dict[Figure, int | None] = {
        "wound_limit": hero.wound_limit if hero else None,
        "resilience": hero.resilience if hero else 0,
        "ignores_wounds": hero.ignores_wounds if hero else 0,
    }
    wanted, resilience = dict(held), resilience_of(edges)
    wanted["resilience"] = resilience
    if "wound_limit" in given.model_fields_set:
        is_usual = given.wound_limit == usual_wound_limit(resilience, wild=wild)
        wanted["wound_limit"] = None if is_usual else given.wound_limit
    if "ignores_wounds" in given.model_fields_set:
        wanted["ignores_wounds"] = given.ignores_wounds or 0
    changed = {figure: number for figure, number in wanted.items() if number != held[figure]}
    events: list[Event] = [HardinessSet(target=id, hardiness=changed)] if changed else []
    try:
        bonuses = None if given.bonuses is None else tuple(map(read_bonus, given.bonuses))
    except Invalid as refusal:
        raise refusal.about("bonuses") from None
    if bonuses is not None and bonuses != (hero.bonuses if hero else ()):
        events.append(BonusesSet(target=id, bonuses=bonuses))
    return events
