"""Clauses about firefights: engagements, the 2d6 moves and their choices."""

from domain.engine.throws import DamageDealt
from domain.model.built_in_moves import HITS
from domain.moves.choices import ChoiceMade
from domain.moves.engagements import EngagementClosed, EngagementOpened
from domain.moves.moves import MoveMade, OwnMove, SatOut
from domain.roster.characters import ConditionsChanged
from domain.roster.effects import AidGiven
from domain.roster.tracks import ExtrasMoved, WoundsTaken
from projections.base.translator import Sentence
from projections.text.summaries.built_in_moves import OPTIONS, OUTCOMES
from projections.text.summaries.telling import Telling, owes, says, tells

_SCORES = {
    "full": Sentence("a full hit, {total} with {stat}"),
    "partial": Sentence("a partial hit, {total} with {stat}"),
    "miss": Sentence("a miss, {total} with {stat}"),
}

says(SatOut, "{name} sits a turn out and is pinned no more", alone=True)


@owes(ChoiceMade)
def _owed_for_a_choice(chosen: ChoiceMade, telling: Telling) -> str:
    debts = (option.owed for option in chosen.picked if option.owed)
    return " ".join(map(telling.say, debts) if chosen.own is None else map(_one_line, debts))


@owes(MoveMade)
def _owed_for_a_move(made: MoveMade, telling: Telling) -> str:
    declared = made.shown.outcome.owed
    return declared and (_one_line(declared) if made.own else telling.say(declared))


def _one_line(text: str) -> str:
    return " ".join(text.split())


def _with_advantage(score: str, advantage: int, telling: Telling) -> str:
    if advantage > 0:
        return telling.say("{score}, with advantage", score=score)
    return telling.say("{score}, with disadvantage", score=score) if advantage else score


def _own_move(event: MoveMade, own: OwnMove, target: str | None, telling: Telling) -> str:
    say, outcome = telling.say, own.outcome.name or telling.term(event.outcome)
    score = say("{outcome}, {total}", outcome=outcome, total=event.total)
    if event.stat:
        score = say("{score} with {stat}", score=score, stat=telling.rules.stat(event.stat))
    score = _with_advantage(score, event.advantage, telling)
    gaps = {"name": telling.name(event.character), "move": own.name, "score": score}
    if target:
        told = say("{name} makes the move “{move}” on {target} ({score})", target=target, **gaps)
    else:
        told = say("{name} makes the move “{move}” ({score})", **gaps)
    text = telling.quote(own.outcome.text)
    return say("{told}: “{text}”", told=told, text=text) if text else told


def unwounded(damage: DamageDealt | None, telling: Telling) -> list[str]:
    """Wounds are an event of their own, but none are not."""
    return [telling.say("the damage wounds nobody")] if damage and not damage.wounds else []


def _wounds_a_sheet(telling: Telling) -> bool:
    return any(type(event) in (WoundsTaken, ExtrasMoved) for event in telling.events)


@tells(MoveMade)
def _moved(event: MoveMade, telling: Telling) -> str:
    target = telling.name(event.target) if event.on_roster else event.target
    if event.own:
        clauses = [_own_move(event, event.own, target, telling)]
    else:
        stat = telling.rules.stat(event.stat)
        score = _SCORES[event.outcome](telling.translator, total=event.total, stat=stat)
        told = OUTCOMES[event.move][HITS.index(event.outcome)](
            telling.translator,
            name=telling.name(event.character),
            target=target or telling.say("the enemy"),
            score=_with_advantage(score, event.advantage, telling),
        )
        clauses = [told]
    if event.question:
        clauses.append(
            telling.say("the question is “{question}”", question=telling.quote(event.question))
        )
    if event.damage and not event.damage.wounds:
        nobody = [telling.say("the fire wounds nobody")]
        clauses += unwounded(event.damage, telling) if event.own else nobody
    elif event.damage and not (event.on_roster or _wounds_a_sheet(telling)):
        wounds = event.damage.wounds
        clauses.append(telling.count("the fire deals a wound", "the fire deals {n} wounds", wounds))
    if event.picks:
        clauses.append(
            telling.count("the player picks an option", "the player picks {n} options", event.picks)
        )
    return "; ".join(clauses)


@tells(ChoiceMade, alone=True)
def _chosen(event: ChoiceMade, telling: Telling) -> str:
    name, rest = telling.name(event.character), telling.events[1:]
    if event.own is not None:
        texts = (telling.quote(option.text or option.name) for option in event.own)
        chosen = telling.series(telling.say("“{text}”", text=text) for text in texts)
        clauses = [
            telling.say("{name} chooses {options}", name=name, options=chosen)
            if event.own
            else telling.say("{name} can pay for none of the options", name=name),
            *unwounded(event.damage, telling),
        ]
    else:
        target = telling.name(event.target) if event.target else telling.say("the enemy")
        clauses = [
            OPTIONS[id](telling.translator, name=name, target=target) for id in event.choices
        ]
        if event.damage and not event.damage.wounds:
            clauses.append(telling.say("the fire wounds nobody"))
        # An option that gives a condition has said so itself.
        rest = [each for each in rest if type(each) is not ConditionsChanged]
    return "; ".join(filter(None, (*clauses, *map(telling.clause, rest))))


@tells(AidGiven)
def _aided(event: AidGiven, telling: Telling) -> str:
    name, value = telling.name(event.target), f"{event.value:+}"
    return telling.say("{name} has {value} on the next move", name=name, value=value)


@tells(EngagementOpened)
def _opened(event: EngagementOpened, telling: Telling) -> str:
    return telling.say("The engagement “{title}” begins", title=telling.quote(event.title))


@tells(EngagementClosed)
def _closed(event: EngagementClosed, telling: Telling) -> str:
    title = telling.quote(event.title)
    if "exhausted" in event.lifted:
        return telling.say("The engagement “{title}” ends, and exhaustion is lifted", title=title)
    return telling.say("The engagement “{title}” ends", title=title)
