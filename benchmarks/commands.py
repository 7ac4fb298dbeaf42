"""The commands that are timed."""

from itertools import cycle

from benchmarks.bench import Served
from benchmarks.client import Answer, Client
from benchmarks.play import HEROES
from benchmarks.ratios import Timed
from domain.rolls.trait_rolls import TraitRolled

_heroes = cycle(HEROES)


def roll(client: Client) -> Answer:
    """What "a command" means here: a trait roll, with the server's dice and an Idempotency-Key."""
    return client.post("/rolls", character=next(_heroes), trait="notice")


def command(client: Client) -> Timed:
    return lambda: roll(client).seconds


def rule(served: Served, entry: int, ruling: str, modifier: int = -2) -> Answer:
    dusk = {} if ruling == "undo" else {"modifiers": [{"value": modifier, "reason": "dusk"}]}
    path = f"/entries/{entry}/rulings"
    return served.gm.post(path, ruling=ruling, reason="It was dusk.", cascade=True, **dusk)


def oldest_roll(served: Served) -> int:
    log = served.view.entries(1, served.view.head)
    return next(entry.number for entry in log if isinstance(entry.events[0], TraitRolled))
