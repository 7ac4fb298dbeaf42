"""An army's ladder of ranks and its medals, and the names by which they are found.

The Hebrew and Russian names are model-made.
"""

import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from typing import Annotated, Any, Literal

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    StringConstraints,
    ValidationInfo,
    field_validator,
)

from domain.names import Vocabulary, fold, unknown


def _legible(name: str) -> str:
    if any(unicodedata.category(sign) in ("Cc", "Cs", "Zl", "Zp") for sign in name):
        raise ValueError("a name is one line of text, with no control characters")
    if not fold(name):
        raise ValueError("a name needs more than dots, dashes and spaces")
    return name


_Name = Annotated[
    str,
    StringConstraints(strip_whitespace=True, min_length=1, max_length=100),
    AfterValidator(_legible),
]


class _Named(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    name: _Name
    abbreviations: tuple[_Name, ...] = Field(default=(), max_length=10)


class Rank(_Named):
    """One rung of the ladder."""

    officer: bool = False


class Medal(_Named):
    """A medal, and the span of ranks that may receive it. An end left out is open."""

    lowest: _Name | None = None
    highest: _Name | None = None


class MedalFor(_Named):
    """A medal for officers only, or for other ranks only. It is kept as that span of ranks."""

    recipients: Literal["officers", "other_ranks"] = Field(alias="for")

    def spanning(self, ranks: Sequence[Rank]) -> Medal:
        commissions = [rank.officer for rank in ranks]
        if commissions != sorted(commissions) or len(set(commissions)) < 2:
            raise ValueError(
                f'"{self.name}" can say "for" only where the ladder has other ranks and then '
                'officers: mark them with "officer": true, or give "lowest" and "highest"'
            )
        first = commissions.index(True)
        if self.recipients == "officers":
            return Medal(name=self.name, abbreviations=self.abbreviations, lowest=ranks[first].name)
        return Medal(
            name=self.name, abbreviations=self.abbreviations, highest=ranks[first - 1].name
        )


def _spelled_out(given: Any) -> Any:
    return {"name": given} if isinstance(given, str) else given


def _spanned(given: Any, info: ValidationInfo) -> Any:
    if not (isinstance(given, dict) and "for" in given):
        return _spelled_out(given)
    medal = MedalFor.model_validate(given)
    # Without a valid ladder the army is refused already, and a second complaint would mislead.
    return medal.spanning(info.data["ranks"]) if "ranks" in info.data else {"name": medal.name}


_GivenRank = Annotated[Rank, BeforeValidator(_spelled_out, json_schema_input_type=_Name | Rank)]
_GivenMedal = Annotated[
    Medal, BeforeValidator(_spanned, json_schema_input_type=_Name | Medal | MedalFor)
]


class Army(BaseModel):
    """Ranks, rising, and medals, falling. A plain string is a rank or medal of that name."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    name: _Name = "custom"
    ranks: tuple[_GivenRank, ...] = Field(min_length=1, max_length=100)
    medals: tuple[_GivenMedal, ...] = Field(default=(), max_length=100)

    @field_validator("ranks", "medals")
    @classmethod
    def _no_two_alike(cls, entries: tuple[_Named, ...]) -> tuple[_Named, ...]:
        owners: dict[str, int] = {}
        for place, entry in enumerate(entries):
            for spelling in (entry.name, *entry.abbreviations):
                if owners.setdefault(fold(spelling), place) != place:
                    raise ValueError(f'"{spelling}" is used twice: give each its own name')
        return entries

    @field_validator("medals")
    @classmethod
    def _spans_on_the_ladder(
        cls, medals: tuple[Medal, ...], info: ValidationInfo
    ) -> tuple[Medal, ...]:
        if "ranks" not in info.data:
            return medals
        ladder = _vocabulary(info.data["ranks"])
        return tuple(_with_ranks_in_full(medal, ladder) for medal in medals)

    def find_rank(self, text: str) -> str:
        """The name of the rank, given in any language or by an abbreviation."""
        ladder = _vocabulary(self.ranks)
        if rank := ladder.find(text):
            return rank
        raise unknown("unknown-rank", text, ladder)

    def find_medal(self, text: str) -> str:
        """The name of the medal, given in any language or by an abbreviation."""
        medals = _vocabulary(self.medals)
        if medal := medals.find(text):
            return medal
        raise unknown("unknown-medal", text, medals)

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


def _with_ranks_in_full(medal: Medal, ladder: Vocabulary) -> Medal:
    ends: dict[str, str] = {}
    for end, given in (("lowest", medal.lowest), ("highest", medal.highest)):
        if given is None:
            continue
        if (rank := ladder.find(given)) is None:
            raise ValueError(f'the {end} rank for "{medal.name}", "{given}", is not on the ladder')
        ends[end] = rank
    places = [ladder.names.index(rank) for rank in ends.values()]
    if places != sorted(places):
        raise ValueError(f'the lowest rank for "{medal.name}" is above its highest: swap them')
    return medal.model_copy(update=ends)


# Cached by value, outside the model, so that a copy with other ranks cannot inherit a stale one.
@lru_cache(maxsize=256)
def _vocabulary(entries: tuple[_Named, ...]) -> Vocabulary:
    own = {fold(spelling) for entry in entries for spelling in entry.abbreviations}

    def translations(name: str) -> list[str]:
        return [other for other in _TRANSLATED.get(fold(name), ()) if fold(other) not in own]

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
    fold(name): (*others, *(other.replace("«", "").replace("»", "") for other in others))
    for name, others in _TRANSLATIONS.items()
}
