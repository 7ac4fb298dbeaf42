"""A player's night in Firefox and in WebKit, the engine of Safari."""

from time import sleep

import pytest

from tests.api.serving import serving
from tests.api.web.other_browsers import firefox, webkit
from tests.domain.company import Company

A_LOOK = (
    1.3  # Seconds. A tap that comes sooner after a change, or after a tap, is taken for a slip.
)

pytestmark = [pytest.mark.browser, pytest.mark.timeout(300)]


@pytest.mark.parametrize("launch", [firefox, webkit])
def test_sign_in_a_turn_a_live_update_real_dice_and_the_check(table, tmp_path, launch):
    table.post("/settings", table_dice="everyone")
    Company(table).set_out(ada="KS", bo="5H")
    (profile := tmp_path / "profile").mkdir()
    with serving(table.server) as origin, launch(profile) as browser:

        def caught_up(head):
            browser.wait_for(
                f"document.body.dataset.head == {head} && !document.querySelector('[aria-busy]')"
            )
            sleep(A_LOOK)
            assert table.head == head

        browser.goto(f"{origin}/sign-in#{table.member('player', ['ada']).token}")
        caught_up(head := table.head)
        browser.tap("#turn-patrol-ada .trait", times=2)
        caught_up(head + 1)
        assert table.get(f"/entries/{head + 1}")["events"][0]["trait"] == "stealth"

        table.post("/notes", text="The wind rises")
        browser.wait_for("document.querySelector('#just-now').innerText.includes('The wind rises')")
        caught_up(head + 2)

        browser.tap("#real-dice")
        browser.tap("[data-opens=act-ada]")
        sleep(A_LOOK)
        browser.tap("#roll-ada .trait[value=vigor]")
        for face, thrown in ((6, 1), (2, 2), (3, None)):
            sleep(A_LOOK)
            browser.tap(f"#pad [value='{face}']")
            if thrown:
                browser.wait_for(f"document.querySelectorAll('#pad .die').length == {thrown}")
        caught_up(head + 3)
        assert table.get(f"/entries/{head + 3}")["roll"]["dice"] == {"trait": [6, 2], "wild": [3]}

        table.post("/dice/reveal")
        browser.goto(f"{origin}/c/{table.id}/dice")
        browser.tap("#check-start")
        told = browser.wait_for("document.querySelector('#check-result:has(.verdict)')?.innerText")
    assert "The check found nothing wrong." in told
    assert "worked out again from their revealed keys" in told
