"""Finding entries by their words, and the filters of the lists."""

import csv
import unicodedata
from datetime import UTC, datetime
from random import Random

import pytest

from api.http.language import translator_for
from tests.projections.play import FAILS, SUCCEEDS, muster, numbers, patrol, set_out, turn
from tests.table import Server, problem


def note(table, text, **more):
    return table.post("/notes", text=text, **more)["number"]


def correct(table, number, field, text):
    return table.post(f"/entries/{number}/corrections", field=field, text=text)["number"]


def found(table, q, **more):
    return numbers(table, q=q, **more)


def test_words_are_found_in_any_script_however_they_were_typed(any_table):
    table = any_table
    english = note(table, "O'Brien's \"Café\" is 100% dry_ish")
    hebrew = note(table, "הַמַּיִם נגמרו, אמר הסמ״ר")
    russian = note(table, "Ещё один бой")
    other = note(table, "Бои идут, 1000 dryXish")
    for q, hits in {
        "CAFE brien": [english],
        "o’brien’s\u00a0“café” ": [english],
        "0%": [english],
        "y_i": [english],
        '"': [],
        "obriens": [english],
        "dry_ish, (café)?": [english],
        "«café is» 100%.": [english],
        '"is café"': [],
        "נגמרו. הסמר": [hebrew],
        "מים": [hebrew],
        '\u200fנִגְמְרוּ סמ"ר': [hebrew],
        "ЕЩЕ": [russian],
        "бой": [russian],
        "бои\u0306": [russian],
        "бои": [other],
        "cafe бой": [],
        ".*": [],
        "\x00": [],
        " ": [1, english, hebrew, russian, other],
    }.items():
        assert found(table, q) == hits, q


def test_all_that_was_typed_is_found_and_nothing_that_was_not(party):
    dusk = [{"value": -1, "reason": "sandstorm"}]
    for word, path, body in [
        ("shepherd", "/characters", {"name": "Omar", "id": "zulu", "biography": "A shepherd."}),
        ("limp", "/characters/zulu/changes", {"injuries": ["A limp"]}),
        ("tompkins", "/units", {"name": "Sappers", "extras": ["Tompkins"]}),
        ("sandstorm", "/rolls", {"character": "lucas", "trait": "notice", "modifiers": dusk}),
        ("mortar", "/rolls", {"expression": "2d6 # mortar"}),
        ("sniper", "/hits", {"target": "harold", "wounds": 1, "reason": "A sniper"}),
        ("oasis", "/missions", {"title": "Raid", "heroes": ["lucas"], "briefing": "The oasis."}),
        ("1916", "/game-nights", {"date_in_game": "March 1916"}),
        ("valour", "/awards", {"character": "lucas", "rank": "Captain", "citation": "Valour"}),
        ("cocked", "/entries/2/disputes", {"reason": "Cocked"}),
    ]:
        number = party.post(path, **body)["number"]
        assert found(party, word) == [number], word
    for word in ("zulu", "character", "TraitRolled", "null", "{", "2d6", "raidthe", "omara"):
        assert found(party, word) == [], word


def test_the_words_of_the_game_are_found_in_every_language(party):
    roll = party.post("/rolls", character="lucas", trait="repair")["number"]
    award = party.post("/awards", character="lucas", medal="Military Cross", citation="Why not")
    move = party.post("/moves", move="strike", character="lucas", target="a sentry", force=True)
    for language in ("en", "he", "ru"):
        say = translator_for(language).term
        assert found(party, say("Repair") + " luc") == [roll]
        assert found(party, say("Military Cross"), lang="he") == [award["number"]]
        assert found(party, say("strike") + " sentry") == [move["number"]]
        assert found(party, say("Lieutenant")) == [2]


def test_a_present_name_finds_everything_and_an_old_one_its_own_time(party):
    before = party.post("/rolls", character="gunner", trait="notice")["number"]
    renamed = party.post("/characters/gunner/changes", name="Smudger")["number"]
    after = party.post("/rolls", character="gunner", trait="notice")["number"]
    assert found(party, "smudger") == [4, 5, before, renamed, after]
    assert found(party, "gunner") == [4, 5, before, renamed]
    assert found(party, "smudger", at=before) == []
    undone = party.rule(renamed)["number"]
    assert found(party, "smudger") == [renamed]
    assert found(party, "gunner") == [4, 5, before, renamed, after, undone]


def test_a_corrected_title_is_found_wherever_it_is_repeated(party):
    patrol(party)
    briefing, conclusion = found(party, "patrol")
    mended = correct(party, briefing, "title", "Ambush")
    assert found(party, "ambush") == [briefing, conclusion, mended]
    assert found(party, "patrol") == []
    assert found(party, "patrol", at=conclusion) == [briefing, conclusion]
    assert found(party, "ambush", at=conclusion) == []
    party.rule(mended)
    assert found(party, "patrol") == [briefing, conclusion]
    assert [(e["number"], e["status"]) for e in party.items("/entries", q="ambush")] == [
        (mended, "struck")
    ]


def test_members_and_nights_narrow_the_log(party):
    dana = party.member("player", ["lucas"], name="Dana")
    early = note(dana, "water")
    first = party.post("/game-nights")["number"]
    hers, his = note(dana, "water"), note(party, "water")
    second = party.post("/game-nights")["number"]
    assert found(party, "water", member=dana.member_id) == [early, hers]
    assert found(party, "water", member="admin") == [his]
    assert numbers(party, night=0) == list(range(1, first))
    assert numbers(party, night=1, newest_first=True, limit=2) == [his, hers, first]
    assert numbers(party, night=1, member=dana.member_id) == [hers]
    assert numbers(party, night=2, at=his) == []
    rows = party.request("GET", "/entries", params={"q": "water", "night": 1, "format": "csv"})
    assert [int(row["number"]) for row in csv.DictReader(rows.text.splitlines())] == [hers, his]
    undone = party.rule(first)["number"]
    assert numbers(party, night=1) == [second, undone]
    assert numbers(party, night=2, at=second) == [second]


def test_an_unknown_value_is_refused_with_what_to_choose(party):
    set_out(party, "patrol", {"lucas": "9D"})
    silent = party.member("player")
    for path, query, advice in [
        ("/entries", {"character": "lukas"}, "lucas"),
        ("/entries", {"character": "patrol"}, "harold"),
        ("/entries", {"mission": "zzz"}, "patrol"),
        ("/entries", {"kind": "zzz"}, "withdrawal"),
        ("/entries", {"member": "zzz"}, silent.member_id),
        ("/entries", {"night": 1, "format": "csv"}, "from 0 to 0"),
        ("/entries", {"q": "a" * 201}, "200"),
        ("/entries", {"q": " ".join("abcdefghijklmnopqrstu")}, "20 words"),
        ("/rolls", {"character": "zzz"}, "lucas"),
        ("/rolls", {"mission": "zzz"}, "patrol"),
        ("/awards", {"character": "zzz"}, "lucas"),
    ]:
        assert advice in problem(party.request("GET", path, params=query), 422)["detail"], query
    refusal = party.member("viewer").request("GET", "/entries?member=zzz")
    assert silent.member_id not in problem(refusal, 422)["detail"]


def test_what_is_struck_removed_unused_or_yet_to_come_is_known(party):
    hero = party.post("/characters", name="Omar")["number"]
    mission = party.post("/missions", title="Raid", heroes=["lucas"])["number"]
    struck = [party.rule(number)["number"] for number in (hero, mission)]
    gone, silent = party.member("player", name="Gone"), party.member("player")
    last_words = note(gone, "Goodbye")
    assert party.request("DELETE", f"/members/{gone.member_id}").is_success
    assert numbers(party, character="omar") == [hero, struck[0]]
    assert numbers(party, mission="raid") == [mission, struck[1]]
    assert numbers(party, member=gone.member_id) == [last_words]
    assert numbers(party, character="car") == [5, mission, struck[1]]
    assert numbers(party, member=silent.member_id) == numbers(party, kind="correction") == []
    assert numbers(party, character="omar", mission="raid", member=gone.member_id, at=1) == []


def test_rolls_are_filtered_by_hero_and_mission(party):
    gunners = patrol(party)["number"]
    loose = party.post("/rolls", character="gunner", expression="d6")["number"]
    assert numbers(party, "/rolls", "entry", character="gunner", limit=1) == [gunners, loose]
    assert numbers(party, "/rolls", "entry", character="gunner", mission="patrol") == [gunners]
    assert numbers(party, "/rolls", "character", mission="patrol") == ["harold", "gunner", "lucas"]


def test_a_date_takes_in_its_whole_day(sqlite_url):
    now = [datetime(2026, 3, 5, tzinfo=UTC)]
    with Server(sqlite_url, clock=lambda: now[0]) as server:
        table = server.found()
        muster(table)
        set_out(table, "patrol", {"lucas": "9D", "harold": "8D"})
        now[0] = datetime(2026, 3, 6, 23, 59, 59, 999000, UTC)
        late = turn(table, "patrol", "lucas", FAILS)["number"]
        now[0] = datetime(2026, 3, 7, tzinfo=UTC)
        turn(table, "patrol", "harold", FAILS, force=True)
        day = {"from": "2026-03-06", "to": "2026-03-06"}
        for path, key in (("/entries", "number"), ("/rolls", "entry"), ("/changes", "entry")):
            assert set(numbers(table, path, key, **day)) == {late}, path
        assert numbers(table, **day | {"to": "2026-03-06T00:00"}) == []
        assert numbers(table, to="9999-12-31", newest_first=True)[0] == table.head
        assert numbers(table, to="20260306") == []  # Digits alone are milliseconds.


WORDS = ("Water", "waterless", "café", "5%", "a_b", "it's")
WORDS += ("Ёлка", "стройка", "стройный", "строил", "מַיִם", "שמים")
TYPED = ("text", "story", "reason", "title", "name")


def play_at_random(table, luck):
    def words():
        return " ".join(luck.sample(WORDS, luck.randint(1, 3)))

    missions = []
    while (head := table.head) < 70:
        hero, entry = luck.choice(("lucas", "harold", "gunner")), luck.randint(7, max(head, 7))
        modifiers = [{"value": 1, "reason": words()}]
        roll = {"character": hero, "trait": "notice", "modifiers": modifiers, "dice": SUCCEEDS}
        ruling = {"reason": words(), "cascade": True}
        fields = luck.choice(("text", "title")), "reason"
        missions.append(f"m{head}")
        plays = [
            ("/notes", {"text": words(), "because": luck.choice((None, entry))}),
            ("/rolls", roll),
            ("/missions", {"id": missions[-1], "title": words(), "heroes": [hero]}),
            *((f"/missions/{id}/abort", {"reason": words()}) for id in missions[-3:]),
            (f"/characters/{hero}/changes", {"name": luck.choice(WORDS)}),
            *((f"/entries/{entry}/corrections", {"field": f, "text": words()}) for f in fields * 3),
            (f"/entries/{entry}/rulings", {"ruling": "undo", **ruling}),
            *[(f"/entries/{entry}/rulings", {"ruling": "amend", "modifiers": modifiers, **ruling})]
            * 3,
        ]
        path, body = luck.choice(plays)
        assert table.request("POST", path, json=body).status_code < 500
        table.get("/entries", q="water", limit=1)  # The index grows as play goes on.


def bare(text):
    letters = (c if c == "й" else unicodedata.normalize("NFD", c) for c in text.lower())
    return "".join(c for c in "".join(letters) if not unicodedata.combining(c) and c != "'")


def naive_texts(entries):
    """By entry, all that it can be found by, from what the API says of the log."""
    names = {}
    for entry in entries:
        lead = entry["events"][0]
        if entry["kind"] in ("character", "change") and entry["status"] != "struck":
            names.setdefault(lead.get("id") or lead["target"], {})[entry["number"]] = lead["name"]
    texts = {}
    for entry in entries:
        number, lead = entry["number"], entry["events"][0]
        own = [lead.get(field) for field in TYPED]
        own += [m["reason"] for m in entry.get("roll", {}).get("modifiers", ())]
        for had in map(names.get, entry["characters"]):
            own += [had[max(had)], *(had[n] for n in [n for n in had if n < number][-1:])]
        texts[number] = [bare(text) for text in own if text]
    return texts


@pytest.mark.parametrize("seed", range(2))
def test_a_search_finds_what_reading_every_entry_would(party, seed, monkeypatch):
    monkeypatch.setattr("projections.search.search._AT_A_TIME", 16)
    luck = Random(seed)
    play_at_random(party, luck)
    for at in (party.head, *luck.sample(range(20, party.head), 3)):
        entries = party.items("/entries", at=at, after=1)
        texts = naive_texts(entries)
        for _ in range(15):
            words = luck.sample(WORDS, luck.randint(1, 2))
            asked = [bare(word)[luck.randint(0, 1) :].strip(" .,") for word in words]
            hero = luck.choice((None, "lucas"))
            hits = [
                e["number"]
                for e in entries
                if all(any(word in text for text in texts[e["number"]]) for word in asked)
                and hero in (None, *e["characters"])
            ]
            query = {"at": at, "after": 1, "limit": 20, "newest_first": True}
            query |= {"character": hero} if hero else {}
            assert found(party, " ".join(asked), **query) == hits[::-1], (asked, query)


def test_what_befell_is_found_by_its_usual_words(table):
    table.post("/characters", name="Ames")
    taken = table.post("/characters/ames/changes", status="captured")["number"]
    died = table.post("/characters/ames/changes", status="dead")["number"]
    for words in ("Ames dies", "killed", "погиб", "נהרג"):
        assert found(table, words) == [died]
    for words in ("prisoner", "плен", "שבי"):
        assert found(table, words) == [taken]
