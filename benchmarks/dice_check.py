"""The check of the dice in a browser, from the tap to the verdict. It needs Chromium."""

import os
import shutil
from collections.abc import Callable, Iterator
from itertools import count
from random import Random

from playwright.sync_api import Browser, sync_playwright

from api.http.addresses import PAGES
from benchmarks import campaigns, databases
from benchmarks.bench import ADMIN_TOKEN, Bench
from benchmarks.play import MISSIONS_A_NIGHT, Club
from benchmarks.ratios import SLOW_ROUNDS, Amount, Ratio, Result, Timed, medians
from domain.housekeeping import game_nights
from store.application import Diary

FEW, MANY = 1000, 10_000  # entries

# A timer that is always due runs late by as long as the page's thread is busy.
_CHECK = """() => new Promise((resolve) => {
  const button = document.getElementById("check-start");
  const start = performance.now();
  let [last, stall] = [start, 0];
  button.click();
  const timer = setInterval(() => {
    const now = performance.now();
    [last, stall] = [now, Math.max(stall, now - last)];
    if (button.ariaDisabled === "true") return;
    clearInterval(timer);
    resolve([(now - start) / 1000, stall / 1000, !!document.querySelector("#check .sound")]);
  }, 4);
})"""


def dice_check(bench: Bench) -> Iterator[Result]:
    playwright = bench.cleanup.enter_context(sync_playwright())
    browser = playwright.chromium.launch(executable_path=_chromium())
    stalls: list[float] = []
    many, few = _checking(bench, browser, MANY, stalls), _checking(bench, browser, FEW, [])
    times = medians(many, few, SLOW_ROUNDS)
    yield Amount(f"The browser's check of {MANY:,} entries", times[0], 5)
    yield Ratio(f"The browser's check of {MANY:,} entries / of {FEW:,}", *times, 12)
    yield Amount("Longest stall of the page during that check", max(stalls), 0.1)


def _chromium() -> str | None:
    found = map(
        shutil.which, ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
    )
    return os.environ.get("WARDIARY_TEST_CHROMIUM") or next(filter(None, found), None)


def _checking(bench: Bench, browser: Browser, entries: int, stalls: list[float]) -> Timed:
    url = bench.holding()
    campaigns.copy(campaigns.played(entries, _play), url)
    databases.settle(url)
    [served] = bench.serve(url)
    page = browser.new_page(extra_http_headers={"Authorization": f"Bearer {ADMIN_TOKEN}"})
    page.goto(f"http://127.0.0.1:{served.pages.port}{PAGES}/{served.view.id}/dice")

    def once() -> float:
        seconds, stall, sound = page.evaluate(_CHECK)
        if not sound:  # A quick refusal is never timed.
            raise RuntimeError(page.inner_text("#check-result"))
        stalls.append(stall)
        return float(seconds)

    return once


def _play(url: str, entries: int, progress: Callable[[int], None]) -> None:
    """Ordinary play, measured in entries. It ends as a night begins, with every key revealed."""
    chance, missions = Random(1916), count()
    with Diary(url, new_secret=lambda: chance.randbytes(32)) as diary:
        club = Club(diary, chance)
        club.muster()
        while (head := club.give(game_nights.start_game_night)) < entries:
            progress(head)
            club.fight(f"fight-{head}")
            club.rest()
            for _ in range(MISSIONS_A_NIGHT):
                club.play_mission(f"mission-{next(missions)}")
                club.rest()
