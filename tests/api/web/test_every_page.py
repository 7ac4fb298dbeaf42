"""What holds for every page: it fits a phone, reads aloud, shows text as text, and is guarded."""

import re
from urllib.parse import unquote

import pytest
from axe_playwright_python.base import AXE_SCRIPT
from playwright.sync_api import expect
from pydantic import ValidationError

from api.demo import add_demo
from api.http.addresses import CAMPAIGN
from api.routes.commands import COMMANDS
from tests.api.route_list import PAGE_ROUTES, least_role, route_at
from tests.api.web.conftest import PHONE
from tests.api.web.filling import note_posts, unfold_all
from tests.api.web.reading import laid_open
from tests.table import bearer

HOSTILE = "<script>alert(1)</script>"
UNBROKEN = "Ш" * 60
LOOK = """() => {
  const { body, documentElement: { scrollWidth, clientWidth, dir } } = document;
  return [scrollWidth > clientWidth, body.querySelectorAll("script").length, dir, body.innerText];
}"""

DIALOGS_TOO_WIDE = """() => [...document.querySelectorAll("dialog[open]")]
  .filter((dialog) => dialog.scrollWidth > dialog.clientWidth).map((dialog) => dialog.id)"""

# For speed: sifted in the page, and without `region`, whose findings are never serious.
SERIOUS_FINDINGS = """async () => {
  const rules = { region: { enabled: false } };
  const { violations } = await axe.run({ resultTypes: ["violations"], selectors: false, rules });
  const serious = violations.filter(({ impact }) => ["serious", "critical"].includes(impact));
  return serious.map(({ id, nodes }) => [id, nodes[0].html]);
}"""


def deal_into_a_fight(post):
    """One is Shaken, one bleeds and one has a hit to follow up. Gives the pages of its entries."""
    gun = {"name": HOSTILE, "trait": "shooting", "damage": "str+2d6", "ap": 1, "shots": 2}
    enemy = {"side": "enemy", "weapons": [gun], "armor": 2}
    post("/characters", id="dazed", name=UNBROKEN, conditions=["shaken"], **enemy)
    post("/characters", id="foe", name=f"{HOSTILE}!", traits={"shooting": "d8"}, **enemy)
    post("/characters", id="fallen", name="Fallen", wounds=4, conditions=["bleeding"])
    dealt = post("/engagements/e/rounds", fighters=["dazed", "foe", "x"], cards=["RJ", "AS", "KS"])
    dice = {"trait": [8, 2, 5], "wild": [1]}
    hit = post("/attacks", character="foe", target="u", dice=dice)["number"]
    damage = post(f"/entries/{hit}/damage", dice={"damage": [1, 1, 1], "bonus": [1]})["number"]
    return [f"/entries/{number}?ruling=amend" for number in (dealt["number"], damage)]


def report_and_draft(table, player):
    """Gives the pages of what was played before the log, and of what is not played yet."""
    post, words = table.post, {"story": HOSTILE + UNBROKEN, "date_in_game": HOSTILE}
    awards = [{"character": "x", "medal": "MM", "citation": HOSTILE}]
    told = post("/past-missions", id="old", title=HOSTILE, heroes=["x"], awards=awards, **words)
    gone = post("/past-missions", title=HOSTILE, heroes=["x"], fallen=["x"], awards=awards)
    table.rule(gone["number"])
    post("/awards", character="x", rank="Corporal", played_on="2024-05-01", citation=HOSTILE)
    gun = {"name": HOSTILE, "trait": "shooting", "damage": "2d6"}
    bodies = {
        "character": {"name": HOSTILE, "side": "enemy", "biography": UNBROKEN, "weapons": [gun]},
        "mission": {"title": HOSTILE, "heroes": ["x"], "briefing": UNBROKEN},
        "unit": {"name": UNBROKEN},
        "vehicle": {"name": HOSTILE},
        "note": {"text": HOSTILE},
    }
    drafts = [post("/drafts", **{kind: body})["id"] for kind, body in bodies.items()]
    drafts.append(player.post("/drafts", character={"name": HOSTILE, "gear": [UNBROKEN]})["id"])
    post("/drafts", note={"text": HOSTILE + UNBROKEN}, about="x")
    return [
        "/past-missions", "/missions/old", f"/awards/{told['number']}?award=1", "/desk",
        *(f"/past-missions/{entry['number']}" for entry in (told, gone)),
        *(f"/desk/{id}" for id in drafts), f"/sequels/{table.another(sequel_of=table.id).id}",
    ]  # fmt: skip


def write_rules(post):
    """Gives the pages of a rulebook with a rule of each kind, and of a use of each."""
    named = {"id": "own", "name": HOSTILE, "text": UNBROKEN}
    effects = [{"track": "own", "by": 1}, {"condition": "own"}, {"damage": {"dice": 1}}]
    result = {"text": HOSTILE + UNBROKEN, "effects": effects}
    outcome = {"name": HOSTILE, "owed": HOSTILE, "options": [result], **result}
    bonuses = [{"to": "moves", "value": 1}]
    by_cards = {"id": "deck", "cards": True, "rows": [{"text": HOSTILE}]}
    lists = {
        "stats": [named],
        "tracks": [named | {"max": 5}, {"name": UNBROKEN, "on": "campaign"}],
        "moves": [named | {"stats": ["own"], "outcomes": [outcome]}],
        "tables": [named | {"dice": "d6", "rows": [result]}, by_cards],
        "conditions": [named | {"bonuses": bonuses}],
        "edges": [named | {"bonuses": bonuses}],
        "usual_modifiers": [{"id": "own", "name": HOSTILE, "value": 1}],
    }
    post("/rulebook", **lists)
    uses = (
        post("/tables/deck/rolls", cards=["5S"]),
        post("/tables/own/rolls", character="גלעד", dice={"damage": [1]}),
        post("/moves", move="own", character="גלעד", dice={"damage": [1]}),
    )
    return [
        "/rulebook", "/rulebook/mission_cards", *(f"/rulebook/{kind}?of=own" for kind in lists),
        *(f"/entries/{entry['number']}?ruling=amend" for entry in uses),
    ]  # fmt: skip


def crowd(table):
    """Put something of each kind in mid-play, under awkward names. Gives every page's path."""
    post = table.post
    post("/settings", name=HOSTILE)
    post("/units", id="u", name=HOSTILE, extras=[HOSTILE, UNBROKEN], tags=[HOSTILE], morale=-1)
    traits = {HOSTILE: "d8", "notice": "d6"}
    post("/characters", id="x", name=HOSTILE, traits=traits, edges=[HOSTILE], unit="u")
    post("/characters", id="גלעד", name="גלעד", rank="Major", injuries=[UNBROKEN])
    post("/vehicles", id="v", name=HOSTILE, crew={"x": "driver"})
    post("/game-nights", title=HOSTILE, date_in_game=HOSTILE)
    for id in ("briefed", "dealt", "played"):
        post("/missions", id=id, title=HOSTILE, heroes=["x", "גלעד"], extras=["u"])
    for id in ("dealt", "played"):
        post(f"/missions/{id}/deal", cards=["2C", "RJ", "10H"])
    post("/missions/played/assignment", cards={"x": "2C", "גלעד": "RJ", "extras": "10H"})
    turn = post(
        "/missions/played/rolls", character="x", trait=HOSTILE, story=HOSTILE, force=True,
        modifiers=[{"value": 1, "reason": HOSTILE}], dice={"trait": [8, 8, 3], "wild": [2]},
    )["number"]  # fmt: skip
    award = post("/awards", character="x", medal="VC", citation=HOSTILE)["number"]
    post(f"/entries/{turn}/disputes", reason=HOSTILE)
    table.rule(post("/notes", text=HOSTILE + UNBROKEN)["number"], reason=HOSTILE)
    post("/secrets", character={"name": HOSTILE, "gear": [UNBROKEN]})
    sealed = post("/secrets", roll={"expression": "2d6", "story": HOSTILE})["number"]
    revealed = post(f"/entries/{sealed}/reveal")["number"]
    post("/engagements", id="e", title=HOSTILE)
    post("/moves", move="strike", character="x", target="u", dice={"move": [4, 4]})
    member = table.member("player", ["x"], name=HOSTILE)
    erased = member.post("/notes", text=UNBROKEN)["number"]
    member.post(f"/entries/{erased}/erasure")
    return [
        *deal_into_a_fight(post), *report_and_draft(table, member), *write_rules(post),
        "", "/diary", "/engagements/e", "/missions/briefed", "/missions/dealt",
        "/missions/played", "/missions/patrol", "/log", f"/entries/{turn}",
        f"/entries/{turn}?ruling=replay", "/honours", f"/awards/{award}", "/dice", "/past",
        "/roster", "/characters/x", "/characters/גלעד", "/vehicles/v", "/units/u", "/settings",
        "/characters/x/record", "/book", "/game-nights/5/recap", "/log?q=script",
        "/secrets", f"/entries/{revealed}", f"/entries/{erased}", f"/entries/{turn}/erasure",
        f"/members/{member.member_id}/erasure",
    ]  # fmt: skip


@pytest.fixture
def crowded(room):
    table = room.demo()
    return table, [f"/c/{table.id}{path}" for path in crowd(table)]


# Loading the pages is what takes the time, so one walk serves every check.
@pytest.mark.timeout(300)
@pytest.mark.parametrize(
    ("language", "scheme", "with_axe"),
    [("en", "light", True), ("he", "dark", True), ("ru", "light", False)],
)
def test_every_page_fits_a_phone_shows_names_as_text_and_passes_axe(
    room, crowded, language, scheme, with_axe
):
    table, paths = crowded
    page = room.enter(table, viewport=PHONE, locale=language, color_scheme=scheme)
    if with_axe:
        page.add_init_script(AXE_SCRIPT)
    for path in ("/", "/sign-in", "/club", *paths):
        assert page.goto(path).ok, path
        as_it_comes = page.evaluate(LOOK)[0]
        unfold_all(page)
        assert page.evaluate(DIALOGS_TOO_WIDE) == [], path
        too_wide, scripts, direction, text = page.evaluate(LOOK)
        assert (as_it_comes, too_wide, scripts) == (False, False, 0), path
        assert direction == ("rtl" if language == "he" else "ltr"), path
        assert (HOSTILE in text) == (path != "/sign-in"), path
        if with_axe:
            assert page.evaluate(SERIOUS_FINDINGS) == [], path

    if with_axe:  # It does find what is there to find.
        page.evaluate("document.querySelector('main').append(document.createElement('button'))")
        assert page.evaluate(SERIOUS_FINDINGS) == [["button-name", "<button></button>"]]


def test_a_roll_is_made_and_undone_by_keyboard_alone(room):
    table = room.demo()
    page, head = room.enter(table, "/characters/lucas"), table.head

    def press(name):
        for _ in range(200):
            page.keyboard.press("Tab")
            if re.search(
                name, page.evaluate("document.activeElement.closest('button, a')?.innerText ?? ''")
            ):
                return page.keyboard.press("Enter")
        pytest.fail(f"Tab never reaches {name}")

    press("Notice")
    expect(page.locator("body")).to_have_attribute("data-head", str(head + 1))
    press("^Log$")
    page.wait_for_url("**/log")
    press("Undo")
    expect(page.locator(f"#entry-{head + 1} del")).to_be_visible()


def test_every_page_with_every_kind_of_token(table):
    table.post("/characters", id="x", name="Ada")
    seats = {role: table.member(role) for role in ("viewer", "player", "gm")} | {"admin": table}
    stranger = table.another().member("gm")
    for route in PAGE_ROUTES:
        url = route.path.format(campaign=table.id, id="x", n=2, night=0)
        url += "?drafts=true" * url.endswith("/roster/preview")  # A player may only draft.

        def status(headers, method=route.method, url=url):
            return table.client.request(method, url, headers=headers, content=b"{").status_code

        assert [status(h) for h in ({}, bearer("wrong"), stranger.headers)] == [401, 401, 404], url
        for rank, (role, seat) in enumerate(seats.items()):
            allowed = rank >= list(seats).index(least_role(route))
            assert status(seat.headers) in ((200, 404, 422) if allowed else (403,)), (url, role)


def test_no_page_has_a_form_that_its_reader_could_not_send(table):
    table = table.server.table(add_demo(table.server.diary).id)
    not_for_all = re.compile("/(settings|secrets|erasure|desk|past-missions/|sequels|rulebook/)")
    paths = [path for path in crowd(table) if not not_for_all.search(path)]
    readers = {"viewer": table.member("viewer"), "player": table.member("player", ["x"])}

    def posts(seat, path):
        page = laid_open(seat, path)
        forms = re.findall(r'<form [^>]*method="post" action="([^"]+)"', page)
        return {*forms, *re.findall(r'formaction="([^"]+)"', page)} - {"/sign-out"}

    for path in paths:
        assert posts(readers["viewer"], path) == set(), path
        if "?" not in path:
            assert posts(table, f"{path}?at={table.head}") == set(), path
        for action in posts(readers["player"], path):
            answer = table.client.post(action, headers=readers["player"].headers, content=b"{")
            assert answer.status_code == 422, (path, action)


# Fills in every field, presses every button, and notes what would have been sent.
PRESS_EVERYTHING = """async () => {
  for (const form of document.querySelectorAll("form[method=post]:not(#sign-out)")) {
    form.noValidate = true;
    const typed = "input:not([type=hidden], [type=file]), textarea, select";
    for (const field of form.querySelectorAll(typed)) {
      if (field.options) field.selectedIndex = field.options.length - 1;
      else if (field.type === "checkbox" || field.type === "radio") field.checked = true;
      else field.value = "1";
    }
    for (const button of form.elements) {
      if (button.type !== "submit" || button.disabled) continue;
      form.requestSubmit(button);
      while (form.ariaBusy) await new Promise((done) => setTimeout(done));
    }
  }
  return posts;
}"""


@pytest.mark.timeout(300)
def test_every_form_sends_what_its_route_takes_and_every_command_has_a_form(room, crowded):
    table, paths = crowded
    page, reached, misfits = room.enter(table), set(), []

    def press_everything(paths):
        for path in paths:
            page.goto(path)
            unfold_all(page)
            note_posts(page)
            for method, address, body in page.evaluate(PRESS_EVERYTHING):
                route = route_at(method, unquote(address.partition("?")[0]))
                reached.add(route.path)
                try:
                    if route.body:
                        route.body.model_validate_json(body)
                except ValidationError as error:
                    # Values that clash are the filler's doing; a wrong name or type is the form's.
                    faults = [e for e in error.errors() if e["type"] != "value_error"]
                    misfits.extend((path, address, e["loc"], e["type"]) for e in faults)

    press_everything(paths)
    # What is only offered at other moments of play.
    table.post("/missions/played/rolls", character="גלעד", trait="notice")
    table.post("/missions/played/casualties", count=1, dice={"aftermath": [4]})
    table.post("/engagements/e/conclusion")
    table.post("/hits", target="bell", wounds=4, reason="A shell")
    table.post("/characters/lucas/changes", conditions=["pinned"])
    more = ("", "/characters/lucas", "/characters/bell", "/units/u", "/vehicles/car")
    press_everything(f"/c/{table.id}{path}" for path in more)
    table.post("/closing")
    press_everything([f"/c/{table.id}/settings"])

    assert misfits == []
    assert {CAMPAIGN + route.path for route in COMMANDS} - reached == set()
