"""The browser's audit goes through the rounds of a fight as `verify` does."""

import json

from tests.api.web.checking import Phone
from tests.api.web.test_dice_audit import by_browser, by_verify
from tests.domain.skirmish import FIGHTERS, attack, damage, deal, take_the_field
from tests.secret_play import exported
from tests.store.play import forged


def rounds_in(lines):
    forms = map(json.loads, lines[:-1])
    return {f["number"]: f["events"][0]["data"] for f in forms if f["kind"] == "round"}


def runs_out(dealt):
    drawn = sum(len(hand.get("drawn", "1")) for hand in dealt["hands"])
    return not dealt.get("table") and len(dealt.get("gone", ())) + drawn > 54


def fight(table):
    take_the_field(
        table,
        ada={"edges": ["Quick"]},
        bo={"edges": ["Level Headed"]},
        officer={"edges": ["Improved Level Headed", "Quick"]},
    )
    deal(table, "AS", "KS", "3D", "2C")
    damage(table, attack(table, weapon="Rifle", target="squad"))
    table.post("/attacks", character="bo", target="squad", shots=3)
    table.rule(deal(table)["number"], "replay")
    deal(table)
    # A Joker would have the deck shuffled, so the table deals until only Jokers and a few are left.
    crowd = [table.post("/units", name="Mob", extras=2)["events"][0]["id"] for _ in range(12)]
    deal(table, "RJ")
    for suit in "SHDC":
        faces = ("3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A")
        deal(table, fighters=crowd, cards=[face + suit for face in faces])
    deal(table, fighters=FIGHTERS)
    table.post("/dice/reveal")
    return exported(table)


def test_it_passes_a_fight_and_names_a_tampered_round(room):
    table = room.server.found()
    lines, phone = fight(table), Phone(room, table)
    rounds = rounds_in(lines)
    assert any(map(runs_out, rounds.values()))
    report = by_verify(lines)
    assert report["checked"] > 20 < report["table"]
    assert by_browser(phone.audit(lines)) == report

    def swap_hands(dealt):
        dealt["hands"].reverse()

    def reorder_drawn(dealt):
        dealt["hands"][2]["drawn"].reverse()

    def repeat_a_card(dealt):
        dealt["hands"][3]["card"] = dealt["hands"][0]["card"]

    def put_cards_back(dealt):
        dealt["gone"] = dealt["gone"][1:]

    [replay] = (entry["number"] for entry in table.items("/entries", kind="ruling"))
    for number, change in [
        *((max(rounds), change) for change in (swap_hands, reorder_drawn, put_cards_back)),
        *((replay, change) for change in (swap_hands, reorder_drawn, repeat_a_card)),
    ]:

        def forge(log, number=number, change=change):
            change(next(e["data"] for e in log[number]["events"] if "hands" in e["data"]))

        tampered = forged(lines, forge)
        assert by_browser(phone.audit(tampered)) == by_verify(tampered) == number, change
