"""The rulebook's pages, and a night of play by each of the manual's examples."""

import re

from playwright.sync_api import expect

from tests.api.web.checking import Phone
from tests.api.web.conftest import SMALL_PHONE
from tests.api.web.filling import caught_up, options, press, roll, unfold
from tests.api.web.pages.roster.test_roster_import import preview
from tests.api.web.reading import laid_open
from tests.api.web.test_dice_audit import by_browser, by_verify
from tests.rulebooks import AIR_WAR, dogfight, fright, haunt, scramble
from tests.secret_play import exported
from tests.store.play import forged


def own(scope, label):
    return scope.get_by_label(label).first


def last_part(control):
    return control.locator("xpath=../preceding-sibling::div[1]/div[last()]")


def add_effects(scope, effects):
    """Into the first list of effects in `scope`."""
    adding = own(scope, "Add an effect")
    for effect in effects:
        kind = next(iter(effect))
        adding.select_option(kind)
        part = last_part(adding)
        if kind == "next_move":
            part.locator("input").fill(str(effect[kind]))
        else:
            part.locator("select").first.select_option(effect[kind])
        if kind == "track":
            way = "by" if "by" in effect else "to"
            own(part, "How").select_option(way)
            own(part, "Amount").fill(str(effect[way]))
        own(part, "It falls on").select_option(effect.get("on", "self"))


def added(scope, label):
    button = scope.get_by_role("button", name=label)
    button.press("Enter")
    return last_part(button)


def fill_in(scope, given, **labels):
    for field, label in labels.items():
        if field in given:
            scope.get_by_label(label).last.fill(str(given[field]))


def write_track(form, track):
    own(form, "Who has it").select_option(track.get("on", "character"))
    fill_in(form, track, max="Upper end", start="Starts at")
    effects = [e | {"track": "this"} if "track" in e else e for e in track.get("when_full", ())]
    add_effects(form.get_by_role("group", name="At its upper end"), effects)


def write_edge(form, edge):
    if "ends" in edge:
        own(form, "It ends").select_option(edge["ends"])
    for bonus in edge["bonuses"]:
        fill_in(part := added(form, "Add a modifier"), bonus, value="Modifier")
        own(part, "To which rolls").select_option(bonus["to"])


def write_move(form, move):
    fill_in(form, move, dice="Its dice")
    for stat in move["stats"]:
        form.get_by_label(stat).check()
    outcomes = form.locator(".outcome")
    if not move["outcomes"][2:]:
        outcomes.last.get_by_role("button", name="Remove").press("Enter")
    for part, outcome in zip(outcomes.all(), move["outcomes"], strict=True):
        fill_in(part, outcome, name="name", text="What happens", **{"from": "From a total"})
        add_effects(part, outcome.get("effects", ()))
        part.locator("summary").click()
        for option in outcome.get("options", ()):
            fill_in(each := added(part, "Add an option"), option, text="Option")
            add_effects(each, option["effects"])
        fill_in(part, outcome, owed="What the GM then has to say")
    unfold(form.page, "move-more")
    add_effects(form.get_by_role("group", name="It costs"), move.get("cost", ()))
    for factor in move.get("factors", ()):
        fill_in(added(form, "Add a circumstance"), factor, name="Circumstance", value="Modifier")


def write_table(form, table):
    fill_in(form, table, dice="Its dice")
    added(form, "Add a row")
    for part, row in zip(form.locator(".row-of-a-table").all(), table["rows"], strict=True):
        fill_in(part, row, text="What happens", **{"from": "From a total"})
        add_effects(part, row.get("effects", ()))


def save(page):
    press(page, "Write it in the rulebook")
    page.wait_for_url(re.compile("/rulebook(#.*)?$"))


def meant(part):
    """Without the ids that the page makes up."""
    if isinstance(part, dict):
        return {key: meant(value) for key, value in part.items() if key != "id"}
    return [*map(meant, part)] if isinstance(part, list) else part


def test_the_air_war_is_entered_through_the_page(room):
    gm = room.server.found(rule_sets=[])
    page = room.enter(gm, "/rulebook", viewport=SMALL_PHONE)
    for kind, link, write in (
        ("stats", "New stat", lambda form, stat: None),
        ("conditions", "New condition", write_edge),
        ("edges", "New edge", write_edge),
        ("tracks", "New track", write_track),
        ("moves", "New move", write_move),
        ("tables", "New table by dice", write_table),
    ):
        for definition in AIR_WAR[kind]:
            page.get_by_role("link", name=link).press("Enter")
            form = page.locator("#definition")
            own(form, "Name").fill(definition["name"])
            page.wait_for_load_state()
            fill_in(form, definition, text="What the players should know")
            write(form, definition)
            save(page)
    assert meant(gm.get("/rulebook")) == meant(scramble(gm.another()).get("/rulebook"))


def test_a_built_in_move_is_copied_and_a_slip_is_pointed_to(room):
    gm = room.server.found()
    page = room.enter(gm, "/rulebook")
    unfold(page, "built-in-moves", "rule-moves-strike")
    page.get_by_role("link", name="Make a copy").click()
    own(page, "Name").fill("Snipe")
    (start := page.get_by_label("From a total").last).fill("7")
    press(page, "Write it in the rulebook")
    expect(page.locator("#definition .refusal")).to_contain_text("a higher one than the one before")
    expect(start).to_be_focused()
    start.fill("11")
    save(page)
    moves = {move["id"]: move for move in gm.get("/rulebook")["moves"]}
    moves["strike"]["outcomes"][2]["from"] = 11
    assert moves["snipe"] == moves["strike"] | {"id": "snipe", "name": "Snipe", "built_in": False}


def test_a_table_is_pasted_and_a_column_becomes_a_track(room):
    gm = room.server.found()
    page = room.enter(gm, "/rulebook", viewport=SMALL_PHONE)
    page.get_by_label("Or paste a table").fill("Rumours (d6)\n1-4 <b>Rain</b>\n5+ Tanks")
    press(page, "Preview")
    expect(page.locator("#rules-preview")).to_contain_text("<b>Rain</b>")
    press(page, "Write it in the rulebook")
    expect(page.locator("#rules-tables")).to_contain_text("Rumours")

    page.goto(f"/c/{gm.id}/roster")
    press(preview(page, "name,notice,XP\nAda,d8,15\n"), "Make a track of the column")
    expect(page.locator("#roster-preview .dossier")).to_contain_text("XP15")
    press(page, "Add them to the roster")
    expect(page.locator("#hero-tiles")).to_contain_text("Ada")
    assert gm.get("/characters/ada")["tracks"] == {"xp": 15}


def test_a_night_of_the_air_war_on_phones(room):
    gm = scramble(room.server.found())
    gm.post("/settings", table_dice="everyone")
    player = gm.member("player", ["ada"])
    ada, screen = (room.enter(seat, viewport=SMALL_PHONE) for seat in (player, gm))
    press(ada.locator("#action"), "Make a move")
    press(ada.get_by_role("dialog"), "Dogfight")
    ada.get_by_role("radio", name="Flying").check()
    form = ada.locator("dialog[open] form").last
    expect(form.locator(".odds")).to_have_text(["28%", "44%", "28%"])
    options(ada, form.get_attribute("id"), advantage="1")
    expect(form.locator(".odds").first).to_contain_text("53%")
    roll(ada, "Roll", 6, 1, 5, within="dialog[open]")

    press(ada.locator("#action"), "Choose")
    ada.get_by_label("That was too close").check()
    roll(ada, "Choose", within="dialog[open]")
    caught_up(screen, gm)
    expect(screen.locator("#just-now")).to_contain_text(re.compile("Stress.* goes up by .?2"))
    assert gm.get("/vehicles/spitfire")["tracks"] == {"ammunition": 3, "airframe": 5}

    for path in ("", "/roster", "/characters/ada", "/vehicles/spitfire", "/board"):
        text = re.sub("<[^>]*>", " ", laid_open(player, path))
        assert not re.findall("(?i)benn|toughness|supplies|brutal|soak", text), path


def test_a_night_of_horror_on_phones(room):
    gm = haunt(room.server.found())
    ada = room.enter(gm.member("player", ["ada"]), viewport=SMALL_PHONE)
    screen = room.enter(gm, viewport=SMALL_PHONE)
    unfold(screen, "open-tables")
    screen.get_by_label("For whom").select_option("ada")
    roll(screen, "Fright", 12, within="dialog[open]")
    caught_up(ada, gm)
    expect(ada.locator("#sheet-ada").get_by_text("Frozen")).to_be_in_viewport(ratio=1)

    press(ada.locator("#action"), "Roll a trait")
    press(ada.get_by_role("dialog"), "Spirit")
    expect(ada.locator("#feed .modifier").first).to_contain_text("Frozen")

    unfold(screen, "tracks-of-the-campaign")
    press(screen.get_by_role("dialog"), re.compile("Dread.*add one"))
    expect(ada.locator("#campaign-tracks")).to_contain_text("Dread")
    expect(ada.locator("#just-now")).to_contain_text(re.compile("Dread.* goes up by .?1"))


def test_the_browser_checks_the_dice_of_own_moves_and_tables_as_verify_does(room):
    gm = haunt(room.server.found())
    gm.post("/rulebook", **AIR_WAR)
    gm.post("/vehicles", name="Spitfire", crew={"ada": "driver"})
    fright(gm, 3)
    drawn = [
        gm.post(f"/tables/{id}/rolls", character="ada")["number"] for id in ("fright", "omens")
    ]
    dogfight(gm, 9, 9)
    drawn.append(gm.post("/moves", move="limp_home", character="ada", advantage=-1)["number"])
    gm.rule(drawn[1], "replay")
    gm.post("/dice/reveal")
    lines, phone = exported(gm), Phone(room, gm)
    assert by_browser(phone.audit(lines)) == by_verify(lines)
    assert by_verify(lines)["checked"] == 6
    for number in drawn:

        def turn(log, number=number):
            faces = log[number]["events"][0]["data"]["pools"][0]["faces"]
            faces[0] = faces[0] % 10 + 1

        tampered = forged(lines, turn)
        assert by_browser(phone.audit(tampered)) == by_verify(tampered) == number
