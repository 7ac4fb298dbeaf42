"""What is the viewer's to do: the one task that lies under their thumb, and the others in reach."""

from collections.abc import Iterator, Sequence
from functools import cached_property, partial

from api.web.page import PageContext
from api.web.pages.combat import moves
from api.web.pages.combat.initiative import cue
from api.web.pages.combat.targets import Targets
from api.web.pages.combat.tasks import FightTasks, Reaction
from api.web.pages.combat.usual_modifiers import as_given
from api.web.pages.dice.odds import outlook, soak_chances, trait_chances_of
from api.web.pages.missions import tasks as missions
from api.web.pages.task import Task
from domain.combat.damage import may_spread
from domain.combat.parry import parry_in
from domain.combat.usual_modifiers import carried_over, to_damage, to_hit
from domain.housekeeping.drafts import Draft
from domain.model.access import Actor
from domain.model.rulebook import in_force
from domain.model.sheets import Sheet
from domain.model.weapons import UNARMED, toughness_of
from projections.log.log import LogEntry
from projections.log.rulings import waiting_disputes
from projections.missions.mission_board import MissionBoard
from projections.table.waiting import loose_ends

MOST_DISPUTES = MOST_OFFERED = 3
DRAFTS_IN_REACH = 15


class Fighters:
    """What the viewer may do with each sheet. `recent` is the latest entries, newest first."""

    def __init__(self, p: PageContext, recent: Sequence[LogEntry] = ()) -> None:
        self._p, self.targets = p, Targets(p)
        self.fight = FightTasks(p, self.targets, recent)

    def tasks_of(self, sheet: Sheet) -> list[Task]:
        """Whatever is offered for the sheet, in turn or not."""
        p = self._p
        return [
            *(missions.turn(p, offer) for offer in p.offers.all("turn", sheet.id, force=True)),
            *moves.choices(p, sheet.id),
            *self.fight.of(sheet),
            *moves.moves(p, sheet, p.translator.say("Make a move")),
        ]

    def for_templates(self) -> dict[str, object]:
        """All that the forms of the tasks are drawn with."""
        p = self._p
        return {
            "fighters": self,
            "targets": self.targets,
            "as_given": as_given,
            "carried_over": partial(carried_over, p.state),
            "cue": partial(cue, p.state, p.translator),
            "endings": partial(missions.how_they_ended, p),
            "loose_ends": partial(loose_ends, p.r, p.translator),
            "may_spread": may_spread,
            "outlook": partial(outlook, p),
            "parry_in": parry_in,
            "soak_chances": soak_chances,
            "to_damage": partial(to_damage, p.state),
            "to_hit": to_hit(p.state),
            "toughness_of": toughness_of,
            "trait_chances": partial(trait_chances_of, p),
            "unarmed": UNARMED,
        }


class Dock(Fighters):
    """`answering` is the viewer with the heroes whose tasks are first of all their own."""

    def __init__(
        self,
        p: PageContext,
        recent: Sequence[LogEntry],
        boards: Sequence[MissionBoard],
        answering: Actor,
    ) -> None:
        super().__init__(p, recent)
        self._recent, self._boards, self._own = recent, boards, answering.characters

    @cached_property
    def tasks(self) -> list[Task]:
        """The most pressing first. The GM's own come before those that players will see to."""
        return sorted(self._tasks(), key=self._is_anothers)

    def _is_anothers(self, task: Task) -> bool:
        return task.hero in self._p.state.party and task.hero not in self._own

    def _tasks(self) -> Iterator[Task]:
        p, say = self._p, self._p.translator.say
        yield from self.fight.urgent()
        yield from moves.choices(p)
        yield from self.fight.turns()
        yield from (task for board in self._boards for task in missions.steps(p, board))
        yield from moves.answers(p)
        yield from missions.deeds(p)
        yield from (t for t in missions.endings(p, self._recent) if not self._is_anothers(t))
        if p.state.engagement and not p.state.round:
            for hero in p.heroes:
                yield from moves.moves(p, hero, say("Make a move: {name}", name=p.name(hero.id)))
        disputes = p.may("gm") and p.r.docket.disputes
        for _, e in waiting_disputes(p.r, p.translator, MOST_DISPUTES)[0] if disputes else ():
            label = say("#{number} is disputed", number=e["number"])
            yield Task("dispute", e["number"], label, e, pressing=False)
        for draft in p.desk.offered()[:MOST_OFFERED] if p.may("gm") else ():
            label = say("A player brings {name}", name=draft.body["name"])
            yield Task("offered_hero", draft.draft, label, draft, pressing=False)

    @cached_property
    def now(self) -> Task | None:
        """The task under the thumb. One whose form has been begun there stays."""
        begun = (task for task in self.tasks if self._p.unfolded(f"now-{task.id}"))
        return next(begun, None) or next((task for task in self.tasks if task.pressing), None)

    @property
    def shows_its_form(self) -> bool:
        """Otherwise the task has a button, for a form that is long or was begun in its dialog."""
        return bool(self.now and self.now.is_short and not self._p.unfolded(f"open-{self.now.id}"))

    @cached_property
    def reactions(self) -> list[Reaction]:
        """Those that the task under the thumb does not have a button for."""
        shown = (self.now.kind, self.now.hero) if self.now and self.shows_its_form else None
        return [each for each in self.fight.reactions() if (each.step, each.fighter.id) != shown]

    @cached_property
    def in_reach(self) -> list[Task]:
        """The other tasks. A soak has its button among the reactions."""
        return list(
            {t.id: t for t in self.tasks if t is not self.now and t.kind != "soak"}.values()
        )

    @property
    def in_dialogs(self) -> list[Task]:
        """Those whose forms are not under the thumb. The order is fixed, so none of them moves."""
        long = [self.now] if self.now and not self.shows_its_form else []
        return sorted((*self.in_reach, *self.spare, *long), key=lambda task: task.id)

    @cached_property
    def spare(self) -> list[Task]:
        """What may be done at any time, the likeliest first."""
        taken = {task.id for task in self.tasks}
        return [task for task in self._spare() if task.id not in taken]

    def _spare(self) -> Iterator[Task]:
        p, say = self._p, self._p.translator.say
        book = p.state.rulebook
        for hero in p.heroes if book.moves or not book.is_savage else ():
            yield from moves.moves(p, hero, say("Make a move: {name}", name=p.name(hero.id)))
        if p.offers.get("deal_in"):
            yield Task("deal_in", None, say("Deal a round"))
        if late := self.targets.newcomers():
            yield Task("newcomers", None, say("Deal newcomers in"), late)
        if p.state.engagement and p.may("gm"):
            yield Task("disengage", None, say("Close the engagement"))
        if p.may("gm") and p.desk.version > 0:
            yield Task("drafts", None, say("Play a draft"), partial(_drafts_to_play, p))
        if p.offers.get("briefing"):
            yield Task("briefing", None, say("Brief a mission"))
        if p.may("gm") and not p.state.engagement:
            yield Task("engage", None, say("Start a fight"))
        if tables := [*in_force(book.tables).values()]:
            yield Task("tables", None, say("Roll on a table"), tables)
        if p.may("gm"):
            yield Task("game_night", None, say("Start a game night"))
        yield Task("dice", None, say("Any dice"))
        yield Task("note", None, say("Write a note"))
        if p.may("gm"):
            yield from (missions.calling_off(p, board) for board in self._boards)


def _drafts_to_play(p: PageContext) -> list[Draft]:
    """The newest missions and notes, and then the newest sheets."""
    drafts = [draft for _, draft in p.desk.listed() if not (draft.about or draft.player)]
    drafts.reverse()
    return sorted(drafts, key=lambda draft: draft.is_kept)[:DRAFTS_IN_REACH]
