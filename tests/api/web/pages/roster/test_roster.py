import pytest
from playwright.sync_api import expect

from api.demo import add_demo
from api.web import charts
from api.web.pages.roster.sheets import CHANGES_A_CHART
from tests.api.web.conftest import PHONE
from tests.api.web.filling import close, edit, roll, submit, unfold


@pytest.fixture
def gm(room):
    gm = room.server.found()
    gm.post("/units", name="Escort", extras=["Ali", "Bert", "Cecil"])
    traits = {"notice": "d8", "repair": "d6", "lore: St. Elmo": "d8+2"}
    gm.post("/characters", name="Lucas", traits=traits, edges=["Luck", "Calm, mostly"])
    gm.post("/vehicles", name="Car", crew={"lucas": "driver"})
    return gm


def open_sheet(room, seat, path, **options):
    page = room.enter(seat, path, **options)
    page.on("dialog", lambda dialog: dialog.accept())
    return page


def test_a_player_edits_spends_and_rolls_and_sees_it_in_the_history(room, gm):
    page = open_sheet(room, gm.member("player", ["lucas"]), "/characters/lucas", viewport=PHONE)
    name = "<script>alert(1)</script>"
    edit(page, "name", "edit", "Save", name=name)
    unfold(page, "edit-traits")
    page.locator("#traits").get_by_label("St. Elmo").select_option("d10")
    submit(page, "traits", "Save", **{"traits.repair": "", "stats.agile": "2"})
    edit(page, "edges", "drop-edges", "Luck")
    submit(page, "add-edges", "Add", **{"edges[]": "Tactician"})
    close(page)
    lucas = gm.get("/characters/lucas")
    assert lucas["traits"] == {"notice": "d8", "lore: st. elmo": "d10"}
    assert (lucas["stats"]["agile"], lucas["edges"]) == (2, ["Calm, mostly", "Tactician"])
    expect(page.get_by_role("heading", level=1)).to_have_text(name)

    unfold(page, "tracks-lucas")
    submit(page, "step-lucas", "Supplies: take one")
    submit(page, "roll", "Notice")
    expect(page.locator("#fresh-roll")).to_contain_text("Notice")
    submit(page, f"of-reroll-lucas-{gm.head}", "Reroll")
    expect(page.locator(".track-chart figcaption b")).to_have_text(["3 → 2", "3 → 2"])
    expect(page.locator("#history li").first).to_have_id(f"entry-{gm.head}")
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]


def test_the_gm_takes_a_hero_from_a_hit_to_a_posthumous_medal(room, gm):
    page = open_sheet(room, gm, "/characters/lucas")
    unfold(page, "tracks-lucas", "hit-fold-lucas")
    submit(page, "hit-lucas", "Deal the hit", wounds="2", reason="A sniper")
    roll(page, "Soak", 5, 1, within="#record")
    assert gm.get("/characters/lucas")["wounds"] == 1
    unfold(page, "open-heal")
    roll(page, "Roll to heal", 5, 1, within="#heal")
    assert gm.get("/characters/lucas")["wounds"] == 0

    unfold(page, "tracks-lucas", "adjust-fold-lucas")
    submit(page, "adjust-lucas", "Save", _way="to", **{"$way": "4"})
    unfold(page, "open-of-fall-lucas")
    page.get_by_label("The injury").fill("A bad knee")
    roll(page, "Roll for incapacitation", 5, 1, within="#of-fall-lucas")
    unfold(page, "edit-honours", "promote-fold")
    submit(page, "promote", "Change the rank", citation="Steady under fire")
    edit(page, "fate", "fate", "Declare dead")
    edit(page, "honours", "decorate", "Award the medal", medal="Military Medal", citation="He held")
    lucas = gm.get("/characters/lucas")
    assert (lucas["status"], lucas["rank"]) == ("dead", "Lance Corporal")
    assert (lucas["injuries"], lucas["medals"]) == (["A bad knee"], ["Military Medal"])


def test_a_death_that_is_not_confirmed_is_not_recorded(room, gm):
    page = room.enter(gm, "/characters/lucas")  # Playwright dismisses a dialog by default.
    edit(page, "fate", "fate", "Declare dead")
    assert gm.get("/characters/lucas")["status"] == "fit"


def test_the_gm_mends_a_vehicle_and_a_unit(room, gm):
    gm.post("/hits", target="car", wounds=1, reason="A rock")
    gm.post("/hits", target="escort", wounds=2, reason="An ambush")
    page = open_sheet(room, gm, "/vehicles/car")
    unfold(page, "open-repair")
    roll(page, "Roll to repair", 5, 1, within="#repair")
    edit(page, "crew", "crew", "Save", **{"crew.lucas": ""})
    car = gm.get("/vehicles/car")
    assert (car["wounds"], car["crew"]) == (0, {})

    page.goto(f"/c/{gm.id}/units/escort")
    unfold(page, "open-recover")
    page.locator("#recover").get_by_label("Bert").check()
    submit(page, "recover", "Return to duty")
    edit(page, "extras", "add-extras", "Add", **{"extras[]": "Dai"})
    close(page)
    edit(page, "tags", "add-tags", "Add", **{"tags[]": "Lewis gun"})
    escort = gm.get("/units/escort")
    assert escort["named_extras"] == {"Ali": "wounded", "Bert": "fit", "Cecil": "fit", "Dai": "fit"}
    assert escort["tags"] == ["Lewis gun"]


def test_a_long_history_is_leafed_back_to_its_start(room, gm):
    for _ in range(CHANGES_A_CHART + 1):
        last = gm.post("/adjustments", target="lucas", track="bennies", by=1, reason="Luck")
    page = room.enter(gm, "/characters/lucas")
    expect(page.locator("#chart-bennies b")).to_have_text(f"4 → {4 + CHANGES_A_CHART}")
    page.get_by_role("link", name="Earlier changes").click()
    expect(page.locator("#chart-bennies b")).to_have_text("3 → 4")
    page.get_by_role("link", name="Earlier entries").click()
    expect(page.locator("#history li").first).to_have_id(f"entry-{last['number'] - 10}")


def test_the_past_has_every_sheet_and_no_controls(table):
    demo = table.server.table(add_demo(table.server.diary).id)
    for at in range(1, demo.head + 1, 4):
        paths = ["roster", "settings"]
        for kind in ("characters", "vehicles", "units"):
            paths += [f"{kind}/{sheet['id']}" for sheet in demo.items(f"/{kind}", at=at)]
        for path in paths:
            shown = demo.client.get(f"/c/{demo.id}/{path}?at={at}", headers=demo.headers)
            assert shown.status_code == 200
            assert "<form" not in shown.text.partition("<main")[2].partition("</main>")[0]


def test_a_chart_steps_at_each_entry_and_goes_below_its_baseline():
    changes = [
        {"entry": 10, "track": "morale", "before": 0, "after": 3},
        {"entry": 20, "track": "morale", "before": 3, "after": -1},
    ]
    (line,) = charts.lines(changes)
    assert line == ("morale", 0, -1, -1, 3, "M0 30.0H12.0V0.0H288.0V40.0H300", 30)
