"""Ada, Ben, Cy and Dov in mid-play, with every kind of form on some page."""

import re

from tests.api.web.conftest import OWN_PAGE
from tests.api.web.filling import caught_up, press, unfold

HEROES = ("ada", "ben", "cy", "dov")
DICE = {"trait": [2], "wild": [1]}
PAGES = (
    "", "/log", "/roster", "/characters/dov", "/vehicles/car", "/units/escort",
    "/settings", "/missions/dealt", "/entries/2?ruling=undo", "/dice",
)  # fmt: skip


def company(server):
    table = server.found()
    post = table.post
    post("/units", name="Escort", extras=["Al", "Bert"], morale=-1, tags=["Mortar", "Lewis gun"])
    for name in HEROES:
        post("/characters", name=name.title(), traits={"notice": "d8"}, edges=["Luck"], wounds=1)
    post("/vehicles", name="Car", crew={"ben": "crew", "cy": "driver"}, wounds=1)
    table.member("player", ["ada", "cy"], "Dana")
    for id in ("dealt", "played"):
        post("/missions", id=id, title=id.title(), heroes=["cy", "dov"])
        post(f"/missions/{id}/deal", cards=["KS", "9H"])
    post("/missions/played/assignment", cards={"cy": "KS", "dov": "9H"})
    post("/engagements", title="Wadi")
    post("/moves", move="escape", character="ben", dice={"move": [1, 1]})
    post("/moves", move="bandage", character="cy", target="ada", dice={"move": [4, 4]})
    post("/rolls", character="dov", trait="notice", dice=DICE)
    return table


class Neighbour:
    """Someone else at the table, in a browser of their own.

    For a long walk it can be `unseen`: it sends what its forms would, and draws no page.
    """

    def __init__(self, room, table, *, unseen=False):
        self._table, self._page = table, room.enter(table.member("gm", name="Noa"))
        self._unseen = unseen
        if unseen:
            self._page.goto("/healthz")
        self._page.on("dialog", lambda dialog: dialog.accept())

    def _at(self, path):
        if not self._page.url.endswith(self._table.id + path):
            self._page.goto(f"/c/{self._table.id}{path}")
        return self._page

    def _recorded(self, act, *watching):
        with self._page.expect_response(lambda answer: answer.status == 201):
            act()
        for page in watching:
            caught_up(page, self._table)
        self._page.wait_for_function("() => !document.querySelector('[aria-busy]')")

    def _sends(self, path, body, *watching):
        assert self._page.request.post(self._table.url + path, data=body, headers=OWN_PAGE).ok
        for page in watching:
            caught_up(page, self._table)

    def throws(self, *watching):
        if self._unseen:
            self._sends("/rolls", {"expression": "2d6"}, *watching)
            return
        unfold(self._at(""), "open-dice")
        form = self._page.locator("#dice")
        form.get_by_role("textbox", name="Any dice").fill("2d6")
        self._recorded(lambda: press(form, "Throw"), *watching)

    def retires(self, hero, *watching):
        if self._unseen:
            self._sends(f"/characters/{hero}/changes", {"status": "retired"}, *watching)
            return
        page = self._at(f"/characters/{hero}")
        caught_up(page, self._table)
        unfold(page, "edit-fate")
        self._recorded(lambda: press(page, "Retire"), *watching)


def kind_of(form):
    """A form's id without whom or what it is about."""
    return re.sub(rf"-({'|'.join(HEROES)}|[\da-f]*\d[\da-f]*)\b", "", form)
