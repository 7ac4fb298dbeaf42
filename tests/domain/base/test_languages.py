"""Names typed in Hebrew and Russian mean the same, and a near miss is told the nearest."""

from tests.domain.firefight import STAT_IS_FREE, TARGETS, hero, move, muster, throw

SKILLS = {
    "stealth": "הסתתרות", "investigation": "חקירה", "notice": "אבחנה", "streetwise": "חכמת רחוב",
    "persuasion": "שכנוע", "taunt": "התגרות", "intimidation": "הפחדה", "climbing": "טיפוס",
    "driving": "נהיגה", "piloting": "טיסה", "swimming": "שחייה", "fighting": "לחימה",
    "shooting": "ירייה", "throwing": "הטלה", "spellcasting": "הטלת קסם",
}  # fmt: skip
MOVES = {
    "act": ("Базовое действие", "פעולה"),
    "strike": ("БИТЬ ВРАГА", "תקיפה"),
    "escape": ("спасаться", "מילוט"),
    "rally": ("Сплотить", "ליכוד"),
    "assess": ("Оценить ситуацию", "הערכת מצב"),
    "help": ("Помочь", "עזרה"),
    "hinder": ("Помешать", "הפרעה"),
    "bandage": ("Перевязка", "חבישה"),
    "contact": ("Контакт", "מגע"),
    "fog_of_war": ("Туман войны", "ערפל קרב", "Fog of War"),
}


def test_a_sheet_in_hebrew(table):
    traits = dict.fromkeys(SKILLS.values(), "ק8")
    table.post(
        "/characters", name="דנה", rank='רב"ט', traits=traits, edges=["טקטיקן"], stats={"חכם": 2}
    )
    assert hero(table, "דנה", "traits") == dict.fromkeys(SKILLS, "d8")
    assert hero(table, "דנה", "rank", "edges") == ("Corporal", ["Tactician"])
    assert hero(table, "דנה", "stats")["smart"] == 2
    for typed in ("ירייה", "Стрельба", "SHOOTING"):
        assert table.post("/rolls", character="דנה", trait=typed)["roll"]["sides"]["trait"] == 8
    table.post("/awards", character="דנה", medal="צלב ויקטוריה", citation="על אומץ.")
    table.post("/awards", character="דנה", rank="סמל", citation="על אומץ.")
    assert hero(table, "דנה", "rank", "medals") == ("Sergeant", ["Victoria Cross"])


def test_a_sheet_in_russian(table):
    soviet = table.another(army="soviet-ww2")
    stats = {"Брутально": 1, "проворно": 2, "РАЗУМНО": 3, "Пылко": -1, "Стойко": -2}
    soviet.post(
        "/characters", name="Вера", rank="ст. сержант", stats=stats, edges=["тактик"],
        traits={"Уличное чутье": "к10+1", "Выносливость": 8}, medals=["за отвагу"],
    )  # fmt: skip
    assert hero(soviet, "вера", "rank", "edges", "medals", "traits", "stats") == (
        "Senior Sergeant",
        ["Tactician"],
        ["Medal for Courage"],
        {"streetwise": "d10+1", "vigor": "d8"},
        {"brutal": 1, "agile": 2, "smart": 3, "ardent": -1, "steadfast": -2},
    )
    assert move(soviet, "act", 7, "вера", stat="стойко")["roll"]["total"] == 5


def test_every_move_in_russian_and_hebrew(table):
    muster(table)
    for name, spellings in MOVES.items():
        for typed in spellings:
            stat = "איתן" if name in STAT_IS_FREE else None
            made = move(table, typed, 2, target=TARGETS.get(name), stat=stat)
            assert made["events"][0]["move"] == name


def test_a_near_miss_in_any_language_is_refused_with_the_nearest_match(table):
    muster(table)
    award = {"character": "ada", "citation": "For the well."}
    for path, body, nearest in (
        ("/rolls", {"character": "ada", "trait": "Стрелба"}, "shooting"),
        ("/rolls", {"character": "ada", "trait": "הסתרות"}, "stealth"),
        ("/moves", throw("Перевяска", 7), "bandage"),
        ("/moves", throw("act", 7, stat="Проворна"), "agile"),
        ("/characters", {"name": "Cy", "stats": {"brutl": 1}}, "brutal"),
        ("/characters", {"name": "Cy", "rank": "Сержнат"}, "Sergeant"),
        ("/awards", award | {"rank": "קולונאל"}, "Colonel"),
        ("/awards", award | {"medal": "Крест Виктори"}, "Victoria Cross"),
    ):
        assert f"Did you mean {nearest}?" in table.refused(422, path, **body)["detail"]
