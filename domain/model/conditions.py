"""The conditions that the rules know, as they are typed in each language.

The Hebrew and Russian names are model-made.
"""

from collections.abc import Iterable

from domain.base.text import Vocabulary

CONDITIONS = Vocabulary(
    {
        "bleeding": ("bleeding out", "דימום", "מדמם", "מדממת", "кровотечение",
                     "истекает кровью"),
        "stable": ("יציב", "יציבה", "стабильно", "стабилен", "стабильна"),
        "exhausted": (
            "exhaustion", "תשישות", "תשוש", "תשושה", "מותש", "מותשת",
            "изнурение", "изнурён", "изнурена",
        ),
        "pinned": ("pinned down", "ריתוק", "מרותק", "מרותקת", "под огнём", "прижат", "прижата"),
        "spotted": ("חשיפה", "חשוף", "חשופה", "на виду", "замечен", "замечена"),
        "initiative": ("יוזמה", "инициатива"),
        "coordination": ("תיאום", "слаженность"),
        "advantage": ("יתרון", "преимущество"),
        "shaken": ("הלם", "המום", "המומה", "шок", "в шоке"),
        "distracted": ("הסחת דעת", "מוסח", "מוסחת", "отвлечение", "отвлечён", "отвлечена"),
        "vulnerable": ("פגיעות", "פגיע", "פגיעה", "уязвимость", "уязвим", "уязвима"),
        "stunned": ("הימום", "מהומם", "מהוממת", "оглушение", "оглушён", "оглушена"),
        "panicking": ("בהלה", "в панике", "паника"),
    }
)  # fmt: skip


def condition_name(text: str) -> str:
    """The rules' name for a condition. One of the table's own is only put in lower case."""
    return CONDITIONS.find(text) or text.lower()


def held_as(held: Iterable[str], *conditions: str) -> tuple[str, ...]:
    """Those of a sheet's conditions that mean any of these.

    A stored sheet may have one in any language, and a fold never renames it. So the rules ask
    here, and lift a condition by the name that the sheet has for it.
    """
    return tuple(name for name in held if condition_name(name) in conditions)
