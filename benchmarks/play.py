"""Years of game nights, played through the real commands from a seed."""

from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from itertools import count
from random import Random
from typing import Any

from domain.base.inputs import EXTRAS
from domain.base.refusals import Conflict
from domain.combat import attacks, damage, fighters, passes, recovery, rounds
from domain.engine.context import Order
from domain.housekeeping import game_nights, notes, settings
from domain.missions import briefings, casualties, conclusions, turns
from domain.model.access import ADMIN, Actor
from domain.model.sheets import can_fight
from domain.model.state import State
from domain.moves import choices, engagements, making
from domain.rerolls import rerolls
from domain.rolls import expressions, healing, soaks
from domain.roster import adjustments, awards, enlisting, units, vehicles
from domain.rulings import rulings
from store.application import Diary, Receipt
from store.cache.view import View

HEROES = [f"hero-{number}" for number in range(1, 41)]
CREWS = {f"car-{number + 1}": HEROES[3 * number : 3 * number + 3] for number in range(5)}
UNITS = [f"platoon-{number}" for number in range(1, 6)]
OFFICERS = [f"sheikh-{number}" for number in range(1, 4)]
RAIDERS = "raiders"
WEAPONS = [{"name": "Rifle", "damage": "2d8", "ap": 2}, {"name": "Bayonet", "damage": "str+d4"}]
EDGES = ("Quick", "Level Headed", "Elan", "Nerves of Steel", "Luck", "Brave")
TRAITS = ("notice", "shooting", "driving", "persuasion", "repair", "healing", "vigor", "agility")

MISSIONS_A_NIGHT = 3
ROUNDS_A_FIGHT = 3
ENTRIES_A_RULING = 100
STORY = "They lie up in a wadi until dusk, then work round the ridge to look at the wells."


class Club:
    """A GM and players who never tire."""

    def __init__(self, diary: Diary, chance: Random) -> None:
        self._diary, self._chance = diary, chance
        founding = settings.found.body.model_validate({"name": "The long war"})
        self._view: View = diary.found(ADMIN, founding)
        self.events = self._view.header["count"]

    @property
    def _state(self) -> State:
        return self._view.state

    @property
    def actor(self) -> Actor:
        """Who gives the next command."""
        return ADMIN

    def give(self, order: Order[Any], *subject: str | int, **body: Any) -> int:
        """Record a command, with a receipt as a careful client would, and return its entry."""
        command, receipt = order.body.model_validate(body), Receipt(f"{self._view.head}", "play")
        self._view = self._diary.submit(
            self._view, self.actor, order, command, subject, receipt=receipt
        )
        self.events += self._view.header["count"]
        return self._view.head

    def _sometimes(self, odds: float, order: Order[Any], *subject: str | int, **body: Any) -> None:
        """Try something that the dice may have made impossible."""
        if self._chance.random() < odds:
            with suppress(Conflict):
                self.give(order, *subject, **body)

    def muster(self) -> None:
        for unit in UNITS:
            self.give(units.form_unit, id=unit, name=unit.title(), extras=12)
        for hero in HEROES:
            traits = {trait: self._chance.choice(("d6", "d8", "d10")) for trait in TRAITS}
            unit, edge = self._chance.choice(UNITS), self._chance.choice(EDGES)
            sheet = {"traits": traits, "unit": unit, "edges": [edge], "weapons": WEAPONS}
            self.give(enlisting.enlist, id=hero, name=hero.title(), **sheet)
        enemy = {"side": "enemy", "traits": {"shooting": "d6"}, "weapons": WEAPONS}
        for officer in OFFICERS:
            self.give(enlisting.enlist, id=officer, name=officer.title(), **enemy)
        self.give(units.form_unit, id=RAIDERS, name="Raiders", extras=12, **enemy)
        for car, crew in CREWS.items():
            seats = dict(zip(crew, ("commander", "driver", "crew"), strict=True))
            self.give(vehicles.add_vehicle, id=car, name=car.title(), crew=seats)

    def play_mission(self, id: str) -> None:
        party, escort = self._chance.sample(HEROES, 4), self._chance.choice(UNITS)
        self.give(briefings.brief, id=id, title=id.title(), heroes=party, extras=[escort])
        self.give(turns.deal, id)
        hands = zip([*party, EXTRAS], self._state.missions[id].cards, strict=True)
        self.give(turns.assign, id, cards=dict(hands))
        taken = [self._take_turn(id, hero) for hero in turns.waiting(self._state.missions[id])]
        self.give(casualties.take_casualties, id)
        self.give(conclusions.conclude, id)
        if len(self._view.docket.rulings) < self._view.head // ENTRIES_A_RULING:
            self._argue_over(self._chance.choice(taken))
        for deed in self._state.deeds.values():
            self.give(awards.award, **deed._asdict(), medal="Military Medal", force=True)

    def _take_turn(self, mission: str, hero: str) -> int:
        trait = self._chance.choice(TRAITS)
        turn = self.give(turns.take_turn, mission, character=hero, trait=trait, story=STORY)
        if self._state.missions[mission].turns[hero].outcome == "failure":
            self._sometimes(0.6, rerolls.reroll, turn)
        if self._state.characters[hero].blow.hit == turn:
            self._sometimes(0.6, soaks.soak, turn)
        return turn

    def _argue_over(self, turn: int) -> None:
        self.give(rulings.dispute, turn, reason="The light was failing.")
        ruling = self._chance.choice(("uphold", "undo", "amend", "replay"))
        dusk = {"modifiers": [{"value": -2, "reason": "dusk"}]} if ruling == "amend" else {}
        self.give(rulings.rule, turn, ruling=ruling, reason="So it was.", cascade=True, **dusk)

    def fight(self, id: str) -> None:
        """A few rounds of combat, and then a 2d6 move for each hero who is left."""
        party, foes = self._chance.sample(HEROES, 3), [self._chance.choice(OFFICERS), RAIDERS]
        self.give(engagements.open_engagement, id=id, title=id.title())
        for number in range(ROUNDS_A_FIGHT):
            self.give(rounds.deal_round, id, fighters=None if number else party + foes)
            while waiting := fighters.yet_to_act(self._state):
                fighter = waiting[0].fighter
                self._act(id, fighter, foes if fighter in party else party)
        for hero in party:
            self._sometimes(1, making.make_move, move="strike", character=hero, target=RAIDERS)
        for move, choice in self._state.choices.items():
            self.give(choices.choose, move, choices=choices.offered(self._state, choice)[:1])
        self.give(engagements.close_engagement, id)

    def _act(self, fight: str, fighter: str, foes: list[str]) -> None:
        if fighters.is_shaken(self._state.sheet(fighter)):
            self.give(recovery.shake_off, fighter)
            return
        if not (targets := [id for id in foes if can_fight(self._state.sheet(id))]):
            self.give(passes.pass_turn, fight)
            return
        target = self._chance.choice(targets)
        shot = self.give(attacks.attack, character=fighter, target=target)
        if not damage.awaiting_damage(self._state):
            self._sometimes(0.3, rerolls.reroll, shot)
        if damage.awaiting_damage(self._state):
            self._sometimes(0.6, soaks.soak, self.give(damage.roll_damage, shot))

    def rest(self) -> None:
        """Life in camp, after which everyone is fit for the next mission."""
        hero, other = self._chance.sample(HEROES, 2)
        self._sometimes(0.5, notes.write_note, text=STORY)
        self._sometimes(0.9, expressions.roll, character=hero, trait=self._chance.choice(TRAITS))
        self._sometimes(0.2, adjustments.deal_hit, target=other, wounds=1, reason="A sniper")
        self._sometimes(
            0.5, adjustments.adjust, target=hero, track="supplies", by=-1, reason="Water"
        )
        for patient in self._state.party.values():
            if patient.wounds:
                self._sometimes(0.8, healing.heal, target=patient.id, character=hero)
        for car in self._state.vehicles.values():
            if car.wounds:
                self._sometimes(0.8, healing.repair, target=car.id, character=hero)
        for id in (*HEROES, *OFFICERS, *CREWS):
            if self._state.wounded(id).wounds > 1:
                self.give(
                    adjustments.adjust, target=id, track="wounds", to=0, reason="A week at base"
                )
        for unit in self._state.units.values():
            if unit.headcount("fit") < 6:
                self.give(
                    adjustments.adjust, target=unit.id, track="fit", to=12, reason="A new draft"
                )
                for gone in ("wounded", "dead"):
                    self.give(
                        adjustments.adjust, target=unit.id, track=gone, to=0, reason="Sent home"
                    )


def play(url: str, events: int, progress: Callable[[int], None], kind: type[Club] = Club) -> None:
    """Add a campaign of at least that many domain events, ending between two missions."""
    chance, minutes = Random(1916), count()
    with Diary(
        url,
        clock=lambda: datetime(2020, 1, 1, tzinfo=UTC) + timedelta(minutes=next(minutes)),
        new_secret=lambda: chance.randbytes(32),
    ) as diary:
        club = kind(diary, chance)
        club.muster()
        for number in count():
            if club.events >= events:
                return
            if number % MISSIONS_A_NIGHT == 0:
                club.give(game_nights.start_game_night, title=f"Before mission {number}")
                club.fight(f"fight-{number}")
                club.rest()
            club.play_mission(f"mission-{number}")
            club.rest()
            progress(club.events)
