"""The same years of play, by a club that writes: no two stories or notes are alike."""

from collections.abc import Callable
from itertools import accumulate
from random import Random
from typing import Any

from benchmarks import play as ordinary
from domain.engine.context import Order
from domain.housekeeping import corrections, notes
from store.application import Diary

COMMON = "water"  # In about half of the texts.
APART = ("dawn", "dusk")  # Every text has one of them, and none has both.
RARE = "theodolite"  # In one note, on the first night.

_WORDS_A_LANGUAGE = 20_000
_LETTERS = (  # No d, so that no word holds one of those above by chance.
    ("bcfghklmnprstvw", "aeiouy"),
    ("бвгдзклмнпрстх", "аеёиоуыя"),
    ("בגדחלמנסקרשת", "אהוי"),
)


def play(url: str, events: int, progress: Callable[[int], None]) -> None:
    ordinary.play(url, events, progress, Writers)


class Writers(ordinary.Club):
    """Made-up words in three scripts, the nth of which is used 1/n as often as the first."""

    def __init__(self, diary: Diary, chance: Random) -> None:
        super().__init__(diary, chance)
        self._languages = [
            [self._word(*letters) for _ in range(_WORDS_A_LANGUAGE)] for letters in _LETTERS
        ]
        self._weights = list(accumulate(1 / n for n in range(1, _WORDS_A_LANGUAGE + 1)))

    def muster(self) -> None:
        super().muster()
        super().give(notes.write_note, text=f"The {RARE} is lost.")

    def _word(self, consonants: str, vowels: str) -> str:
        pick = self._chance.choice
        return "".join(pick(consonants) + pick(vowels) for _ in range(self._chance.randint(1, 4)))

    def _prose(self, length: int) -> str:
        language = self._chance.choice(self._languages)
        words = self._chance.choices(language, cum_weights=self._weights, k=length)
        words += [self._chance.choice(APART), *[COMMON] * self._chance.randint(0, 1)]
        self._chance.shuffle(words)
        return " ".join(words).capitalize() + "."

    def give(self, order: Order[Any], *subject: str | int, **body: Any) -> int:
        if "story" in body:
            body["story"] = self._prose(self._chance.randint(5, 50))
        if "text" in body:
            body["text"] = self._prose(self._chance.randint(10, 300))
        number = super().give(order, *subject, **body)
        if "text" in body and self._chance.random() < 0.1:
            super().give(corrections.correct, number, field="text", text=self._prose(50))
        return number
