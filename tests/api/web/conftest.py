"""A real server on a free port, and Chromium to look at it."""

import os
import shutil
from contextlib import ExitStack, contextmanager

import pytest
from playwright.sync_api import sync_playwright

from api.demo import add_demo
from tests.api.serving import serving
from tests.table import Server

PHONE = {"width": 360, "height": 740}
SMALL_PHONE = {"width": 360, "height": 640}
LAPTOP = {"width": 1280, "height": 800}
OWN_PAGE = {"X-Wardiary-Page": "1"}
UNHURRIED = """{
  let now = 0;
  performance.now = () => (now += 60_000);
  const stamp = (tap) => Object.defineProperty(tap, "timeStamp", { value: performance.now() });
  addEventListener("click", stamp, true);
}"""
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]


@pytest.fixture(scope="session")
def browser():
    # The shell is the same engine with no browser window round it, and takes far less CPU.
    names = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
    found = os.environ.get("WARDIARY_TEST_CHROMIUM") or next(
        filter(None, map(shutil.which, names)), None
    )
    if not found:
        pytest.skip("Install Chromium (apt install chromium), or set WARDIARY_TEST_CHROMIUM.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=found, args=QUIET)


class Room:
    """`server` sets campaigns up through the API; `enter` opens a browser of someone's own."""

    def __init__(self, server, origin, browser, closing):
        self.server, self.origin = server, origin
        self._browser, self._closing = browser, closing
        self.faults = []
        # A test clicks sooner after an update or a click than anyone could, as if by a mis-tap.
        self.unhurried = True

    def demo(self):
        """The admin's seat at the demo campaign."""
        return self.server.table(add_demo(self.server.diary).id)

    def visit(self, viewport=LAPTOP, **context):
        """A new browser that has not signed in."""
        context.setdefault("timezone_id", "UTC")
        own = self._browser.new_context(base_url=self.origin, viewport=viewport, **context)
        self._closing.callback(own.close)
        if self.unhurried:
            own.add_init_script(UNHURRIED)
        page = own.new_page()
        page.on("pageerror", lambda error: self.faults.append(str(error)))
        page.on("console", self._note_breach_of_policy)
        return page

    def enter(self, seat, path="", viewport=LAPTOP, **context):
        """Trade the seat's token for a cookie, and open a page of its campaign, such as "/log"."""
        page = self.visit(viewport, **context)
        assert page.request.post("/sign-in", data={"token": seat.token}, headers=OWN_PAGE).ok
        page.goto(f"/c/{seat.id}{path}")
        return page

    def _note_breach_of_policy(self, message):
        if "Content Security Policy" in message.text:
            self.faults.append(message.text)


@contextmanager
def room_with(server, browser, **settings):
    with server, serving(server, **settings) as origin, ExitStack() as closing:
        room = Room(server, origin, browser, closing)
        yield room
    assert room.faults == []


@pytest.fixture
def room(browser, sqlite_url):
    with room_with(Server(sqlite_url), browser) as room:
        yield room
