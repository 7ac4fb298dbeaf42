"""The roll of honour, and the evidence for each award."""

from collections.abc import Iterator
from typing import Annotated

from fastapi import Query
from fastapi.responses import HTMLResponse

from api.http.addresses import EntryNumber
from api.http.dependencies import Viewer
from api.http.queries import OneAward
from api.web.page import AtMoment, PageContext, page_router
from api.web.ribbons import ribbon
from domain.model.sheets import Character
from projections import awards
from projections.log import log, occasions
from projections.roster.fates import death_in_a_fight
from projections.story.chapters import Outline

router = page_router()


@router.get("/honours")
def honours(caller: Viewer, query: AtMoment) -> HTMLResponse:
    p = PageContext(caller, query)
    roll, struck = awards.roll_of_honour(p.r)
    return p.render(
        "honours/honours.html",
        roll=roll,
        fallen=list(_fallen(p)),
        absent=[hero for hero in p.state.party.values() if hero.absent],
        struck=log.numbered(p.r, struck, p.translator),
        ribbon=ribbon,
    )


def _fallen(p: PageContext) -> Iterator[tuple[Character, str | None]]:
    """Each with the cause, if they died of a hit in a fight, or on a past mission."""
    say, outline = p.translator.say, Outline(p.r)
    falls = outline.chronology.falls()
    for hero in p.state.party.values():
        if died := death_in_a_fight(p.r, hero.id):
            _, hit = died
            cause = say("killed by {killer} ({weapon})", **hit.gaps(p.r, p.translator))
            fight = occasions.occasion(p.r, outline.home(hit.entry))
            yield (
                hero,
                say("{what}, in “{title}”", what=cause, title=fight.title) if fight else cause,
            )
        elif hero.fate == "dead" and hero.id in falls:
            title = p.title(outline.chronology.missions[falls[hero.id]].id)
            yield hero, say("{what}, as reported", what=say("fell in “{title}”", title=title))
        elif hero.fate == "dead":
            yield hero, None


@router.get("/awards/{n}")
def award(caller: Viewer, n: EntryNumber, query: Annotated[OneAward, Query()]) -> HTMLResponse:
    p = PageContext(caller, query)
    return p.render(
        "honours/award.html",
        award=awards.award(p.r, n, p.translator, **query.wishes()),
        e=log.entry(p.r, n, p.translator),
        ribbon=ribbon,
    )
