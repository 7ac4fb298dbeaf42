"""What random play picks from, and the commands that it proposes."""

from typing import Any, NamedTuple

from domain.base.inputs import Narrated
from domain.engine.context import Order
from domain.engine.revisions import current

WHY = "So it was."
SKILLS = ("shooting", "notice", "driving", "stealth")


class Pass(Exception):
    """There is nothing to propose."""


class Proposal(NamedTuple):
    order: Order
    subject: tuple
    body: dict[str, Any]

    @property
    def command(self):
        return self.order.body.model_validate(self.body)


def propose(order, /, *subject, **body):
    return Proposal(order, subject, {k: v for k, v in body.items() if v is not None})


class Plays(dict):
    """Functions that propose a command, each with its weight."""

    def often(self, weight):
        def register(play):
            self[play] = weight
            return play

        return register

    def pick(self, scene):
        (play,) = scene.luck.choices(list(self), list(self.values()))
        proposal = play(scene)
        if issubclass(proposal.order.body, Narrated) and scene.maybe(True, 0.6):
            proposal.body["story"] = scene.words()
        return proposal


class Scene:
    """The campaign as it stands, and the luck that picks from it."""

    def __init__(self, view, luck):
        self.view, self.state, self.luck = view, view.state, luck

    def one(self, among):
        if not (among := list(among)):
            raise Pass
        return self.luck.choice(among)

    def some(self, among, least=0):
        among = list(among)
        return self.luck.sample(among, self.luck.randint(min(least, len(among)), len(among)))

    def words(self):
        """A text that no other entry has, and that a test can find again."""
        return f"Text{self.view.head}x{self.luck.getrandbits(24)}x"

    def maybe(self, value, chance=0.5):
        return value if self.luck.random() < chance else None

    def hero(self, fits=lambda hero: hero.can_act):
        return self.one(hero for hero in self.state.characters.values() if fits(hero))

    def mission(self):
        return self.one(self.state.missions.values())

    def entry(self, fits=lambda lead: True):
        """A standing entry: as often one of the last few as one from any depth."""
        first = max(2, self.view.head - 6) if self.maybe(True) else 2
        versions = (current(self.view, e) for e in self.view.entries(first, self.view.head))
        return self.one(v for v in versions if v.stands and fits(v.events[0]))

    def cause(self):
        return self.maybe(True, 0.4) and self.entry().number

    def modifiers(self):
        return [{"value": self.one([-6, -3, -1, 2, 4, 8]), "reason": "the ground"}]

    def faces(self, pool, sides=6):
        """Faces that suit a die of that size or larger; low ones, so that fumbles are common."""
        if pool == "move":
            return [self.luck.randint(1, 6), self.luck.randint(2, 6)]
        return [self.one([1, self.luck.randint(1, sides - 1)])]

    def dice(self):
        pools = {"trait": self.faces("trait", 4), "wild": self.faces("wild")}
        return self.maybe(pools | (self.maybe({"wounds": [self.one([1, 2, 3])]}) or {}), 0.4)

    def throw(self):
        return {"modifiers": self.maybe(self.modifiers()), "dice": self.dice()}
