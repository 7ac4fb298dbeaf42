"""Behind the screen in a browser, and the browser's check of the seals."""

from playwright.sync_api import expect

from tests.api.web.checking import Phone
from tests.api.web.conftest import PHONE
from tests.api.web.filling import caught_up, close, options, press, submit, unfold
from tests.api.web.test_dice_audit import by_browser, by_verify
from tests.domain.audit.test_secret_forgeries import NOTE_SHOWN, forgeries, secret_game


def test_the_gm_seals_each_kind_and_reveals_it(room):
    table = room.server.found()
    table.post("/characters", name="Ada", traits={"notice": "d8"})
    gm = room.enter(table.member("gm"), "/secrets", PHONE)
    player = room.enter(table.member("player", ["ada"]), "/log", PHONE)
    submit(gm, "seal-note", "Seal it", text="The well is poisoned.")
    submit(gm, "seal-trait", "Roll in secret", trait="notice")
    options(gm, "seal-dice", **{"dice.expression": "3 x"})
    submit(gm, "seal-dice", "Throw in secret", expression="2d6")
    expect(gm.locator("#seal-dice [aria-invalid=true]")).to_have_attribute(
        "name", "dice.expression"
    )
    gm.locator("#seal-dice [aria-invalid=true]").fill("3 4")
    close(gm)
    submit(gm, "seal-dice", "Throw in secret")
    for form, name in (("add-enemy", "Spy"), ("form-unit", "Raiders"), ("add-vehicle", "Tank")):
        unfold(gm, f"open-{form}")
        submit(gm, form, "Seal it", name=name)
    secrets = table.items("/secrets")
    assert [s["kind"] for s in secrets] == ["note", "roll", "roll", "character", "unit", "vehicle"]
    assert secrets[3]["content"]["side"] == "enemy"
    expect(gm.locator("#secret-4 .total")).to_contain_text(str(secrets[1]["roll"]["total"]))
    caught_up(player, table)
    expect(player.locator(".log").get_by_text("The GM seals a secret.")).to_have_count(6)
    expect(player.locator("a[href$='/secrets']")).to_have_count(0)

    gm.once("dialog", lambda dialog: dialog.accept())
    press(gm.locator("#secret-3"), "Reveal to the table")
    expect(gm.locator("#settled #secret-3")).to_contain_text("Revealed in")
    expect(player.locator("#entry-9")).to_contain_text("The well is poisoned")
    player.locator("#entry-3").get_by_role("link", name="Revealed in").click()
    seal = table.get("/entries/3")["events"][0]["seal"]
    expect(player.locator("#seal")).to_contain_text(seal)

    gm.goto(f"/c/{table.id}/log")
    gm.locator("#entry-9").get_by_role("link", name="Undo").click()
    expect(gm.get_by_role("note")).to_contain_text("does not make it secret again")


def test_the_browsers_check_agrees_with_verify_on_secrets(room):
    game = secret_game(room.server.diary)
    lines, phone = game.lines(), Phone(room, room.server.table(game.id).member("player"))
    told = phone.check()
    assert "6 revealed secrets are just as they were sealed." in told
    assert "1 secret is still sealed" in told
    assert by_browser(phone.audit(lines)) == by_verify(lines)
    tampered = list(forgeries(lines))
    for place, (forgery, number, code) in enumerate(tampered):
        fault = phone.audit(forgery)["fault"]
        assert (fault["entry"], fault["code"]) == (number, code), place
    phone.serve(tampered[0][0])
    assert f"Entry #{NOTE_SHOWN} does not reveal the secret that was sealed in #4." in phone.check()
