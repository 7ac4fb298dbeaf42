"""An army's ladder of ranks and its medals, as they are stored, and the names that find them.

The Hebrew and Russian names are model-made.
"""

from functools import lru_cache

from pydantic import Field

from domain.base.text import Vocabulary, normalise, unknown
from domain.model.values import Value


class Named(Value):
    name: str
    abbreviations: tuple[str, ...] = ()


class Rank(Named):
    officer: bool = False


class Medal(Named):
    lowest: str | None = None  # The span of ranks that may receive it. An end left out is open.
    highest: str | None = None


class Army(Value):
    name: str = "custom"
    ranks: tuple[Rank, ...] = Field(min_length=1)  # Rising.
    medals: tuple[Medal, ...] = ()  # Falling.

    def find_rank(self, text: str) -> str:
        """The name of the rank, given in any language or by an abbreviation."""
        return _listed("unknown-rank", text, self.ranks)

    def find_medal(self, text: str) -> str:
        """The name of the medal, given in any language or by an abbreviation."""
        return _listed("unknown-medal", text, self.medals)

    def seniority(self, rank: str) -> int:
        """The rank's place on the ladder, from 0; -1 if it is not on it."""
        return next((place for place, each in enumerate(self.ranks) if each.name == rank), -1)

    def step(self, rank: str, by: int) -> str:
        """The rank so many steps up, stopping at the ends. One off the ladder stays as it is."""
        place = self.seniority(rank)
        if place < 0:
            return rank
        return self.ranks[max(0, min(place + by, len(self.ranks) - 1))].name

    def precedence(self, medal: str) -> int:
        """0 for the highest medal; one that is not on the list comes after all that are."""
        places = (place for place, each in enumerate(self.medals) if each.name == medal)
        return next(places, len(self.medals))

    def eligible(self, rank: str, medal: str) -> bool:
        """Whether the medal is on the list, and open to someone of this rank."""
        span = next((each for each in self.medals if each.name == medal), None)
        if span is None:
            return False
        if span.lowest is None and span.highest is None:
            return True
        lowest = self.seniority(span.lowest) if span.lowest else 0
        highest = self.seniority(span.highest) if span.highest else len(self.ranks)
        return lowest <= self.seniority(rank) <= highest


def _listed(problem: str, text: str, entries: tuple[Named, ...]) -> str:
    """The refusal has the name as a fact, so that a preview can offer to add it."""
    if (name := vocabulary(entries).find(text)) is None:
        raise unknown(problem, text, vocabulary(entries)).adding(name=text[:100])
    return name


# Cached by value, outside the model, so that a copy with other ranks cannot inherit a stale one.
@lru_cache(maxsize=256)
def vocabulary(entries: tuple[Named, ...]) -> Vocabulary:
    own = {normalise(spelling) for entry in entries for spelling in entry.abbreviations}

    def translations(name: str) -> list[str]:
        return [
            other for other in _TRANSLATED.get(normalise(name), ()) if normalise(other) not in own
        ]

    return Vocabulary(
        {each.name: (*each.abbreviations, *translations(each.name)) for each in entries}
    )


_TRANSLATIONS = {
    "Private": ("טוראי", "טוראית", "Рядовой", "Красноармеец", "ряд."),
    "Private First Class": ("טוראי ראשון", 'טר"ש', "Рядовой первого класса"),
    "Lance Corporal": ("טוראי ראשון", 'טר"ש', "Младший капрал", "Ланс-капрал"),
    "Yefreytor": ("יפרייטור", "טוראי ראשון", 'טר"ש', "Ефрейтор", "ефр."),
    "Corporal": ("רב טוראי", 'רב"ט', "קורפורל", "Капрал"),
    "Junior Sergeant": ("סמל זוטר", "Младший сержант", "мл. сержант", "мл. с-т"),
    "Sergeant": ("סמל", "סמלת", "Сержант", "с-т"),
    "Staff Sergeant": ("סמל ראשון", 'סמ"ר', "Штаб-сержант", "Штаф-сержант"),
    "Senior Sergeant": (
        "סמל בכיר",
        "סמל ראשון",
        'סמ"ר',
        "Старший сержант",
        "ст. сержант",
        "ст. с-т",
    ),
    "Technical Sergeant": ("סמל טכני", "Техник-сержант"),
    "Master Sergeant": ("רב סמל", 'רס"ל', "Мастер-сержант"),
    "Starshina": ("סטרשינה", "רב סמל", 'רס"ל', "Старшина", "ст-на"),
    "Company Sergeant Major": ("רב סמל פלוגתי", 'רס"פ', "Ротный сержант-майор"),
    "Regimental Sergeant Major": ("רב סמל גדודי", 'רס"ג', "Полковой сержант-майор"),
    "Second Lieutenant": (
        "סגן משנה",
        'סג"ם',
        'סג"מ',
        "Второй лейтенант",
        "Младший лейтенант",
        "мл. л-т",
    ),
    "Junior Lieutenant": (
        "סגן משנה",
        'סג"ם',
        'סג"מ',
        "Младший лейтенант",
        "мл. лейтенант",
        "мл. л-т",
    ),
    "Lieutenant": ("סגן", "לוטננט", "Лейтенант", "л-т"),
    "First Lieutenant": ("סגן ראשון", "סגן", "Первый лейтенант", "Лейтенант", "л-т"),
    "Senior Lieutenant": ("סגן בכיר", "Старший лейтенант", "ст. лейтенант", "ст. л-т"),
    "Captain": ("סרן", "קפטן", "Капитан", "к-н"),
    "Major": ("רב סרן", 'רס"ן', "מייג'ור", "Майор", "м-р"),
    "Lieutenant Colonel": ("סגן אלוף", 'סא"ל', "לוטננט קולונל", "Подполковник", "п/п-к"),
    "Colonel": ("אלוף משנה", 'אל"ם', 'אל"מ', "קולונל", "Полковник", "п-к"),
    "Victoria Cross": ("צלב ויקטוריה", "Крест Виктории"),
    "Distinguished Service Order": ("אות השירות המצוין", "Орден «За выдающиеся заслуги»"),
    "Military Cross": ("הצלב הצבאי", "צלב צבאי", "Военный крест"),
    "Distinguished Conduct Medal": ("מדליית ההתנהגות המצוינת", "Медаль «За доблестное поведение»"),
    "Military Medal": ("המדליה הצבאית", "מדליה צבאית", "Воинская медаль", "Военная медаль"),
    "Mention in Despatches": ("ציון לשבח", "אזכור בדיווחים", "Упоминание в донесениях"),
    "Medal of Honor": ("מדליית הכבוד", "עיטור הכבוד", "Медаль Почёта"),
    "Distinguished Service Cross": ("צלב השירות המצוין", "Крест «За выдающиеся заслуги»"),
    "Silver Star": ("כוכב הכסף", "Серебряная звезда"),
    "Distinguished Flying Cross": ("צלב התעופה המצוינת", "Крест лётных заслуг"),
    "Bronze Star": ("כוכב הארד", "Бронзовая звезда"),
    "Air Medal": ("מדליית האוויר", "Воздушная медаль"),
    "Purple Heart": ("לב הארגמן", "Пурпурное сердце"),
    "Hero of the Soviet Union": ("גיבור ברית המועצות", "Герой Советского Союза"),
    "Order of the Red Banner": ("עיטור הדגל האדום", "Орден Красного Знамени"),
    "Order of the Patriotic War": ("עיטור המלחמה הפטריוטית", "Орден Отечественной войны"),
    "Order of the Red Star": ("עיטור הכוכב האדום", "Орден Красной Звезды"),
    "Order of Glory": ("עיטור התהילה", "Орден Славы"),
    "Medal for Courage": ("מדליית האומץ", "Медаль «За отвагу»", "За отвагу"),
    "Medal for Battle Merit": (
        "מדליית ההצטיינות בקרב",
        "Медаль «За боевые заслуги»",
        "За боевые заслуги",
    ),
}
# Few people type the quotation marks of a Russian medal's name.
_TRANSLATED = {
    normalise(name): (*others, *(other.replace("«", "").replace("»", "") for other in others))
    for name, others in _TRANSLATIONS.items()
}
