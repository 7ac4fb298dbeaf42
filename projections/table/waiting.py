"""The offers that play waits for, and from whom. They are read with no index."""

from collections.abc import Iterator
from typing import Literal

from typing_extensions import TypedDict

from domain.combat.fighters import is_shaken
from domain.combat.recovery import is_bleeding
from domain.engine.revisions import title_of
from domain.missions import turns
from domain.model.access import ADMIN, Actor
from domain.model.play import Choice, Mission
from domain.moves.engagements import EngagementClosed
from domain.offers import Offers, offers
from projections.base.reading import Reading, name_of
from projections.base.translator import Sentence, Translator
from projections.indexes.index import open_disputes
from projections.table.waiting_in_a_fight import steps_of_the_fight

MOST_LOOSE_ENDS = 8  # A question is asked with no more than these.

AwaitedKind = Literal[
    "deal", "assignment", "turn", "withdrawal", "casualties", "conclusion", "choice", "deed",
    "dispute", "round", "action", "damage", "soak", "incapacitation", "bleeding",
]  # fmt: skip


class AwaitedStep(TypedDict):
    """A step that play waits for.

    `character` is null for the GM's own steps. An enemy, a unit or a vehicle is the GM's too.
    `entry` is the move, deed, dispute, round, attack or hit, if any.
    """

    kind: AwaitedKind
    character: str | None
    mission: str | None
    entry: int | None


_SENTENCES: dict[AwaitedKind, Sentence] = {
    "deal": Sentence("The GM is to deal the cards for “{title}”."),
    "assignment": Sentence("{name} may hand out the cards for “{title}”."),
    "turn": Sentence("It is {name}'s turn in “{title}”."),
    "withdrawal": Sentence("{name} cannot roll in “{title}”, until healed or withdrawn by the GM."),
    "casualties": Sentence("The GM is to roll the casualties of “{title}”."),
    "conclusion": Sentence("The GM is to conclude “{title}”."),
    "choice": Sentence("{name} has a choice to make after #{number}."),
    "deed": Sentence("The GM is to reward {name} for the deed in #{number}."),
    "dispute": Sentence("The GM is to rule on the dispute in #{number}."),
    "round": Sentence("The GM is to deal the next round of “{title}”, or conclude it."),
    "action": Sentence("It is {name}'s turn in round {round} of “{title}”."),
    "damage": Sentence("{name} has damage to roll for the attack in #{number}."),
    "soak": Sentence("{name} may spend a benny to soak the hit in #{number}."),
    "incapacitation": Sentence("The GM is to roll for {name}, who is down."),
    "bleeding": Sentence("{name} is bleeding out, and has a Vigor roll to make in round {round}."),
}
_SHAKEN = Sentence("{name} is Shaken, and has the turn to recover in round {round} of “{title}”.")


def waiting(r: Reading) -> list[AwaitedStep]:
    """The open missions' next steps, the fight's, the choices, then the party's deeds."""
    if r.state.closed:
        return []
    offered = offers(r.state, ADMIN)
    rows = [row for mission in r.state.missions.values() for row in _next_steps(offered, mission)]
    for kind, fighter, number in steps_of_the_fight(r, offered):
        rows.append(AwaitedStep(kind=kind, character=fighter, mission=None, entry=number))
    rows += [
        AwaitedStep(kind="choice", character=offer.character, mission=None, entry=offer.entry)
        for offer in offered.all("choice")
    ]
    return rows + [
        AwaitedStep(kind="deed", character=None, mission=offer.mission, entry=offer.entry)
        for offer in offered.all("award")
    ]


def waiting_for(r: Reading, actor: Actor) -> list[AwaitedStep]:
    """One person's share. A GM's has the open disputes too, which do need an index."""
    own = actor.characters if actor.is_at_least("player") else ()
    party = r.state.party
    rows = [
        row
        for row in waiting(r)
        if (row["character"] in own if row["character"] in party else actor.is_gm)
    ]
    disputes = open_disputes(r) if actor.is_gm and r.docket.disputes and not r.state.closed else ()
    return rows + [
        AwaitedStep(kind="dispute", character=None, mission=None, entry=n) for n in disputes
    ]


def loose_ends(r: Reading, translator: Translator) -> list[str]:
    """What closing the engagement would cut short, or leave with nobody to ask for it."""
    state = r.state
    if not state.engagement:
        return []
    rows = [
        row
        for row in waiting(r)
        if row["kind"] in ("damage", "soak", "incapacitation")
        or (row["kind"] == "choice" and _ends_with_the_fight(state.choices[row["entry"] or 0]))
    ]
    bleeding = filter(is_bleeding, state.characters.values())
    return [
        *(translator.say("{name} is bleeding out.", name=hero.name) for hero in bleeding),
        *(sentence_for(r, row, translator) for row in rows),
    ][:MOST_LOOSE_ENDS]


def _ends_with_the_fight(choice: Choice) -> bool:
    return EngagementClosed.ends_choice_of(choice.move)


def sentence_for(r: Reading, row: AwaitedStep, translator: Translator) -> str:
    """The sentence for a step that this same reading waits for."""
    state, mission = r.state, r.state.missions.get(row["mission"] or "")
    heroes = [row["character"]] if row["character"] else []
    if row["kind"] == "deed":
        heroes = [state.deeds[row["entry"] or 0].character]
    elif row["kind"] == "withdrawal" and mission:
        heroes = turns.waiting(mission)[:1]
    elif row["kind"] == "incapacitation":
        heroes = [hero.id for hero in state.characters.values() if hero.blow.hit == row["entry"]]
    shaken = row["kind"] == "action" and is_shaken(state.sheet(heroes[0]))
    occasion = mission or state.engagement
    return (_SHAKEN if shaken else _SENTENCES[row["kind"]])(
        translator,
        name=name_of(r, heroes[0]) if heroes else "",
        title=title_of(r, occasion.born, occasion.title) if occasion else "",
        round=state.round.number if state.round else 0,
        number=row["entry"],
    )


def _next_steps(offered: Offers, mission: Mission) -> Iterator[AwaitedStep]:
    """The mission's earliest step that is on offer, for each hero who may take it."""

    def step(kind: AwaitedKind, hero: str | None = None) -> AwaitedStep:
        return AwaitedStep(kind=kind, character=hero, mission=mission.id, entry=None)

    if offered.get("deal", mission=mission.id):
        yield step("deal")
    elif seniors := offered.all("assignment", mission=mission.id):
        yield from (step("assignment", offer.character) for offer in seniors)
    elif due := offered.all("turn", mission=mission.id):
        yield from (step("turn", offer.character) for offer in due)
    elif turns.waiting(mission):  # Those who have yet to roll are all down.
        yield step("withdrawal")
    elif offered.get("casualties", mission=mission.id):
        yield step("casualties")
    elif offered.get("conclusion", mission=mission.id):
        yield step("conclusion")
