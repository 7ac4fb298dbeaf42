"""What each person may do now: the one answer that pages, `/me` and webhooks show.

`offers(state, viewer).get("soak", "ada")` is the soak that the viewer may roll for Ada, or None.
An offer is made from the checks that its command makes, and the command accepts it.
"""

from collections.abc import Callable, Iterable, Iterator
from typing import get_args

from domain.model.access import Actor
from domain.model.sheets import Sheet
from domain.model.state import State
from domain.offers import combat, missions, moves, rolls, sheets
from domain.offers.entries import EntryOffers, offers_on
from domain.offers.offer import Offer, Step

__all__ = ["EntryOffers", "Offer", "Offers", "Step", "offers", "offers_on"]

_FINDERS: dict[Step, Callable[[State, Actor], Iterator[Offer]]] = {
    "briefing": missions.briefing,
    "deal": missions.deal,
    "assignment": missions.assignment,
    "turn": missions.turn,
    "casualties": missions.casualties,
    "withdrawal": missions.withdrawal,
    "conclusion": missions.conclusion,
    "award": missions.award,
    "promotion": missions.promotion,
    "round": combat.next_round,
    "deal_in": combat.deal_in,
    "attack": combat.attack,
    "pass": combat.pass_turn,
    "hold": combat.hold,
    "release": combat.release,
    "newcomers": combat.reinforcement,
    "damage": combat.damage,
    "spread": combat.spread,
    "forgo": combat.forgo,
    "recovery": combat.recovery,
    "shake_off": combat.shake_off,
    "incapacitation": combat.incapacitation,
    "bleeding": combat.bleeding,
    "roll": rolls.roll,
    "healing": rolls.healing,
    "natural_healing": rolls.natural_healing,
    "repair": rolls.repair,
    "choice": moves.choice,
    "sit_out": moves.sit_out,
}
# These steps are worked out for one sheet at a time, and only for those that the viewer acts for.
_FINDERS_FOR_A_SHEET: dict[Step, Callable[[State, Actor, Sheet], Iterator[Offer]]] = {
    "reroll": rolls.reroll,
    "free_reroll": rolls.free_reroll,
    "soak": rolls.soak,
    "move": moves.move,
    "spending": sheets.spending,
    "raising": sheets.raising,
    "lowering": sheets.lowering,
    "edit": sheets.edit,
    "fate": sheets.fate,
    "decoration": sheets.decoration,
    "return_of_extras": sheets.return_of_extras,
}
_TRAIT_ROLLS = frozenset(
    {"roll", "reroll", "free_reroll", "soak", "healing", "natural_healing", "repair"}
    | {"recovery", "shake_off", "incapacitation", "bleeding"}
)


class Offers:
    """One viewer's offers at one moment. A step's offers are worked out when first asked for."""

    def __init__(self, state: State, viewer: Actor) -> None:
        self._state, self._viewer = state, viewer
        self._found: dict[Step, dict[str | None, list[Offer]]] = {}

    def __iter__(self) -> Iterator[Offer]:
        """Every offer, with those that need force."""
        return (offer for step in get_args(Step) for offer in self.all(step, force=True))

    def all(
        self,
        step: Step,
        character: str | None = None,
        *,
        entry: int | None = None,
        mission: str | None = None,
        target: str | None = None,
        force: bool = False,
    ) -> list[Offer]:
        """The step's offers that match what is given. `force` adds those that a GM has to force."""
        return list(self._matching(step, character, entry, mission, target, force))

    def _matching(
        self,
        step: Step,
        character: str | None,
        entry: int | None,
        mission: str | None,
        target: str | None,
        force: bool,
    ) -> Iterator[Offer]:
        return (
            offer
            for offer in self._of(step, character)
            if entry in (None, offer.entry)
            and mission in (None, offer.mission)
            and (target is None or target in offer.targets)
            and (not offer.needs_force or (force and self._viewer.is_gm))
        )

    def get(
        self,
        step: Step,
        character: str | None = None,
        *,
        entry: int | None = None,
        mission: str | None = None,
        force: bool = False,
    ) -> Offer | None:
        """The first offer that `all` would give, or None if the step is not offered."""
        return next(self._matching(step, character, entry, mission, None, force), None)

    def options(self, step: Step, character: str) -> tuple[str, ...]:
        """What there is to pick from in the character's step, which is nothing unless offered."""
        offer = self.get(step, character)
        return offer.options if offer else ()

    def entry(self, step: Step, character: str) -> int | None:
        """The entry that the character's step answers, such as the hit that they may soak."""
        offer = self.get(step, character)
        return offer.entry if offer else None

    def _of(self, step: Step, character: str | None) -> Iterable[Offer]:
        if step in _TRAIT_ROLLS and not self._state.rulebook.is_savage:
            return ()
        if not (find := _FINDERS_FOR_A_SHEET.get(step)):
            return self._by_character(step).get(character, ())
        state, viewer = self._state, self._viewer
        asked = [state.find(character)] if character else state.sheets().values()
        played = (sheet for sheet in asked if sheet and viewer.acts_for(sheet))
        return (offer for sheet in played for offer in find(state, viewer, sheet))

    def _by_character(self, step: Step) -> dict[str | None, list[Offer]]:
        """The step's offers for each character, and all of them under None."""
        if step not in self._found:
            found = self._found[step] = {}
            for offer in _FINDERS[step](self._state, self._viewer):
                for key in {None, offer.character}:
                    found.setdefault(key, []).append(offer)
        return self._found[step]


def offers(state: State, viewer: Actor) -> Offers:
    """The steps of play that the viewer may take now. A GM is offered everyone's."""
    return Offers(state, viewer._replace(role="viewer") if state.closed else viewer)
