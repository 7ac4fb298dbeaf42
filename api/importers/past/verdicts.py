"""How a mission ended, in the words that people use for it."""

from difflib import get_close_matches
from functools import cache

from api.importers.fields.words import in_every_language
from domain.base.text import Vocabulary, unknown

_WORDS = {
    "success": (
        *("successful", "succeeded", "won", "win", "victory", "complete", "completed", "yes", "W"),
        *("accomplished", "✓", "✔", "успешно", "победа", "выполнено", "выполнена", "да", "ניצחון"),
        *("נצחון", "הצליחה", "הושלמה", "כן"),
    ),
    "partial": (
        *("partial success", "narrow success", "partly", "mixed", "draw", "pyrrhic victory"),
        *("частично", "частичный успех", "ничья", "הצלחה חלקית", "חלקי", "חלקית", "תיקו"),
    ),
    "failure": (
        *("failed", "fail", "lost", "loss", "defeat", "disaster", "L", "✗", "провал", "поражение"),
        *("неудача", "провалено", "провалена", "כישלון", "כשלון", "תבוסה", "נכשלה", "הפסד"),
    ),
    "aborted": (
        *("abort", "abandoned", "called off", "cancelled", "canceled", "scrubbed", "unfinished"),
        *("прервано", "прервана", "отменено", "отменена", "בוטלה", "הופסקה"),
    ),
}
_LONGEST_SLIP = 12


@cache
def _verdicts() -> Vocabulary:
    return Vocabulary({key: (*in_every_language(key), *words) for key, words in _WORDS.items()})


def verdict(text: str) -> str | None:
    """None if the cell tells of the result in words of its own. A slip for a verdict is refused."""
    word = text.rstrip("!")
    if found := _verdicts().find(word):
        return found
    if len(word) <= _LONGEST_SLIP and get_close_matches(word.lower(), _WORDS, cutoff=0.8):
        raise unknown("invalid", word, _WORDS, of="status")
    return None
