"""Whatever is offered is accepted by its command, at every moment of random play."""

import random
from collections import Counter
from contextlib import suppress
from hashlib import sha256
from itertools import count
from typing import get_args

from domain.base.refusals import Conflict, Invalid, Refusal
from domain.combat import attacks, damage, passes, recovery, rounds
from domain.engine.decide import trial
from domain.engine.dice import NeedsDice
from domain.housekeeping import settings
from domain.missions import briefings, casualties, conclusions, turns
from domain.model.access import ADMIN, Actor
from domain.model.sheets import Character, Unit, Vehicle
from domain.moves import choices, making
from domain.offers import Step, offers
from domain.rerolls import rerolls
from domain.rolls import expressions, healing, incapacitation, soaks
from domain.roster import adjustments, awards, enlisting, units, vehicles
from store.application import Diary
from tests.domain.play import OPENING, PLAYS
from tests.domain.random_fights import FIGHTS
from tests.domain.random_rules import RULES
from tests.domain.random_rulings import undo_the_latest
from tests.domain.random_scene import WHY, Pass, Scene, propose

FORCED = ("award", "move", "turn", "attack", "pass", "hold", "recovery", "incapacitation")


def hand_out(s, mission):
    mission = s.state.missions[mission]
    hands = dict(zip(turns.holders(mission), mission.cards, strict=False))
    return propose(turns.assign, mission.id, cards=hands)


def choose(s, entry):
    choice = s.state.choices[entry]
    return propose(choices.choose, entry, choices=choices.offered(s.state, choice)[: choice.picks])


def award(s, o):
    return propose(awards.award, character=o.character, mission=o.mission, medal=s.one(o.options))


def brief(s, o):
    heroes = [id for id in o.targets if id in s.state.characters]
    seat = next(({"vehicle": id} for id in reversed(o.targets) if id in s.state.vehicles), None)
    extras = [id for id in o.targets if id in s.state.units]
    return propose(
        briefings.brief, title="Go", heroes=heroes, extras=extras, seats={heroes[0]: seat}
    )


def move(s, o):
    made = s.state.rulebook.playable[o.options[0]]
    target = s.one(o.targets) if made.targets else None
    stat = None if made.stat is not None else s.one(made.stats or ["smart"])
    return propose(making.make_move, character=o.character, move=made.id, target=target, stat=stat)


def change(s, id, **fields):
    orders = {
        Character: enlisting.change_character,
        Vehicle: vehicles.change_vehicle,
        Unit: units.change_unit,
    }
    return propose(orders[type(s.state.sheet(id))], id, **fields)


COMMANDS = {
    "briefing": brief,
    "promotion": lambda s, o: propose(
        awards.award, character=o.character, mission=o.mission, rank=o.options[0]
    ),
    "deal_in": lambda s, o: propose(
        rounds.deal_round, s.state.engagement.id, fighters=[s.one(o.targets)]
    ),
    "move": move,
    "spending": lambda s, o: propose(
        adjustments.adjust, target=o.character, track=s.one(o.options), by=-1, reason=WHY
    ),
    "raising": lambda s, o: propose(
        adjustments.adjust, target=o.character, track=s.one(o.options), by=1
    ),
    "lowering": lambda s, o: propose(
        adjustments.adjust, target=o.character, track=s.one(o.options), by=-1
    ),
    "edit": lambda s, o: change(s, o.character, name="Renamed for the test"),
    "fate": lambda s, o: change(s, o.character, status=s.one(o.options)),
    "decoration": lambda s, o: propose(
        awards.award,
        character=o.character,
        citation=WHY,
        rank=s.one(r.name for r in s.state.army.ranks if r.name != s.state.sheet(o.character).rank),
    ),
    "return_of_extras": lambda s, o: propose(units.recover, o.character),
    "deal": lambda s, o: propose(turns.deal, o.mission),
    "assignment": lambda s, o: hand_out(s, o.mission),
    "turn": lambda s, o: propose(turns.take_turn, o.mission, character=o.character, trait="vigor"),
    "casualties": lambda s, o: propose(casualties.take_casualties, o.mission),
    "withdrawal": lambda s, o: propose(
        briefings.withdraw, o.mission, character=o.character, reason=WHY
    ),
    "conclusion": lambda s, o: propose(conclusions.conclude, o.mission),
    "award": award,
    "round": lambda s, o: propose(rounds.deal_round, s.state.engagement.id),
    "attack": lambda s, o: propose(attacks.attack, character=o.character, target=s.one(o.targets)),
    "pass": lambda s, o: propose(passes.pass_turn, s.state.engagement.id, character=o.character),
    "hold": lambda s, o: propose(
        passes.pass_turn, s.state.engagement.id, character=o.character, hold=True
    ),
    "release": lambda s, o: propose(passes.pass_turn, s.state.engagement.id, character=o.character),
    "newcomers": lambda s, o: propose(
        rounds.deal_newcomers, s.state.engagement.id, fighters=[s.one(o.targets)]
    ),
    "damage": lambda s, o: propose(damage.roll_damage, o.entry),
    "spread": lambda s, o: propose(damage.roll_damage, o.entry, target=s.one(o.targets)),
    "forgo": lambda s, o: propose(damage.roll_damage, o.entry, forgo=True),
    "recovery": lambda s, o: propose(recovery.shake_off, o.character),
    "shake_off": lambda s, o: propose(recovery.shake_off, o.character, benny=True),
    "incapacitation": lambda s, o: propose(incapacitation.roll_incapacitation, o.character),
    "bleeding": lambda s, o: propose(recovery.bleed, o.character),
    "roll": lambda s, o: propose(expressions.roll, character=o.character, trait="vigor"),
    "reroll": lambda s, o: propose(rerolls.reroll, o.entry),
    "free_reroll": lambda s, o: propose(rerolls.reroll, o.entry, free=True),
    "soak": lambda s, o: propose(soaks.soak, o.entry, target=next(iter(o.targets), None)),
    "healing": lambda s, o: propose(healing.heal, character=o.character, target=s.one(o.targets)),
    "natural_healing": lambda s, o: propose(healing.heal, target=o.character),
    "repair": lambda s, o: propose(healing.repair, character=o.character, target=s.one(o.targets)),
    "choice": lambda s, o: choose(s, o.entry),
    "sit_out": lambda s, o: propose(making.sit_out, o.character),
}


def refusal_of(view, viewer, proposal, *, force):
    """Why the command is refused, or None if it gets as far as its dice or its events."""
    table = trial(view, viewer)
    table.force = force
    try:
        viewer.require(proposal.order.role)
        with suppress(NeedsDice):
            proposal.order.decide(table, proposal.command, *proposal.subject)
    except Refusal as refusal:
        return refusal
    return None


def try_every_offer(scene, tried):
    view = scene.view
    player = Actor("Pat", "player", "pat", tuple(scene.some(view.state.characters)))
    assert not list(offers(view.state, player._replace(role="viewer")))
    for viewer in (ADMIN, player):
        for offer in offers(view.state, viewer):
            with suppress(Pass):
                proposal = COMMANDS[offer.step](scene, offer)
                refusal = refusal_of(view, viewer, proposal, force=False)
                if offer.needs_force:
                    assert viewer.is_gm, offer
                    assert refusal, offer
                    refusal = refusal_of(view, viewer, proposal, force=True)
                assert refusal is None, (view.head, viewer.role, offer)
                tried[offer.step, offer.needs_force] += 1


def play_a_campaign(url, seed, tried):
    keys = (sha256(f"{seed}:{n}".encode()).digest() for n in count())
    luck, edition = random.Random(seed), ("deluxe", "adventure")[seed % 2]
    with Diary(url, new_secret=keys.__next__) as diary:
        view = diary.found(ADMIN, settings.found.body(name="Siwa", edition=edition))
        stretch = [*[PLAYS.pick] * 50, undo_the_latest, *[FIGHTS.pick] * 30, undo_the_latest]
        stretch += [RULES.pick] * 10
        for play in (*OPENING, *stretch * 3):
            with suppress(Pass, Conflict, Invalid):
                proposal = play(Scene(view, luck))
                view = diary.submit(view, ADMIN, proposal.order, proposal.command, proposal.subject)
                try_every_offer(Scene(view, luck), tried)


def test_every_offer_is_accepted_and_needs_force_only_if_it_says_so(sqlite_url):
    wanted = {(step, False) for step in get_args(Step)} | {(step, True) for step in FORCED}
    tried = Counter()
    for seed in range(30):  # Until the rarest step has come up.
        play_a_campaign(sqlite_url, seed, tried)
        if seed >= 3 and wanted <= tried.keys():
            break
    assert tried.keys() == wanted
