"""The odds that a form shows before it rolls. odds.js asks again as the form is filled in."""

from collections.abc import Iterable
from fractions import Fraction
from typing import Annotated, Any, NamedTuple

from fastapi import Query
from fastapi.responses import HTMLResponse

from api.http.dependencies import Viewer
from api.http.queries import Chances
from api.web.page import PageContext, page_router
from api.web.wording import PageWording
from domain.base.refusals import Conflict, Invalid
from domain.model.state import State
from domain.model.values import total_of
from domain.model.weapons import toughness_of
from domain.rolls import trait_rolls
from domain.rolls.probability import trait_chances
from projections.dice.odds import Prospect, odds

MOST_TRAITS = 200

router = page_router()


class Asked(Chances):
    among: str = ""
    """The traits that the form has a button for, a line each. Each takes the place of `trait`."""


class Outlook(NamedTuple):
    asked: dict[str, Any]
    prospect: Prospect | None
    refusal: str | None = None  # Why there are no odds to give.
    pierced: int = 0  # The armour that a weapon's damage ignores.


def outlook(p: PageContext, **asked: Any) -> Outlook:
    try:
        found = odds(p.r, p.translator, **asked)
    except (Conflict, Invalid) as refusal:
        return Outlook(asked, None, PageWording(p.translator, p.r)(refusal))
    target = p.state.find(asked.get("target")) if asked.get("damage") else None
    pierced = (toughness_of(target) or 0) - (found["against"] or 0) if target else 0
    return Outlook(asked, found, pierced=pierced)


def trait_chances_of(
    p: PageContext, among: Iterable[str], **asked: Any
) -> dict[str, Prospect | None]:
    return {trait: outlook(p, **asked | {"trait": trait}).prospect for trait in among}


@router.get("/odds")
def odds_shown(caller: Viewer, query: Annotated[Asked, Query()]) -> HTMLResponse:
    """A piece of a form, for odds.js."""
    p = PageContext(caller, query)
    asked = query.model_dump(exclude={"at", "lang", "among"}, exclude_defaults=True)
    return p.render(
        "dice/odds_shown.html",
        traits=trait_chances_of(p, query.among.splitlines()[:MOST_TRAITS], **asked),
        found=None if query.among else outlook(p, **asked),
    )


def soak_chances(state: State, hero: str, hit: int) -> tuple[Fraction, Fraction]:
    """Of cancelling a wound, and more than one. The hit's own wounds do not hinder the roll."""
    intent = trait_rolls.Intent(hero, "vigor", "soak", hit=hit)
    trait = trait_rolls.trait_for(state, intent)
    chances = trait_chances(trait.sides, total_of(trait_rolls.modifiers(state, intent, trait)))
    return chances["success"] + chances["raise"], chances["raise"]
