"""Playing a campaign straight on a Diary, and forging its exports."""

import random
from contextlib import suppress
from hashlib import sha256
from itertools import count
from tempfile import TemporaryDirectory

import orjson

from domain.base.refusals import Conflict, Invalid
from domain.engine.entries import GENESIS, canonical, digest
from domain.engine.erasable import play_after
from domain.housekeeping import game_nights, notes, settings
from domain.missions import briefings, turns
from domain.model.access import ADMIN
from domain.rerolls import rerolls
from domain.rolls import expressions
from domain.roster import adjustments, enlisting
from domain.rulings import rulings
from store.admin.import_export import export
from store.application import Diary
from store.streams.mapper import HEADER


def seeded_diary(url, seed="store", **options):
    keys = (sha256(f"{seed}:{n}".encode()).digest() for n in count())
    return Diary(url, new_secret=keys.__next__, **options)


class Game:
    """A campaign whose entry 2 enlists Ada, and entry 3 Bo."""

    def __init__(self, diary, id=None):
        self.diary = diary
        self.id = id or diary.found(ADMIN, settings.found.body(name="Siwa")).id
        if id is None:
            for name in ("Ada", "Bo"):
                self.do(enlisting.enlist, name=name, traits={"shooting": "d6"}, bennies=9)

    @property
    def view(self):
        return self.diary.open(self.id)

    def do(self, order, *subject, actor=ADMIN, receipt=None, expected=None, **body):
        command = order.body.model_validate(body)
        return self.diary.submit(
            self.view, actor, order, command, subject, receipt=receipt, expected=expected
        )

    def note(self, text="Sand.", **options):
        return self.do(notes.write_note, text=text, **options)

    def roll(self, hero="ada", **body):
        return self.do(expressions.roll, character=hero, trait="shooting", **body)

    def adjust(self, by, hero="ada", track="supplies", **options):
        return self.do(
            adjustments.adjust, target=hero, track=track, by=by, reason="Issue", **options
        )

    def rule(self, number, ruling="undo", **body):
        return self.do(rulings.rule, number, ruling=ruling, reason="So.", cascade=True, **body)

    def deal(self, **body):
        briefed = self.do(briefings.brief, title="Patrol", heroes=["ada", "bo"], commander="ada")
        return self.do(turns.deal, briefed.entry(briefed.head).events[0].id, **body)

    def play(self, entries, seed=1):
        """Random play with rulings near and deep. Gives the state seen after each new entry."""
        luck, seen = random.Random(seed), {}
        while (head := self.view.head) < entries:
            hero, near = luck.choice(["ada", "bo"]), max(4, head - luck.randrange(4))
            with suppress(Conflict, Invalid):
                view = self._step(luck, hero, min(near, head), luck.randint(min(4, head), head))
                seen[view.head] = view.state
        return seen

    def _step(self, luck, hero, near, deep):
        match luck.randrange(16):
            case 0 if near > 3:
                return self.rule(luck.choice([near, near, deep]))
            case 1:
                return self.rule(luck.choice([near, deep]), "replay")
            case 2:
                bonus = [{"value": luck.choice([-3, 2, 4]), "reason": "cover"}]
                return self.rule(luck.choice([near, deep]), "amend", modifiers=bonus)
            case 3:
                return self.do(rulings.dispute, deep, reason="No.")
            case 4 | 5:
                return self.do(rerolls.reroll, near)
            case 6:
                return self.do(game_nights.start_game_night)
            case 7 | 8 | 9:
                return self.adjust(luck.choice([-1, 1]), hero, luck.choice(["supplies", "wounds"]))
            case _:
                return self.roll(hero, salt=str(near))

    def lines(self):
        return list(export(self.view))


def forged(lines, change):
    """An export whose entries `change` has edited, with every hash made right again."""
    *forms, trailer = map(orjson.loads, lines)
    change({form["number"]: form for form in forms})
    previous = play = GENESIS
    for form in forms:
        form["previous"] = previous
        play = play_after(play, {k: form[k] for k in form if k != "events"}, stored_events(form))
        if "play" in form:
            form["play"] = play
        form["hash"] = previous = digest(form)
    return [canonical(form) + b"\n" for form in (*forms, trailer | {"hash": previous})]


def stored_events(form):
    return [(event["type"], canonical(event["data"])) for event in form["events"]]


def in_format_1(lines):
    """The export as the first release would have written it."""

    def change(log):
        for form in log.values():
            form["format"] = 1
            del form["play"], form["nonce"]

    *entries, trailer = forged(lines, change)
    return [*entries, canonical(orjson.loads(trailer) | {"format": 1}) + b"\n"]


def long_export(entries, text="Sand.", start=None):
    """The export of a new campaign, or of the one in `start`, filled up with notes."""
    if start is None:
        with TemporaryDirectory() as folder, Diary(f"sqlite:///{folder}/diary") as diary:
            game = Game(diary)
            game.note()
            start = game.lines()
    *forms, trailer = map(orjson.loads, start)
    note = forms[-1] | {"events": [{"type": "NoteWritten.v1", "data": {"text": text}}]}
    forms += [note | {"number": number + 1} for number in range(len(forms), entries)]
    return forged(map(canonical, [*forms, trailer | {"entries": entries}]), lambda log: None)


class Follower:
    """Follows the library's notification log, by the topic of entry headers."""

    def __init__(self, diary):
        self._diary, self._position = diary, 0
        self.numbers, self.hashes = {}, []

    def catch_up(self):
        log = self._diary.notification_log
        while page := log.select(self._position + 1, 500, topics=[HEADER]):
            self._position = page[-1].id
            for notification in page:
                header = self._diary.mapper.to_domain_event(notification).body
                self.numbers.setdefault(str(notification.originator_id), []).append(
                    header["number"]
                )
                self.hashes.append(header["hash"])
        return self.numbers
