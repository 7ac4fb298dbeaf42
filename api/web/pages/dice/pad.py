"""The pad on which real dice are entered, one face at a time."""

from typing import Annotated, Any
from urllib.parse import unquote

from pydantic import Field
from typing_extensions import TypedDict

from api.http.dependencies import Player
from api.http.validation import validated
from api.routes.commands import command_at
from api.web.page import AtMoment, PageContext, page_router
from domain.base.inputs import MAX_EXTRAS, Face, Form, Throwing
from domain.combat.damage import RollDamage, strike_of
from domain.engine import real_dice
from domain.engine.decide import trial
from domain.engine.dice import by_pool

router = page_router()


class Tapped(Form):
    address: Annotated[str, Field(max_length=2000)]
    """That of the command whose dice these are."""
    command: dict[str, Any]
    faces: Annotated[list[Face], Field(max_length=2 * MAX_EXTRAS)]


class Pad(TypedDict):
    dice: dict[str, list[int]]  # As the command takes them.
    kinds: list[str]  # Of each die so far, and then of the next, such as `trait d8`.
    html: str | None  # The pad for the next die, or None once there is none.


@router.post("/pad")
def pad(caller: Player, query: AtMoment, body: Tapped) -> Pad:
    """For pad.js, which sends the command itself once it has the dice. Nothing is recorded here."""
    p = PageContext(caller, query)
    order, subject = command_at(unquote(body.address.removeprefix(p.api())))
    command = validated(order.body, body.command)
    if not isinstance(command, Throwing) or order.kind == "ruling":
        return {"dice": {}, "kinds": [], "html": None}
    dice = real_dice.so_far(p.r, p.actor, order, command, subject, body.faces)
    pools = by_pool(dice.thrown)
    named = (body.command.get("character"), *subject)
    who = next((id for id in named if isinstance(id, str) and p.state.find(id)), None)
    strike = None
    if dice.next and isinstance(command, RollDamage):
        strike = strike_of(trial(p.r, p.actor), command, int(subject[0]))
    shown = dice.next and p.render(
        "dice/pad.html", die=dice.next, pools=pools, who=who, strike=strike
    )
    return {
        "dice": {pool: [each.face for each in thrown] for pool, thrown in pools.items()},
        "kinds": [f"{die.pool} d{die.sides}" for die in (*dice.thrown, dice.next) if die],
        "html": bytes(shown.body).decode() if shown else None,
    }
