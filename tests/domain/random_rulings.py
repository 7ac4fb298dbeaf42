"""The rulings of a random GM, on entries at any depth."""

from domain.engine.definitions import RulesDefined
from domain.engine.revisions import Ruled
from domain.erasures import erasures
from domain.rulings import rulings
from tests.domain.play import heroic_cards
from tests.domain.random_fights import is_of_combat, some_cards
from tests.domain.random_rules import target_for
from tests.domain.random_scene import SKILLS, WHY, propose


def _corrections(s, lead):
    allowed, given = lead.correctable(), {}
    if "modifiers" in allowed:
        given["modifiers"] = s.maybe(s.modifiers(), 0.8)
    if "trait" in allowed:
        given["trait"] = s.maybe(s.one(SKILLS), 0.2)
    if "target" in allowed:
        move = None if is_of_combat(lead) else lead.rule_in(s.view).move
        given["target"] = s.maybe(target_for(s, move) if move else s.one(s.state.sheets()), 0.3)
    if "advantage" in allowed:
        given["advantage"] = s.maybe(s.one([-1, 0, 1]), 0.2)
    if "against" in allowed:
        given["against"] = s.maybe(s.one([2, 6, 12]), 0.3)
    if "cards" in allowed and is_of_combat(lead):
        given["cards"] = s.maybe(some_cards(s, lead.hands))
    elif "cards" in allowed:
        given["cards"] = s.maybe(True) and heroic_cards(s, len(lead.cards_dealt()))
    typed = {face.pool: None for face in lead.faces() if face.table}
    pools = [pool for pool in typed if pool in ("trait", "wild", "move")]
    given["dice"] = s.maybe({pool: s.faces(pool, 4) for pool in pools} or None)
    return given


def _is_turn(lead):
    return getattr(lead, "purpose", None) == "turn"


def undo(number):
    return propose(rulings.rule, number, ruling="undo", reason=WHY)


def undo_the_latest(s):
    return undo(s.view.head)


def undo_its_ground(s):
    """Undo something that the entry last ruled on follows from."""
    ruled = s.view.docket.rulings[s.one(list(s.view.docket.rulings)[-1:])]
    return undo(s.one(s.view.entry(ruled.entry).header["follows"])["entry"])


def any_ruling(s):
    proposal = _any_ruling(s)
    return proposal._replace(body=proposal.body | {"keep_tracks": bool(s.maybe(True, 0.3))})


def ruling_on_combat(s):
    version, kind = s.entry(is_of_combat), s.one(["undo", "amend", "amend", "replay"])
    if kind == "undo" or version.events[0].correctable() is None:
        return undo(version.number)
    given = _corrections(s, version.events[0])
    return propose(rulings.rule, version.number, ruling=kind, reason=WHY, **given)


def ruling_on_house_rules(s):
    """On a definition, or on a use of one."""
    version = s.entry(lambda lead: isinstance(lead, RulesDefined) or lead.defined_in())
    kind, keep = s.one(["undo", "amend", "replay"]), bool(s.maybe(True, 0.3))
    if kind == "undo" or version.events[0].correctable() is None:
        return undo(version.number)
    given = _corrections(s, version.events[0])
    return propose(rulings.rule, version.number, ruling=kind, reason=WHY, keep_tracks=keep, **given)


def _any_ruling(s):
    kind = s.one(["uphold", *["undo"] * 5, *["redo"] * 4, *["amend"] * 5, *["replay"] * 4])
    if kind in ("amend", "replay"):
        # Turns have the most riding on them.
        turn = s.maybe(True, 0.3)
        version = s.entry(_is_turn if turn else lambda lead: lead.correctable() is not None)
        given = _corrections(s, version.events[0])
        return propose(rulings.rule, version.number, ruling=kind, reason=WHY, **given)
    version = s.entry(lambda lead: isinstance(lead, Ruled) == (kind == "redo"))
    if kind == "uphold":
        return propose(rulings.rule, version.number, ruling=kind, reason=WHY)
    return undo(version.number)


def any_erasure(s):
    """Of any entry, struck or not, and as often of one whose words are in the state."""
    if s.maybe(True, 0.12):
        return propose(erasures.forget_member, "", words=s.maybe(True))
    state = s.state
    held = [mission.born for mission in state.missions.values()]
    held += [roll.attempt.entry for roll in state.rolls.values()]
    held += [attack.entry for attacks in state.attacks.values() for attack in attacks]
    numbers = s.some(s.one([held, range(2, s.view.head + 1), range(2, s.view.head + 1)]), 20)
    return propose(
        erasures.erase_entry, s.one(n for n in numbers[:20] if erasures.has_words(s.view, n))
    )
