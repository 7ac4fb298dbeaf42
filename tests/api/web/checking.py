"""A phone that checks the dice, and a short game for it to check."""

import re

from domain.housekeeping import dice_keys
from tests.api.web.conftest import OWN_PAGE, PHONE
from tests.store.play import Game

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
