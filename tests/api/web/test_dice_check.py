"""The browser's check agrees with `verify`, tells what it proved, and remembers what it saw."""

import hashlib
import hmac
import json
import random
import re
from pathlib import Path

from axe_playwright_python.base import AXE_SCRIPT
from playwright.sync_api import expect

from domain.audit.verify import verify
from domain.base.refusals import Invalid
from domain.engine.entries import canonical
from domain.engine.events import Event
from domain.housekeeping import dice_keys
from domain.registry import EVENT_TYPES
from domain.rolls import expressions
from tests.api.web.conftest import OWN_PAGE, PHONE
from tests.api.web.test_every_page import LOOK, SERIOUS_FINDINGS
from tests.domain.audit.test_verify import data, hide_a_draw, revise, turn_die, turn_die_and_draw
from tests.store.play import Game, forged, long_export

FIXTURES = Path(__file__).parents[2] / "fixtures"
HOME_NETWORK = "http://wardiary.test"
AWKWARD = 'מלח 🎲 \uff5e ","hash":"\\ \u2028 ё'
SIGN_IN = """([token, headers]) => fetch("/sign-in", {
  method: "POST", body: JSON.stringify({ token }),
  headers: { ...headers, "Content-Type": "application/json" },
}).then(({ ok }) => ok)"""
# The page's own worker, kept for one export after another.
AUDIT = """() => new Promise((resolve, reject) => {
  const addresses = JSON.parse(document.getElementById("check").dataset.addresses);
  const worker = (window.auditor ??= new Worker(addresses.worker));
  worker.onerror = reject;
  worker.onmessage = ({ data }) => data.progress || resolve(data);
  worker.postMessage({ address: addresses.export, wanted: [] });
})"""


class Phone:
    """On plain HTTP at a name other than localhost, where a browser has no `crypto.subtle`."""

    def __init__(self, room, seat, path="/dice", script="", **context):
        # As its own proxy, the test's server answers for a name that is never looked up.
        self.page = page = room.visit(PHONE, proxy={"server": room.origin}, **context)
        self.seat = seat
        page.add_init_script(script)
        page.goto(f"{HOME_NETWORK}/static/icon.svg")
        assert page.evaluate(SIGN_IN, [seat.token, OWN_PAGE])
        self.open(path)
        assert page.evaluate("[isSecureContext, typeof crypto.subtle]") == [False, "undefined"]
        self.result, self.alarm = page.locator("#check-result"), page.locator("#check-alarm")
        self._answer = None

    def open(self, path):
        self.page.goto(f"{HOME_NETWORK}/c/{self.seat.id}{path}")

    def answer(self, answer):
        """Stand in for the server when the export is asked for."""
        if self._answer is None:
            self.page.context.route("**/export", self._on_export)
        self._answer = answer

    def _on_export(self, route):
        self._answer(route)

    def serve(self, lines):
        self.answer(lambda r: r.fulfill(body=b"".join(lines), content_type="application/x-ndjson"))

    def audit(self, lines):
        self.serve(lines)
        return self.page.evaluate(AUDIT)

    def check(self):
        self.page.locator("#check-start").click()
        return self.finished()

    def finished(self):
        self.page.locator("#check-start[aria-disabled=false]").wait_for()
        return plain(self.result.inner_text())


def plain(text):
    return re.sub("[\u2068\u2069]", "", text)


def export_of(seat):
    return seat.request("GET", "/export").content.splitlines(keepends=True)


def by_verify(lines):
    try:
        report = verify(lambda: lines)._asdict()
    except Invalid as refusal:
        return refusal.facts["entry"]
    del report["campaign"]
    return report


def by_browser(answer):
    if "fault" in answer:
        return answer["fault"]["entry"]
    return {name: value for name, value in answer["report"].items() if name != "each"}


def short_game(room):
    game = Game(room.server.diary)
    game.roll(salt=AWKWARD)  # 4
    game.roll("bo", dice={"trait": [6, 2], "wild": [1]})
    game.deal()  # 6 and 7
    game.rule(4, "amend", modifiers=[{"value": 2, "reason": "aimed"}])
    game.rule(4, "replay")
    game.do(dice_keys.reveal_key)  # 10
    game.roll()
    game.rule(5, "amend", dice={"trait": [6, 3]})
    return game


def test_it_agrees_with_verify_on_sound_exports(room):
    game = short_game(room)
    game.do(expressions.roll, expression="20d997", salt="🎲" * 20)
    game.do(dice_keys.reveal_key)
    game.roll()
    game.do(dice_keys.abandon_key)
    game.play(150, seed=7)
    game.roll()
    played, phone = game.lines(), Phone(room, room.server.table(game.id))
    assert all(by_verify(played).values())
    assert by_browser(phone.page.evaluate(AUDIT)) == by_verify(played)

    exports = {file.name: file.read_bytes().splitlines(True) for file in FIXTURES.glob("*.jsonl")}
    exports["saved another way"] = [
        json.dumps(dict(reversed(json.loads(line).items()))).encode() + b"\r\n\r\n"
        for line in played
    ]
    exports["with no last line feed"] = [*played[:-1], played[-1].strip()]
    exports["in many chunks"] = long_export(300, "🎲ж" * 1000)
    for name, lines in exports.items():
        assert by_browser(phone.audit(lines)) == {**by_verify(lines)}, name

    # An event of a later release, with all that JavaScript would sort or write in its own way.
    odd = {"10": 1.0, "9": 2**63, "🎲": 1e-7, "\uff5e": "\0\x1f\x7f\b", "__proto__": {}, "hash": ""}
    unknown = [{"type": "FlareFired.v1", "data": odd}]
    lines = forged(played, lambda log: log[2].update(events=unknown, count=1))
    assert phone.audit(lines)["report"]["hash"] == json.loads(lines[-1])["hash"]


def forgeries(lines):
    """Each has every hash made right again."""

    def shift_draws(form):
        form["draws"][0]["index"] += 1

    def pass_off_as_real(form):
        data(form, "TraitRolled")["pools"][0]["table"] = True

    for number, change, code in [
        (4, turn_die, "dice"),
        (4, turn_die_and_draw, "face"),
        (4, lambda form: [draw.update(salt="🎲") for draw in form["draws"]], "face"),
        (4, shift_draws, "skipped"),
        (4, pass_off_as_real, "dice"),
        (4, lambda form: form["draws"][0].update(pool="wild"), "dice"),
        (4, lambda form: form["draws"][0].update(sides=0), "malformed"),
        (4, lambda form: form["draws"][0].update(face="1"), "malformed"),
        (4, lambda form: data(form, "TraitRolled").update(pools=7), "malformed"),
        (4, lambda form: form.update(time="dusk"), "malformed"),
        (4, lambda form: form.update(events=[], count=0), "malformed"),
        (4, lambda form: form.update(extra=1), "malformed"),
        (4, lambda form: form.update(format=2), "newer"),
        (4, lambda form: form.update(key=2), "skipped"),
        (5, lambda form: data(form, "TraitRolled")["pools"][0].pop("table"), "dice"),
        (7, lambda form: data(form, "CardsDealt")["cards"].reverse(), "dice"),
        (7, lambda form: data(form, "CardsDealt").update(cards=["ZZ"]), "malformed"),
        (8, turn_die, "dice"),
        (8, revise(throw=8), "dice"),
        (9, turn_die, "dice"),
        (9, turn_die_and_draw, "face"),
        (9, revise(throw=0), "dice"),
        (10, lambda form: data(form, "KeyRevealed").update(key="0" * 64), "key"),
        (10, lambda form: data(form, "KeyRevealed").update(key="no"), "malformed"),
        (10, lambda form: data(form, "KeyCommitted").update(number=1), "skipped"),
        (10, lambda form: form.update(events=form["events"][1:], count=1), "skipped"),
        (11, turn_die, "dice"),
        (11, lambda form: form["draws"].pop(0), "skipped"),
    ]:
        yield forged(lines, lambda log, n=number, change=change: change(log[n])), number, code
    hidden = forged(
        lines, lambda log: (hide_a_draw(log[11]), log[12].update(drawn=log[11]["drawn"]))
    )
    yield hidden, 11, "dice"
    yield forged(lines, lambda log: (turn_die_and_draw(log[4]), turn_die(log[8]))), 4, "face"
    yield forged(lines, lambda log: (turn_die(log[4]), shift_draws(log[11]))), 11, "skipped"


def breaks(lines):
    replaced = forged(lines, lambda log: log[2].update(actor="Eve"))[1]
    elsewhere = canonical(json.loads(lines[-1]) | {"campaign": "another"})
    return [
        ([lines[0], lines[1].replace(b"Ada", b"Eve"), *lines[2:]], 2, "changed"),
        ([lines[0], lines[1].replace(b"Ada", b"\xffda"), *lines[2:]], 2, "malformed"),
        ([lines[0], replaced, *lines[2:]], 3, "replaced"),
        (lines[:4] + lines[5:], 5, "order"),
        (lines[1:], 1, "order"),
        (lines[:6], 7, "cut"),
        ([*lines[:6], lines[6][:50]], 7, "cut"),
        (lines[:6] + lines[-1:], 7, "closing"),
        (lines[-1:], 1, "closing"),
        ([*lines[:-1], elsewhere], 13, "closing"),
        (lines + lines, 13, "closing"),
        ([b"[]\n"], 1, "malformed"),
    ]


def nudged(lines, luck):
    """One number of one draw or pool changed at random, and the chain made whole again."""

    def change(log):
        form = luck.choice([form for form in log.values() if form["draws"]])
        pools = [pool for event in form["events"] for pool in event["data"].get("pools", ())]
        spots = [(draw, name) for draw in form["draws"] for name in ("face", "sides", "index")]
        spots += [(pool["faces"], 0) for pool in pools] * 3
        holder, name = luck.choice(spots)
        holder[name] += 1 if holder[name] < 2 else -1

    return forged(lines, change)


def test_it_names_the_same_entry_as_verify_in_tampered_exports(room):
    game = short_game(room)
    lines, phone = game.lines(), Phone(room, room.server.table(game.id))
    words = json.loads(phone.page.locator("#check").get_attribute("data-words"))
    for place, (tampered, number, code) in enumerate([*breaks(lines), *forgeries(lines)]):
        fault = phone.audit(tampered)["fault"]
        assert (fault["entry"], fault["code"]) == (number, code), place
        assert by_verify(tampered) == number, place
        assert "#{entry}" in plain(words[code])

    game.play(60, seed=3)
    lines, luck = game.lines(), random.Random(1)
    for place in range(25):
        tampered = nudged(lines, luck)
        assert by_browser(phone.audit(tampered)) == by_verify(tampered), place

    phone.serve(forged(lines, lambda log: turn_die_and_draw(log[4])))
    face = json.loads(lines[3])["draws"][0]["face"]
    told = phone.check()
    assert f"Entry #4 records a draw of {face % 6 + 1}, but its key gives {face}." in told
    assert "Proved" not in told
    assert phone.result.get_by_role("link").get_attribute("href") == f"/c/{game.id}/entries/4"
    assert phone.page.evaluate("localStorage.length") == 0

    # Every length around the ends of a block, where padding goes wrong.
    phone.page.add_script_tag(url="/static/sha256.js")
    texts = ["x" * length for length in range(130)]
    both = "texts => texts.map(utf8).map((bytes) => [sha256(bytes), hmac(bytes, bytes)].map(hex))"
    assert phone.page.evaluate(both, texts) == [
        [hashlib.sha256(text).hexdigest(), hmac.digest(text, text, "sha256").hex()]
        for text in map(str.encode, texts)
    ]


def test_events_keep_their_dice_where_the_browser_looks_for_them():
    for name, kind in EVENT_TYPES.items():
        looked_in = {"pools", "cards"} & kind.model_fields.keys()
        assert bool(looked_in) == (kind.faces is not Event.faces), name


def medal_for_a_deed(table):
    """Real cards, and dice that the server draws. Gives the award's page, the deal and the roll."""
    table.post("/characters", id="ada", name="Ada", traits={"fighting": "d12"})
    table.post("/missions", id="raid", title="Raid", heroes=["ada"], commander="ada")
    deal = table.post("/missions/raid/deal", cards=["2C"])["number"]
    table.post("/missions/raid/assignment", cards={"ada": "2C"})
    bonus = [{"value": 20, "reason": "surprise"}]
    roll = table.post("/missions/raid/rolls", character="ada", trait="fighting", modifiers=bonus)
    award = table.post("/awards", character="ada", medal="VC", mission="raid")
    return f"/awards/{award['number']}", deal, roll


def test_a_medal_says_what_is_proved_of_its_own_dice_while_play_goes_on(room):
    table = room.server.found()
    table.post("/rolls", expression="9d6")
    path, deal, roll = medal_for_a_deed(table)
    drawn, before_reveal = len(roll["draws"]), table.head
    phone = Phone(room, table.member("player", ["ada"]), path)
    page, own = phone.page, phone.result.locator("ul").first

    told = phone.check()
    cards, dice = plain(own.inner_text()).splitlines()
    assert cards.startswith(f"#{deal}: 1 real die or card was typed in from the table")
    assert dice.startswith(f"#{roll['number']}: {drawn} dice and cards cannot be checked yet")
    assert f"{drawn + 9} dice and cards cannot be checked yet" in told
    expect(page.locator("#check-stale")).to_be_hidden()

    table.post("/dice/reveal")
    expect(page.locator("#check-stale")).to_be_visible()
    assert phone.finished() == told

    held = []
    phone.answer(held.append)
    page.locator("#check-start").click()
    table.post("/notes", text="Meanwhile.")
    expect(page.locator("body")).to_have_attribute("data-head", str(table.head))
    expect(page.get_by_role("progressbar")).to_be_visible()
    page.keyboard.press("Enter")  # The button still has the focus, and starts no second check.
    while not held:
        page.wait_for_timeout(10)
    held.pop().continue_()
    assert f"Nothing up to entry #{before_reveal} has changed" in phone.finished()
    expect(page.locator("#check-start")).to_be_focused()
    assert held == []

    phone.answer(lambda route: route.continue_())
    phone.open(f"{path}?at={before_reveal}")
    assert f"The log's {table.head} entries" in phone.check()
    assert f"#{roll['number']}: {drawn} dice and cards were worked out" in plain(own.inner_text())
    expect(phone.alarm).to_be_empty()

    by_word = table.post("/awards", character="ada", medal="MM", citation="Steady.")
    phone.open(f"/awards/{by_word['number']}")
    assert "No dice or cards stand behind it" in phone.check()


def test_a_changed_past_is_warned_of_until_it_is_accepted(room):
    game = short_game(room)
    backup = game.lines()
    game.note()
    lines, phone = game.lines(), Phone(room, room.server.table(game.id))
    assert "This browser remembers it" in phone.check()

    # The past at entry 3 is the same in all of these logs.
    phone.open("/dice?at=3")
    phone.serve(backup)
    for _ in range(2):
        assert "nothing wrong" not in phone.check()
        assert re.search(r"up to entry #13 .* ending at #12\.", plain(phone.alarm.inner_text()))
    phone.page.reload()
    expect(phone.alarm).to_contain_text("The past has changed")
    phone.serve(lines)
    assert "see the warning above" in phone.check()

    phone.page.get_by_role("button", name="Accept the changed log").click()
    expect(phone.alarm).to_be_empty()
    assert "Nothing up to entry #13 has changed" in phone.check()

    phone.serve(forged(lines, lambda log: log[5].update(actor="Eve")))
    phone.check()
    expect(phone.alarm).to_contain_text("is not the one that this browser checked")
    phone.page.get_by_role("button", name="Accept the changed log").click()
    assert "nothing wrong" in phone.check()

    phone.open("/dice")
    assert "is not the one that this page shows" in phone.check()


def test_a_lost_connection_or_storage_is_told_and_accuses_nobody(room):
    blocked = "Object.defineProperty(window, 'localStorage', { get() { throw new Error(); } })"
    table = room.server.found()
    phone = Phone(room, table, script=blocked)
    for answer, said in [
        (lambda route: route.abort(), "did not arrive whole"),
        (lambda route: route.fulfill(status=503), "did not arrive whole"),
        (lambda route: route.fulfill(body="Wi-Fi", content_type="text/html"), "did not arrive"),
        (lambda route: route.fulfill(status=401), "Sign in with a player's link"),
    ]:
        phone.answer(answer)
        told = phone.check()
        assert said in told
        assert "fails" not in told
    phone.answer(lambda route: route.continue_())
    told = phone.check()
    assert "The log's 1 entry matches its hash." in told
    assert "cannot store it" in told
    assert table.get("/entries/1")["hash"][:16] in told


def test_a_viewer_is_told_what_the_check_needs(table):
    path, _, _ = medal_for_a_deed(table)
    viewer = table.member("viewer")
    for each in ("/dice", path):
        page = table.client.get(f"/c/{table.id}{each}", headers=viewer.headers).text
        assert "which a viewer may not download" in page
        assert "check-start" not in page
        assert "download=" not in page


def test_it_counts_in_russian_and_hebrew_fits_a_phone_and_passes_axe(room):
    table = room.server.found()
    table.post("/rolls", expression="21d6")
    table.post("/dice/reveal")
    table.post("/rolls", expression="11d6")
    Game(room.server.diary, table.id).do(dice_keys.abandon_key)
    table.post("/rolls", expression="22d6")
    table.post("/rolls", expression="2d6", dice={"expression": [1, 2]})
    phone = Phone(room, table, "/dice?lang=ru")
    told = phone.check()
    for said in ("7 записей", "21 результат ", "11 результатов", "22 результата", "2 результата"):
        assert said in told
    phone.open("/dice?lang=he")
    told = phone.check()
    for said in ("21 תוצאות", "שתי תוצאות"):
        assert said in told
    too_wide, _, direction, _ = phone.page.evaluate(LOOK)
    assert (too_wide, direction) == (False, "rtl")
    phone.page.evaluate(AXE_SCRIPT)
    assert phone.page.evaluate(SERIOUS_FINDINGS) == []
