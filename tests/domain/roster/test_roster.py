"""Heroes, vehicles and units, their tracks, and game nights."""

from urllib.parse import quote

from domain.audit.verify import verify
from tests.domain.patrol import CREW, adjust, car, enlist, extras, hero, hit, muster, refusal, roll


def test_a_hero_needs_only_a_name(table):
    enlist(table)
    fields = "rank", "status", "wounds", "fatigue", "bennies", "supplies"
    assert hero(table, "harold", *fields) == ("Private", "fit", 0, 0, 3, 3)
    assert set(hero(table, "harold", "stats").values()) == {0}


def test_a_table_brings_its_sheets_as_they_stand(table):
    enlist(table, rank="sgt", wounds=2, injuries=["A limp"], medals=["mm"], traits={"Vigor": 8})
    enlist(table, name="Tom", status="dead")
    fields = "rank", "status", "injuries", "medals", "traits"
    sheet = ("Sergeant", "wounded", ["A limp"], ["Military Medal"], {"vigor": "d8"})
    assert hero(table, "harold", *fields) == sheet
    assert hero(table, "tom", "status") == "dead"
    table.refused(422, "/characters", name="Ned", status="fit", wounds=2)


def test_ids_are_unique_across_heroes_vehicles_and_units(table):
    enlist(table)
    for path in ("/characters", "/vehicles", "/units"):
        assert refusal(table, 409, path, id="harold", name="Another") == "id-taken"
    table.post("/vehicles", name="Harold")
    assert [vehicle["id"] for vehicle in table.items("/vehicles")] == ["harold-2"]


def test_a_hero_named_in_hebrew_or_russian_plays_like_any_other(table):
    for name, id, notice in (("דוד לוי", "דוד-לוי", "אבחנה"), ("Иван", "иван", "ВНИМАНИЕ")):
        enlist(table, name=name, traits={notice: "d8"})
        table.post(f"/characters/{quote(id)}/changes", edges=["טקטיקן"])
        rolled = table.post("/rolls", character=id, trait="Notice", dice={"trait": [8, 1]})
        assert name in rolled["summary"]
        assert hero(table, quote(id), "name", "edges") == (name, ["Tactician"])


def test_a_slip_on_a_sheet_is_named(table):
    for slip, cause in (
        ({"colour": "red"}, "colour"),
        ({"traits": {"notice": "d7"}}, "d7"),
        ({"rank": "Admiral"}, "Admiral"),
        ({"medals": ["Iron Cross"]}, "Iron Cross"),
        ({"stats": {"brutal": 4}}, "brutal"),
        ({"stats": {"lucky": 1}}, "lucky"),
        ({"unit": "cavalry"}, "cavalry"),
        ({"bonds": {"nobody": 1}}, "nobody"),
    ):
        assert cause in table.refused(422, "/characters", name="Ned", **slip)["detail"]


def test_a_change_keeps_the_id_and_whatever_it_does_not_name(table):
    enlist(table, traits={"notice": "d6", "driving": "d8", "taunt": "d4"})
    table.post(
        "/characters/harold/changes", name="Harry", traits={"notice": "d12+1", "taunt": None}
    )
    assert hero(table, "harold", "name", "traits") == (
        "Harry",
        {"notice": "d12+1", "driving": "d8"},
    )
    assert refusal(table, 409, "/characters/harold/changes", name="Harry") == "no-change"
    table.refused(404, "/characters/harry/changes", name="Hal")


def test_tracks_change_only_by_adjustment_and_rank_only_by_award(table):
    enlist(table)
    assert "adjustment" in table.refused(422, "/characters/harold/changes", wounds=1)["detail"]
    assert "award" in table.refused(422, "/characters/harold/changes", rank="Major")["detail"]


def test_four_wounds_or_three_fatigue_incapacitate(table):
    enlist(table)
    for track, statuses in (
        ("wounds", ["wounded", "wounded", "wounded", "incapacitated"]),
        ("fatigue", ["fit", "fit", "incapacitated"]),
    ):
        for status in statuses:
            adjust(table, "harold", track, by=1)
            assert hero(table, "harold", "status") == status
        assert refusal(table, 409, "/rolls", character="harold", trait="vigor") == "cannot-act"
        adjust(table, "harold", track, to=0)


def test_wounds_and_morale_stop_at_the_ends_of_their_tracks(table):
    muster(table)
    for by, wounds in ((9, 4), (-9, 0)):
        adjust(table, "harold", "wounds", by=by)
        assert hero(table, "harold", "wounds") == wounds
    for by, morale, panicking in ((-9, -3, True), (1, -2, False), (9, 3, False)):
        adjust(table, "escort", "morale", by=by)
        unit = table.get("/units/escort")
        assert (unit["morale"], unit["panicking"]) == (morale, panicking)


def test_spending_what_is_not_there_is_refused(table):
    muster(table)
    for target, track in (
        ("harold", "bennies"),
        ("harold", "supplies"),
        ("harold", "power_points"),
        ("escort", "readiness"),
        ("escort", "supplies"),
    ):
        spending = {"target": target, "track": track, "by": -4, "reason": "Too much"}
        assert refusal(table, 409, "/adjustments", **spending) == "cannot-pay"


def test_an_adjustment_needs_a_track_of_that_sheet_and_one_amount(table):
    enlist(table)
    good = {"target": "harold", "track": "bennies", "by": 1, "reason": "A good joke"}
    for slip in (
        {"track": "morale"},
        {"target": "tom"},
        {"to": 2},
        {"reason": ""},
        {"because": 99},
    ):
        table.refused(422, "/adjustments", **good | slip)
    entry = table.post("/adjustments", **good)
    change = table.items("/characters/harold/history")[-1]
    fields = "entry", "track", "before", "after"
    assert [change[field] for field in fields] == [entry["number"], "bennies", 3, 4]


def test_an_adjustment_needs_no_reason(table):
    enlist(table)
    entry = table.post("/adjustments", target="harold", track="bennies", by=1)
    assert entry["summary"] == "Harold earns a benny."
    assert verify(table.request("GET", "/export").content.splitlines).entries == entry["number"]


def test_a_player_only_spends_and_only_what_is_their_own(table):
    muster(table, power_points=5)
    player = table.member("player", ["lucas"])
    for track in ("bennies", "supplies", "power_points"):
        adjust(player, "lucas", track, by=-1)
    assert hero(table, "lucas", "bennies", "supplies", "power_points") == (2, 2, 4)
    for target, track, change in (
        ("lucas", "bennies", {"by": 1}),
        ("lucas", "bennies", {"to": 3}),
        ("lucas", "wounds", {"by": -1}),
        ("harold", "bennies", {"by": -1}),
        ("escort", "supplies", {"by": -1}),
    ):
        player.refused(403, "/adjustments", target=target, track=track, reason="Mine", **change)


def test_a_player_advances_their_own_hero_and_leaves_the_rest_to_the_gm(table):
    muster(table)
    player = table.member("player", ["lucas"])
    player.post("/characters/lucas/changes", name="Luke", edges=["luck"], stats={"Пылко": 2})
    assert hero(table, "lucas", "stats")["ardent"] == 2
    player.refused(403, "/characters/harold/changes", name="Harry")
    for change in ({"status": "retired"}, {"unit": "escort"}, {"starting_bennies": 9}):
        player.refused(403, "/characters/lucas/changes", **change)


def test_the_dead_and_the_retired_leave_their_seat_and_unit(table):
    muster(table)
    for id, fate in (("harold", "dead"), ("gunner", "retired")):
        table.post(f"/characters/{id}/changes", unit="escort")
        table.post(f"/characters/{id}/changes", status=fate)
        assert hero(table, id, "status", "unit") == (fate, None)
        assert refusal(table, 409, "/rolls", character=id, trait="vigor") == "cannot-act"
        assert refusal(table, 409, "/vehicles", name="Lorry", crew={id: "crew"}) == "cannot-act"
    assert car(table, "crew") == {"lucas": "commander"}


def test_a_vehicle_is_damaged_from_one_wound_and_wrecked_from_four(table):
    muster(table)
    assert car(table, "status", "crew") == ("operational", CREW)
    for wounds, status in ((1, "damaged"), (2, "damaged"), (1, "wrecked"), (2, "wrecked")):
        hit(table, "car", wounds)
        assert car(table, "status") == status
    assert car(table, "wounds") == 6


def test_a_hero_has_one_seat(table):
    muster(table)
    table.post("/vehicles", name="Biplane", crew={"harold": "pilot"})
    assert table.get("/vehicles/biplane")["crew"] == {"harold": "driver"}
    assert "harold" not in car(table, "crew")


def test_a_units_extras_are_a_count_names_or_counts_by_status(table):
    table.post("/units", name="A", extras=6)
    table.post("/units", name="B", extras=["Tom", "Ned"])
    table.post("/units", name="C", extras={"fit": 4, "dead": 2})
    assert [extras(table, id) for id in "abc"] == [{"fit": 6}, {"fit": 2}, {"fit": 4, "dead": 2}]
    table.refused(422, "/units", name="D", extras=["Tom", "tom"])


def test_wounded_extras_recover_when_the_gm_says_so(table):
    muster(table)
    hit(table, "escort", 3)
    table.post("/game-nights")
    assert extras(table) == {"fit": 3, "wounded": 3}
    table.refused(409, "/units/escort/recoveries", count=4)
    table.post("/units/escort/recoveries", count=1)
    assert extras(table) == {"fit": 4, "wounded": 2}
    table.post("/units/escort/recoveries")
    assert extras(table) == {"fit": 6}


def test_replacements_join_and_the_dead_stay_on_the_roll(table):
    table.post("/units", name="Escort", extras={"fit": 4, "dead": 2})
    table.post("/units/escort/changes", extras=6)
    assert extras(table) == {"fit": 6, "dead": 2}
    table.post("/units/escort/changes", extras=["Tom", "Ned"])
    assert extras(table) == {"fit": 2, "dead": 2}


def test_a_game_night_resets_bennies_to_what_each_hero_starts_with(table):
    muster(table, starting_bennies=4)
    adjust(table, "harold", "bennies", to=0)
    adjust(table, "gunner", "bennies", to=7)
    hit(table, "harold", 1)
    table.post("/game-nights", title="The road to Siwa", date_in_game="3 February 1916")
    assert [hero(table, id, "bennies") for id in CREW] == [4, 3, 3]
    assert hero(table, "harold", "wounds") == 1


def test_a_player_tells_what_came_of_a_roll_in_a_note(table):
    enlist(table)
    player, failure = table.member("player", ["harold"]), roll(table, "harold", 2)
    note = player.post("/notes", text="Over, at a cost.", because=failure["number"])
    assert (note["kind"], note["actor"]) == ("note", "Player")
    assert refusal(player, 422, "/notes", text="Later.", because=99) == "unknown-entry"
