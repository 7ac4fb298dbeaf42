"""What a random GM does behind the screen."""

from domain.engine.secrets import SecretSealed
from domain.housekeeping import secrets
from tests.domain.random_scene import SKILLS, Plays, propose

SECRETS = Plays()


@SECRETS.often(3)
def seal(s):
    kind = s.one(["note", "roll", "roll", "character", "unit", "vehicle"])
    return propose(secrets.seal_secret, **{kind: _BODIES[kind](s)})


@SECRETS.often(4)
def reveal(s):
    sealed = s.entry(lambda lead: type(lead) is SecretSealed)
    return propose(secrets.reveal_secret, sealed.number)


def _roll(s):
    of_trait = {"character": s.hero().id, "trait": s.one(SKILLS), "dice": s.dice() or {}}
    return s.one([of_trait, {"expression": "2d6!"}]) | {"story": s.maybe(s.words())}


_BODIES = {
    "note": lambda s: {"text": s.words(), "because": s.cause()},
    "roll": _roll,
    "character": lambda s: {
        "name": "Spy",
        "gear": ["Poison"],
        "unit": s.maybe(s.one(s.state.units)),
        "medals": s.maybe(["Military Medal"]) or [],
    },
    "unit": lambda s: {"name": "Ambushers", "side": "enemy", "extras": 6},
    "vehicle": lambda s: {"name": "Car", "crew": {s.hero().id: "driver"}},
}
