"""Many deep rulings are gone through without a fold for each, and every answer stays."""

import os
from collections import Counter
from contextlib import suppress
from itertools import product
from random import Random
from uuid import UUID

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from domain.audit.replay import REPLAYS, SHORT
from domain.base.refusals import Conflict, Invalid
from domain.engine.revisions import Docket, Revision, Ruled
from domain.model.own_tracks import holders, own_readings
from domain.model.tracks import TRACKS, reading
from domain.rulings import rulings
from projections.indexes.index import open_disputes
from store.cache.history import History
from store.cache.retracing import retrace
from store.cache.tracks_from_rulings import TracksFromRulings
from store.cache.view import View
from tests.domain.test_random_play import RandomTable
from tests.projections import play
from tests.store.cache.test_view import snapshots
from tests.store.play import Game

CAMPAIGNS = int(os.environ.get("WARDIARY_TEST_CAMPAIGNS", "30"))


def tracks(state):
    sheets = state.sheets().values()
    own = [(holder, own_readings(state, holder)) for holder in holders(state)]
    return [(s.id, track, reading(s, track)) for s in sheets for track in TRACKS[type(s)]], own


@pytest.mark.parametrize("seed", range(max(1, CAMPAIGNS // 30)))
@settings(phases=[Phase.generate])
@given(edition=st.sampled_from(["deluxe", "adventure"]))
def test_what_rulings_told_gives_the_tracks_that_the_table_saw(tmp_path_factory, seed, edition):
    table = RandomTable(f"sqlite:///{tmp_path_factory.mktemp('told')}/diary", Counter())
    table.found(2 * seed + (edition == "deluxe"), edition)
    with table.diary:
        for step in range(8):
            table.play_on_and_rule(step)
            table.rule_play_on_and_take_it_back(step)
            if step % 4 == 1:
                table.play_by_house_rules_and_rule(step)
        view, folds = table.view, 0
        told, state = TracksFromRulings(view), view.at(1).state
        for entry in view.entries(2, view.head):
            seen = table.seen[entry.number][0]
            if (state := told.after(state, entry)) is None:
                told, state, folds = TracksFromRulings(view), seen, folds + 1
            assert tracks(state) == tracks(seen), entry.number
        assert folds < len(view.docket.rulings) / 2


def test_a_ruling_that_changes_a_verdict_needs_no_fold(table):
    table.post("/characters", name="Ada")
    play.set_out(table, "raid", {"ada": "QH"})
    dice = {"trait": [4], "wild": [5]}
    turn = table.post("/missions/raid/rolls", character="ada", trait="agility", dice=dice)
    table.post("/missions/raid/conclusion")
    ruling = table.rule(turn["number"], "amend", modifiers=[{"value": -4}], cascade=True)
    assert "verdict" in [change["field"] for change in ruling["changes"]]
    view = table.server.diary.open(table.id)
    told = TracksFromRulings(view).after(view.at(view.head - 1).state, view.entry(view.head))
    assert tracks(told) == tracks(view.state)


def test_the_open_disputes_are_those_that_no_standing_ruling_closed(game):
    luck = Random(7)
    for _ in range(6):
        game.roll()
    for _ in range(200):
        head = game.view.head
        with suppress(Conflict, Invalid):
            number = luck.choice([luck.randint(4, 9), luck.randint(4, head), head])
            if luck.random() < 0.3:
                game.do(rulings.dispute, number, reason="No.")
            else:
                game.rule(number, luck.choice(["uphold", "undo", "undo", "replay"]))
        view = game.view
        waiting = (n for n in view.docket.disputes if not view.docket.settlement(n, view.head))
        assert open_disputes(view) == tuple(waiting)


def test_a_docket_knows_how_far_any_run_of_rulings_reached():
    luck, docket = Random(1), Docket()
    reaches = {number: luck.randint(2, number - 1) for number in range(10, 90, 2)}
    for number, entry in reaches.items():
        docket.file(number, Ruled(entry=entry, ruling="undo", revisions=(Revision(entry=entry),)))
    for after, at in product(range(92), repeat=2):
        within = (entry for number, entry in reaches.items() if after < number <= at)
        assert docket.reach(after, at) == min(within, default=at + 1)


def test_deep_rulings_are_not_each_folded_and_no_answer_changes(table):
    table.post("/characters", name="Ada")
    game = Game(table.server.diary, table.id)
    early = [game.adjust(1).head for _ in range(SHORT)]
    deep = [game.rule(number).head for number in early[:20] if game.adjust(2)]
    for _ in range(130):  # These are in memory after a restart too.
        game.note()
    changes, played = table.request("GET", "/changes?format=csv").text, snapshots(game)
    sheets = [table.get(f"/characters/ada?at={number}") for number in deep]

    diary, stream = game.diary, UUID(game.id)
    diary.database.drop_snapshots(stream)
    history = History(diary.repository, stream, head := game.view.head)
    walked = [after for _, after in retrace(View(history, head), history, 1, keeping=True)]
    assert [walked[n - 1].characters["ada"].supplies for n in deep] == [
        sheet["supplies"] for sheet in sheets
    ]
    kept = snapshots(game)
    assert kept.items() <= played.items()
    assert deep[-1] in kept
    assert len(kept.keys() & deep) == REPLAYS + 1

    diary.rebuild(game.id)
    table.restart()
    assert table.request("GET", "/changes?format=csv").text == changes
    assert [table.get(f"/characters/ada?at={number}") for number in deep] == sheets
