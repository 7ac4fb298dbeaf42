"""Stored entries are ruled on by the built-in definitions, so what those do never changes."""

import json
from pathlib import Path

import pytest

from api.locales.update import TRANSLATED, is_translated, read
from domain.model.built_in import BUILT_IN_CONDITIONS, BUILT_IN_EDGES
from domain.model.built_in_moves import MOVE_NAMES, MOVES
from projections.base.translator import TERM
from tests.domain.moves.every_way import every_way
from tests.domain.moves.test_moves import RULEBOOK

# Recorded with the release in which each move was a Python class.
RECORDED = json.loads((Path(__file__).parents[2] / "fixtures/built-in-moves.json").read_text())


def test_the_moves_are_those_of_the_rules_in_their_order():
    assert list(MOVES) == list(MOVE_NAMES.names) == list(RULEBOOK) == list(RECORDED)


@pytest.mark.parametrize("move", MOVES)
def test_each_outcome_and_option_gives_the_events_and_sentences_of_the_release(table, move):
    cases = every_way(table, move)
    assert cases == RECORDED[move]
    assert all(any(option in case for case in cases) for option in MOVES[move].options)


@pytest.mark.parametrize("language", TRANSLATED)
def test_their_words_are_translated(language):
    moves = MOVES.values()
    options = [option for move in moves for option in move.options.values()]
    parts = [*moves, *options, *BUILT_IN_CONDITIONS.values(), *BUILT_IN_EDGES.values()]
    factors = [factor for move in moves for factor in move.factors]
    owing = [*options, *(outcome for move in moves for outcome in move.outcomes)]
    texts = [*(p.text for p in parts), *(f.name for f in factors), *(p.owed for p in owing)]
    wanted = [(text, None) for text in texts if text]
    wanted += [(part.id.replace("_", " "), TERM) for part in (*parts, *factors)]
    catalogue = read(language)
    assert [each for each in wanted if not is_translated(catalogue.get(*each))] == []
