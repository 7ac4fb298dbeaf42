"""Which steps of a fight each reader is offered, and what the pages weigh."""

import json
import re
from html import unescape

import pytest

from tests.api.web.reading import html_of as page
from tests.api.web.reading import laid_open, to_do
from tests.domain.skirmish import (
    BAYONET,
    LEWIS,
    MISS,
    RAISE,
    RIFLE,
    SOLDIER,
    after,
    attack,
    damage,
    deal,
    shoot,
    take_the_field,
)


def awaited(seat):
    return {row["kind"] for row in seat.get("/me")["waiting"]}


def questions(seat, *opened):
    return re.findall('data-confirm="([^"]+)"', page(seat, "", *opened))


@pytest.fixture
def seats(table):
    take_the_field(table)
    return table.member("player", ["ada"]), table.member("player", ["bo"]), table.member("viewer")


def test_each_step_is_offered_when_it_applies_and_to_whom(table, seats):
    ada, bo, viewer = seats
    assert (to_do(ada), to_do(table)) == (("moves-ada", ["action-ada"]), (None, []))

    deal(table, "AS", "KS", "QS", "JS")
    assert to_do(ada) == to_do(table) == ("action-ada", [])
    assert to_do(bo) == to_do(viewer) == (None, [])

    hit = attack(table)
    assert to_do(ada) == ("damage", ["reroll-ada", "action-ada"])
    assert to_do(bo) == ("action-bo", [])
    assert to_do(table) == ("damage", ["reroll-ada", "action-bo", "action-ada"])

    damage(table, hit, 5, 4, target="bo")
    assert to_do(ada) == (None, ["action-ada"])
    assert to_do(bo) == ("action-bo", ["soak-bo", "shake_off-bo"])
    assert ("Roll Spirit" in page(bo), "Roll to hit" in page(bo)) == (True, False)

    table.post("/characters/bo/recovery", dice=MISS)
    assert to_do(bo) == (None, ["soak-bo", "reroll-bo", "shake_off-bo"])


def test_the_gms_own_tasks_come_before_those_that_a_player_will_see_to(table, seats):
    deal(table, "AS", "QS", "KS")
    attack(table, target="squad")
    assert to_do(table) == ("action-officer", ["reroll-ada", "damage", "action-ada"])
    table.request("DELETE", f"/members/{seats[0].member_id}")
    assert to_do(table)[0] == "damage"


def test_a_joker_may_act_at_any_time_and_a_crew_on_its_vehicles_card(table, seats):
    ada, bo, _ = seats
    table.post("/vehicles", name="Car", crew={"bo": "crew"})
    deal(table, fighters=["ada", "car", "officer"], cards=["RJ", "2S", "AS"])
    table.post("/engagements/raid/passes", character="officer")
    assert (to_do(ada), to_do(bo)) == (("action-ada", []), ("action-bo", []))
    assert to_do(table) == ("action-bo", ["action-ada"])


def test_an_enemy_who_is_down_has_rolls_to_make_in_later_rounds(table, seats):
    deal(table, "AS", "KS", "QS", "JS")
    shoot(table, 21)
    assert "fall-officer" in to_do(table)[1]  # He may yet soak.
    deal(table)
    assert to_do(table)[0] == "fall-officer"
    assert awaited(table) - {"action"} == {"incapacitation"}  # His soak has lapsed.
    table.post("/characters/officer/incapacitation", dice={"trait": [5], "wild": [1]})
    assert ("bleed-officer" in page(table), "bleeding" in awaited(table)) == (False, False)
    deal(table)
    assert (to_do(table)[0], "fall-officer" in page(table)) == ("bleed-officer", False)
    assert "This roll can kill Officer. Make it?" in questions(table)
    assert 'id="of-bleed-officer"' in laid_open(table, "/characters/officer")


def test_the_incapacitation_roll_is_offered_where_a_hero_falls_outside_a_fight(table):
    table.post("/characters", name="Ada", bennies=0)
    table.post("/hits", target="ada", wounds=4, reason="A mine")
    assert to_do(table) == ("fall-ada", [])
    for _ in range(3):
        table.post("/notes", text="The column moves on.")
    assert to_do(table) == (None, ["fall-ada"])


def test_a_soak_comes_before_the_damage_that_would_take_it_away(table, seats):
    ada, bo, _ = seats
    deal(table, "KS", "AS", "QS", "JS")
    burst = attack(table, {"trait": [5, 5, 5], "wild": [2]}, "bo", "ada")
    first = damage(table, burst, 5, 4)["number"]
    # The other hits of the same burst leave it open.
    assert (questions(bo), "can still soak" in page(bo)) == ([], False)
    assert ("to soak a wound" in page(ada), "Soak now" in page(ada)) == (True, False)
    attack(table, character="bo", target="ada", shots=1)
    warning = f"Ada can still soak #{first}, but not after another wound."
    assert f'role="note">{warning}' in laid_open(table, "")
    # A d6 and the Wild Die, unhindered by the wound that is being soaked.
    assert re.search(r">75%</span> to soak a wound.*Soak now", page(ada), re.DOTALL)
    for _ in range(4):
        table.post("/notes", text="The table argues.")
    assert to_do(table)[0] == "soak-ada"


def test_a_new_attacks_damage_warns_of_a_soak_and_costs_no_further_tap(table, seats):
    first = shoot(table, 9)["number"]
    attack(table, character="bo", shots=1)
    assert f"Officer can still soak #{first}, but not after another wound." in page(seats[1])
    assert questions(seats[1]) == []


def test_a_deal_asks_first_until_all_have_acted_and_no_damage_waits(table, seats):
    deal(table, "AS", "KS")
    assert questions(table, "open-deal_in") == [
        "Still to act in this round: Ada, Bo. Deal round 2 all the same?"
    ]
    table.post("/engagements/raid/passes")
    hit = attack(table, character="bo", target="squad", shots=1)
    assert (
        questions(table, "open-deal_in")[0]
        == "There is damage still to roll. Deal round 2 all the same?"
    )
    damage(table, hit, 1, 1)
    assert (to_do(table)[0], questions(table)) == ("round", [])


def test_no_damage_is_awaited_that_the_page_has_no_form_for(table, seats):
    ada = seats[0]
    attack(table)
    assert "This hit falls on" in page(table)
    assert "This hit falls on" not in page(ada)
    table.post("/characters/officer/changes", status="dead")
    assert (awaited(ada), to_do(ada)) == (
        set(),
        ("action-ada", ["reroll-ada", "damage", "moves-ada"]),
    )
    attack(table, target="squad")
    table.post("/engagements/raid/conclusion")
    table.post("/engagements", title="The next day")
    assert (awaited(ada), "open-damage" in page(ada)) == (set(), False)


def test_an_extra_who_is_down_has_no_roll_to_wait_for(table, seats):
    table.post("/characters", name="Orderly", wild_card=False)
    shoot(table, 21, "officer", "orderly")
    assert (awaited(table), "fall-orderly" in page(table)) == (set(), False)


def test_a_vehicles_turn_is_its_crews_with_its_gun_in_hand(table, seats):
    table.post("/vehicles", name="Car", weapons=[LEWIS | {"name": "Vickers"}])
    deal(table, fighters=["car", "officer"], cards=["AS", "2S"])
    assert '/vehicles/car">Seat the crew' in page(table)
    table.post("/vehicles/car/changes", crew={"ada": "driver", "bo": "crew"})
    assert re.findall("<h2>To act: ([^<]+)", page(table)) == ["Bo, aboard Car"]
    assert re.findall(r'value="(\w+)" class="" selected', page(table)) == ["Vickers"]
    table.post("/hits", target="car", wounds=4, reason="A mine")
    assert to_do(seats[0])[0] == "action-ada"
    assert awaited(seats[0]) == {"action"}


def chip(html, tactic):
    """The modifier that the page's checkbox for a tactic would send."""
    return json.loads(unescape(re.search(rf'value="({{[^"]*{tactic}[^"]*}})"', html)[1]))


def test_a_tactic_is_known_by_its_name_whatever_its_words_and_outlasts_an_amend(table, seats):
    attack(table, weapon="Bayonet", against=2, modifiers=[{"value": 2, "reason": "Wild attack"}])
    assert '"json" checked>' not in page(seats[0])
    wild = {"value": 2, "reason": "All in", "tactic": "wild_attack"}
    hit = attack(table, weapon="Bayonet", against=2, modifiers=[wild])["number"]
    kept = chip(page(table, f"/entries/{hit}?ruling=amend"), "wild_attack")
    assert kept == wild
    table.rule(hit, "amend", modifiers=[{"value": 1, "reason": "Uphill"}, kept])
    table.restart()
    assert re.findall(r'"json" checked>\s*<span>([^<]+)', page(seats[0])) == ["Wild attack"]


def test_no_sheet_offers_a_roll_that_its_command_would_refuse(table, seats):
    table.post("/characters/bo/changes", conditions=["shaken"])
    table.post("/hits", target="bo", wounds=1, reason="A fall")
    assert all(
        form in laid_open(seats[1], "/characters/bo") for form in ("Roll Spirit", "Roll to heal")
    )
    table.post("/missions", title="The bridge", heroes=["bo"], medic=False)
    deal(table, "AS", "KS")
    sheet = laid_open(seats[1], "/characters/bo")
    assert ("Roll Spirit" in sheet, "Roll to heal" in sheet) == (False, False)
    assert "Roll Spirit" in laid_open(table, "/characters/bo")  # The GM can force it.


def test_damage_has_the_attacks_own_bonuses_ticked_and_shows_the_armour_pierced(table, seats):
    deal(table, "AS", "KS")
    table.post("/characters/officer/changes", armor=1)
    hit = attack(table, modifiers=[chip(page(seats[0], "?lang=ru"), "the_drop")])["number"]
    shown = page(seats[0], "?lang=en")
    assert re.findall(r'"json" checked>\s*<span>([^<]+)', shown) == ["The Drop"]
    assert f'title="{table.get("/odds", damage=hit, modifier=4)["success"]["exact"]}"' in shown
    assert "armour piercing: Toughness 6 less 1" in shown


@pytest.mark.parametrize("path", ["", "/board"])
def test_a_joker_holds_nobody_up(table, seats, path):
    deal(table, "RJ", "KS", "QS", "JS")
    assert "Ada has a Joker, and may act at any time. Bo need not wait." in page(seats[1], path)


def test_a_sheet_offers_no_second_spirit_roll_in_a_round(table, seats):
    table.post("/characters/ada/changes", conditions=["shaken"])
    deal(table, "AS", "KS")
    assert "Roll Spirit" in laid_open(seats[0], "/characters/ada")
    table.post("/characters/ada/recovery", dice=MISS)
    sheet = laid_open(seats[0], "/characters/ada")
    assert ("Roll Spirit" in sheet, "Shake it off" in sheet) == (False, True)


def test_a_turncoats_deed_is_offered_no_reward_and_a_revealed_note_is_told_whole(table, seats):
    table.post("/missions", id="m", title="The bridge", heroes=["ada"])
    table.post("/missions/m/deal", cards=["2S"])
    table.post("/missions/m/assignment", cards={"ada": "2S"})
    aces = {"trait": [8, 8, 5], "wild": [2]}
    turn = table.post("/missions/m/rolls", character="ada", trait="shooting", dice=aces)
    text = "It was mined. " * 30 + "All of it."
    sealed = table.post("/secrets", note={"text": text, "because": turn["number"]})
    table.post(after(sealed, "reveal"))
    assert re.search(f'<p class="prose" dir="auto">{text}', page(table))
    table.post("/missions/m/conclusion")
    assert "has earned" in page(table, "")
    table.post("/characters/ada/changes", side="enemy")
    assert "has earned" not in page(table, "") + page(table, "/missions/m")


def test_a_seal_leads_the_gm_to_its_secret_whose_weapons_read_as_on_a_sheet(table, seats):
    knife = {"name": "Knife", "damage": "Strength + D4", "ap": 1}
    sealed = table.post("/secrets", character={"name": "Spy", "weapons": [knife]})["number"]
    leads = ["reveal it in Secrets" in page(s, f"/entries/{sealed}") for s in (table, seats[0])]
    assert leads == [True, False]
    assert re.search(r"Str\+d4</b>\s*<small>Fighting · armour piercing 1", page(table, "/secrets"))


def test_a_hero_who_changes_sides_is_no_longer_offered_to_their_player(table, seats):
    deal(table, "AS", "KS", "QS", "JS")
    table.post("/characters/ada/changes", side="enemy")
    assert (to_do(seats[0])[0], to_do(table)[0]) == (None, "action-ada")


def test_damage_that_cannot_be_rolled_says_why_in_place_of_its_odds(table, seats):
    table.post("/vehicles", name="Truck", side="enemy")
    attack(table, target="truck")
    assert "Truck has no Toughness" in page(seats[0])


def test_the_log_lays_out_each_shot_and_each_damage_die_and_filters_by_kind(table, seats):
    attack(table, {"trait": [8, 3, 5, 2], "wild": [1]}, "bo")
    damage(table, attack(table, RAISE, weapon="Bayonet", against=4), 7, 4, 2, bonus=[3])
    assert '<option value="damage"' in page(table, "/log?kind=attack")
    totals = re.findall(r'"total">= <b dir="ltr">(\d+)', page(table, "/log?kind=attack"))
    assert totals == ["9", "11", "5", "2"]
    dice = re.findall(r'aria-label="(\d on a d\d)"', page(table, "/log?kind=damage"))
    assert dice == ["7 on a d8", "4 on a d4", "2 on a d4", "3 on a d6"]


def test_the_amend_of_a_reroll_has_its_own_modifiers_and_not_the_first_rolls(table, seats):
    first = attack(table, MISS, modifiers=[{"value": -2, "reason": "Smoke"}])
    again = table.post(after(first, "reroll"), modifiers=[{"value": 1, "reason": "Braced"}])
    form = page(table, f"/entries/{again['number']}?ruling=amend")
    assert re.findall(r'\.reason" value="(\w+)"', form) == ["Braced"]


def test_each_entry_of_a_fight_can_be_disputed_and_has_a_preview_for_each_ruling(table, seats):
    table.post("/characters", name="Cy", wounds=4, conditions=["bleeding"])
    thrown = [deal(table, "AS", "KS", "QS", "JS"), first := attack(table, MISS, target="bo")]
    thrown += [
        table.post(after(first, "reroll"), dice=RAISE),
        damage(table, first, 1, 2, bonus=[2]),
    ]
    thrown += [table.post("/characters/bo/recovery", dice=MISS)]
    thrown += [table.post("/characters/cy/bleeding", dice={"trait": [2], "wild": [6, 3]})]
    plain = [table.post("/characters/bo/recovery", benny=True)]
    plain += [table.post("/engagements/raid/passes")]
    for entry in thrown + plain:
        path = f"/entries/{entry['number']}"
        assert f'id="dispute-entry-{entry["number"]}"' in laid_open(seats[0], path)
        table.post(f"{path}/disputes", reason="Was it?")
        rulings = re.findall(rf'{path}\?ruling=(\w+)"', page(table, path))
        assert rulings == ["replay", "amend"] * (entry in thrown) + ["undo", "uphold"]
        for ruling in rulings:
            assert 'id="confirm"' in page(table, f"{path}?ruling={ruling}"), (path, ruling)


def test_the_board_shows_the_order_and_keeps_enemies_out_of_the_party(table, seats):
    table.post("/vehicles", name="Truck", side="enemy")
    deal(table, "2S", "KS", "AS", "JS")
    tiles, _, order = page(seats[2], "/board").partition('id="order"')
    assert re.findall(r'id="(?:hero|vehicle)-(\w+)"', tiles) == ["ada", "bo"]
    assert "It is Officer&#39;s turn." in tiles
    assert re.findall("<div><b><a .+?>(.+)</a>", order) == ["Officer", "Bo", "Squad", "Ada"]


def battle(table, fighters):
    """Half on each side. Half of them have attacked, and have their damage still to roll."""
    table.post("/engagements", id="raid", title="The raid")
    for n in range(fighters):
        armed = {"traits": SOLDIER, "weapons": [LEWIS, RIFLE, BAYONET]}
        table.post(
            "/characters", id=f"f{n}", name=f"F{n}", side=("allied", "enemy")[n % 2], **armed
        )
    order = deal(table, fighters=[f"f{n}" for n in range(fighters)])["order"]
    for place in order[: fighters // 2]:
        target = "f1" if place["fighter"] == "f0" else "f0"
        attack(table, {"trait": [5, 5, 5], "wild": [2]}, place["fighter"], target, force=True)
    return table


def test_the_page_grows_with_the_fighters_and_not_with_their_square(table):
    few, some, all_cards = (len(page(battle(table.another(), n))) for n in (10, 32, 54))
    assert all_cards - some < 1.2 * (some - few)
    assert all_cards < 250_000


def test_the_pages_do_not_grow_with_the_enemies_of_earlier_fights(table):
    def weights(beaten):
        field = table.another()
        for n in range(beaten):
            field.post("/characters", name=f"Beaten {n}", side="enemy", wounds=4)
            field.post("/units", name=f"Beaten squad {n}", side="enemy", extras=0)
            field.post("/vehicles", name=f"Beaten tank {n}", side="enemy", wounds=4)
        deal(take_the_field(field), "KS", "AS", "QS", "JS")
        attack(field, {"trait": [5, 5, 5], "wild": [2]}, "bo")
        field.post("/notes", text="The last of them has left the latest entries.")
        return [len(page(field, path)) for path in ("", "/roster", "/characters/ada")]

    assert weights(8) == pytest.approx(weights(1), abs=150)


def wiped_out_by_a_strike(table):
    dice = {"move": [6, 6], "damage": [6] * 6}
    table.post("/moves", move="strike", character="ada", target="squad", damage_dice=6, dice=dice)


def wiped_out_by_the_gm(table):
    table.post("/units/squad/changes", extras=0)


@pytest.mark.parametrize("wipe_out", [wiped_out_by_a_strike, wiped_out_by_the_gm])
def test_an_enemy_that_is_beaten_in_a_fight_stays_in_it(table, wipe_out):
    take_the_field(table)
    wipe_out(table)
    table.post("/characters/officer/changes", status="captured")
    for _ in range(8):
        table.post("/notes", text="The smoke clears.")
    assert 'id="sheet-squad"' in page(table)
    assert "Beaten in earlier fights" not in page(table, "/roster")
    table.post("/engagements/raid/conclusion")
    table.post("/engagements", title="The ford")
    assert 'id="sheet-squad"' not in page(table)
    assert "Beaten in earlier fights: 2" in page(table, "/roster")
    table.post("/units/squad/changes", extras=2)
    wipe_out(table)
    assert 'id="sheet-squad"' in page(table)


def test_the_gm_is_reminded_of_a_control_roll_until_it_is_answered(table):
    take_the_field(table).post("/vehicles", name="Truck", side="enemy", toughness=6)
    dealt = shoot(table, 6, target="truck")["number"]
    assert f'data-opens="open-debt-{dealt}"' in page(table)
    table.post("/notes", text="It skids.", because=dealt)
    assert f'data-opens="open-debt-{dealt}"' not in page(table)


def test_the_order_names_all_of_a_crew_who_have_yet_to_act(table, seats):
    table.post("/vehicles", name="Car", crew={"ada": "driver", "bo": "crew"})
    deal(table, fighters=["car", "officer"], cards=["AS", "2S"])
    assert "Ada and Bo act on one card, in any order." in page(table)
    assert seats[1].post("/engagements/raid/passes")["events"][0]["character"] == "bo"
    assert "It is Ada&#39;s turn." in page(table)


def test_damage_stays_aimed_at_a_target_that_has_no_toughness(table):
    rifle = {"name": "Rifle", "trait": "shooting", "damage": "2d8"}
    table.post("/characters", name="Ada", traits={"shooting": "d8"}, weapons=[rifle])
    table.post("/characters", name="Ben")
    table.post("/vehicles", name="Truck", side="enemy")
    table.post("/engagements", title="Ambush")
    dice = {"trait": [5], "wild": [1]}
    table.post("/attacks", character="ada", target="truck", weapon="Rifle", dice=dice)
    assert '<option value="truck" selected' in page(table)


def picked(html, name):
    """What the first list of that name has selected, or else has first."""
    options = html.partition(f'<select name="{name}"')[2].partition("</select>")[0]
    return (
        re.search(r'value="([^"]*)"[^>]* selected', options)
        or re.search('value="([^"]*)"', options)
    )[1]


@pytest.mark.parametrize("enemy", ["tank", "officer"])
def test_a_tanks_gun_aims_at_the_enemy_tank_and_a_rifle_at_those_on_foot(table, seats, enemy):
    table.post("/vehicles", name="Car", crew={"bo": "crew"}, weapons=[RIFLE | {"name": "Gun"}])
    table.post("/vehicles", name="Tank", side="enemy", crew={"officer": "driver"}, toughness=20)
    deal(table, fighters=["car", "ada", enemy, "squad"], cards=["AS", "RJ", "QS", "JS"])
    assert [picked(page(seat), "target") for seat in seats[:2]] == ["squad", "tank"]


def test_a_healer_is_first_offered_the_comrade_who_bleeds(table, seats):
    table.post(
        "/characters", name="Cy", wounds=1, conditions=["bleeding"], traits={"healing": "d6"}
    )
    for hero, wounds in (("ada", 3), ("bo", 2)):
        table.post("/hits", target=hero, wounds=wounds, reason="A shell")
    heal = page(seats[0], "", "act-ada", "open-of-heal-ada").partition('id="of-heal-ada"')[2]
    assert re.findall(r'<option value="(\w+)"', heal)[:3] == ["cy", "bo", "ada"]
    bandage = page(seats[0], "", "act-ada", "open-of-moves-ada", "open-of-moves-ada-bandage")
    assert picked(bandage.partition('id="of-moves-ada-bandage"')[2], "target") == "cy"
    assert picked(page(table, "/characters/ada", "open-heal"), "character") == "cy"


def test_a_new_fight_is_not_aimed_at_the_enemies_of_the_last(table, seats):
    deal(table, "AS", "KS", "QS", "JS")
    attack(table, MISS)
    table.post("/engagements/raid/conclusion")
    table.post("/engagements", title="The ford")
    table.post("/units", name="Pickets", side="enemy", extras=3)
    dealing = page(table, "", "open-deal_in")
    assert re.findall(r'"fighters\[\]" value="(\w+)" checked', dealing) == ["pickets", "ada", "bo"]
    assert picked(page(seats[0], "", "open-action-ada"), "target") == "pickets"
    assert picked(page(seats[0], "", "open-moves-ada-strike"), "target") == "pickets"
    assert re.findall(r'id="sheet-(\w+)"', dealing) == ["ada", "bo", "pickets"]


def test_namesakes_are_numbered_on_the_pages_and_not_in_the_api(table, seats):
    table.post("/characters", id="second", name="officer", side="enemy")
    deal(table, fighters=["ada", "second", "officer"], cards=["AS", "KS", "QS"])
    shot = attack(table, MISS, target="second")
    shown = page(seats[0], "", "open-action-ada")
    assert re.findall("<div><b><a .+?>(.+)</a>", shown) == ["Ada", "officer (2)", "Officer (1)"]
    assert re.search(r"selected>officer \(2\)", shown)
    assert "Ada attacks officer (2)" in shown
    assert "(2)" not in shot["summary"]


def test_a_sheets_tracks_are_the_only_ones_offered_for_it(table):
    take_the_field(table).post("/characters", name="Orderly", wild_card=False)

    def tracks(id):
        html = page(table, "", f"tracks-{id}").partition('<select name="track"')[2]
        return re.findall(r'value="([\w.]+)"', html.partition("</select>")[0])

    assert tracks("ada") == ["wounds", "fatigue", "bennies", "supplies", "power_points"]
    assert tracks("orderly") == ["wounds", "fatigue", "supplies", "power_points"]
    assert tracks("squad")[:4] == ["supplies", "morale", "readiness", "extras.fit"]
