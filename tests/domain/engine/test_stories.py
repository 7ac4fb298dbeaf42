"""A story can be told with every roll and move, and stays with it."""

import json
from pathlib import Path

import pytest

from domain.audit.verify import verify
from domain.base.refusals import Invalid
from tests.domain.company import FAIR, HIGH, LOW, Company, plus
from tests.domain.firefight import throw
from tests.store.play import forged

BY_POST = (Path(__file__).parents[2] / "fixtures" / "format-1-by-post.jsonl").read_bytes()


def stories(table, number):
    return [e["story"] for e in table.get(f"/entries/{number}")["events"] if e.get("story")]


def book(table):
    return table.request("GET", "/book").text


def found(table, words):
    return [e["number"] for e in table.items("/entries", q=words) if e["kind"] != "correction"]


def test_every_roll_and_move_carries_one_through_rulings_to_the_log_search_and_book(table):
    c, told = Company(table), {}

    def tell(path, **body):
        story = f"Tale{len(told)}x"
        told[number := c.do(path, story=story, **body)] = story
        if not path.endswith("choices"):
            c.rule(number, "amend", dice=body["dice"])
        return number

    c.do("/units", name="Escort", extras=4)
    c.do("/vehicles", name="Car", wounds=2)
    c.set_out(ada="KS", extras="2H")
    tell("/missions/patrol/rolls", character="ada", trait="notice", dice=FAIR)
    tell("/missions/patrol/casualties", count=1, dice={"aftermath": [3]})
    roll = tell("/rolls", character="ada", trait="notice", dice=LOW)
    tell(f"/entries/{roll}/reroll", dice=FAIR)
    tell(f"/entries/{c.hit(3)}/soak", dice=LOW)
    tell("/healings", target="ada", character="bo", dice=LOW)
    tell("/repairs", target="car", character="bo", dice=LOW)
    move = tell("/moves", **throw("strike", 8, "bo", damage=[1, 1, 1]))
    tell(f"/entries/{move}/choices", choices=["spotted"])
    c.hit(3)
    tell("/characters/ada/incapacitation", modifiers=plus(8), dice=LOW)
    c.rule(tell("/rolls", expression="d6", dice={"expression": [3]}), "replay")

    whole, page = book(table), table.client.get(f"/c/{table.id}/log", headers=table.headers).text
    for number, story in told.items():
        assert (stories(table, number), found(table, story)) == ([story], [number])
        assert whole.count(story) == page.count(story) == 1
    assert verify(table.request("GET", "/export").content.splitlines).entries == table.head


def test_it_outlasts_being_decided_again_as_does_its_correction(table):
    c = Company(table)
    roll = c.roll(LOW)
    reroll = c.do(f"/entries/{roll}/reroll", dice=HIGH, story="Agian.")
    mended = c.do(f"/entries/{reroll}/corrections", field="story", text="Again.")
    assert table.rule(roll, "amend", modifiers=plus(1))["reworked"]
    assert stories(table, reroll) == ["Again."]
    c.rule(mended)
    assert stories(table, reroll) == ["Agian."]


def test_it_can_be_added_afterwards_except_to_dice_for_nobody(table):
    c = Company(table)
    move = c.do("/moves", **throw("act", 11))
    c.do(f"/entries/{move}/corrections", field="story", text="Over the wall")
    assert (stories(table, move), found(table, "wall")) == (["Over the wall"], [move])
    assert book(table).count("Over the wall") == 1
    assert verify(table.request("GET", "/export").content.splitlines).entries == table.head

    dice = c.do("/rolls", expression="d6")
    table.refused(422, f"/entries/{dice}/corrections", field="story", text="Rain.")
    table.refused(422, f"/entries/{move}/rulings", ruling="replay", reason="So.", story="Rain.")


STORY = {"type": "StoryTold.v1", "data": {"story": "So."}}
FREE = {"type": "TurnOrderSet.v1", "data": {"turn_order": "free"}}


@pytest.mark.parametrize(
    ("lead", "event"),
    [
        ("TraitRolled", STORY),
        ("CardsDealt", STORY),
        ("TraitRerolled", STORY),  # It has one already.
        ("MoveMade", {**STORY, "data": {"story": ""}}),
        ("MoveMade", {**STORY, "data": {"story": "\0"}}),
        ("MoveMade", FREE),
    ],
)
def test_an_export_with_a_story_or_turn_order_where_none_can_be_is_refused(lead, event):
    lines = BY_POST.splitlines()
    leads = (json.loads(line)["events"][0]["type"] for line in lines)
    number = next(n for n, first in enumerate(leads, 1) if first == f"{lead}.v1")

    def add(log):
        log[number]["events"].insert(1, event)
        log[number]["count"] += 1

    with pytest.raises(Invalid, match=f"#{number}.*{event['type']}"):
        verify(lambda: forged(lines, add))
