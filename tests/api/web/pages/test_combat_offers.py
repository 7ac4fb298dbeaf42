"""Which steps of a fight each reader is offered, and what the pages weigh."""

import re

import pytest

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


def page(seat, path="/firefight"):
    answer = seat.client.get(f"/c/{seat.id}{path}", headers=seat.headers)
    assert answer.status_code == 200, answer.text
    return re.sub("[\u2068\u2069]", "", answer.text)


def offered(seat):
    """The fight's forms and folds for one fighter, without their entries' numbers."""
    action = page(seat).partition('id="action"')[2].partition("</section>")[0]
    ids = re.findall(r'<form id="([^"]+)"|<details id="((?:more|hit)-fold[^"]+)"', action)
    return {re.sub(r"-\d+", "", form or fold) for form, fold in ids} - {"deal-round"}


@pytest.fixture
def seats(table):
    take_the_field(table)
    return table.member("player", ["ada"]), table.member("player", ["bo"]), table.member("viewer")


def test_each_step_is_offered_when_it_applies_and_to_whom(table, seats):
    ada, bo, viewer = seats
    assert (offered(ada), offered(table)) == ({"more-fold-ada"}, set())

    deal(table, "AS", "KS", "QS", "JS")
    assert offered(ada) == offered(table) == {"attack-turn-ada", "pass-turn-ada"}
    assert offered(bo) == offered(viewer) == set()

    hit = attack(table)
    assert offered(ada) == {"damage-open", "benny-now-ada", "more-fold-ada"}
    assert offered(bo) == {"attack-turn-bo", "pass-turn-bo"}
    assert offered(table) == offered(ada) | offered(bo)

    damage(table, hit, 5, 4, target="bo")
    assert offered(ada) == {"more-fold-ada"}
    assert offered(bo) == {"benny-now-bo", "recover-turn-bo", "shake-off-turn-bo", "pass-turn-bo"}

    table.post("/characters/bo/recovery", dice=MISS)
    assert offered(bo) == {"benny-now-bo", "shake-off-now-bo"}


def test_a_joker_may_act_at_any_time_and_a_crew_on_its_vehicles_card(table, seats):
    ada, bo, _ = seats
    table.post("/vehicles", name="Car", crew={"bo": "crew"})
    deal(table, fighters=["ada", "car", "officer"], cards=["RJ", "2S", "AS"])
    table.post("/engagements/raid/passes", character="officer")
    assert offered(ada) == {"attack-turn-ada", "pass-turn-ada"}
    assert offered(bo) == {"attack-turn-bo", "pass-turn-bo"}
    assert offered(table) == offered(bo) | {"pass-turn-car", "more-fold-ada", "more-fold-officer"}


def test_an_enemy_who_is_down_has_rolls_to_make_in_later_rounds(table, seats):
    deal(table, "AS", "KS", "QS", "JS")
    shoot(table, 21)
    deal(table)
    assert "fall-now-officer" in offered(table)
    table.post("/characters/officer/incapacitation", dice={"trait": [5], "wild": [1]})
    deal(table)
    assert {"bleed-now-officer", "fall-now-officer"} & offered(table) == {"bleed-now-officer"}


def test_a_hero_who_changes_sides_is_no_longer_offered_to_their_player(table, seats):
    deal(table, "AS", "KS", "QS", "JS")
    table.post("/characters/ada/changes", side="enemy")
    assert (offered(seats[0]), "attack-turn-ada" in offered(table)) == (set(), True)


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
        assert f'id="dispute-{entry["number"]}"' in page(seats[0], path)
        rulings = re.findall(rf'{path}\?ruling=(\w+)"', page(table, path))
        assert rulings == ["replay", "amend"] * (entry in thrown) + ["undo", "uphold"]
        for ruling in rulings:
            assert "data-after-preview" in page(table, f"{path}?ruling={ruling}"), (path, ruling)


def test_the_board_shows_the_order_and_keeps_enemies_out_of_the_party(table, seats):
    table.post("/vehicles", name="Truck", side="enemy")
    deal(table, "2S", "KS", "AS", "JS")
    tiles, _, order = page(seats[2], "/board").partition('id="order"')
    assert re.findall(r'id="(?:hero|vehicle)-(\w+)"', tiles) == ["ada", "bo"]
    assert "It is Officer&#39;s turn." in tiles
    assert re.findall("<h3>(.+)</h3>", order) == ["Officer", "Bo", "Squad", "Ada"]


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
