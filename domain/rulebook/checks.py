"""Reading a definition as the GM wrote it. Names become ids, and a slip is pointed to."""

from collections.abc import Container, Iterator, Sequence
from contextlib import contextmanager
from itertools import count, pairwise
from typing import Literal, TypeVar

from pydantic import TypeAdapter, ValidationError

from domain.base.inputs import EXTRAS, Name, NewId, Text
from domain.base.refusals import Invalid, Refusal
from domain.base.text import Vocabulary, excerpt, known, normalise, slug, unknown
from domain.missions import cards
from domain.model.bonuses import read_bonus
from domain.model.built_in import BUILT_IN_EDGES
from domain.model.built_in_moves import HITS
from domain.model.definitions import (
    Definition,
    Edge,
    Effect,
    Factor,
    MissionCard,
    Move,
    MoveOutcome,
    Option,
    OwnTrack,
    Part,
    RollTable,
    Row,
    Stat,
    UsualModifier,
)
from domain.model.rulebook import Rulebook, in_force
from domain.model.tracks import BUILT_IN_TRACKS, TRACKS
from domain.model.traits import STATS, edge_name, find_stat
from domain.moves.choices import asking
from domain.moves.dice import dice_of
from domain.moves.named_rules import EFFECT_RULES, MOVE_RULES, is_damage
from domain.rolls.notation import parse_expression
from domain.rolls.terms import Sum, TraitDice
from domain.roster.own_tracks import require_on
from domain.rulebook.tables import deck_of, place_of_card

P = TypeVar("P", bound=Part)
Named = TypeVar("Named", MoveOutcome, Option, Factor)
Where = Literal["outcome", "option", "cost", "row", "end"]

ITSELF = "this"
_DOINGS = ("track", "condition", "lifts", "next_move", "damage", "rule")
_NAME, _TEXT, _ID = (TypeAdapter[str](kind) for kind in (Name, Text, NewId))


@contextmanager
def at(step: str) -> Iterator[None]:
    """A refusal from within names its field from here, as `outcomes[1].from`."""
    try:
        yield
    except Refusal as refusal:
        raise refusal.about(f"{step}.{refusal.field}" if refusal.field else step) from None


def changed(part: P, **fields: object) -> P:
    return part.model_copy(update=fields)


def worded(part: P) -> P:
    """With its id, name and texts as any other input has them."""
    fields = {}
    for field, kind in (("id", _ID), ("name", _NAME), ("text", _TEXT), ("owed", _TEXT)):
        try:
            if given := getattr(part, field, ""):
                fields[field] = kind.validate_python(given)
        except ValidationError:
            if field == "id":
                raise Invalid(
                    "invalid", "An id has only letters, digits, hyphens and underscores."
                ).about(field) from None
            raise Invalid(
                "invalid", "Write it without control characters, and a name on one line."
            ).about(field) from None
    return changed(part, **fields)


def free_id(words: str, taken: Container[str], otherwise: str) -> str:
    """An id made from the words. `taken` has the others, normalised."""
    stem = slug(words) or otherwise
    ids = (f"{stem}-{number}" if number > 1 else stem for number in count(1))
    return next(id for id in ids if normalise(id) not in taken and id != EXTRAS)


def _with_ids(field: str, parts: Sequence[Named]) -> list[Named]:
    """One that has no id is given one from its words."""
    found: list[Named] = []
    taken = {normalise(part.id) for part in parts}
    for place, given in enumerate(parts):
        with at(f"{field}[{place}]"):
            part = worded(given)
            if part.id and any(normalise(each.id) == normalise(part.id) for each in found):
                raise Invalid("invalid", "{id} is listed twice. List each once.", id=part.id)
            if not part.id:
                words = part.name or getattr(part, "text", "")[:30]
                part = changed(part, id=free_id(words, taken, str(place + 1)))
                taken.add(normalise(part.id))
            found.append(part)
    return found


def _require_rising(field: str, parts: Sequence[MoveOutcome] | Sequence[Row]) -> None:
    for place, (before, least) in enumerate(pairwise(part.least for part in parts), start=1):
        if least is None or (before is not None and least <= before):
            raise Invalid(
                "invalid",
                "Each but the first starts from a total, and a higher one than the one before.",
            ).about(f"{field}[{place}].from")


def _card_names(row: Row) -> Row:
    fields = {}
    for field, find, every in (
        ("ranks", cards.find_rank, cards.RANKS),
        ("suits", cards.find_suit, cards.SUITS),
    ):
        for text in getattr(row, field):
            if not find(text):
                raise unknown("unknown-card", text, every, of="name").about(field)
        fields[field] = tuple(dict.fromkeys(map(find, getattr(row, field))))
    return changed(row, **fields)


class Reader:
    """`book` has the new definitions too, so that they can name one another.

    With none, names are taken as they are written, and only a definition's form is read.
    """

    def __init__(self, book: Rulebook | None) -> None:
        self._book, self._own = book, in_force(book.tracks) if book else {}
        own = {id: (track.name,) for id, track in self._own.items()}
        self._tracks = Vocabulary(own | dict.fromkeys(sorted(BUILT_IN_TRACKS), ()))

    def read(self, given: Definition) -> Definition:
        match given:
            case OwnTrack():
                return self._track(given)
            case Move():
                return self._move(given)
            case RollTable():
                return self._table(given)
            case Edge():
                bonuses = []
                for place, bonus in enumerate(given.bonuses):
                    with at(f"bonuses[{place}]"):
                        bonuses.append(read_bonus(bonus))
                return changed(given, bonuses=tuple(bonuses))
        return given

    def _track(self, track: OwnTrack) -> OwnTrack:
        if track.min >= track.max:
            raise Invalid("invalid", "The upper end must be above the lower one.").about("max")
        if track.start is not None:
            require_on(track.min, track.max, track.start, "start")
        ends = {}
        for end in ("when_full", "when_empty"):
            # A new track has no id yet by which a form could name it.
            is_free = self._book and not self._tracks.find(ITSELF)
            named = tuple(
                changed(e, track=track.id) if is_free and e.track == ITSELF else e
                for e in getattr(track, end)
            )
            ends[end] = self._effects(changed(track, **{end: named}), end, "end")
        return changed(track, start=track.scale.start, **ends)

    def _move(self, move: Move) -> Move:
        with at("dice"):
            dice = str(dice_of(move.dice))
        with at("stats"):
            book = self._book
            named = (find_stat(text, book.stat_names) if book else text for text in move.stats)
            stats = tuple(dict.fromkeys(named))
        if not move.outcomes:
            raise Invalid("invalid", "A move needs an outcome. Add one.").about("outcomes")
        _require_rising("outcomes", move.outcomes)
        move = changed(move, targets=tuple(dict.fromkeys(move.targets)))
        outcomes = []
        for place, outcome in enumerate(_with_ids("outcomes", move.outcomes)):
            with at(f"outcomes[{place}]"):
                outcomes.append(self._outcome(outcome))
        needs = [MOVE_RULES[move.rule].needs, *(EFFECT_RULES[e.rule].needs for e in move.effects)]
        if any(kind and move.targets != (kind,) for kind in needs):
            raise Invalid(
                "invalid",
                "A rule about a patient needs a hero as the only kind of target, and one about a "
                "unit needs a unit.",
            ).about("targets")
        factors = _with_ids("factors", move.factors)
        return changed(
            move,
            dice=dice,
            stats=() if move.any_stat else stats,
            factors=tuple(changed(factor, name=factor.name or factor.id) for factor in factors),
            cost=self._effects(move, "cost", "cost"),
            outcomes=tuple(outcomes),
        )

    def _outcome(self, outcome: MoveOutcome) -> MoveOutcome:
        picks, options = outcome.picks or bool(outcome.options), []
        if picks > len(outcome.options):
            raise Invalid(
                "invalid", "There are fewer options than picks. Add one, or pick fewer."
            ).about("picks")
        for place, option in enumerate(_with_ids("options", outcome.options)):
            with at(f"options[{place}]"):
                if any(map(is_damage, option.effects)) and (picks > 1 or asking(option)):
                    raise Invalid(
                        "invalid",
                        "An option that deals damage is picked alone, and asks for nothing else. "
                        "Give it wounds instead.",
                    )
                name = option.name or ("" if option.text else option.id)
                effects = self._effects(option, "effects", "option")
                options.append(changed(option, name=name, effects=effects))
        return changed(
            outcome,
            name=outcome.name or ("" if outcome.id in HITS else outcome.id.replace("_", " ")),
            picks=int(picks),
            options=tuple(options),
            effects=self._effects(outcome, "effects", "outcome"),
        )

    def _table(self, table: RollTable) -> RollTable:
        if bool(table.dice) == table.cards:
            raise Invalid("invalid", "Give either dice, such as d20, or cards.").about("dice")
        if not table.rows:
            raise Invalid("invalid", "A table needs a row. Add one.").about("rows")
        rows = []
        for place, row in enumerate(table.rows):
            with at(f"rows[{place}]"):
                if row.least is not None if table.cards else (row.ranks or row.suits):
                    raise Invalid("invalid", "Rows go by totals for dice, and by cards for cards.")
                if not (row.text or row.effects):
                    raise Invalid("invalid", "Say what happens in this row.").about("text")
                effects = self._effects(row, "effects", "row")
                rows.append(changed(_card_names(worded(row)), effects=effects))
        table = changed(table, rows=tuple(rows))
        if table.cards:
            for card in deck_of(table):
                if place_of_card(table, card) is None:
                    raise Invalid(
                        "invalid",
                        "No row is for the {card}. Add one, or end with a row for any other card.",
                        card=cards.pretty(card),
                    ).about("rows")
            return table
        _require_rising("rows", rows)
        with at("dice"):
            dice = parse_expression(table.dice)
            if any(isinstance(term, TraitDice) for term in dice.terms):
                raise Invalid("bad-expression", "A table takes plain dice, such as d20 or 2d6.")
        return changed(table, dice=str(Sum(dice.terms, dice.bonus)))

    def _effects(self, part: Part, field: str, where: Where) -> tuple[Effect, ...]:
        effects: list[Effect] = []
        for place, effect in enumerate(getattr(part, field)):
            with at(f"{field}[{place}]"):
                _require_place(effect, where, effects)
                effects.append(self._effect(effect))
        return tuple(effects)

    def _effect(self, effect: Effect) -> Effect:
        if sum(bool(getattr(effect, doing)) for doing in _DOINGS) != 1:
            raise Invalid(
                "invalid",
                "An effect does one thing: it moves a track, gives or lifts a condition, adds to "
                "the next move, or deals damage.",
            )
        if bool(effect.by) + (effect.to is not None) != bool(effect.track):
            raise Invalid(
                "invalid", "A track moves by a number other than 0, or is set to a value."
            ).about("by")
        if not self._book:
            return effect
        if effect.track:
            with at("track"):
                track = known("unknown-track", effect.track, self._tracks)
            self._require_track(effect, track)
            return changed(effect, track=track)
        if effect.on == "campaign" or (effect.on == "vehicle" and not effect.damage):
            raise Invalid("invalid", "Such an effect cannot fall there. Pick another.").about("on")
        if text := effect.condition or effect.lifts:
            field = "condition" if effect.condition else "lifts"
            if not (found := self._book.condition(text)):
                names = (each.name or id for id, each in self._book.all_conditions.items())
                raise unknown("unknown-name", text, names).about(field)
            return changed(effect, **{field: found.id})
        return effect

    def _require_track(self, effect: Effect, id: str) -> None:
        own = self._own.get(id)
        built_in = {
            kind.__name__.lower(): tracks[id] for kind, tracks in TRACKS.items() if id in tracks
        }
        if effect.on not in ("self", "target", *([own.on] if own else built_in)):
            raise Invalid(
                "invalid",
                "{name} is not kept there. Pick whose it is.",
                name=excerpt(own.name if own else id),
            ).about("on")
        if own and effect.to is not None:
            require_on(own.min, own.max, effect.to, "to")


def _require_place(effect: Effect, where: Where, before: Sequence[Effect]) -> None:
    if effect.on == "target" and where in ("row", "end"):
        raise Invalid("invalid", "Only a move has a target. Pick another.").about("on")
    places = ("option",) if EFFECT_RULES[effect.rule].detail else ("option", "outcome")
    if effect.rule and where not in places:
        raise Invalid("invalid", "That rule only works in an option of a move. Pick another.")
    if is_damage(effect) and (where in ("cost", "end") or any(map(is_damage, before))):
        raise Invalid(
            "invalid",
            "Damage is thrown once, and only for an outcome, an option or a row. Give wounds "
            "instead.",
        )


def is_well_formed(stored: Definition) -> bool:
    """Whether play can rely on a definition from an export. Its fold checks what it names."""
    try:
        worded(stored)
        is_as_read = Reader(None).read(stored) == stored
    except Refusal:
        return False
    match stored:
        case MissionCard():
            return stored.id in cards.RANKS and None not in (stored.modifier, stored.casualties)
        case UsualModifier(value=None):
            return False
    return bool(stored.id) and is_as_read and not is_reserved(stored)


def is_reserved(given: Definition) -> bool:
    """Whether it has the id or name of a built-in stat, track or edge, which stay as they are."""
    spellings = (given.id, given.name)
    if type(given) is Stat:
        return any(map(STATS.find, spellings))
    if type(given) is OwnTrack:
        return not set(map(normalise, BUILT_IN_TRACKS)).isdisjoint(map(normalise, spellings))
    return type(given) is Edge and any(edge_name(text) in BUILT_IN_EDGES for text in spellings)
