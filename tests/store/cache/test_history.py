"""What a ruling leaves behind for the next one."""

import pytest

from domain.base.refusals import Conflict
from domain.model.access import ADMIN
from domain.rulings import rulings
from tests.store.play import Game, seeded_diary


def test_after_a_deep_ruling_a_recent_one_does_not_fold_from_the_start(sqlite_url):
    with seeded_diary(sqlite_url) as diary:
        game = Game(diary)
        spent = [game.adjust(1).head for _ in range(200)]
        view = game.rule(spent[0])
        start = view._history.nearest(spent[-5], view.head).head
        assert spent[-5] - start < 32

        for number in (spent[-5], spent[-100], spent[-4], spent[10], spent[-3]):
            view = game.rule(number)
            assert view.state == view.replay()
        assert view.state.characters["ada"].supplies == 3 + 200 - 6
        assert view.at(spent[-1]).state.characters["ada"].supplies == 3 + 200


def test_of_two_replays_given_at_once_the_second_is_refused(sqlite_url):
    with seeded_diary(sqlite_url) as diary:
        game = Game(diary)
        seen = game.roll()
        replay = rulings.Rule(ruling="replay", reason="A cocked die.")
        first = diary.submit(seen, ADMIN, rulings.rule, replay, [seen.head])
        with pytest.raises(Conflict, match=f"just been ruled on, in #{first.head}"):
            diary.submit(seen, ADMIN, rulings.rule, replay, [seen.head])
        assert diary.submit(first, ADMIN, rulings.rule, replay, [seen.head]).head == first.head + 1
