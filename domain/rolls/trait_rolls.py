"""The Savage Worlds trait roll. What a roll is for is a `Stake`, which its own module supplies."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from typing import ClassVar, NamedTuple

from pydantic import Field, StrictBool

from domain.base.inputs import Corrections, DieText, Form, Modifiers, Name, Narrated, Throwing
from domain.base.refusals import Conflict
from domain.engine.context import Table, unable
from domain.engine.dice import Cup, Shape
from domain.engine.events import Event, Rolled, SheetKinds, Words
from domain.engine.scores import Score
from domain.engine.throws import Throw
from domain.model.built_in import ADDITIONS
from domain.model.conditions import held_as
from domain.model.definitions import BONUSES_TO
from domain.model.play import JOKERS, SUCCEEDING, Attempt, OpenRoll, Outcome, Purpose
from domain.model.sheets import Character, Sheet, Unit, is_wild
from domain.model.state import Edition, State
from domain.model.traits import Trait, find_trait, has_edge, parse_die
from domain.model.values import Modifier, Reason, Value, other_modifiers, own_modifiers, total_of
from domain.model.weapons import traits_of
from domain.rolls.bonuses import additions_held, bonuses
from domain.rolls.judging import TARGET_NUMBER, WILD_DIE, Result, fumbles, judge, judge_opposed
from domain.rolls.probability import trait_chances
from domain.rolls.turn_conditions import turn_ended
from domain.roster.changes import distinct
from domain.roster.characters import ConditionsChanged

WORST_WOUND_PENALTY = 3
UNSKILLED_PENALTY = -2
JOKER_BONUS = 2
WOUNDS_IGNORED = {"Improved Nerves of Steel": 2, "Nerves of Steel": 1}


class Opponent(Value):
    sides: int
    bonus: int = 0
    wild_card: bool = False


class Intent(NamedTuple):
    """What was asked for, which an amend or replay asks again."""

    character: str
    trait: str
    purpose: Purpose = "trait"
    own: tuple[Modifier, ...] = ()
    unskilled: bool = False
    opponent: Opponent | None = None
    target: str | None = None
    mission: str | None = None
    hit: int | None = None
    injury: str | None = None
    target_number: int | None = None
    heeds: tuple[str, ...] | None = None  # For a new roll, whatever the sheet has.


class Stake:
    """The rules for one purpose of a roll. As it stands, it has nothing at stake."""

    corrections = frozenset({"dice", "modifiers", "trait", "unskilled"})
    against: str | None = None  # What the roll is made against, for a search.

    def wounds_felt(self, hero: Character, intent: Intent) -> int:
        return hero.wounds

    def bonus_kind(self, intent: Intent) -> str | None:
        """What a bonus may be to, besides the trait."""
        return intent.purpose if intent.purpose in BONUSES_TO else None

    def modifiers(self, state: State, intent: Intent) -> Iterable[Modifier]:
        return ()

    def heeds(self, state: State, sheet: Character | Unit) -> tuple[str, ...]:
        return heeded(sheet) + additions_held(state, sheet)

    def shapes(self) -> Mapping[str, Sequence[Shape]]:
        """The further dice that its consequences may need."""
        return {}

    def consequences(
        self, state: State, attempt: Attempt, result: Result, cup: Cup, replaced: Result | None
    ) -> list[Event]:
        """What comes of `result`; on a reroll, in the place of what came of `replaced`."""
        return []

    def ending_the_turn(self, state: State, attempt: Attempt, result: Result) -> list[Event]:
        """What it does to the conditions that last a turn."""
        is_a_turn = attempt.purpose == "turn"
        return turn_ended(state, [attempt.character] * is_a_turn, attempt.heeds)

    def is_moot(self, state: State, latest: OpenRoll) -> bool:
        """Whether play has left a reroll nothing to win."""
        return False

    def note(self, state: State, attempt: Attempt, outcome: Outcome) -> None:
        """Fold the result that now counts."""

    def take_back(self, state: State, attempt: Attempt, entry: int) -> None:
        """Fold away the consequences that a better roll replaces."""

    def obstacle(self, state: State, rolled: "TraitRolled") -> Reason | None:
        return None

    def doubt(self, state: State, rolled: "TraitRolled") -> Reason | None:
        return unable(state, rolled.character)

    def might_fall(self, rolled: "TraitRolled", unsettled: dict[str, int]) -> bool:
        return False


def coming_round(
    state: State, attempt: Attempt, result: Result, replaced: Result | None, condition: str
) -> list[Event]:
    """A success lifts the condition, which comes back if a reroll spoils that."""
    if result.succeeded == bool(replaced and replaced.succeeded):
        return []
    if not result.succeeded:
        return [ConditionsChanged(target=attempt.character, gained=(condition,))]
    held = held_as(state.trooper(attempt.character).conditions, condition)
    return [ConditionsChanged(target=attempt.character, lost=distinct((condition, *held)))]


class Plain(Stake):
    def consequences(
        self, state: State, attempt: Attempt, result: Result, cup: Cup, replaced: Result | None
    ) -> list[Event]:
        revives = attempt.trait == "vigor" and "stunned" in attempt.heeds
        return coming_round(state, attempt, result, replaced, "stunned") if revives else []

    def ending_the_turn(self, state: State, attempt: Attempt, result: Result) -> list[Event]:
        """In a round, a plain roll is only a part of a turn."""
        return [] if state.round else turn_ended(state, [attempt.character], attempt.heeds)


STAKES: dict[Purpose, Stake] = {"trait": Plain()}


class TraitThrown(Rolled, abstract=True):
    """A trait roll, or its reroll. Only a plain one can be a unit's."""

    names_a: ClassVar[dict[str, SheetKinds]] = {"character": (Character, Unit)}
    character: str
    trait: str
    modifiers: tuple[Modifier, ...] = ()
    total: int
    outcome: Outcome
    purpose: Purpose = "trait"
    against: int | None = None  # The opponent's total.
    target: str | None = None  # The patient, or the vehicle repaired or ridden in.
    mission: str | None = None
    target_number: int | None = None  # In place of 4.

    def touches(self) -> Iterable[str | None]:
        return (self.character, self.target)

    def who(self) -> str | None:
        return self.character

    def mission_id(self) -> str | None:
        return self.mission

    def happenings(self) -> Iterable[str | None]:
        return (STAKES[self.purpose].against,)

    def throw(self) -> Throw:
        against = self.target_number if self.against is None else self.against
        return Throw(
            self.roll_kind, self.total, self.outcome, self.modifiers, self.trait, against,
            TARGET_NUMBER, self.target, purpose=self.purpose,
        )  # fmt: skip

    def chance(self, edition: Edition) -> Fraction:
        chances = trait_chances(
            self.trait_sides,
            total_of(self.modifiers),
            wild=self.has_wild_die,
            against=self.against,
            must_reach_four=self.against is not None and edition == "adventure",
            target_number=self.target_number,
        )
        return chances["success"] + chances["raise"]

    def score(self) -> Score | None:
        if self.purpose != "turn":
            return Score("soak") if self.purpose == "soak" else None
        made = (("turns", 1), ("successes", int(self.outcome in SUCCEEDING)))
        return Score(heroes=(self.character,), figures=made)

    def further_pools(self) -> Iterable[str]:
        return STAKES[self.purpose].shapes()


class TraitRolled(TraitThrown):
    only_first: ClassVar[bool] = True
    words: ClassVar[Words] = ("story",)
    sides: int
    opponent: Opponent | None = None
    card: str | None = None
    hit: int | None = None
    story: str | None = None
    injury: str | None = None
    # The edges and conditions that it takes into account. A ruling adds none, since a roll from
    # before they were applied may have had them among its own modifiers.
    heeds: tuple[str, ...] = ()

    def answers(self) -> int | None:
        return self.hit

    def terms(self) -> Iterable[str | None]:
        return (*super().terms(), self.injury)

    def at_stake(self) -> Iterable[str | None]:
        return () if self.purpose == "trait" else self.touches()

    def evolve(self, state: State, entry: int) -> None:
        attempt = Attempt(
            entry, self.character, self.trait, self.sides, self.purpose, self.modifiers,
            self.against, self.target, self.mission, self.hit, self.injury,
            self.target_number, self.heeds,
        )  # fmt: skip
        if self.character in state.attacks:
            state.end_rerolls(self.character)
        occasion = state.occasion_of(self.character, self.mission)
        state.rolls[self.character] = OpenRoll(attempt, self.outcome, self.total, False, occasion)
        STAKES[self.purpose].note(state, attempt, self.outcome)

    def mark(self, how: str) -> str:
        return f"d{self.sides}" if how == "roll" else self.outcome

    def obstacle(self, state: State) -> Reason | None:
        return STAKES[self.purpose].obstacle(state, self)

    def might_fall(self, unsettled: dict[str, int]) -> bool:
        return STAKES[self.purpose].might_fall(self, unsettled)

    def doubt(self, state: State) -> Reason | None:
        if reason := STAKES[self.purpose].doubt(state, self):
            return reason
        intent = self.intent()
        trait = trait_for(state, intent)
        if trait.sides != self.sides:
            return Reason("other_die", self.character, self.sides, trait.sides)
        if (wild := is_wild(state.sheet(self.character))) != self.has_wild_die:
            return (
                Reason("wild_die", self.character)
                if wild
                else Reason("no_wild_die", self.character)
            )
        return other_modifiers(self.character, self.modifiers, modifiers(state, intent, trait))

    def correctable(self) -> frozenset[str] | None:
        plain = self.purpose == "trait" and not self.opponent
        return STAKES[self.purpose].corrections | ({"against"} if plain else set())

    def intent(self) -> Intent:
        own = tuple(modifier for modifier in self.modifiers if modifier.kind == "own")
        return Intent(
            self.character, self.trait, self.purpose, own, True, self.opponent,
            self.target, self.mission, self.hit, self.injury, self.target_number, self.heeds,
        )  # fmt: skip

    def again(self, table: Table, corrections: Corrections) -> list[Event]:
        intent = self.intent()
        if corrections.modifiers is not None:
            intent = intent._replace(own=own_modifiers(corrections.modifiers))
        if corrections.against is not None:
            intent = intent._replace(target_number=corrections.against)
        if corrections.trait:
            intent = intent._replace(trait=corrections.trait, unskilled=corrections.unskilled)
        trait = trait_for(table.state, intent)
        if (kept := table.known.get("trait")) and trait.sides != self.sides:
            if trait.name == self.trait:
                trait = trait._replace(sides=self.sides)
            elif kept[0].table:
                dice = {"trait": [thrown.face for thrown in kept], **corrections.dice}
                corrections = corrections.model_copy(update={"dice": dice})
            else:
                raise Conflict(
                    "server-dice",
                    "The server rolled a d{rolled}, and {trait} is a d{sides}. Replay the roll "
                    "with that trait instead.",
                    rolled=self.sides,
                    trait=trait.name,
                    sides=trait.sides,
                )
        return throw(table, intent, corrections, trait)

    def card_played(self) -> str | None:
        return self.card

    def unsound(self, state: State) -> Iterable[str]:
        hands = state.missions[self.mission].hands if self.mission else {}
        if self.card != hands.get(self.character):
            yield "card"
        if self.purpose != "trait" and self.character not in state.characters:
            yield "character"


def heeded(sheet: Sheet) -> tuple[str, ...]:
    edges = sheet.edges if isinstance(sheet, Character) else ()
    return tuple(edge for edge in WOUNDS_IGNORED if has_edge(edges, edge))


def modifiers(state: State, intent: Intent, trait: Trait, *also: str) -> tuple[Modifier, ...]:
    """Of a character's roll, or an Extra's of a unit. `also` is what else a bonus may be to."""
    hero, stake = state.characters.get(intent.character), STAKES[intent.purpose]
    lines = list(_hardships(hero, intent)) if hero else []
    kinds = filter(None, ("traits", trait.name, stake.bonus_kind(intent), *also))
    heeds = ADDITIONS if intent.heeds is None else intent.heeds
    lines += bonuses(state, state.sheet(intent.character), *kinds, heeds=heeds)
    if trait.unskilled:
        lines.append(Modifier(value=UNSKILLED_PENALTY, kind="unskilled"))
    if trait.bonus:
        lines.append(Modifier(value=trait.bonus, kind="bonus", detail=trait.name))
    if (card := state.card_of(intent.character)) in JOKERS:
        lines.append(Modifier(value=JOKER_BONUS, kind="joker", detail=card))
    return (*lines, *stake.modifiers(state, intent), *intent.own)


def _hardships(hero: Character, intent: Intent) -> Iterator[Modifier]:
    if wounds := min(STAKES[intent.purpose].wounds_felt(hero, intent), WORST_WOUND_PENALTY):
        yield Modifier(value=-wounds, kind="wounds")
        for edge in [e for e in heeded(hero) if intent.heeds is None or e in intent.heeds][:1]:
            yield Modifier(value=min(wounds, WOUNDS_IGNORED[edge]), kind="edge", detail=edge)
            wounds -= WOUNDS_IGNORED[edge]
        if (ignored := min(wounds, hero.ignores_wounds)) > 0:
            yield Modifier(value=ignored, kind="sheet", detail="wounds")
    if hero.fatigue:
        yield Modifier(value=-hero.fatigue, kind="fatigue")


def hero_shapes(sides: int, purpose: Purpose) -> dict[str, Sequence[Shape]]:
    return {"trait": [Shape(sides, aces=True)], "wild": [WILD_DIE], **STAKES[purpose].shapes()}


def hero_dice(cup: Cup, *, wild: bool) -> tuple[list[int], list[int]]:
    """The faces of the trait die, and of the Wild Die if there is one."""
    return cup.die("trait"), cup.die("wild") if wild else []


def result_of(edition: Edition, attempt: Attempt, trait: list[int], wild: list[int]) -> Result:
    total = max(sum(trait), sum(wild)) + total_of(attempt.modifiers)
    if wild and fumbles(dice=1, ones=trait[0] == 1) and wild[0] == 1:
        return Result("critical_failure", total)
    if attempt.against is not None:
        return Result(judge_opposed(edition, total, attempt.against), total)
    return Result(judge(total, attempt.target_number), total)


def trait_for(state: State, intent: Intent) -> Trait:
    traits = traits_of(state.sheet(intent.character))
    return find_trait(traits, intent.trait, unskilled=intent.unskilled)


def throw(
    table: Table, intent: Intent, command: Throwing, trait: Trait | None = None
) -> list[Event]:
    """Roll, and decide what comes of it. Whether the hero may roll is the caller's question."""
    state, opponent = table.state, intent.opponent
    trait = trait or trait_for(state, intent)
    shapes = hero_shapes(trait.sides, intent.purpose)
    if opponent:
        shapes |= {"opponent": [Shape(opponent.sides, aces=True)], "opponent_wild": [WILD_DIE]}
    cup = table.cup(command, shapes)
    hero, stake = state.trooper(intent.character), STAKES[intent.purpose]
    heeds = stake.heeds(state, hero) if intent.heeds is None else intent.heeds
    (faces, wild), against = hero_dice(cup, wild=is_wild(hero)), None
    if opponent:
        best = max(
            sum(cup.die("opponent")), sum(cup.die("opponent_wild")) if opponent.wild_card else 0
        )
        against = best + opponent.bonus
    attempt = Attempt(
        table.number, intent.character, trait.name, trait.sides, intent.purpose,
        modifiers(state, intent, trait), against, intent.target, intent.mission, intent.hit,
        intent.injury, intent.target_number, heeds,
    )  # fmt: skip
    result = result_of(state.edition, attempt, faces, wild)
    consequences = stake.consequences(state, attempt, result, cup, None)
    rolled = TraitRolled(
        **{name: value for name, value in attempt._asdict().items() if name != "entry"},
        pools=cup.pools,
        total=result.total,
        outcome=result.outcome,
        opponent=opponent,
        card=state.missions[intent.mission].hands[intent.character] if intent.mission else None,
    )
    return [rolled, *stake.ending_the_turn(state, attempt, result), *consequences]


class Opposed(Form):
    die: DieText
    wild_card: StrictBool = False


class RollTrait(Narrated):
    character: Name
    trait: Name
    unskilled: StrictBool = False
    """Roll a skill that is on no list, at d4-2, rather than take its name for a slip."""
    modifiers: Modifiers = Field(default_factory=list)
    opposed: Opposed | None = None

    def intent(self) -> Intent:
        opponent = None
        if self.opposed:
            sides, bonus = parse_die(self.opposed.die)
            opponent = Opponent(sides=sides, bonus=bonus, wild_card=self.opposed.wild_card)
        own = own_modifiers(self.modifiers)
        return Intent(self.character, self.trait, "trait", own, self.unskilled, opponent)
