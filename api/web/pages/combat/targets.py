"""Whom a fight's forms list, and which of them is the likely one."""

from collections.abc import Iterable
from functools import cached_property
from typing import Literal, NamedTuple

from api.web.beaten import left_over
from api.web.page import PageContext
from domain.combat.fighters import can_be_hit
from domain.combat.recovery import is_bleeding
from domain.combat.rounds import MOST_FIGHTERS, still_fighting
from domain.model.definitions import Move
from domain.model.play import Attack
from domain.model.sheets import Character, Sheet, Unit, Vehicle, can_fight
from domain.model.values import Weapon
from domain.model.weapons import weapons_at_hand
from domain.moves import aiming
from domain.moves.named_rules import deals_damage
from domain.offers import Offer
from domain.offers.combat import takes_damage

FEW_ENEMIES = 8  # With more, the roster is a bestiary, and not all of it is in this fight.


class Arsenal(NamedTuple):
    weapons: list[Weapon]
    weapon: Weapon  # The one last used, and likewise the target.
    foes: list[Sheet]
    bystanders: list[Sheet]  # Friends, the fallen, a vehicle's crew and whoever has no card.
    target: str | None


class PlayableMove(NamedTuple):
    move: Move
    targets: list[Sheet]
    usual: str | None
    takes_a_target: bool
    deals_damage: bool


class Targets:
    def __init__(self, p: PageContext) -> None:
        self._p, self._state, self._offers = p, p.state, p.offers

    @cached_property
    def left_over(self) -> set[str]:
        return left_over(self._p.r)

    def _unbeaten(self, ids: Iterable[str]) -> list[Sheet]:
        return [self._state.sheet(id) for id in ids if id not in self._p.beaten]

    def ride(self, sheet: Sheet) -> Vehicle | None:
        """The working vehicle that the character sits in."""
        seat = self._state.seat_of(sheet) if isinstance(sheet, Character) else None
        vehicle = self._state.vehicles[seat[0]] if seat else None
        return vehicle if vehicle and can_fight(vehicle) else None

    def aboard(self, sheet: Sheet) -> Vehicle | None:
        """The vehicle on whose card the character acts."""
        card, vehicle = self._state.card_of(sheet.id), self.ride(sheet)
        return vehicle if card and vehicle and self._state.card_of(vehicle.id) == card else None

    def arsenal(self, fighter: Sheet) -> Arsenal:
        """A vehicle's gun is first aimed at a vehicle, and any other weapon at people."""
        weapons, attacks = (
            weapons_at_hand(self._state, fighter),
            self._state.attacks.get(fighter.id),
        )
        foes, bystanders = self.of(self._offers.get("attack", fighter.id, force=True))
        guns = [w for w in weapons if (vehicle := self.ride(fighter)) and w in vehicle.weapons]
        likely, last = guns or weapons, attacks[-1] if attacks else None
        weapon = last.weapon if last and last.weapon in weapons else likely[0]
        aimed = min(foes, key=lambda s: isinstance(s, Vehicle) != (weapon in guns), default=None)
        if last and (again := self._state.find(last.target)) and self._is_still_after(last, again):
            aimed = again if again in foes or again.side != fighter.side else aimed
        return Arsenal(weapons, weapon, foes, bystanders, aimed.id if aimed else None)

    def _is_still_after(self, attack: Attack, target: Sheet) -> bool:
        fight = self._state.engagement
        return can_fight(target) and attack.entry > (fight.born if fight else 0)

    def of(self, offer: Offer | None, aimed: str | None = None) -> tuple[list[Sheet], list[Sheet]]:
        """An offer's targets in two lists: the other side's who are in this fight, and the rest.

        The one that is `aimed` at is listed even if it is not offered, so that no other takes its
        place unasked, and its refusal can say why.
        """
        if not (offer and offer.character):
            return [], []
        state, offered = self._state, {*offer.targets, aimed} - {offer.character}
        side = state.sheet(offer.character).side
        others = self._unbeaten(id for id in state.sheets() if id in offered)
        hostile = [s for s in others if s.side != side and can_fight(s)]
        fighting = [s for s in hostile if state.card_of(s.id)]
        fighting = fighting or [s for s in hostile if s.id not in self.left_over][:MOST_FIGHTERS]
        named = {(self.ride(sheet) or sheet).id for sheet in fighting}
        return [s for s in others if s.id in named], [s for s in others if s.id not in named]

    def of_next_hit(self, attack: Attack) -> str | None:
        """A spare hit is aimed at nobody until someone is picked."""
        return attack.next_target if can_be_hit(self._state.sheet(attack.next_target)) else None

    def in_the_blast(self, attack: Attack) -> dict[int, str]:
        """Those whom its damage can still fall on, by the number of their hit."""
        left = {n + 1: attack.target_of(n) for n in attack.hits_left if attack.caught}
        return {n: id for n, id in left.items() if takes_damage(self._state.sheet(id), attack)}

    def newcomers(self) -> list[tuple[Sheet, bool]]:
        """Who could join the round, each with whether they came on the roster during it."""
        offer, round = self._offers.get("newcomers"), self._state.round
        sheets = self._unbeaten(offer.targets) if offer else []
        return [(sheet, bool(round and sheet.born > round.entry)) for sheet in sheets]

    def patients(self, medic: Sheet) -> list[Character]:
        """Whoever bleeds comes first, and then comrades by their wounds, before the medic."""
        offer, heroes = self._offers.get("healing", medic.id), self._state.characters
        wounded = (heroes[each.id] for each in self._unbeaten(offer.targets if offer else ()))
        return sorted(
            (hero for hero in wounded if not hero.fate),
            key=lambda hero: (not is_bleeding(hero), hero.id == medic.id, -hero.wounds),
        )

    def menders(self, step: Literal["healing", "repair"], target: str) -> list[Character]:
        """Who may heal or repair the target: first those who have the skill, and itself last."""
        heroes, offered = self._state.characters, self._offers.all(step, target=target)
        able = (heroes[offer.character] for offer in offered if offer.character)
        return sorted(able, key=lambda hero: (hero.id == target, step not in hero.traits))

    def candidates(self) -> list[tuple[Sheet, bool]]:
        """Who could be dealt in, each with whether they are likely to be."""
        able = self._unbeaten(sheet.id for sheet in self._p.offered("deal_in"))
        if self._state.round:
            likely = still_fighting(self._state)
        else:
            enemies = [s for s in able if s.side == "enemy" and s.id not in self.left_over]
            enemies = [s for s in enemies if not isinstance(s, Vehicle)]
            heroes = [s for s in able if s.side == "allied" and isinstance(s, Character)]
            likely = [*heroes, *(enemies if len(enemies) <= FEW_ENEMIES else ())]
        ticked = {sheet.id for sheet in likely[:MOST_FIGHTERS]}
        return [(sheet, sheet.id in ticked) for sheet in able]

    def playbook(self, hero: Character) -> list[PlayableMove]:
        """The moves that the hero is offered."""
        aimed = dict[str, list[str]]()
        for offer in self._offers.all("move", hero.id, force=True):
            aimed.setdefault(offer.options[0], []).extend(offer.targets)
        moves = self._state.rulebook.playable
        found = (self._playable(moves[name], hero, ids) for name, ids in aimed.items())
        return [each for each in found if each.targets or not each.move.targets]

    def _playable(self, move: Move, hero: Character, ids: list[str]) -> PlayableMove:
        targets, usual = self._unbeaten(ids), aiming.usual_target(self._state, move, hero)
        if usual in self.left_over:
            units = (s for s in targets if isinstance(s, Unit) and s.side == "enemy")
            usual = next((s.id for s in units if can_fight(s) and s.id not in self.left_over), None)
        elif not usual and move.targets:
            listed = {sheet.id for sheet in targets}
            usual = next((each.id for each in self.patients(hero) if each.id in listed), None)
        return PlayableMove(move, targets, usual, aiming.takes_a_target(move), deals_damage(move))
