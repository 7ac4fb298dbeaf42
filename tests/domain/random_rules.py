"""The rulebooks that a random GM makes up, changes in mid-campaign, and plays by."""

from domain.housekeeping import settings
from domain.missions import cards
from domain.model.definitions import BONUSES_TO, KINDS, RULE_SETS
from domain.model.own_tracks import holders, kind_of, own_tracks
from domain.model.rulebook import in_force
from domain.moves import choices, making
from domain.moves.dice import dice_of
from domain.roster import adjustments, enlisting
from domain.rulebook import defining, tables
from tests.domain.random_scene import Plays, propose

RULES = Plays()
often = RULES.often

TRACKS = {"nerve": "character", "fuel": "vehicle", "rations": "unit", "doom": "campaign"}
CONDITIONS = ("dazed", "bold")


def _effect(s, whom):
    book, on = s.state.rulebook, s.one(whom)
    condition = s.one([*in_force(book.conditions), "pinned", "shaken"])
    track = s.one([*in_force(book.tracks)] * 4 + ["wounds", "supplies", "morale", "fatigue"])
    moved = {"track": track, **s.one([{"by": -1}, {"by": -2}, {"by": 1}, {"by": 3}, {"to": 1}])}
    others = [{"condition": condition}, {"lifts": condition}, {"next_move": s.one([-2, 1])}]
    return s.one([moved] * 4 + others) | {"on": on}


def _effects(s, whom=("self",), damage=0.0):
    hurt = s.maybe([{"damage": {"dice": s.one([1, 3])}, "on": s.one(whom)}], damage)
    return [_effect(s, whom) for _ in range(s.one([0, 1, 1, 2]))] + (hurt or [])


def _bonuses(s):
    return [{"to": to, "value": s.one([-2, 1])} for to in s.some([*BONUSES_TO, "shooting"], 1)]


def _tracks(s):
    return [
        {"id": id, "on": TRACKS[id], "min": s.one([0, -1]), "max": s.one([2, 4]), "start": 1}
        | {"when_full": _effects(s), "when_empty": _effects(s)}
        for id in s.some(TRACKS, 2)
    ]


def _conditions(s):
    ends = [None, "turn", "fight", "night"]
    return [
        {"id": id, "ends": s.one(ends), "bonuses": _bonuses(s)}
        for id in s.some([*CONDITIONS, "pinned"], 1)
    ]


def _outcome(s, least):
    whom, picks = ("self", "target"), s.one([0, 1, 2])
    options = [
        {"text": f"Option {n}", "effects": _effects(s, whom, 0.3 * (picks == 1))}
        for n in range(picks and 3)
    ]
    effects = _effects(s, whom, 0.3)
    return {"from": least, "name": f"From {least}", "effects": effects, "options": options} | {
        "picks": picks,
        "owed": s.one(["", "The GM says how."]),
    }


def _moves(s):
    stats = [*in_force(s.state.rulebook.stats), "brutal"]
    return [
        {"id": id, "dice": s.one(["2d6", "2d10", "3d6kh2", "d20+1"]), "stats": s.some(stats)}
        | {"cost": s.maybe(_effects(s), 0.3) or [], "targets": s.maybe(["unit"], 0.2) or []}
        | {"outcomes": [_outcome(s, least) for least in (None, *s.one([(7, 10), (8,), ()]))]}
        for id in s.some(["dare", "raid", "escape"], 1)
    ]


def _tables(s):
    def rows(*places):
        return [at | {"text": "So it goes.", "effects": _effects(s, damage=0.2)} for at in places]

    by_cards = {"cards": True, "rows": rows({"suits": ["S", "H"]}, {"ranks": ["K"]}, {})}
    by_dice = {"dice": s.one(["d6", "d4!", "2d6"]), "rows": rows({}, {"from": 3}, {"from": 6})}
    return [{"id": "fate", **by_cards}, {"id": "luck", **by_dice}]


@often(4)
def define(s):
    """What the rulebook lacks comes first, so that later rules have something to name."""
    makers = {
        "tracks": _tracks,
        "conditions": _conditions,
        "moves": _moves,
        "tables": _tables,
        "stats": lambda s: [{"id": "guts", "text": s.one(["Old", "New"])}],
        "edges": lambda s: [{"id": "Luck", "bonuses": _bonuses(s)}],
        "mission_cards": lambda s: [{"id": s.one(cards.RANKS), "modifier": -1, "casualties": 60}],
    }
    lacking = [kind for kind in makers if not getattr(s.state.rulebook, kind)][:2]
    return propose(defining.define, **{k: makers[k](s) for k in lacking or s.some(makers, 1)[:2]})


@often(0.7)
def retire(s):
    book = s.state.rulebook
    kind, id = s.one((kind, id) for kind in KINDS for id in in_force(getattr(book, kind)))
    return propose(defining.define, **{kind: [{"id": id, "retired": True}]})


@often(0.3)
def choose_rule_sets(s):
    has_all = s.state.rulebook.rule_sets == RULE_SETS
    return propose(settings.change_settings, rule_sets=s.some(RULE_SETS) if has_all else RULE_SETS)


def target_for(s, move):
    sheets = s.state.sheets().values()
    sheet = s.one(sheet for sheet in sheets if not move.targets or kind_of(sheet) in move.targets)
    return s.one([sheet.id, sheet.id.upper()])


def a_move(s, move):
    advantage = s.one([0, 0, 0, 1, -1])
    shapes = [shape for _, shape in dice_of(move.dice, advantage).throws()]
    return propose(
        making.make_move,
        move=move.id,
        character=s.hero().id,
        stat=None if move.stat is not None else s.one(move.stats or ["brutal"]),
        target=target_for(s, move),
        advantage=advantage,
        dice=s.maybe({"move": [s.luck.randint(1, 6) for each in shapes for _ in range(each.dice)]}),
        force=True,
    )


@often(6)
def make_own_move(s):
    return a_move(s, s.one(in_force(s.state.rulebook.moves).values()))


@often(4)
def choose(s):
    number, choice = s.one(s.state.choices.items())
    offered = choices.offered(s.state, choice)
    picked = s.some(offered, len(offered))[: choice.picks]
    injury = "A limp" if "lasting_injury" in picked else None
    return propose(choices.choose, number, choices=picked, injury=injury)


@often(4)
def roll_on_a_table(s):
    rule = s.one(in_force(s.state.rulebook.tables).values())
    real = {"cards": [s.one(cards.DECK)]} if rule.cards else {"modifiers": s.modifiers()}
    hero = s.maybe(s.hero().id, 0.8)
    return propose(tables.roll_on_table, rule.id, character=hero, **s.maybe(real) or {})


@often(3)
def adjust(s):
    holder, track = s.one((h, t) for h in holders(s.state) for t in own_tracks(s.state, h))
    way = s.one([{"by": -1}, {"by": 2}, {"to": 0}, {"to": 2}])
    return propose(adjustments.adjust, target=holder, track=track, because=s.cause(), **way)


@often(2)
def take_them_up(s):
    stats = {"stats": dict.fromkeys(in_force(s.state.rulebook.stats), s.one([-1, 2]))}
    change = s.one([{"conditions": s.some(CONDITIONS)}, {"edges": ["Luck"]}, stats])
    return propose(enlisting.change_character, s.hero().id, **change)
