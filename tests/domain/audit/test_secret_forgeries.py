"""An export whose secrets were tampered with is refused, and the entry is named."""

import json
from hashlib import sha256

import pytest

from domain.audit.verify import verify
from domain.engine.entries import canonical
from domain.housekeeping.dice_keys import reveal_key
from domain.housekeeping.secrets import reveal_secret, seal_secret
from domain.model.access import ADMIN
from store.admin.import_export import export
from tests.domain.audit.test_verify import data, refusal_of
from tests.store.play import Game, forged, seeded_diary

NOTE, ROLL, SHEET, LATE_ROLL = 4, 5, 6, 7
NOTE_SHOWN, ROLL_SHOWN, SHEET_SHOWN, LATE_ROLL_SHOWN = 10, 11, 12, 14


def secret_game(diary):
    """One roll is revealed before its key and one after. Another stays sealed."""
    game = Game(diary)
    game.do(seal_secret, note={"text": 'מלח 🎲 \u2028 "ё"\\\n' + "Sand. " * 1600})
    game.do(seal_secret, roll={"expression": "4d20", "salt": "🎲"})
    game.do(seal_secret, character={"name": "Cy", "gear": ["Rope"], "traits": {"vigor": "d8"}})
    game.do(seal_secret, roll={"expression": "3d20", "story": "Late."})
    game.do(seal_secret, roll={"character": "ada", "trait": "shooting", "dice": {"wild": [2]}})
    game.do(seal_secret, roll={"expression": "2d6"})
    for number in (NOTE, ROLL, SHEET):
        game.do(reveal_secret, number)
    game.do(reveal_key)
    game.do(reveal_secret, LATE_ROLL)
    game.do(reveal_secret, 8)
    game.do(reveal_secret, game.do(seal_secret, roll={"expression": "5d6"}).head)
    return game


def rewritten(number, change, *, reseal):
    """Another content, with the reveal's events to match. To `reseal` is to rewrite the past."""

    def forge(log):
        proof = data(log[number], "SecretRevealed")
        content = json.loads(proof["content"])
        change(content)
        proof["content"] = canonical(content).decode()
        log[number]["events"][:-1] = content["events"]
        if reseal:
            seal = sha256(bytes.fromhex(proof["nonce"]) + proof["content"].encode()).hexdigest()
            data(log[proof["of"]], "SecretSealed")["seal"] = seal

    return forge


def turn_die(held):
    faces = held["events"][0]["data"]["pools"][0]["faces"]
    faces[0] = faces[0] % 20 + 1


def turn_die_and_draw(content):
    turn_die(content)
    content["draws"][0]["face"] = content["draws"][0]["face"] % 20 + 1


def forgeries(lines):
    """Each with the entry at fault, and the browser's code for it."""

    def edit(number, event, **fields):
        return lambda log: data(log[number], event).update(fields)

    def other_text(content):
        content["events"][0]["data"]["text"] = "Rain."

    def draws(**fields):
        return lambda content: content["draws"][0].update(fields)

    def revealed_twice(log):
        log[ROLL_SHOWN].update({k: log[NOTE_SHOWN][k] for k in ("events", "count", "follows")})

    for number, change, code in [
        (NOTE_SHOWN, edit(NOTE_SHOWN, "NoteWritten", text="Rain."), "secret"),
        (NOTE_SHOWN, rewritten(NOTE_SHOWN, other_text, reseal=False), "secret"),
        (NOTE_SHOWN, edit(NOTE_SHOWN, "SecretRevealed", nonce="0" * 64), "secret"),
        (NOTE_SHOWN, edit(NOTE_SHOWN, "SecretRevealed", nonce="no"), "malformed"),
        (NOTE_SHOWN, edit(NOTE_SHOWN, "SecretRevealed", of=2), "malformed"),
        (NOTE_SHOWN, edit(NOTE, "SecretSealed", seal="0" * 64), "secret"),
        (NOTE_SHOWN, lambda log: log[NOTE_SHOWN].update(kind="note"), "malformed"),
        (NOTE, edit(NOTE, "SecretSealed", seal="wax"), "malformed"),
        (ROLL_SHOWN, revealed_twice, "malformed"),
        (ROLL_SHOWN, lambda log: turn_die(log[ROLL_SHOWN]), "secret"),
        (ROLL_SHOWN, edit(ROLL_SHOWN, "DiceRolled", total=80), "secret"),
        (ROLL_SHOWN, rewritten(ROLL_SHOWN, turn_die_and_draw, reseal=False), "secret"),
        (ROLL_SHOWN, rewritten(ROLL_SHOWN, turn_die, reseal=True), "dice"),
        (ROLL_SHOWN, rewritten(ROLL_SHOWN, turn_die_and_draw, reseal=True), "face"),
        (ROLL_SHOWN, rewritten(ROLL_SHOWN, draws(index=9), reseal=True), "malformed"),
        (ROLL_SHOWN, rewritten(ROLL_SHOWN, draws(key=2), reseal=True), "malformed"),
        (LATE_ROLL_SHOWN, rewritten(LATE_ROLL_SHOWN, turn_die_and_draw, reseal=True), "face"),
        (SHEET_SHOWN, edit(SHEET_SHOWN, "CharacterEnlisted", traits={"vigor": "d12"}), "secret"),
        (SHEET_SHOWN, edit(SHEET_SHOWN, "GearChanged", target="ada"), "secret"),
    ]:
        yield forged(lines, change), number, code


@pytest.fixture(scope="module")
def exports(tmp_path_factory):
    with seeded_diary(f"sqlite:///{tmp_path_factory.mktemp('secrets') / 'diary'}") as diary:
        game = secret_game(diary)
        return game.lines(), list(export(game.view, diary.secrets(game.id, ADMIN)))


def test_a_secret_roll_is_checked_whether_it_or_its_key_is_revealed_first(exports):
    report = verify(exports[0].copy)
    shooting = json.loads(exports[0][14])["events"][0]["data"]["pools"][0]["faces"]
    assert (report.checked, report.unrevealed, report.table) == (4 + 3 + len(shooting), 5, 1)
    assert (report.revealed, report.sealed) == (6, 1)


def test_a_forged_reveal_is_named(exports):
    for place, (tampered, number, _) in enumerate(forgeries(exports[0])):
        assert refusal_of(tampered)[1] == number, place


def test_content_that_comes_with_an_export_is_held_against_its_seal(exports):
    lines = exports[1]
    before, held, after = lines[: NOTE - 1], lines[NOTE - 1], lines[NOTE:]
    for instead, refusal in [
        ([held.replace(b"Sand", b"Rain")], ("broken-chain", NOTE)),
        ([held.replace(b'"secret":4', b'"secret":5')], ("bad-export", NOTE)),
        ([held.replace(b'"nonce":"', b'"nonce":"z')], ("bad-export", NOTE)),
        ([held, held], ("bad-export", NOTE)),
        ([], ("broken-chain", 18)),
    ]:
        assert refusal_of([*before, *instead, *after]) == refusal
    astray = held.replace(b'"secret":4', b'"secret":3')
    assert refusal_of([*before[:-1], astray, before[-1], *after]) == ("bad-export", 3)


@pytest.mark.parametrize(
    "change",
    [
        lambda content: content.update(kind="unit"),
        lambda content: content.update(events=[]),
        lambda content: content.update(body={"txet": "Sand."}),
        lambda content: content.pop("forced"),
        lambda content: content["events"].append(content["events"][0]),
        lambda content: content["events"][0]["data"].update(text="\0"),
    ],
)
def test_content_that_no_command_could_have_sealed_is_refused(exports, change):
    def forge(log):
        rewritten(NOTE_SHOWN, change, reseal=True)(log)
        log[NOTE_SHOWN]["count"] = len(log[NOTE_SHOWN]["events"])

    assert refusal_of(forged(exports[0], forge)) == ("bad-export", NOTE_SHOWN)
