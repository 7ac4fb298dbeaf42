"""`verify` accepts an erased log, says what went, and catches whatever else was changed."""

import json

import pytest

from domain.audit.verify import verify
from domain.base.refusals import Conflict, Invalid
from domain.engine.entries import canonical, digest
from domain.engine.erasable import BLANK
from domain.engine.erasures import remains_of
from store.admin.import_export import export
from tests.store.play import forged, in_format_1, stored_events
from tests.table import problem

ROLL, NOTE, REVEAL, ERASURE = 3, 4, 6, 9


def erased_game(table, *, old=False):
    """The lines before the erasures, and after. If `old`, those before are of format 1."""
    dana = table.member("gm", name="Dana")
    table.post("/characters", name="Ada")
    dana.post("/rolls", character="ada", trait="vigor", story="Jane's flat")  # 3
    table.post("/notes", text="Sand")
    table.post("/secrets", roll={"expression": "3d6 # Jane"})
    table.post("/entries/5/reveal")  # 6
    table.post("/secrets", note={"text": "Jane"})
    before = table.request("GET", "/export").content.splitlines(keepends=True)
    if old:
        before = in_format_1(before)
        table.post("/closing")
        table.request("DELETE", "", params={"name": "Siwa"})
        table.client.post("/api/v1/imports", content=b"".join(before), headers=table.headers)
    else:
        table.post("/dice/reveal")
    for path in ("/entries/3", "/entries/5", "/entries/7", f"/members/{dana.member_id}"):
        table.post(f"{path}/erasure")
    return before, table.request("GET", "/export").content.splitlines(keepends=True)


def edited(lines, change):
    forms = list(map(json.loads, lines))
    change({form.get("number"): form for form in forms})
    return [canonical(form) + b"\n" for form in forms]


def vouched_for(lines, change):
    """The forger changes erased entries, has the erasures vouch for them, and hashes the rest."""

    def forge(log):
        change(log)
        previous = log[ERASURE]["previous"]
        for number, form in list(log.items())[:-1]:
            if number >= ERASURE:
                remains = form["events"][0]["data"].get("remains", {})
                remains |= {
                    n: remains_of(log[int(n)], stored_events(log[int(n)]))
                    for n in remains
                    if (n, number) != (str(ROLL), ERASURE)
                }
                form["previous"] = previous
                form["hash"] = previous = digest(form)
        log[None]["hash"] = previous

    return edited(lines, forge)


def lead(form):
    return form["events"][0]["data"]


def tamperings(before, lines):
    """Each with the entry that is to be named, and the browser's code."""
    for number, change, code in [
        (ROLL, lambda form: lead(form).update(total=99), "blank"),
        (ROLL, lambda form: lead(form).update(story="Another story"), "blank"),
        (ROLL, lambda form: form.update(actor="Eve"), "blank"),
        (ROLL, lambda form: form.update(time="2020-01-01T00:00:00Z"), "blank"),
        (NOTE, lambda form: lead(form).update(text=BLANK), "blank"),
        (NOTE, lambda form: form.update(actor=BLANK), "blank"),
        (NOTE, lambda form: lead(form).update(text="Wind"), "changed"),
        (REVEAL, lambda form: lead(form)["pools"][0].update(faces=[7, 7, 7]), "blank"),
        (ERASURE, lambda form: lead(form).update(remains={}), "changed"),
    ]:
        yield edited(lines, lambda log, n=number, change=change: change(log[n])), number, code
    yield [*lines[: ROLL - 1], before[ROLL - 1], *lines[ROLL:]], ERASURE + 3, "unerased"
    cut = json.loads(lines[-1]) | {"entries": 8, "hash": json.loads(lines[7])["hash"]}
    yield [*lines[:8], canonical(cut)], ROLL, "blank"
    first_with_play = ROLL if "play" in json.loads(lines[0]) else 8
    yield vouched_for(lines, lambda log: lead(log[ROLL]).update(total=99)), first_with_play, "play"

    def slip_a_note_in(log):
        lead(log[NOTE]).update(text="Wind")
        log[NOTE].update(actor=BLANK)
        lead(log[ERASURE + 3])["remains"][str(NOTE)] = ""

    yield vouched_for(lines, slip_a_note_in), ERASURE + 3, "malformed"


@pytest.mark.parametrize("old", [False, True])
def test_an_erased_log_is_sound_and_any_other_change_is_named(table, old):
    before, lines = erased_game(table, old=old)
    report = verify(lambda: lines)
    assert {n: each.erased for n, each in report.erasures.items()} == {
        9: (3,), 10: (5, 6), 11: (7,), 12: (),
    }  # fmt: skip
    assert (report.erased_secrets, report.sealed, report.revealed) == (2, 0, 0)
    assert vouched_for(lines, lambda log: None) == lines
    for place, (tampered, number, _) in enumerate(tamperings(before, lines)):
        with pytest.raises(Invalid) as refused:
            verify(lambda tampered=tampered: tampered)
        assert refused.value.facts["entry"] == number, place


def test_what_each_kept_hash_proves_after_an_erasure(table):
    before, lines = erased_game(table)
    roll, note = json.loads(before[ROLL - 1]), json.loads(before[NOTE - 1])
    kept = [roll["hash"], roll["play"], note["hash"][:16]]
    assert verify(lambda: lines, kept).unproved == {roll["hash"]: ROLL}


def test_a_hash_of_format_1_proves_nothing_up_to_an_erased_entry(table):
    before, lines = erased_game(table, old=True)
    kept = [json.loads(line)["hash"] for line in before[1:4]]
    assert verify(lambda: lines, kept).unproved == {kept[1]: ROLL, kept[2]: ROLL}


def test_an_erased_entry_gives_no_way_to_test_a_guess(table):
    before, lines = erased_game(table)
    was, now = json.loads(before[ROLL - 1]), json.loads(lines[ROLL - 1])
    guessed = now | {"events": was["events"], "actor": was["actor"]}
    assert digest(guessed) != was["hash"] == digest(guessed | {"nonce": was["nonce"]})
    first = lead(json.loads(lines[ERASURE - 1]))["remains"][str(ROLL)]
    assert remains_of(now | {"actor": "Dana"}, stored_events(now)) != first


def test_an_export_cannot_end_before_an_erasure_and_one_that_is_overtaken_does_not_close(table):
    table.post("/notes", text="Jane")
    lines = export(table.server.diary.open(table.id))
    next(lines)
    table.post("/entries/2/erasure")
    with pytest.raises(Conflict, match="while this export"):
        list(lines)
    assert "#3 or later" in problem(table.request("GET", "/export?at=2"), 409)["detail"]


def test_the_content_of_an_erased_secret_is_not_imported(table):
    table.post("/secrets", note={"text": "Jane"})
    kept = table.request("GET", "/export?secrets=true").content.splitlines()[1]
    table.post("/entries/2/erasure")
    first, *rest, last = table.request("GET", "/export").content.splitlines()
    with pytest.raises(Invalid, match="secret"):
        verify(lambda: [first, kept, *rest, canonical(json.loads(last) | {"secrets": 1})])


def test_play_after_a_closing_is_refused(table):
    for path, body in (("/notes", {"text": "Sand"}), ("/closing", {}), ("/reopening", {})):
        table.post(path, **body)
    lines = table.request("GET", "/export").content.splitlines()

    def play_on(log):
        log[4].update(kind="note", events=log[2]["events"])

    with pytest.raises(Invalid, match=r"entry #4.*kind"):
        verify(lambda: forged(lines, play_on))
