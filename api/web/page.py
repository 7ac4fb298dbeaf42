"""A page of one campaign: who looks at it, at which moment, and what they may do there."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property
from typing import Annotated
from urllib.parse import quote, urlencode
from zlib import crc32

from fastapi import APIRouter, Query
from fastapi.responses import HTMLResponse

from api.http.addresses import CAMPAIGNS, PAGES
from api.http.dependencies import READING_IN_TURN, Caller
from api.http.language import translator_for
from api.http.queries import AsOf, Cursor
from api.http.routing import new_router
from api.http.zones import zone_of
from api.routes.drafts import desk_of
from api.routes.stream import seat_of
from api.web.beaten import beaten
from api.web.rendering import render
from api.web.rules import PageRules
from domain.engine.revisions import Ruling
from domain.erasures.erasures import has_words, writer_of
from domain.housekeeping.drafts import Draft
from domain.housekeeping.secrets import reveals
from domain.model.access import ADMIN, Actor, Role
from domain.model.sheets import Character, Sheet
from domain.model.tracks import usual_extent
from domain.offers import EntryOffers, Offers, Step, offers, offers_on
from domain.rulings.rulings import needs_a_reason
from projections.base.reading import name_of
from projections.base.wording import as_read
from projections.log import log, occasions
from projections.log.log import LogEntry
from projections.roster.namesakes import namesakes
from projections.table.waiting import waiting_for
from projections.table.waiting_in_a_fight import own_soak
from store.desk import Desk
from store.sequels import Kin, kin_of

MOST_UNFOLDED = 200
REAL_DICE_COOKIE = "wardiary_real_dice"  # `pad.js` sets it.
_ONLOOKER = Actor("", "viewer")


class AtPage(AsOf):
    cursor: Cursor | None = None


AtMoment = Annotated[AsOf, Query()]
AtCursor = Annotated[AtPage, Query()]


def page_router() -> APIRouter:
    return new_router(
        PAGES + "/{campaign}", include_in_schema=False, dependencies=[READING_IN_TURN]
    )


class PageContext:
    """What every template is given, as `p`."""

    def __init__(self, caller: Caller, query: AsOf) -> None:
        self._caller = caller
        self.actor, self.language, self.query = caller.actor, caller.language, query
        self.r = caller.view_at(query)
        self.state = self.r.state
        self.head = caller.view.head
        self.past = query.at is not None  # The past is only looked at: it has no controls.
        self._viewer = _ONLOOKER if self.past else self.actor
        self.offers = offers(self.state, self._viewer)
        translator = translator_for(self.language, isolate=True)
        self.translator = replace(translator, aliases=namesakes(self.state))
        self.seat = seat_of(self.actor)
        self.real_dice = caller.request.cookies.get(REAL_DICE_COOKIE) == "true"
        self.zone = zone_of(caller.request)
        self.path: str = caller.request.scope["path"].removeprefix(f"{PAGES}/{self.r.id}")
        unfolded = caller.request.headers.get("x-wardiary-unfolded", "").split()
        self._unfolded = set(unfolded[:MOST_UNFOLDED])

    def render(self, template: str, /, **context: object) -> HTMLResponse:
        return render(template, self.language, p=self, zone=self.zone, **context)

    def may(self, role: Role) -> bool:
        """Whether the viewer may play in that role."""
        return self.attends(role) and not self.state.closed

    def attends(self, role: Role) -> bool:
        """The same, for what a closed campaign still allows."""
        return not self.past and self.actor.is_at_least(role)

    def plays(self, id: str) -> bool:
        """Whether the viewer acts for the character, unit or vehicle."""
        return self.may("player") and self.actor.acts_for(self.state.sheet(id))

    @cached_property
    def rules(self) -> PageRules:
        return PageRules(self.state, self.translator, self.actor if self.may("player") else None)

    @cached_property
    def desk(self) -> Desk:
        """Only a player or a GM has one."""
        return desk_of(self._caller)

    def private_notes(self, id: str) -> list[Draft]:
        return self.desk.notes_about(id) if self.attends("gm") else []

    @cached_property
    def kin(self) -> Kin:
        return kin_of(self._caller.diary, self._caller.view)

    def entry(self, number: int) -> LogEntry:
        return log.entry(self.r, number, self.translator)

    def offers_on(self, number: int) -> EntryOffers:
        """What the viewer may do about an entry."""
        entry = self.r.entry(number)
        author, closed = writer_of(self.r, number), bool(self.state.closed)
        return offers_on(as_read(self.r, entry), author, self._viewer, closed=closed)

    def may_erase(self, number: int) -> bool:
        return self.offers_on(number).may_erase and has_words(self.r, number)

    def needs_a_reason(self, ruling: Ruling, number: int) -> bool:
        return needs_a_reason(ruling, number, self.head)

    def boxes(self, id: str, track: str) -> int:
        return usual_extent(self.state.sheet(id), track)

    def offered(self, step: Step) -> list[Sheet]:
        """The targets of a step that is nobody's in particular, such as a briefing."""
        offer = self.offers.get(step)
        return [self.state.sheet(id) for id in offer.targets] if offer else []

    def soak(self, id: str | None) -> int | None:
        """The hit that the character can still soak, whoever plays them."""
        return own_soak(self._everyones_offers, id) if id else None

    def falls(self, id: str) -> bool:
        """Whether the character's incapacitation roll is still to be made."""
        return bool(self._everyones_offers.get("incapacitation", id))

    @cached_property
    def _everyones_offers(self) -> Offers:
        return offers(self.state, ADMIN)

    @cached_property
    def beaten(self) -> set[str]:
        return beaten(self.r)

    @property
    def is_awaited(self) -> bool:
        """Whether play waits for a player. It nearly always waits for the GM, who is not told."""
        return self._viewer.role == "player" and bool(waiting_for(self.r, self.actor))

    @property
    def enters_dice(self) -> bool:
        return self.actor.may_enter_dice(self.state)

    @property
    def heroes(self) -> list[Character]:
        """The serving heroes who are the viewer's own."""
        own = filter(None, map(self.state.party.get, self.actor.characters))
        return [hero for hero in own if not hero.fate and self.actor.plays(hero.id)]

    def fold_key(self, id: str) -> str:
        """The id of a fold or a dialog, short enough for a header and in any script."""
        return f"{crc32(id.encode()):x}"

    def unfolded(self, id: str) -> bool:
        return self.fold_key(id) in self._unfolded

    def name(self, id: str) -> str:
        return self.translator.aliases.get(id) or name_of(self.r, id)

    def pairs(self, sheets: Iterable[Sheet]) -> list[tuple[str, str]]:
        """Sheets as the options of a select."""
        return [(sheet.id, self.name(sheet.id)) for sheet in sheets]

    def title(self, id: str) -> str:
        found = occasions.occasion(self.r, self._openings.get(id, 0))
        return found.title if found else id

    @cached_property
    def _openings(self) -> dict[str, int]:
        """A page may name hundreds of missions, and this is quicker than looking each one up."""
        return occasions.openings_by_id(self.r)

    def revealed_in(self, sealed: int) -> int | None:
        return self._reveals.get(sealed)

    @cached_property
    def _reveals(self) -> dict[int, int]:
        return {sealed: number for sealed, (number, _) in reveals(self.r).items()}

    def api(self, *segments: object) -> str:
        return _address(CAMPAIGNS, self.r.id, segments)

    def csv(self, *segments: object, **query: object) -> str:
        """A whole list for a spreadsheet, at the page's moment and in its language."""
        query = {"format": "csv", "lang": self.language, **query}
        return self.api(*segments) + self._asking(query)

    def link(self, *segments: object, **query: object) -> str:
        """Another page of this campaign, at the same moment unless `at` is given."""
        return _address(PAGES, self.r.id, segments) + self._asking(query)

    def _asking(self, query: dict[str, object]) -> str:
        query = {"at": self.r.head if self.past else None} | query
        given = urlencode({name: value for name, value in query.items() if value is not None})
        return f"?{given}" if given else ""

    def here(self, **query: object) -> str:
        return self.link(*filter(None, self.path.split("/")), **query)

    def sheet_link(self, id: str) -> str | None:
        for kind in ("characters", "vehicles", "units"):
            if id in getattr(self.state, kind):
                return self.link(kind, id)
        return None


def _address(root: str, campaign: str, segments: tuple[object, ...]) -> str:
    return "/".join((root, campaign, *(quote(str(segment), safe="") for segment in segments)))
