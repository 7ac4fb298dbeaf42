"""Clauses about firefights: engagements, the 2d6 moves and their choices; and loose dice."""

from collections.abc import Callable

from domain.engine.events import Event
from domain.moves.choices import ChoiceMade
from domain.moves.engagements import EngagementClosed, EngagementOpened
from domain.moves.moves import MoveMade, SatOut
from domain.moves.playbook import AidGiven, Hit
from domain.rolls.expressions import DiceRolled
from domain.roster.characters import ConditionsChanged
from projections.text.summaries.telling import Telling, brief, tells

Wording = Callable[..., str]

# Each is given the hero's `name`, the `target` and the `score`.
# fmt: off
RESULTS: dict[str, dict[Hit, Wording]] = {
    "act": {
        "full": lambda t, **g: t.say("{name} takes the risk and pulls it off ({score})", **g),
        "partial": lambda t, **g: t.say("{name} gets it done, but not for free ({score})", **g),
        "miss": lambda t, **g: t.say("{name} takes the risk and it goes wrong ({score})", **g),
    },
    "strike": {
        "full": lambda t, **g: t.say("{name} strikes {target} cleanly ({score})", **g),
        "partial": lambda t, **g: t.say("{name} strikes {target} at a cost ({score})", **g),
        "miss": lambda t, **g: t.say("{name} attacks {target} in vain ({score})", **g),
    },
    "escape": {
        "full": lambda t, **g: t.say("{name} gets clear of the danger ({score})", **g),
        "partial": lambda t, **g: t.say("{name} runs from one danger into another ({score})", **g),
        "miss": lambda t, **g: t.say("{name} cannot get away ({score})", **g),
    },
    "rally": {
        "full": lambda t, **g: t.say("{name} rallies {target} ({score})", **g),
        "partial": lambda t, **g: t.say("{name} rallies {target} at a cost ({score})", **g),
        "miss": lambda t, **g: t.say("{name} fails to rally {target} ({score})", **g),
    },
    "assess": {
        "full": lambda t, **g: t.say("{name} reads the situation well ({score})", **g),
        "partial": lambda t, **g: t.say("{name} gets one look at the situation ({score})", **g),
        "miss": lambda t, **g: t.say("{name} misreads the situation ({score})", **g),
    },
    "help": {
        "full": lambda t, **g: t.say("{name} helps {target} ({score})", **g),
        "partial": lambda t, **g: t.say("{name} helps {target}, with a snag ({score})", **g),
        "miss": lambda t, **g: t.say("{name} fails to help {target} ({score})", **g),
    },
    "hinder": {
        "full": lambda t, **g: t.say("{name} hinders {target} ({score})", **g),
        "partial": lambda t, **g: t.say("{name} hinders {target}, with a snag ({score})", **g),
        "miss": lambda t, **g: t.say("{name} fails to hinder {target} ({score})", **g),
    },
    "bandage": {
        "full": lambda t, **g: t.say("{name} bandages {target} ({score})", **g),
        "partial": lambda t, **g: t.say("{name} struggles to bandage {target} ({score})", **g),
        "miss": lambda t, **g: t.say("{name} fails to bandage {target} ({score})", **g),
    },
    "contact": {
        "full": lambda t, **g: t.say("{name} meets the enemy well prepared ({score})", **g),
        "partial": lambda t, **g: t.say("{name} meets the enemy with a slim edge ({score})", **g),
        "miss": lambda t, **g: t.say("{name} meets the enemy on the enemy's terms ({score})", **g),
    },
    "fog_of_war": {
        "full": lambda t, **g: t.say("{name} finds the way back to friends ({score})", **g),
        "partial": lambda t, **g: t.say("{name} finds the way back, at a cost ({score})", **g),
        "miss": lambda t, **g: t.say("{name} stays lost in the fog of war ({score})", **g),
    },
}

# Each is given the hero's `name` and the move's `target`.
OPTIONS: dict[str, Wording] = {
    "spotted": lambda t, **g: t.say("{name} is spotted by the enemy", **g),
    "ammo": lambda t, **g: t.say("{name} burns through ammunition", **g),
    "pinned": lambda t, **g: t.say("{name} is pinned down, at -2 on the next move", **g),
    "return_fire": lambda t, **g: t.say("{name} draws return fire", **g),
    "desertion": lambda t, **g: t.say("{name} lets the faint-hearted of {target} desert", **g),
    "bullet": lambda t, **g: t.say("{name} stands up in the line of fire", **g),
    "lost_supplies": lambda t, **g: t.say("{name} lets {target} abandon stores", **g),
    "lost_gear": lambda t, **g: t.say("{name} lets {target} abandon a special weapon", **g),
    "own_supply": lambda t, **g: t.say("{name} shares personal stores with {target}", **g),
    "oversight": lambda t, **g: t.say("{name} overlooks something while rallying {target}", **g),
    "more_bandages": lambda t, **g: t.say("{name} uses more bandages on {target}", **g),
    "stabilise": lambda t, **g: t.say("{name} leaves {target} no better, but stable", **g),
    "lasting_injury": lambda t, **g: t.say("{name} patches {target} up, but it leaves a mark", **g),
    "initiative": lambda t, **g: t.say("{name} seizes the initiative", **g),
    "coordination": lambda t, **g: t.say("{name} has the troops acting as one", **g),
    "advantage": lambda t, **g: t.say("{name} gains an advantage over the enemy", **g),
    "tail": lambda t, **g: t.say("{name} is followed back, and does not know it", **g),
    "lost_item": lambda t, **g: t.say("{name} loses something on the way back", **g),
    "exhausted": lambda t, **g: t.say("{name} comes back exhausted, at -1 on all rolls", **g),
}

# What the GM owes the table after a move's result, if not just a hard move for a miss...
_DEBTS: dict[tuple[str, Hit], Wording] = {
    ("act", "partial"): lambda t: t.say("The GM names the price, or offers a hard choice."),
    ("escape", "partial"): lambda t: t.say("The GM tells the new danger, or has the player do so."),
    ("assess", "full"): lambda t: t.say("The GM answers honestly, and takes follow-up questions."),
    ("assess", "partial"): lambda t: t.say("The GM answers honestly, with no follow-up questions."),
    ("assess", "miss"): lambda t: t.say(
        "The GM gives an answer that is only partly true, and makes a hard move."
    ),
    ("help", "partial"): lambda t: t.say("The GM names the problem that comes of helping."),
    ("hinder", "partial"): lambda t: t.say("The GM names the problem that comes of hindering."),
}
# ...and after an option that changes no sheet.
OWED: dict[str, Wording] = {
    "oversight": lambda t: t.say("The GM tells what was overlooked."),
    "tail": lambda t: t.say("The GM decides who has followed, and when they show themselves."),
    "lost_item": lambda t: t.say("The GM says what was lost."),
}
# fmt: on


def owed(lead: Event, telling: Telling) -> str | None:
    """What the GM now owes the table, in whole sentences."""
    if type(lead) is ChoiceMade:
        return " ".join(OWED[name](telling) for name in lead.choices if name in OWED) or None
    if type(lead) is not MoveMade:
        return None
    if debt := _DEBTS.get((lead.move, lead.outcome)):
        return debt(telling)
    return telling.say("The GM makes a hard move.") if lead.outcome == "miss" else None


def _score(event: MoveMade, telling: Telling) -> str:
    gaps = {"total": event.total, "stat": telling.term(event.stat)}
    match event.outcome:
        case "full":
            return telling.say("a full hit, {total} with {stat}", **gaps)
        case "partial":
            return telling.say("a partial hit, {total} with {stat}", **gaps)
        case "miss":
            return telling.say("a miss, {total} with {stat}", **gaps)


@tells(MoveMade)
def _moved(event: MoveMade, telling: Telling) -> str:
    target = telling.name(event.target) if event.on_roster else event.target
    gaps = {
        "name": telling.name(event.character),
        "target": target or telling.say("the enemy"),
        "score": _score(event, telling),
    }
    clauses = [RESULTS[event.move][event.outcome](telling, **gaps)]
    if event.question:
        clauses.append(telling.say("the question is “{question}”", question=brief(event.question)))
    if event.damage and not event.damage.wounds:
        clauses.append(telling.say("the fire wounds nobody"))
    elif event.damage and not event.on_roster:  # On a sheet, the wounds are an event of their own.
        wounds = event.damage.wounds
        clauses.append(telling.count("the fire deals a wound", "the fire deals {n} wounds", wounds))
    if event.picks:
        clauses.append(
            telling.count("the player picks an option", "the player picks {n} options", event.picks)
        )
    return "; ".join(clauses)


@tells(ChoiceMade, alone=True)
def _chosen(event: ChoiceMade, telling: Telling) -> str:
    gaps = {"name": telling.name(event.character), "target": telling.name(event.target)}
    clauses = [OPTIONS[name](telling, **gaps) for name in event.choices]
    if event.damage and not event.damage.wounds:
        clauses.append(telling.say("the fire wounds nobody"))
    # An option that gives a condition has said so itself.
    clauses += (telling.clause(e) for e in telling.events[1:] if type(e) is not ConditionsChanged)
    return "; ".join(clauses)


@tells(AidGiven)
def _aided(event: AidGiven, telling: Telling) -> str:
    name, value = telling.name(event.target), f"{event.value:+}"
    return telling.say("{name} has {value} on the next move", name=name, value=value)


@tells(SatOut, alone=True)
def _sat_out(event: SatOut, telling: Telling) -> str:
    return telling.say(
        "{name} sits a turn out and is pinned no more", name=telling.name(event.target)
    )


@tells(EngagementOpened)
def _opened(event: EngagementOpened, telling: Telling) -> str:
    return telling.say("The engagement “{title}” begins", title=brief(event.title))


@tells(EngagementClosed)
def _closed(event: EngagementClosed, telling: Telling) -> str:
    title = brief(event.title)
    if "exhausted" in event.lifted:
        return telling.say("The engagement “{title}” ends, and exhaustion is lifted", title=title)
    return telling.say("The engagement “{title}” ends", title=title)


@tells(DiceRolled)
def _rolled(event: DiceRolled, telling: Telling) -> str:
    result = str(event.total)
    if event.outcome:
        outcome = telling.term(event.outcome.replace("_", " "))
        result = telling.say("{total} ({outcome})", total=event.total, outcome=outcome)
    gaps = {"dice": event.expression, "result": result}
    if event.character:
        name = telling.name(event.character)
        return telling.say("{name} rolls {dice} and gets {result}", name=name, **gaps)
    return telling.say("A roll of {dice} comes to {result}", **gaps)
