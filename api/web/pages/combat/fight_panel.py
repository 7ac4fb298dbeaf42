"""How the firefight page lays out one viewer's offers: which come first, and which are folded.

An attack's form lists every target, so only a few are ever on the page. The rest are in folds
that are fetched when they are opened.
"""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from api.web.page import PageContext
from api.web.pages.combat.initiative import cue, marks, order_of_play
from api.web.pages.combat.usual_modifiers import as_given
from api.web.pages.dice.odds import soak_chances
from domain.combat.damage import dice_of, may_spread
from domain.combat.fighters import (
    can_be_hit,
    can_fight,
    is_shaken,
    yet_to_act,
)
from domain.combat.parry import parry_in
from domain.combat.rounds import MOST_FIGHTERS, still_fighting
from domain.combat.usual_modifiers import TO_HIT, carried_over, to_damage
from domain.model.play import JOKERS, Attack
from domain.model.sheets import Character, Sheet, Vehicle
from domain.model.values import Weapon
from domain.model.weapons import UNARMED, toughness_of, weapons_at_hand
from domain.offers import Offer, Step
from domain.offers.combat import hits_of_the_fight
from projections.log import log
from projections.log.log import LogEntry
from projections.table.waiting_in_a_fight import (
    FRESH,
    fall_awaited,
    fall_is_due,
    soak_awaited,
)

MOST_OPEN = 3  # Of attack forms, and of damage forms.
FEW_ENEMIES = 8  # With more, the roster is a bestiary, and not all of it is in this fight.
_OF_COMBAT = ("attack", "damage", "reroll", "soak", "recovery", "bleeding", "incapacitation")


FOR_COMBAT = {
    "as_given": as_given,
    "carried_over": carried_over,
    "cue": cue,
    "dice_of": dice_of,
    "may_spread": may_spread,
    "soak_chances": soak_chances,
    "to_hit": TO_HIT,
    "to_damage": to_damage,
    "unarmed": UNARMED,
    "marks": marks,
    "parry_in": parry_in,
    "toughness_of": toughness_of,
}


class Reactions(NamedTuple):
    """The offers to a fighter that need no turn: what a benny buys, and the rolls of the fallen."""

    fighter: Sheet
    reroll: int | None = None
    soak: int | None = None
    shake_off: bool = False  # With a benny.
    fall: bool = False  # The incapacitation roll is still to be made.
    bleed: bool = False

    def __bool__(self) -> bool:
        return any(self[1:])


class Arsenal(NamedTuple):
    weapons: list[Weapon]
    weapon: Weapon  # The one last used, and likewise the target.
    foes: list[Sheet]
    target: str | None
    bystanders: list[Sheet]  # Friends, the fallen and whoever has no card.


class FightPanel:
    """The fight as one viewer sees it. `recent` is the latest entries, newest first."""

    def __init__(self, p: PageContext, recent: Sequence[LogEntry]) -> None:
        self._p, self._state, self._offers = p, p.state, p.offers
        self._recent = [entry for entry in recent if entry["status"] != "struck"]
        self.round, self.order = p.state.round, order_of_play(p.state)
        self.due = next((place for place in self.order if place.due), None)
        self._waiting = yet_to_act(p.state)
        self._sheets = [s for s in p.state.sheets().values() if s.id not in p.beaten]
        self.played = [sheet for sheet in self._sheets if p.plays(sheet.id)]

    @cached_property
    def latest(self) -> LogEntry | None:
        """What has just happened, unless a round has been dealt since."""
        since = self.round.entry if self.round else self._p.r.head - FRESH
        found = (e for e in self._recent if e["kind"] in _OF_COMBAT and e["number"] > since)
        return next(found, None) if self.round or self._just_involved else None

    @cached_property
    def _cards(self) -> dict[str, str]:
        """Of all who are in the round, on a card of their own or on their vehicle's or unit's."""
        cards = ((sheet.id, self._state.card_of(sheet.id)) for sheet in self._sheets)
        return {id: card for id, card in cards if card}

    @cached_property
    def _free_to_act(self) -> list[Sheet]:
        """The fighters who need no forcing. Of these the GM is shown the head of the order."""
        steps: tuple[Step, ...] = ("attack", "pass", "recovery")
        able = [s for s in self.played if any(self._offers.get(step, s.id) for step in steps)]
        if self._p.actor.is_gm:
            last = self.round.acted[-1:] if self.round else ()
            following = [each.card for each in self._waiting if each.card not in JOKERS][:1]
            near = {*JOKERS, *following, *map(self._state.card_of, last)} - {None}
            able = [sheet for sheet in able if self._cards.get(sheet.id) in near]
        return able

    def _has_actions(self, sheet: Sheet) -> bool:
        return self.can_pass(sheet) or self._can_attack(sheet)

    @cached_property
    def up(self) -> list[Sheet]:
        """Those of the viewer's whose turn it is, or may be if they like."""
        ready = list(filter(self.can_pass, self._free_to_act))
        if self._p.actor.is_gm:
            ready = [s for s in ready if self.due and self._cards[s.id] == self.due.card]
        return [sheet for sheet in ready if self._speaks_for_the_card(sheet, ready)][:MOST_OPEN]

    def _speaks_for_the_card(self, sheet: Sheet, ready: list[Sheet]) -> bool:
        """A crew take their turns one after another, and the driver's is offered last."""
        if not (vehicle := sheet if isinstance(sheet, Vehicle) else self.aboard(sheet)):
            return True
        crew = [each for each in ready if self.aboard(each) is vehicle]
        return sheet is min(crew, key=lambda s: vehicle.crew[s.id] == "driver", default=vehicle)

    def aboard(self, sheet: Sheet) -> Vehicle | None:
        """The vehicle on whose card they act."""
        seat = self._state.seat_of(sheet) if isinstance(sheet, Character) else None
        shared = seat and self._cards.get(seat[0], "") == self._cards.get(sheet.id)
        return self._state.vehicles[seat[0]] if seat and shared else None

    @cached_property
    def at_liberty(self) -> list[Sheet]:
        """The others who need no forcing: a Joker, whoever acted last, or anyone with no round."""
        others = [sheet for sheet in self._free_to_act if sheet not in self.up]
        if self.round:
            armed = filter(self._can_attack, others)
            return [s for s in armed if self.can_pass(s) or self._offers.get("attack", s.id)]
        return [sheet for sheet in others if sheet.weapons or is_shaken(sheet)]

    @property
    def anyone(self) -> list[Sheet]:
        """For the GM to act for: the round's fighters first."""
        found = [s for s in self.played if self._has_actions(s) or self.reactions(s)]
        return sorted(found, key=lambda sheet: sheet.id not in self._cards)

    def can_pass(self, sheet: Sheet) -> bool:
        return bool(self._offers.get("pass", sheet.id, force=True))

    def _can_attack(self, sheet: Sheet) -> bool:
        """Whether the fighter may attack, or would but for being Shaken."""
        shaken = self._offers.get("recovery", sheet.id)
        return bool(shaken or self._offers.get("attack", sheet.id, force=True))

    def patients(self, medic: Sheet) -> list[Character]:
        """The wounded whom the medic may heal, without the retired and the beaten."""
        offer = self._offers.get("healing", medic.id)
        wounded = (self._state.characters[id] for id in (offer.targets if offer else ()))
        return [hero for hero in wounded if not hero.fate and hero.id not in self._p.beaten]

    def arsenal(self, fighter: Sheet) -> Arsenal:
        weapons, last = weapons_at_hand(self._state, fighter), self._state.attacks.get(fighter.id)
        foes, bystanders = self.targets(self._offers.get("attack", fighter.id, force=True))
        aimed = last[-1].target if last else None
        if all(foe.id != aimed for foe in foes):
            aimed = foes[0].id if foes else None
        vehicle = self.aboard(fighter)
        likely = [w for w in weapons if vehicle and w in vehicle.weapons] or weapons
        weapon = last[-1].weapon if last and last[-1].weapon in likely else likely[0]
        return Arsenal(weapons, weapon, foes, aimed, bystanders)

    def targets(
        self, offer: Offer | None, aimed: str | None = None
    ) -> tuple[list[Sheet], list[Sheet]]:
        """An offer's targets in two lists: the other side's who are fighting, and the rest.

        The one that is `aimed` at is listed even if it is not offered, so that no other takes its
        place unasked, and its refusal can say why.
        """
        if not (offer and offer.character):
            return [], []
        fighter, offered = self._state.sheet(offer.character), {*offer.targets, aimed}
        others = [s for s in self._sheets if s.id != fighter.id and s.id in offered]
        hostile = [s for s in others if s.side != fighter.side and can_fight(s)]
        foes = [s for s in hostile if s.id in self._cards] or hostile[:MOST_FIGHTERS]
        named = {foe.id for foe in foes}
        return foes, [sheet for sheet in others if sheet.id not in named]

    @cached_property
    def hits(self) -> list[Attack]:
        """Those of this fight that wait for their damage, newest first."""
        return hits_of_the_fight(self._state)[::-1]

    def may_move(self, attack: Attack) -> bool:
        """Whether the viewer may put its hits on another target."""
        return bool(self._offers.get("spread", entry=attack.entry))

    def _has_its_target(self, attack: Attack) -> bool:
        return can_be_hit(self._state.sheet(attack.target))

    @cached_property
    def open_hits(self) -> list[Attack]:
        """The viewer's latest. Those of an earlier round, or on the dead, go into folds."""
        own = (attack for attack in self.hits if self._offers.get("forgo", entry=attack.entry))
        live = (attack for attack in own if may_spread(attack) or self._has_its_target(attack))
        return [a for a in live if self._lately(a.entry, all_round=True)][:MOST_OPEN]

    @cached_property
    def under_fire(self) -> set[str]:
        """Those whom this round's damage is about to fall on."""
        live = filter(self._has_its_target, self.hits)
        return {a.target for a in live if self._lately(a.entry, all_round=True)}

    def next_target(self, attack: Attack) -> str | None:
        """Whom the next hit falls on. A spare hit is aimed at nobody until someone is picked."""
        return attack.target if self._has_its_target(attack) else None

    def reactions(self, sheet: Sheet) -> Reactions:
        reroll = self._p.reroll(sheet.id)
        if not isinstance(sheet, Character):
            return Reactions(sheet, reroll)
        return Reactions(
            sheet,
            reroll,
            self._offers.entry("soak", sheet.id),
            shake_off=bool(self._offers.get("shake_off", sheet.id)),
            fall=fall_is_due(self._offers, sheet),
            bleed=bool(self._offers.get("bleeding", sheet.id)),
        )

    @cached_property
    def pressing_reactions(self) -> list[Reactions]:
        """The reactions that press. The GM finds the rest by acting for the fighter."""
        return list(filter(None, map(self._pressing, self.played)))

    def soak_comes_first(self, hero: Character) -> bool:
        return bool(soak_awaited(self._p.r, self._offers, hero))

    def _pressing(self, sheet: Sheet) -> Reactions:
        all_of, gm = self.reactions(sheet), self._p.actor.is_gm
        involved = sheet.id in self._cards or sheet.id in self._just_involved
        # One who is down gets no card in the next round, and still has rolls to make.
        lying = self.round and not can_fight(sheet)
        # A player has all the round to think. The GM has the whole field.
        reroll = self._lately(all_of.reroll, all_round=not gm) if involved or lying else None
        if not isinstance(sheet, Character):
            return Reactions(sheet, reroll)
        # Of the heroes' soaks the GM has only the freshest, and those that are about to be lost.
        awaited = soak_awaited(self._p.r, self._offers, sheet) and (not gm or sheet.side == "enemy")
        fresh = involved and self._lately(all_of.soak, all_round=not gm)
        return all_of._replace(
            reroll=None if self._recovered(sheet) else reroll,
            soak=all_of.soak if awaited or fresh or sheet.id in self.under_fire else None,
            shake_off=all_of.shake_off and involved and not gm and sheet not in self.up,
            fall=all_of.fall and bool(fall_awaited(self._p.r, self._offers, sheet)),
            bleed=all_of.bleed and bool(self.round),
        )

    def _lately(self, number: int | None, *, all_round: bool) -> int | None:
        """The entry, if it or a reroll or damage of it is among the latest."""
        if number is None or (all_round and self.round and number > self.round.entry):
            return number
        fresh = ((e["number"], e["events"][0].get("of")) for e in self._recent[:FRESH])
        return number if any(number in each for each in fresh) else None

    @cached_property
    def _just_involved(self) -> set[str]:
        """An attack needs no round, and its target no card."""
        leads = (e["events"][0] for e in self._recent if e["kind"] in ("attack", "damage"))
        return {lead[part] for lead in leads for part in ("character", "target") if part in lead}

    def told(self, number: int) -> LogEntry:
        """An entry, or the reroll of it that counts."""
        for entry in self._recent:
            lead = entry["events"][0]
            if entry["number"] == number or (lead.get("of") == number and lead.get("counts")):
                return entry
        return log.entry(self._p.r, number, self._p.translator)

    def _recovered(self, sheet: Sheet) -> bool:
        """A better roll would be no better."""
        roll = self._state.rolls.get(sheet.id)
        return roll is not None and roll.attempt.purpose == "recovery" and not is_shaken(sheet)

    @property
    def still_to_act(self) -> list[str]:
        return [sheet.name for each in self._waiting for sheet in each.left]

    @property
    def candidates(self) -> list[tuple[Sheet, bool]]:
        """Who could be dealt in, each with whether they are likely to be."""
        able = [sheet for sheet in self._p.offered("deal_in") if sheet.id not in self._p.beaten]
        if self.round:
            likely = still_fighting(self._state)
        else:
            enemies = [s for s in able if s.side == "enemy" and not isinstance(s, Vehicle)]
            heroes = [s for s in able if s.side == "allied" and isinstance(s, Character)]
            likely = [*heroes, *(enemies if len(enemies) <= FEW_ENEMIES else ())]
        ticked = {sheet.id for sheet in likely[:MOST_FIGHTERS]}
        return [(sheet, sheet.id in ticked) for sheet in able]
