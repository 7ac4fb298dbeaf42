"""A ruling that is worked out in strides, beside play, is the one that is worked out at once."""

import os
import random
from collections import Counter
from contextlib import suppress
from uuid import UUID

import pytest

from domain.audit.verify import verify
from domain.base.refusals import Conflict, Invalid, Unavailable
from domain.engine.decide import trial
from domain.engine.dice import OWN_INDEXES
from domain.engine.revisions import current
from domain.engine.sweeps import Unfinished
from domain.housekeeping import dice_keys, notes, settings
from domain.model.access import ADMIN
from domain.model.state import State
from domain.rulings import rulings
from store.admin.import_export import export
from store.cache.workings import MOST_SWEEPS, KeptWorkings
from store.streams.entries import EntryLog
from store.streams.stored_sweeps import StoredSweeps
from tests.domain.play import OPENING, PLAYS
from tests.domain.random_fights import FIGHTS
from tests.domain.random_rulings import any_ruling, ruling_on_combat, undo_the_latest
from tests.domain.random_scene import Pass, Scene
from tests.store.play import Game, forged, seeded_diary

STRIDE = 16
CAMPAIGNS = int(os.environ.get("WARDIARY_TEST_CAMPAIGNS", "30"))


def short_strides(diary, id):
    log, generation = EntryLog(diary.events, UUID(id)), diary.open(id).generation
    return KeptWorkings(StoredSweeps(diary.database, log, generation), STRIDE)


def outcome(attempt):
    try:
        return attempt()
    except (Conflict, Invalid) as refusal:
        return refusal.problem, str(refusal)


class BusyTable:
    """Between any two strides, somebody may play or rule."""

    def __init__(self, diary, seed):
        self.diary, self.luck = diary, random.Random(seed)
        edition = ("deluxe", "adventure")[seed % 2]
        self.view = diary.found(ADMIN, settings.found.body(name="Siwa", edition=edition))
        self.tally, self.workings = Counter(), short_strides(diary, self.view.id)
        self.play(*OPENING)

    def propose(self, play):
        order, subject, body = play(Scene(self.view, self.luck))
        body |= {"cascade": True} if order.kind == "ruling" else {}
        return order, order.body.model_validate(body), subject

    def play(self, *plays):
        for play in plays:
            with suppress(Pass, Conflict, Invalid):
                self.view = self.diary.submit(self.view, ADMIN, *self.propose(play))

    def beside_play(self, attempt):
        while True:
            try:
                return outcome(attempt)
            except Unfinished:
                self.tally["strides"] += 1
            others = [PLAYS.pick, FIGHTS.pick, undo_the_latest, any_ruling]
            self.play(*self.luck.choices(others, [6, 6, 1, 1], k=self.luck.randrange(3)))

    def rule(self, play):
        order, command, subject = self.propose(play)

        def preview(workings):
            return rulings.preview(trial(self.view, ADMIN, workings), command, *subject)

        def submit():
            return self.diary.submit(
                self.view, ADMIN, order, command, subject, workings=self.workings
            )

        assert self.beside_play(lambda: preview(self.workings)) == outcome(lambda: preview(None))
        self.play(*[PLAYS.pick] * self.luck.randrange(3))
        if self.luck.random() < 0.5:  # Another worker gets the ruling.
            self.workings = short_strides(self.diary, self.view.id)
        ruled = self.beside_play(submit)
        at_once = outcome(lambda: preview(None))
        if isinstance(ruled, tuple):
            assert ruled == at_once or ruled[0] == "reason-needed"
            return
        self.view, entry = ruled, ruled.entry(ruled.head)
        if draws := entry.header["draws"]:
            self.tally["own indexes"] += draws[0]["index"] >= OWN_INDEXES
            assert {f.entry for f in entry.events[1].falls} <= {
                f.entry for f in at_once.events[1].falls
            }
        else:
            self.tally["compared"] += 1
            assert list(entry.events) == list(at_once.events)
        assert [follow["how"] for follow in entry.header["follows"]] == ["subject"]
        assert ruled.state == ruled.replay()


def play_and_rule(diary, seed):
    table = BusyTable(diary, seed)
    for _ in range(9):
        table.play(*[table.luck.choice([PLAYS.pick, FIGHTS.pick])] * 15)
        for play in (any_ruling, ruling_on_combat, any_ruling, any_ruling):
            with suppress(Pass):
                table.rule(play)
    view = diary.submit(table.view, ADMIN, dice_keys.reveal_key, dice_keys.reveal_key.body())
    assert verify(lambda: export(view)).entries == view.head
    return table.tally


def test_random_rulings_beside_random_play(database_url):
    with seeded_diary(database_url) as diary:
        tally, wanted = Counter(), {"strides", "compared", "own indexes"}
        for seed in range(CAMPAIGNS // 8 + 20):  # Until the rarest has come up.
            tally += play_and_rule(diary, seed)
            if seed + 1 >= CAMPAIGNS // 8 and wanted <= tally.keys():
                break
    assert wanted <= tally.keys()


def replay_in_strides(game, number, meanwhile, **body):
    command = rulings.Rule(ruling="replay", reason="Cocked.", cascade=True, **body)
    workings = short_strides(game.diary, game.id)
    while True:
        with suppress(Unfinished):
            view = game.diary.submit(
                game.view, ADMIN, rulings.rule, command, [number], workings=workings
            )
            return view.entry(view.head)
        meanwhile()


def with_deep_replays(diary):
    """Entry 4 is a roll that is replayed twice, beside other rolls. Gives the game and the two."""
    game = Game(diary)
    for _ in range(3 * STRIDE):
        game.roll()
    return game, [replay_in_strides(game, 4, lambda: game.roll("bo")) for _ in range(2)]


def test_a_deep_ruling_draws_from_indexes_of_its_own_and_leaves_none_out(sqlite_url):
    with seeded_diary(sqlite_url) as diary:
        game, replays = with_deep_replays(diary)
        indexes = [draw["index"] for entry in replays for draw in entry.header["draws"]]
        assert indexes == [4_000_000_000 + n for n in range(len(indexes))]  # Part of the format.
        for entry in replays:
            assert entry.header["drawn"] == game.view.entry(entry.number - 1).header["drawn"]
        game.do(dice_keys.reveal_key)
        again = replay_in_strides(game, 4, game.roll)
        assert again.header["draws"][0]["index"] == 4 * OWN_INDEXES  # Under the new key.
        lines = game.lines()
    assert verify(lambda: lines).checked > len(indexes)
    for number, forgery in forged_indexes(lines, replays[1].number):
        with pytest.raises(Invalid, match=f"#{number} skips or repeats a draw"):
            verify(forgery.__iter__)


def forged_indexes(lines, ruling):
    """Each entry that picks its indexes, with the export in which it does."""

    def shift(number, by):
        def change(log):
            for draw in log[number]["draws"]:
                draw["index"] += by

        return number, forged(lines, change)

    return [
        shift(ruling, 1),
        shift(ruling, -1),
        shift(ruling, OWN_INDEXES),
        shift(4, 4 * OWN_INDEXES),
    ]


def test_no_die_is_drawn_for_a_ruling_that_play_has_since_made_too_costly(sqlite_url):
    """The refusal is for what could fall, so it says nothing of the dice that were tried."""
    with seeded_diary(sqlite_url) as diary:
        game = Game(diary)
        for _ in range(4 * STRIDE):
            game.roll()
        strides = iter(range(100))

        def meanwhile():
            if next(strides) == 5:  # By now the new dice are being followed through.
                game.do(notes.write_note, text="It was loud.", because=4)

        with pytest.raises(Conflict, match="did not show that these entries can fall"):
            replay_in_strides(game, 4, meanwhile, expected=[])
        assert not game.view.docket.rulings


def test_the_state_before_any_entry_is_right_after_deep_rulings_and_restarts(database_url):
    with seeded_diary(database_url) as diary:
        game = Game(diary)
        heads = []
        for number, length in ((200, 700), (5, 800), (450, 900)):
            while game.view.head < length:
                game.adjust(1)
            heads.append(game.rule(number).head)
    for head in (*heads, *heads):  # The second time, it finds what the first has left.
        with seeded_diary(database_url) as diary:
            view, state = diary.open(game.id).at(head), State()
            for entry in view.entries(1, head):
                if entry.number % 97 == 5:
                    assert view.state_before(entry.number) == state, (head, entry.number)
                current(view, entry).fold(state)


def test_a_replay_that_is_broken_off_gets_the_same_dice_whatever_its_next_salt(database_url):
    with seeded_diary(database_url) as diary:
        game = Game(diary)
        for _ in range(3 * STRIDE):
            game.roll()

        def hang_up():
            raise ConnectionError

        with pytest.raises(ConnectionError):
            replay_in_strides(game, 4, hang_up, salt="first")
        replays = [replay_in_strides(game, 4, game.roll, salt=salt) for salt in ("second", "third")]
    assert [entry.header["draws"][0]["salt"] for entry in replays] == ["first", "third"]


def undoing(view, workings, number):
    """Gives the preview, or None while it is unfinished."""
    with suppress(Unfinished):
        return rulings.preview(trial(view, ADMIN, workings), rulings.Rule(ruling="undo"), number)


def test_two_callers_at_different_heads_both_get_their_preview(sqlite_url):
    with seeded_diary(sqlite_url) as diary:
        game = Game(diary)
        for _ in range(5 * STRIDE):
            game.roll()
        views, workings = (game.view, game.rule(6)), short_strides(diary, game.id)
        for _ in range(8):
            found = [undoing(view, workings, 5) for view in views]
        assert found == [undoing(view, None, 5) for view in views]


def test_one_preview_too_many_is_refused_and_the_others_finish(sqlite_url):
    with seeded_diary(sqlite_url) as diary:
        game = Game(diary)
        for _ in range(5 * STRIDE):
            game.roll()
        workings, numbers = short_strides(diary, game.id), range(4, 4 + MOST_SWEEPS)
        assert not any(undoing(game.view, workings, number) for number in numbers)
        with pytest.raises(Unavailable, match="Too many old entries"):
            undoing(game.view, workings, numbers[-1] + 1)
        for _ in range(6):
            found = [undoing(game.view, workings, number) for number in numbers]
        assert all(found)
        assert any(undoing(game.view, workings, numbers[-1] + 1) for _ in range(6))
