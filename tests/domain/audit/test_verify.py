"""Honest exports pass however they were saved; any other is refused, and the place is named."""

import codecs
import json
from io import BytesIO
from pathlib import Path

import pytest

from domain.audit.export_format import LONGEST_LINE
from domain.audit.verify import verify
from domain.base.refusals import Invalid
from domain.housekeeping import dice_keys
from store.admin.export_files import lines_of
from tests.store.play import Game, forged, seeded_diary
from tests.table import problem as problem_in

ROLL, DEAL, AMEND, REPLAY, REVEAL, OPEN_ROLL = 4, 7, 8, 9, 10, 11
EVERY_EVENT = Path(__file__).parents[2] / "fixtures" / "format-1-every-event.jsonl"


@pytest.fixture(scope="module")
def lines(tmp_path_factory):
    with seeded_diary(f"sqlite:///{tmp_path_factory.mktemp('verify') / 'diary.sqlite'}") as diary:
        game = Game(diary)
        game.roll(salt="מלח Њ")  # In UTF-16 the last letter holds a line feed's byte.
        game.roll("bo", dice={"trait": [6, 2], "wild": [1]})
        game.deal()
        game.rule(ROLL, "amend", modifiers=[{"value": 2, "reason": "aimed"}])
        game.rule(ROLL, "replay")
        game.do(dice_keys.reveal_key)
        game.roll()
        game.rule(5, "amend", modifiers=[{"value": 1, "reason": "aimed"}])
        return game.lines()


def check(data, **options):
    return verify(lambda: lines_of(BytesIO(data)), **options)


def refusal_of(lines):
    with pytest.raises(Invalid) as refusal:
        check(b"".join(lines))
    return refusal.value.problem, refusal.value.facts.get("entry")


def test_the_report_counts_every_die_once(lines):
    forms = [json.loads(line) for line in lines[:-1]]
    report = verify(lambda: lines)
    assert (report.entries, report.hash) == (12, forms[-1]["hash"])
    assert report.checked == forms[REPLAY - 1]["drawn"] >= 6
    assert (report.unrevealed, report.abandoned, report.table) == (forms[-1]["drawn"], 0, 3)


def test_random_play_and_rulings_verify(sqlite_url):
    with seeded_diary(sqlite_url) as diary:
        game = Game(diary)
        game.play(300, seed=7)
        view = game.do(dice_keys.reveal_key)
        draws = sum(len(entry.header["draws"]) for entry in view.entries(1, view.head))
        assert verify(game.lines).checked == draws > 200


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.replace("\n", "\r\n\r\n").encode(),
        lambda text: text.rstrip().encode(),
        lambda text: text.replace("\n", "\r\n").encode("utf-16"),
        lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
        lambda text: "\n".join(
            json.dumps(dict(reversed(json.loads(line).items()))) for line in text.splitlines()
        ).encode(),
    ],
)
def test_the_way_a_file_was_saved_does_not_matter(lines, save):
    assert check(save(b"".join(lines).decode())) == verify(lambda: lines)


def test_a_changed_missing_reordered_or_cut_off_entry_is_named(lines):
    changed = lines[1].replace(b"Ada", b"Eve")
    replaced = forged(lines, lambda log: log[2].update(actor="Eve"))[1]
    assert refusal_of([lines[0], changed, *lines[2:]]) == ("broken-chain", 2)
    assert refusal_of([lines[0], replaced, *lines[2:]]) == ("broken-chain", 3)
    assert refusal_of(lines[:4] + lines[5:]) == ("broken-chain", 5)
    assert refusal_of([lines[1], lines[0], *lines[2:]]) == ("broken-chain", 1)
    assert refusal_of(lines[:6]) == ("broken-chain", 7)
    assert refusal_of(lines[:6] + lines[-1:]) == ("broken-chain", 7)
    assert refusal_of([*lines[:6], lines[6][:50]]) == ("bad-export", 7)
    assert refusal_of(lines + lines) == ("broken-chain", 13)


@pytest.mark.parametrize(
    "data", [b"", b"\n", b"[]", b"{}", b"\xff\xfe\0", b"\x89PNG", b"[" * 10**5, b'{"campaign":1}']
)
def test_what_is_no_export_is_refused(data):
    assert refusal_of([data])[0] == "bad-export"


def test_a_line_is_bounded_in_length_and_depth(lines):
    with pytest.raises(Invalid, match="MB long"):
        check(b" " * (LONGEST_LINE + 1) + b"".join(lines))
    deep = lines[0].replace(b'"Siwa"', b"[" * 500 + b"]" * 500)
    assert refusal_of([deep, *lines[1:]]) == ("bad-export", 1)


def test_a_kept_hash_catches_a_log_rewritten_whole(lines):
    kept = json.loads(lines[4])["hash"]
    assert verify(lambda: lines, [kept, kept[:16].upper()]).entries == 12
    rewritten = forged(lines, lambda log: log[2].update(actor="Eve"))
    assert verify(lambda: rewritten).entries == 12
    with pytest.raises(Invalid, match=kept):
        verify(lambda: rewritten, [kept])
    with pytest.raises(Invalid, match="first 16"):
        verify(lambda: lines, [""])


def data(form, name):
    return next(event["data"] for event in form["events"] if event["type"] == f"{name}.v1")


def turn_die(form):
    faces = data(form, "TraitRolled")["pools"][0]["faces"]
    faces[0] = faces[0] % 6 + 1


def turn_die_and_draw(form):
    turn_die(form)
    form["draws"][0]["face"] = form["draws"][0]["face"] % 6 + 1


def hide_a_draw(form):
    form["draws"].append(form["draws"][-1] | {"index": form["drawn"]})
    form["drawn"] += 1


def revise(**fields):
    return lambda form: data(form, "Ruled")["revisions"][0].update(fields)


@pytest.mark.parametrize(
    ("number", "change", "problem"),
    [
        (ROLL, turn_die, "broken-chain"),
        (ROLL, turn_die_and_draw, "broken-chain"),
        (OPEN_ROLL, turn_die, "broken-chain"),
        (OPEN_ROLL, lambda form: form["draws"].pop(0), "broken-chain"),
        (AMEND, turn_die, "broken-chain"),
        (AMEND, revise(throw=AMEND), "broken-chain"),
        (REPLAY, turn_die, "broken-chain"),
        (REPLAY, revise(throw=0), "broken-chain"),
        (DEAL, lambda form: form["events"][0]["data"]["cards"].reverse(), "broken-chain"),
        (REVEAL, lambda form: data(form, "KeyRevealed").update(key="0" * 64), "broken-chain"),
        (REVEAL, lambda form: data(form, "KeyCommitted").update(number=1), "broken-chain"),
        (REVEAL, lambda form: data(form, "KeyRevealed").update(key="no"), "bad-export"),
        (DEAL, lambda form: form["events"][0]["data"].update(cards=["ZZ"]), "bad-export"),
        (ROLL, lambda form: form["draws"][0].update(sides=0), "bad-export"),
        (ROLL, lambda form: form.update(time="1916-03-06T19:00:00+02:00"), "bad-export"),
        (ROLL, lambda form: form.update(time="dusk"), "bad-export"),
        (ROLL, lambda form: form.update(actor=None), "bad-export"),
        (ROLL, lambda form: form.update(events=[], count=0), "bad-export"),
        (ROLL, lambda form: form["follows"][0].update(entry=99), "bad-export"),
        (ROLL, lambda form: data(form, "TraitRolled").update(total=1e30), "bad-export"),
        (AMEND, revise(source=5), "bad-export"),
        (AMEND, lambda form: data(form, "Ruled").update(entry=AMEND), "bad-export"),
        (AMEND, lambda form: data(form, "EntryRewritten").update(events=0), "bad-export"),
        (ROLL, lambda form: form.update(format=3), "newer-format"),
        (ROLL, lambda form: form["events"][0].update(type="TraitRolled.v2"), "newer-format"),
    ],
)
def test_a_forgery_with_a_sound_chain_is_still_caught(lines, number, change, problem):
    assert refusal_of(forged(lines, lambda log: change(log[number]))) == (problem, number)


def test_a_draw_that_no_event_shows_is_caught(lines):
    def change(log):
        hide_a_draw(log[OPEN_ROLL])
        log[OPEN_ROLL + 1]["drawn"] += 1

    assert refusal_of(forged(lines, change)) == ("broken-chain", OPEN_ROLL)


@pytest.mark.parametrize(
    ("name", "unknown"),
    [
        ("MoveMade", {"move": "parley"}),
        ("MoveMade", {"factors": ["moonlight"]}),
        ("ChoiceMade", {"move": "parley"}),
        ("ChoiceMade", {"choices": ["truce"]}),
        ("RulingWeighed", {"falls": [{"entry": 2, "code": "no_flag"}]}),
        ("RulingWeighed", {"affected": [{"entry": 2, "code": "no_flag"}]}),
    ],
)
def test_a_name_that_this_server_lacks_is_refused_as_newer(table, name, unknown):
    honest = EVERY_EVENT.read_bytes().splitlines()
    number = next(n for n, line in enumerate(honest, 1) if f'"{name}.v1"'.encode() in line)
    lines = forged(honest, lambda log: data(log[number], name).update(unknown))
    assert refusal_of(lines) == ("newer-format", number)

    sent = table.client.post("/api/v1/imports", content=b"".join(lines), headers=table.headers)
    assert problem_in(sent, 422)["type"].endswith("newer-format")
    assert table.server.diary.campaigns() == [table.id]


@pytest.mark.parametrize(
    ("name", "change"),
    [
        ("MoveMade", lambda move: move.update(outcome="kill")),
        ("MoveMade", lambda move: move["own"]["outcome"].update(text="He explodes.")),
        ("MoveMade", lambda move: move["own"].update(defined=2)),
        ("ChoiceMade", lambda choice: choice["own"][0].update(effects=[])),
        ("ChoiceMade", lambda choice: choice["choices"].append("flee")),
        ("RulesDefined", lambda rules: rules["definitions"].update(mission_cards=[{"id": "z"}])),
        ("RulesDefined", lambda rules: rules["definitions"]["tracks"][1].update(id="wounds")),
        ("TableRolled", lambda rolled: rolled.update(row=1)),
        ("TableRolled", lambda rolled: rolled.update(row_text="All is well.")),
        ("OwnTrackChanged", lambda changed: changed["scale"].update(highest=99)),
        ("RulesDefined", lambda rules: rules["definitions"]["moves"][0].update(outcomes=[])),
        ("RulesDefined", lambda rules: rules["definitions"]["tables"][0].update(dice="d")),
    ],
)
def test_a_use_that_its_definition_would_not_have_given_is_refused(name, change):
    honest = EVERY_EVENT.with_name("format-2-rulebook.jsonl").read_bytes().splitlines()
    number = next(n for n, line in enumerate(honest, 1) if f'"{name}.v1"'.encode() in line)
    assert refusal_of(forged(honest, lambda log: change(data(log[number], name))))[1] == number
