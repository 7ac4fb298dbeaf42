"""The browser's audit of an export agrees with `verify`."""

import hashlib
import hmac
import json
import random
from pathlib import Path

from domain.audit.verify import verify
from domain.base.refusals import Invalid
from domain.engine.entries import canonical
from domain.engine.events import Event
from domain.housekeeping import dice_keys
from domain.registry import EVENT_TYPES
from domain.rolls import expressions
from tests.api.web.checking import AUDIT, Phone, plain, short_game
from tests.domain.audit.test_verify import data, hide_a_draw, revise, turn_die, turn_die_and_draw
from tests.store.play import forged, in_format_1, long_export

FIXTURES = Path(__file__).parents[2] / "fixtures"


def by_verify(lines):
    try:
        report = verify(lambda: lines)._asdict()
    except Invalid as refusal:
        return refusal.facts["entry"]
    blanked = {int(number) for each in report["erasures"].values() for number in each.remains}
    report |= {"blanked": sorted(blanked), "erasedSecrets": report.pop("erased_secrets")}
    return {k: v for k, v in report.items() if k not in ("campaign", "erasures", "unproved")}


def by_browser(answer):
    if "fault" in answer:
        return answer["fault"]["entry"]
    return {name: value for name, value in answer["report"].items() if name != "each"}


def test_it_agrees_with_verify_on_sound_exports(room):
    game = short_game(room)
    game.do(expressions.roll, expression="20d997", salt="🎲" * 20)
    game.do(dice_keys.reveal_key)
    game.roll()
    game.do(dice_keys.abandon_key)
    game.play(150, seed=7)
    game.roll()
    played, phone = game.lines(), Phone(room, room.server.table(game.id))
    assert {name for name, n in by_verify(played).items() if not n} == {
        "sealed",
        "revealed",
        "blanked",
        "erasedSecrets",
    }
    assert by_browser(phone.page.evaluate(AUDIT)) == by_verify(played)

    exports = {file.name: file.read_bytes().splitlines(True) for file in FIXTURES.glob("*.jsonl")}
    exports["saved another way"] = [
        json.dumps(dict(reversed(json.loads(line).items()))).encode() + b"\r\n\r\n"
        for line in played
    ]
    exports["with no last line feed"] = [*played[:-1], played[-1].strip()]
    exports["in many chunks"] = long_export(300, "🎲ж" * 1000)
    for name, lines in exports.items():
        found = by_browser(phone.audit(lines))  # It keeps a hash of play for format 1 too.
        assert found == by_verify(lines) | {"play": by_verify(lines)["play"] or found["play"]}, name

    # An event of a later release, with all that JavaScript would sort or write in its own way.
    odd = {"10": 1.0, "9": 2**63, "🎲": 1e-7, "\uff5e": "\0\x1f\x7f\b", "__proto__": {}, "hash": ""}
    unknown = [{"type": "FlareFired.v1", "data": odd}]
    lines = forged(in_format_1(played), lambda log: log[2].update(events=unknown, count=1))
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
        (4, lambda form: form.update(format=3), "newer"),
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
        looked_in = name == "RoundDealt" or {"pools", "cards"} & kind.model_fields.keys()
        assert bool(looked_in) == (kind.faces is not Event.faces), name
