"""What a heading means in a table of past missions, and which row holds the headings."""

import re
from collections.abc import Sequence
from functools import cache

from api.importers.fields.words import in_every_language
from api.importers.files.grid import MOST_TITLE_ROWS, Row
from domain.base.refusals import Invalid
from domain.base.text import Vocabulary

_LONGEST_HEADING = 100
_DECORATED = re.compile(r"\s*(?:#?\d{1,2}|\(.*\))?[\s?:*]*$")  # "Hero 2", "Date (d/m/y)", "Who?"

# A `caption` is the title if the `mission` column only numbers the rows, or is not there.
# A `date` is whichever of the two dates its cells show.
_WORDS = {
    "id": (),
    "mission": (
        *("missions", "mission name", "mission title", "operation", "op", "scenario"),
        *("adventure", "battle", "action", "миссия", "задание", "операция", "вылазка", "бой"),
        *("название миссии", "название задания", "название операции", "משימה", "מבצע", "קרב"),
        *("שם המשימה", "שם משימה", "שם המבצע"),
    ),
    "caption": ("title", "name", "goal", "название", "заголовок", "цель", "כותרת", "שם", "מטרה"),
    "date": ("when", "day", "dates", "дата", "когда", "день", "תאריך", "מתי", "יום"),
    "played_on": (
        *("played", "date played", "play date", "real date", "session date", "game night"),
        *("day of play", "дата игры", "сыграно", "сыграна", "когда играли", "реальная дата"),
        *("дата сессии", "день игры", "שוחק", "שוחק ב", "שוחקה", "שוחק בתאריך", "תאריך משחק"),
        *("תאריך המשחק", "תאריך אמיתי", "תאריך המפגש"),
    ),
    "date_in_game": (
        *("in game date", "game date", "date in the game", "in game", "war date", "campaign date"),
        *("date in the war", "дата в игре", "игровая дата", "дата на войне", "תאריך במשחק"),
        *("התאריך במשחק", "תאריך במלחמה", "תאריך בעלילה"),
    ),
    "heroes": (
        *("hero", "who", "who went", "who took part", "party", "characters", "character", "PCs"),
        *("PC", "participants", "present", "team", "squad", "crew", "men", "soldiers", "герои"),
        *("герой", "кто", "кто ходил", "кто участвовал", "участники", "состав", "персонажи"),
        *("отряд", "бойцы", "גיבורים", "גיבור", "מי", "מי יצא", "מי השתתף", "משתתפים", "דמויות"),
        *("לוחמים", "צוות"),
    ),
    "verdict": (
        *("result", "results", "outcome", "итог", "исход", "результат", "вердикт", "תוצאה"),
        *("תוצאות", "הכרעה"),
    ),
    # Not Notes: they may be the GM's own, and everyone at the table can read the log.
    "story": (
        *("the story", "summary", "what happened", "description", "report", "narrative", "recap"),
        *("account", "история", "рассказ", "описание", "что было", "что произошло", "сюжет"),
        *("отчёт", "סיפור", "הסיפור", "תיאור", "תקציר", "סיכום", "מה קרה"),
    ),
    "fallen": (
        *("the fallen", "who fell", "fell", "KIA", "killed", "dead", "died", "deaths", "погибшие"),
        *("погибли", "погиб", "павшие", "убиты", "кто погиб", "נופלים", "נפלו", "חללים", "הרוגים"),
        *("נהרגו", "מי נפל", "הנופלים"),
    ),
    "awards": (
        *("award", "medal", "medals", "honours", "honors", "decorations", "medals and promotions"),
        *("награды", "награда", "медали", "медаль", "ордена", "עיטורים", "עיטור", "מדליות"),
        *("מדליה", "אותות"),
    ),
    "promotions": (
        *("promotion", "promoted", "new rank", "повышения", "повышение", "новое звание"),
        *("קידומים", "קידום", "דרגה חדשה"),
    ),
    "recipient": (
        *("recipients", "awarded to", "medal to", "decorated", "кому", "награждённый", "награждён"),
        *("награждены", "מקבל", "מקבל העיטור", "הוענק ל", "למי"),
    ),
    "citation": (
        *("citations", "what for", "за что", "представление", "формулировка", "נימוק", "נימוקים"),
        *("ציטוט", "על מה"),
    ),
}
_ON_THE_PAGES = {
    "mission": ("Mission", "Missions"),
    "caption": ("Title", "The goal"),
    "played_on": ("Played on",),
    "date_in_game": ("Date in the war", "The date in the war"),
    "heroes": ("Heroes", "Heroes who go", "Who went"),
    "verdict": ("Verdict",),
    "story": ("The story",),
    "fallen": ("The fallen", "Who fell"),
    "awards": ("Awards", "Medals", "Honours", "Medals and promotions"),
    "citation": ("Citation",),
}
LISTS = ("heroes", "fallen", "awards", "promotions", "recipient", "citation", "story")


@cache
def _fields() -> Vocabulary:
    labels = {field: in_every_language(*names) for field, names in _ON_THE_PAGES.items()}
    return Vocabulary({field: (*words, *labels.get(field, ())) for field, words in _WORDS.items()})


def meaning(heading: str) -> str | None:
    if len(heading) > _LONGEST_HEADING:
        return None
    text = heading.strip("#* ")
    unbracketed = text.replace("(", " ").replace(")", " ")  # "Date (in game)"
    return _fields().find(unbracketed) or _fields().find(_DECORATED.sub("", text))


def meanings(row: Row) -> set[str]:
    return set(filter(None, map(meaning, row.texts().values())))


def find_header(rows: Sequence[Row]) -> Row | None:
    """Of the first rows that head a title and something else, the one that heads the most."""
    headed = [(meanings(row), row) for row in rows[: MOST_TITLE_ROWS + 1]]
    titled = [(len(found), row) for found, row in headed if found & {"mission", "caption"}]
    count, row = max(titled, key=lambda each: each[0], default=(0, None))
    return row if count > 1 else None


def worth(top: list[Row]) -> tuple[int, ...]:
    return (len(meanings(header)),) if (header := find_header(top)) else ()


def unmistakable_header(rows: Sequence[Row]) -> Row | None:
    """One that a roster would not have, though it may head a hero's title or notes on them."""
    if not (header := find_header(rows)) or "heroes" not in (found := meanings(header)):
        return None
    parties = [n for n, text in header.texts().items() if meaning(text) == "heroes"]
    several = any(";" in row.texts().get(n, "") for row in rows for n in parties)
    telling = {"verdict", "played_on", "date_in_game"}
    telling |= {"date", "story", "fallen"} if "mission" in found else set()
    return header if found & telling or (several and "mission" in found) else None


def of_past_missions() -> Invalid:
    return Invalid(
        "past-missions-file",
        "This file has a row for each mission, not for each hero. Import it as past missions, "
        "once its heroes are on the roster.",
    )
